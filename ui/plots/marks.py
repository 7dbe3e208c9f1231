"""The pyqtgraph items that draw series. They are kept and given new data, which is far cheaper than making them."""

from functools import cached_property

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from lab.charts import Series
from ui.kit.icons import marker_path
from ui.kit.theme import colours, kind_colour
from ui.plots.looks import Look

_MOST_MARKERS = 30
_MOST_FOR_THICK_LINES = 400  # beyond this Qt's wide, smooth pen is too slow to draw live
_MOST_FOR_SMOOTH_LINES = 3000
_MOST_INDIVIDUAL_POINTS = 20_000  # of each kind; more would only darken the same haze


class SeriesMarks:
    """Each item is made when it is first needed: even an empty one costs time at every painting."""

    def __init__(self, view: pg.ViewBox, look: Look) -> None:
        self._view, self._look = view, look
        self._has_interval = False

    def draw(self, series: Series, x: np.ndarray, bar_width: float, x_range: tuple[float, float]) -> None:
        y = np.asarray(series.y, float)
        known = np.isfinite(x) & np.isfinite(y)
        if series.style == "level":
            levels = np.unique(y[np.isfinite(y)])
            ends = np.tile(x_range, len(levels))
            self._line.setPen(self._look.pen(1.5))
            self._line.setPath(pg.arrayToQPath(ends, levels.repeat(2), connect="pairs"))
        elif series.style == "bars":
            self._bars.setOpts(x=x[known], height=y[known], width=bar_width * 0.92)
        else:
            every = max(1, len(x) // _MOST_MARKERS) if series.style == "line" else 1
            self._markers.setData(x=x[known][::every], y=y[known][::every])
        if series.style == "line":
            self._line.setPen(self._look.pen(2 if len(x) < _MOST_FOR_THICK_LINES else 1))
            self._line.setPath(_path(x, y))
        self._draw_interval(series, x, x_range)

    def _draw_interval(self, series: Series, x: np.ndarray, x_range: tuple[float, float]) -> None:
        band, whiskers = QPainterPath(), (np.empty(0), np.empty(0))
        if series.low is not None and series.high is not None and len(series.low):
            low, high = np.asarray(series.low, float), np.asarray(series.high, float)
            if series.style == "level":
                band = _band(np.array(x_range), low[:1].repeat(2), high[:1].repeat(2))
            elif series.style == "line" and len(x) > 1:
                band = _band(x, low, high)
            else:
                known = np.isfinite(low) & np.isfinite(high)
                whiskers = x[known].repeat(2), np.column_stack([low, high])[known].ravel()
            self._has_interval = True
        if self._has_interval:
            self._band.setPath(band)
            self._whiskers.setData(*whiskers, connect="pairs")

    @cached_property
    def _band(self) -> QGraphicsPathItem:
        band = QGraphicsPathItem()
        band.setPen(Qt.PenStyle.NoPen)
        band.setBrush(self._look.wash(45))
        return self._add(band, depth=1)

    @cached_property
    def _bars(self) -> pg.BarGraphItem:
        look = self._look
        bars = pg.BarGraphItem(x=[], height=[], width=1, pen=pg.mkPen(look.colour), brush=look.bar_brush())
        return self._add(bars, depth=2)

    @cached_property
    def _line(self) -> QGraphicsPathItem:
        return self._add(QGraphicsPathItem(), depth=3)

    @cached_property
    def _whiskers(self) -> pg.PlotCurveItem:
        colour = colours().text if self._look.style == "bars" else self._look.colour
        return self._add(pg.PlotCurveItem(pen=pg.mkPen(colour)), depth=4)

    @cached_property
    def _markers(self) -> pg.ScatterPlotItem:
        look = self._look
        symbol, pen = marker_path(look.kind, QPointF(), 0.5), pg.mkPen(look.colour, width=1.2)
        markers = pg.ScatterPlotItem(symbol=symbol, size=7, pen=pen, brush=look.marker_fill(), antialias=True)
        return self._add(markers, depth=5)

    def _add[Item: QGraphicsItem](self, item: Item, depth: int) -> Item:
        item.setZValue(depth)
        self._view.addItem(item, ignoreBounds=True)
        return item


class IndividualMarks(QGraphicsPathItem):
    """All the faint lines of one kind of player, as a single item."""

    def __init__(self, view: pg.ViewBox, kind: str | None) -> None:
        super().__init__()
        self._colour = kind_colour(kind or "")
        self._smooth = True
        view.addItem(self, ignoreBounds=True)

    def draw(self, x: np.ndarray, y: np.ndarray, starts: np.ndarray) -> None:
        """Each individual's points run from one of `starts` to the next."""
        owners = np.arange(len(starts) - 1).repeat(np.diff(starts))
        every = 1 + len(owners) // _MOST_INDIVIDUAL_POINTS
        kept = np.flatnonzero(owners % every == 0)
        x, y, owners = x[starts[0] + kept], y[starts[0] + kept], owners[kept]
        self._colour.setAlpha(int(np.clip(260 / np.sqrt((len(starts) - 1) / every), 14, 110)))
        self._smooth = len(x) < _MOST_FOR_SMOOTH_LINES
        self.setPen(QPen(self._colour, 0))
        self.setPath(_path(x, y, owners))

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self._smooth)
        painter.setPen(self.pen())
        painter.drawPath(self.path())


def _path(x: np.ndarray, y: np.ndarray, lines: np.ndarray | None = None) -> QPainterPath:
    """Points are joined while they are known and belong to the same line."""
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    runs = known - np.arange(len(known)) + (0 if lines is None else lines[known])  # rises at each gap and line
    joined = np.append(runs[1:] == runs[:-1], False)[: len(known)]
    return pg.arrayToQPath(x[known], y[known], connect=joined, finiteCheck=False)


def _band(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> QPainterPath:
    """The area between two lines, broken where either is missing."""
    path = QPainterPath()
    known = np.flatnonzero(np.isfinite(low) & np.isfinite(high))
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        if len(run) > 1:
            path.addPath(pg.arrayToQPath(np.r_[x[run], x[run][::-1]], np.r_[low[run], high[run][::-1]]))
    return path
