"""The one writer of a process. It commits whatever has gathered, in order, off the event loop's thread."""

import asyncio
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from operator import itemgetter
from typing import Any, cast

from sqlalchemy import Connection, Engine, PoolProxiedConnection
from sqlalchemy.exc import OperationalError
from sqlmodel import SQLModel

Row = dict[str, Any]
OnSaved = Callable[[Exception | None], None]
_MOST_VALUES = 16_000
_RETRY_SECONDS = 1.0
_UNHURRIED_SECONDS = 0.02  # for rows that nobody waits for, such as outcomes: the next pages go first
_PASSING = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN)
log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Batch:
    loop: asyncio.AbstractEventLoop
    rows: defaultdict[tuple[type[SQLModel], str], list[Row]] = field(default_factory=lambda: defaultdict(list))
    changes: list[tuple[Callable[[Connection], Any], asyncio.Future[Any]]] = field(default_factory=list)
    waiting: list[OnSaved] = field(default_factory=list)
    due: bool = False


class Writer:
    def __init__(self, engine: Engine) -> None:
        self.trouble = ""  # why nothing can be saved just now
        self.backlog = 0  # rows that wait for the next commit
        self._engine = engine
        self._pooled: PoolProxiedConnection | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="lab-writer")
        self._next: _Batch | None = None
        self._current: _Batch | None = None
        self._failure: Exception | None = None
        self._closing = False

    def add(self, table: type[SQLModel], row: Row, verb: str = "INSERT") -> None:
        """Queue a row. Rows that are queued with no `await` between them are committed together or not at all."""
        (self._next or self._new_batch()).rows[table, verb].append(row)
        self.backlog += 1

    def put(self, table: type[SQLModel], row: Row) -> None:
        self.add(table, row, "REPLACE")

    def when_saved(self, then: OnSaved) -> None:
        """Call it once all that was queued so far is on the disk, or with the reason why it never will be."""
        if batch := self._next or self._current:
            batch.waiting.append(then)
            self._hurry(batch)
        else:
            then(self._failure)

    def saved(self) -> asyncio.Future[None]:
        future = asyncio.get_running_loop().create_future()
        self.when_saved(partial(_settle, future))
        return future

    def change[T](self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """Run `work` on the writer's thread, after the rows queued so far. If it raises, only its work is undone."""
        batch = self._next or self._new_batch()
        batch.changes.append((work, future := batch.loop.create_future()))
        self._hurry(batch)
        return future

    async def close(self) -> None:
        self._closing = True
        await asyncio.gather(self.saved(), return_exceptions=True)  # what could not be saved was never acknowledged
        self._thread.shutdown()
        if self._pooled:
            self._pooled.close()
        self._engine.dispose()

    def _new_batch(self) -> _Batch:
        batch = self._next = _Batch(asyncio.get_running_loop())
        batch.loop.call_later(_UNHURRIED_SECONDS, self._hurry, batch)
        return batch

    def _hurry(self, batch: _Batch) -> None:
        if not batch.due:
            batch.due = True
            batch.loop.call_soon(self._begin)

    def _begin(self) -> None:
        if (batch := self._next) and batch.due and not self._current:
            self._current, self._next, self.backlog = batch, None, 0
            if self._failure:  # its rows rest on lost ones, so the log ends here rather than have a hole
                self._end(batch, [])
            else:
                self._thread.submit(self._try, batch)

    def _try(self, batch: _Batch) -> None:
        try:
            results = self._commit(batch)
        except Exception as error:
            batch.loop.call_soon_threadsafe(self._failed, batch, error)
        else:
            batch.loop.call_soon_threadsafe(self._end, batch, results)

    def _commit(self, batch: _Batch) -> list[Any]:
        if batch.rows:
            # People wait for these, and SQLAlchemy's way to the driver takes as long as the sync.
            self._pooled = self._pooled or self._engine.raw_connection()
            with cast(sqlite3.Connection, self._pooled.driver_connection) as driver:
                driver.execute("BEGIN IMMEDIATE")
                for (table, verb), rows in batch.rows.items():
                    for statement, values in _inserts(table, rows, verb):
                        driver.execute(statement, values)
            batch.rows.clear()
        if not batch.changes:
            return []
        with self._engine.begin() as connection:
            return [_attempt(work, connection) for work, _ in batch.changes]

    def _failed(self, batch: _Batch, error: Exception) -> None:
        cause = error.orig if isinstance(error, OperationalError) else error
        if getattr(cause, "sqlite_errorcode", 0) & 0xFF not in _PASSING or self._closing:
            log.error("The lab file cannot be written", exc_info=error)
            self._failure = error
            self._end(batch, [])
            return
        if not self.trouble:
            log.warning("The lab file cannot be written: %s", cause)
        self.trouble = (
            f"The lab file cannot be saved ({cause}). Make room on its disk: "
            "the session is paused, loses nothing, and goes on by itself."
        )
        batch.loop.call_later(_RETRY_SECONDS, self._thread.submit, self._try, batch)

    def _end(self, batch: _Batch, results: list[Any]) -> None:
        self._current, self.trouble = None, ""
        self._begin()
        for number, (_, future) in enumerate(batch.changes):
            _settle(future, self._failure or results[number])
        for then in batch.waiting:
            then(self._failure)


def insert(connection: Connection, table: type[SQLModel], rows: list[Row], verb: str = "INSERT") -> None:
    for statement, values in _inserts(table, rows, verb):
        connection.exec_driver_sql(statement, values)


def _inserts(table: type[SQLModel], rows: list[Row], verb: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Many rows a statement: `executemany` would wait for the interpreter's lock again after every row."""
    target, marks, defaults, values_of = _shape(table)
    start = 0
    while left := min(len(rows) - start, _MOST_VALUES // marks.count("?")):
        # Powers of two, because SQLite keeps a large compiled statement for each length that it has seen.
        some = rows[start : start + 2 ** (left.bit_length() - 1)]
        start += len(some)
        values = tuple([*values_of(defaults | row) for row in some])
        yield f"{verb} INTO {target} VALUES {','.join([marks] * len(some))}", values


@cache
def _shape(table: type[SQLModel]) -> tuple[str, str, Row, Callable[[Row], Any]]:
    fields = table.model_fields
    columns = ",".join(f'"{name}"' for name in fields)
    defaults = {name: each.default for name, each in fields.items() if not each.is_required()}
    return f'"{table.__tablename__}" ({columns})', f"({','.join('?' * len(fields))})", defaults, itemgetter(*fields)


def _attempt(work: Callable[[Connection], Any], connection: Connection) -> Any:
    try:
        with connection.begin_nested():
            return work(connection)
    except OperationalError:
        raise
    except Exception as error:
        return error


def _settle(future: asyncio.Future[Any], result: Any) -> None:
    if future.done():
        return
    if isinstance(result, Exception):
        future.set_exception(result)
    else:
        future.set_result(result)
