"""One browser's connection to its desk.

Its sender writes the desk as it is when there is room to write. So nothing queues up for a station that stops reading.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from aiohttp import WSMsgType, web
from msgspec import Raw

from lab.fields import InvalidAnswers
from lab.pages import Page
from lab.stations.protocol import Frame, Receipt, Submit, encode, read_message
from lab.stations.visitor import Visitor
lazy from lab.stations.server import Server

MISSED_BEATS = 4
MOST_IDLE_MESSAGES = 100  # between two beats, of those that save nothing


class Link:
    def __init__(
        self, server: Server, socket: web.WebSocketResponse, cut: Callable[[], None], visitor: Visitor
    ) -> None:
        self.visitor = visitor
        self.token_hash = visitor.token_hash
        self.cut = cut
        self.wake = asyncio.Event()
        self.last_frame = False
        self._server = server
        self._socket = socket
        self._next = Frame()
        self._stale = True
        self._page: Page | None = None
        self._setting: object = None
        self._messages = 0
        self._missed = 0
        self._idle_messages = 0

    async def serve(self, token: str) -> None:
        self._next.token = token
        self._attach()
        self.wake.set()
        sending = asyncio.create_task(self._send())
        try:
            await self._receive()
        finally:
            sending.cancel()
            self._detach()

    def follow(self, visitor: Visitor) -> None:
        self._detach()
        self.visitor = visitor
        self._attach()

    def refuse(self, why: str) -> None:
        self._next = Frame(refused=why)
        self._stale = False
        self.finish()

    def finish(self) -> None:
        self.last_frame = True
        self.wake.set()

    def beat(self) -> None:
        """Beats are counted, not timed, so a computer that slept drops nobody for it."""
        self._missed += 1
        self._idle_messages = 0
        if self._missed > MISSED_BEATS:
            self.cut()
        self._next.beat = True
        self._next.seconds = self.visitor.desk.seconds_left()
        self.wake.set()

    def _attach(self) -> None:
        self.visitor.connections += 1
        self.visitor.desk.listeners.append(self._changed)
        self._messages = 0

    def _detach(self) -> None:
        self.visitor.connections -= 1
        self.visitor.desk.listeners.remove(self._changed)

    def _changed(self) -> None:
        """A question goes out at once. Anything else waits a moment, in case one follows and saves a frame."""
        self._stale = not self._next.refused
        if self.visitor.desk.asking:
            self.wake.set()
        else:
            self._server.wake_soon(self)

    async def _receive(self) -> None:
        async for message in self._socket:
            self._missed = 0
            self._idle_messages += 1
            if self._idle_messages > MOST_IDLE_MESSAGES or message.type is WSMsgType.ERROR:
                return
            if message.type is WSMsgType.PING:
                await self._socket.pong(message.data)
            elif isinstance(read := read_message(message.data), Submit) and not self._next.refused:
                self._submit(read)

    def _submit(self, submit: Submit) -> None:
        try:
            entered = self.visitor.desk.enter(submit.step, submit.answers)
        except InvalidAnswers as error:
            self._acknowledge(Receipt(submit.step, "invalid", error.keys))
        else:
            self._idle_messages -= entered
            receipt = Receipt(submit.step, "saved" if entered else "stale")
            self._server.room.lab.writer.when_saved(partial(self._acknowledge, receipt))

    def _acknowledge(self, receipt: Receipt, failure: Exception | None = None) -> None:
        if failure:
            return
        if self._next.receipt is None or self._next.receipt.outcome != "saved" or receipt.outcome == "saved":
            self._next.receipt = receipt
        self._changed()

    async def _send(self) -> None:
        with suppress(ConnectionError):
            last = False
            while not last:
                await self.wake.wait()
                self.wake.clear()
                last = self.last_frame
                await self._socket.send_frame(encode(self._frame()), WSMsgType.TEXT)
            await self._socket.close()

    def _frame(self) -> Frame:
        frame, self._next = self._next, Frame(refused=self._next.refused)
        self._server.unsent.pop(self, None)
        if not self._stale:
            return frame
        self._stale = False
        room, desk = self._server.room, self.visitor.desk
        if (setting := (room.design.digest, room.pilot, self.visitor.label)) != self._setting:
            self._setting, frame.setting = setting, self._server.setting() | {"label": self.visitor.label}
        if len(desk.messages) != self._messages:
            self._messages, frame.messages = len(desk.messages), desk.messages
        short, self._page = desk.page_after(self._page), desk.page
        self.visitor.thanked = self._page.kind == "farewell"
        frame.page = Raw(short["page"])
        frame.same_instructions, frame.kept_rows = short["same_instructions"], short["kept_rows"]
        frame.asking, frame.paused, frame.seconds = desk.asking, desk.paused, desk.seconds_left()
        return frame
