"""Designs and scripted people for tests."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

import tomlkit

from lab.design.files import parse_design
from lab.models.endpoints import Endpoints
from lab.models.pool import Models
from lab.session.session import Session
from lab.store.lab import Lab

HUMAN = {"player": "human"}


def bots(count=1, strategy="random", **settings):
    return {"player": "bot", "count": count, "strategy": strategy, **settings}


def design_of(game="trust", seats=None, part=None, **settings):
    """A seeded design with no quiz and no survey, by default for one table of random bots."""
    parts = [{"game": game, "quiz": False, **(part or {})}]
    seats = seats or [bots(len(parse_design({"parts": parts}).entries))]
    return parse_design({"seed": 1, "exit_survey": False, "parts": parts, "seats": seats, **settings})


def save_design(design, path):
    path.write_text(tomlkit.dumps(design.written), encoding="utf-8")


def any_answer(page, chance=None):
    chance = chance or Random(page.step)
    return {each.key: str(each.field.draw(chance)) for each in page.inputs}


async def next_question(desk):
    """The desk's next open page, or its farewell."""
    changed = asyncio.Event()
    desk.listeners.append(changed.set)
    try:
        while not desk.asking and desk.page.kind != "farewell":
            await changed.wait()
            changed.clear()
    finally:
        desk.listeners.remove(changed.set)
    return desk.page


async def act(desk, answer=any_answer, until=lambda page: False):
    """Answer pages up to the farewell, or up to the first for which `until` holds. Returns all that were seen."""
    seen = []
    while True:
        page = await next_question(desk)
        seen.append(page)
        if page.kind == "farewell" or until(page):
            return seen
        await desk.submit(page.step, answer(page))


@asynccontextmanager
async def opened(path, endpoints=None):
    async with Lab(path) as lab, Models(Endpoints.load(endpoints or path.with_name("none.toml"))) as models:
        yield lab, models


async def play(path, design, answer=any_answer, endpoints=None, **options):
    """Run a whole session into the lab file at `path`, with every person answering by `answer`."""
    async with opened(path, endpoints) as (lab, models):
        session = await Session.create(lab, models, design, **options)
        session.attended = not design.agents
        await asyncio.gather(session.run(), *(act(seat.desk, answer) for seat in session.people))
        return session
