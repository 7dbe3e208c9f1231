"""Twenty-four people in Chromium and eight agents, on a bad day."""

import asyncio
import json
import math
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from urllib.parse import urlsplit

from lab.store.lab import Lab
from lab.store.tables import DecisionRow, ParticipantRow, PaymentRow
from tests.support.fake_endpoint import FakeEndpoint
from tests.support.rooms import WiFi, humans, join_address, sametable, until
from tests.support.sessions import design_of, save_design

PEOPLE, ROUNDS = 24, 3
BUTTON = "#answers button[aria-disabled=false]"


class Person:
    def __init__(self, number, page):
        self.number, self.page = number, page
        self.acknowledged = []
        page.on("websocket", lambda socket: socket.on("framereceived", self._note))

    def _note(self, frame):
        receipt = json.loads(frame).get("receipt")
        if receipt and receipt["outcome"] == "saved":
            self.acknowledged.append(receipt["step"])

    def move(self, round):
        return (self.number * 7 + round * 3) % 21

    async def join(self, address):
        await self.page.goto(f"{address}/{self.number}")
        await self.page.wait_for_selector("#join button")  # `press` does not wait for it to show
        await self.page.press("#join button", "Enter")

    async def read(self, kind):
        await self.page.press(f"[data-kind={kind}] {BUTTON}", "Enter")

    async def type(self, round):
        await self.page.wait_for_selector(f"body:has(#progress:text('Round {round} ')) {BUTTON}")
        await self.page.fill("#answers input", str(self.move(round)))

    async def send(self):
        await self.page.press(BUTTON, "Enter")

    async def play(self, round):
        await self.type(round)
        await self.send()


async def everyone(people, act):
    await asyncio.gather(*map(act, people))


async def test_reloads_absences_dead_wifi_and_a_crash_cost_nothing(browser, tmp_path):
    seats = [humans(PEOPLE), {"player": "agent", "model": "fake/a", "count": 8}]
    design = design_of("public_goods", seats, {"rounds": ROUNDS, "endowment": 20, "multiplier": 1.5})
    save_design(design, tmp_path / "design.toml")
    people = [Person(number, await browser.new_page()) for number in range(PEOPLE)]
    on_wifi, reloading, leaving = people[:4], people[4:8], people[8:10]

    async with FakeEndpoint() as fake:
        files = ("--lab", tmp_path / "a.lab", "--endpoints", fake.write_endpoints(tmp_path / "endpoints.toml"))
        process = await sametable("run", tmp_path / "design.toml", "--port", 0, *files)
        try:
            address = await join_address(process)
            async with WiFi(port := urlsplit(address).port) as wifi:
                by_wifi = address.replace(f":{port}", f":{wifi.port}")
                await everyone(people, lambda each: each.join(by_wifi if each in on_wifi else address))
                await everyone(people, lambda each: each.read("instructions"))

                await everyone(people, lambda each: each.type(1))
                wifi.die()
                await everyone(reloading, lambda each: each.page.reload())
                await everyone(people, Person.send)
                await everyone(on_wifi, lambda each: each.page.wait_for_selector("#connection"))
                assert not any("1.1.1" in each.acknowledged for each in on_wifi)
                wifi.alive = True

                await everyone(people, lambda each: each.type(2))
                await everyone(leaving, lambda each: each.page.goto("about:blank"))
                early, during = people[10:20], [*people[:8], *people[20:]]
                sending = asyncio.ensure_future(everyone(early, Person.send))
                await until(lambda: any("1.2.1" in each.acknowledged for each in early))
                process.kill()
                await asyncio.gather(process.wait(), sending)
                async with Lab(tmp_path / "a.lab") as lab:
                    seat_of = {int(row.label): row.seat for row in lab.rows(ParticipantRow)}
                    kept = {row.seat for row in lab.rows(DecisionRow, round=2)}
                assert {seat_of[each.number] for each in people if "1.2.1" in each.acknowledged} <= kept
                await everyone(during, Person.send)

                process = await sametable("resume", *files)
                assert await join_address(process) == address
                await everyone(leaving, lambda each: each.page.go_back())
                await everyone(leaving, lambda each: each.play(2))
                await everyone(people, lambda each: each.play(3))
                await everyone(people, lambda each: each.read("notice"))
                told = [await each.page.inner_text("p.figure") for each in people]
            printed, said = await process.communicate()
        finally:
            if process.returncode is None:
                process.kill()
    assert (process.returncode, b"Traceback" in said) == (0, False)

    async with Lab(tmp_path / "a.lab") as lab:
        decisions = lab.rows(DecisionRow)
        stored = {row.seat: Decimal(str(json.loads(row.body)["total"])) for row in lab.rows(PaymentRow)}
    assert len(decisions) == 32 * ROUNDS
    assert {row.source for row in decisions} == {"player"}
    pots = defaultdict(int)
    for row in decisions:
        pots[row.round, row.table] += int(row.value)
    sheet = dict(line.split()[:2] for line in printed.decode().partition("Payments:\n")[2].splitlines())
    for person, screen in zip(people, told, strict=True):
        own = sorted((row for row in decisions if row.seat == seat_of[person.number]), key=lambda row: row.round)
        assert [int(row.value) for row in own] == [person.move(round) for round in range(1, ROUNDS + 1)]
        assert len(set(person.acknowledged)) == len(person.acknowledged)
        points = sum(20 - int(row.value) + Fraction(3, 8) * pots[row.round, row.table] for row in own)
        due = Decimal(500 + math.ceil(points * 10)) / 100
        assert (stored[own[0].seat], sheet[str(person.number)], screen) == (due, f"${due:.2f}", f"You get ${due:.2f}")
