"""The way in to every model: one pool, shared by all the sessions of a process."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, Self

from lab.models import builtin
from lab.models.builtin_process import BuiltinProcess
from lab.models.calls import Call, Check, Request
from lab.models.checking import check_model
from lab.models.context import ContextWatch
from lab.models.dialect import Dialect
from lab.models.endpoints import BUILTIN_ENDPOINT, Endpoints, split_model
from lab.models.exchange import Exchange, Model
from lab.models.keys import key_from_variable
from lab.models.providers import BUILTIN
from lab.models.server import Server


class Models:
    def __init__(self, endpoints: Endpoints) -> None:
        self.endpoints = endpoints
        self._servers: dict[str, Server] = {}
        self._retired: list[Server] = []
        self._models: dict[str, Model] = {}
        self._checks: dict[tuple[object, ...], Check] = {}
        self._checking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(server.close() for server in (*self._servers.values(), *self._retired)))

    async def ask[T](
        self,
        request: Request,
        read: Callable[[dict[str, Any]], T],
        record: Callable[[Call], None],
        earlier: Sequence[Call] = (),
    ) -> T:
        """Get an answer that `read` accepts, or raise ModelFailure.

        `read` raises ValueError with the reason for an invalid move. `record` gets every request that was sent, once.
        A valid reply among `earlier`, this decision's stored calls, is used again; the others use up no tries.
        """
        return await Exchange(self._model_for(request), request, read, record).result(earlier)

    async def check(self, request: Request, record: Callable[[Call], None]) -> Check:
        """Try the request's model and settings, once. Its messages and schema play no part."""
        model = self._model_for(request)
        seeded = request.seed is not None
        settings = (model.full_name, request.constrained, request.temperature, request.reasoning_effort, seeded)
        async with self._checking[model.full_name]:
            if settings not in self._checks:
                self._checks[settings] = await check_model(model, request, record)
            return self._checks[settings]

    def require(self, model_names: Iterable[str]) -> None:
        """Raise a UserError for what can be seen to be missing without a request."""
        for model in dict.fromkeys(model_names):
            endpoint, _ = split_model(model)
            if endpoint == BUILTIN_ENDPOINT:
                builtin.require(model)
            else:
                key_from_variable(endpoint, self.endpoints.named(endpoint))

    def concurrency(self, model: str) -> int:
        return self._model(model).server.concurrency

    def price(self, model: str, prompt_tokens: int, completion_tokens: int) -> Decimal | None:
        price = self.endpoints.price_of(model)
        return price.of(prompt_tokens, completion_tokens) if price else None

    def reload(self, endpoints: Endpoints) -> None:
        """Use new addresses, keys and prices from now on. Requests that are under way finish as they began."""
        self.endpoints = endpoints
        for name in [name for name in self._servers if not builtin.is_builtin(name)]:
            self._retired.append(self._servers.pop(name))
        self._models = {name: model for name, model in self._models.items() if builtin.is_builtin(name)}
        self._checks.clear()

    def _model_for(self, request: Request) -> Model:
        model = self._model(request.model)
        model.dialect.refuse_altered_settings(request)
        return model

    def _model(self, full_name: str) -> Model:
        full_name = builtin.resolve(full_name)
        if full_name not in self._models:
            endpoint, name = split_model(full_name)
            if endpoint == BUILTIN_ENDPOINT:
                builtin.require(full_name)
                server = self._servers[full_name] = Server(partial(BuiltinProcess, full_name), BUILTIN)
            elif endpoint in self._servers:
                server = self._servers[endpoint]
            else:
                server = self._servers[endpoint] = Server.at(endpoint, self.endpoints.named(endpoint))
            price = self.endpoints.price_of(full_name)
            self._models[full_name] = Model(
                full_name, name, server, price, Dialect.of(server.provider), ContextWatch(server, name)
            )
        return self._models[full_name]
