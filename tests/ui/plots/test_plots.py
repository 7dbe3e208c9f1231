import asyncio
from dataclasses import replace
from math import nan

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QToolTip

from lab.charts import Chart, HeatMap, Network, Node, Series
from ui.kit.theme import apply_theme
from ui.plots.chart_grid import ChartGrid
from ui.plots.chart_view import ChartView
from ui.plots.graph_view import GraphView
from ui.plots.heat_map_view import HeatMapView

HUMANS = Series("<b>Humans</b>", [1, 2, 3], [5, 6, 2], "human", low=[4, 5, nan], high=[6, 7, nan], n=12)
SEAT = Series("Seat 1", [1, 2, 3], [10, 0, 9], "human", "faint")
CHART = Chart("Sent", "Round", "<i>Points</i>", [SEAT, HUMANS], y_range=(0, 10))
HEAT_MAP = HeatMap("Gaps", ["a", "b"], ["level", "spread"], [[0.1, -0.4], [nan, 1]], "SD")
NETWORK = Network("Ties", [Node(1, "A", "human", "defect"), Node(2, "B", "agent", "cooperate")], [(1, 2)])


def shown(view):
    view.resize(600, 400)
    view.show()
    view.grab()
    return view


def hover(view, x, y):
    QTest.mouseMove(view.canvas.viewport(), view.position_of(x, y))


def picks_of(view):
    picks = []
    view.picked.connect(lambda *what: picks.append(what))
    return picks


async def test_a_click_picks_the_nearest_point():
    view = shown(ChartView(CHART))
    picks = picks_of(view)
    for x, y in ((2, 6), (3, 9), (1.5, 0)):
        QTest.mouseClick(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=view.position_of(x, y))
    assert picks == [(HUMANS, 2), (SEAT, 3)]


async def test_labels_stay_text_and_hover_gives_values():
    view = shown(ChartView(CHART))
    assert [label.text() for label in view.legend.labels] == ["<b>Humans</b> (n = 12)"]
    assert view.canvas.getAxis("left").label.toPlainText().strip() == "<i>Points</i>"
    hover(view, 2, 6)
    assert "Round: 2\n&lt;i&gt;Points&lt;/i&gt;: 6 (5 to 7)" in QToolTip.text()


async def test_rounds_have_whole_ticks():
    axis = shown(ChartView(CHART)).canvas.getAxis("bottom")
    assert axis.tickValues(0.9, 3.1, 900) == [(1, [1, 2, 3])]


@pytest.mark.parametrize("style", ["line", "faint", "points", "bars", "level"])
async def test_every_style_draws_from_no_data_upwards(style):
    view = shown(ChartView())
    pictures = []
    for x, y in (([], []), ([1], [nan]), ([1], [3]), ([1, 2, 3], [3, nan, 1])):
        view.show_chart(Chart("T", "x", "y", [Series("s", x, y, None, style, low=y, high=y)]))
        pictures.append(view.grab().toImage())
    assert pictures[0] != pictures[2] != pictures[3]


async def test_new_data_and_the_pointer_reach_the_screen_by_themselves(until):
    view = shown(ChartView(CHART))

    def on_screen():
        return view.screen().grabWindow(view.winId()).toImage()

    for act in (lambda: view.show_chart(replace(CHART, y_range=(0, 1e6))), lambda: hover(view, 2, 6)):
        await until(lambda: on_screen() == view.grab().toImage().convertToFormat(on_screen().format()))
        before = on_screen()
        act()
        await until(lambda before=before: on_screen() != before)


async def test_faint_lines_break_at_gaps_and_between_individuals():
    other = Series("Seat 2", [1, 2, 3, 4, 5], [1, 2, nan, 4, 5], "human", "faint")
    view = shown(ChartView(replace(CHART, series=[SEAT, HUMANS, other])))
    path = view._individuals["human"].path()
    points = map(path.elementAt, range(path.elementCount()))
    assert [(point.x, point.y) for point in points if point.isMoveTo()] == [(1, 10), (1, 1), (4, 4)]


async def test_a_plot_follows_the_theme():
    view = shown(ChartView(CHART))
    before = view.canvas.getAxis("left").textPen().color()
    apply_theme("dark")
    assert view.canvas.getAxis("left").textPen().color().lightness() > before.lightness()


async def test_cells_and_nodes_can_be_picked():
    heat_map, graph = shown(HeatMapView(HEAT_MAP)), shown(GraphView(NETWORK))
    cells, nodes = picks_of(heat_map), picks_of(graph)
    first = heat_map.canvas.grid()
    below = first.translated(0, first.height()).center()
    QTest.mouseClick(heat_map.canvas, Qt.MouseButton.LeftButton, pos=below.toPoint())
    QTest.mouseClick(graph.canvas, Qt.MouseButton.LeftButton, pos=graph.canvas.places()[2].toPoint())
    assert (cells, nodes) == ([(1, 0)], [(NETWORK.nodes[1],)])


async def test_a_grid_reuses_its_views_and_fits_its_width(until):
    grid = ChartGrid()
    grid.show_charts([CHART, HEAT_MAP, NETWORK])
    await until(lambda: len(grid.views) == 3)
    first = grid.views[0]
    grid.show_charts([CHART, CHART])
    grid.resize(1000, 700)
    grid.show()
    await asyncio.sleep(0)
    assert grid.views[0] is first and first.y() == grid.views[1].y()
    grid.resize(500, 700)
    await until(lambda: grid.views[1].y() > first.y())


async def test_a_chart_is_saved_from_its_button(next_dialog, until, tmp_path):
    view = shown(ChartView(CHART))
    view.save_button.click()
    dialog = await next_dialog()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "sent.svg"))
    dialog.accept()
    await until((tmp_path / "sent.svg").exists, seconds=120)
    assert "&lt;b&gt;Humans" in (tmp_path / "sent.svg").read_text(encoding="utf-8")
