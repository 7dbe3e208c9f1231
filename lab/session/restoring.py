"""Brings back what playing the rules again cannot: earnings, costs and the effects of events."""

import json
from fractions import Fraction

from lab.session.occupants import change_model
lazy from lab.session.session import Session


def restore(session: Session) -> None:
    past, seats = session.past, session.seats
    for (part, round, number), outcome in past.outcomes.items():
        session.ledger.add(number, outcome.player, part, round, Fraction(outcome.payoff) + Fraction(outcome.bonus))
        session.may_begin(seats[number].group, part, round)
    for (number, _), (row, *_) in past.entered.items():
        if row.round and ".p" not in row.step:
            session.may_begin(seats[number].group, row.part, row.round)
    for (number, _), calls in past.calls.items():
        for call in calls:
            session.count_call(seats.get(number), call)
    for event in past.events:
        data, number = json.loads(event.data), event.seat or 0
        match event.kind:
            case "read" | "skipped":
                session.passed.add((number, data["step"]))
            case "left":
                session.departures.vacate(seats[number], **data)
            case "table_ended":
                session.departures.strand(**data)
                session.may_begin(session.seating.group_at(data["part"], data["table"]), data["part"], data["round"])
            case "erased":
                session.departures.erased.add(number)
            case "model_changed":
                change_model(seats[number], data["model"])
            case "end_requested":
                session.last_rounds = {int(group): tuple(last) for group, last in data["last_rounds"].items()}
            case "ended":
                session.abandoned = True
            case "cost_cap":
                session.cost_cap = None if data["cap"] is None else Fraction(str(data["cap"]))
