"""One agent behind one person, and its row in the lab file."""

import asyncio
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection, text

from lab.design.agents import ShadowSettings
from lab.design.design import Design
from lab.models.builtin import resolve
from lab.personas.persona import Persona
from lab.players.agent import MIRROR, Agent, persona_for
from lab.shadows.mirroring import mirrored_seats
from lab.shadows.views import withdrawn_seats
from lab.store.lab import Lab, reserve
from lab.store.tables import SessionRow, ShadowRow
from lab.store.writer import insert

_LONGEST_WORDS = 24


@dataclass(frozen=True, slots=True)
class Shadow:
    id: int
    seat: int
    name: str
    draws: int
    agent: Agent


def name_of(settings: ShadowSettings) -> str:
    """The model, and whatever else differs from the defaults. Equal settings have one name, and no others have it."""
    differing = settings.model_dump(exclude_defaults=True, exclude={"model", "draws"})
    said = [f"{name.replace('_', ' ')} {_briefly(value)}" for name, value in differing.items()]
    return ", ".join([resolve(settings.model), *said])


def _briefly(value: object) -> str:
    words = json.dumps(value, sort_keys=True, ensure_ascii=False) if isinstance(value, dict) else str(value)
    if len(words) <= _LONGEST_WORDS and "\n" not in words and "," not in words:
        return words
    start = " ".join(words.split())[:_LONGEST_WORDS]
    return f"“{start}…” ({hashlib.sha256(words.encode()).hexdigest()[:6]})"


async def enrol(
    lab: Lab, session: SessionRow, wanted: Mapping[int, tuple[Design, Sequence[ShadowSettings]]], live: bool
) -> list[Shadow]:
    """The shadows of each seat, under its treatment's design. One that the lab file has already is taken up again."""
    mirrored = any(each.persona == MIRROR for _, all_settings in wanted.values() for each in all_settings)
    mirrors = await asyncio.to_thread(mirrored_seats, lab, session.id) if mirrored else {}
    rows, settings_of = {}, {}
    for seat, (design, all_settings) in wanted.items():
        for settings in sorted(all_settings, key=lambda settings: settings.draws):
            if settings.persona == MIRROR and seat not in mirrors:
                continue
            persona = mirrors[seat] if settings.persona == MIRROR else persona_for(settings, design, session.seed, seat)
            key = seat, name_of(settings)
            settings_of[key] = settings = settings.model_copy(update={"model": resolve(settings.model)})
            rows[key] = {
                "session": session.id,
                "seat": seat,
                "name": key[1],
                "model": settings.model,
                "settings": settings.model_dump_json(),
                "persona": persona.model_dump_json(exclude_defaults=True) if persona else "",
                "live": live,
            }
    shadows = []
    for row in await lab.writer.change(partial(_keep, session=session.id, rows=rows)):
        settings, say = settings_of[row["seat"], row["name"]], wanted[row["seat"]][0].say
        persona = Persona.model_validate_json(row["persona"]) if row["persona"] else None
        agent = Agent(settings, persona, say, background=True)
        shadows.append(Shadow(row["id"], row["seat"], row["name"], settings.draws, agent))
    return shadows


def _keep(connection: Connection, session: int, rows: dict[tuple[int, str], dict]) -> list[dict]:
    stored = connection.execute(text("SELECT * FROM shadow WHERE session = :session"), {"session": session}).mappings()
    known = {(row["seat"], row["name"]): dict(row) for row in stored}
    gone = withdrawn_seats(connection, session)
    kept = []
    for key, row in rows.items():
        if row["seat"] in gone:
            continue
        if old := known.get(key):
            more_draws = json.loads(row["settings"])["draws"] > json.loads(old["settings"])["draws"]
            kept.append(old | {"settings": row["settings"]} if more_draws else old)
        else:
            kept.append(row | {"id": reserve(connection, 1, "shadow")[0]})
    insert(connection, ShadowRow, kept, "REPLACE")
    return kept
