"""A table to read, sort and copy."""

import csv
import io
from collections.abc import Callable, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QTableView

from lab.charts import KIND_COLOURS
from lab.spreadsheets.formulas import safe_cell
from ui.kit import icons
from ui.kit.text import plain_tip
from ui.kit.theme import colours

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROW_HEIGHT = 30
_WIDEST_COLUMN = 360
_ROWS_LOOKED_AT = 30
_LONGEST_TIP = 1500
_TEXT, _ALIGNMENT, _MARKER, _TIP = _ANSWERED = tuple(
    map(int, (Role.DisplayRole, Role.TextAlignmentRole, Role.DecorationRole, Role.ToolTipRole))
)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Table(QTableView):
    """Rows are numbered as they were given, however the user has sorted them."""

    row_chosen = Signal(int)  # a double click or Enter
    selection_changed = Signal()

    def __init__(self, empty: str = "", *, kind_column: str | None = None, decimals: int = 2) -> None:
        """`empty` is said while there are no rows. Kinds of player in `kind_column` get their markers."""
        super().__init__()
        self._empty = empty
        self._cells = _Cells(self, kind_column, decimals)
        self.setModel(self._cells)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(20)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copy = QAction("Copy", self, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.triggered.connect(self.copy)
        self.addAction(copy)
        self.addAction("Copy the whole table").triggered.connect(self.copy_all)
        self.activated.connect(self._announce)
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    def show_rows(self, headers: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """With the same headers and as many rows as before, the selection and the scroll position stay."""
        fresh = list(headers) != self._cells.headers or not self._cells.order
        top = self.rowAt(0)
        in_sight = range(top, top + self.viewport().height() // ROW_HEIGHT + 2)
        self._cells.replace(list(headers), len(rows), lambda row, column: rows[row][column], in_sight)
        if fresh:
            for column in range(len(headers)):
                wanted = max(self.sizeHintForColumn(column), self.horizontalHeader().sectionSizeHint(column))
                self.setColumnWidth(column, min(wanted + 8, _WIDEST_COLUMN))

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        places = sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})
        return [self._cells.order[place] for place in places]

    def select_row(self, row: int) -> None:
        self.selectRow(self._cells.order.index(row))

    def fit_height(self, most_rows: int = 12) -> None:
        """Be as tall as the rows, for a table inside a page that scrolls."""
        rows = min(max(len(self._cells.order), 1), most_rows)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows * ROW_HEIGHT + 14)

    def copy(self) -> None:
        self._copy(self.selected_rows() or self._cells.order)

    def copy_all(self) -> None:
        self._copy(self._cells.order)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._cells.order:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, self._empty)

    def _copy(self, rows: Sequence[int]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, "excel-tab", lineterminator="\n")
        writer.writerow(map(safe_cell, self._cells.headers))
        for row in rows:
            values = (self._cells.cell(row, column) for column in range(len(self._cells.headers)))
            writer.writerow(safe_cell(_text(value, decimals=None)) for value in values)
        QApplication.clipboard().setText(text.getvalue())

    def _announce(self, index: QModelIndex) -> None:
        self.row_chosen.emit(self._cells.order[index.row()])


