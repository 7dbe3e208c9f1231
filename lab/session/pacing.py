"""Unless partners are labelled, a machine takes as long as the people in the room do."""

from collections import defaultdict, deque

from lab.chance import chance
from lab.session.clock import TICK
from lab.session.seat import Seat
lazy from lab.session.session import Session

_SPREAD = 0.35
_LONGEST_MOVE = 120
_LONGEST_READING = 15  # as a number of typical moves


class Pacer:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.prepared: dict[int, int] = {}  # the part whose instructions, quiz and practice each person has done
        self._seconds: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=50))

    def saw(self, field: str, seconds: float) -> None:
        self._seconds[field].append(seconds)

    async def hold_move(self, seat: Seat, step: str, field: str, limit: int | None, began: float) -> None:
        draw = chance(self.session.seed, "pace", seat.number, step)
        seen = self._seconds[field]
        typical = draw.choice(seen) if seen else seat.group.design.disclosure.pace_seconds
        await self.session.clock.until(began + min(typical * draw.lognormvariate(0, _SPREAD), limit or _LONGEST_MOVE))

    async def hold_start(self, person: Seat, part: int) -> None:
        """A person whose partners are all machines would never wait for them to read.

        So the machines read along with someone else in the room, up to a limit.
        """
        clock, draw = self.session.clock, chance(self.session.seed, "reading", person.number, part)
        typical = person.group.design.disclosure.pace_seconds * draw.lognormvariate(0, _SPREAD)
        others = [seat for seat in self.session.people if seat is not person and seat.present]
        if not others:
            return
        other, latest = draw.choice(others), clock.now() + _LONGEST_READING * typical
        while other.present and self.prepared.get(other.number, 0) < part and clock.now() < latest:
            await clock.until(min(latest, clock.now() + TICK))
