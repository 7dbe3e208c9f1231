"""The plots of one measure: over rounds, as a distribution, and in response to its cue."""

from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from lab.analysis.baselines import Baseline, baselines_for
from lab.analysis.dataset import Dataset
from lab.analysis.options import Options
from lab.analysis.sides import Side, Sides
from lab.charts import KIND_COLOURS, Chart, Series
from lab.statistics.bands import mean_band

MOST_SIDES, MOST_INDIVIDUALS, MOST_LEVELS, MOST_BASELINES = 12, 60, 31, 3
_PLOTTED = ["side", "unit", "who", "round", "value", "cue"]
BANDS = "Intervals are 95%, by matching group, from 3 groups on; n counts groups."


class MeasurePlots:
    def __init__(self, data: Dataset, game: str, name: str, options: Options) -> None:
        rows = data.observations
        rows = rows[(rows["game"] == game) & (rows["measure"] == name)]
        self.sides = Sides(data, rows, options, apart=("condition", "role"))
        self.rows = self.sides.rows
        self._options = options
        counts = rows["condition"].value_counts()
        conditions = [data.conditions[str(label)] for label in counts.index[counts > 0]]
        measures = [each.measures[name] for each in conditions if name in each.measures]
        self._condition, self._measure = conditions[0], measures[0]
        scales = {each.most for each in measures}
        self._most = None if None in scales else float(max(filter(None, scales), default=1))
        self._one_scale = len(scales) == 1
        self._shown = list(islice(self.sides.each(self.rows[_PLOTTED]), MOST_SIDES))
        self._y_label = f"{self._measure.label} ({self._measure.unit})"

    def charts(self) -> list[Chart]:
        charts = [self._trajectory() if self.rows["round"].max() > 1 else self._means()]
        if self._most != 1 or not self.rows["value"].isin([0, 1]).all():
            charts.append(self._distribution())
        if self._measure.cue and self.rows["cue"].notna().any():
            charts.append(self._response())
        return charts

    def positions(self, axis: str) -> pd.Series:
        """Where each row lies along an axis. Many distinct values are rounded to 21 levels."""
        values = self.rows[axis]
        if axis == "round" or (values.nunique() <= MOST_LEVELS and (axis == "cue" or (values % 1 == 0).all())):
            return values
        step = (max(values.max(), 0) - min(values.min(), 0)) / 20
        step = self._most / 20 if axis == "value" and self._most else step
        return ((values / step).round() * step).round(9)

    def _trajectory(self) -> Chart:
        series = [self._band(side, rows, rows["round"], "round") for side, rows in self._shown]
        for side, rows in self._shown if self._options.individuals else ():
            series += self._individuals(side, rows)
        for each in self._baselines:
            style = "line" if len(each.rounds) > 2 else "points"
            played = [(r, y) for r, y in zip(each.rounds, each.by_round, strict=True) if r <= self.rows["round"].max()]
            series.append(
                Series(each.label, [r for r, _ in played], [y for _, y in played], "published", style)  # type: ignore[arg-type]
                if played
                else Series(each.label, [1], [each.mean], "published", "level")
            )
        return self._chart("by round", "Round", series, BANDS, self._differences())

    def _means(self) -> Chart:
        series = [
            self._band(side, rows, pd.Series(place, rows.index), "", "points")
            for place, (side, rows) in enumerate(self._shown)
        ]
        series += [Series(each.label, [0], [each.mean], "published", "level") for each in self._baselines]
        names = [side.label if len(side.label) <= 20 else f"{side.label[:19]}…" for side, _ in self._shown]
        return self._chart("on average", "", series, BANDS, self._differences(), x_names=names)

    def _distribution(self) -> Chart:
        at, series = self.positions("value"), []
        for side, rows in self._shown:
            shares = at[rows.index].value_counts(normalize=True).sort_index()
            x, y, click = shares.index.tolist(), shares.tolist(), self._selection(side, "value")
            series.append(Series(side.label, x, y, self._kind(side), "bars", n=len(rows), selection=click))
        for each in [each for each in self._baselines if each.counts][:1]:
            y = [count / sum(each.counts) for count in each.counts]
            series.append(Series(each.label, each.values, y, "published", "points", n=each.n))
        title, whole = f"{self._measure.label}: distribution", bool((at % 1 == 0).all())
        return Chart(title, self._y_label, "Share of all", series, whole, note=self._note("n counts single values."))

    def _response(self) -> Chart:
        at = self.positions("cue")
        series = [self._band(side, rows, at[rows.index], "cue") for side, rows in self._shown]
        whole = bool((at.dropna() % 1 == 0).all())
        return self._chart("in response", self._measure.cue, series, BANDS, whole_x=whole)

    def _chart(self, how: str, x_label: str, series: list[Series], *notes: str, **details: object) -> Chart:
        y_range = (min(0.0, self.rows["value"].min()), self._most) if self._most else None
        title, note = f"{self._measure.label} {how}", self._note(*notes)
        return Chart(title, x_label, self._y_label, series, y_range=y_range, note=note, **details)  # type: ignore[arg-type]

    def _note(self, *notes: str) -> str:
        hidden = len(self.sides.sides) - MOST_SIDES
        missing = f"{hidden:,} more are not drawn: choose fewer sessions, or pool them." if hidden > 0 else ""
        return " ".join(filter(None, [missing, *notes]))

    def _band(self, side: Side, rows: pd.DataFrame, at: pd.Series, axis: str, style: str = "line") -> Series:
        band = mean_band(rows["value"], rows["unit"], at)
        x, y, low, high = band.index.tolist(), *(band[name].tolist() for name in ("mean", "low", "high"))
        click = self._selection(side, axis)
        return Series(side.label, x, y, self._kind(side), style, low, high, rows["unit"].nunique(), click)  # type: ignore[arg-type]

    def _individuals(self, side: Side, rows: pd.DataFrame) -> list[Series]:
        players = rows["who"].unique()
        players = players[:: int(np.ceil(len(players) * len(self._shown) / MOST_INDIVIDUALS))]
        shown = rows.loc[rows["who"].isin(players), ["who", "round", "value"]]
        seats, series = self.sides.data.seats[["session", "seat"]].to_numpy(), []
        for who, path in shown.groupby(["who", "round"])["value"].mean().groupby(level="who"):
            session, seat = seats[who].tolist()
            x, click = path.index.get_level_values("round").tolist(), self._selection(side, "round")
            label = f"Session {session}, seat {seat}" if seat else f"Session {session}"
            series.append(
                Series(
                    label, x, path.tolist(), self._kind(side), "faint", selection=click | {"seats": [(session, seat)]}
                )
            )
        return series

    def _kind(self, side: Side) -> str | None:
        """Two sides of people can share a colour, and differ in their dashes. The rest take other colours."""
        alike = [other for other, _ in self._shown if other.kind == side.kind]
        shares = alike[0] is side or (side.kind != "agent" and len(alike) == 2)
        return side.kind if side.kind in KIND_COLOURS and shares else None

    def _selection(self, side: Side, axis: str) -> dict[str, object]:
        return {"game": self._condition.game, "measure": self._measure.name, "side": side.label, "axis": axis}

    @cached_property
    def _baselines(self) -> list[Baseline]:
        if not (self._options.baselines and self._one_scale):
            return []
        rules = self._condition.parameters
        closest: dict[str, Baseline] = {}  # of each paper
        for each in baselines_for(rules.get("inventory", self._condition.game), self._measure.name, rules):
            closest.setdefault(each.citation, each)
        return list(closest.values())[:MOST_BASELINES]

    def _differences(self) -> str:
        return " ".join(
            f"{each.citation}: {' '.join(each.differences)}" for each in self._baselines if each.differences
        )
