"""Changes to a draft's seats. A treatment that names an entry by its number keeps meaning the same players."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from math import lcm
from typing import Any

from lab.design.paths import renumbered
from lab.design.seats import MOST_SEATS
from ui.design.games import places_of

Draft = dict[str, Any]


@dataclass(frozen=True)
class Occupant:
    """One seat's settings, with the index of the entry that they came from."""

    settings: dict[str, Any]
    origin: int | None = None

    @property
    def kind(self) -> str:
        return self.settings["player"]

    def replaced_by(self, settings: dict[str, Any]) -> Occupant:
        return Occupant(settings, self.origin if settings["player"] == self.kind else None)


def occupants(draft: Draft) -> list[Occupant]:
    """Seat 1 comes first. A count that is not a usable number raises ValueError."""
    counts = [entry.get("count", 1) for entry in draft.get("seats", [])]
    if not all(isinstance(count, int) and count > 0 for count in counts) or sum(counts) > MOST_SEATS:
        raise ValueError("The seats cannot be counted.")
    seats: list[Occupant] = []
    for index, (entry, count) in enumerate(zip(draft.get("seats", []), counts, strict=True)):
        seats += [Occupant({key: value for key, value in entry.items() if key != "count"}, index)] * count
    return seats


def mix_of(seats: Iterable[Occupant]) -> Counter[str]:
    return Counter(seat.kind for seat in seats)


def with_occupants(draft: Draft, seats: Sequence[Occupant]) -> Draft:
    """Equal seats share an entry: all of them, or only neighbours where the order is the seating."""
    treatments = draft.get("treatments", [])
    treated = {path.split(".")[1] for each in treatments for path in each.get("set", {}) if path.startswith("seats.")}

    def identity(seat: Occupant) -> str:
        named = seat.origin is not None and str(seat.origin + 1) in treated
        return repr((sorted(seat.settings.items()), seat.origin if named else None))

    if draft.get("seating") != "listed":
        ranks = {key: rank for rank, key in enumerate(dict.fromkeys(map(identity, seats)))}
        seats = sorted(seats, key=lambda seat: ranks[identity(seat)])
    runs = [list(run) for _, run in groupby(seats, identity)]
    entries = [run[0].settings | ({"count": len(run)} if len(run) > 1 else {}) for run in runs]
    return renumbered(draft, "seats", [run[0].origin for run in runs]) | {"seats": entries}


def fitted(draft: Draft) -> Draft | None:
    """The draft with seats that fill its games' tables and no role that they lack, or None if there is no change."""
    with suppress(ValueError):
        places = [places_of(part) for part in draft["parts"]]
        size, roles = lcm(*map(len, places)), {"", *(role for each in places for role in each)}
        before = occupants(draft)
        seats = [seat if seat.settings.get("role", "") in roles else _without_role(seat) for seat in before]
        group = draft.get("matching_group") or size
        fits = isinstance(group, int) and 0 < group <= MOST_SEATS and group % size == 0
        if seats:
            spare = next((seat for seat in reversed(seats) if seat.kind != "human"), seats[-1])
            seats += [_without_role(spare)] * (-len(seats) % (group if fits else size))
        if seats != before or not fits:
            return with_occupants({key: held for key, held in draft.items() if fits or key != "matching_group"}, seats)
    return None


def _without_role(seat: Occupant) -> Occupant:
    return Occupant({key: value for key, value in seat.settings.items() if key != "role"}, seat.origin)


def with_stand_ins(draft: Draft, stand_in: dict[str, Any], humans: int) -> Draft:
    """The draft with only its first `humans` people. Stand-ins take the other people's seats and roles."""
    seats = occupants(draft)
    for index in [index for index, seat in enumerate(seats) if seat.kind == "human"][humans:]:
        role = seats[index].settings.get("role")
        seats[index] = Occupant(stand_in | ({"role": role} if role else {}))
    return with_occupants(draft, seats)
