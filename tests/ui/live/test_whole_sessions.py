import asyncio
import gc
import weakref
from itertools import pairwise

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from lab.errors import UserError
from lab.models import builtin
from lab.payouts import payment_sheet
from lab.store.tables import CallRow, DecisionRow, ParticipantRow
from tests.support.sessions import HUMAN, any_answer, bots, design_of
from tests.support.station_hands import click, fill_in, next_page, play_at
from ui.live.starting import start_session

AGENT = {"player": "agent", "model": "fake/model"}


def lines(view):
    return {series.label: list(series.y) for series in view.chart.series if series.style == "line"}


async def test_a_pilot_of_trust_is_played_beside_its_growing_plot(window, workspace, fake, until):
    design = design_of("trust", [HUMAN | {"role": "sender"}, AGENT], {"rounds": 3}, exit_survey=True)
    await start_session(workspace, design, pilot=True)
    screen, station = window.screens["live"], workspace.stage.station
    amounts = iter(["4", "0", "10"])

    def answer(page):
        return {"sent": next(amounts)} if page.kind == "decision" else any_answer(page)

    await play_at(station, answer, until=lambda page: page.step == "1.2.1")
    views = await until(lambda: screen.dashboard.plots.grid.views)
    await until(lambda: lines(views[0]) == {"Humans": [4]})
    assert station.window() is window and station.isVisible() and views[0].isVisible() and screen.pilot.isVisible()
    await play_at(station, answer)
    await until(lambda: screen.ending and lines(views[0]) == {"Humans": [4, 0, 10]})
    lab = await workspace.lab()
    returned = lab.rows(DecisionRow, DecisionRow.round, field="returned")
    assert lines(views[1]) == {"Agents": [row.number for row in returned]}
    assert (lab.session(1).status, lab.session(1).pilot) == ("finished", True)
    screen.dashboard.show_pane(screen.dashboard.seats)
    await until(lambda: "A scripted thought." in screen.dashboard.seats.reasoning.toPlainText())


async def test_two_people_share_one_monitor_and_never_see_the_live_screen(window, workspace, fake, until, next_dialog):
    seats = [HUMAN | {"count": 2}, AGENT | {"count": 2}]
    design = design_of("public_goods", seats, {"rounds": 2}, consent={"text": "Do you agree?"})
    starting = asyncio.create_task(start_session(workspace, design, pilot=False))
    dialog = await next_dialog()
    for edit, text in zip((*dialog.label_edits, dialog.code_edit), ("Ada", "Bo", "4711"), strict=True):
        edit.setText(text)
    dialog.accept_button.click()
    full_screen = await until(lambda: workspace.stage.window)
    station = workspace.stage.station
    covers = []
    station.cover.button.clicked.connect(lambda: covers.append(station.name.text()))

    def answer(page):
        assert not window.isVisible()
        if page.kind == "decision":
            return {"contribution": {"Ada": "3", "Bo": "17"}[station.name.text()]}
        return {each.key: "yes" for each in page.inputs}

    seen = await play_at(station, answer)
    await starting
    names = [name for name, _ in seen]
    changes = sum(one != other for one, other in pairwise(names))
    assert len(covers) > changes >= 5
    assert sorted(name for name, page in seen if page.kind == "farewell") == ["Ada", "Bo"]
    await workspace.stage.running
    assert station.cover.isVisible() and not window.isVisible() and full_screen.isFullScreen()

    full_screen.close()
    for code in ("0000", "4711"):
        asking = await next_dialog()
        assert not window.isVisible()
        QTest.keyClicks(asking.findChild(QLineEdit), code)
        QTest.keyClick(asking, Qt.Key.Key_Return)
    await until(window.isVisible)

    lab = await workspace.lab()
    labels = {row.seat: row.label for row in lab.rows(ParticipantRow)}
    moves = {(labels[row.seat], row.value) for row in lab.rows(DecisionRow, player="human")}
    assert moves == {("Ada", "3"), ("Bo", "17")}
    promised = {name: page.blocks[0].text for name, page in seen if page.kind == "farewell"}
    assert promised == {each.label: f"You get ${each.pay.total:.2f}" for each in payment_sheet(lab, 1).payouts}


async def test_declining_consent_starts_nothing_and_can_be_tried_again(window, workspace, until):
    design = design_of("dictator", [HUMAN, bots()], consent={"text": "Do you agree?"})
    starting = asyncio.create_task(start_session(workspace, design, pilot=True))
    station = await until(lambda: workspace.stage and workspace.stage.station)
    fill_in(view := await next_page(station), {"agreed": "no"})
    click(view.button)
    with pytest.raises(UserError, match="0 can be filled"):
        await starting
    starting = asyncio.create_task(start_session(workspace, design, pilot=True))
    await until(lambda: workspace.stage.consenting)
    assert len(workspace.stage.station.views) == 1
    click(window.screens["live"].cancel_button)
    await asyncio.wait([starting])
    assert (workspace.control, workspace.stage.station, workspace.room.visitors) == (None, None, [])


async def test_a_session_is_freed_once_the_next_has_begun(window, workspace, until):
    sessions = []
    for _ in range(2):
        await start_session(workspace, design_of("dictator", [HUMAN | {"role": "dictator"}, bots()]), pilot=True)
        sessions.append(weakref.ref(workspace.control.session))
        await play_at(workspace.stage.station, lambda page: {"given": "1"})
        await workspace.stage.running
    gc.unfreeze()  # imports may have come during the first
    await until(lambda: gc.collect() is not None and sessions[0]() is None)
    assert sessions[1]().status == "finished"


@pytest.mark.skipif(not builtin.is_available(), reason="mistralrs has no build for this computer")
async def test_a_person_plays_trust_against_the_real_built_in_model(window, workspace, until, monkeypatch):
    monkeypatch.setenv(builtin.DEFAULT_VARIABLE, builtin.SMALLEST_MODEL)
    await builtin.download("builtin/default")
    agent = {"player": "agent", "role": "receiver", "reasoning": "direct"}
    await start_session(workspace, design_of("trust", [HUMAN, agent], {"rounds": 2}), pilot=True)
    await play_at(workspace.stage.station, lambda page: {"sent": "5"})
    lab = await workspace.lab()
    returned = lab.rows(DecisionRow, field="returned")
    assert [(row.model, row.source) for row in returned] == [(builtin.SMALLEST_MODEL, "player")] * 2
    assert len(lab.rows(CallRow, purpose="decision")) >= 2
    views = window.screens["live"].dashboard.plots.grid.views
    await until(lambda: views[1:] and lines(views[1]) == {"Agents": [row.number for row in returned]})
