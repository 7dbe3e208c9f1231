"""A game is its parameters, its questions and its payoffs. It has no clock, disk, network or window."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Literal, Self

from lab.fields import Amount, Choice, Field, Value
from lab.games.table import Facts, Round, Table
from lab.pages import Block
from lab.settings import Settings
from lab.texts import Texts, flatten, shipped

GUESS = "guess_"  # begins the name of a field that guesses another
_LEAST = "_least_kindness"


@dataclass(frozen=True, slots=True)
class Measure:
    """Something to plot and compare. A game's first measure is its main outcome."""

    name: str
    label: str
    unit: str = "points"
    most: Fraction | None = None  # the top of its scale
    cue: str = ""  # the label of the field's cue, which gives a response curve
    origin: Literal["field", "note", "table"] = "field"  # a decision, `table.note` or `table.publish`

    @classmethod
    def share(cls, name: str, label: str, **details: Any) -> Self:
        """A rate from 0 to 1, such as how often a choice's first option is taken."""
        return cls(name, label, "share", Fraction(1), **details)


@dataclass(frozen=True, slots=True)
class Question:
    """A quiz question with the text `quiz.NAME`. With options, the answer is one of them."""

    name: str
    answer: Value
    facts: Facts
    options: tuple[str, ...] = ()


def example_of(amount: Amount, share: Fraction) -> Fraction:
    """A move for a quiz: about this share of the most, and more than nothing."""
    return amount.at(max(1, int(amount.steps * share)))


@dataclass(slots=True)
class View:
    """All that one seat may know now."""

    game: Game
    role: str
    name: str  # its letter at the table
    round: int
    fields: tuple[Field, ...]
    facts: Facts
    history: Sequence[Facts]  # what it was told after each earlier round, with `round`, `role` and `payoff`

    def least_kindness(self) -> Fraction:
        """The least that this seat has met in any earlier round. A round keeps the answer, so none is read twice."""
        least = Fraction(1)
        for past in reversed(self.history):
            if _LEAST in past:
                least = min(least, past[_LEAST])
                break
            if (met := self.game.kindness_in(past)) is not None:
                least = min(least, met)
        if self.history:
            self.history[-1][_LEAST] = least
        return least


class Game(Settings):
    name: ClassVar[str]
    citation: ClassVar[str] = ""
    default_rounds: ClassVar[int] = 1
    stays_together: ClassVar[bool] = False  # uses `table.state`, so it cannot be rematched
    personal: ClassVar[bool] = False  # a questionnaire: unpaid, and its answers are stored apart from moves
    texts: ClassVar[Mapping[str, Any]] = {}  # for a game in one file; shipped games use assets/texts/
    family: ClassVar[str] = ""  # a file of shipped texts that several games share
    idle_roles: ClassVar[tuple[str, ...]] = ()  # with no choice to make, so people get them last
    sanctions: ClassVar[tuple[str, ...]] = ()  # fields whose unkind move gains nothing, such as a rejection

    def roles(self) -> tuple[str, ...]:
        """The role at each place of a table, which also gives the table's size."""
        return ("player", "player")

    def unsuited(self) -> dict[str, str]:
        """Why it cannot be played with "beliefs", "alternating" roles or "people". Each reason follows its name."""
        return {}

    def remembered(self) -> int | None:
        """How many of its last rounds a seat is shown. None shows all."""
        return None

    def opening_rounds(self) -> int:
        """How many first rounds play themselves, with every move forced."""
        return 0

    def pairs_off(self) -> bool:
        """Partners are drawn within the table in every round, so a seat does not get to know them by letter."""
        return False

    def for_room(self, seats: int) -> Facts:
        """Values for parameters that were left empty, given that up to `seats` seats can share a table."""
        return {}

    def arrange(self, table: Table) -> None:
        """Say who meets whom in this round. It comes before the chat, so that nobody else is heard or labelled."""

    def play_round(self, table: Table) -> Round:
        """Yield questions, tell the seats what they learn, and return each seat's payoff."""
        raise NotImplementedError

    def measures(self) -> list[Measure]:
        return []

    def quiz(self) -> list[Question]:
        return []

    def rule_exhibits(self, say: Texts) -> list[Block]:
        """Tables that belong to the instructions."""
        return []

    def exhibits(self, view: View, say: Texts) -> list[Block]:
        """Tables or graphs that belong to a question. Build them from the view alone."""
        return []

    def kindness(self, view: View, field: Field) -> Fraction | None:
        """How kind the others just were to this seat, from 0 to 1, or None before any sign. Bots respond to it."""
        return next((met for met in map(self.kindness_in, reversed(view.history)) if met is not None), None)

    def kindness_in(self, past: Facts) -> Fraction | None:
        """How kind the others were in one round of a seat's history, or None if it gave no sign."""
        return None

    def convention(self, view: View, field: Field) -> Value | None:
        """Where moves are neither kind nor unkind, the one that a bot makes to fit in."""
        return None

    def move_for(self, field: Field, kindness: Fraction) -> Value:
        """The move that is this kind, for bots."""
        if isinstance(field, Amount):
            return field.at(round(field.steps * kindness))
        if isinstance(field, Choice):
            return field.options[0 if 2 * kindness >= 1 else -1]
        return ""

    def wording_facts(self) -> Facts:
        """Values for the texts that follow from the parameters."""
        return {}

    def wording(self, language: str, *overrides: Mapping[str, str]) -> Texts:
        """The game's texts, with its parameters at hand in each."""
        own = {key: text.strip() for key, text in flatten(self.texts).items()}
        facts = dict(self) | {"table_size": len(self.roles())} | self.wording_facts()
        shared = shipped(language, self.family) if self.family else {}
        return Texts(language, own, shared, shipped(language, self.name), *overrides, facts=facts)

    @classmethod
    def title(cls) -> str:
        return shipped("en", cls.name).get("title") or cls.texts.get("title") or cls.name.replace("_", " ").capitalize()
