"""Catches servers that cut a long prompt and answer as if nothing had happened, as Ollama does.

The only trace is the count of prompt tokens, and many servers count crudely or not at all. So an odd count is only
a suspicion. It is tested by sending the prompt again with padding: a server that read it all counts more.
"""

import asyncio
import json
import math
from collections.abc import Awaitable, Callable

from lab.models.dialect import with_postscript
from lab.models.responses import Answer
from lab.models.server import Server

Messages = list[dict[str, str]]
CountTokens = Callable[[Messages], Awaitable[Answer]]

_SMALLEST_CONTEXT = 60
_SHORT_PROMPT = 160  # characters
_PASSING = ("outage", "rate_limit")
_PADDING = "pad " * 120
_SHORT = [{"role": "user", "content": "Hello"}]


class ContextWatch:
    def __init__(self, server: Server, name: str) -> None:
        self._server = server
        self._name = name
        self._lock = asyncio.Lock()
        self._asked_size = False
        self._size: int | None = None
        self._short_count: int | None = None  # the count for a prompt too short to be cut
        self._most_characters_a_token = 4.8
        self._ceilings: set[int] = set()
        self._read_whole: dict[int, int] = {}  # for a count, the longest prompt that passed the test

    async def verdict(self, messages: Messages, answer: Answer, count_tokens: CountTokens) -> Answer | None:
        """None if the model saw the whole prompt; else why the reply must not be used."""
        counted = answer.prompt_tokens
        if not counted or not self._server.provider.may_cut_prompts:
            return None
        length = sum(len(message["content"]) for message in messages)
        if length < _SHORT_PROMPT:
            self._short_count = counted
            self._allow(length / counted)
            return None
        if (counted < _SMALLEST_CONTEXT and not _has_turns(messages)) or counted == self._short_count:
            return None
        used = counted + (answer.completion_tokens or 0)
        async with self._lock:
            if not self._asked_size or (self._size and used >= self._size):  # it may have been given more since
                self._size = await self._loaded_size() or self._size
                self._asked_size = True
            if self._size and used >= self._size:
                return _cut(f"the prompt and the reply overran the context of {self._size:,} tokens")
            if not self._suspect(counted, length, messages):
                return None
            return await self._test(messages, counted, length, count_tokens)

    def _suspect(self, counted: int, length: int, messages: Messages) -> bool:
        if counted == self._short_count or length <= self._read_whole.get(counted, 0):
            return False
        if self._size and _has_turns(messages):
            return True  # a dropped message leaves no mark on the count
        sizes = {
            2 ** round(math.log2(counted)),
            round(counted / 1024) * 1024,
            round(counted / 500) * 500,
            (self._size or 0) // 2,
        }
        # Servers keep a few tokens of a context for themselves.
        at_a_limit = counted in self._ceilings or any(abs(counted - size) <= size // 1024 for size in sizes)
        return at_a_limit or length / counted > self._most_characters_a_token

    async def _test(self, messages: Messages, counted: int, length: int, count_tokens: CountTokens) -> Answer | None:
        oldest = next((index for index, message in enumerate(messages) if message["role"] != "system"), -1)
        padded = await count_tokens(with_postscript(messages, _PADDING, oldest))
        if padded.outcome in _PASSING:
            return padded
        if padded.prompt_tokens != counted:
            self._read_whole[counted] = length
            self._allow(length / counted)
            return None
        short = await count_tokens(_SHORT)
        if short.outcome in _PASSING:
            return short
        if short.prompt_tokens in (counted, None):  # it gives one count to everything
            self._short_count = counted
            return None
        self._ceilings.add(counted)
        return _cut(f"the server silently cut the prompt to {counted:,} tokens")

    def _allow(self, characters_a_token: float) -> None:
        self._most_characters_a_token = max(self._most_characters_a_token, 1.15 * characters_a_token)

    async def _loaded_size(self) -> int | None:
        """Ollama tells the context of its loaded models here. Other servers answer 404."""
        response = await self._server.get("/api/ps")
        try:
            sizes = {model["name"]: int(model["context_length"]) for model in json.loads(response.text)["models"]}
        except ValueError, LookupError, TypeError:
            return None
        return sizes.get(self._name) or sizes.get(f"{self._name}:latest")


def _has_turns(messages: Messages) -> bool:
    """Whether there are earlier messages that a server might drop whole."""
    return sum(message["role"] != "system" for message in messages) > 1


def _cut(detail: str) -> Answer:
    return Answer("context", detail)
