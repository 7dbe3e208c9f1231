"""The chosen sessions as they stood at one moment, even while one of them plays on."""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lab.design.design import Design
from lab.errors import UserError
from lab.exporting.columns import Cell, Column
from lab.exporting.datasets import Dataset
from lab.exporting.factors import factor_columns
from lab.points import decimal_text
from lab.store.file import prepare

_FRACTION = re.compile(r"-?[0-9]{1,2000}/[1-9][0-9]{0,2000}")
# Any other detail could name a person: a label, a station, the words of a message.
_SHAREABLE = {"step", "seconds", "reason", "then", "part", "round", "table", "stranded", "model", "cap", "version",
              "last_rounds"}  # fmt: skip
_REMEMBERED = 4096


@contextmanager
def snapshot_of(lab_file: Path, sessions: Sequence[int]) -> Iterator[Snapshot]:
    """With no sessions named, all of them."""
    prepare(lab_file, create=False)
    try:
        with closing(sqlite3.connect(lab_file, timeout=30, isolation_level=None)) as connection:
            connection.execute("BEGIN")
            known = {id for (id,) in connection.execute("SELECT id FROM session")}
            if missing := set(sessions) - known:
                raise UserError(f"There is no session {min(missing)} in {lab_file}.")
            if not known:
                raise UserError(f"{lab_file} has no sessions yet. Run or import one first.")
            yield Snapshot(connection, sorted(set(sessions) or known))
    except sqlite3.DatabaseError as error:
        raise UserError(f"Cannot read the lab file {lab_file}: {error}.") from error


class Snapshot:
    def __init__(self, connection: sqlite3.Connection, sessions: list[int]) -> None:
        self.sessions = sessions
        self._connection = connection
        self.design = lru_cache(64)(self._design)
        connection.create_function("exact", 2, lru_cache(_REMEMBERED, typed=True)(_exact))
        connection.create_function("shareable", 2, _shareable)
        for name, function in {
            "cover_story": self._cover_story,
            "game": self._game,
            "personal": self._personal,
            "settings": self._settings,
            "temperature": lambda *seat: json.loads(self._settings(*seat)).get("temperature"),
            "instruction": lambda *seat: json.loads(self._settings(*seat)).get("instruction"),
        }.items():
            connection.create_function(f"{name}_of", -1, lru_cache(_REMEMBERED)(function))  # type: ignore[arg-type]
        self._factors = factor_columns(connection, sessions)
        chosen = "SELECT DISTINCT design FROM session WHERE id IN (SELECT value FROM json_each(?))"
        self.digests: list[str] = [digest for (digest,) in connection.execute(chosen, [json.dumps(sessions)])]

    def columns(self, dataset: Dataset) -> tuple[Column, ...]:
        return dataset.columns + (self._factors if dataset.with_factors else ())

    def rows(self, dataset: Dataset) -> Iterator[tuple[Cell, ...]]:
        selected = ", ".join(column.selected for column in self.columns(dataset))
        return self.select(
            f"SELECT {selected} FROM session s CROSS JOIN {dataset.source} "
            f"WHERE s.id = ? AND {dataset.where} ORDER BY {dataset.order}"
        )

    def select(self, query: str) -> Iterator[tuple[Any, ...]]:
        """The rows of a query that takes a session, for each in turn."""
        return (*self._connection.execute(query, [session]) for session in self.sessions)

    def stored_design(self, digest: str) -> str:
        return self._connection.execute("SELECT body FROM design WHERE digest = ?", [digest]).fetchone()[0]

    def _design(self, digest: str) -> Design | None:
        """None if its game is not installed here. Its data is exported all the same."""
        with suppress(ValidationError):
            return Design.model_validate_json(self.stored_design(digest))
        return None

    def _variant(self, digest: str, treatment: str) -> Design | None:
        design = self.design(digest)
        return design and design.variants.get(treatment, design)

    def _cover_story(self, digest: str, treatment: str) -> bool:
        if variant := self._variant(digest, treatment):
            return variant.disclosure.partners == "cover_story"
        return json.loads(self.stored_design(digest))["disclosure"]["partners"] == "cover_story"

    def _game(self, digest: str, treatment: str, part: int) -> str:
        if variant := self._variant(digest, treatment):
            return variant.parts[part - 1].game
        return json.loads(self.stored_design(digest))["parts"][part - 1]["game"]

    def _personal(self, digest: str, treatment: str, part: int) -> bool:
        if variant := self._variant(digest, treatment):
            return variant.parts[part - 1].rules.personal
        return self._game(digest, treatment, part) == "questionnaire"

    def _settings(self, digest: str, treatment: str, seat: int) -> str:
        variant = self._variant(digest, treatment)
        return variant.entries[seat - 1].model_dump_json(exclude={"count"}) if variant else "{}"


def _exact(value: Cell, number: float | None) -> Cell:
    """A stored "8/5" as 1.6. A choice or words that only look like a fraction have another number, and are kept."""
    if isinstance(value, float):
        return decimal_text(Fraction(repr(value)))
    if isinstance(value, str) and "/" in value and _FRACTION.fullmatch(value):
        fraction = Fraction(value)
        return decimal_text(fraction) if number in (None, float(fraction)) else value
    return value


def _shareable(kind: str, data: str) -> str:
    if kind == "model_checked":
        return data
    return json.dumps({key: value for key, value in json.loads(data).items() if key in _SHAREABLE}, ensure_ascii=False)
