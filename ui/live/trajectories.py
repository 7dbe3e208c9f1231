"""Gathers a running session's rounds as they end, so that a plot costs the same however many came before."""

from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from typing import Any

from lab.charts import Chart, Network, Node, Series
from lab.games.game import Measure
from lab.session.results import Move, RoundResult
from lab.session.session import Session

PAYOFF = Measure("payoff", "Payoff", origin="note")
KIND_NAMES = {"human": "Humans", "agent": "Agents", "bot": "Bots", "": "Tables"}
_MOST_LINES = 40  # faint ones of each kind
_MOST_FAINT_POINTS = 1500
_LONGEST_AXIS = 24
_CHOSEN_BY_NOBODY = ("timeout", "fallback")
_NUMBERS = (Fraction, int, float)


class Means:
    """A mean for each round."""

    __slots__ = ("_counts", "_sums")

    def __init__(self) -> None:
        self._sums, self._counts = array("d"), array("d")

    def __len__(self) -> int:
        return len(self._sums)

    def add(self, round: int, number: float) -> None:
        sums, counts = self._sums, self._counts
        while len(sums) < round:
            sums.append(0)
            counts.append(0)
        sums[round - 1] += number
        counts[round - 1] += 1

    def series(self, label: str, **look: Any) -> Series:
        """Rounds with no value are left out, so a line runs on where roles alternate."""
        sums, counts = self._sums, self._counts
        known = [at for at, count in enumerate(counts) if count]
        return Series(label, [at + 1.0 for at in known], [sums[at] / counts[at] for at in known], **look)


@dataclass
class Cohort:
    """The seats of one kind of player in one treatment or, for a table's measure, its tables."""

    mean: Means = field(default_factory=Means)
    members: defaultdict[int, Means] = field(default_factory=lambda: defaultdict(Means))


@dataclass
class Curves:
    part: int
    measure: Measure
    # By treatment, then kind. The treatment "" holds all of them together.
    cohorts: defaultdict[str, defaultdict[str, Cohort]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(Cohort))
    )
    left_out: Counter[str] = field(default_factory=Counter)  # by treatment
    has_cases: bool = False

    def add(self, kind: str, treatment: str, member: int, round: int, number: float) -> None:
        for each in ("", treatment) if treatment else ("",):
            cohort = self.cohorts[each][kind]
            cohort.mean.add(round, number)
            cohort.members[member].add(round, number)


