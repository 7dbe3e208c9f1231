"""Icons that follow the theme, and the markers of the kinds of player."""

import json
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from lab.charts import KIND_MARKERS
from ui.kit.theme import colours, kind_colour

Draw = Callable[[QPainter, QRect, QIcon.Mode, QIcon.State], None]


def icon(name: str, colour: str = "muted", *, checked_colour: str | None = None) -> QIcon:
    """A Phosphor icon by name, such as "play". A colour is a field of `Colours`, or any name that Qt knows."""
    family, codes = _phosphor()
    glyph = chr(int(codes[name], 16))

    def draw(painter: QPainter, area: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        ink = checked_colour if checked_colour and state == QIcon.State.On else colour
        ink = "faint" if mode == QIcon.Mode.Disabled else ink
        font = QFont(family)
        font.setPixelSize(round(0.96 * area.height()))
        painter.setFont(font)
        painter.setPen(QColor(getattr(colours(), ink, ink)))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, glyph)

    return QIcon(_DrawnIcon(draw))


def kind_icon(kind: str) -> QIcon:
    """The marker of a kind of player, for lists, menus and buttons."""

    def draw(painter: QPainter, area: QRect, _mode: QIcon.Mode, _state: QIcon.State) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(marker_path(kind, QRectF(area).center(), area.height() * 0.34), kind_colour(kind))

    return QIcon(_DrawnIcon(draw))


def marker_path(kind: str | None, centre: QPointF, radius: float) -> QPainterPath:
    """The shape that stands for a kind of player everywhere: a circle, a square, a triangle or a diamond."""
    path = QPainterPath()
    marker = KIND_MARKERS.get(kind or "", "o")
    if marker == "o":
        path.addEllipse(centre, radius, radius)
    elif marker == "s":
        half = 0.9 * radius
        path.addRoundedRect(QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half), half / 5, half / 5)
    else:
        triangle, diamond = [(0, -1.15), (1.15, 0.85), (-1.15, 0.85)], [(0, -1.15), (1.15, 0), (0, 1.15), (-1.15, 0)]
        corners = triangle if marker == "^" else diamond
        path.addPolygon(QPolygonF([centre + QPointF(x, y) * radius for x, y in corners]))
        path.closeSubpath()
    return path


class IconView(QWidget):
    """An icon on its own, sharp at any scale."""

    def __init__(self, shown: QIcon, size: int = 18) -> None:
        super().__init__()
        self._icon = shown
        self.setFixedSize(size, size)

    def set_icon(self, shown: QIcon) -> None:
        self._icon = shown
        self.update()

    def paintEvent(self, _event: object) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    """The font's family, and its codes by name. Importing qtawesome, which brings it, would slow the launch."""
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    font = QFontDatabase.addApplicationFontFromData(next(folder.glob("phosphor-*.ttf")).read_bytes())
    codes = json.loads(next(folder.glob("phosphor-charmap-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(font)[0], codes


class _DrawnIcon(QIconEngine):
    def __init__(self, draw: Draw) -> None:
        super().__init__()
        self._draw = draw

    def clone(self) -> QIconEngine:
        return _DrawnIcon(self._draw)

    def paint(self, painter: QPainter, area: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.save()
        self._draw(painter, area, mode, state)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap
