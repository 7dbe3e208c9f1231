"""Puts one seat's views of one part into words."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from lab.design.design import Design
from lab.fields import Amount, Choice, Field
from lab.games.table import Ask, Facts
from lab.pages import Block, Grid, Input, Page, Speech, Text
from lab.session.rounds import CHAT, GUESS, RoundPlay, default_answers
from lab.texts import Texts, paragraphs


def input_for(field: Field, label: str, say: Texts) -> Input:
    options: tuple[tuple[str, str], ...] = ()
    if isinstance(field, Amount):
        hint = say(
            "hint.whole" if field.whole else "hint.stepped", least=field.least, most=field.highest, step=field.step
        )
    elif isinstance(field, Choice):
        hint = say("hint.choice")
        options = tuple(zip(field.options, field.option_labels or map(say.value, field.options), strict=True))
    else:
        hint = say("hint.words", longest=field.longest)
    return Input(field.key, label, f"{hint} {say('hint.optional')}" if field.optional else hint, field, options)


class Presenter:
    def __init__(
        self, design: Design, part_number: int, history: list[Facts], role: str, name: str, practice: bool = False
    ) -> None:
        self.design = design
        self.part_number = part_number
        self.part = design.parts[part_number - 1]
        self.say = design.part_texts[part_number - 1]
        self.history = history
        self.role = role  # in the first round
        self.name = name
        self.practice = practice
        self._told: set[str] = set()  # the facts in its history
        self._columns: list[str] = []
        self._heading = Grid((), ())
        self._rows: tuple[tuple[str, ...], ...] = ()
        self._rounds_shown = 0
        self._inputs: dict[str, Input] = {}  # the last of each name, without its label and cue
        self._past = Page(kind="waiting", title=self.title, instructions=self.instructions)

    @cached_property
    def title(self) -> str:
        return self.say("title") if "title" in self.say else self.part.rules.title()

    @cached_property
    def instructions(self) -> tuple[Block, ...]:
        say, game = self.say, self.part.rules
        rules = paragraphs(say("instructions", role=self.role)) if "instructions" in say else ()
        return (*rules, *game.rule_exhibits(say), *(() if game.personal else paragraphs(self._protocol())))

    def _protocol(self) -> str:
        say, part = self.say, self.part
        rounds = part.planned_rounds
        single = rounds == 1 and part.last_round == "known"
        lines = [
            say(
                "rules.one_round" if single else f"rules.{part.last_round}",
                rounds=rounds,
                percent=part.continue_chance * 100,
            )
        ]
        if not single and len(part.places) > 1:
            lines.append(say(f"rules.{part.matching}"))
        if len(set(part.places)) > 1:
            alternating = part.roles == "alternating" and not single
            lines.append(
                say("rules.alternating") if alternating else say("rules.own_role", role=say.word("role", self.role))
            )
        if len(part.places) > 2 and part.matching == "partner":
            lines.append(say("rules.own_name", name=self.name))
        extras = [
            say("rules.beliefs", prize=part.belief_prize) if part.beliefs else "",
            say("rules.chat", first_only=part.chat == "first_round") if part.chat != "off" else "",
        ]
        return "\n\n".join([" ".join(filter(None, lines)), *extras])

    def progress(self, round: int) -> str:
        say, part = self.say, self.part
        if self.practice:
            return say("page.practice", round=round, rounds=part.practice_rounds)
        lines = []
        if len(self.design.parts) > 1:
            lines.append(say("page.part", part=self.part_number, parts=len(self.design.parts)))
        if round and not part.rules.personal:
            known = part.last_round == "known"
            lines.append(
                say("page.round_of", round=round, rounds=part.planned_rounds)
                if known
                else say("page.round", round=round)
            )
        return " · ".join(lines)

    def page(self, **content: Any) -> Page:
        """A page with the rules and everything that this seat has learned so far."""
        return replace(self._past_page(), **content)

    def _past_page(self) -> Page:
        if self._rounds_shown < len(self.history) and not self.part.rules.personal:
            self._past = replace(self._past, history=self._history_grid(), result=self._result(self.history[-1]))
            self._rounds_shown = len(self.history)
        return self._past

    def waiting(self, round: int, partners: str = "", speech: Sequence[Block] = ()) -> Page:
        blocks = (*speech, Text(self.say("page.waiting"), "note"))
        return self.page(progress=self.progress(round), partners=partners, blocks=blocks)

    def speech(self, play: RoundPlay, own: int) -> list[Block]:
        if not play.said:
            return []
        say, heard = self.say, {own, *play.table.others(own)}
        return [
            Speech(
                say("page.you") if seat == own else say("page.player", name=play.table.name(seat)), words, seat == own
            )
            for seat, words in play.said
            if seat in heard
        ]

    def question(self, play: RoundPlay, ask: Ask, step: str, partners: str) -> Page:
        say, view = self.say, play.view(ask)
        first = ask.fields[0].name
        facts = {**ask.facts, "role": view.role, "name": view.name, "round": view.round}
        blocks = self.speech(play, ask.seat)
        if f"ask.{first}" in say:
            blocks += paragraphs(say(f"ask.{first}", **facts))
        if first != CHAT and not first.startswith(GUESS):
            blocks += self.part.rules.exhibits(view, say)
        return replace(
            self._past_page(),
            kind="chat" if first == CHAT else "decision",
            step=step,
            progress=self.progress(view.round),
            partners=partners,
            blocks=tuple(blocks),
            inputs=tuple([self._input(field, facts) for field in ask.fields]),
            button=say("button.send" if first == CHAT else "button.submit"),
        )

    def with_default_stated(self, page: Page) -> Page:
        defaults = default_answers(self.part, tuple(page.fields))
        note = Text(self.say("page.default", values=self.say.value(list(defaults.values()))), "note")
        return replace(page, blocks=(*page.blocks, note))

    def _input(self, field: Field, facts: Facts) -> Input:
        last, bare = self._inputs.get(field.name), replace(field, case="", cue=None)
        if last is None or last.field != bare:
            last = self._inputs[field.name] = input_for(bare, "", self.say)
        return Input(field.key, self._label(field, facts), last.hint, field, last.options)

    def _label(self, field: Field, facts: Facts) -> str:
        say = self.say
        if field.label:
            return field.label
        if field.name == CHAT:
            return say("chat.label")
        if field.name.startswith(GUESS) and f"label.{field.name}" not in say:
            about = facts[field.name]
            if about["option"] is None:
                return say("guess.amount", what=say.word("column", field.name.removeprefix(GUESS)))
            return say("guess.choice", option=say.value(about["option"]), many=about["many"])
        name = field.key if f"label.{field.key}" in say else field.name
        return say.word("label", name, **{**facts, "case": field.case, "cue": field.cue})

    def _history_grid(self) -> Grid:
        say, new, kept = self.say, self.history[self._rounds_shown :], self.part.rules.remembered() or 0
        if not all(map(self._told.issuperset, new)):
            self._choose_columns()
            self._rows, new = (), self.history
        rows = [
            tuple([say.word("role", past[key]) if key == "role" else say.value(past.get(key)) for key in self._columns])
            for past in new
        ]
        self._rows = (*self._rows, *rows)[-kept:]
        return Grid(self._heading.columns, self._rows, self._heading.caption)

    def _choose_columns(self) -> None:
        say = self.say
        told = dict.fromkeys(key for learned in self.history for key in learned)
        self._told = set(told)
        hidden = () if self.part.roles == "alternating" and len(set(self.part.places)) > 1 else ("role",)
        shown = [key for key in told if key not in hidden and f"column.{key}" in say]
        self._columns = sorted(shown, key=lambda column: {"payoff": 1, "bonus": 2}.get(column, 0))
        self._heading = Grid(tuple(say(f"column.{key}") for key in self._columns), (), say("station.history"))

    def _result(self, learned: Facts) -> str:
        say = self.say
        text = say.once("result" if "result" in say else "page.earned", learned)
        if "bonus" in learned:
            text = f"{text} {say('page.bonus', bonus=learned['bonus'])}"
        return say.once("page.result", {"round": learned["round"], "text": text})
