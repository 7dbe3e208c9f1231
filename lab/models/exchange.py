"""The one loop that calls a model: send, record, and ask again or give up."""

import asyncio
import random
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lab.models.calls import ANSWERED, Call, ModelFailure, Purpose, Request
from lab.models.context import ContextWatch, Messages
from lab.models.dialect import Dialect, blames_the_cap, with_postscript
from lab.models.endpoints import Price
from lab.models.failures import explain
from lab.models.replies import is_only_thinking, read_object
from lab.models.responses import NO_RESPONSE, Answer, understand
from lab.models.server import Server
from lab.models.slots import GaveWay

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 16.0
_MOST_OUTAGES = 7  # about half a minute of waiting; a rate limit is waited out until the deadline
_MOST_TOKENS = 32_768


@dataclass(slots=True)
class Model:
    """A model on its server, with what has been learnt about it so far."""

    full_name: str
    name: str
    server: Server
    price: Price | None
    dialect: Dialect
    context: ContextWatch


class Exchange[T]:
    """All the requests for one answer."""

    def __init__(
        self,
        model: Model,
        request: Request,
        read: Callable[[dict[str, Any]], T],
        record: Callable[[Call], None],
        purpose: Purpose = "decision",
    ) -> None:
        self._model = model
        self._request = request
        self._read = read
        self._record = record
        self._purpose = purpose
        self.dialect = model.dialect
        self._attempts = 0
        self._replies = 0
        self._complaint = ""
        self._cap = request.max_tokens
        self._capped = True
        self._faults = 0
        self._outages = 0
        self._give_up_at = 0.0
        self._results: list[T] = []

    async def result(self, earlier: Sequence[Call] = ()) -> T:
        for call in earlier:
            self._recall(call)
            if self._results:
                return self._results[0]
        last_try = self._replies + max(1, self._request.tries)
        while True:
            try:
                call, answer = await self.attempt()
            except GaveWay:
                continue
            if self._results:
                return self._results[0]
            if self._replies >= last_try or not await self.prepare_another(call, answer):
                raise self.failure(call, answer)

    async def attempt(self) -> tuple[Call, Answer]:
        request = self._next_request()
        body = self.dialect.body(self._model.name, request, capped=self._capped)
        self._attempts += 1
        call, answer = await self._send(body, self._purpose)
        verdict = Answer("cancelled", "stopped before the reply was read")
        try:
            verdict = await self._judge(body, answer)
        finally:
            call = replace(call, outcome=verdict.outcome, detail=verdict.detail)
            self._record(call)
        self._take_in(call)
        return call, verdict

    async def prepare_another(self, call: Call, answer: Answer) -> bool:
        """Change what can be changed, or wait for what may pass. False if another request would be useless."""
        if call.outcome in ANSWERED:
            return answer.status == 200  # a filtered prompt stays filtered
        if self.adapt(call, answer):
            return True
        if call.outcome not in ("rate_limit", "outage"):
            return False
        now = time.monotonic()
        if self._faults == 0:
            self._give_up_at = now + self._model.server.deadline
        # The jitter keeps a room's agents from all coming back at the same instant.
        wait = min(_LONGEST_WAIT, _FIRST_WAIT * 2 ** min(self._faults, 10)) * random.uniform(0.75, 1)
        wait = max(wait, answer.retry_after or 0)
        self._faults += 1
        self._outages += call.outcome == "outage"
        if now + wait > self._give_up_at or self._outages >= _MOST_OUTAGES:
            return False
        await asyncio.sleep(wait)
        return True

    def adapt(self, call: Call, answer: Answer) -> bool:
        if corrected := self.dialect.corrected(call.request, answer):
            self.dialect = corrected
        elif self._capped and blames_the_cap(answer):
            self._capped = False
        else:
            return False
        return True

    def failure(self, call: Call, answer: Answer) -> ModelFailure:
        return ModelFailure(explain(call, answer), call.outcome)

    def _recall(self, call: Call) -> None:
        if call.purpose != "decision":
            return
        self._attempts += 1
        if call.model == self._model.full_name:
            self._take_in(call)
            if call.outcome == "ok":
                with suppress(ValueError):
                    self._results.append(self._parse(call.reply))

    def _take_in(self, call: Call) -> None:
        if call.outcome not in ANSWERED:
            return
        self._replies += 1
        self._faults = self._outages = 0
        if call.outcome == "invalid":
            self._complaint = call.detail
        elif call.outcome == "truncated" and is_only_thinking(call.reply):
            self._cap = max(self._cap, min(4 * self._cap, _MOST_TOKENS))  # thinking used up the cap
        elif call.outcome == "truncated":
            self._complaint = "it was too long and was cut off, so be brief"

    def _next_request(self) -> Request:
        request = self._request
        if not self._replies:
            return request
        # Only replies move the seed on, so that a fault on the wire cannot change an answer.
        seed = None if request.seed is None else zlib.crc32(f"{request.seed}/{self._replies}".encode())
        messages = request.messages
        if self._complaint:
            reason = self._complaint.rstrip(".")
            messages = with_postscript(
                messages, f"Your last reply could not be used: {reason}. Answer again with one JSON object."
            )
        return replace(request, messages=messages, seed=seed, max_tokens=self._cap)

    async def _send(self, body: dict[str, Any], purpose: Purpose) -> tuple[Call, Answer]:
        """The caller records the call that this returns. One that is interrupted is recorded here."""
        model, server = self._model, self._model.server
        mode = body.get("response_format", {}).get("type", "text")
        async with server.slot(self._request.background):
            call = Call(model.full_name, self._attempts, body, mode=mode, started=time.time(), purpose=purpose)
            start = time.perf_counter()
            try:
                response = await server.complete(body)
            except BaseException:
                seconds = time.perf_counter() - start
                self._record(replace(call, seconds=seconds, outcome="cancelled", detail="stopped before the reply"))
                raise
            seconds = time.perf_counter() - start
            answer = understand(response)
            if answer.outcome == "rate_limit" and answer.retry_after and answer.retry_after <= server.deadline:
                server.pause(answer.retry_after, self._request.background)
        cost = answer.billed
        if model.price and answer.prompt_tokens is not None:
            cost = model.price.of(answer.prompt_tokens, answer.completion_tokens or 0)
        return replace(
            call,
            response="" if response.status == NO_RESPONSE else response.text,
            reply=answer.reply,
            reported_model=answer.reported_model,
            seconds=seconds,
            prompt_tokens=answer.prompt_tokens,
            completion_tokens=answer.completion_tokens,
            cost=cost,
            outcome=answer.outcome,
            detail=answer.detail,
        ), answer

    async def _judge(self, body: dict[str, Any], answer: Answer) -> Answer:
        if answer.outcome not in ANSWERED or answer.status != 200:
            return answer
        if "response_format" in body and not self.dialect.format_accepted:
            self.dialect = replace(self.dialect, format_accepted=True)
        self._model.dialect = self.dialect
        if cut := await self._model.context.verdict(body["messages"], answer, self._count_tokens):
            return cut
        if answer.outcome == "ok":
            try:
                self._results.append(self._parse(answer.reply))
            except ValueError as reason:
                return replace(answer, outcome="invalid", detail=str(reason)[:500])
        return answer

    def _parse(self, reply: str) -> T:
        return self._read(read_object(reply, (self._request.schema or {}).get("properties", ())))

    async def _count_tokens(self, messages: Messages) -> Answer:
        probe = Request(self._request.model, messages, None, max_tokens=1)
        call, answer = await self._send(self.dialect.body(self._model.name, probe), "context_probe")
        self._record(replace(call, outcome="ok", detail="") if call.outcome == "truncated" else call)
        return answer
