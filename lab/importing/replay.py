"""Playing a file's moves through the game's own rules. Nothing that rests on a move or a draw we lack is stored."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random

from msgspec.structs import replace

from lab.design.design import Design
from lab.fields import Amount, Answers, Choice, Field, Value
from lab.games.table import Ask, Facts, Table
from lab.importing.meetings import Meeting, Member, absent_kind
from lab.importing.records import Stated
from lab.importing.rows import Rows
from lab.importing.sessions import Imported
from lab.pages import Page, to_json
from lab.points import LARGEST, decimal_text
from lab.session.asked import generous_answer
from lab.session.disclosure import partners_text
from lab.session.presenter import Presenter
from lab.session.rounds import RoundPlay
from lab.store.shown import shortened
from lab.store.tables import DecisionRow, OutcomeRow, ShownRow, TableOutcomeRow

_ROUNDING = Fraction(1, 10**9)  # a file's 6.666666666667 is not above 20/3


class _WatchedTable(Table):
    guessed = False  # what follows rests on something that the file does not hold

    def chance(self, *purpose: object) -> Random:
        self.guessed = True
        return super().chance(*purpose)


@dataclass(slots=True)
class _StatedPlay(RoundPlay):
    members: dict[int, Member] = field(default_factory=dict)  # by seat
    kinds: dict[int, str] = field(default_factory=dict)  # of all at the table, by seat
    settled: list[tuple[int, Field, bool]] = field(default_factory=list)  # with whether its bounds are known

    def _open_fields(self, ask: Ask, answers: Answers) -> tuple[Field, ...]:
        """Where our rules would leave no choice, the file may still state one."""
        before = len(self.forced)
        fields = RoundPlay._open_fields(self, ask, answers)
        for seat, each, _ in self.forced[before:]:
            self.settled.append((seat, each, not self.table.guessed))  # type: ignore[attr-defined]
            if seat in self.members and (stated := self.members[seat].stated.get((each.name, each.case))):
                answers[each.key] = stated.value
        return fields


class GroupReplay:
    """One matching group in one part. Without `rows` it only checks."""

    def __init__(self, session: Imported, design: Design, part: int, group: int, rows: Rows | None) -> None:
        self.session, self.design, self.number, self.group, self.rows = session, design, part, group, rows
        self.part = design.parts[part - 1]
        self.reading = session.reading
        self.whole = 0  # tables whose round could be played through
        self._histories: defaultdict[int, list[Facts]] = defaultdict(list)
        self._presenters: dict[int, Presenter] = {}
        self._last_pages: dict[int, Page] = {}
        self._states: dict[tuple[object, int], Facts] = {}  # by table, and the round that it is known for

    def play(self, meeting: Meeting) -> None:
        round = meeting.record.round
        members = {self.session.seats[member.who]: member for member in meeting.members.values()}
        by_place = dict(zip(meeting.members, members, strict=True))
        seats = [by_place.get(place, -1 - place) for place in range(len(self.part.places))]
        for seat in members:
            if (history := self._histories[seat]) and history[-1]["round"] != round - 1:
                history.clear()
        state = {} if round == 1 else self._states.pop((meeting.label, round), None)
        histories = {seat: self._histories[seat] if seat > 0 else [] for seat in seats}
        table = _WatchedTable(seats, round, ("import",), {} if state is None else state, sorted(seats), histories)
        play = _StatedPlay(self.part, table, with_chat=False, members=members)
        absent = absent_kind(next(iter(members.values())).record, self.reading)
        play.kinds = {seat: members[seat].record.player if seat in members else absent for seat in seats}
        if self.part.rules.stays_together and state is None:
            table.guessed = True
            left = {seat: dict(member.stated) for seat, member in members.items()}
        else:
            try:
                left = self._steps(play, table, meeting)
            except LookupError:  # such as a plan for each whole offer, and an offer between them
                where = self.reading.table.where(meeting.record.row)
                self.reading.report.problem(f"{where}: the game cannot go on from these moves. Check its parameters.")
                return
        self._keep_unasked(play, table, meeting, left)
        if table.guessed:
            for history in histories.values():
                history.clear()
        else:
            self.whole += 1
            self._states[meeting.label, round + 1] = table.state
            self._store_outcomes(play, meeting)

    def _steps(
        self, play: _StatedPlay, table: _WatchedTable, meeting: Meeting
    ) -> dict[int, dict[tuple[str, str], Stated]]:
        """Returns what was stated, but not asked."""
        left = {seat: dict(member.stated) for seat, member in play.members.items()}
        steps, count = play.steps(), 0
        asks = next(steps, None)
        while asks is not None:
            count += 1
            known = not table.guessed
            answers: dict[int, Answers] = {}
            for ask in asks:
                given = answers[ask.seat] = {}
                for each in ask.fields:
                    stated = left.get(ask.seat, {}).pop((each.name, each.case), None)
                    fits = stated is not None and self._fits(stated, each, known)
                    given[each.key] = stated.value if stated and fits else generous_answer(each)
                    table.guessed |= not fits
                    if stated:
                        self._store(play, meeting, ask.seat, each, stated.value, stated, count, known)
                if (
                    known
                    and ask.seat in left
                    and all((f.name, f.case) in play.members[ask.seat].stated for f in ask.fields)
                ):
                    self._show(play, ask, count)
            try:
                asks = steps.send(answers)
            except StopIteration:
                break
        forced = {(seat, each.key): value for seat, each, value in play.forced}
        for seat, each, known in play.settled:
            if stated := left.get(seat, {}).pop((each.name, each.case), None):
                self._fits(stated, each, known)
                self._store(play, meeting, seat, each, stated.value, stated, 0, known)
            elif known and seat in left:
                self._store(play, meeting, seat, each, forced[seat, each.key], None, 0, known)
        return left

    def _keep_unasked(
        self, play: _StatedPlay, table: _WatchedTable, meeting: Meeting, left: dict[int, dict[tuple[str, str], Stated]]
    ) -> None:
        for seat, unasked in left.items():
            for (name, case), stated in unasked.items():
                if not table.guessed:
                    self.reading.report.dropped["answers to questions that the rules did not ask"] += 1
                    del play.members[seat].stated[name, case]
                    continue
                usual = self.reading.rules.asked[name].field
                each = replace(usual, case=case)
                # Its true bound rests on what the file lacks.
                self._fits(stated, replace(each, most=Fraction(LARGEST)) if isinstance(each, Amount) else each, False)
                self._store(play, meeting, seat, each, stated.value, stated, 0, False)

    def _fits(self, stated: Stated, field: Field, known: bool) -> bool:
        value, own_most = stated.value, stated.record.most
        if isinstance(field, Choice) and value not in field.options:
            problem = f"{field.key} must be {field.requirement}, not {value}."
        elif not isinstance(field, Amount) or isinstance(value, str):
            return True
        elif not (field.least <= value <= field.most or field.most < value <= field.most + _ROUNDING):
            span = f"from {decimal_text(field.least)} to {decimal_text(field.most)}"
            problem = f"{decimal_text(value)[:30]} is impossible; here {field.key} goes {span}."
        elif known and own_most is not None and abs(own_most - field.most) > _ROUNDING:
            problem = f"{field.key} could be up to {decimal_text(own_most)[:30]}, not {decimal_text(field.most)}."
        else:
            return True
        self.reading.report.problem(f"{self.reading.table.where(stated.record.row, stated.column)}: {problem}")
        return False

    def _store(
        self, play: _StatedPlay, meeting: Meeting, seat: int, field: Field, value: Value, stated: Stated | None,
        step: int, known: bool,
    ) -> None:  # fmt: skip
        if self.rows is None or self.reading.report.problems:
            return
        record = (stated or play.members[seat]).record
        self.rows.add(
            DecisionRow,
            {
                "entry": self.rows.counts[DecisionRow] + 1,
                "step": f"{self.number}.{play.table.round}.{step}",
                "part": self.number,
                "round": play.table.round,
                "table": self.session.tables[meeting.label],
                "seat": seat,
                "game": self.part.game,
                "matching_group": self.group,
                "player": record.player,
                "model": record.model,
                "role": play.role(seat),
                "partner_kind": record.partner_kind or self._partner_kind(play, seat),
                "field": field.name,
                "case": field.case,
                "value": str(value),
                "number": field.number(value),
                "source": record.source if stated else "forced",
                "seconds": record.seconds if stated else None,
                "most": float(field.most) if isinstance(field, Amount) and (known or step == 1) else None,
                "cue": float(field.cue) if known and field.cue is not None else None,
            },
        )

    def _partner_kind(self, play: _StatedPlay, seat: int) -> str:
        kinds = set(play.kinds.values())
        if len(kinds) > 1 or len(play.table.seats) == 1:
            kinds = {play.kinds[other] for other in play.table.others(seat)}
        return "" if "" in kinds or not kinds else "mixed" if len(kinds) > 1 else min(kinds)

    def _show(self, play: _StatedPlay, ask: Ask, count: int) -> None:
        """The page as it would have looked here, if the seat's whole past is known."""
        table, seat = play.table, ask.seat
        record, history = play.members[seat].record, self._histories[seat]
        if self.rows is None or self.reading.report.problems or record.player != "human" or record.withdrawn:
            return
        others = {table.name(other): play.kinds[other] for other in table.others(seat)}
        if len(history) != table.round - 1 or not all(others.values()):
            return
        if seat not in self._presenters:
            self._presenters[seat] = Presenter(self.design, self.number, history, play.role(seat), table.name(seat))
        presenter = self._presenters[seat]
        partners = partners_text(self.design, presenter.say, others)
        page = presenter.question(play, ask, f"{self.number}.{table.round}.{count}", partners)
        row = shortened(page, self._last_pages.get(seat))
        self.rows.add(ShownRow, row | {"seat": seat, "entry": self.rows.counts[DecisionRow]})
        self._last_pages[seat] = page

    def _store_outcomes(self, play: _StatedPlay, meeting: Meeting) -> None:
        if self.rows is None or self.reading.report.problems:
            return
        table = play.table
        where = {"part": self.number, "round": table.round, "table": self.session.tables[meeting.label]}
        for seat in play.members:
            payoff, role = play.payoffs[seat], play.role(seat)
            row = {
                "seat": seat,
                "role": role,
                "player": play.kinds[seat],
                "bonus": str(play.bonuses.get(seat, 0)),
            }
            row |= {"payoff": str(payoff), "points": float(payoff), "told": to_json(table.told[seat]).decode()}
            self.rows.add(OutcomeRow, where | row | {"notes": to_json(table.notes.get(seat, {})).decode()})
        if table.published:
            self.rows.add(TableOutcomeRow, where | {"measures": to_json(table.published).decode()})
