import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel

from lab.errors import UserError
from lab.session.session import Session
from lab.store.file import FORMAT_VERSION
from lab.store.lab import Lab
from lab.store.tables import DecisionRow, DesignRow
from tests.support.sessions import HUMAN, act, bots, design_of, opened, play


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_build_the_declared_tables(tmp_path):
    with Lab(tmp_path / "a.lab").engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        pragmas = [
            connection.scalar(text(f"PRAGMA {name}")) for name in ("journal_mode", "synchronous", "user_version")
        ]
    assert pragmas == ["wal", 2, FORMAT_VERSION]


@pytest.mark.parametrize("kind", ["text", "other database", "newer"])
def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path, kind):
    path = tmp_path / "a.lab"
    if kind == "text":
        path.write_text("session,round\n1,1\n")
    elif kind == "newer":
        Lab(path)
        execute(path, f"PRAGMA user_version={FORMAT_VERSION + 1}")
    else:
        execute(path, "CREATE TABLE notes (text)")
    before = {file: file.read_bytes() for file in tmp_path.iterdir() if file.is_file()}
    with pytest.raises(UserError, match="left untouched"):
        Lab(path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir() if file.is_file()} == before


async def test_identical_designs_are_stored_once_and_real_sessions_backed_up(tmp_path):
    for pilot in (True, False):
        await play(tmp_path / "a.lab", design_of(seats=[HUMAN, bots()]), pilot=pilot)
    lab = Lab(tmp_path / "a.lab")
    assert len(lab.rows(DesignRow)) == 1
    (backup,) = lab.backups.glob("*.lab")
    assert Lab(backup).session(2).status == "finished"


async def test_a_failed_change_undoes_only_itself(tmp_path):
    def half_done(connection):
        connection.execute(text("INSERT INTO design VALUES ('half', '')"))
        raise UserError("No.")

    async with Lab(tmp_path / "a.lab") as lab:
        lab.writer.add(DesignRow, {"digest": "whole", "body": ""})
        with pytest.raises(UserError):
            await lab.writer.change(half_done)
        assert [row.digest for row in lab.rows(DesignRow)] == ["whole"]


async def test_a_row_that_nobody_waits_for_is_saved_too(tmp_path):
    async with Lab(tmp_path / "a.lab") as lab:
        lab.writer.add(DesignRow, {"digest": "early", "body": ""})
        async with asyncio.timeout(30):
            while not lab.rows(DesignRow):
                await asyncio.sleep(0.01)
        lab.writer.add(DesignRow, {"digest": "last", "body": ""})
    assert [row.digest for row in Lab(tmp_path / "a.lab").rows(DesignRow)] == ["early", "last"]


async def test_a_move_that_cannot_be_saved_is_told_to_nobody_and_stops_the_session(tmp_path):
    async with opened(tmp_path / "a.lab") as (lab, models):
        session = await Session.create(lab, models, design_of("trust", [HUMAN, HUMAN], seating="listed"))
        running = asyncio.create_task(session.run())
        sender, receiver = (seat.desk for seat in session.people)
        reading = asyncio.create_task(act(receiver, until=lambda page: page.kind == "decision"))
        page = (await act(sender, until=lambda page: page.kind == "decision"))[-1]
        await lab.writer.change(lambda connection: connection.execute(text("DROP TABLE shown")))
        with pytest.raises(sqlite3.OperationalError):
            await sender.submit(page.step, {"sent": 3})
        with pytest.raises(sqlite3.OperationalError):
            await running
        assert not reading.done()
        reading.cancel()
        assert lab.rows(DecisionRow) == []


async def test_a_full_disk_pauses_the_session_until_there_is_room(tmp_path, monkeypatch):
    monkeypatch.setattr("lab.store.writer._RETRY_SECONDS", 0.05)
    async with opened(tmp_path / "a.lab") as (lab, models):
        session = await Session.create(lab, models, design_of("public_goods", [HUMAN, bots(3)], {"rounds": 40}))
        # SQLite reports this limit as a full disk.
        with closing(lab.writer._engine.raw_connection()) as pooled:
            writing = pooled.driver_connection
            writing.execute("PRAGMA max_page_count=1")
        running = asyncio.gather(session.run(), act(session.people[0].desk))
        while "disk" not in session.holds:
            await asyncio.sleep(0.01)
        assert "Make room" in session.holds["disk"]
        assert session.people[0].desk.paused
        lab.writer._thread.submit(writing.execute, "PRAGMA max_page_count=1000000")
        await running
        assert len(lab.rows(DecisionRow)) == 160


async def test_opening_a_file_twice_keeps_other_programs_from_removing_its_log(tmp_path):
    path = tmp_path / "ä #1?.lab"
    async with Lab(path) as lab:
        await lab.new_ids()
        Lab(path)
        visit = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('SELECT * FROM counter'); c.close()"
        subprocess.run([sys.executable, "-c", visit, path], check=True)
        assert path.with_name(f"{path.name}-wal").exists()
