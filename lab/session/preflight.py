"""Finds what would go wrong, before anyone is seated."""

from difflib import get_close_matches

from lab.design.design import Design
from lab.design.problems import DesignError
from lab.design.seating import Seating
from lab.fields import Words
from lab.models.calls import Call, Check
from lab.models.pool import Models
from lab.pages import Page
from lab.players.agent import Agent, persona_for
from lab.session.preview import sample_pages
from lab.session.together import together
from lab.texts import shipped

# A game need not give these, so a design may add them.
_OPEN_SECTIONS = ("ask.", "label.", "option.", "role.", "column.", "title", "instructions", "result")


def check_design(design: Design) -> None:
    """Seat the design and play it dry, so that every text is filled in once. It calls no model."""
    _check_strangers(Seating(design, design.seed or 0))
    samples = list(sample_pages(design))
    for variant in design.variants.values():
        _check_text_keys(variant)
    for treatment, variant in design.variants.items():
        for number, part in enumerate(variant.parts, 1):
            pages = [each.page for each in samples if each.round and (each.treatment, each.part) == (treatment, number)]
            _check_defaults(number, part.defaults, pages)
    question = next((each.page for each in samples if each.round), None)
    for settings in design.agents:
        agent = Agent(settings, persona_for(settings, design, 0, 1), design.say)
        if question:
            agent.request(question, 0)


def _check_strangers(seating: Seating) -> None:
    people = set(seating.design.human_seats)
    for group in seating.groups:
        for number, part in enumerate(group.design.parts, 1):
            repeated = part.planned_rounds > 1 or part.last_round == "random"
            rematched = part.matching == "stranger" and repeated and len(part.places) > 1
            if rematched and any(people.intersection(table) for table in seating.unchanging(group, number)):
                raise DesignError(
                    f"parts.{number}.matching: people would be told of new partners, but with these seats would keep "
                    "the same ones. Add seats to the matching group, or use partner matching."
                )


def _check_text_keys(design: Design) -> None:
    known = set(shipped("en")).union(*(part.rules.wording("en").templates for part in design.parts))
    own = {f"parts.{number}.texts": part.texts for number, part in enumerate(design.parts, 1)} | {"texts": design.texts}
    for place, texts in own.items():
        for key in texts:
            if key not in known and not key.startswith(_OPEN_SECTIONS):
                close = get_close_matches(key, known, n=1)
                raise DesignError(
                    f"{place}.{key}: is no text; " + (f"did you mean {close[0]}?" if close else "remove it.")
                )


def _check_defaults(number: int, defaults: dict, pages: list[Page]) -> None:
    for name, value in defaults.items():
        fields = [
            field for page in pages for field in page.fields if field.name == name and not isinstance(field, Words)
        ]
        known = sorted({field.name for page in pages for field in page.fields})
        if not fields:
            raise DesignError(
                f"parts.{number}.defaults.{name}: is no field of this part; choose from {', '.join(known)}."
            )
        for field in fields:
            try:
                field.parse(value)
            except ValueError:
                if field.cue is None:  # bounds that follow from another's move vary from round to round
                    raise DesignError(f"parts.{number}.defaults.{name}: must be {field.requirement}.") from None


async def check_models(design: Design, models: Models) -> tuple[list[Check], list[Call]]:
    """Try each model with its settings. Give the result to `Journal.checks` once there is a session."""
    models.require(settings.model for settings in design.agents)
    blank = Page(kind="decision", title="")
    calls: list[Call] = []
    requests = [Agent(settings, None, design.say).request(blank, 0) for settings in design.agents]
    checks = await together([models.check(request, calls.append) for request in requests])
    return list(dict.fromkeys(checks)), calls
