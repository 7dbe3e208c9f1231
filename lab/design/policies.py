"""How a session treats its people: consent, disclosure, the quiz, dropouts and money."""

from fractions import Fraction
from functools import cached_property
from typing import Literal, Self

from pydantic import field_validator, model_validator
lazy from babel.numbers import get_currency_precision

from lab.design.seats import Substitute
from lab.points import Points, PositivePoints
from lab.settings import Settings, setting

LONGEST_TEXT = 20_000
AfterLeaving = Literal["default", "substitute", "end_table"]


class Consent(Settings):
    text: str = setting(
        "",
        "Consent text",
        "Your lab's own. Leave it empty if you ask on paper.",
        multiline=True,
        max_length=LONGEST_TEXT,
    )


class Disclosure(Settings):
    partners: Literal["labelled", "unlabelled", "cover_story"] = setting(
        "labelled",
        "What people are told",
        labels={
            "labelled": "Which partners are AI",
            "unlabelled": "That a partner may be an AI",
            "cover_story": "A cover story (deception)",
        },
    )
    cover_story: str = setting(
        "", "Cover story", "It forces a debrief and is flagged in the export.", advanced=True, max_length=2000
    )
    pace_seconds: float = setting(
        6,
        "Typical seconds for a move",
        "Unlabelled agents wait about this long, until the room's own times are known.",
        gt=0,
        le=600,
        advanced=True,
    )
    debrief: str = setting("", "Debrief text", multiline=True, max_length=LONGEST_TEXT, advanced=True)

    @model_validator(mode="after")
    def _story_is_chosen(self) -> Self:
        if (self.partners == "cover_story") != bool(self.cover_story):
            raise ValueError('a cover story needs both partners = "cover_story" and the text cover_story')
        return self


class Quiz(Settings):
    attempts: int = setting(3, "Attempts", ge=1, le=20)
    on_failure: Literal["explain", "exclude"] = setting(
        "explain", "After the last attempt", labels={"explain": "Show the answers and go on", "exclude": "Leave"}
    )


class Dropouts(Settings):
    policy: Literal["wait", "default", "substitute", "end_table"] = setting(
        "wait",
        "When time runs out or someone leaves",
        labels={
            "wait": "Wait for the experimenter",
            "default": "Enter the default move",
            "substitute": "A substitute takes the seat",
            "end_table": "End that table",
        },
    )
    substitute: Substitute = setting({"player": "bot", "strategy": "conditional_cooperator"}, "Substitute")
    page_limit: int | None = setting(
        None, "Seconds for other pages", "Instructions, quizzes and surveys.", ge=1, le=86_400, advanced=True
    )

    @property
    def after_leaving(self) -> AfterLeaving:
        return "end_table" if self.policy == "wait" else self.policy


class Payment(Settings):
    currency: str = setting("USD", "Currency", suggestions=["USD", "EUR", "GBP", "CHF", "CNY"])
    rate: Points = setting(0.1, "Money for a point")
    show_up_fee: Points = setting(5, "Show-up fee")
    rounds: Literal["all", "random"] = setting(
        "all", "Rounds paid", labels={"all": "All", "random": "One of each part, drawn at random"}
    )
    round_to: PositivePoints | None = setting(
        None, "Round the total to", "Empty: the currency's smallest unit.", advanced=True
    )
    rounding: Literal["up", "nearest"] = setting("up", "Rounding", advanced=True)
    dropouts_keep_earnings: bool = setting(True, "Who leaves keeps what they earned", advanced=True)
    lost_round_points: Points | None = setting(
        None,
        "Points for a lost round",
        "When a partner left. Empty: the person's own average, or a middling round's.",
        advanced=True,
    )
    agent_earnings: Literal["nobody", "participants", "recipient"] = setting(
        "nobody",
        "Agents' earnings go to",
        labels={"nobody": "Nobody", "participants": "The participants, in equal shares", "recipient": "The recipient"},
    )
    recipient: str = setting("", "Recipient", "For example a charity.", max_length=200, advanced=True)

    @cached_property
    def unit(self) -> Fraction:
        return self.round_to or Fraction(1, 10 ** get_currency_precision(self.currency))

    @field_validator("currency")
    @classmethod
    def _is_a_code(cls, currency: str) -> str:
        if not (len(currency) == 3 and currency.isascii() and currency.isalpha()):
            raise ValueError("must be a three-letter code, such as EUR")
        return currency.upper()

    @model_validator(mode="after")
    def _is_payable(self) -> Self:
        if self.agent_earnings == "recipient" and not self.recipient:
            raise ValueError("name the recipient of the agents' earnings")
        if self.round_to and (self.round_to * 10_000).denominator != 1:
            raise ValueError("round_to may have at most four decimal places")
        return self


class Failures(Settings):
    fallback: Literal["none", "default", "random"] = setting(
        "none",
        "When a model gives no valid move",
        labels={
            "none": "Ask the experimenter, or stop",
            "default": "Enter the default move, marked as a fallback",
            "random": "Enter a random move, marked as a fallback",
        },
    )
    cost_cap: Points | None = setting(None, "Cost cap", "The session pauses when its calls have cost this much.")
