"""One step's questions to the people of a table. They share a task: one for each would slow a full room by a sixth."""

import asyncio
from functools import partial

from lab.fields import Answers
from lab.pages import Page
from lab.session.journal import Reply
from lab.session.rounds import default_answers
from lab.session.together import together
from lab.session.turn import TableEnded, Turn
lazy from lab.session.session import Session


class Poll:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._open: dict[int, Turn] = {}
        self._closed: list[tuple[Turn, Page, Exception | None]] = []  # saved or withdrawn, and not yet dealt with
        self._news = asyncio.Event()

    async def run(self, turns: list[Turn]) -> None:
        """Returns when every turn has its reply, and all are saved."""
        if self.session.clock.paused:
            await self.session.clock.running()
        try:
            for turn in turns:
                if turn.seat.present:
                    self._put(turn)
            await self._listen([turn for turn in turns if turn.seat.number not in self._open])
        finally:
            for turn in list(self._open.values()):
                self._clear(turn)

    def _put(self, turn: Turn) -> None:
        seat, part, asker = turn.seat, turn.play.part, self.session.asker
        assert seat.desk
        page = turn.page()
        self._open[seat.number] = asker.open_turns[seat.number] = turn
        limit = seat.group.design.dropouts.page_limit if part.rules.personal else part.time_limit
        asker.set_state(seat, "deciding", limit)
        seat.desk.put(page, partial(self._close, turn))

    def _close(self, turn: Turn, answers: Answers | None) -> None:
        assert turn.seat.desk
        if answers is None:
            self._report(turn, turn.seat.desk.page, None)
        else:
            self._keep(turn, Reply(answers, "human", seconds=round(self.session.clock.now() - turn.seat.since, 3)))

    def _keep(self, turn: Turn, reply: Reply) -> None:
        session, desk = self.session, turn.seat.desk
        assert desk
        session.asker.keep(turn, reply)
        session.journal.shown(turn.seat.number, desk)
        session.lab.writer.when_saved(partial(self._report, turn, desk.page))

    def _report(self, turn: Turn, page: Page, failure: Exception | None) -> None:
        self._closed.append((turn, page, failure))
        self._news.set()

    async def _listen(self, deserted: list[Turn]) -> None:
        while self._open and not deserted:
            await self._news.wait()
            self._news.clear()
            closed, self._closed = self._closed, []
            for turn, page, failure in closed:
                if failure:
                    raise failure
                if turn.reply:
                    self._answered(turn, turn.reply, page)
                elif not self._defaults(turn, page):
                    deserted.append(turn)
        if deserted:
            await together([*map(self.session.asker.without_person, deserted), self._listen([])])

    def _answered(self, turn: Turn, reply: Reply, page: Page) -> None:
        self._clear(turn)
        if reply.source == "player":
            self.session.pacer.saw(turn.ask.fields[0].name, reply.seconds or 0)
            for listener in self.session.answer_listeners:
                listener(turn, page)
        if turn.seat.desk and turn.seat.present:
            turn.seat.desk.show(turn.waiting)

    def _defaults(self, turn: Turn, page: Page) -> bool:
        """Time ran out or the person left. Enter the default move if they stay."""
        seat, part = turn.seat, turn.play.part
        if seat.left or (page.kind != "chat" and seat.group.design.dropouts.policy != "default"):
            self._clear(turn)
            self.session.departures.leave(seat, "timeout")
            return False
        if part.rules.personal:
            raise TableEnded  # a questionnaire has no default answers
        self._keep(turn, Reply(default_answers(part, turn.ask.fields), "human", source="timeout"))
        return True

    def _clear(self, turn: Turn) -> None:
        seat, asker = turn.seat, self.session.asker
        assert seat.desk
        del self._open[seat.number], asker.open_turns[seat.number]
        seat.desk.withdraw_question()
        asker.set_state(seat, "waiting")
