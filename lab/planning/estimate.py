"""The calls, tokens and cost of a design before it starts, from the prompts of a short dry run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from statistics import fmean

from msgspec.structs import replace

from lab.design.agents import AgentSettings
from lab.design.design import Design
from lab.design.parts import Part
from lab.design.seating import Seating
from lab.design.seats import AgentSeats, HumanSeats
from lab.models.builtin import resolve
from lab.models.endpoints import Endpoints, Price
from lab.pages import Page
from lab.players.agent import Agent, persona_for
from lab.players.answer_form import thoughts_of
from lab.players.memory import NOTES
from lab.session.preview import Sample, sample_pages

_DRY_ROUNDS = 4
_PAGES_MEASURED = 24
_TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,2}|\n|\S")
_CHAT_FRAME = 12  # the tokens that a server puts around the messages
_SENTENCE, _ANSWER = 30, 7
_THOUGHT = {"prediction": 50, "thinking": 200, NOTES: 120}


@dataclass(frozen=True, slots=True)
class Usage:
    """Of one model. The numbers are expected values, so they need not be whole."""

    calls: float = 0
    prompt_tokens: float = 0
    completion_tokens: float = 0
    price: Price | None = None

    @property
    def cost(self) -> Decimal | None:
        return self.price.of(round(self.prompt_tokens), round(self.completion_tokens)) if self.price else None

    def __add__(self, other: Usage) -> Usage:
        prompt, completion = self.prompt_tokens + other.prompt_tokens, self.completion_tokens + other.completion_tokens
        return Usage(self.calls + other.calls, prompt, completion, self.price or other.price)

    def __mul__(self, times: float) -> Usage:
        return Usage(self.calls * times, self.prompt_tokens * times, self.completion_tokens * times, self.price)


@dataclass(frozen=True, slots=True)
class Estimate:
    """It leaves out repeated tries, substitutes, and whatever a reasoning model thinks before it answers."""

    by_model: dict[str, Usage] = field(default_factory=dict)

    @property
    def calls(self) -> int:
        return round(sum(usage.calls for usage in self.by_model.values()))

    @property
    def prompt_tokens(self) -> int:
        return round(sum(usage.prompt_tokens for usage in self.by_model.values()))

    @property
    def completion_tokens(self) -> int:
        return round(sum(usage.completion_tokens for usage in self.by_model.values()))

    @property
    def cost(self) -> Decimal:
        """Of the models that have a price."""
        return sum((usage.cost or Decimal(0) for usage in self.by_model.values()), Decimal(0))

    @property
    def unpriced(self) -> list[str]:
        return sorted(model for model, usage in self.by_model.items() if usage.price is None)

    @property
    def text(self) -> str:
        if not self.calls:
            return "No model is called."
        tokens = self.prompt_tokens + self.completion_tokens
        size = f"About {self.calls:,} {'call' if self.calls == 1 else 'calls'} and {float(f'{tokens:.2g}'):,.0f} tokens"
        if not self.unpriced:
            return f"{size}, costing {money(self.cost)}."
        known = f", costing {money(self.cost)} where prices are known" if self.cost else ""
        return f"{size}{known}. No price is set for {', '.join(self.unpriced)}."

    def __add__(self, other: Estimate) -> Estimate:
        models = self.by_model | other.by_model
        return Estimate({each: self.by_model.get(each, Usage()) + other.by_model.get(each, Usage()) for each in models})

    def __mul__(self, times: float) -> Estimate:
        return Estimate({model: usage * times for model, usage in self.by_model.items()})


def money(cost: Decimal) -> str:
    """Prices carry no currency."""
    return "nothing" if not cost else "less than 0.01" if cost < Decimal("0.01") else f"{cost:,.2f}"


def estimate(design: Design, endpoints: Endpoints, *, only_shadows: bool = False) -> Estimate:
    total = Estimate()
    if not design.agents:
        return total
    samples = defaultdict(list)
    for sample in sample_pages(design, _DRY_ROUNDS):
        if sample.round:
            samples[sample.treatment, sample.part].append(sample)
    for (treatment, number, role, place), seats in _seats_by_role(design).items():
        variant = design.variants[treatment]
        part, entry = variant.parts[number - 1], variant.seats[place]
        own = [each for each in samples[treatment, number] if not role or each.role == role]
        sharing = part.places.count(role) or len(part.places)
        askers: list[tuple[AgentSettings, int]] = []
        if isinstance(entry, AgentSeats) and not only_shadows:
            askers = [(entry, 1)]
        elif isinstance(entry, HumanSeats) and not part.rules.personal:
            askers = [(shadow, shadow.draws) for shadow in entry.shadows]
            own = [each for each in own if each.page.kind == "decision"]
        for settings, draws in askers:
            agent = Agent(settings, persona_for(settings, variant, 0, 1), variant.say)
            total += _over_the_rounds(agent, part, own, endpoints) * (seats * draws / sharing)
    return total


def estimate_pages(agent: Agent, pages: Sequence[Page], endpoints: Endpoints, more_tokens: float = 0) -> Estimate:
    """One answer to each page, from an even sample of them."""
    if not pages:
        return Estimate()
    measured = [pages[index * len(pages) // _PAGES_MEASURED] for index in range(_PAGES_MEASURED)]
    measured = list(pages) if len(pages) <= _PAGES_MEASURED else measured
    prompts = ["\n".join(message["content"] for message in agent.request(page, 0).messages) for page in measured]
    thoughts = thoughts_of(agent.settings)
    prompt = fmean(map(count_tokens, prompts)) + _CHAT_FRAME + more_tokens + _THOUGHT[NOTES] * (NOTES in thoughts)
    reply = sum(_THOUGHT.get(thought, _SENTENCE) for thought in thoughts)
    answers = fmean(_SENTENCE if page.kind == "chat" else _ANSWER * len(page.inputs) for page in measured)
    model = resolve(agent.settings.model)
    return Estimate({model: Usage(1, prompt, reply + answers, endpoints.price_of(model)) * len(pages)})


def count_tokens(text: str) -> int:
    """Roughly, since each model has a tokenizer of its own."""
    return len(_TOKEN.findall(text))


def _seats_by_role(design: Design) -> Counter[tuple[str, int, str, int]]:
    """By treatment, part, role (none where roles alternate) and place in the design's list of seats."""

    def places() -> Iterator[tuple[str, int, str, int]]:
        for group in Seating(design, design.seed or 0).groups:
            for number, (part, tables) in enumerate(zip(group.design.parts, group.first_tables, strict=True), 1):
                for table in tables:
                    for seat, role in zip(table, part.places, strict=True):
                        role = role if part.roles == "fixed" else ""
                        yield group.treatment, number, role, place_of_seat[group.treatment][seat - 1]

    place_of_seat = {
        name: [place for place, entry in enumerate(variant.seats) for _ in range(entry.count)]
        for name, variant in design.variants.items()
    }
    return Counter(places())


