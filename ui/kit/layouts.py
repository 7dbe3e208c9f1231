"""Rows, columns, scrolling and galleries, with the window's spacing."""

from typing import Final

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QLayoutItem, QScrollArea, QVBoxLayout, QWidget

from ui.kit.theme import GAP

STRETCH: Final = None
Part = QWidget | QLayout | None


def row(*parts: Part | tuple[Part, int], gap: int = 8, margin: int = 0) -> QHBoxLayout:
    """Widgets and layouts side by side. STRETCH takes up spare room, and so does a pair (part, share)."""
    return _fill(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part | tuple[Part, int], gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, gap, margin)


def add(box: QBoxLayout, part: Part, stretch: int = 0) -> None:
    if part is STRETCH:
        box.addStretch(stretch or 1)
    elif isinstance(part, QLayout):
        box.addLayout(part, stretch)
    else:
        box.addWidget(part, stretch)


def panel(layout: QLayout) -> QWidget:
    """A layout as a widget, to hide it or to put it in a tab or a splitter."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget | QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    inner = panel(column(content))
    inner.setObjectName("scrolled")
    area.setWidget(inner)
    return area


def clear(layout: QLayout) -> None:
    """Remove and delete all that a layout holds."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


def _fill[Box: QBoxLayout](box: Box, parts: tuple[Part | tuple[Part, int], ...], gap: int, margin: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        add(box, *(part if isinstance(part, tuple) else (part, 0)))
    return box


class FlowLayout(QLayout):
    """Widgets in lines that wrap. With `column_width` they form equal columns, at least that wide, that fill a line."""

    def __init__(self, column_width: int | None = None, gap: int = GAP, *, fill: bool = False) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._column_width = column_width
        self._gap = gap
        self._fill = fill  # too few widgets for a line share all of its width
        self.setContentsMargins(0, 0, 0, 0)

    def set_column_width(self, width: int) -> None:
        if width != self._column_width:
            self._column_width = width
            self.invalidate()

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._arrange(width)), default=0)

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.minimumSize())
        return size

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._arrange(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _arrange(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        items = [item for item in self._items if not item.isEmpty()]
        shared = self._shared_width(width, len(items))
        placed: list[tuple[QLayoutItem, QRect]] = []
        line: list[QRect] = []
        x = y = height = 0
        for item in items:
            wide = shared or min(item.sizeHint().width(), width)
            if line and x + wide > width:
                x, y, height, line = 0, y + height + self._gap, 0, []
            height = max(height, item.heightForWidth(wide) if item.hasHeightForWidth() else item.sizeHint().height())
            line.append(QRect(QPoint(x, y), QSize(wide, height)))
            placed.append((item, line[-1]))
            for place in line:
                place.setHeight(height)
            x += wide + self._gap
        return placed

    def _shared_width(self, width: int, count: int) -> int | None:
        if self._column_width is None:
            return None
        columns = (width + self._gap) // (self._column_width + self._gap)
        columns = max(1, min(columns, count) if self._fill else columns)
        return (width + self._gap) // columns - self._gap
