"""A study as its file states it."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, field_validator, model_validator

from lab.design.design import Design
from lab.points import Points
from lab.settings import Settings, setting, spelled
from lab.texts import flatten

MOST_CELLS = 5_000
MOST_SESSIONS = 1_000_000
MODEL = "seats.model"

Values = dict[str, Any]  # by path
Levels = list[Any] | dict[str, Values]  # a path's values, or named levels that set several paths
Results = Literal["cells", "agent_trust", "networks", "say_and_do", "groups", "conventions"]


def spelled_path(path: str) -> str:
    keys = path.strip().split(".")
    own_from = next((index + 1 for index, key in enumerate(keys) if spelled(key) == "texts"), len(keys))
    return ".".join([*map(spelled, keys[:own_from]), *keys[own_from:]])


def _paths(values: Any) -> Any:
    return {spelled_path(path): each for path, each in flatten(values).items()} if isinstance(values, dict) else values


def _factors(written: Any) -> Any:
    if not isinstance(written, dict):
        raise ValueError('must be a table, such as [factors] with the line "seats.temperature" = [0.0, 1.0]')
    factors: dict[str, Levels] = {}
    for key, value in written.items():
        found = {key: _named_levels(key, value)} if _names_levels(key, value) else _paths({key: value})
        for name, levels in found.items():
            if name in factors:
                raise ValueError(f"{name} is given twice; remove one")
            factors[name] = levels if isinstance(levels, list | dict) else [levels]
            _check_levels(name, factors[name])
    return factors


def _names_levels(key: str, value: Any) -> bool:
    """TOML reads seats.model without quotes as a table too."""
    if not isinstance(value, dict):
        return False
    if spelled(key) not in Design.model_fields:
        return True
    if not all(isinstance(level, dict) for level in value.values()):
        return False
    return all(spelled(path.split(".")[0]) in Design.model_fields for level in value.values() for path in level)


def _named_levels(name: str, levels: dict[str, Any]) -> dict[str, Values]:
    for level, values in levels.items():
        if not isinstance(values, dict):
            raise ValueError(
                f'{name}.{level} must be a table of paths, such as {level} = {{ "parts.rounds" = 5 }}; '
                "or, if it is meant as a path, begin it with parts or seats"
            )
    return {level: _paths(values) for level, values in levels.items()}


def _check_levels(name: str, levels: Levels) -> None:
    if not levels:
        raise ValueError(f"{name} has no levels; give at least one, or remove it")
    if len(levels) > MOST_CELLS:
        raise ValueError(f"{name} has more than {MOST_CELLS:,} levels, the most cells that a study may have")
    if isinstance(levels, list):
        seen = set()
        for level in levels:
            key = repr(level) if isinstance(level, list | dict) else level
            if key in seen:
                raise ValueError(f"{name} lists {level} twice; remove one, and use repeats for more sessions")
            seen.add(key)


def _design(design: Any) -> Any:
    if design is not None and not isinstance(design, dict):
        raise ValueError('must name a design file, such as "trust.toml", or be a table that holds the design')
    return design


Factors = Annotated[dict[str, Levels], BeforeValidator(_factors)]
Paths = Annotated[Values, BeforeValidator(_paths)]
DesignData = Annotated[dict[str, Any] | None, BeforeValidator(_design)]


class Quick(Settings):
    """What a small trial run changes."""

    repeats: int | None = setting(None, "Repeats", ge=1, le=MOST_SESSIONS)
    set: Paths = setting({}, "Settings")
    factors: Factors = setting({}, "Factors")


class Arm(Settings):
    name: str = setting(..., "Name", min_length=1, max_length=100)
    design: DesignData = setting(None, "Design", "In place of the study's.")
    set: Paths = setting({}, "Settings")
    factors: Factors = setting({}, "Factors", "Crossed with the study's.")
    repeats: int | None = setting(None, "Repeats", ge=1, le=MOST_SESSIONS)
    mixed_models: bool = setting(False, "Mixed models", "The study's models share the table, in equal numbers.")
    quick: Quick = setting({}, "Quick size")


class Study(Settings):
    title: str = setting("", "Title", max_length=200)
    description: str = setting("", "Description", max_length=2000)
    design: DesignData = setting(None, "Design")
    set: Paths = setting({}, "Settings", "For every cell.")
    factors: Factors = setting({}, "Factors")
    arms: list[Arm] = setting([], "Arms", max_length=200)
    repeats: int = setting(1, "Repeats", "Sessions in each cell.", ge=1, le=MOST_SESSIONS)
    seed: int | None = setting(None, "Seed", "Empty: the design's, or a new one.", ge=0, lt=2**63, advanced=True)
    matched_personas: bool = setting(
        False, "Matched personas", "A repeat has the same personas in every cell.", advanced=True
    )
    cost_cap: Points | None = setting(
        None, "Cost cap", "The study stops when its calls have cost this much.", advanced=True
    )
    results: Results = setting("cells", "Results page")
    differences: list[str] = setting([], "Differences", "From the published set-up, for the results page.")
    quick: Quick = setting({}, "Quick size")

    @field_validator("arms")
    @classmethod
    def _have_own_names(cls, arms: list[Arm]) -> list[Arm]:
        if len({arm.name for arm in arms}) < len(arms):
            raise ValueError("each needs a name of its own")
        return arms

    @model_validator(mode="after")
    def _has_a_design(self) -> Self:
        if self.design is None and (not self.arms or any(arm.design is None for arm in self.arms)):
            raise ValueError('design: is missing; add a line such as design = "trust.toml" above [factors]')
        return self

    @property
    def written(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def all_factors(self) -> dict[str, Levels]:
        return self.factors | {name: levels for arm in self.arms for name, levels in arm.factors.items()}

    def at_quick_size(self) -> Self:
        def shrunk(whole: Arm | Study, repeats: int | None) -> dict[str, Any]:
            quick = whole.quick
            changes = {"set": whole.set | quick.set, "factors": whole.factors | quick.factors, "quick": Quick()}
            return changes | {"repeats": quick.repeats or repeats}

        arms = [arm.model_copy(update=shrunk(arm, None)) for arm in self.arms]
        title = f"{self.title[:190] or 'Study'} (quick)"
        trial = "This is the quick size: a trial with fewer sessions, and often smaller games and no stated reasoning."
        changes = {"arms": arms, "title": title, "differences": [trial, *self.differences]}
        return self.model_copy(update=shrunk(self, 1) | changes)

    def with_models(self, models: Sequence[str]) -> Self:
        chosen = {MODEL: list(dict.fromkeys(models))}
        quick = self.quick.model_copy(update={"factors": {k: v for k, v in self.quick.factors.items() if k != MODEL}})
        return self.model_copy(update={"factors": self.factors | chosen, "quick": quick})
