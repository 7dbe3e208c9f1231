"""Whether two sides differ in level, are equivalent, or cannot be told apart yet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats
lazy from statsmodels.stats.multitest import multipletests

from lab.statistics.samples import ALPHA, FEWEST_UNITS, Sample, Sides, independent_sides
from lab.statistics.standard_error import skew_allowance, standard_error

Verdict = Literal["different", "equivalent", "inconclusive", "too few units"]


@dataclass(frozen=True, slots=True)
class Comparison:
    """First minus second, with 95% intervals. What cannot be said is None."""

    means: tuple[float | None, float | None]
    difference: float | None
    units: tuple[int, int]
    unit: str  # "group" or "persona"
    layout: Literal["separate", "paired", "overlapping"]
    notes: tuple[str, ...]
    interval: tuple[float, float] | None = None
    effect: float | None = None  # Hedges' g, in standard deviations of unit means
    effect_interval: tuple[float, float] | None = None
    error: float | None = None
    freedom: float | None = None
    p: float | None = None
    p_equivalence: float | None = None

    @property
    def verdict(self) -> Verdict:
        """A gap shown to lie within the margin is "equivalent", even when it is not zero."""
        if self.p is None:
            return "too few units"
        if self.p_equivalence is not None and self.p_equivalence < ALPHA:
            return "equivalent"
        return "different" if self.p < ALPHA else "inconclusive"


def compare(first: Sample, second: Sample, margin: float | None = None, span: float | None = None) -> Comparison:
    """Test by independent unit. `margin` is the largest gap that counts as none, in the values' own scale.

    `span`, the width of that scale, lets sides that never vary be found equivalent.
    """
    sides = independent_sides(first, second)
    (units_a, a), (units_b, b) = sides.first.unit_means(), sides.second.unit_means()
    shared = int(np.isin(units_a, units_b).sum())
    result = Comparison(
        means=(float(a.mean()) if a.size else None, float(b.mean()) if b.size else None),
        difference=float(a.mean() - b.mean()) if a.size and b.size else None,
        units=(len(a), len(b)),
        unit=sides.unit,
        layout="separate" if not shared else "paired" if shared == len(a) == len(b) else "overlapping",
        notes=_notes(sides),
    )
    if result.difference is None or sides.fewest_clusters() < FEWEST_UNITS:
        return result
    error, freedom = standard_error(sides)
    rounding = 1e-12 * max(np.abs(a).max(), np.abs(b).max())
    gap = result.difference if abs(result.difference) > rounding else 0.0
    if error <= rounding:
        return _without_variation(result, gap, sides.fewest_clusters(), margin, span)
    variances = a.var(ddof=1), b.var(ddof=1)
    if (allowance := skew_allowance(variances, result.units)) > 1:
        error *= allowance
        note = "Where one small side brings most of the error, it is widened to allow for skew."
        result = replace(result, notes=(*result.notes, note))
    # Skew puts nearly all the error in one tail, so equivalence then needs the whole 95% interval inside the margin.
    result = _t_tested(result, gap, error, freedom, margin, tails=2 if allowance > 1 else 1)
    spread = math.sqrt(sum(variances) / 2)
    if spread <= rounding:
        return result
    low, high = _noncentrality_interval(gap / error, freedom)
    return replace(
        result,
        effect=gap / spread * (1 - 3 / (4 * max(freedom, 2) - 1)),
        effect_interval=(low * error / spread, high * error / spread),
    )


def _t_tested(
    result: Comparison, gap: float, error: float, freedom: float, margin: float | None, tails: int
) -> Comparison:
    reach = float(special.stdtrit(freedom, 1 - ALPHA / 2)) * error
    return replace(
        result,
        interval=(gap - reach, gap + reach),
        error=error,
        freedom=freedom,
        p=2 * _below(-abs(gap) / error, freedom),
        p_equivalence=None if margin is None else min(1.0, tails * _below((abs(gap) - margin) / error, freedom)),
    )


def _below(t: float, freedom: float) -> float:
    return float(special.stdtr(freedom, t))


def _notes(sides: Sides) -> tuple[str, ...]:
    notes = []
    if sides.repeats:
        notes.append(f"Identical repeats at temperature 0 count once: {sides.repeats:,} left out.")
    if sides.crossed:
        notes.append("Personas recur across groups, so errors are clustered by both.")
    if sides.unit == "persona":
        notes.append("Groups played by the same persona count as one unit.")
    if (fewest := sides.fewest_clusters()) < FEWEST_UNITS:
        what = "personas" if fewest < min(sides.units()) else "independent units"
        notes.append(f"A test needs {FEWEST_UNITS} {what} on each side; one side has {fewest}.")
    return tuple(notes)


def _without_variation(result: Comparison, gap: float, n: int, margin: float | None, span: float | None) -> Comparison:
    """A t-test would claim certainty. Count arrangements instead: the exact permutation test, or the sign test."""
    p = 2 / special.comb(2 * n, n) if result.layout == "separate" else 2 * 0.5**n
    p_equivalence = None
    if margin is not None and span:
        # To reach the margin this share of units must behave otherwise, and none of n was seen to.
        unseen = max(0.0, margin - abs(gap)) / (span + abs(gap))
        p_equivalence = math.exp(-n * unseen)
    note = "The difference never varies between units, so the test is exact and there is no interval."
    return replace(result, p=float(p) if gap else 1.0, p_equivalence=p_equivalence, notes=(*result.notes, note))


def _noncentrality_interval(t: float, freedom: float) -> tuple[float, float]:
    if abs(t) > 30:  # the exact inverse loses its footing out here
        reach = stats.norm.isf(ALPHA / 2) * math.sqrt(1 + t**2 / (2 * freedom))
        return float(t - reach), float(t + reach)
    low, high = special.nctdtrinc(freedom, [1 - ALPHA / 2, ALPHA / 2], t)
    return float(low), float(high)


def holm(p_values: ArrayLike) -> np.ndarray:
    """Adjusted p-values in the same shape. Missing ones stay missing and are no part of the family."""
    adjusted = np.array(p_values, float)
    known = np.isfinite(adjusted)
    if known.any():
        adjusted[known] = multipletests(adjusted[known], method="holm")[1]
    return adjusted


def with_holm(family: Sequence[Comparison]) -> list[Comparison]:
    """The same comparisons with p-values, and so verdicts, corrected. Intervals stay as they were."""
    differences = holm(np.array([each.p for each in family], float))
    equivalences = holm(np.array([each.p_equivalence for each in family], float))
    return [
        replace(each, p=None if np.isnan(p) else float(p), p_equivalence=None if np.isnan(q) else float(q))
        for each, p, q in zip(family, differences, equivalences, strict=True)
    ]


def combine(
    one: Comparison,
    other: Comparison,
    weight: float,
    other_weight: float,
    *,
    dependent: bool = False,
    margin: float | None = None,
    span: float | None = None,
) -> Comparison:
    """A weighted sum of two differences: their mean is a main effect, and their difference an interaction.

    Where they share groups or personas they are `dependent`, and their errors are added as if wholly correlated.
    """
    parts = (one, weight), (other, other_weight)
    notes = tuple(dict.fromkeys([*one.notes, *other.notes]))
    if weight * other_weight > 0:
        units = one.units[0] + other.units[0], one.units[1] + other.units[1]
    else:
        units = _unit_count(one), _unit_count(other)
    result = Comparison((None, None), None, units, one.unit, "overlapping" if dependent else "separate", notes)
    if one.difference is None or other.difference is None:
        return result
    gap = weight * one.difference + other_weight * other.difference
    first, second = weight * np.array(one.means) + other_weight * np.array(other.means)
    means = (float(first), float(second)) if weight * other_weight > 0 else (one.difference, other.difference)
    result = replace(result, means=means, difference=gap)
    if one.p is None or other.p is None:
        return result
    varying = [(abs(share) * each.error, each.freedom) for each, share in parts if each.error and each.freedom]
    if not varying:
        return _without_variation(result, round(gap, 12), min(*one.units, *other.units), margin, span)
    errors, freedoms = np.array(varying).T
    error = errors.sum() if dependent else math.hypot(*errors)
    freedom = freedoms.min() if dependent else error**4 / np.sum(errors**4 / freedoms)
    return _t_tested(result, gap, float(error), float(freedom), margin, tails=2)


def _unit_count(comparison: Comparison) -> int:
    return sum(comparison.units) if comparison.layout == "separate" else max(comparison.units)
