"""One seat's question in one step of a round."""

from collections.abc import Callable
from dataclasses import dataclass

from lab.games.table import Ask
from lab.pages import Page
from lab.session.journal import Reply
from lab.session.rounds import RoundPlay
from lab.session.seat import Seat
from lab.store.writer import Row


class TableEnded(Exception):
    """A seat that the round needs is empty."""


@dataclass(slots=True)
class Turn:
    seat: Seat
    play: RoundPlay
    ask: Ask
    step: str
    place: Row | None  # None for a practice partner, whose moves are not kept
    page: Callable[[], Page]
    waiting: Callable[[], Page]
    paced: bool  # a person at the table must not spot a machine by its speed
    reply: Reply | None = None
