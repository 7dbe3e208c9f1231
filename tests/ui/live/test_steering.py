import asyncio
import math

import aiohttp
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPushButton

from lab.errors import UserError
from lab.payouts import payment_sheet
from lab.store.tables import DecisionRow, SeatRow
from tests.support.fake_endpoint import error, is_check
from tests.support.sessions import HUMAN, bots, design_of
from tests.support.station_client import Station
from tests.support.station_hands import click, fill_in, next_page, play_at
from ui.kit.controls import Choice
from ui.live.resuming import offer_resume
from ui.live.starting import open_room, start_session
from ui.window import Window
from ui.workspace import Workspace

SENDER = HUMAN | {"role": "sender"}


def deciding(page):
    return page.kind == "decision"


def button(parent, text):
    return next(each for each in parent.findChildren(QPushButton) if each.text() == text)


def cell(table, row, header):
    model = table.model()
    return model.index(row, model.headers.index(header)).data()


async def test_pause_message_time_and_an_early_end_reach_the_station_and_the_log(window, workspace, until, next_dialog):
    await start_session(workspace, design_of("trust", [SENDER, bots()], {"rounds": 9, "time_limit": 100}), pilot=True)
    screen, station = window.screens["live"], workspace.stage.station
    await play_at(station, until=deciding)
    view = station.view
    fill_in(view.page, {"sent": "7"})
    click(screen.pause_button)
    await until(lambda: view.pause.isVisible() and screen.pause_button.text() == "Go on")
    click(screen.message_button)
    (dialog := await next_dialog()).findChild(QLineEdit).setText("<b>Quiet</b>, please")
    dialog.accept_button.click()
    await until(lambda: view.message.label.text().endswith("<b>Quiet</b>, please"))
    click(view.dismiss_button)
    click(screen.time_button)
    (await next_dialog()).accept_button.click()
    await until(lambda: station.countdown.label.text().startswith("Time left 2:"))
    click(screen.pause_button)
    await until(view.page.isVisible)
    assert view.page.inputs[0].value() == "7" and not view.message.isVisible()
    click(screen.end_button)
    (await next_dialog()).accept_button.click()
    await until(lambda: workspace.control.session.last_rounds)
    await play_at(station, lambda page: {"sent": "7"})
    await until(lambda: screen.ending)
    assert (workspace.control.session.status, workspace.control.session.seat_rounds) == ("ended", 2)
    screen.dashboard.show_pane(log := screen.dashboard.log)
    assert [text for _, _, text in reversed(await until(lambda: log.entries))] == [
        "Paused",
        "Message: <b>Quiet</b>, please",
        "Added 60 seconds",
        "Went on",
        "Asked to end after the round",
    ]


async def test_a_stuck_agent_holds_up_only_its_own_table(window, workspace, fake, until, next_dialog):
    fake.respond = lambda body: error(400) if body["model"] == "bad" and not is_check(body) else None
    seats = [{"player": "agent", "model": "fake/bad"}, bots(3)]
    await start_session(workspace, design_of("trust", seats, {"rounds": 2}, seating="listed"), pilot=False)
    screen, session = window.screens["live"], workspace.control.session
    alerts = screen.alerts
    await until(lambda: alerts.stuck.isVisible() and session.seat_rounds == 4)
    await until(lambda: cell(screen.dashboard.seats.table, 0, "State") == "Stuck")
    asked = fake.count
    click(alerts.retry_button)
    await until(lambda: fake.count > asked and session.seats[1].trouble and alerts.refresh())
    click(alerts.fallback_button)
    await until(lambda: session.seats[1].round == 2 and session.seats[1].trouble and alerts.refresh())
    click(alerts.model_button)
    (dialog := await next_dialog()).findChild(QLineEdit).setText("good")
    dialog.accept_button.click()
    await until(lambda: screen.ending)
    rows = session.lab.rows(DecisionRow, DecisionRow.round, seat=1)
    assert [(row.source, row.model) for row in rows] == [("fallback", "fake/bad"), ("player", "fake/good")]
    sent = (await until(lambda: screen.dashboard.plots.grid.views))[0]
    agents = await until(lambda: next((each for each in sent.chart.series if each.label == "Agents"), None))
    assert (list(agents.x), list(agents.y)) == ([2], [rows[1].number]) and "Left out: 1" in sent.chart.note


