"""One session with markup and a formula in every name, message, persona and reply, followed to wherever it shows."""

import asyncio
import csv
import zipfile

import aiohttp
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QGraphicsView, QLabel, QTextEdit

from lab.analysis.options import Options
from lab.analysis.report import write_report
from lab.exporting.export import export
from lab.payouts import payment_sheet
from lab.session.control import Control
from lab.stations.room import Room
from tests.support.agents import agents
from tests.support.fake_endpoint import prompt_of, valid_answer
from tests.support.rooms import humans
from tests.support.sessions import design_of
from tests.support.station_client import Station, any_answer
from ui.agents.audit import show_decision
from ui.live.payments import show_payments

TAG = "<marquee>"
TEXT = f"=1+1{TAG}{{{{ 6 * 7 }}}}"


def in_words(answers):
    return {key: TEXT if value in ("Hello", "A scripted thought.") else value for key, value in answers.items()}


def plain_labels():
    """Those that show the text. None may take it for markup, nor may a tooltip or a plot."""
    widgets = QApplication.allWidgets()
    labels = [each for each in widgets if isinstance(each, QLabel) and TAG in each.text()]
    assert {label.textFormat() for label in labels} <= {Qt.TextFormat.PlainText}
    assert not any(TAG in each.toolTip() for each in widgets)
    drawn = [item for each in widgets if isinstance(each, QGraphicsView) and each.scene() for item in each.items()]
    for rich in (*drawn, *(each for each in widgets if isinstance(each, QTextEdit))):
        if "=1+1" in (text := rich.toPlainText() if hasattr(rich, "toPlainText") else ""):
            assert TAG in text
    return labels


async def test_text_stays_text(window, workspace, fake, until, next_dialog, tmp_path):
    fake.respond = lambda body: in_words(valid_answer(body))
    fake.write_endpoints(workspace.endpoints_file)
    design = design_of(
        "prisoners_dilemma",
        [humans(1), agents(model=f"fake/{TAG}")],
        {"chat": "every_round", "chat_turns": 2},
        title=TEXT,
        exit_survey=True,
        personas=[{"name": TEXT, "job": TEXT}],
        treatments=[{"name": TEXT}],
        disclosure={"pace_seconds": 0.01},
    )
    lab = await workspace.lab()
    async with Room(lab, design) as room, aiohttp.ClientSession() as http:
        await room.server.open(port=0)
        station = await Station(http, room.server.join_address).join(label=TEXT, participant_id=TEXT)
        live = window.show_screen("live")
        workspace.stage.play(Control(await room.start(workspace.models)))
        await station.play(lambda page: in_words(any_answer(page)))
        await workspace.stage.running
    assert prompt_of(fake.requests[-1]).count(TEXT) >= 4

    await until(lambda: live.dashboard and live.dashboard.seats.table.model().rowCount())
    live.dashboard.seats.table.select_row(1)
    await until(lambda: TEXT in live.dashboard.seats.reasoning.toPlainText())
    compare = window.show_screen("compare")
    await until(lambda: compare.outlook, 120)
    assert plain_labels()
    audits = [show_decision(window, workspace, 1, seat, "1.1.1") for seat in (1, 2)]
    for showing in (show_payments(window, workspace, 1), *audits):
        task = asyncio.create_task(showing)
        dialog = await next_dialog()
        plain_labels()
        dialog.reject()
        await task

    write_report(Options(lab.path, [1]), tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;marquee&gt;" in report and TAG not in report

    export(lab.path, tmp_path / "out", format="excel")
    payment_sheet(lab, 1).write_csv(tmp_path / "out" / "payments.csv")
    holders = set()
    for path in (tmp_path / "out").glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert not any(cell.startswith("=") for cell in cells), path
        holders |= {path.stem for cell in cells if TEXT in cell}
    assert holders >= {"sessions", "seats", "chat", "reasoning", "survey", "payments"}
    with zipfile.ZipFile(tmp_path / "out" / "data.xlsx") as book:
        sheets = b"".join(book.read(name) for name in book.namelist())
    assert b"=1+1&lt;marquee&gt;" in sheets and b"<f>" not in sheets
