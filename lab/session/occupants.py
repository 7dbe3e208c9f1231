"""Puts a person's desk, an agent or a bot into each seat."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from lab.design.seating import Group
from lab.design.seats import AgentSeats, BotSeats, HumanSeats
from lab.models.builtin import resolve
from lab.personas.persona import Persona
from lab.players.agent import Agent, persona_for
from lab.players.desk import Desk
from lab.session.screens import waiting_page
from lab.session.seat import Seat
from lab.store.writer import Row
lazy from lab.session.session import Session


@dataclass
class Occupants:
    session: Session
    desks: Mapping[int, Desk]
    personas: Mapping[int, Persona | None]  # dealt beforehand, in place of a draw

    def seats(self) -> dict[int, Seat]:
        groups = {number: group for group in self.session.seating.groups for number in group.seats}
        return {number: self._seat(number, groups[number]) for number in sorted(groups)}

    def occupy(self, seat: Seat, entry: AgentSeats | BotSeats) -> None:
        if isinstance(entry, BotSeats):
            seat.bot = entry
            return
        design, stored = seat.group.design, self.session.past.seats.get(seat.number)
        if stored and stored.model:
            persona = Persona.model_validate_json(stored.persona) if stored.persona else None
        else:
            persona = self.personas.get(seat.number) or persona_for(entry, design, self.session.seed, seat.number)
        seat.agent = Agent(entry, persona, design.say)
        change_model(seat, (stored and stored.model) or entry.model)

    def row(self, seat: Seat) -> Row:
        persona = seat.agent and seat.agent.persona
        return {
            "session": self.session.id,
            "seat": seat.number,
            "matching_group": seat.group.number,
            "treatment": seat.group.treatment,
            "player": seat.kind,
            "model": seat.model,
            "strategy": seat.bot.strategy if seat.bot else "",
            "persona": persona.model_dump_json(exclude_defaults=True) if persona else "",
        }

    def _seat(self, number: int, group: Group) -> Seat:
        entry = group.design.entries[number - 1]
        seat = Seat(number, group, entry.player)
        if isinstance(entry, HumanSeats):
            seat.desk = self.desks.get(number) or Desk(self.session.lab.writer.saved)
            seat.desk.seconds_left = partial(self._seconds_left, seat)
            seat.desk.show(waiting_page(group.design))
        else:
            self.occupy(seat, entry)
        return seat

    def _seconds_left(self, seat: Seat) -> float | None:
        return None if seat.deadline is None else max(0.0, seat.deadline - self.session.clock.now())


def change_model(seat: Seat, model: str) -> None:
    assert seat.agent
    seat.agent = replace(seat.agent, settings=seat.agent.settings.model_copy(update={"model": resolve(model)}))
