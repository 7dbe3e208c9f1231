"""How large a committed minority must be to overturn a convention."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import optimize, stats
lazy from statsmodels.stats.proportion import proportion_confint

from lab.statistics.samples import ALPHA


@dataclass(frozen=True, slots=True)
class Tipping:
    curve: pd.DataFrame  # a row a size: runs, rate, low, high (Wilson), fitted (never falling)
    p: float | None  # whether larger minorities flip more often; None if all runs ended alike or had one size
    critical_mass: float | None  # where the fitted curve passes one half; None unless it does and p < 0.05
    # The nearest sizes tried that clearly flip less, and more, than half the time; None where no size does.
    bounds: tuple[float | None, float | None] = (None, None)


def tipping_curve(minority: ArrayLike, flipped: ArrayLike) -> Tipping:
    """A value in each for every independent population: its minority's size or share, and whether it flipped."""
    runs = pd.DataFrame({"minority": np.asarray(minority, float), "flipped": np.asarray(flipped, float)}).dropna()
    curve = runs.groupby("minority")["flipped"].agg(runs="count", rate="mean")
    curve["low"], curve["high"] = proportion_confint(curve["rate"] * curve["runs"], curve["runs"], ALPHA, "wilson")
    curve["fitted"] = optimize.isotonic_regression(curve["rate"], weights=curve["runs"]).x if len(curve) else []
    if len(curve) < 2 or runs["flipped"].nunique() < 2:
        return Tipping(curve, None, None)
    won = runs["flipped"] > 0
    p = float(stats.mannwhitneyu(runs["minority"][won], runs["minority"][~won], alternative="greater").pvalue)
    sizes, fitted = curve.index.to_numpy(), curve["fitted"].to_numpy()
    if p >= ALPHA or not fitted[0] < 0.5 <= fitted[-1]:
        return Tipping(curve, p, None)
    step = int(np.argmax(fitted >= 0.5))
    mass = float(np.interp(0.5, fitted[step - 1 : step + 1], sizes[step - 1 : step + 1]))
    below, above = sizes[(curve["high"] < 0.5) & (sizes <= mass)], sizes[(curve["low"] > 0.5) & (sizes >= mass)]
    return Tipping(curve, p, mass, (float(below[-1]) if below.size else None, float(above[0]) if above.size else None))
