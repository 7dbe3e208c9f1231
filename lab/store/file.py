"""Opening a lab file: making a new one, refusing what is not ours, and migrating an older one."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import FileLock
from sqlalchemy import URL, Engine, create_engine, event
lazy from alembic import command
lazy from alembic.config import Config

from lab.atomic import replacing
from lab.errors import UserError

APPLICATION_ID = 0x53616D54  # "SamT"
FORMAT_VERSION = 1
_BUSY_SECONDS = 30


def locks_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}-locks")


def prepare(path: Path, create: bool) -> None:
    try:
        if not _has_content(path):
            if not create:
                raise UserError(f"There is no lab file at {path}. Run a session first, or name another with --lab.")
            _create(path)
        elif _version(path) < FORMAT_VERSION:
            with FileLock(locks_folder(path) / "format.lock"):
                copy(path, path.with_name(f"{path.name}-before-upgrade"))
                _migrate(path)
    except OSError as error:
        raise UserError(f"Cannot open the lab file {path}: {error.strerror}.") from None
    except sqlite3.DatabaseError as error:
        advice = f"Its backups are in {backups_of(path)}." if backups_of(path).is_dir() else "Choose another file."
        raise UserError(f"Cannot open the lab file {path}: {error}. {advice}") from None


def backups_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-backups")


def connect(path: Path, begin: str = "BEGIN") -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)), connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None}
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        # fullfsync makes macOS really flush; secure_delete leaves no trace of an erased person.
        connection.executescript("PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON")

    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


def copy(path: Path, target: Path) -> None:
    with replacing(target) as draft, closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(draft)) as new:
        source.backup(new)


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _version(path: Path) -> int:
    """The file is first read as it lies, because SQLite may write to one that it opens in the usual way.

    Only SQLite may open it: closing any other handle would drop this process's locks on it, and let it be corrupted.
    """
    for options in ("immutable=1", "mode=rw"):
        try:
            address = f"file:{quote(str(path))}?{options}"
            with closing(sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True)) as connection:
                (application,) = connection.execute("PRAGMA application_id").fetchone()
                (version,) = connection.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT and options == "immutable=1":
                continue  # part of it may still be in its write-ahead log
            if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
                raise
            application = None
        if application != APPLICATION_ID:
            raise UserError(f"{path} is not a SameTable lab file, and was left untouched. Choose another file.")
        if version > FORMAT_VERSION:
            raise UserError(f"{path} was written by a newer SameTable, and was left untouched. Update the program.")
    return version


def _create(path: Path) -> None:
    with FileLock(locks_folder(path) / "format.lock"):
        if not _has_content(path):
            with replacing(path) as draft:
                draft.chmod(0o600)
                _migrate(draft)


def _migrate(path: Path) -> None:
    config = Config()
    config.set_main_option("script_location", "lab.store:migrations")
    engine = connect(path, "BEGIN IMMEDIATE")
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        connection.exec_driver_sql(f"PRAGMA application_id={APPLICATION_ID}")
        connection.exec_driver_sql(f"PRAGMA user_version={FORMAT_VERSION}")
    engine.dispose()
    with closing(sqlite3.connect(path)) as plain:
        plain.execute("PRAGMA journal_mode=WAL")
