"""What a seat can be asked. A field is declared once; its widget, schema, check and stored value follow from it."""

import re
import unicodedata
from fractions import Fraction
from random import Random
from typing import Any

from msgspec import Struct

from lab.points import decimal_text, exact, plain, whole

Value = Fraction | str
Answers = dict[str, Value]  # by the field's key

_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_MOST_LISTED = 101


class _Named(Struct, frozen=True, omit_defaults=True):
    name: str


class _Field(_Named, frozen=True, kw_only=True):
    case: str = ""  # tells apart fields of one name in a round: a condition, a probability, a target or an item
    cue: Fraction | None = None  # the number that the answer responds to, which the seat knows
    label: str = ""  # wording given by the experimenter, in place of the game's `label.NAME` text
    optional: bool = False  # may be left empty, and is then ""

    @property
    def key(self) -> str:
        return f"{self.name}_{self.case}" if self.case else self.name


class Amount(_Field, frozen=True, tag="amount"):
    most: Fraction
    least: Fraction = Fraction(0)
    step: Fraction = Fraction(1)

    @property
    def steps(self) -> int:
        if self.whole:
            return self.most.numerator // self.most.denominator - self.least.numerator
        return (self.most - self.least) // self.step

    @property
    def highest(self) -> Fraction:
        return self.at(self.steps)

    @property
    def whole(self) -> bool:
        return self.step.as_integer_ratio() == (1, 1) and self.least.denominator == 1

    @property
    def only(self) -> Value | None:
        """The answer, when there is nothing to choose."""
        return Fraction(self.least) if self.steps < 1 else None

    @property
    def requirement(self) -> str:
        span = f"from {decimal_text(self.least)} to {decimal_text(self.highest)}"
        return f"a whole number {span}" if self.whole else f"a number {span} in steps of {decimal_text(self.step)}"

    def at(self, steps: int) -> Fraction:
        return whole(self.least.numerator + steps) if self.whole else Fraction(self.least + self.step * steps)

    def parse(self, raw: object) -> Value:
        if isinstance(raw, str):
            raw = unicodedata.normalize("NFKC", raw).strip().replace(",", ".")
            if _THOUSANDS.fullmatch(raw) and int(raw.replace(".", "")) <= self.most:
                raise ValueError("could be read as thousands or as decimals")
        number = exact(raw)
        if not self.least <= number <= self.most or not self._on_step(number):
            raise ValueError("is out of range")
        return number

    def _on_step(self, number: Fraction) -> bool:
        return number.denominator == 1 if self.whole else not (number - self.least) % self.step

    def schema(self) -> dict[str, Any]:
        if self.whole:
            return {"type": "integer", "minimum": int(self.least), "maximum": int(self.highest)}
        if self.steps < _MOST_LISTED:
            return {"type": "number", "enum": [plain(self.at(n)) for n in range(self.steps + 1)]}
        return {"type": "number", "minimum": float(self.least), "maximum": float(self.highest)}

    def draw(self, chance: Random) -> Value:
        return self.at(chance.randint(0, self.steps))

    def number(self, value: Value) -> float | None:
        return None if isinstance(value, str) else float(value)


class Choice(_Field, frozen=True, tag="choice"):
    """The first option is the one that plots count: cooperate, trust, accept. Whole numbers count as themselves."""

    options: tuple[str, ...]
    option_labels: tuple[str, ...] = ()  # in place of the game's `option.VALUE` texts
    only: str | None = None  # the rules leave no choice this time
    counted: str = ""  # the option that plots count, where the order is shuffled

    @property
    def first(self) -> str:
        return self.counted or self.options[0]

    @property
    def requirement(self) -> str:
        return "one of " + ", ".join(f'"{option}"' for option in self.options)

    @property
    def numeric(self) -> bool:
        return all(option.isdecimal() for option in self.options)

    def parse(self, raw: object) -> Value:
        text = str(raw).strip()
        if text in self.options:
            return text
        matches = [option for option in self.options if option.casefold() == text.casefold()]
        if len(matches) != 1 or raw is None:
            raise ValueError("is not an option")
        return matches[0]

    def schema(self) -> dict[str, Any]:
        if self.numeric:
            return {"type": "integer", "enum": [int(option) for option in self.options]}
        return {"type": "string", "enum": list(self.options)}

    def draw(self, chance: Random) -> Value:
        return chance.choice(self.options)

    def number(self, value: Value) -> float | None:
        if value == "":
            return None
        return float(value) if self.numeric and not self.counted else float(value == self.first)


class Words(_Field, frozen=True, tag="words"):
    longest: int = 500

    @property
    def only(self) -> None:
        return None

    @property
    def requirement(self) -> str:
        return f"text of at most {self.longest} characters"

    def parse(self, raw: object) -> Value:
        if not isinstance(raw, str) or len(raw) > self.longest:
            raise ValueError("is not text, or is too long")
        # Control characters and lone surrogates have no place in a page, a prompt or a spreadsheet.
        return "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in raw).strip()

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "maxLength": self.longest}

    def draw(self, chance: Random) -> Value:
        return ""

    def number(self, value: Value) -> None:
        return None


Field = Amount | Choice | Words


class InvalidAnswers(ValueError):
    def __init__(self, fields: list[Field]) -> None:
        super().__init__("; ".join(f'"{field.key}" must be {field.requirement}' for field in fields))
        self.keys = [field.key for field in fields]


def read_answers(fields: tuple[Field, ...] | list[Field], raw: dict[str, Any]) -> Answers:
    """Check what a person or a model gave. Nothing is repaired: one bad value refuses the whole answer."""
    answers: Answers = {}
    invalid = []
    for field in fields:
        given = raw.get(field.key)
        if given is None or (isinstance(given, str) and not given.strip()):
            if field.optional:
                answers[field.key] = ""
            else:
                invalid.append(field)
            continue
        try:
            answers[field.key] = field.parse(given)
        except ValueError:
            invalid.append(field)
    if invalid:
        raise InvalidAnswers(invalid)
    return answers
