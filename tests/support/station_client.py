"""A station without a browser: it speaks the real websocket protocol, for benchmarks and chaos tests.

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        station = await Station(http, room.server.join_address).join()
        await station.play()    # to the farewell, reconnecting like the real page
        station.acknowledged    # {step: answers}, for every submit that the server called saved

Pages are plain JSON. `answer(page)` may be a coroutine function, to think for a while.
"""

import asyncio
import inspect
import random
from fractions import Fraction

import aiohttp
import msgspec


class Refused(Exception):
    pass


def any_answer(page, chance=random):
    answers = {}
    for each in page["inputs"]:
        field = each["field"]
        if field["type"] == "amount":
            least, step = field.get("least", 0), field.get("step", 1)
            if isinstance(least + step + field["most"], float):
                least, step = Fraction(str(least)), Fraction(str(step))
            answers[each["key"]] = float(least + step * chance.randint(0, int((field["most"] - least) // step)))
        elif field["type"] == "choice":
            answers[each["key"]] = "yes" if page["kind"] == "consent" else chance.choice(field["options"])
        else:
            answers[each["key"]] = "Hello"
    return answers


class Station:
    def __init__(self, http, join_address, token=""):
        self.http = http
        self.address, _, self.code = join_address.rpartition("/")
        self.token = token
        self.socket = None
        self.page = None  # as sent: without the instructions and history that came before
        self.asking = False
        self.acknowledged = {}
        self.sent = {}

    async def join(self, **about):
        """`about` may hold a label, a participant_id or another code."""
        return await self._greet({"type": "join", "code": self.code, **about})

    async def reconnect(self):
        return await self._greet({"type": "return", "token": self.token})

    async def _greet(self, greeting):
        self.socket = await self.http.ws_connect(f"{self.address}/station/socket")
        await self.send(greeting)
        await self.read()
        return self

    async def send(self, message):
        await self.socket.send_frame(msgspec.json.encode(message), aiohttp.WSMsgType.TEXT)

    async def read(self):
        """The next frame. Raises ConnectionError when the socket closes."""
        message = await self.socket.receive()
        if message.type is not aiohttp.WSMsgType.TEXT:
            raise ConnectionError(message.type.name)
        frame = msgspec.json.decode(message.data)
        if "refused" in frame:
            await self.socket.close()
            raise Refused(frame["refused"])
        self.token = frame.get("token", self.token)
        if "page" in frame:
            self.page, self.asking = frame["page"], frame.get("asking", False)
        if (receipt := frame.get("receipt")) and receipt["outcome"] == "saved":
            self.acknowledged[receipt["step"]] = self.sent[receipt["step"]]
        if "beat" in frame:
            await self.send({"type": "beat"})
        return frame

    async def next_question(self):
        """The next open page, or the farewell."""
        while not self.asking and self.page["kind"] != "farewell":
            await self.read()
        return self.page

    async def submit(self, answers, step=None):
        """The receipt."""
        step = step or self.page["step"]
        self.sent[step] = answers
        await self.send({"type": "submit", "step": step, "answers": answers})
        while "receipt" not in (frame := await self.read()):
            pass
        return frame["receipt"]

    async def play(self, answer=any_answer, until=lambda page: False):
        """Up to the farewell, or to the first question for which `until` holds. Returns that page."""
        while True:
            try:
                if self.socket is None or self.socket.closed:
                    await self.reconnect()
                page = await self.next_question()
                if page["kind"] == "farewell" or until(page):
                    return page
                answers = self.sent.get(page["step"]) or answer(page)
                receipt = await self.submit(await answers if inspect.isawaitable(answers) else answers, page["step"])
                assert receipt["outcome"] != "invalid", receipt
            except ConnectionError, aiohttp.ClientError:
                await self.close()
                await asyncio.sleep(0.1)

    async def close(self):
        if self.socket is not None:
            await self.socket.close()
