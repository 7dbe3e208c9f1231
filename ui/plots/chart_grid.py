"""Several plots in as many columns as there is room for."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from lab.charts import Chart, HeatMap, Network
from ui.kit.layouts import FlowLayout
from ui.plots.chart_view import ChartView
from ui.plots.graph_view import GraphView
from ui.plots.heat_map_view import HeatMapView

View = ChartView | HeatMapView | GraphView
_VIEWS: dict[type, type[View]] = {Chart: ChartView, HeatMap: HeatMapView, Network: GraphView}
_MOST_IN_NARROW = 6  # series; a longer legend would crowd out its plot


class ChartGrid(QWidget):
    """It is as tall as its plots need, so put it in `scrolling()`. Views are reused from call to call."""

    picked = Signal(object, float)  # as `ChartView.picked`

    def __init__(self, column_width: int = 420, row_height: int = 300) -> None:
        super().__init__()
        self.views: list[View] = []
        self._column_width, self._row_height = column_width, row_height
        self._fixed_height: int | None = None
        self._coming: list[Chart | HeatMap | Network] = []
        self._flow = FlowLayout(column_width, fill=True)
        self.setLayout(self._flow)

    def show_charts(self, charts: Sequence[Chart | HeatMap | Network]) -> None:
        """A new view is slow to make, so all but the first of them follow one at a time."""
        kept = 0
        while kept < min(len(charts), len(self.views)) and type(self.views[kept]) is _VIEWS[type(charts[kept])]:
            kept += 1
        self._drop(kept)
        for view, chart in zip(self.views, charts[:kept], strict=True):
            view.show_chart(chart)  # type: ignore[arg-type]
        self._coming = list(charts[kept:])
        self._add_next()

    def fix_row_height(self, height: int) -> None:
        self._fixed_height = height
        for view in self.views:
            view.setFixedHeight(height)

    async def fill(self, charts: Sequence[Chart]) -> None:
        """As `show_charts`, but plots that are there are also redrawn one at a time."""
        self._drop(len(charts))
        named = max((sum(series.style != "faint" for series in chart.series) for chart in charts), default=0)
        self._flow.set_column_width(self._column_width * (2 if named > _MOST_IN_NARROW else 1))
        for place, chart in enumerate(charts):
            if place == len(self.views):
                self.views.append(self._add_view(ChartView()))
            self.views[place].show_chart(chart)  # type: ignore[arg-type]
            await asyncio.sleep(0.001)

    def _add_next(self) -> None:
        if self._coming:
            chart = self._coming.pop(0)
            self.views.append(self._add_view(_VIEWS[type(chart)]()))
            self.views[-1].show_chart(chart)  # type: ignore[arg-type]
            QTimer.singleShot(1, self, self._add_next)

    def _drop(self, kept: int) -> None:
        for view in self.views[kept:]:
            self._flow.removeWidget(view)
            view.hide()
            view.deleteLater()
        del self.views[kept:]

    def _add_view(self, view: View) -> View:
        view.setMinimumHeight(self._row_height)
        if self._fixed_height:
            view.setFixedHeight(self._fixed_height)
        if isinstance(view, ChartView):
            view.picked.connect(self.picked)
        self._flow.addWidget(view)
        return view
