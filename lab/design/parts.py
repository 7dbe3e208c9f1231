"""A part: one game, with the protocol by which it is played."""

from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import ConfigDict, field_validator, model_serializer, model_validator

from lab.games.game import Game
from lab.games.registry import game_class
from lab.points import Points, Share, SignedPoints
from lab.settings import Settings, setting, spelled
from lab.templates import TemplateText
from lab.texts import flatten

MOST_PARTS = 100
MOST_ROUNDS = 10_000


class Part(Settings):
    """The keys that are not listed here are the game's parameters."""

    model_config = ConfigDict(extra="allow")

    game: str = setting("trust", "Game")
    rounds: int | None = setting(None, "Rounds", ge=1, le=MOST_ROUNDS)
    matching: Literal["partner", "stranger", "perfect_stranger"] = setting(
        "partner",
        "Matching",
        labels={
            "partner": "The same partners",
            "stranger": "New partners each round",
            "perfect_stranger": "Never the same partner twice",
        },
    )
    roles: Literal["fixed", "alternating"] = setting("fixed", "Roles", advanced=True)
    last_round: Literal["known", "hidden", "random"] = setting("known", "Last round", advanced=True)
    continue_chance: Share = setting(
        0.9, "Chance of another round", "With a random last round, after the rounds above.", advanced=True
    )
    time_limit: int | None = setting(None, "Seconds for a decision", ge=1, le=86_400, advanced=True)
    defaults: dict[str, SignedPoints | str] = setting(
        {}, "Default moves", "By field. Otherwise the lowest amount or the last option.", advanced=True
    )
    quiz: bool = setting(True, "Comprehension quiz", advanced=True)
    practice_rounds: int = setting(0, "Practice rounds", "Unpaid, against a random bot.", ge=0, le=20, advanced=True)
    beliefs: bool = setting(False, "Ask for beliefs", "Each player guesses the others' moves.", advanced=True)
    belief_prize: Points = setting(2, "Points for an exact guess", advanced=True)
    chat: Literal["off", "first_round", "every_round"] = setting("off", "Chat", advanced=True)
    chat_turns: int = setting(2, "Messages each", "In one chat.", ge=1, le=20, advanced=True)
    instructions: TemplateText = setting(
        "", "Own instructions", "In place of the game's. {{ endowment }} gives a value.", advanced=True, multiline=True
    )
    texts: dict[str, TemplateText] = setting({}, "Own texts", "Any other text of this part, by key.", advanced=True)

    _from_room: tuple[str, ...] = ()  # parameters that the experimenter left empty

    @cached_property
    def rules(self) -> Game:
        return game_class(self.game).model_validate(self.model_extra)

    @cached_property
    def planned_rounds(self) -> int:
        return self.rounds or self.rules.default_rounds

    @cached_property
    def places(self) -> tuple[str, ...]:
        return self.rules.roles()

    @property
    def least_table(self) -> int:
        """The size of a table, before it grows with the room."""
        return len((Part(**self.model_dump(exclude_unset=True)) if self._from_room else self).places)

    def in_room(self, seats: int) -> Part:
        if not (parameters := self.rules.for_room(seats)):
            return self
        part = Part(**self.model_dump(exclude_unset=True) | parameters)
        part._from_room = tuple(parameters)
        return part

    @property
    def from_room(self) -> dict[str, Any]:
        return {name: getattr(self.rules, name) for name in self._from_room}

    @field_validator("game")
    @classmethod
    def _is_known(cls, game: str) -> str:
        return game_class(spelled(game)).name

    @field_validator("chat", mode="before")
    @classmethod
    def _on_or_off(cls, chat: Any) -> Any:
        return ("every_round" if chat else "off") if isinstance(chat, bool) else chat

    @field_validator("texts", mode="before")
    @classmethod
    def _dotted(cls, texts: Any) -> Any:
        return flatten(texts) if isinstance(texts, dict) else texts

    @model_validator(mode="after")
    def _suits_its_game(self) -> Self:
        if self.rules.stays_together and self.matching != "partner":
            raise ValueError(f'{self.game} keeps its table together; set matching = "partner"')
        opening, unsuited = self.rules.opening_rounds(), self.rules.unsuited()
        for key, rounds in (("rounds", self.planned_rounds), ("practice_rounds", self.practice_rounds)):
            if 0 < rounds <= opening:
                raise ValueError(f"{key} must be more than {opening}, since nobody has a choice until then")
        if len(self.places) == 1 and (self.beliefs or self.chat != "off"):
            raise ValueError(f"{self.game} is played alone; turn beliefs and chat off")
        if self.rules.personal and self.practice_rounds:
            raise ValueError(f"{self.game} has nothing to practise; set practice_rounds = 0")
        if self.beliefs and "beliefs" in unsuited:
            raise ValueError(f"{self.game} {unsuited['beliefs']}; set beliefs = false")
        if self.roles == "alternating" and "alternating" in unsuited:
            raise ValueError(f'{self.game} {unsuited["alternating"]}; set roles = "fixed"')
        if self.last_round == "random" and self.continue_chance > Fraction(99, 100):
            raise ValueError("continue_chance must be at most 0.99, or the part might never end")
        if self.last_round == "random" and self.matching == "perfect_stranger":
            raise ValueError("a random last round could run out of new partners; use stranger matching")
        return self

    @model_serializer(mode="wrap")
    def _with_parameters(self, dump: Any, info: Any) -> dict[str, Any]:
        """A stored design holds the game's defaults too, so that it reads the same if they change."""
        own = {key: value for key, value in dump(self).items() if key in Part.model_fields}
        if not info.exclude_unset:
            own["rounds"] = self.planned_rounds
            return own | self.rules.model_dump(mode="json")
        return own | self.rules.model_dump(mode="json", exclude_unset=True, exclude=set(self._from_room))
