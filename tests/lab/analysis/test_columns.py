import sqlite3
from contextlib import closing

import numpy as np

from lab.analysis import columns
from lab.analysis.columns import CHOSEN, select_many, snapshot
from tests.support.sessions import HUMAN
from tests.support.simulated_labs import add_trust


def two_sessions(path):
    for _ in range(2):
        add_trust(path, HUMAN, HUMAN, 5, pairs=2, rounds=2)
    return path


def set_numbers(path, number):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE decision SET number = ?", [number])


def moves(connection):
    kinds = {"keys": {"session": "session"}, "whole": {}, "real": {"number": "number"}, "labels": {"field": "field"}}
    return select_many(connection, f"decision WHERE session IN {CHOSEN}", [2, 1], **kinds)


def test_numbers_come_back_as_stored(tmp_path):
    path = two_sessions(tmp_path / "a.lab")
    for number in (7, -0.1, 1e-9, 1e12, None):
        set_numbers(path, number)
        with snapshot(path) as connection:
            found = moves(connection)
        assert found["session"].tolist() == [1] * 8 + [2] * 8
        np.testing.assert_array_equal(found["number"], np.full(16, number, float))


def test_both_halves_are_read_as_of_one_moment(tmp_path, monkeypatch):
    path, begin, numbers = two_sessions(tmp_path / "a.lab"), columns._begin_reading, [1, 2]

    def begin_and_be_overtaken(connection):
        version = begin(connection)
        if numbers:
            set_numbers(path, numbers.pop(0))
        return version

    monkeypatch.setattr(columns, "_begin_reading", begin_and_be_overtaken)
    with snapshot(path) as connection:
        set_numbers(path, 3)
        assert set(moves(connection)["number"]) == {2}
