"""A condition is a game under one set of rules. Only what was played in the same condition is compared."""

import json
import zlib
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from lab.design.parts import Part
from lab.games.game import GUESS, Measure

RETURN_RATIO = Measure("return_ratio", "Return ratio", "share of what was received", Fraction(1), origin="note")
_TITLES = {"prisoners_dilemma": "Prisoner's dilemma", "map_trust": "MAP trust"}
_LONGEST_VALUE = 60


@dataclass(frozen=True)
class Condition:
    part: Part
    variation: str  # the parameters in which it differs from others of its game that were read

    @property
    def game(self) -> str:
        return self.part.game

    @property
    def title(self) -> str:
        return game_title(self.game)

    @property
    def label(self) -> str:
        return f"{self.title} ({self.variation})" if self.variation else self.title

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return parameters_of(self.part)

    @cached_property
    def measures(self) -> dict[str, Measure]:
        measures = {measure.name: measure for measure in self.part.rules.measures()}
        guesses = {
            GUESS + name: Measure(GUESS + name, f"Guess: {each.label}", "percent" if each.most == 1 else each.unit)
            for name, each in measures.items()
            if each.origin == "field"
        }
        if self.game == "trust":
            measures.setdefault(RETURN_RATIO.name, RETURN_RATIO)
        return measures | guesses


def game_title(game: str) -> str:
    """The experimenter's name for it: the title that players see is kept neutral."""
    return _TITLES.get(game) or game.replace("_", " ").capitalize()


def parameters_of(part: Part) -> dict[str, Any]:
    """The game's own, and what else changes its incentives."""
    parameters = part.rules.model_dump(mode="json") | {"rounds": part.planned_rounds, "chat": part.chat}
    if part.planned_rounds > 1 or part.last_round == "random":
        parameters |= {"matching": part.matching, "roles": part.roles, "last_round": part.last_round}
    if part.last_round == "random":
        parameters["continue_chance"] = float(part.continue_chance)
    return parameters


def conditions_of[Key: Hashable](parts: Mapping[Key, Part]) -> dict[Key, Condition]:
    """Parts with the same rules get the same condition."""
    keys = {key: (part.game, json.dumps(parameters_of(part), sort_keys=True)) for key, part in parts.items()}
    by_game: dict[str, list[dict[str, Any]]] = defaultdict(list)
    distinct = {rules: parts[key] for key, rules in keys.items()}
    for game, parameters in distinct:
        by_game[game].append(json.loads(parameters))
    varying = {
        game: {name for each in played for name in each if len({str(p[name]) for p in played if name in p}) > 1}
        for game, played in by_game.items()
    }
    conditions = {}
    for rules, part in distinct.items():
        own = {name: value for name, value in parameters_of(part).items() if name in varying[part.game]}
        conditions[rules] = Condition(part, ", ".join(worded(name, value) for name, value in own.items()))
    return {key: conditions[rules] for key, rules in keys.items()}


def worded(name: str, value: Any) -> str:
    name = name.replace("_", " ")
    if value in ("", None, []) or value is False:
        return f"no {name}"
    items = value if isinstance(value, list) else [value]
    text = "; ".join(f"{each:.12g}" if isinstance(each, float) else str(each).replace("_", " ") for each in items)
    if len(text) > _LONGEST_VALUE:
        text = f"#{zlib.crc32(text.encode()):08x}"
    return name if value is True else f"{name} {text}"