async def test_the_cost_cap_pauses_until_it_is_raised(window, workspace, fake, until, next_dialog):
    with workspace.endpoints_file.open("a", encoding="utf-8") as file:
        file.write("[fake.prices.a]\ninput = 10000\noutput = 0\n")
    seats = [{"player": "agent", "model": "fake/a"}, bots()]
    design = design_of("dictator", seats, {"rounds": 3}, seating="listed", failures={"cost_cap": 1})
    await start_session(workspace, design, pilot=True)
    screen = window.screens["live"]
    await until(screen.alerts.cost.isVisible)
    click(screen.alerts.cap_button)
    (dialog := await next_dialog()).findChild(QLineEdit).setText("99,5")
    dialog.accept_button.click()
    await until(lambda: screen.ending)
    assert (workspace.control.session.status, workspace.control.session.cost_cap) == ("finished", 99.5)


async def test_a_person_is_moved_here_and_another_withdraws(window, workspace, until, next_dialog):
    design = design_of("public_goods", [HUMAN | {"count": 2}, bots(2)], {"rounds": 2})
    room = await open_room(workspace, design)
    await room.server.open(port=0)
    async with aiohttp.ClientSession() as http:
        phones = [await Station(http, room.server.join_address).join(label=label) for label in ("Ada", "Bo")]
        await until(lambda: len(room.ready) == 2)
        await start_session(workspace, design, pilot=False)
        await asyncio.gather(*(phone.play(until=lambda page: page["step"] == "1.2.1") for phone in phones))
        for phone in phones:
            await phone.close()
    screen = window.screens["live"]
    seats, (ada, bo) = screen.dashboard.seats, room.visitors
    await until(lambda: "Offline" in screen.note.label.text() and cell(seats.table, 0, "Station") == "Offline")
    assert room.server.join_address in screen.header.subtitle.text() and workspace.stage.station is None

    seats.table.select_row(bo.seat - 1)
    click(seats.buttons["Withdraw…"])
    (dialog := await next_dialog()).findChild(Choice).set_value("substitute")
    dialog.accept_button.click()
    await until(lambda: screen.dashboard.trajectories.erased == {bo.seat})
    await until(lambda: screen.dashboard.plots.grid.views[0].chart.series[0].n == 1)
    assert room.lab.rows(SeatRow, seat=bo.seat)[0].withdrawn

    seats.table.select_row(ada.seat - 1)
    click(seats.buttons["Move…"])
    (await next_dialog()).accept_button.click()
    (await next_dialog()).accept_button.click()
    await until(lambda: workspace.stage.window)
    await play_at(workspace.stage.station)
    await workspace.stage.running
    paid = {each.pay.seat: (each.label, each.status) for each in payment_sheet(room.lab, 1).payouts}
    assert paid == {ada.seat: ("Ada", "played"), bo.seat: ("", "withdrawn")}


async def test_closing_asks_first_and_the_next_launch_offers_to_resume(tmp_path, until, next_dialog):
    def launched():
        window = Window(Workspace(tmp_path / "a.lab", tmp_path / "endpoints.toml"))
        window.show()
        return window, window.workspace

    window, workspace = launched()
    async with workspace.clean_up:
        await start_session(workspace, design_of("trust", [SENDER, bots()], {"rounds": 3}), pilot=True)
        await play_at(workspace.stage.station, lambda page: {"sent": "2"}, lambda page: page.step == "1.3.1")
        window.close()
        (await next_dialog()).reject_button.click()
        await asyncio.sleep(0.02)
        assert window.isVisible() and workspace.playing
        window.close()
        (await next_dialog()).accept_button.click()
        await window.closed.wait()

    window, workspace = launched()
    async with workspace.clean_up:
        offering = asyncio.create_task(offer_resume(workspace))
        (await next_dialog()).accept_button.click()
        await offering
        view = await next_page(workspace.stage.station)
        assert (view.page.step, len(view.page.history.rows)) == ("1.3.1", 2)
        await play_at(workspace.stage.station, lambda page: {"sent": "9"})
        views = await until(lambda: window.screens["live"].dashboard.plots.grid.views)
        await until(lambda: [list(each.y) for each in views[0].chart.series] == [[2, 2, 9]])


async def test_shadows_are_drawn_and_a_point_opens_its_audit(window, workspace, fake, until, next_dialog):
    person = SENDER | {"shadows": [{"model": "fake/a"}]}
    await start_session(workspace, design_of("trust", [person, bots()], {"rounds": 2}), pilot=True)
    await play_at(workspace.stage.station, lambda page: {"sent": "6"})
    await workspace.stage.running
    grid = window.screens["live"].dashboard.plots.grid
    await until(lambda: grid.views and "shadows" in grid.views[0].chart.title)
    view = grid.views[0]
    await until(lambda: [(each.kind, len(each.y)) for each in view.chart.series] == [("human", 2), ("agent", 2)])
    QTest.mouseClick(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=view.position_of(2, 6))
    dialog = await next_dialog()
    assert "seat 1" in dialog.windowTitle().lower()
    dialog.reject()


