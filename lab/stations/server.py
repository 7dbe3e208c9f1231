"""The room's web server. It serves the station's page and its websocket, and nothing for the experimenter."""

import asyncio
import io
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import segno
from aiohttp import WSMsgType, web
from msgspec import DecodeError
from sqlalchemy import Connection, delete, insert

from lab.errors import UserError
from lab.stations import network
from lab.stations.door import Door, hash_of, new_key, new_token
from lab.stations.link import Link
from lab.stations.network import LOOPBACK
from lab.stations.protocol import LARGEST_MESSAGE, Frame, Join, Return, encode, read_greeting
from lab.stations.site import is_own_page, station_site
from lab.stations.visitor import Visitor
from lab.store.tables import BookmarkKeyRow, RoomRow
lazy from lab.stations.room import Room

USUAL_PORTS = range(8750, 8770)
MOST_TABS = 4
BEAT_SECONDS = 2.0
_GREETING_SECONDS = 10
_PARTING_SECONDS = 2
_SOON = 0.05


class Server:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.door = Door()
        self.host = ""  # empty until it is opened
        self.port = 0
        self.trouble = ""  # why a reopened room is not where its stations look for it
        self.reached = False  # by another device
        self.unsent: dict[Link, bool] = {}  # whether each has already waited for one turn
        self._links: dict[str, list[Link]] = {}  # by the token's hash
        self._runner: web.AppRunner | None = None
        self._beating: asyncio.Task[None] | None = None
        self._waking: asyncio.TimerHandle | None = None
        self._shown_host = LOOPBACK

    @property
    def code(self) -> str:
        return self.door.code

    @property
    def address(self) -> str:
        """The page that asks for the room code."""
        return f"http://{self._shown_host}:{self.port}"

    @property
    def join_address(self) -> str:
        return f"{self.address}/{self.code}"

    def bookmark(self, label: str) -> str:
        """A lab PC's address. It needs no room code, and works for every session of this lab file."""
        return f"{self.address}/{self.door.bookmark_key}/{quote(label, safe='')}"

    def qr_png(self, scale: int = 8) -> bytes:
        picture = io.BytesIO()
        segno.make_qr(f"{self.address}/{self.door.ticket}").save(picture, kind="png", scale=scale)
        return picture.getvalue()

    def hints(self) -> list[str]:
        return network.hints(self.host or LOOPBACK, self.port, self.reached)

    def setting(self) -> dict[str, Any]:
        design = self.room.design
        return {"language": design.language, "words": design.say.section("station"), "pilot": self.room.pilot}

    async def open(self, host: str = LOOPBACK, port: int | None = None) -> None:
        """Listen on an address of this computer, and on loopback. Call it again to change; stations stay connected."""
        if self._runner is None:
            self.door.bookmark_key = await self.room.lab.writer.change(_bookmark_key)
            self._runner = station_site(self._connect, self.setting, self._notice)
            await self._runner.setup()
            self._beating = asyncio.create_task(self._beat())
        host = LOOPBACK if host == "localhost" else host
        ports = [port] if port is not None else [self.port] if self.port else USUAL_PORTS
        try:
            await self._listen(host, ports)
        except UserError:
            if self.host:
                await self._listen(self.host, [self.port])
            raise
        self.remember()

    async def reopen(self, session: int, host: str | None, port: int | None) -> None:
        stored = await asyncio.to_thread(self.room.lab.rows, RoomRow, session=session)
        if not stored:
            if host or port:
                await self.open(host or LOOPBACK, port)
            return
        self.door = Door(stored[0].ticket)
        try:
            await self.open(host or stored[0].host, stored[0].port if port is None else port)
        except UserError as error:
            self.trouble = f"{error} Stations look for the room at {stored[0].host}, port {stored[0].port}."

    def remember(self) -> None:
        if self.room.session and self.host:
            row = {"session": self.room.session.id, "host": self.host, "port": self.port, "ticket": self.door.ticket}
            self.room.lab.writer.put(RoomRow, row)

    async def renew_bookmarks(self) -> None:
        """The old bookmarks stop working."""
        writer = self.room.lab.writer
        await writer.change(lambda connection: connection.execute(delete(BookmarkKeyRow)).rowcount)
        self.door.bookmark_key = await writer.change(_bookmark_key)

    async def close(self) -> None:
        if not (self._runner and self._beating):
            return
        self._beating.cancel()
        await self._stop_listening()
        for link in self._all_links():
            link.finish()
        with suppress(TimeoutError):
            async with asyncio.timeout(_PARTING_SECONDS):
                while self._links:
                    await asyncio.sleep(0.01)
        for link in self._all_links():
            link.cut()
        await self._runner.cleanup()
        self._runner, self.host = None, ""

    def refuse(self, token_hash: str, why: str) -> None:
        for link in self._links.get(token_hash, ()):
            link.refuse(why)

    def follow(self, visitor: Visitor) -> None:
        for link in self._links.get(visitor.token_hash, ()):
            link.follow(visitor)

    def wake_soon(self, link: Link) -> None:
        self.unsent.setdefault(link, False)
        self._waking = self._waking or asyncio.get_running_loop().call_later(_SOON, self._wake)

    def _wake(self) -> None:
        for link, waited in self.unsent.items():
            if waited:
                link.wake.set()
        self.unsent = {link: True for link, waited in self.unsent.items() if not waited}
        self._waking = asyncio.get_running_loop().call_later(_SOON, self._wake) if self.unsent else None

    def _all_links(self) -> list[Link]:
        return [link for links in self._links.values() for link in links]

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            for link in self._all_links():
                link.beat()

    async def _stop_listening(self) -> None:
        for site in self._runner.sites if self._runner else ():
            await site.stop()

    async def _listen(self, host: str, ports: list[int] | range) -> None:
        assert self._runner
        others = [each.address for each in network.interfaces()]
        host = network.checked_host(host)
        for port in ports:
            await self._stop_listening()
            try:
                for each in [host, LOOPBACK] if host in others else [host]:
                    await web.TCPSite(self._runner, each, port, backlog=2048).start()
                    port = self._runner.addresses[0][1]
            except OSError:
                continue
            self.host, self.port, self.trouble = host, port, ""
            self._shown_host = next(iter(others), LOOPBACK) if host == network.EVERY_NETWORK else host
            return
        await self._stop_listening()
        raise UserError(f"Port {ports[0]} is in use or not allowed. Close the program that has it, or choose another.")

    def _notice(self, address: str) -> None:
        self.reached = self.reached or address not in (LOOPBACK, self._shown_host)

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        if not is_own_page(request) or request.transport is None:
            raise web.HTTPForbidden
        cut = request.transport.abort
        socket = web.WebSocketResponse(
            compress=False, autoping=False, max_msg_size=LARGEST_MESSAGE, timeout=_PARTING_SECONDS
        )
        await socket.prepare(request)
        with suppress(DecodeError, UnicodeError, RecursionError, TimeoutError, ConnectionError):
            message = await socket.receive(timeout=_GREETING_SECONDS)
            if message.type is WSMsgType.TEXT:
                await self._receive(read_greeting(message.data), request.remote or "", socket, cut)
        try:
            await asyncio.wait_for(socket.close(), _PARTING_SECONDS)
        except TimeoutError:
            cut()
        return socket

    async def _receive(
        self, greeting: Join | Return, address: str, socket: web.WebSocketResponse, cut: Callable[[], None]
    ) -> None:
        room, token = self.room, ""
        if isinstance(greeting, Return):
            token_hash = hash_of(greeting.token)
        elif (answer := self.door.knock(greeting.code, address)) != "open" or not room.make_space():
            await socket.send_frame(encode(Frame(refused="full" if answer == "open" else answer)), WSMsgType.TEXT)
            return
        else:
            token = new_token()
            token_hash = hash_of(token)
            await room.identify(room.arrive(greeting.label, token_hash), greeting.participant_id)
        if visitor := room.by_token.get(token_hash):
            await self._serve(Link(self, socket, cut, visitor), token)
        else:
            await socket.send_frame(encode(Frame(refused=room.dismissed.get(token_hash, "unknown"))), WSMsgType.TEXT)

    async def _serve(self, link: Link, token: str) -> None:
        tabs = self._links.setdefault(link.token_hash, [])
        tabs.append(link)
        for old in tabs[:-MOST_TABS]:
            old.refuse("replaced")
        for unheeding in tabs[: -2 * MOST_TABS]:
            unheeding.cut()
        try:
            await link.serve(token)
        finally:
            tabs.remove(link)
            if not tabs:
                del self._links[link.token_hash]


def _bookmark_key(connection: Connection) -> str:
    key = connection.exec_driver_sql("SELECT key FROM bookmark_key").scalar()
    if key is None:
        connection.execute(insert(BookmarkKeyRow).values(key=(key := new_key())))
    return key
