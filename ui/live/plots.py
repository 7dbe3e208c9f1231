"""The trajectories of one part, and the decisions behind a point."""

from collections import defaultdict

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lab.charts import Chart, Series
from lab.design.design import Design
from lab.shadows import Shadows
from ui.kit.controls import Choice
from ui.kit.layouts import STRETCH, column, row, scrolling
from ui.kit.theme import GAP
from ui.live.trajectories import Cohort, Curves, Means, Trajectories, measure_chart, trajectory_chart
from ui.plots.chart_grid import ChartGrid

_LOWEST_PLOT = 260


class ShadowTrajectories:
    def __init__(self, shadows: Shadows) -> None:
        self.shadows = shadows
        self._means: defaultdict[tuple[int, int, str], defaultdict[str, Means]] = defaultdict(
            lambda: defaultdict(Means)
        )
        self._taken = 0

    def catch_up(self) -> bool:
        new = self.shadows.moves[self._taken :]
        self._taken += len(new)
        for move in new:
            if move.number is not None:
                self._means[move.seat, move.part, move.field][move.name].add(move.round, move.number)
        return bool(new)

    def chart(self, curves: Curves, seat: int) -> Chart | None:
        """A person's own line, with the mean over each shadow's draws."""
        by_name = self._means.get((seat, curves.part, curves.measure.name))
        if not by_name:
            return None
        behind = {"part": curves.part, "field": curves.measure.name, "seats": [seat]}
        people = curves.cohorts[""].get("human", Cohort()).members
        series = [people[seat].series(f"Seat {seat}", kind="human", selection=behind)] if seat in people else []
        series += [means.series(name, kind="agent", selection=behind) for name, means in by_name.items()]
        return measure_chart(curves.measure, f"{curves.measure.label}: seat {seat} and their shadows", series)


class PlotsPane(QWidget):
    picked = Signal(object, int)  # a series' selection, and the round

    def __init__(self, design: Design) -> None:
        super().__init__()
        parts = {n: f"Part {n}: {part.rules.title()}" for n, part in enumerate(design.parts, 1)}
        self.part = Choice({0: "The current part"} | parts)
        self.treatment = Choice({"": "All treatments together"} | {name: name for name in design.variants if name})
        self.grid = ChartGrid(column_width=360, row_height=_LOWEST_PLOT)
        self.grid.picked.connect(self._pick)
        self._area = scrolling(column(self.grid, STRETCH, gap=0))
        choices = row()
        for name, choice in (("Part", self.part), ("Treatment", self.treatment)):
            choice.setAccessibleName(name)
            if choice.count() > 2:
                choices.addWidget(choice)
        self.setLayout(column(choices, (self._area, 1), gap=8))

    def show_plots(self, trajectories: Trajectories, shadowed: ShadowTrajectories, chosen: int | None) -> int:
        """Returns how many points there are to paint. Shadows come first if their person is chosen or alone."""
        all_curves = trajectories.of_part(self.part.value() or trajectories.part)
        charts = [trajectory_chart(curves, chosen, self.treatment.value()) for curves in all_curves]
        if people := [seat for seat in shadowed.shadows.seats if seat not in trajectories.erased]:
            person = chosen if chosen and chosen in people else people[0]
            place = 0 if person == chosen or len(people) == 1 else len(charts)
            charts[place:place] = filter(None, (shadowed.chart(curves, person) for curves in all_curves))
        self.grid.show_charts(charts)
        return sum(len(series.x) for chart in charts for series in chart.series)

    def resizeEvent(self, _event: object) -> None:
        self.grid.fix_row_height(max(_LOWEST_PLOT, (self._area.height() - GAP) // 2))  # two rows fit

    def _pick(self, series: Series, round: float) -> None:
        if series.selection.get("seats"):
            self.picked.emit(series.selection, int(round))
