"""A session's ordered log. Resuming plays the rules again and takes each answer from here while there is one."""

import json
import time
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from typing import Any

from lab.errors import UserError
from lab.fields import Amount, Answers, Field, Value
from lab.models.calls import Call, Check
from lab.pages import Page, to_json
from lab.players.agent import Reasoning
from lab.players.desk import Desk
from lab.store.calls import call_row, stored_call
from lab.store.lab import Lab
from lab.store.tables import (
    AnswerRow,
    CallRow,
    DecisionRow,
    EventRow,
    OutcomeRow,
    ReasoningRow,
    SeatRow,
    ShownRow,
)
from lab.store.writer import Row, Writer


@dataclass(slots=True)
class Reply:
    answers: Answers
    player: str
    model: str = ""
    source: str = "player"
    seconds: float | None = None
    reasoning: Reasoning | None = None


@dataclass
class Past:
    """What the lab file holds of a session."""

    seats: dict[int, SeatRow] = field(default_factory=dict)
    events: list[EventRow] = field(default_factory=list)
    entered: dict[tuple[int, str], list[DecisionRow | AnswerRow]] = field(default_factory=dict)
    outcomes: dict[tuple[int, int, int], OutcomeRow] = field(default_factory=dict)  # by part, round and seat
    reasoning: dict[tuple[int, str], Reasoning] = field(default_factory=dict)
    calls: dict[tuple[int, str], list[Call]] = field(default_factory=dict)
    last_entry: int = 0

    @classmethod
    def read(cls, lab: Lab, session: int) -> Past:
        entered, calls = defaultdict(list), defaultdict(list)
        rows: list[DecisionRow | AnswerRow] = [*lab.rows(DecisionRow, session=session)]
        rows += lab.rows(AnswerRow, session=session)
        for row in rows:
            if row.source != "forced":
                entered[row.seat, row.step].append(row)
        for call in lab.rows(CallRow, CallRow.id, session=session, shadow=None):
            calls[call.seat or 0, call.step].append(stored_call(call))
        events = lab.rows(EventRow, EventRow.entry, session=session)
        return cls(
            seats={row.seat: row for row in lab.rows(SeatRow, session=session)},
            events=events,
            entered=dict(entered),
            outcomes={(row.part, row.round, row.seat): row for row in lab.rows(OutcomeRow, session=session)},
            reasoning={(row.seat, row.step): json.loads(row.body) for row in lab.rows(ReasoningRow, session=session)},
            calls=dict(calls),
            last_entry=max([0, *(row.entry for row in rows), *(event.entry for event in events)]),
        )

    def reply(self, seat: int, step: str, fields: tuple[Field, ...]) -> Reply | None:
        rows = self.entered.pop((seat, step), None)
        if rows is None:
            return None
        values = {(row.field, row.case): row.value for row in rows}
        if set(values) != {(each.name, each.case) for each in fields}:
            raise changed_rules()
        answers = {each.key: _stored_value(each, values[each.name, each.case]) for each in fields}
        first = rows[0]
        return Reply(answers, first.player, first.model, first.source, first.seconds, self.reasoning.get((seat, step)))


def changed_rules() -> UserError:
    return UserError("The rules have changed since this session began. Resume it with the version that started it.")


def _stored_value(field: Field, text: str) -> Value:
    return Fraction(text) if text and isinstance(field, Amount) else text


class Journal:
    def __init__(self, writer: Writer, session: int, last_entry: int = 0) -> None:
        self.writer = writer
        self.session = session
        self._entry = last_entry
        self._last_shown: dict[int, Page] = {}

    def event(self, kind: str, seat: int | None = None, **data: Any) -> None:
        self._entry += 1
        row = {"session": self.session, "entry": self._entry, "time": time.time(), "kind": kind, "seat": seat}
        self.writer.add(EventRow, row | {"data": to_json(data).decode()})

    def enter(
        self, place: Row, fields: tuple[Field, ...], reply: Reply, numbers: dict[str, float] | None = None
    ) -> None:
        """`place` holds the seat, the step and where that is. With a `form` it is an answer, and otherwise a move."""
        self._entry += 1
        shared = {
            **place,
            "session": self.session,
            "entry": self._entry,
            "player": reply.player,
            "model": reply.model,
            "source": reply.source,
            "seconds": reply.seconds,
        }
        for each in fields:
            value = reply.answers[each.key]
            row = {
                **shared,
                "field": each.name,
                "case": each.case,
                "value": str(value),
                "number": numbers[each.key] if numbers else each.number(value),
                "most": float(each.most) if isinstance(each, Amount) else None,
                "cue": None if each.cue is None else float(each.cue),
            }
            self.writer.add(AnswerRow if "form" in place else DecisionRow, row)
        if reply.reasoning:
            self.writer.add(ReasoningRow, shared | {"body": to_json(reply.reasoning).decode()})

    def shown(self, seat: int, desk: Desk) -> None:
        """Store the page behind the entry just made."""
        row = desk.page_after(self._last_shown.get(seat))
        self.writer.add(ShownRow, {**row, "session": self.session, "seat": seat, "entry": self._entry})
        self._last_shown[seat] = desk.page

    def call(self, call: Call, seat: int | None = None, step: str = "") -> None:
        self.writer.add(CallRow, call_row(call, session=self.session, seat=seat, step=step))

    def checks(self, checks: list[Check], calls: list[Call]) -> None:
        for call in calls:
            self.call(call)
        for check in checks:
            self.event("model_checked", **asdict(check))
