"""One round at one table, as pure steps: chat, the game's own questions, and guesses about them.

A live session, a preview and an import all drive this, so they show the same pages.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from lab.design.parts import Part
from lab.errors import UserError
from lab.fields import Amount, Answers, Choice, Field, Value, Words
from lab.games.game import GUESS, View
from lab.games.table import Ask, Facts, Table

CHAT = "message"
_PERCENT = Fraction(100)


@dataclass(slots=True)
class _Guess:
    seat: int
    field: Amount
    about: list[tuple[int, Field]]


@dataclass(slots=True)
class RoundPlay:
    part: Part
    table: Table
    with_chat: bool = True
    said: list[tuple[int, str]] = field(default_factory=list)
    forced: list[tuple[int, Field, Value]] = field(default_factory=list)
    payoffs: dict[int, Fraction] = field(default_factory=dict)
    bonuses: dict[int, Fraction] = field(default_factory=dict)
    _asked: set[tuple[int, str]] = field(default_factory=set)

    def steps(self) -> Generator[list[Ask], dict[int, Answers]]:
        """Yields the questions of each step, at most one a seat, and takes the answers by seat."""
        part = self.part
        part.rules.arrange(self.table)
        if self.with_chat and (part.chat == "every_round" or (part.chat == "first_round" and self.table.round == 1)):
            yield from self._chat()
        game_round = part.rules.play_round(self.table)
        reply = None
        while True:
            try:
                asked = game_round.send(reply)
            except StopIteration as finished:
                self._finish(finished.value)
                return
            asks = [asked] if isinstance(asked, Ask) else asked
            answers = yield from self._step(asks)
            replies = {ask.seat: _reply(ask, answers[ask.seat]) for ask in asks}
            reply = replies[asked.seat] if isinstance(asked, Ask) else replies

    def run(self, answer: Callable[[Ask], Answers]) -> Iterator[tuple[int, Ask]]:
        """Play the round with answers that need no waiting. Yields each question, by step, before its answer."""
        steps = self.steps()
        asks = next(steps, None)
        step = 1
        while asks is not None:
            yield from ((step, ask) for ask in asks)
            try:
                asks = steps.send({ask.seat: answer(ask) for ask in asks})
            except StopIteration:
                return
            step += 1

    def role(self, seat: int) -> str:
        return self.part.places[self.table.place(seat)]

    def view(self, ask: Ask) -> View:
        table, seat = self.table, ask.seat
        history = table.histories[seat]
        return View(self.part.rules, self.role(seat), table.name(seat), table.round, ask.fields, ask.facts, history)

    def _chat(self) -> Generator[list[Ask], dict[int, Answers]]:
        """All write at once and read at once, so that typing speed gives nobody away."""
        for turn in range(1, self.part.chat_turns + 1):
            message = Words(CHAT, longest=300, case=str(turn), optional=True)
            answers = yield [Ask(seat, (message,), {}) for seat in self.table.seats]
            for seat in sorted(self.table.seats, key=self.table.name):
                if words := answers[seat][message.key]:
                    self.said.append((seat, str(words)))

    def _step(self, asks: list[Ask]) -> Generator[list[Ask], dict[int, Answers], dict[int, Answers]]:
        answers: dict[int, Answers] = {}
        open_asks: dict[int, Ask] = {}
        for ask in asks:
            if ask.seat in answers:
                raise UserError(f"{self.part.game} asks one seat twice at once. Put its fields into one question.")
            answers[ask.seat] = {}
            if fields := self._open_fields(ask, answers[ask.seat]):
                open_asks[ask.seat] = ask if len(fields) == len(ask.fields) else Ask(ask.seat, fields, ask.facts)
        guesses = self._guesses(asks) if self.part.beliefs and open_asks else []
        for guess in guesses:
            own = open_asks.get(guess.seat) or Ask(guess.seat, (), {})
            open_asks[guess.seat] = Ask(guess.seat, (*own.fields, guess.field), own.facts | _guess_facts(guess))
        if open_asks:
            for seat, given in (yield list(open_asks.values())).items():
                answers.setdefault(seat, {}).update(given)
        for guess in guesses:
            earned = self.part.belief_prize * _score(guess, answers)
            self.bonuses[guess.seat] = self.bonuses.get(guess.seat, 0) + earned
        return answers

    def _open_fields(self, ask: Ask, answers: Answers) -> tuple[Field, ...]:
        """A field with one possible answer is settled here: it is an outcome, not a decision."""
        fields = []
        for each in ask.fields:
            if (ask.seat, each.key) in self._asked:
                raise UserError(f"{self.part.game} asks a seat for {each.key} twice in a round. Give each a `case`.")
            self._asked.add((ask.seat, each.key))
            if (only := each.only) is None:
                fields.append(each)
            else:
                answers[each.key] = only
                self.forced.append((ask.seat, each, only))
        return tuple(fields)

    def _guesses(self, asks: list[Ask]) -> list[_Guess]:
        """A forced choice is guessed like a free one: leaving the guess out would tell that it is forced."""
        guesses = []
        for measure in self.part.rules.measures():
            moves = {
                ask.seat: each
                for ask in asks
                for each in ask.fields
                if each.key == measure.name and (isinstance(each, Choice) or each.only is None)
            }
            for seat in self.table.seats if moves else ():
                about = [(other, moves[other]) for other in self.table.others(seat) if other in moves]
                if not about or (seat, GUESS + measure.name) in self._asked:
                    continue
                self._asked.add((seat, GUESS + measure.name))
                first = about[0][1]
                if isinstance(first, Amount):
                    # An average of several moves falls between their steps.
                    step = first.step if len(about) == 1 else first.step / 10
                    guesses.append(_Guess(seat, Amount(GUESS + first.name, first.highest, first.least, step), about))
                elif isinstance(first, Choice):
                    guesses.append(_Guess(seat, Amount(GUESS + first.name, _PERCENT), about))
        return guesses

    def _finish(self, payoffs: dict[int, Fraction] | None) -> None:
        table = self.table
        for seat, role in zip(table.seats, self.part.places, strict=True):
            payoff = (payoffs or {}).get(seat)
            if not isinstance(payoff, Fraction | int):
                raise UserError(f"{self.part.game} must return an exact payoff for every seat, not {payoff!r}.")
            self.payoffs[seat] = payoff
            learned = {"round": table.round, "role": role, **table.told[seat], "payoff": payoff}
            if seat in self.bonuses:
                learned["bonus"] = self.bonuses[seat]
            table.histories[seat].append(learned)


def _reply(ask: Ask, answers: Answers) -> Value | list[Value]:
    return answers[ask.fields[0].key] if ask.single else [answers[each.key] for each in ask.fields]


def _guess_facts(guess: _Guess) -> Facts:
    about = guess.about[0][1]
    return {
        guess.field.name: {
            "option": about.first if isinstance(about, Choice) else None,
            "many": len(guess.about) > 1,
        }
    }


def _score(guess: _Guess, answers: dict[int, Answers]) -> Fraction:
    """The quadratic rule, from 0 to 1. The expected value of the others' average scores best."""
    moves = [
        _PERCENT * (answers[seat][each.key] == each.first)
        if isinstance(each, Choice)
        else Fraction(answers[seat][each.key])
        for seat, each in guess.about
    ]
    error = Fraction(answers[guess.seat][guess.field.key]) - sum(moves) / Fraction(len(moves))
    return max(Fraction(0), 1 - (error / (guess.field.most - guess.field.least)) ** 2)


def default_answers(part: Part, fields: tuple[Field, ...]) -> Answers:
    """The stated default: the design's where the rules allow it, else the lowest amount or the last option."""
    answers: Answers = {}
    for each in fields:
        try:
            answers[each.key] = each.parse(part.defaults[each.name])
        except KeyError, ValueError:
            answers[each.key] = (
                each.at(0) if isinstance(each, Amount) else each.options[-1] if isinstance(each, Choice) else ""
            )
    return answers
