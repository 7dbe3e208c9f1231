"""Draws a `Chart` with pyqtgraph."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from lab.charts import Chart, Series
from ui.kit.layouts import column
from ui.kit.text import Label, plain_tip
from ui.kit.theme import colours, is_dark
from ui.plots import axes
from ui.plots.frame import PlotFrame, save_figure
from ui.plots.looks import Look, looks_of
from ui.plots.marks import IndividualMarks, SeriesMarks

_REACH = 16  # pixels within which the pointer is on a point
_FAINT_HANDICAP = 6  # so that a mean wins over the individuals around it


class ChartView(PlotFrame):
    picked = Signal(object, float)  # the series, and the x of the point that was clicked

    def __init__(self, chart: Chart | None = None, empty: str = "Nothing to show yet.") -> None:
        self._x_axis, self._y_axis = axes.Axis("bottom"), axes.Axis("left")
        self.canvas = _Canvas(axisItems={"bottom": self._x_axis, "left": self._y_axis}, enableMenu=False)
        super().__init__(self.canvas)
        self.chart: Chart | None = None
        self._view: pg.ViewBox = self.canvas.getViewBox()
        self._view.sigResized.connect(self._paint_again)
        for axis in (self._x_axis, self._y_axis):
            axis.setZValue(-1000)  # grid lines go behind the data
        self._structure: tuple | None = None
        self._marks: list[SeriesMarks] = []
        self._individuals: dict[str | None, IndividualMarks] = {}
        self._drawn: list[Series] = []
        self._x = self._y = np.empty(0)  # the points of all series
        self._starts = np.zeros(1, int)  # where each series starts among them
        self._bar_width = 0.0
        self._ring = pg.ScatterPlotItem(size=14, brush=None)
        self._ring.setZValue(10)
        self._ring.hide()
        self._view.addItem(self._ring, ignoreBounds=True)
        self._empty = Label(empty, "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.canvas.setLayout(column(self._empty))
        self.canvas.viewport().installEventFilter(self)
        self._x_axis.dress("")
        self._y_axis.dress("")
        if chart is not None:
            self.show_chart(chart)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.present(chart.title, chart.note)

    async def save(self, path: Path) -> None:
        await save_figure(self.chart, path)

    def position_of(self, x: float, y: float) -> QPoint:
        """Where a point of the data lies on the canvas."""
        return self.canvas.mapFromScene(self._view.mapViewToScene(QPointF(x, y)))

    def draw(self) -> None:
        if (chart := self.chart) is None:
            return
        named = [series for series in chart.series if series.style != "faint"]
        faint: dict[str | None, list[Series]] = defaultdict(list)
        for series in chart.series:
            if series.style == "faint":
                faint[series.kind].append(series)
        looks = looks_of(named)
        self._prepare_marks(looks, list(faint))
        self.legend.show_entries([(look, _legend_text(series)) for look, series in zip(looks, named, strict=True)])
        self._drawn = named + [series for group in faint.values() for series in group]
        places, slot = self._place(self._drawn)
        self._x = np.concatenate([*places, []])
        self._y = np.concatenate([*(np.asarray(series.y, float) for series in self._drawn), []])
        self._starts = np.cumsum([0, *map(len, places)])
        x_range = axes.x_range(chart, self._x, slot)
        for marks, series, x in zip(self._marks, named, places, strict=False):
            marks.draw(series, x, self._bar_width, x_range)
        first = len(named)
        for kind, group in faint.items():
            self._individuals[kind].draw(self._x, self._y, self._starts[first : first + len(group) + 1])
            first += len(group)
        self._x_axis.whole, self._x_axis.names = chart.whole_x, chart.x_names
        self._x_axis.dress(chart.x_label)
        self._y_axis.dress(chart.y_label)
        self._view.setRange(xRange=x_range, yRange=axes.y_range(chart, self._y), padding=0)
        self._empty.setVisible(not np.isfinite(self._y).any())
        self._paint_again()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._show_ring(None)
        elif isinstance(event, QMouseEvent):
            point = self._point_at(event.position())
            if event.type() == QEvent.Type.MouseMove:
                self._hover(point, event.globalPosition().toPoint())
            elif event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
                self._pick(point)
        return False

    def _paint_again(self) -> None:
        self._view.updateMatrix()
        self.canvas.viewport().update()

    def _show_ring(self, point: int | None) -> None:
        if point is not None and np.isfinite(self._x[point]):  # a level has no x
            self._ring.setData(x=[self._x[point]], y=[self._y[point]], pen=pg.mkPen(colours().text, width=1.5))
            self._ring.show()
        elif self._ring.isVisible():
            self._ring.hide()
        else:
            return
        self._paint_again()

    def _prepare_marks(self, looks: list[Look], faint_kinds: list[str | None]) -> None:
        if self._structure != (structure := (looks, faint_kinds, is_dark())):
            self._structure = structure
            for item in self._view.childGroup.childItems():
                if item is not self._ring:
                    self._view.removeItem(item)
            self._individuals = {kind: IndividualMarks(self._view, kind) for kind in faint_kinds}
            self._marks = [SeriesMarks(self._view, look) for look in looks]

    def _place(self, drawn: list[Series]) -> tuple[list[np.ndarray], float]:
        """Each series' x as drawn, with bars side by side, and the room that one group of bars has."""
        places = [np.full(len(s.y), np.nan) if s.style == "level" else np.asarray(s.x, float) for s in drawn]
        bars = [index for index, series in enumerate(drawn) if series.style == "bars"]
        if not bars:
            return places, 0
        steps = np.diff(np.unique(np.concatenate([places[index] for index in bars])))
        slot = float(steps.min()) if steps.size else 1.0
        self._bar_width = 0.8 * slot / len(bars)
        for order, index in enumerate(bars):
            places[index] = places[index] + (order - (len(bars) - 1) / 2) * self._bar_width
        return places, slot

    def _point_at(self, position: QPointF) -> int | None:
        if not self._y.size:
            return None
        pointer = self._view.mapSceneToView(self.canvas.mapToScene(position.toPoint()))
        x_pixel, y_pixel = self._view.viewPixelSize()
        styles = np.repeat([series.style for series in self._drawn], np.diff(self._starts))
        across = np.where(styles == "level", _FAINT_HANDICAP, (self._x - pointer.x()) / x_pixel)
        distance = np.hypot(across, (self._y - pointer.y()) / y_pixel) + _FAINT_HANDICAP * (styles == "faint")
        inside = (np.abs(self._x - pointer.x()) <= self._bar_width / 2) & (pointer.y() * (self._y - pointer.y()) >= 0)
        distance = np.nan_to_num(np.where((styles == "bars") & inside, 0, distance), nan=np.inf)
        return int(distance.argmin()) if distance.min() <= _REACH else None

    def _series_of(self, point: int) -> tuple[Series, int]:
        owner = int(np.searchsorted(self._starts, point, side="right")) - 1
        return self._drawn[owner], point - int(self._starts[owner])

    def _pick(self, point: int | None) -> None:
        if point is not None:
            series, index = self._series_of(point)
            if series.style != "level":
                self.picked.emit(series, float(series.x[index]))

    def _hover(self, point: int | None, where: QPoint) -> None:
        self._show_ring(point)
        if point is None or self.chart is None:
            QToolTip.hideText()
            return
        series, index = self._series_of(point)
        QToolTip.showText(where, plain_tip(_describe(self.chart, series, index)), self.canvas)


