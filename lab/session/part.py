"""One matching group playing one part: its rounds, its tables and their outcomes."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from lab.design.seating import Group, Seated
from lab.fields import Answers
from lab.games.table import Ask, Facts, Table
from lab.pages import Page, to_json
from lab.session.asking import RANDOM_BOT
from lab.session.disclosure import partners_text
from lab.session.journal import Reply, changed_rules
from lab.session.presenter import Presenter
from lab.session.results import Move, RoundResult
from lab.session.rounds import CHAT, RoundPlay
from lab.session.seat import Seat, partner_kind
from lab.session.together import together
from lab.session.turn import TableEnded, Turn
from lab.store.tables import OutcomeRow, TableOutcomeRow
from lab.store.writer import Row
lazy from lab.session.session import Session

_LONGEST_BACKLOG = 20_000


@dataclass(slots=True)
class _Company:
    """The others that a seat deals with. It holds while the same seats sit together and nobody leaves."""

    circle: Sequence[int]
    departures: int
    kind: str
    words: str | None = None
    met: bool = False


class PartPlay:
    def __init__(
        self, session: Session, group: Group, number: int, practising: Seat | None = None, at: Seated | None = None
    ) -> None:
        """A person who is `practising` plays alone `at` their first table, against random bots."""
        self.session = session
        self.group = group
        self.number = number
        self.part = group.design.parts[number - 1]
        self.practising = practising
        tables = [at] if at else session.seating.tables(group, number, 1)
        self.first_table = {seat: table for table in tables for seat in table.seats}
        self.seats = {seat: session.seats[seat] for seat in self.first_table}
        if practising:
            self.seats = {seat: Seat(seat, group, "bot", bot=RANDOM_BOT) for seat in self.seats}
            self.seats[practising.number] = practising
        self.histories: dict[int, list[Facts]] = {seat: [] for seat in self.seats}
        self.lost: set[int] = set()  # seats that lost a round because their table ended
        self._states: defaultdict[int, Facts] = defaultdict(dict)
        self._presenters: dict[int, Presenter] = {}
        self._companies: dict[int, _Company] = {}
        self._waited = False  # in the last round

    def presenter(self, seat: int) -> Presenter:
        if seat not in self._presenters:
            seated = self.first_table[seat]
            role = self.part.places[seated.seats.index(seat)]
            name = Table(seated.named).name(seat)
            practice = self.practising is not None
            design = self.group.design.as_read_by(self.group.design.entries[seat - 1])
            self._presenters[seat] = Presenter(design, self.number, self.histories[seat], role, name, practice)
        return self._presenters[seat]

    async def practise(self) -> None:
        assert self.practising
        seated = self.first_table[self.practising.number]
        for round in range(1, self.part.practice_rounds + 1):
            turn = (round - 1) % len(seated.seats) if self.part.roles == "alternating" else 0
            await self._play_table(
                Seated(seated.number, seated.seats[turn:] + seated.seats[:turn], seated.named), round
            )
            if not self.practising.present:
                return

    async def play(self) -> None:
        session = self.session
        for round in range(1, session.seating.rounds(self.group, self.number) + 1):
            # Bots never wait, so this is where the window, other groups and the disk get their turn.
            if session.lab.writer.backlog > _LONGEST_BACKLOG:
                await session.lab.writer.saved()
            elif not self._waited:
                await asyncio.sleep(0)
            self._waited = False
            # A pause does not hold up the replay of a log: where people stand decides their pay if they leave.
            is_new = (self.number, round) > session.positions.get(self.group.number, (0, 0))
            if session.clock.paused and is_new and not session.ends_before(self.group, self.number, round):
                await session.clock.running()
            if not session.may_begin(self.group, self.number, round):
                return
            tables = session.seating.tables(self.group, self.number, round)
            await together([self._play_table(seated, round) for seated in tables])

    async def recall(self) -> None:
        """Replay the finished rounds, and ask nothing."""
        seating, outcomes = self.session.seating, self.session.past.outcomes
        for round in range(1, seating.rounds(self.group, self.number) + 1):
            if (self.number, round) > self.session.positions.get(self.group.number, (0, 0)):
                return
            for seated in seating.tables(self.group, self.number, round):
                if (self.number, round, seated.seats[0]) in outcomes:
                    await self._play_table(seated, round)

    async def _play_table(self, seated: Seated, round: int) -> None:
        session = self.session
        seats = [self.seats[seat] for seat in seated.seats]
        replayed = not self.practising and (self.number, round, seated.seats[0]) in session.past.outcomes
        if self.part.rules.personal and (replayed or seats[0].left):
            session.seat_rounds += replayed
            return
        labels = (session.seed, "practice" if self.practising else "table", self.number, seated.number)
        table = Table(seated.seats, round, labels, self._states[seated.number], seated.named, self.histories)
        play = RoundPlay(self.part, table, with_chat=not self.practising)
        for seat in seats:
            seat.part, seat.round, seat.table = self.number, round, seated.number
        try:
            ended = (self.number, round, seated.number) in session.departures.ended_tables and not self.practising
            empty = any(seat.then == "end_table" and seat.left_in < (self.number, round) for seat in seats)
            if ended or (empty and not replayed):
                raise TableEnded
            moves = await self._steps(play, seated, replayed)
        except TableEnded:
            self._lose(seated, round)
            return
        if self.practising:
            return
        if replayed:
            self._verify(play)
        else:
            self._store(play, seated)
        self._report(play, seated, moves, replayed)

    async def _steps(self, play: RoundPlay, seated: Seated, replayed: bool) -> list[Move]:
        asker, moves = self.session.asker, []
        paced = (
            self.group.design.disclosure.partners != "labelled"
            and not self.practising
            and any(self.seats[seat].present for seat in seated.seats)
        )
        steps = play.steps()
        asks = next(steps, None)
        count, waited = 0, False
        while asks is not None:
            count += 1
            step = f"{self.number}.{'p' if self.practising else ''}{play.table.round}.{count}"
            turns = [self._turn(play, seated, ask, step, paced) for ask in asks]
            if slow := [turn for turn in turns if not asker.at_once(turn)]:
                if replayed:
                    raise changed_rules()
                if play.said or not waited:
                    self._show_waiting(play, slow)
                self._waited = waited = True
                await asker.in_time(slow)
            answers: dict[int, Answers] = {}
            for turn in turns:
                assert turn.reply
                answers[turn.ask.seat] = turn.reply.answers
                if self.session.attended:
                    moves += _moves(turn.ask, step, turn.reply)
            try:
                asks = steps.send(answers)
            except StopIteration:
                break
        return moves

    def _turn(self, play: RoundPlay, seated: Seated, ask: Ask, step: str, paced: bool) -> Turn:
        place = self._place(play, seated, ask.seat, step, ask.fields[0].name)
        page, waiting = partial(self._page, play, ask, step), partial(self._waiting, play, ask.seat)
        return Turn(self.seats[ask.seat], play, ask, step, place, page, waiting, paced)

    def _show_waiting(self, play: RoundPlay, asked: list[Turn]) -> None:
        """The new round or the chat, to those who have no question on which to read it."""
        for number in set(play.table.seats).difference([turn.ask.seat for turn in asked]):
            if (seat := self.seats[number]).desk and seat.present:
                seat.desk.show(partial(self._waiting, play, number))

    def _forget_withdrawn(self, play: RoundPlay) -> None:
        """Their words go to no further page, and so to no model."""
        if erased := self.session.departures.erased:
            play.said = [(seat, words) for seat, words in play.said if seat not in erased]

    def _place(self, play: RoundPlay, seated: Seated, seat: int, step: str, field: str) -> Row | None:
        if self.practising and seat != self.practising.number:
            return None
        place = {"seat": seat, "step": step, "part": self.number, "round": play.table.round, "table": seated.number}
        if field == CHAT or self.part.rules.personal:
            return place | {"form": "chat" if field == CHAT else "questionnaire"}
        return place | {
            "practice": self.practising is not None,
            "game": self.part.game,
            "matching_group": self.group.number,
            "role": play.role(seat),
            "partner_kind": self._company(play.table, seat).kind,
        }

    def _company(self, table: Table, seat: int) -> _Company:
        company, circle, departures = self._companies.get(seat), table.circle(seat), self.session.departures.count
        if company is None or company.circle is not circle or company.departures != departures:
            kind = partner_kind([self.seats[other] for other in table.others(seat)])
            company = self._companies[seat] = _Company(circle, departures, kind)
        return company

    def _partners(self, table: Table, seat: int) -> str:
        if self.practising:
            return self.presenter(seat).say("partners.practice") if len(table.seats) > 1 else ""
        company = self._company(table, seat)
        if company.words is None:
            others = {table.name(other): self.seats[other].labelled_as for other in table.others(seat)}
            company.words = partners_text(self.group.design, self.presenter(seat).say, others)
        return company.words

    def _page(self, play: RoundPlay, ask: Ask, step: str) -> Page:
        presenter = self.presenter(ask.seat)
        self._forget_withdrawn(play)
        page = presenter.question(play, ask, step, self._partners(play.table, ask.seat))
        defaults = self.part.time_limit and self.group.design.dropouts.policy == "default"
        if defaults and page.kind == "decision" and self.seats[ask.seat].present and not self.part.rules.personal:
            return presenter.with_default_stated(page)
        return page

    def _waiting(self, play: RoundPlay, seat: int) -> Page:
        presenter = self.presenter(seat)
        self._forget_withdrawn(play)
        return presenter.waiting(play.table.round, self._partners(play.table, seat), presenter.speech(play, seat))

    def _lose(self, seated: Seated, round: int) -> None:
        for seat in seated.seats:
            desk = self.seats[seat].desk
            if self.seats[seat].state in ("thinking", "delayed", "stuck"):
                self.session.asker.set_state(self.seats[seat], "waiting")
            if desk and self.seats[seat].present:
                desk.show(partial(self.presenter(seat).waiting, round))
        if not self.practising:
            self.lost.update(seated.seats)
            self.session.departures.end_table(self.number, round, seated)

    def _verify(self, play: RoundPlay) -> None:
        for seat, payoff in play.payoffs.items():
            if Fraction(self.session.past.outcomes[self.number, play.table.round, seat].payoff) != payoff:
                raise changed_rules()

    def _store(self, play: RoundPlay, seated: Seated) -> None:
        session, table = self.session, play.table
        for seat, field, value in play.forced:
            holder = self.seats[seat]
            place = self._place(play, seated, seat, f"{self.number}.{table.round}.0", field.name)
            reply = Reply({field.key: value}, holder.player or holder.kind, holder.model, "forced")
            session.journal.enter(place or {}, (field,), reply)
        where = {"session": session.id, "part": self.number, "round": table.round, "table": seated.number}
        for seat, role in zip(table.seats, self.part.places, strict=True):
            payoff, bonus, player = play.payoffs[seat], play.bonuses.get(seat, 0), self.seats[seat].player
            row = {"seat": seat, "role": role, "player": player, "payoff": str(payoff), "points": float(payoff)}
            row |= {"bonus": str(bonus), "told": to_json(table.told[seat]).decode()}
            if seat in table.notes:
                row["notes"] = to_json(table.notes[seat]).decode()
            session.lab.writer.add(OutcomeRow, where | row)
            session.ledger.add(seat, player, self.number, table.round, payoff + bonus if bonus else payoff)
        if table.published:
            session.lab.writer.add(TableOutcomeRow, where | {"measures": to_json(table.published).decode()})

    def _player(self, seat: int, round: int, replayed: bool) -> str:
        return self.session.past.outcomes[self.number, round, seat].player if replayed else self.seats[seat].player

    def _report(self, play: RoundPlay, seated: Seated, moves: list[Move], replayed: bool) -> None:
        session, table = self.session, play.table
        session.seat_rounds += len(table.seats)
        debriefed = self.group.design.disclosure.partners != "labelled"
        for number in table.seats:
            if (seat := self.seats[number]).desk and not (company := self._company(table, number)).met:
                company.met = not replayed  # in the log, a seat's player may differ from round to round
                others = table.others(number)
                seat.met |= {(self.number, other): table.name(other) for other in others}
                if debriefed and self._player(number, table.round, replayed) == "human":
                    players = ((other, self._player(other, table.round, replayed)) for other in others)
                    seat.met_players.update((other, player or "human") for other, player in players)
        if session.attended:
            for number, field, value in play.forced:
                player = self._player(number, table.round, replayed) or self.seats[number].kind
                moves.append(Move(number, "", player, "forced", field, value))
            roles = dict(zip(table.seats, self.part.places, strict=True))
            session.results.append(
                RoundResult(
                    self.number, table.round, seated.number, roles, moves, play.payoffs, table.notes, table.published
                )
            )


def _moves(ask: Ask, step: str, reply: Reply) -> list[Move]:
    return [
        Move(ask.seat, step, reply.player, reply.source, field, reply.answers[field.key], reply.reasoning)
        for field in ask.fields
    ]
