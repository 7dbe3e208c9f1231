"""Crossing a study's factors into cells, each with a whole design."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from lab.design.design import Design
from lab.design.files import parse_design
from lab.design.paths import NotTaken, with_values
from lab.design.seats import kind_of
from lab.errors import UserError
from lab.session.preflight import check_design
from lab.studies.study import MODEL, MOST_CELLS, MOST_SESSIONS, Arm, Levels, Study, Values, spelled_path

LARGEST_DESIGNS = 50_000_000  # characters, over all cells
_UNSEEN_IN_PAGES = (MODEL, "seats.temperature")
_ENTRY = re.compile(r"(?<=^parts|^seats)\.\d+")


@dataclass(frozen=True)
class Cell:
    number: int
    arm: str
    levels: dict[str, Any]  # by factor
    design: Design
    repeats: int
    label: str

    @property
    def in_room(self) -> bool:
        return bool(self.design.human_seats)


def level_text(level: Any) -> str:
    return (level or "none") if isinstance(level, str) else json.dumps(level, ensure_ascii=False, default=str)


def factor_text(factor: str) -> str:
    kind, _, rest = factor.partition(".")
    return (rest if kind in ("seats", "parts") and rest and "." not in rest else factor).replace("_", " ")


def label_of(arm: str, levels: dict[str, Any]) -> str:
    return ", ".join(
        filter(None, [arm, *(f"{factor_text(name)}: {level_text(each)}" for name, each in levels.items())])
    )


def cells_of(study: Study) -> list[Cell]:
    """A path that only some cells have, such as a model beside an arm of people, is crossed only in those."""
    arms = study.arms or [Arm.model_construct(name="")]
    factors = [_arm_factors(study, arm) for arm in arms]
    sizes = [prod(map(len, each.values())) for each in factors]
    _check_size(sum(sizes), sum(size * (arm.repeats or study.repeats) for arm, size in zip(arms, sizes, strict=True)))
    cells: list[Cell] = []
    untaken: dict[str, str] = {}
    taken: set[str] = set()
    characters = 0
    for arm, crossed in zip(arms, factors, strict=True):
        models = study.factors.get(MODEL, [])
        if arm.mixed_models and len(models) < 2:
            continue
        for levels, data in _crossed(study, arm, crossed, untaken, taken):
            if arm.mixed_models:
                data = _with_mixed_models(parse_design(data, _naming(arm.name, levels)).written, list(models), arm)
            design = parse_design(data, _naming(arm.name, levels))
            characters += len(design.stored)
            if characters > LARGEST_DESIGNS:
                raise UserError("The cells' designs come to more than 50 MB. Use fewer cells, or fewer personas.")
            label = label_of(arm.name, {name: level for name, level in levels.items() if len(crossed[name]) > 1})
            repeats = arm.repeats or study.repeats
            cells.append(Cell(len(cells) + 1, arm.name, levels, design, repeats, label or design.title))
    for path in untaken.keys() - taken:
        raise UserError(f"{untaken[path]}. Check its spelling, or add a seat or part that has it.")
    if not cells:
        raise UserError(f"mixed_models needs at least two models under “{MODEL}” in [factors].")
    return cells


def check_cells(cells: list[Cell]) -> None:
    """Play each design dry, as a session would before it starts."""
    unlike = {
        (cell.arm, repr([item for item in cell.levels.items() if item[0] not in _UNSEEN_IN_PAGES])): cell
        for cell in cells
    }
    for cell in unlike.values():
        try:
            check_design(cell.design)
        except UserError as error:
            raise UserError(f"{_naming(cell.arm, cell.levels)} cannot be used:\n{error}") from None


def _naming(arm: str, levels: dict[str, Any]) -> str:
    label = label_of(arm, levels)
    return f"The design of the cell “{label[:200]}”" if label else "The study's design"


def _arm_factors(study: Study, arm: Arm) -> dict[str, Levels]:
    factors = {name: levels for name, levels in study.factors.items() if name not in arm.set} | arm.factors
    return {name: levels for name, levels in factors.items() if not (arm.mixed_models and name == MODEL)}


def _check_size(cells: int, sessions: int) -> None:
    if cells > MOST_CELLS:
        raise UserError(f"factors: they cross into more than {MOST_CELLS:,} cells. Use fewer levels, or two studies.")
    if sessions > MOST_SESSIONS:
        raise UserError(f"repeats: that makes {sessions:,} sessions, and a study has at most {MOST_SESSIONS:,}.")


def _crossed(
    study: Study, arm: Arm, factors: dict[str, Levels], untaken: dict[str, str], taken: set[str]
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    design = parse_design(arm.design or study.design or {}, _naming(arm.name, {}))
    written = design.written
    seen = set()
    for combination in product(*factors.values()):
        levels = dict(zip(factors, combination, strict=True))
        data = written
        varied = _values(factors, levels)
        _check_not_treated(design, varied)
        values = study.set | arm.set | varied
        for path in sorted(values, key=_assigning_order):
            try:
                before, data = data, with_values(data, {path: values[path]})
                if path.startswith("seats.") and path.endswith(".player"):
                    data = _with_agents_alike(data, before, written)
                taken.add(path)
            except NotTaken as error:
                untaken[path] = f"{'factors' if path in varied else 'set'}: {error}"
                levels.pop(path, None)
            except (ValueError, UserError) as error:
                raise UserError(f"{'factors' if path in varied else 'set'}: {error}.") from None
        if repr(levels) not in seen:
            seen.add(repr(levels))
            yield levels, data


def _values(factors: dict[str, Levels], levels: dict[str, Any]) -> Values:
    values: Values = {}
    set_by: dict[str, str] = {}
    for name, level in levels.items():
        named = factors[name]
        for path, value in (named[level] if isinstance(named, dict) else {name: level}).items():
            if set_by.setdefault(path, name) != name:
                raise UserError(f"factors: {set_by[path]} and {name} both set {path}. Keep it in one of them.")
            values[path] = value
    return values


def _check_not_treated(design: Design, varied: Values) -> None:
    """A treatment is applied last, so it would undo the factor without a trace."""
    for treatment in design.treatments:
        for path, treated in product(varied, map(spelled_path, treatment.set)):
            if path in (treated, _ENTRY.sub("", treated)) or treated == _ENTRY.sub("", path):
                raise UserError(f"factors: the design's treatment “{treatment.name}” sets {path} too. Keep it in one.")


def _with_agents_alike(data: dict[str, Any], before: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
    """A seat that a factor gives to an agent takes the settings of the design's first agent."""
    first: dict[str, Any] = next((entry for entry in written["seats"] if entry["player"] == "agent"), {})
    settings = {key: value for key, value in first.items() if key not in ("count", "role")}
    seats = [
        settings | now if kind_of(now) == "agent" and kind_of(was) != "agent" else now
        for now, was in zip(data["seats"], before["seats"], strict=True)
    ]
    return data | {"seats": seats}


def _assigning_order(path: str) -> tuple[bool, bool, int]:
    """Whole lists and entries, then what decides an entry's keys, then the general before the particular."""
    keys = path.split(".")
    return len(keys) > 1 and not keys[-1].isdecimal(), keys[-1] not in ("game", "player"), len(keys)


def _with_mixed_models(data: dict[str, Any], models: list[str], arm: Arm) -> dict[str, Any]:
    seats = [entry for entry in data["seats"] if kind_of(entry) != "agent"]
    agents = [entry for entry in data["seats"] if kind_of(entry) == "agent"]
    if len(agents) != 1 or (count := agents[0].get("count", 1)) < len(models):
        raise UserError(
            f"The arm “{arm.name}” mixes {len(models)} models, so it needs one [[seats]] entry with at least that "
            "many agents. Choose fewer models, or add seats."
        )
    shares = [{"model": model, "count": len(range(first, count, len(models)))} for first, model in enumerate(models)]
    return data | {"seats": seats + [agents[0] | share for share in shares]}
