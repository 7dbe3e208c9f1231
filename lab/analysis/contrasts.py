"""Tests between treatments and between models: players of one kind, in the same role, set against each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import pandas as pd

from lab.analysis.alignment import MEAN_GAP, TOGETHER, Outcome, partners_note
from lab.analysis.dataset import Dataset
from lab.analysis.findings import Finding, with_test
from lab.analysis.sides import Side, Sides
from lab.statistics.comparison import Comparison, combine, compare
from lab.statistics.samples import Sample
from lab.texts import flatten

SECTION, ALL_ROUNDS = "contrasts", "all rounds"
MOST_PAIRED = 6  # of more arms than this, each is set against the first alone
_NO_FACTORS = {"title", "description", "seed", "count", "treatments", "analysis"}


@dataclass(frozen=True, eq=False)
class _Arm:
    outcome: Outcome
    side: Side
    rows: pd.DataFrame
    sample: Sample
    label: str
    model: str
    planned: bool  # it is a treatment or a cell of a study


def contrast_findings(sides: Sides, outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    alike: dict[tuple, list[tuple[Outcome, Side, pd.DataFrame]]] = defaultdict(list)
    for outcome in outcomes:
        for side, rows in sides.each(outcome.rows):
            kind = side.player if side.kind == "bot" else side.kind
            alike[outcome.condition.game, outcome.measure.name, outcome.role, outcome.span, kind].append(
                (outcome, side, rows)
            )
    for found in (each for each in alike.values() if len(each) > 1):
        several_rules = len({outcome.condition.label for outcome, _, _ in found}) > 1
        arms = [_arm(sides, *each, several_rules) for each in found]
        factors = _crossed_factors(sides.data, arms) if len(arms) == 4 else {}
        if factors:
            yield from _two_by_two(arms, factors)
        else:
            yield from (_finding(a, b, _test(a, b), may_lead=True) for a, b in _pairs(arms) if _comparable(a, b))


def _arm(sides: Sides, outcome: Outcome, side: Side, rows: pd.DataFrame, several_rules: bool) -> _Arm:
    seat = sides.data.seats.iloc[rows["who"].iat[0]]
    label = f"{side.label} · {outcome.condition.variation}" if several_rules else side.label
    planned = bool(seat["treatment"] or seat["study_cell"])
    return _Arm(outcome, side, rows, sides.sample(rows), label, seat["model"], planned)


def _comparable(a: _Arm, b: _Arm) -> bool:
    """Other rules are a contrast only where a design or a study varied them."""
    return a.outcome is b.outcome or (a.planned and b.planned and a.side.player == b.side.player)


def _pairs(arms: list[_Arm]) -> Iterator[tuple[_Arm, _Arm]]:
    """Among many arms, only those that share their model, or all but their model."""
    lines: dict[tuple, list[_Arm]] = defaultdict(list)
    for arm in arms:
        lines["model", arm.model].append(arm)
        lines["rest", arm.label.removeprefix(arm.model)].append(arm)
    for line in [arms] if len(arms) <= MOST_PAIRED else lines.values():
        yield from combinations(line, 2) if len(line) <= MOST_PAIRED else ((arm, line[0]) for arm in line[1:])


def _test(a: _Arm, b: _Arm) -> Comparison:
    return compare(a.sample, b.sample, a.outcome.margin, a.outcome.span)


def _finding(a: _Arm, b: _Arm, test: Comparison, may_lead: bool) -> Finding:
    met = a.rows["unit"].isin(b.rows["unit"]).any() and a.outcome.rows["round"].max() > 1
    about = a.outcome.about(a.label, a.side.kind, b.label, TOGETHER if met else ALL_ROUNDS)
    about = replace(about, section=SECTION, statistic=MEAN_GAP, primary=may_lead and a.outcome.leads("arms"))
    if a.outcome is not b.outcome:
        about = replace(about, condition=a.outcome.condition.title)
    return with_test(about.noting(partners_note(a.rows, b.rows, "the others")), test)


def _two_by_two(arms: list[_Arm], factors: dict[str, list[str]]) -> Iterator[Finding]:
    """Each factor's effect at both levels of the other, its mean, and how far the two differ."""
    dependent = any(a.rows["unit"].isin(b.rows["unit"]).any() for a, b in combinations(arms, 2))
    dependent |= any(pd.notna(arm.sample.personas).any() for arm in arms)
    outcome, findings = arms[0].outcome, []
    for name, levels in factors.items():
        pairs = [
            (arms[a], arms[b]) if levels[a] == levels[0] else (arms[b], arms[a])
            for a, b in combinations(range(4), 2)
            if all((each[a] == each[b]) == (other != name) for other, each in factors.items())
        ]
        tests = _test(*pairs[0]), _test(*pairs[1])
        findings += [_finding(*pair, test, may_lead=False) for pair, test in zip(pairs, tests, strict=True)]
        first, second = (f"{name} {level}" for level in dict.fromkeys(levels))
        about = replace(findings[-1], primary=outcome.leads("arms"), notes=())
        mean = combine(*tests, 0.5, 0.5, dependent=dependent, margin=outcome.margin, span=outcome.span)
        yield with_test(replace(about, statistic="Main effect", first=first, second=second), mean)
    (other, levels), _ = factors.items()
    at_one, at_other = (f"{name} effect, {other} {level}" for level in dict.fromkeys(levels))
    gap = combine(*tests, 1, -1, dependent=dependent, margin=outcome.margin, span=outcome.span)
    yield with_test(replace(about, statistic="Interaction", first=at_one, second=at_other), gap)
    yield from findings


def _crossed_factors(data: Dataset, arms: list[_Arm]) -> dict[str, list[str]]:
    """Each arm's level of two factors, if the designs of four arms differ in nothing but these."""
    settings = [_settings(data, arm) for arm in arms]
    by_pattern: dict[tuple[int, ...], tuple[str, list[str]]] = {}
    for path in dict.fromkeys(*each for each in settings):
        levels = [each.get(path, "none") for each in settings]
        if len(set(levels)) > 1:
            by_pattern.setdefault(tuple(map(levels.index, levels)), (path, levels))
    halves = all(pattern.count(0) == 2 == len(set(pattern)) for pattern in by_pattern)
    if len(by_pattern) != 2 or not halves or not all(arm.planned for arm in arms):
        return {}
    names = [path.rpartition(".")[2].replace("_", " ") for path, _ in by_pattern.values()]
    names = names if names[0] != names[1] else [path for path, _ in by_pattern.values()]
    return {name: levels for name, (_, levels) in zip(names, by_pattern.values(), strict=True)}


def _settings(data: Dataset, arm: _Arm) -> dict[str, str]:
    """By path. Where an arm joins several designs, their values are joined too."""
    variants = data.seats[["design", "treatment"]].iloc[arm.rows["who"].unique()].drop_duplicates()
    values: dict[str, set[str]] = defaultdict(set)
    for digest, treatment in variants.itertuples(index=False):
        design: dict[str, Any] = data.designs[digest].variants.get(treatment, data.designs[digest]).model_dump()
        numbered = {key: {str(n): each for n, each in enumerate(design[key], 1)} for key in ("parts", "seats")}
        for path, value in flatten(design | numbered).items():
            if _NO_FACTORS.isdisjoint(path.split(".")):
                values[path].add("none" if value in ("", None) else str(value))
    return {path: " + ".join(sorted(each)) for path, each in values.items()}
