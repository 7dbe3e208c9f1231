"""The design as a whole. It holds no address, no key and no code, so it can be shared."""

import hashlib
import json
from collections import Counter
from functools import cached_property
from math import gcd, lcm
from typing import Any, Literal, Self

from pydantic import ValidationError, field_validator, model_validator

from lab.design.agents import AgentSettings
from lab.design.parts import MOST_PARTS, Part
from lab.design.paths import with_values
from lab.design.plan import AnalysisPlan
from lab.design.policies import Consent, Disclosure, Dropouts, Failures, Payment, Quiz
from lab.design.problems import describe
from lab.design.seats import MOST_SEATS, AgentSeats, HumanSeats, Seats
from lab.personas.persona import Persona
from lab.settings import Settings, setting
from lab.templates import TemplateText
from lab.texts import LANGUAGE_NAMES, Language, Texts, flatten


class Treatment(Settings):
    name: str = setting(..., "Name", min_length=1, max_length=100)
    set: dict[str, Any] = setting({}, "Settings", "Paths into the design, such as seats.instruction.")

    @field_validator("set", mode="before")
    @classmethod
    def _dotted(cls, values: Any) -> Any:
        return flatten(values) if isinstance(values, dict) else values


class Design(Settings):
    title: str = setting("Untitled", "Title", max_length=200)
    description: str = setting("", "Description", multiline=True, max_length=2000, advanced=True)
    seed: int | None = setting(
        None, "Seed", "Leave it empty, so that each session draws its own.", ge=0, lt=2**63, advanced=True
    )
    language: Language = setting("en", "Language", "Other than English, model-translated.", labels=LANGUAGE_NAMES)
    seating: Literal["mixed", "separate", "random", "listed"] = setting(
        "mixed",
        "Seating",
        labels={
            "mixed": "The same mix at each table",
            "separate": "Each kind of player at its own tables",
            "random": "At random",
            "listed": "In the order listed",
        },
    )
    matching_group: int | None = setting(
        None, "Seats in a matching group", "Empty: one table, or all seats if partners change.", ge=1, advanced=True
    )
    exit_survey: bool = setting(True, "Exit survey")
    parts: list[Part] = setting([{}], "Parts", min_length=1, max_length=MOST_PARTS)
    seats: list[Seats] = setting([], "Seats", max_length=MOST_SEATS)
    treatments: list[Treatment] = setting([], "Treatments", max_length=64)
    personas: list[Persona] = setting([], "Personas", "Who the agents are told that they are.", max_length=10_000)
    consent: Consent = setting({}, "Consent")
    disclosure: Disclosure = setting({}, "Disclosure")
    quiz: Quiz = setting({}, "Quiz")
    dropouts: Dropouts = setting({}, "Time limits and dropouts")
    payment: Payment = setting({}, "Payment")
    failures: Failures = setting({}, "Model failures and cost")
    analysis: AnalysisPlan = setting({}, "Analysis plan")
    texts: dict[str, TemplateText] = setting({}, "Own texts", "Any shipped text, by key.", advanced=True)

    @field_validator("texts", mode="before")
    @classmethod
    def _dotted(cls, texts: Any) -> Any:
        return flatten(texts) if isinstance(texts, dict) else texts

    @field_validator("seats")
    @classmethod
    def _one_table_by_default(cls, seats: list[Seats], info: Any) -> list[Seats]:
        if seats or "parts" not in info.data:
            return seats
        agents = lcm(*(len(part.places) for part in info.data["parts"])) - 1
        return [HumanSeats(), AgentSeats(count=agents)] if agents else [HumanSeats()]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        room = self._largest_table()
        self.parts[:] = [part.in_room(room) for part in self.parts]
        self._check_sizes()
        self._check_roles()
        for number, part in enumerate(self.parts, 1):
            if self.human_seats and (reason := part.rules.unsuited().get("people")):
                raise ValueError(f"parts.{number}: {part.game} {reason}")
        self.analysis.check(self.parts)
        if len(self.variants) < len(self.treatments):
            raise ValueError("treatments: each needs a name of its own")
        payments = [variant.payment for variant in self.variants.values()]
        if len({each.currency for each in payments if each.agent_earnings != "nobody"}) > 1:
            raise ValueError("treatments: the agents' earnings are added up, so they need one currency")
        return self

    def _largest_table(self) -> int:
        """It leaves each treatment a table, and with separate seating each kind of player."""
        kinds = Counter[str]()
        for entry in self.seats:
            kinds[entry.player if self.seating == "separate" else ""] += entry.count
        seats, shares = gcd(*kinds.values()), len(self.treatments) or 1
        if any(path.startswith("parts") for treatment in self.treatments for path in treatment.set):
            return 1  # its rules may allow no larger one
        return gcd(seats, self.matching_group) if self.matching_group else 1 if seats % shares else seats // shares

    def _check_sizes(self) -> None:
        count = sum(entry.count for entry in self.seats)
        if count > MOST_SEATS:
            raise ValueError(f"seats: a session has at most {MOST_SEATS:,} seats")
        for part in self.parts:
            size = len(part.places)
            if count % size:
                raise ValueError(f"seats: {count} do not fill {part.game} tables of {size}; add {-count % size}")
            if self.group_size % size:
                raise ValueError(f"matching_group: must be a multiple of {size}, the size of a {part.game} table")
        if count % self.group_size:
            raise ValueError(f"matching_group: {count} seats do not fill groups of {self.group_size}")

    def _check_roles(self) -> None:
        known = {role for part in self.parts for role in part.places}
        for number, entry in enumerate(self.seats, 1):
            if entry.role and entry.role not in known:
                raise ValueError(f"seats.{number}.role: choose from {', '.join(sorted(known))}")

    @cached_property
    def entries(self) -> list[Seats]:
        """The entry of each seat: seat 1 is `entries[0]`."""
        return [entry for entry in self.seats for _ in range(entry.count)]

    @cached_property
    def human_seats(self) -> list[int]:
        return [seat for seat, entry in enumerate(self.entries, 1) if entry.player == "human"]

    @cached_property
    def group_size(self) -> int:
        if self.matching_group:
            return self.matching_group
        if all(part.matching == "partner" for part in self.parts):
            return lcm(*(len(part.places) for part in self.parts))
        return len(self.entries)

    @property
    def seat_unit(self) -> int:
        """The number of seats must be a multiple of this."""
        return self.matching_group or lcm(*(part.least_table for part in self.parts))

    @cached_property
    def variants(self) -> dict[str, Design]:
        """The design as each treatment has it. With no treatments, the design itself under the name ""."""
        return {treatment.name: self._treated(treatment) for treatment in self.treatments} or {"": self}

    def _treated(self, treatment: Treatment) -> Design:
        data: dict[str, Any] = self.written | {"treatments": []}
        data["parts"] = [each | part.from_room for part, each in zip(self.parts, data["parts"], strict=True)]
        try:
            variant = Design.model_validate(with_values(data, treatment.set))
        except ValidationError as error:
            raise ValueError(f"treatment “{treatment.name}”: {describe(error)}") from None
        except ValueError as error:
            raise ValueError(f"treatment “{treatment.name}”: {error}") from None
        if variant._layout() != self._layout():
            raise ValueError(
                f"treatment “{treatment.name}” changes the seats, tables, seed, language or consent, "
                "which one session shares; vary those between sessions, in a study"
            )
        return variant

    def _layout(self) -> object:
        seats = [(entry.player, entry.role) for entry in self.entries]
        sizes = [len(part.places) for part in self.parts]
        return seats, sizes, self.group_size, self.seating, self.seed, self.language, self.consent

    @cached_property
    def agents(self) -> list[AgentSettings]:
        """Every agent that may be called, in any treatment: seats, substitutes and shadows."""
        found: list[AgentSettings] = []
        for variant in self.variants.values():
            for entry in variant.seats:
                if isinstance(entry, AgentSeats):
                    found.append(entry)
                elif isinstance(entry, HumanSeats):
                    found += entry.shadows
            substitute = variant.dropouts.substitute
            if self.human_seats and variant.dropouts.policy == "substitute" and isinstance(substitute, AgentSeats):
                found.append(substitute)
        return found

    @cached_property
    def say(self) -> Texts:
        return Texts(self.language, self.texts)

    def as_read_by(self, entry: Seats | AgentSettings) -> Design:
        """The design in an agent's own language, if it has one."""
        language = entry.language if isinstance(entry, AgentSettings) else "session"
        if language in ("session", self.language):
            return self
        if language not in self._translations:
            self._translations[language] = Design.model_validate(self.written | {"language": language})
        return self._translations[language]

    @cached_property
    def _translations(self) -> dict[str, Design]:
        return {}

    @cached_property
    def part_texts(self) -> list[Texts]:
        return [
            part.rules.wording(
                self.language, self.texts, part.texts, {"instructions": part.instructions} if part.instructions else {}
            )
            for part in self.parts
        ]

    @property
    def written(self) -> dict[str, Any]:
        """What the experimenter set, as plain data to save or to change."""
        data = self.model_dump(mode="json", exclude_unset=True, exclude_none=True)
        data["parts"] = [
            {"game": part.game} | each for part, each in zip(self.parts, data.get("parts", [{}]), strict=True)
        ]
        data["seats"] = [
            {"player": entry.player} | entry.model_dump(mode="json", exclude_unset=True, exclude_none=True)
            for entry in self.seats
        ]
        return data

    @cached_property
    def stored(self) -> str:
        """The whole design with every default, as the lab file keeps it."""
        return json.dumps(self.model_dump(mode="json"), ensure_ascii=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.stored.encode()).hexdigest()[:20]
