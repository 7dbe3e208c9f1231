"""A side is the players that are counted together: one line in a plot, or one half of a comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lab.analysis.dataset import Dataset
from lab.analysis.options import Options
from lab.analysis.players import AGENT, PERSONA
from lab.errors import UserError
from lab.statistics.samples import Sample

_OF_ROWS = ("role", "partner_kind", "case", "condition", "session", "part")
_NEVER_POOLED = ("treatment", "wording", "disclosure")
_SET_BY_TREATMENTS = ("wording", "disclosure", "condition")
_TITLES = {"partner_kind": "Kind of partner", "mode": "Output mode", "wording": "Instructions"}
_KINDS = {"human": "Humans", "agent": "Agents", "bot": "Bots", "mixed": "Mixed tables"}


@dataclass(frozen=True, eq=False)
class Side:
    label: str
    kind: str
    player: str
    levels: dict[str, str]  # of the factors by which it was split


def factors(data: Dataset) -> dict[str, str]:
    """What these sessions can be split by, with titles."""
    of_seats = [
        "model",
        "treatment",
        "study_cell",
        "mode",
        *(name for name in data.seats if name.startswith((AGENT, PERSONA))),
    ]
    agents = data.seats[data.seats["kind"] == "agent"]
    found = [
        name for name in of_seats if (data.seats if name in ("treatment", "study_cell") else agents)[name].nunique() > 1
    ]
    of_rows = [name for name in ("role", "partner_kind", "session") if data.observations[name].nunique() > 1]
    return {name: _title(name) for name in [*of_rows, *found]}


def _title(factor: str) -> str:
    return _TITLES.get(factor) or factor.removeprefix(AGENT).replace(".", ": ").replace("_", " ").capitalize()


class Sides:
    """Splits `rows` by player and by `options.split`, and also by each of `apart` that varies at all."""

    def __init__(self, data: Dataset, rows: pd.DataFrame, options: Options, apart: Sequence[str] = ()) -> None:
        self.data = data
        asked = [_column(name, data) for name in options.split]
        self._by_persona = f"{PERSONA}name" in asked
        self._player = player = "kind" if options.pool else "player"
        rows = data.joined(rows, "kind", "model", player, *_NEVER_POOLED, *asked)
        players = rows[player].cat.codes.to_numpy(np.int64)
        varying = [name for name in apart if rows[name].nunique() > 1]
        varying += [] if options.pool else [name for name in _NEVER_POOLED if _varies_within(players, rows[name])]
        split = list(dict.fromkeys([*asked, *varying]))
        codes = pd.factorize(players)[0]
        for name in split:
            levels, distinct = pd.factorize(rows[name])
            codes = pd.factorize(codes * len(distinct) + levels)[0]
        firsts = rows.iloc[pd.Series(codes).drop_duplicates().index].to_dict("records")
        sides = [self._side(first, split, brief=True) for first in firsts]
        if len({side.label for side in sides}) < len(sides):
            sides = [self._side(first, split, brief=False) for first in firsts]
        order = sorted(range(len(sides)), key=lambda code: (list(_KINDS).index(sides[code].kind), sides[code].label))
        self.sides = [sides[code] for code in order]
        self.rows = rows.assign(side=np.argsort(order)[codes].astype(int))

    def _side(self, first: dict, split: list[str], brief: bool) -> Side:
        """In brief, a treatment's name stands for the settings that it changes."""
        player = str(first[self._player])
        levels = {name: str(first[name]) for name in split}
        name = _KINDS[player] if self._player == "kind" else player
        said = {factor: level for factor, level in levels.items() if level}
        if brief and "treatment" in said:
            name = first["model"] if self._player == "player" and first["kind"] == "agent" and first["model"] else name
            said = {factor: level for factor, level in said.items() if factor not in _SET_BY_TREATMENTS}
        words = [self._worded(factor, level) for factor, level in said.items()]
        label = " · ".join([name, *(word for word in words if word not in name.split(", "))])
        return Side(label, first["kind"], player, levels)

    def _worded(self, factor: str, level: str) -> str:
        if factor == "condition":
            return self.data.conditions[level].variation or level
        if factor == "partner_kind":
            return "with mixed partners" if level == "mixed" else f"with {level}s"
        plain = factor in ("model", "treatment", "role", "wording", "disclosure", "study_cell")
        return level if plain else f"{factor.split('.')[-1].replace('_', ' ')} {level}"

    def each(self, rows: pd.DataFrame) -> Iterator[tuple[Side, pd.DataFrame]]:
        for code, some in rows.groupby("side"):
            yield self.sides[code], some

    def sample(self, rows: pd.DataFrame, first_round: bool = False) -> Sample:
        who = rows["who"].to_numpy()
        repeats = self.data.seats["cold" if first_round else "repeatable"].to_numpy()[who]
        return Sample(rows["value"].to_numpy(), rows["unit"].to_numpy(), rows["round"], self._personas[who], repeats)

    @cached_property
    def _personas(self) -> np.ndarray:
        identity = self.data.seats["identity"]
        return np.where((identity == "") | self._by_persona, np.nan, identity.cat.codes)

    def units_with(self, side: Side) -> np.ndarray:
        """The matching groups in which this side's player has a seat, in whichever role."""
        seats = self.data.seats
        return seats["unit"].to_numpy()[seats[self._player] == side.player]


def closest(side: Side, others: Sequence[Side]) -> list[Side]:
    """Those that share the most with a side: the people of its own treatment, if there are any."""
    shared = [sum(other.levels[name] == level for name, level in side.levels.items()) for other in others]
    return [other for other, count in zip(others, shared, strict=True) if count == max(shared)]


def _column(name: str, data: Dataset) -> str:
    for column in (name, AGENT + name, PERSONA + name):
        if column in _OF_ROWS or column in data.seats.select_dtypes("category"):
            return column
    raise UserError(f"These sessions cannot be split by “{name}”. Choose from: {', '.join(factors(data)) or 'kind'}.")


def _varies_within(players: np.ndarray, levels: pd.Series) -> bool:
    count = len(levels.cat.categories)
    return bool(
        count > 1 and np.bincount(pd.unique(players * count + levels.cat.codes.to_numpy()) // count).max(initial=0) > 1
    )