class _Cells(QAbstractTableModel):
    def __init__(self, table: Table, kind_column: str | None, decimals: int) -> None:
        super().__init__(table)
        self.headers: list[str] = []
        self.order: Sequence[int] = range(0)
        self.cell: Callable[[int, int], Any] = lambda _row, _column: None
        self._kind_column = kind_column
        self._markers = {kind: icons.kind_icon(kind) for kind in KIND_COLOURS}
        self._decimals = decimals
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)
        self._alignments: list[Qt.AlignmentFlag] = []  # of the headers
        self._shown: dict[tuple[int, int], dict[int, Any]] = {}  # what Qt was told, by place and column, then role

    def replace(self, headers: list[str], count: int, cell: Callable[[int, int], Any], in_sight: range) -> None:
        if headers != self.headers or count != len(self.order):
            self.beginResetModel()
            self.headers, self.cell, self._shown = headers, cell, {}
            self.order = self._sorted(count)
            self._alignments = self._align_headers()
            self.endResetModel()
            return
        self.cell = cell
        before, self._alignments = self._alignments, self._align_headers()
        if before != self._alignments or self._sorted(count) != self.order:
            self.sort(*self._sorting)
        else:
            self._announce_changes(in_sight)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.layoutAboutToBeChanged.emit()
        self._sorting, self._shown = (column, order), {}
        before, self.order = self.order, self._sorted(len(self.order))
        if before != self.order and (held := self.persistentIndexList()):  # a selection follows its rows
            places = {row: place for place, row in enumerate(self.order)}
            self.changePersistentIndexList(held, [self.index(places[before[i.row()]], i.column()) for i in held])
        self.layoutChanged.emit()

    def rowCount(self, _parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, _parent: Index | None = None) -> int:
        return len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headers):
            return None
        if role == Role.DisplayRole:
            return self.headers[section]
        return self._alignments[section] if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED:
            return None
        place, column = at = index.row(), index.column()
        if role == _TIP:
            text = _text(self.cell(self.order[place], column), None)
            return plain_tip(text[:_LONGEST_TIP]) if len(text) > 12 else None
        if at not in self._shown:
            self._shown[at] = self._look(place, column)
        return self._shown[at][role]

    def _look(self, place: int, column: int) -> dict[int, Any]:
        value = self.cell(self.order[place], column)
        marker = self._markers.get(str(value).lower()) if self.headers[column] == self._kind_column else None
        text = _text(value, self._decimals)[:200].replace("\n", " ")
        return {_TEXT: text, _ALIGNMENT: _alignment(value), _MARKER: marker}

    def _announce_changes(self, in_sight: range) -> None:
        """Only these are painted again, since Qt calls Python a dozen times for each cell."""
        before = self._shown
        self._shown = {at: self._look(*at) for at in before if at[0] in in_sight}
        for at, look in self._shown.copy().items():
            if look[_TEXT] != before[at][_TEXT]:
                self.dataChanged.emit(index := self.createIndex(*at), index)

    def _align_headers(self) -> list[Qt.AlignmentFlag]:
        return [self._header_alignment(column) for column in range(len(self.headers))]

    def _header_alignment(self, column: int) -> Qt.AlignmentFlag:
        values = (self.cell(row, column) for row in range(min(len(self.order), _ROWS_LOOKED_AT)))
        return _alignment(next((value for value in values if not _is_missing(value)), ""))

    def _sorted(self, count: int) -> Sequence[int]:
        column, order = self._sorting
        if not 0 <= column < len(self.headers):
            return range(count)

        def key(row: int) -> tuple[int, Any]:
            value = self.cell(row, column)
            if _is_missing(value):
                return 2, 0
            return (0, float(value)) if _is_number(value) else (1, str(value).casefold())

        return sorted(range(count), key=key, reverse=order == Qt.SortOrder.DescendingOrder)


def _alignment(value: Any) -> Qt.AlignmentFlag:
    return _RIGHT if _is_number(value) else _LEFT


def _is_number(value: Any) -> bool:
    return not isinstance(value, (str, bool)) and isinstance(value, (int, Real, Decimal))


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ in ("NAType", "NaTType") or (_is_number(value) and value != value)


def _text(value: Any, decimals: int | None) -> str:
    """With `decimals=None`, a number keeps all its digits."""
    if _is_missing(value):
        return ""
    if not _is_number(value) or isinstance(value, Integral | Decimal):
        return str(value)
    number = float(value)
    if decimals is None:
        return f"{number:.15g}"
    if 0 < abs(number) < 10**-decimals:  # a small p-value is not zero
        return f"{number:.2g}"
    return f"{number:.{decimals}f}" if isinstance(value, float) else f"{round(number, decimals):.15g}"
