"""All that a game can touch while it plays one round."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from random import Random
from string import ascii_uppercase
from typing import Any

from lab.chance import chance
from lab.fields import Field

Facts = dict[str, Any]


@dataclass(slots=True)
class Ask:
    seat: int
    fields: tuple[Field, ...]
    facts: Facts
    single: bool = False


def ask(seat: int, fields: Field | Sequence[Field], /, **facts: Any) -> Ask:
    """A question to one seat, with the facts that it may know. Yield it to get the value, or a list for several fields.

    Yield a list of questions to ask seats at once: the answers come back by seat, and none sees another's.
    """
    if isinstance(fields, list | tuple):
        return Ask(seat, tuple(fields), facts)
    return Ask(seat, (fields,), facts, single=True)  # type: ignore[arg-type]


Round = Generator[Ask | list[Ask], Any, Mapping[int, Fraction]]


@cache
def letters(position: int) -> str:
    """A, B ... Z, AA, AB ..."""
    before, last = divmod(position, 26)
    return (letters(before - 1) if before else "") + ascii_uppercase[last]


class Table:
    def __init__(
        self,
        seats: Sequence[int],
        round: int = 1,
        labels: tuple[object, ...] = (),
        state: Facts | None = None,
        named: Sequence[int] | None = None,
        histories: Mapping[int, list[Facts]] | None = None,
    ) -> None:
        self.seats = seats  # in the order of the game's roles
        self.round = round
        self.state = {} if state is None else state  # lasts through the part, where the table stays together
        self.histories = histories or {seat: [] for seat in seats}
        self.told: dict[int, Facts] = {seat: {} for seat in seats}
        self.notes: dict[int, Facts] = {}
        self.published: Facts = {}
        self._labels = labels
        self.named = named or seats  # in the order of their letters, which stays when roles alternate
        self._met: dict[int, list[int]] = {}

    def chance(self, *purpose: object) -> Random:
        """A generator that depends on the seed, part, table, round and purpose alone."""
        return chance(*self._labels, self.round, *purpose)

    def name(self, seat: int) -> str:
        """The letter by which the table knows a seat. Seat numbers are never shown: they could give an agent away."""
        return letters(self._ranks[seat])

    def by_name(self, seats: Iterable[int]) -> list[int]:
        return sorted(seats, key=self._ranks.__getitem__)

    def place(self, seat: int) -> int:
        """The seat's index in `seats`, and so in the game's roles."""
        return self._places[seat]

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return {seat: rank for rank, seat in enumerate(self.named)}

    @cached_property
    def _places(self) -> dict[int, int]:
        return {seat: place for place, seat in enumerate(self.seats)}

    def meet(self, seat: int, others: Iterable[int]) -> None:
        """Say whom a seat deals with, where that is not everyone: its neighbours, or its partner of the round."""
        self._met[seat] = list(others)

    def others(self, seat: int) -> list[int]:
        return self._met[seat] if seat in self._met else [other for other in self.seats if other != seat]

    def circle(self, seat: int) -> Sequence[int]:
        """The same object in every round in which the seat has the same others, under the same letters."""
        return self._met.get(seat, self.named)

    def last(self, seat: int, fact: str) -> Any:
        """A fact that the seat was told after its last round, or None."""
        history = self.histories[seat]
        return history[-1].get(fact) if history else None

    def tell(self, seat: int, /, **facts: Any) -> None:
        """What a seat learns when the round is over. A fact with a `column.NAME` text joins its history table."""
        self.told[seat].update(facts)

    def tell_all(self, **facts: Any) -> None:
        for told in self.told.values():
            told.update(facts)

    def note(self, seat: int, /, **measures: Any) -> None:
        """Store measures of one seat for the experimenter, such as a score. The seat is not told."""
        self.notes.setdefault(seat, {}).update(measures)

    def publish(self, **measures: Any) -> None:
        """Store measures of the whole table for the experimenter. `network` is drawn on the Live screen:
        {"nodes": [{"seat": 1, "state": "cooperate", "size": 1.2}], "edges": [[1, 2]]}."""
        self.published.update(measures)
