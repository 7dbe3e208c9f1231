"""Axes with round ticks, and the range that a chart needs."""

import html
import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QApplication

from lab.charts import Chart
from ui.kit.theme import colours

Range = tuple[float, float]

RIGHT_MARGIN = 8
_TEXT_GAP = 6


class Axis(pg.AxisItem):
    """The left one draws the grid. Both paint themselves, since pyqtgraph's way is too slow for a busy room."""

    def __init__(self, side: str) -> None:
        self.whole = False
        self.names: Sequence[str] | None = None
        self._dressed: tuple | None = None
        self._widest = 30
        super().__init__(side)
        self._font = QApplication.font()
        self._font.setPointSizeF(self._font.pointSizeF() * 0.9)
        self._metrics = QFontMetrics(self._font)
        self.enableAutoSIPrefix(False)

    def dress(self, label: str) -> None:
        if self._dressed != (label, colours()):
            self._dressed = (label, colours())
            self.setTextPen(colours().muted)
            self.label.setFont(self._font)
            self.setLabel(html.escape(label), color=colours().muted)  # pyqtgraph reads labels as HTML
            self._make_room()

    def boundingRect(self) -> QRectF:
        return self.rect()

    def paint(self, painter: QPainter, *_: object) -> None:
        (low, high), across = self.range, self.orientation == "bottom"
        width, height = self.size().toTuple()
        pixels = width if across else height
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setFont(self._font)
        for step, values in self.tickValues(low, high, pixels):
            ticks = [pixels * (value - low) / (high - low) for value in values]
            (self._paint_bottom if across else self._paint_left)(painter, ticks, self.tickStrings(values, 1, step))

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        if high <= low or pixels <= 0:
            return []
        room = 36 if self.orientation == "left" or self.names is not None else 48
        step = _round_step((high - low) * room / pixels)
        step = max(step, 1) if self.whole or self.names is not None else step
        return [(step, [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)])]

    def tickStrings(self, values: Sequence[float], _scale: float, spacing: float) -> list[str]:
        if self.names is None:
            return [f"{value:,.10g}" for value in values]
        room = int(self.width() * spacing / (self.range[1] - self.range[0])) - 4
        names = [self.names[int(value)] if 0 <= value < len(self.names) else "" for value in values]
        return [self._metrics.elidedText(name, Qt.TextElideMode.ElideRight, room) for name in names]

    def _paint_bottom(self, painter: QPainter, ticks: list[float], texts: list[str]) -> None:
        painter.setPen(QPen(QColor(colours().edge), 0))
        painter.drawLine(QLineF(0, 0, self.size().width(), 0))
        painter.setPen(self.textPen())
        baseline = _TEXT_GAP + self._metrics.ascent()
        for tick, text in zip(ticks, texts, strict=True):
            half = self._metrics.horizontalAdvance(text) / 2
            if tick + half <= self.size().width() + RIGHT_MARGIN:
                painter.drawText(QPointF(tick - half, baseline), text)

    def _paint_left(self, painter: QPainter, ticks: list[float], texts: list[str]) -> None:
        right, bottom = self.size().toTuple()
        end, widths = right + self.linkedView().width(), [*map(self._metrics.horizontalAdvance, texts)]
        painter.setPen(QPen(QColor(colours().border), 0))
        painter.drawLines([QLineF(right, bottom - tick, end, bottom - tick) for tick in ticks])
        painter.setPen(self.textPen())
        baseline = bottom + self._metrics.capHeight() / 2
        for tick, text, width in zip(ticks, texts, widths, strict=True):
            painter.drawText(QPointF(right - _TEXT_GAP - width, baseline - tick), text)
        if (widest := max(widths, default=0)) > self._widest:
            self._widest = widest
            self._make_room()

    def _make_room(self) -> None:
        label = self.label.boundingRect().height() * 0.8 if self.label.isVisible() else 0
        if self.orientation == "left":
            self.setWidth(self._widest + _TEXT_GAP + label)
        else:
            self.setHeight(self._metrics.height() + _TEXT_GAP + 3 + label)


def x_range(chart: Chart, x: np.ndarray, bar_slot: float) -> Range:
    if chart.x_names is not None:
        return -0.6, max(len(chart.x_names), 1) - 0.4
    low, high = _extent(x, (1, 2))
    margin = max(0.03 * (high - low), 0.6 * bar_slot) or 0.5
    return low - margin, high + margin


def y_range(chart: Chart, y: np.ndarray) -> Range:
    bars = any(series.style == "bars" for series in chart.series)
    intervals = [np.asarray(edge, float) for s in chart.series for edge in (s.low, s.high) if edge is not None]
    low, high = chart.y_range or _extent(np.concatenate([y, *intervals, [0] if bars else []]), (0, 1))
    margin = 0.05 * (high - low) or 0.5
    return low if bars and low == 0 else low - margin, high + margin


def _extent(values: np.ndarray, otherwise: Range) -> Range:
    known = values[np.isfinite(values)]
    return (float(known.min()), float(known.max())) if known.size else otherwise


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
