"""The way of one matching group through a session, and of each of its people from instructions to earnings."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from lab.design.seating import Group
from lab.fields import Answers
from lab.games.table import Table
from lab.pages import Page
from lab.session import screens
from lab.session.disclosure import opening_partners_text
from lab.session.journal import Reply
from lab.session.part import PartPlay
from lab.session.seat import Seat, kinds_met
from lab.session.together import together
lazy from lab.session.session import Session


class GroupPath:
    def __init__(self, session: Session, group: Group) -> None:
        self.session = session
        self.group = group
        self.design = group.design
        self.people = [session.seats[seat] for seat in group.seats if session.seats[seat].desk]

    async def walk(self) -> None:
        before = None
        for number in range(1, len(self.design.parts) + 1):
            if self.session.ends_before(self.group, number, 1):
                break
            play = PartPlay(self.session, self.group, number)
            if self.people:
                await self._prepare_unless_ended(before, play)
            await play.play()
            if not self.session.ends_before(self.group, number, 1):
                before = play
        for number in self.group.seats:
            seat = self.session.seats[number]
            seat.played_all = True
            if not seat.present:
                seat.state = "done"
        await together([self._close(seat, before) for seat in self.people])

    async def _prepare_unless_ended(self, before: PartPlay | None, play: PartPlay) -> None:
        """Nobody goes on reading for a part that will not be played."""
        preparation = asyncio.create_task(self._prepare_all(before, play))
        self.session.preparations.add(preparation)
        try:
            await preparation
        except asyncio.CancelledError:
            if (own_task := asyncio.current_task()) and own_task.cancelling():
                raise
        finally:
            self.session.preparations.discard(preparation)

    async def _prepare_all(self, before: PartPlay | None, play: PartPlay) -> None:
        session = self.session
        begun = session.positions.get(self.group.number, (0, 0)) >= (play.number, 1)
        await together([self._prepare(seat, before, play) for seat in self.people])
        present = [seat for seat in self.people if seat.present]
        hidden = self.design.disclosure.partners != "labelled" and len(play.part.places) > 1
        if hidden and len(present) == 1 and not begun:
            await session.pacer.hold_start(present[0], play.number)

    async def _prepare(self, seat: Seat, before: PartPlay | None, play: PartPlay) -> None:
        await self._show_part_over(seat, before)
        seat.part, seat.round = play.number, 0
        presenter = play.presenter(seat.number)
        await self._ask(seat, screens.instructions_page(presenter, self._partners(seat, play)))
        if play.part.quiz:
            await self._quiz(seat, play)
        if play.part.practice_rounds and seat.present:
            practice = PartPlay(self.session, self.group, play.number, seat, play.first_table[seat.number])
            await practice.practise()
            await self._show_part_over(seat, practice)
        self.session.pacer.prepared[seat.number] = play.number

    def _partners(self, seat: Seat, play: PartPlay) -> str:
        table = Table(play.first_table[seat.number].named)
        others = {table.name(other): self.session.seats[other].labelled_as for other in table.others(seat.number)}
        return opening_partners_text(self.design, play.part, play.presenter(seat.number).say, others)

    async def _show_part_over(self, seat: Seat, play: PartPlay | None) -> None:
        if play and not play.part.rules.personal:
            await self._ask(seat, screens.part_over_page(play.presenter(seat.number), seat.number in play.lost))

    async def _quiz(self, seat: Seat, play: PartPlay) -> None:
        questions, presenter = play.part.rules.quiz(), play.presenter(seat.number)
        if not questions:
            return

        def marks(answers: Answers) -> dict[str, float]:
            return {each.name: float(screens.is_right(each, answers[each.name])) for each in questions}

        wrong = 0
        for attempt in range(1, self.design.quiz.attempts + 1):
            answers = await self._ask(seat, screens.quiz_page(presenter, questions, attempt, wrong), marks)
            if not seat.present:
                return
            if answers is None:
                break
            wrong = list(marks(answers).values()).count(0)
            if not wrong:
                return
        if self.design.quiz.on_failure == "exclude":
            self.session.departures.leave(seat, "quiz")
        else:
            await self._ask(seat, screens.solutions_page(presenter, questions))

    async def _close(self, seat: Seat, last: PartPlay | None) -> None:
        await self._show_part_over(seat, last)
        if self.design.exit_survey:
            letters = defaultdict(list)
            for (part, _), letter in sorted(seat.met.items(), key=lambda met: (met[0][0], met[1])):
                letters[part].append(letter)
            await self._ask(seat, screens.survey_page(self.design, letters))
        if debrief := screens.debrief_blocks(self.design, kinds_met(seat)):
            await self._ask(seat, screens.debrief_page(self.design, debrief))
        seat.state = "done"
        if seat.present and self.design.payment.agent_earnings != "participants":
            await self.session.lab.writer.saved()
            self.session.departures.bid_farewell(seat, "finished")

    async def _ask(
        self, seat: Seat, page: Page, marks: Callable[[Answers], dict[str, float]] | None = None
    ) -> Answers | None:
        """Show a page that is no move. None if its time ran out or the person is gone."""
        session, fields = self.session, tuple(page.fields)
        if not seat.present or (seat.number, page.step) in session.passed:
            return None
        if stored := session.past.reply(seat.number, page.step, fields):
            return stored.answers

        def keep(answers: Answers) -> None:
            seconds = round(session.clock.now() - seat.since, 3)
            if not fields:
                session.passed.add((seat.number, page.step))
                session.journal.event("read", seat.number, step=page.step, seconds=seconds)
                return
            place = {"seat": seat.number, "step": page.step, "form": page.kind, "part": seat.part if marks else 0}
            session.journal.enter(place, fields, Reply(answers, "human", seconds=seconds), marks and marks(answers))

        await session.clock.running()
        if not (seat.desk and seat.present):
            return None
        session.asker.set_state(seat, "reading", self.design.dropouts.page_limit)
        try:
            answers = await seat.desk.ask(page, keep)
        finally:
            session.asker.set_state(seat, "waiting")
        if answers is None and seat.present:
            # Someone who has played every round keeps their place and their pay, whatever becomes of the survey.
            if seat.played_all or self.design.dropouts.policy == "default":
                session.passed.add((seat.number, page.step))
                session.journal.event("skipped", seat.number, step=page.step)
            else:
                session.departures.leave(seat, "timeout")
        if seat.present:
            seat.desk.show(screens.waiting_page(self.design))
        return answers
