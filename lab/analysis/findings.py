"""A row of the scorecard, and the three ways to get one: a test, a resampled score, or one side alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from lab.statistics.bands import mean_band
from lab.statistics.comparison import Comparison, compare
from lab.statistics.measures import MEAN_DIFFERENCE, Measure
from lab.statistics.resampling import Resampled, resample
from lab.statistics.samples import Sample, independent_sides


@dataclass(frozen=True, slots=True)
class Finding:
    """`first` against `second`, who are usually people. What cannot be said is None."""

    game: str
    condition: str
    measure: str
    outcome: str  # the measure in words
    first: str
    first_kind: str
    second: str = ""
    role: str = ""
    basis: str = ""
    section: str = ""
    statistic: str = ""
    first_value: float | None = None
    second_value: float | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None
    benchmark: float | None = None
    benchmark_low: float | None = None
    benchmark_high: float | None = None
    within_benchmark: bool | None = None
    effect: float | None = None
    effect_low: float | None = None
    effect_high: float | None = None
    first_units: int | None = None
    second_units: int | None = None
    unit: str = "group"
    margin: float | None = None
    primary: bool = False
    fullest: bool = False  # of the bases on which these sides are compared, this one has the most to say
    notes: tuple[str, ...] = ()
    test: Comparison | None = None

    def noting(self, *notes: str) -> Finding:
        return replace(self, notes=(*self.notes, *filter(None, notes)))


def tested(about: Finding, first: Sample, second: Sample, span: float | None, benchmark: bool = True) -> Finding:
    if benchmark:
        about = _with_benchmark(about, resample(first, second, {"": MEAN_DIFFERENCE})[""])
    return with_test(about, compare(first, second, about.margin, span))


def with_test(about: Finding, test: Comparison) -> Finding:
    (low, high), (effect_low, effect_high) = test.interval or (None, None), test.effect_interval or (None, None)
    return replace(
        about.noting(*test.notes),
        first_value=test.means[0],
        second_value=test.means[1],
        value=test.difference,
        low=low,
        high=high,
        effect=test.effect,
        effect_low=effect_low,
        effect_high=effect_high,
        first_units=test.units[0],
        second_units=test.units[1],
        unit=test.unit,
        test=test,
    )


def scored(about: Finding, first: Sample, second: Sample, statistics: Mapping[str, Measure]) -> Iterator[Finding]:
    for statistic, score in resample(first, second, statistics).items():
        (low, high), (first_value, second_value) = score.interval or (None, None), score.each_side or (None, None)
        yield replace(
            _with_benchmark(about, score),
            statistic=statistic,
            first_value=first_value,
            second_value=second_value,
            value=score.value,
            low=low,
            high=high,
            first_units=score.units[0],
            second_units=score.units[1],
            margin=None,
        )


def alone(about: Finding, sample: Sample, limits: tuple[float, float] = (-np.inf, np.inf)) -> Finding:
    sides = independent_sides(sample, Sample([], []))
    side = sides.first
    if not len(side.values):
        return about
    units = side.persona_clusters() if sides.crossed else side.units
    band = mean_band(side.values, units, np.zeros(len(units))).iloc[0]
    low, high = np.clip([band["low"], band["high"]], *limits) if band["high"] > band["low"] else (None, None)
    mean = band["mean"]
    return replace(about, first_value=mean, value=mean, low=low, high=high, first_units=int(band["units"]))


def _with_benchmark(about: Finding, score: Resampled) -> Finding:
    low, high = score.benchmark_range or (None, None)
    return replace(
        about,
        benchmark=score.benchmark,
        benchmark_low=low,
        benchmark_high=high,
        within_benchmark=score.within_benchmark,
    )