class Trajectories:
    def __init__(self, session: Session, erased: frozenset[int] = frozenset()) -> None:
        self.session = session
        self.erased = erased
        self.curves: dict[tuple[int, str, str], Curves] = {}  # by part, game and measure
        self.networks: defaultdict[tuple[int, int], dict[int, Any]] = defaultdict(dict)  # by part and table, then round
        self.moves: defaultdict[int, list[tuple[RoundResult, Move]]] = defaultdict(list)  # by seat
        self.part = 1  # the latest with a finished round
        self._taken = 0
        self._measured: dict[tuple[str, int], dict[str, Curves]] = {}
        for treatment, variant in session.design.variants.items():
            for number, part in enumerate(variant.parts, 1):
                measures = [*part.rules.measures(), *(() if part.rules.personal else (PAYOFF,))]
                self._measured[treatment, number] = {
                    each.name: self.curves.setdefault((number, part.game, each.name), Curves(number, each))
                    for each in measures
                }

    def catch_up(self, most_moves: int = 5000) -> bool:
        """Whether any round was new. A long backlog, as after resuming, is taken a piece at a time."""
        results, before = self.session.results, self._taken
        while self._taken < len(results) and most_moves > 0:
            result = results[self._taken]
            self._take(result)
            self._taken += 1
            most_moves -= len(result.moves)
        return self._taken > before

    def of_part(self, part: int) -> list[Curves]:
        return [curves for curves in self.curves.values() if curves.part == part]

    def network(self, part: int, table: int, round: int, chosen: int | None) -> Network:
        rounds = self.networks[part, table]
        nodes = [
            Node(
                node["seat"],
                f"Seat {node['seat']}",
                self.session.seats[node["seat"]].player or None,
                None if node.get("state") is None else str(node["state"]),
                float(node.get("size", 1)),
                node["seat"] == chosen,
            )
            for node in rounds[round]["nodes"]
        ]
        states = sorted({str(node["state"]) for node in rounds[min(rounds)]["nodes"] if node.get("state")})
        edges = [(one, other) for one, other in rounds[round]["edges"]]
        return Network(f"Table {table} after round {round}", nodes, edges, states)

    def _take(self, result: RoundResult) -> None:
        seats = self.session.seats
        treatment = seats[next(iter(result.roles))].group.treatment
        measured = self._measured[treatment, result.part]
        self.part = max(self.part, result.part)
        for move in result.moves:
            if move.seat in self.erased and move.player == "human":
                continue
            self.moves[move.seat].append((result, move))
            curves = measured.get(move.field.name)
            if curves and curves.measure.origin == "field" and (number := move.field.number(move.value)) is not None:
                curves.has_cases |= bool(move.field.case)
                if move.source in _CHOSEN_BY_NOBODY:
                    curves.left_out.update({"", treatment})
                else:
                    curves.add(move.player, treatment, move.seat, result.round, number)
        players = {move.seat: move.player for move in result.moves}
        for name, curves in measured.items():
            if curves.measure.origin == "table" and isinstance(value := result.published.get(name), _NUMBERS):
                curves.add("", treatment, result.table, result.round, float(value))
            elif curves.measure.origin == "note":
                for seat, payoff in result.payoffs.items():
                    kind = players.get(seat) or seats[seat].player
                    value = result.notes.get(seat, {}).get(name, payoff if name == PAYOFF.name else None)
                    if kind and isinstance(value, _NUMBERS) and not (seat in self.erased and kind == "human"):
                        curves.add(kind, treatment, seat, result.round, float(value))
        if network := result.published.get("network"):
            self.networks[result.part, result.table][result.round] = network


def trajectory_chart(curves: Curves, chosen: int | None = None, treatment: str = "") -> Chart:
    """Each kind's mean over its seats' own lines. A series' selection names the seats behind it."""
    measure, series, chosen_lines = curves.measure, [], []
    notes = ["Each point is the mean of a round's cases."] if curves.has_cases else []
    for kind, label in KIND_NAMES.items():
        if (cohort := curves.cohorts[treatment].get(kind)) is None:
            continue
        members, one = cohort.members, "Seat" if kind else "Table"

        def behind(numbers: list[int], kind: str = kind) -> dict[str, Any]:
            return {"part": curves.part, "field": measure.name, "seats": numbers if kind else []}

        series.append(cohort.mean.series(label, kind=kind or None, n=len(members), selection=behind(list(members))))
        if len(members) == 1:
            continue
        lines = min(_MOST_LINES, _MOST_FAINT_POINTS // len(cohort.mean))
        for number, means in islice(members.items(), lines):
            series.append(means.series(f"{one} {number}", kind=kind or None, style="faint", selection=behind([number])))
        if len(members) > lines:
            notes.append(f"{label}: thin lines for {lines} of {len(members):,}.")
        if kind and chosen and chosen in members:
            chosen_lines.append(members[chosen].series(f"Seat {chosen}", selection=behind([chosen])))
    if left_out := curves.left_out[treatment]:
        notes.append(f"Left out: {left_out:,} entered by a timeout or a fallback.")
    title = ": ".join(filter(None, (measure.label, treatment)))
    return measure_chart(measure, title, series + chosen_lines, " ".join(notes))


def measure_chart(measure: Measure, title: str, series: list[Series], note: str = "") -> Chart:
    top = None if measure.most is None else float(measure.most)
    fits = top is not None and all(0 <= y <= top for each in series if each.style == "line" for y in each.y)
    axis = f"{measure.label} ({measure.unit})" if measure.unit else measure.label
    if measure.unit and len(axis) > _LONGEST_AXIS:  # the title has the rest
        axis = measure.unit.capitalize()
    return Chart(title, "Round", axis, series, y_range=(0, top) if top and fits else None, note=note)
