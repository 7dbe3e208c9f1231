"""What a person has agreed to, and which seats that allows."""

from random import Random

import msgspec

from lab.design.design import Design
from lab.design.seating import Group, Seating
from lab.design.seats import HumanSeats


class Scope(msgspec.Struct, frozen=True):
    agreed: bool = True
    moves_to_models: bool = True
    words_to_models: bool = True

    @property
    def reach(self) -> int:
        """0: nothing of theirs may go to a model. 1: their moves may. 2: their words too."""
        return self.moves_to_models + (self.moves_to_models and self.words_to_models)

    @property
    def stored(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def read(cls, stored: str) -> Scope:
        return msgspec.json.decode(stored, type=cls) if stored else DECLINED


DECLINED = Scope(agreed=False, moves_to_models=False, words_to_models=False)


def needed_reach(group: Group) -> int:
    """A model that plays, stands in for or shadows anyone in a matching group learns what the others there do."""
    design = group.design
    entries = [design.entries[seat - 1] for seat in group.seats]
    stands_in = design.dropouts.substitute.player == "agent"  # the experimenter may call on it under any policy
    if stands_in or any(each.player == "agent" or (isinstance(each, HumanSeats) and each.shadows) for each in entries):
        return 2 if any(part.chat != "off" for part in design.parts) else 1
    return 0


def draw_seats[T](design: Design, seed: int, reaches: dict[T, int], chance: Random) -> dict[int, T]:
    """People by seat, at random among those whose consent reaches far enough. A seat with nobody is left out."""
    humans = set(design.human_seats)
    needs: dict[int, int] = {}
    for group in Seating(design, seed).groups:
        needs |= dict.fromkeys(humans.intersection(group.seats), needed_reach(group))
    waiting = list(reaches)
    seated: dict[int, T] = {}
    for need in sorted(set(needs.values()), reverse=True):
        seats = [seat for seat in needs if needs[seat] == need]
        willing = [person for person in waiting if reaches[person] >= need]
        chosen = chance.sample(willing, min(len(seats), len(willing)))
        seated |= dict(zip(seats, chosen, strict=False))
        taken = set(chosen)
        waiting = [person for person in waiting if person not in taken]
    return seated
