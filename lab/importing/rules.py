"""The game that a file is read as."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from lab.design.parts import Part
from lab.design.problems import describe
from lab.errors import UserError
from lab.session.asked import Asked, asked_fields
from lab.settings import spelled

Key = tuple[str, str]  # a field's name and case


@dataclass
class Rules:
    part: Part

    @classmethod
    def of(cls, game: str, params: dict[str, Any]) -> Rules:
        try:
            given = {spelled(name): _typed(value) for name, value in params.items()}
            part = Part.model_validate(given | {"game": game, "quiz": False, "chat": "off"})
        except ValidationError as error:
            raise UserError(describe(error)) from None
        if part.rules.personal:
            raise UserError("Only the moves of a game can be imported, not a questionnaire.")
        return cls(part)

    def changed(self, **params: Any) -> Rules:
        return Rules.of(self.part.game, self.part.model_dump(mode="json", exclude_unset=True) | params)

    @cached_property
    def asked(self) -> dict[str, Asked]:
        return asked_fields(self.part)

    @cached_property
    def keys(self) -> dict[str, Key]:
        """By the name that a column is mapped to."""
        return {
            f"{name}_{case}" if case else name: (name, case)
            for name, asked in self.asked.items()
            for case in asked.cases
        }

    @cached_property
    def owners(self) -> dict[str, int]:
        """The place at the table that answers a field, for the fields that only one place answers."""
        places = self.part.places
        found = {name: [n for n, role in enumerate(places) if role in each.roles] for name, each in self.asked.items()}
        return {name: owners[0] for name, owners in found.items() if len(owners) == 1}

    @cached_property
    def silent_roles(self) -> set[str]:
        return set(self.part.places).difference(*(asked.roles for asked in self.asked.values()))


def _typed(value: Any) -> Any:
    """A list or a table is written as in a design file."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {value}")["value"]
    return value
