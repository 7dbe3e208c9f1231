"""One side of a comparison, and which of its observations count as independent."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

ALPHA = 0.05
FEWEST_UNITS = 3


@dataclass(frozen=True, slots=True)
class Sample:
    """Observations as columns of one length. Missing values are left out.

    A label in `units` or `personas` means the same thing on both sides of a comparison, so make a matching group's
    label unique across sessions.
    """

    values: ArrayLike
    units: ArrayLike  # the matching group
    rounds: ArrayLike | None = None
    personas: ArrayLike | None = None  # None or "" where the player has none
    deterministic: ArrayLike = False  # true, for all rows or for each, where a rerun would repeat it: temperature 0


@dataclass(frozen=True, slots=True)
class Side:
    """A sample with whole-number codes for labels; -1 is no persona."""

    values: np.ndarray
    units: np.ndarray
    rounds: np.ndarray
    personas: np.ndarray

    def where(self, keep: np.ndarray) -> Side:
        return Side(self.values[keep], self.units[keep], self.rounds[keep], self.personas[keep])

    def unit_means(self) -> tuple[np.ndarray, np.ndarray]:
        counts = np.bincount(self.units)
        present = np.flatnonzero(counts)
        return present, np.bincount(self.units, self.values)[present] / counts[present]

    def weights(self) -> np.ndarray:
        """Each row's share of its side, with every unit weighing the same."""
        counts = np.bincount(self.units)
        return 1 / (counts[self.units] * np.count_nonzero(counts))

    def persona_clusters(self) -> np.ndarray:
        """Personas as even codes and, where a row has none, its unit as an odd one."""
        return np.where(self.personas >= 0, 2 * self.personas, 2 * self.units + 1)


@dataclass(frozen=True, slots=True)
class Sides:
    first: Side
    second: Side
    unit: str  # "group", or "persona" when each group is one persona's
    crossed: bool  # personas recur across groups and are a second cluster
    repeats: int  # identical repeats that were left out

    def units(self) -> tuple[int, int]:
        return _distinct(self.first.units), _distinct(self.second.units)

    def fewest_clusters(self) -> int:
        by_persona = [_distinct(side.persona_clusters()) for side in (self.first, self.second) if self.crossed]
        return min(*self.units(), *by_persona)


def independent_sides(first: Sample, second: Sample) -> Sides:
    units = _codes(first.units, second.units)
    personas = _codes(*(np.full(len(u), np.nan) if s.personas is None else s.personas
                        for s, u in zip((first, second), units, strict=True)))  # fmt: skip
    (a, repeats_a), (b, repeats_b) = map(_without_repeats, (first, second), units, personas, strict=True)
    repeats = repeats_a + repeats_b
    all_units, all_personas = np.concatenate([a.units, b.units]), np.concatenate([a.personas, b.personas])
    base = all_personas.max(initial=0) + 2
    unit_of, persona_of = np.divmod(pd.unique(all_units * base + all_personas + 1), base)
    if np.bincount(persona_of)[1:].max(initial=0) < 2:
        return Sides(a, b, "group", False, repeats)
    if np.bincount(unit_of).max() > 1:
        return Sides(a, b, "group", True, repeats)
    a, b = (replace(side, units=side.persona_clusters()) for side in (a, b))
    return Sides(a, b, "persona", False, repeats)


def _distinct(codes: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def _codes(first: ArrayLike, second: ArrayLike) -> list[np.ndarray]:
    if all(isinstance(each, np.ndarray) and each.dtype.kind in "if" for each in (first, second)):
        return np.split(pd.factorize(np.concatenate([first, second]))[0], [np.size(first)])
    (codes_a, labels_a), (codes_b, labels_b) = (pd.factorize(pd.Series(labels)) for labels in (first, second))
    labels = np.concatenate([np.asarray(labels_a, object), np.asarray(labels_b, object)])
    joint = pd.factorize(np.where(labels == "", np.array(None), labels))[0]
    return [np.append(joint[: len(labels_a)], -1)[codes_a], np.append(joint[len(labels_a) :], -1)[codes_b]]


def _without_repeats(sample: Sample, units: np.ndarray, personas: np.ndarray) -> tuple[Side, int]:
    if (units < 0).any():
        raise ValueError("Every observation needs a unit.")
    values = np.asarray(sample.values, float)
    rounds = np.ones(len(values), int) if sample.rounds is None else np.asarray(sample.rounds, int)
    known = np.isfinite(values)
    side = Side(values, units, rounds, personas).where(known)
    deterministic = np.broadcast_to(np.asarray(sample.deterministic, bool), known.shape)[known]
    if not deterministic.any():
        return side, 0
    fixed = side.where(~np.isin(side.units, side.units[~deterministic]))
    rows = pd.DataFrame({"value": fixed.values, "round": fixed.rounds, "persona": fixed.personas})
    play = pd.util.hash_pandas_object(rows, index=False).groupby(fixed.units).sum()
    repeated = play.index[play.duplicated()]
    return side.where(~np.isin(side.units, repeated)), len(repeated)
