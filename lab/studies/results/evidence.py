"""What a study's finished sessions hold, in the shape that its results pages read."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lab.analysis.dataset import Dataset
from lab.players.validity import Validity
from lab.statistics.samples import Sample
from lab.studies.cells import Cell, level_text

_KINDS = {"human": "Humans", "agent": "Agents", "bot": "Bots", "mixed": "Mixed tables"}


@dataclass(frozen=True)
class Evidence:
    dataset: Dataset
    cells: dict[int, Cell]
    rows: pd.DataFrame  # the observations, with `cell`, `arm`, `actor` and `kind`
    validity: list[Validity]  # of all its sessions, the failed too
    testing: bool  # not while it runs: looking until a test passes would make its p meaningless

    @classmethod
    def of(cls, dataset: Dataset, cells: list[Cell], validity: list[Validity], testing: bool) -> Evidence:
        rows = dataset.joined(dataset.observations, "kind")
        cell = dataset.sessions["cell"].reindex(rows["session"]).to_numpy(int)
        arms = pd.Categorical([each.arm for each in cells])
        rows = rows.assign(
            cell=cell, arm=arms.take(cell - 1), actor=_actors(dataset.seats).take(rows["who"].to_numpy())
        )
        return cls(dataset, {each.number: each for each in cells}, rows, validity, testing)

    def pick(self, measure: str, **equal: Any) -> pd.DataFrame:
        """The rows of a measure, such as `pick("sent", arm="trust")`."""
        keep = self.rows["measure"] == measure
        for name, value in equal.items():
            keep &= self.rows[name] == value
        return self.rows[keep]

    def level(self, rows: pd.DataFrame, factor: str) -> pd.Series:
        """Each row's level of a factor, as text in the study's order; missing where its cell has none."""
        levels = {n: level_text(cell.levels[factor]) for n, cell in self.cells.items() if factor in cell.levels}
        return rows["cell"].map(levels).astype(pd.CategoricalDtype(list(dict.fromkeys(levels.values()))))

    def sample(self, rows: pd.DataFrame) -> Sample:
        seats = self.dataset.joined(rows, "identity", "repeatable")
        personas = np.asarray(seats["identity"], object)
        return Sample(
            rows["value"],
            rows["unit"],
            rows["round"],
            personas if len(set(personas)) > 1 else None,
            seats["repeatable"].to_numpy(bool),
        )


def by_actor(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [(str(actor), own) for actor, own in rows.groupby("actor", observed=True)]


def by_kind(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [(_KINDS[str(kind)], own) for kind, own in rows.groupby("kind", observed=True)]


def _actors(seats: pd.DataFrame) -> pd.Categorical:
    """Who played, apart from the manipulations: a model, a bot or people. The cell holds the rest."""
    keys = seats[["kind", "model", "strategy", "bot"]]
    names = pd.Categorical([_actor(*row) for row in keys.drop_duplicates().itertuples(index=False)])
    return names.take(keys.groupby(list(keys), sort=False, observed=True).ngroup().to_numpy())


def _actor(kind: str, model: str, strategy: str, settings: str) -> str:
    bot = f"Bot: {strategy.replace('_', ' ')}" + (f" ({settings})" if settings else "") if strategy else ""
    if kind == "mixed":
        return f"Mixed tables with {' and '.join(filter(None, [model, bot]))}"
    return _KINDS[kind] if kind == "human" else model or bot
