"""The pages that people answered, and whose consent it takes to show one to a model."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, text

from lab.pages import Page
from lab.players.memory import place_of
from lab.stations.consent import Scope
from lab.store.lab import Lab
from lab.store.shown import whole_pages
from lab.store.tables import ShownRow

_WITHDRAWN = "SELECT seat, '' FROM seat WHERE session = :session AND withdrawn"
_REFUSALS = f"""SELECT seat, consent FROM participant WHERE session = :session AND seat IS NOT NULL AND consent != ''
    UNION ALL {_WITHDRAWN}"""
_OWN_MOVES = """SELECT DISTINCT seat, step FROM decision
    WHERE session = :session AND player = 'human' AND source = 'player' AND NOT practice"""
_TABLES = """
    SELECT part, round, "table", seat FROM decision WHERE session = :session AND NOT practice
    UNION SELECT part, round, "table", seat FROM outcome WHERE session = :session"""
_SPEAKERS = """SELECT DISTINCT part, round, "table", seat FROM answer
    WHERE session = :session AND form = 'chat' AND value != ''"""


@dataclass(frozen=True, slots=True)
class View:
    seat: int
    page: Page
    met: frozenset[int]  # the seats whose moves it may show, its own among them
    heard: frozenset[int]  # those whose words it may show


@dataclass(frozen=True, slots=True)
class Refusals:
    """The seats whose moves, and whose words, must not go to a model. With no record, consent was given on paper."""

    moves: frozenset[int]
    words: frozenset[int]

    @classmethod
    def read(cls, lab: Lab, session: int) -> Refusals:
        with lab.engine.connect() as connection:
            rows = connection.execute(text(_REFUSALS), {"session": session})
            scopes = [(seat, Scope.read(consent)) for seat, consent in rows]
        return cls(
            frozenset(seat for seat, scope in scopes if not (scope.agreed and scope.moves_to_models)),
            frozenset(seat for seat, scope in scopes if not (scope.agreed and scope.words_to_models)),
        )

    def forbid(self, view: View) -> bool:
        """A view goes whole or not at all: with something cut, it would not be what the person saw."""
        return bool(self.moves & view.met or self.words & view.heard)


def withdrawn_seats(connection: Connection, session: int) -> set[int]:
    return set(connection.scalars(text(_WITHDRAWN), {"session": session}))


def stored_views(lab: Lab, session: int) -> list[View]:
    """The pages of the moves that people made themselves, each person's in order."""
    with lab.engine.connect() as connection:
        own, seated, spoke = (
            connection.execute(text(query), {"session": session}).all() for query in (_OWN_MOVES, _TABLES, _SPEAKERS)
        )
    answered = {(seat, step) for seat, step in own}
    tables: defaultdict[tuple[int, int, int], set[int]] = defaultdict(set)
    speakers: defaultdict[tuple[int, int, int], set[int]] = defaultdict(set)
    table_of: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)  # by seat and part, then by round
    for part, round, table, seat in seated:
        tables[part, round, table].add(seat)
        table_of[seat, part][round] = table
    for part, round, table, seat in spoke:
        speakers[part, round, table].add(seat)
    shown = defaultdict(list)
    for row in lab.rows(ShownRow, ShownRow.entry, session=session):
        shown[row.seat].append(row)

    views = []
    for seat, rows in shown.items():
        met, reached = frozenset({seat}), (0, 0)
        for page in whole_pages(rows):
            if (seat, page.step) not in answered:
                continue
            part, round = place_of(page.step)
            if part != reached[0]:
                met, reached = frozenset({seat}), (part, 0)
            sat_at = table_of[seat, part]
            for since in range(reached[1] + 1, round + 1):
                mates = tables[part, since, sat_at[since]] if since in sat_at else set()
                met = met if mates <= met else met | mates
            reached = (part, round)
            views.append(View(seat, page, met, frozenset(speakers[part, round, sat_at[round]])))
    return views
