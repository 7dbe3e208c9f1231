"""An endpoint's models, with their prices to edit."""

from decimal import Decimal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from lab.errors import UserError
from lab.models.endpoints import Price

_HEADERS = ("Model", "Input price", "Output price")
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PriceTable(QTableWidget):
    """A price counts once both of its halves are filled in, and is gone once both are blank."""

    priced = Signal(str, object)  # the model, and its Price or None

    def __init__(self) -> None:
        super().__init__(0, len(_HEADERS))
        self.setAccessibleName("Models and prices")
        self.setHorizontalHeaderLabels(_HEADERS)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultSectionSize(150)
        header.setDefaultAlignment(_RIGHT)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        if first := self.horizontalHeaderItem(0):
            first.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._prices: dict[str, Price] = {}
        self.cellChanged.connect(self._read_price)

    def show_models(self, models: list[str], prices: dict[str, Price]) -> None:
        self._prices = dict(prices)
        self.setRowCount(0)
        self.setRowCount(len(models))
        for line, model in enumerate(models):
            self._fill(line, model)
        self.setCurrentCell(0, 0)

    def current_model(self) -> str | None:
        return self._text(self.currentRow(), 0) or None

    def _text(self, line: int, place: int) -> str:
        item = self.item(line, place)
        return item.text().strip() if item else ""

    def _fill(self, line: int, model: str) -> None:
        price = self._prices.get(model)
        self.blockSignals(True)
        for place, text in enumerate([model, *((f"{price.input:f}", f"{price.output:f}") if price else ("", ""))]):
            item = self.item(line, place)
            if item is None:
                self.setItem(line, place, item := QTableWidgetItem())
            item.setText(text)
            if place:
                item.setTextAlignment(_RIGHT)
            else:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        self.blockSignals(False)

    def _read_price(self, line: int, _place: int) -> None:
        model, *halves = (self._text(line, place) for place in range(len(_HEADERS)))
        try:
            price = Price(*(Decimal(half.strip("$€£ ").replace(",", ".") or 0) for half in halves))
        except ValueError, ArithmeticError:
            self._fill(line, model)
            raise UserError("A price is a number, 0 or more, such as 0.15.") from None
        if all(halves):
            self._prices[model] = price
            self._fill(line, model)
            self.priced.emit(model, price)
        elif not any(halves):
            self._prices.pop(model, None)
            self.priced.emit(model, None)