async def test_a_published_network_has_a_slider_and_its_measures_have_curves(window, workspace, until):
    await start_session(workspace, design_of("network_public_goods", part={"rounds": 4}), pilot=False)
    dashboard, session = window.screens["live"].dashboard, workspace.control.session
    await workspace.stage.running
    of_tables = [each for each in session.design.parts[0].rules.measures() if each.origin == "table"]
    expected = [float(result.published[of_tables[0].name]) for result in session.results]
    grid = dashboard.plots.grid
    (curve,) = await until(lambda: [view for view in grid.views if view.chart.title == of_tables[0].label])
    await until(lambda: curve.chart.series and list(curve.chart.series[0].y) == expected)
    assert len(expected) == 4 and not any(map(math.isnan, expected))
    dashboard.show_pane(pane := dashboard.network)
    await until(lambda: pane.graph.canvas.network.title.endswith("round 4"))
    pane.slider.setValue(1)
    assert pane.graph.canvas.network.edges == [tuple(e) for e in session.results[1].published["network"]["edges"]]


async def test_a_full_disk_is_shown_and_covers_the_station_until_it_passes(window, workspace, until):
    await start_session(workspace, design_of("trust", [SENDER, bots()]), pilot=True)
    await play_at(workspace.stage.station, until=deciding)
    writer, banner = (await workspace.lab()).writer, window.screens["live"].alerts.disk
    writer.trouble = "The disk is full."
    await until(lambda: banner.isVisible() and workspace.stage.station.view.pause.isVisible())
    writer.trouble = ""
    await until(lambda: not banner.isVisible() and workspace.stage.station.view.page.isVisible())


async def test_payments_are_saved_and_a_person_is_erased_afterwards(window, workspace, until, next_dialog, tmp_path):
    await start_session(workspace, design_of("dictator", [HUMAN, bots()], seating="listed"), pilot=True)
    await play_at(workspace.stage.station, lambda page: {"given": "3"})
    await workspace.stage.running
    button(window.screens["live"].ending, "Payments…").click()
    payments = await next_dialog()
    assert (cell(payments.table, 0, "Total"), payments.total.text()) == ("5.70", "$5.70 in all")
    for saving, name in ((payments.sheet_button, "sheet.csv"), (payments.receipts_button, "receipts.pdf")):
        click(saving)
        chooser = await until(lambda: next((d for d in window.findChildren(QFileDialog) if d.isVisible()), None))
        chooser.findChild(QLineEdit).setText(str(tmp_path / name))
        chooser.accept()
        await until(lambda name=name: name in payments.outcome.label.text())
    assert "This computer,,played (pilot),7,0.70,0.00,5.00,5.70,USD" in (tmp_path / "sheet.csv").read_text("utf-8")
    assert (tmp_path / "receipts.pdf").read_bytes().startswith(b"%PDF")
    payments.table.select_row(0)
    click(payments.erase_button)
    (await until(lambda: [each for each in payments.findChildren(QDialog) if each.isVisible()]))[0].accept()
    await until(lambda: cell(payments.table, 0, "Status") == "Withdrawn")
    assert (cell(payments.table, 0, "Label"), cell(payments.table, 0, "Total")) == ("", "5.70")
    payments.reject()


async def test_a_pilot_gives_way_to_the_next_start_whose_model_is_checked_afresh(window, workspace, fake, next_dialog):
    design = design_of("trust", [SENDER, {"player": "agent", "model": "fake/a"}])
    await start_session(workspace, design, pilot=True)
    first = workspace.control.session
    fake.respond = lambda body: error(503, "Down")
    starting = asyncio.create_task(start_session(workspace, design, pilot=True))
    (await next_dialog()).accept_button.click()
    with pytest.raises(UserError, match="fake/a"):
        await starting
    assert workspace.control.session is first and not workspace.playing


async def test_the_plots_show_all_treatments_together_or_one(window, workspace, until):
    treatments = [{"name": name, "set": {"parts.endowment": most}} for name, most in (("Poor", 2), ("Rich", 6))]
    givers = {"player": "bot", "strategy": "random", "count": 8}
    await start_session(workspace, design_of("dictator", [givers], treatments=treatments), pilot=True)
    await workspace.stage.running
    plots = window.screens["live"].dashboard.plots

    def shown():
        return [(view.chart.title, view.chart.series[0].n) for view in plots.grid.views[:1] if view.chart.series]

    await until(lambda: shown() == [("Given", 4)])
    plots.treatment.set_value("Poor")
    plots.treatment.chosen.emit("Poor")
    await until(lambda: shown() == [("Given: Poor", 2)])