def _over_the_rounds(agent: Agent, part: Part, samples: list[Sample], endpoints: Endpoints) -> Estimate:
    start = min((each.round for each in samples), default=1)
    by_round = [[each.page for each in samples if each.round == start + later] for later in range(_DRY_ROUNDS)]
    heard = len(part.places) * part.chat_turns * _SENTENCE / 2  # the dry run's players say nothing
    first = estimate_pages(agent, by_round[0], endpoints, heard * (part.chat != "off"))
    rounds = float(part.planned_rounds)
    if part.last_round == "random":
        rounds += float(part.continue_chance / (1 - part.continue_chance))
    # A random move can spare a later seat its question, so the fullest round stands for all.
    later = max(reversed(by_round[1:]), key=len) or by_round[0]
    histories = [page.history for page in later if page.history]
    row = fmean(count_tokens(" | ".join(history.rows[-1])) + 1 for history in histories) if histories else 0
    kept = {"all": rounds, "last": agent.settings.memory_rounds, "reflection": 1}[agent.settings.memory]
    if (by_the_rules := part.rules.remembered()) is not None:
        kept = min(kept, by_the_rules)
    rows = fmean(min(finished, kept) for finished in range(start, max(start + 1, round(rounds))))
    bare = [replace(page, history=page.history and replace(page.history, rows=())) for page in later]
    return first + estimate_pages(agent, bare, endpoints, rows * row + heard * (part.chat == "every_round")) * (
        rounds - start
    )
