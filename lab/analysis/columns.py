"""Reading a million rows in a second: SQLite joins each column into one text, and NumPy splits it again."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from msgspec.json import decode
from sqlalchemy import Connection, Row

from lab.store.file import connect, prepare

CHOSEN = "(SELECT value FROM json_each(?))"
_CELL, _ROW = "\x1f", "\x1e"


@contextmanager
def snapshot(lab_file: Path) -> Iterator[Connection]:
    """The lab file as it is at one moment, even while a session writes to it."""
    prepare(lab_file, create=False)
    engine = connect(lab_file)
    try:
        with engine.connect() as connection, engine.connect() as twin:
            connection.info["twin"], version = twin, None  # it reads half of a large table, on another core
            while version != (version := _begin_reading(twin)):  # until no commit has come between the two
                _begin_reading(connection)
            yield connection
    finally:
        engine.dispose()


def _begin_reading(connection: Connection) -> int:
    connection.rollback()
    return connection.exec_driver_sql("PRAGMA data_version").scalar_one()


def select(connection: Connection, query: str, sessions: Sequence[int]) -> pd.DataFrame:
    """A query of few rows, in which CHOSEN stands for the sessions."""
    result = connection.exec_driver_sql(query, (json.dumps(list(sessions)),))
    return pd.DataFrame(result.cursor.fetchall(), columns=list(result.keys()))


def select_many(
    connection: Connection,
    source: str,
    sessions: Sequence[int],
    *,
    keys: Mapping[str, str],
    whole: Mapping[str, str],
    real: Mapping[str, str],
    labels: Mapping[str, str],
) -> pd.DataFrame:
    """Columns by name and SQL expression. `keys` are whole numbers that begin the table's key."""
    joined = [
        *(f"group_concat({each})" for each in whole.values()),
        # Whole numbers print far faster than floats.
        *(f"group_concat(iif({x} = CAST({x} AS INT), CAST({x} AS INT), ifnull({x}, 'null')))" for x in real.values()),
        f"group_concat(printf('{_CELL.join(['%s'] * len(labels))}', {', '.join(labels.values())}), '{_ROW}')",
    ]
    grouping = ", ".join(keys.values())
    query = f"SELECT count(*), {grouping}, {', '.join(joined)} FROM {source} GROUP BY {grouping}"
    found = _in_halves(connection, query, sorted(sessions))
    parts = iter(zip(*found, strict=True) if found else [()] * (1 + len(keys) + len(joined)))
    counts = np.array(next(parts), int)
    columns: dict[str, Any] = {name: np.repeat(np.array(next(parts), int), counts) for name in keys}
    columns |= {name: np.fromstring(",".join(next(parts)), np.int64, sep=",") for name in whole}
    columns |= {name: np.fromiter(decode(f"[{','.join(next(parts))}]"), float) for name in real}
    codes, distinct = _factorized(next(parts))
    cells = [row.split(_CELL) for row in distinct]
    for place, name in enumerate(labels):
        columns[name] = categorical([row[place] for row in cells]).take(codes)
    return pd.DataFrame(columns, copy=False)


def _in_halves(connection: Connection, query: str, sessions: list[int]) -> list[Row]:
    def rows(reader: Connection, some: list[int]) -> Sequence[Row]:
        return reader.exec_driver_sql(query, (json.dumps(some),)).all()

    middle = len(sessions) // 2
    with ThreadPoolExecutor(1) as thread:
        later = thread.submit(rows, connection.info["twin"], sessions[middle:])
        return [*rows(connection, sessions[:middle]), *later.result()]


def _factorized(texts: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """A code for each row in the texts, and the distinct rows. Only one text is split at a time."""
    codes: defaultdict[str, int] = defaultdict(count().__next__)
    rows = chain.from_iterable(text.split(_ROW) for text in texts)
    return np.fromiter(map(codes.__getitem__, rows), np.int32), list(codes)


def categorical(labels: Any) -> pd.Categorical:
    """Text labels, whose categories have one type even when there are none."""
    return pd.Categorical(pd.array(labels, dtype="str"))


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Frames with the first one's columns, one below the other. Unlike `concat` it keeps categoricals."""
    first, *others = frames
    frames = [first, *(frame for frame in others if len(frame))]
    if len(frames) == 1:
        return first.reset_index(drop=True)
    columns = {
        name: pd.api.types.union_categoricals([frame[name] for frame in frames], sort_categories=True)
        if isinstance(first[name].dtype, pd.CategoricalDtype)
        else np.concatenate([frame[name] for frame in frames])
        for name in first
    }
    return pd.DataFrame(columns, copy=False)


def among(rows: pd.DataFrame, others: pd.DataFrame, keys: list[str]) -> np.ndarray:
    """Which rows share their keys with any of the others."""
    if others.empty:
        return np.zeros(len(rows), bool)
    return pd.MultiIndex.from_frame(rows[keys]).isin(pd.MultiIndex.from_frame(others[keys]))
