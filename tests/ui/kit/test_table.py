from fractions import Fraction

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from ui.kit.table import Table


def shown(table):
    model = table.model()
    return [[model.index(y, x).data() for x in range(model.columnCount())] for y in range(model.rowCount())]


def test_rows_are_shown_with_blanks_for_what_is_missing():
    table = Table()
    table.show_rows(["n", "p", "mean"], [[1, 0.0004, 1 / 3], [pd.NA, float("nan"), 2.0]])
    assert shown(table) == [["1", "0.0004", "0.33"], ["", "", "2.00"]]


def test_only_cells_that_changed_are_painted_again_and_none_goes_stale():
    table, changed, rows = Table(), [], [[seat, "Deciding"] for seat in range(100)]
    table.resize(300, 300)
    table.show_rows(["seat", "state"], rows)
    table.model().dataChanged.connect(lambda index, *_: changed.append((index.row(), index.column())))
    assert shown(table)[99] == ["99", "Deciding"]
    rows[2][1] = rows[99][1] = "Waiting"
    table.show_rows(["seat", "state"], rows)
    assert changed == [(2, 1)]
    assert shown(table) == [[str(seat), state] for seat, state in rows]


def test_a_copy_keeps_digits_and_neutralises_formulas():
    table = Table()
    table.show_rows(["=label", "payoff"], [["=1+1", Fraction(-1, 8)], ["a\t=b", 1 / 3]])
    table.copy()
    assert QApplication.clipboard().text() == "'=label\tpayoff\n'=1+1\t-0.125\n\"a\t=b\"\t0.333333333333333\n"


def test_a_selection_names_the_same_row_after_sorting_and_refreshing():
    table = Table()
    table.show_rows(["seat"], [[10], [9], [2]])
    table.select_row(0)
    table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert shown(table) == [["2"], ["9"], ["10"]] and table.selected_rows() == [0]
    table.show_rows(["seat"], [[1], [9], [2]])
    assert shown(table) == [["1"], ["2"], ["9"]] and table.selected_rows() == [0]