class _Canvas(pg.PlotWidget):
    """A plot that neither pans nor zooms, so the wheel scrolls the page."""

    def __init__(self, **options: object) -> None:
        super().__init__(background=None, **options)
        self.setStyleSheet("QGraphicsView { background: transparent; border: none; }")
        self.setMinimumSize(220, 190)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAntialiasing(True)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)  # all at once, when `ChartView` says
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # or Qt paints all that lies beneath
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        for unused in ("top", "right"):
            self.plotItem.getAxis(unused).unlinkFromView()
        self.plotItem.setContentsMargins(0, 8, axes.RIGHT_MARGIN, 2)

    def drawBackground(self, painter: QPainter, area: QRectF | QRect) -> None:
        painter.fillRect(area, QColor(colours().surface))

    def sizeHint(self) -> QSize:
        return QSize(380, 230)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()


def _legend_text(series: Series) -> str:
    return series.label if series.n is None else f"{series.label} (n = {series.n:,})"


def _describe(chart: Chart, series: Series, index: int) -> str:
    value = f"{chart.y_label}: {_number(series.y[index])}"
    if series.low is not None and series.high is not None and np.isfinite(series.low[index]):
        value += f" ({_number(series.low[index])} to {_number(series.high[index])})"
    if series.style == "level":
        return f"{_legend_text(series)}\n{value}"
    x = series.x[index]
    place = chart.x_names[round(x)] if chart.x_names and 0 <= round(x) < len(chart.x_names) else _number(x)
    return f"{_legend_text(series)}\n{chart.x_label}: {place}\n{value}"


def _number(value: float) -> str:
    return f"{round(float(value), 3):,.10g}"
