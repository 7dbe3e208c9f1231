"""Lists an endpoint's models, and looks for servers on this computer."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import dataclass

from lab.errors import UserError
from lab.models.endpoints import Endpoint
from lab.models.providers import PROVIDERS
from lab.models.responses import understand
from lab.models.server import Server

LOCAL_ADDRESSES = {kind: provider.base_url for kind, provider in PROVIDERS.items() if provider.local}


@dataclass(frozen=True, slots=True)
class LocalServer:
    endpoint: Endpoint
    models: list[str]


async def list_models(name: str, endpoint: Endpoint) -> list[str]:
    server = Server.at(name, endpoint)
    try:
        response = await server.get("models")
    finally:
        await server.close()
    try:
        listing = json.loads(response.text)
        entries = listing if isinstance(listing, list) else listing["data"] or []
        return sorted({entry["id"].removeprefix("models/") for entry in entries}, key=str.casefold)
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        answer = understand(response)
    fix = {
        "unauthorized": "Check its key.",
        "outage": "See that the server is running and that its address is right.",
    }.get(answer.outcome, "Check its address, or type the model's name.")
    reason = "it sent no list" if response.status == 200 else answer.detail
    raise UserError(f'Endpoint "{name}" did not list its models ({reason}). {fix}')


async def find_local_servers(addresses: Mapping[str, str] = LOCAL_ADDRESSES) -> list[LocalServer]:
    """Ask each kind of local server's usual address for its models."""

    async def look(kind: str, address: str) -> LocalServer | None:
        try:
            return LocalServer(Endpoint(address, kind), await list_models(kind, Endpoint(address, kind, timeout=3)))
        except UserError:
            return None

    return [server for server in await asyncio.gather(*map(look, addresses, addresses.values(), strict=True)) if server]
