"""Getting one seat's answer: from the log, a person, a bot or a model, and by the design's policy when they fail."""

import asyncio
from functools import partial

from lab.chance import chance, derive_seed
from lab.design.seating import Group
from lab.design.seats import BotSettings
from lab.models.calls import Call, ModelFailure
from lab.players.bots import bot_answers
from lab.session.journal import Reply
from lab.session.poll import Poll
from lab.session.rounds import default_answers
from lab.session.seat import Seat, State, partner_kind
from lab.session.together import together
from lab.session.turn import TableEnded, Turn
lazy from lab.session.session import Session

RANDOM_BOT = BotSettings(strategy="random")


class Asker:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.open_turns: dict[int, Turn] = {}  # the questions on people's desks

    def restate(self, group: Group) -> None:
        """After a departure: an open page must not go on naming or quoting someone who is gone."""
        seats = self.session.seats
        for turn in filter(None, map(self.open_turns.get, group.seats)):
            desk, place = turn.seat.desk, turn.place or {}
            if desk and desk.asking and not place.get("practice"):
                if "partner_kind" in place:
                    place["partner_kind"] = partner_kind(
                        [seats[each] for each in turn.play.table.others(turn.ask.seat)]
                    )
                if (page := turn.page()) != desk.page:
                    desk.show(page)

    def at_once(self, turn: Turn) -> bool:
        """Give the turn its reply, if that takes no waiting."""
        seat = turn.seat
        if turn.place and (stored := self.session.past.reply(seat.number, turn.step, turn.ask.fields)):
            seat.reasoning = stored.reasoning or seat.reasoning
            turn.reply = stored
        elif seat.bot and not seat.present and not turn.paced:
            self.keep(turn, self._from_bot(turn, seat.bot))
        return turn.reply is not None

    async def in_time(self, turns: list[Turn]) -> None:
        """Returns when every turn has its reply, and all are saved."""
        work = [self.without_person(turn) for turn in turns if not turn.seat.present]
        if len(work) < len(turns):
            work.append(Poll(self.session).run([turn for turn in turns if turn.seat.present]))
        await together(work)

    async def without_person(self, turn: Turn) -> None:
        seat, clock = turn.seat, self.session.clock
        began = clock.now()
        if seat.left and (seat.then == "end_table" or turn.play.part.rules.personal):
            raise TableEnded
        await clock.running()
        if seat.agent:
            reply = await self._from_agent(turn)
        elif seat.bot:
            reply = self._from_bot(turn, seat.bot)
        else:
            reply = Reply(default_answers(turn.play.part, turn.ask.fields), "human", source="timeout")
        self.keep(turn, reply)
        await self.session.lab.writer.saved()
        if turn.paced:
            self.set_state(seat, "delayed")
            field, limit = turn.ask.fields[0].name, turn.play.part.time_limit
            await self.session.pacer.hold_move(seat, turn.step, field, limit, began)
        self.set_state(seat, "waiting")

    def keep(self, turn: Turn, reply: Reply) -> None:
        turn.reply = reply
        if turn.place is not None:
            self.session.journal.enter(turn.place, turn.ask.fields, reply)

    def set_state(self, seat: Seat, state: State, limit: float | None = None) -> None:
        seat.state, seat.since = state, self.session.clock.now()
        seat.deadline = seat.since + limit if limit else None

    def _from_bot(self, turn: Turn, bot: BotSettings) -> Reply:
        draw = partial(chance, self.session.seed, "bot", turn.seat.number, turn.step)
        answers = bot_answers(bot, turn.play.view(turn.ask), draw)
        return Reply(answers, "bot", source="substitute" if turn.seat.left else "player")

    async def _from_agent(self, turn: Turn) -> Reply:
        session, seat = self.session, turn.seat
        page = turn.page()
        assert seat.agent
        seed = seat.agent.seed_for(session.seed, seat.number, turn.step)
        if session.repeat > 1:  # or an agent with a seed of its own would play every repeat alike
            seed = derive_seed(seed, session.repeat)
        earlier = session.past.calls.pop((seat.number, turn.step), [])

        def record(call: Call) -> None:
            session.journal.call(call, seat.number, turn.step)
            session.count_call(seat, call)

        while True:
            await session.within_budget()
            assert seat.agent
            self.set_state(seat, "thinking")
            agent, began = seat.agent, seat.since
            try:
                answers, seat.reasoning = await agent.decide(
                    session.models, page, seed, record, earlier, seat.reasoning
                )
            except ModelFailure as failure:
                if await self._falls_back(seat, failure):
                    return self._fallback(turn)
                seed = derive_seed(seed, "again")
            else:
                source = "substitute" if seat.left else "player"
                seconds = round(session.clock.now() - began, 3)
                return Reply(answers, "agent", agent.settings.model, source, seconds, seat.reasoning)

    async def _falls_back(self, seat: Seat, failure: ModelFailure) -> bool:
        if seat.group.design.failures.fallback != "none" and failure.outcome not in self.session.stopping_outcomes:
            return True
        if not self.session.attended:
            raise ModelFailure(f"Seat {seat.number}: {failure}", failure.outcome)
        self.set_state(seat, "stuck")
        seat.trouble, seat.remedy = failure, asyncio.get_running_loop().create_future()
        try:
            return await seat.remedy
        finally:
            seat.trouble = seat.remedy = None

    def _fallback(self, turn: Turn) -> Reply:
        if turn.play.part.rules.personal:
            raise TableEnded
        if turn.seat.group.design.failures.fallback == "random":
            answers = self._from_bot(turn, RANDOM_BOT).answers
        else:
            answers = default_answers(turn.play.part, turn.ask.fields)
        return Reply(answers, "agent", turn.seat.model, "fallback")
