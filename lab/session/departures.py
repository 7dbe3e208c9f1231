"""People leaving, early or at the end, and what that does to their seats, their tables and their pay."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lab.design.policies import AfterLeaving
from lab.design.seating import Seated
from lab.session import screens
from lab.session.seat import Seat, kinds_met
from lab.store.lab import UNFINISHED
lazy from lab.session.session import Session


@dataclass
class Departures:
    session: Session
    ended_tables: set[tuple[int, int, int]] = field(default_factory=set)  # by part, round and table
    erased: set[int] = field(default_factory=set)
    count: int = 0

    def leave(self, seat: Seat, reason: str, then: AfterLeaving | None = None) -> None:
        """A person is gone for good. Their seat goes on by the design's policy, unless the experimenter chose."""
        if seat.present:
            then = then or seat.group.design.dropouts.after_leaving
            early, during = not seat.played_all, self.session.positions.get(seat.group.number, (0, 0))
            self.session.journal.event("left", seat.number, reason=reason, then=then, early=early, during=during)
            self.vacate(seat, reason, then, early, during)
            self.session.asker.restate(seat.group)

    def vacate(self, seat: Seat, reason: str, then: AfterLeaving, early: bool, during: Sequence[int]) -> None:
        assert seat.desk
        self.count += 1
        seat.left, seat.then, seat.left_in = reason, then, (during[0], during[1])
        if early:
            self.session.ledger.left.add(seat.number)
        if then == "substitute":
            self.session.occupants.occupy(seat, seat.group.design.dropouts.substitute)
        seat.desk.withdraw_question()
        self.bid_farewell(seat, "left")

    def end_table(self, part: int, round: int, seated: Seated) -> None:
        if (part, round, seated.number) not in self.ended_tables:
            stranded = [seat for seat in seated.seats if self.session.seats[seat].present]
            self.session.journal.event("table_ended", part=part, round=round, table=seated.number, stranded=stranded)
            self.strand(part, round, seated.number, stranded)

    def strand(self, part: int, round: int, table: int, stranded: list[int]) -> None:
        self.ended_tables.add((part, round, table))
        for seat in stranded:
            self.session.ledger.add(seat, "human", part, round, None)

    def bid_farewell(self, seat: Seat, why: str) -> None:
        assert seat.desk
        session, design = self.session, seat.group.design
        # Those who skip the debrief page get it here, but not while others still play.
        skipped = why != "finished" and session.status not in UNFINISHED
        debrief = screens.debrief_blocks(design, kinds_met(seat)) if skipped else ()
        seat.desk.show(lambda: screens.farewell_page(design, why, session.ledger.pay(seat.number, seat.group), debrief))
