"""An open lab file."""

from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text
from sqlmodel import Session, SQLModel, select

from lab.design.design import Design
from lab.errors import UserError
from lab.store.file import backups_of, connect, copy, locks_folder, prepare
from lab.store.tables import DesignRow, SessionRow
from lab.store.writer import Writer

UNFINISHED = ("running", "stopped")
BACKUPS_KEPT = 5


class Lab:
    """Opening and reading block, so the window does them on a thread. All writing goes through `writer`."""

    def __init__(self, path: Path | str, create: bool = True) -> None:
        self.path = Path(path).expanduser().resolve()
        prepare(self.path, create)
        self.engine = connect(self.path)
        self.writer = Writer(connect(self.path, "BEGIN IMMEDIATE"))
        self._kept_designs: set[str] = set()
        self._designs: dict[str, Design] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.engine.dispose()
        await self.writer.close()

    def rows[Row: SQLModel](self, table: type[Row], *order: Any, **equal: Any) -> list[Row]:
        """`lab.rows(SeatRow, session=3)`. For many thousands of rows, select from `engine` instead."""
        with Session(self.engine) as reading:
            return list(reading.exec(select(table).filter_by(**equal).order_by(*order)))

    def session(self, id: int) -> SessionRow:
        if found := self.rows(SessionRow, id=id):
            return found[0]
        raise UserError(f"There is no session {id} in {self.path}.")

    def design(self, digest: str) -> Design:
        if digest not in self._designs:
            self._designs[digest] = Design.model_validate_json(self.rows(DesignRow, digest=digest)[0].body)
        return self._designs[digest]

    def forget_designs(self) -> None:
        """Read them anew, after an erasure has taken personas out of them."""
        self._designs.clear()

    def keep_design(self, design: Design) -> None:
        if design.digest not in self._kept_designs:
            self._kept_designs.add(design.digest)
            self._designs.setdefault(design.digest, design)
            self.writer.put(DesignRow, {"digest": design.digest, "body": design.stored})

    async def new_ids(self, count: int = 1, name: str = "session") -> range:
        return await self.writer.change(lambda connection: reserve(connection, count, name))

    def claim(self, name: str) -> FileLock:
        """Make sure that no other copy of the program runs this session or study. The system frees it after a crash."""
        lock = FileLock(locks_folder(self.path) / f"{name.replace(' ', '-')}.lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise UserError(f"Another copy of SameTable is running {name}. Close that one first.") from None
        return lock

    @property
    def backups(self) -> Path:
        return backups_of(self.path)

    def back_up(self, session: int) -> None:
        copy(self.path, self.backups / f"after-session-{session}.lab")
        for old in sorted(self.backups.glob("after-*.lab"), key=lambda path: path.stat().st_mtime)[:-BACKUPS_KEPT]:
            old.unlink()


def reserve(connection: Connection, count: int, name: str = "session") -> range:
    counting = (
        "INSERT INTO counter VALUES (:name, :count) ON CONFLICT DO UPDATE SET used = used + :count RETURNING used"
    )
    used = connection.execute(text(counting), {"name": name, "count": count}).scalar_one()
    return range(used - count + 1, used + 1)
