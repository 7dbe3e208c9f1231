"""How a request is put to one model: what its preset says, corrected by what its server turns down."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from lab.errors import UserError
from lab.models.calls import Mode, Request
from lab.models.providers import BUILTIN, PROVIDERS, CapField, Provider
from lab.models.responses import Answer

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_LENGTHS = ("minLength", "maxLength")
_ABOUT_FORMAT = re.compile(
    r"response[_ ]?(format|schema|mime)|json[_ ](schema|object|mode)|schema|grammar|structured", re.I
)
_ABOUT_KEYWORD = re.compile("|".join((*_BOUNDS, *_LENGTHS)))
_ABOUT_SEED = re.compile(r"(?<![\w/-])(random_)?seed(?![\w-])", re.I)
_ABOUT_CAP = re.compile(r"max_(completion_|output_)?tokens|in the completion|output tokens")
_NO_ROUTE = "can handle the requested parameters"  # OpenRouter does not say which


@dataclass(frozen=True, slots=True)
class Dialect:
    provider: Provider
    modes: tuple[Mode, ...]  # the best one not yet turned down comes first
    cap_field: CapField
    sends_seed: bool
    unsupported_keywords: tuple[str, ...]
    format_accepted: bool = False

    @classmethod
    def of(cls, provider: Provider) -> Dialect:
        unsupported = (() if provider.schema_bounds else _BOUNDS) + (() if provider.string_lengths else _LENGTHS)
        return cls(provider, provider.modes, provider.cap_field, provider.sends_seed, unsupported)

    def mode_for(self, request: Request) -> Mode:
        return self.modes[0] if request.constrained and request.schema else "text"

    def body(self, name: str, request: Request, *, capped: bool = True) -> dict[str, Any]:
        body: dict[str, Any] = {"model": name, "messages": _stating_the_schema(request)}
        if capped:
            body[self.cap_field] = request.max_tokens
        if request.temperature is not None:
            body["temperature"] = float(request.temperature)
        if request.seed is not None and self.sends_seed:
            body["seed"] = request.seed % 2**31
        if request.reasoning_effort is not None:
            body["reasoning_effort"] = request.reasoning_effort
        mode = self.mode_for(request)
        if mode == "json_object":
            body["response_format"] = {"type": mode}
        elif mode == "json_schema" and request.schema:
            strict = {"name": "answer", "strict": True, "schema": self._strict(request.schema)}
            body["response_format"] = {"type": mode, "json_schema": strict}
        if self.provider is PROVIDERS["openrouter"]:
            body["provider"] = {"require_parameters": True}
        if self.provider is PROVIDERS["deepseek"] and request.reasoning_effort == "none":
            del body["reasoning_effort"]
            body["thinking"] = {"type": "disabled"}
        return body

    def _strict(self, schema: dict[str, Any]) -> dict[str, Any]:
        """Bounds that are left out here still hold: the prompt states them and every answer is checked."""
        properties = {
            key: {word: value for word, value in field.items() if word not in self.unsupported_keywords}
            for key, field in schema.get("properties", {}).items()
        }
        return schema | {"properties": properties, "required": list(properties), "additionalProperties": False}

    def corrected(self, body: dict[str, Any], answer: Answer) -> Dialect | None:
        """Another way to put a request that was turned down, unless that would change the experiment."""
        complaint = answer.detail
        if answer.outcome != "rejected" and not (answer.status in (500, 501) and _ABOUT_FORMAT.search(complaint)):
            return None
        if "seed" in body and _ABOUT_SEED.search(complaint):
            return replace(self, sends_seed=False)
        if "max_tokens" in body and "max_completion_tokens" in complaint:
            return replace(self, cap_field="max_completion_tokens")
        if rejected_setting(body, answer):
            return None
        unexplained = not self.format_accepted and (answer.status in (400, 422) or _NO_ROUTE in complaint)
        if "seed" in body and _NO_ROUTE in complaint:
            return replace(self, sends_seed=False)
        if "response_format" not in body:
            return None
        if _ABOUT_KEYWORD.search(complaint) and self.unsupported_keywords != _BOUNDS + _LENGTHS:
            return replace(self, unsupported_keywords=_BOUNDS + _LENGTHS)
        if _ABOUT_FORMAT.search(complaint) or unexplained:
            return replace(self, modes=self.modes[1:], format_accepted=False)
        return None

    def refuse_altered_settings(self, request: Request) -> None:
        """Stop at a setting that the provider would replace with another without saying so."""
        highest = self.provider.highest_temperature
        if highest is not None and (request.temperature or 0) > highest:
            raise UserError(
                f"{request.model} would run temperature {request.temperature:g} as {highest:g}, the most that "
                f"{self.provider.title} allows. Set temperature to {highest:g} or less."
            )

    def notes(self, request: Request) -> list[str]:
        """The settings that are known to have no effect on this model."""
        notes = []
        if request.seed is not None and not self.sends_seed:
            notes.append("It takes no seed, so none is sent and its replies will differ from run to run.")
        thinking = request.reasoning_effort != "none"
        if self.provider is PROVIDERS["deepseek"] and request.temperature is not None and thinking:
            notes.append(
                'DeepSeek ignores temperature while it thinks. Set reasoning_effort to "none" for it to count.'
            )
        if request.reasoning_effort is not None and self.provider in (PROVIDERS["anthropic"], BUILTIN):
            notes.append("It ignores reasoning_effort.")
        if self.provider is PROVIDERS["vllm"]:
            unset = "temperature, top_p and top_k" if request.temperature is None else "top_p and top_k"
            notes.append(
                f"vLLM takes {unset} from the model's repository, unless started with --generation-config vllm."
            )
        if request.constrained and request.schema and self.modes[0] != "json_schema":
            notes.append("It cannot be held to a schema. Each reply is checked, and asked for again if it is invalid.")
        return notes


def rejected_setting(body: dict[str, Any], answer: Answer) -> str | None:
    """The experimenter's setting that an error complains of."""
    for setting, pattern in (("temperature", "temperature"), ("reasoning_effort", r"reasoning[_. ]effort|think")):
        if setting in body and re.search(pattern, answer.detail, re.I):
            return setting
    return None


def blames_the_cap(answer: Answer) -> bool:
    """vLLM turns down a prompt that fits when the prompt and the cap together do not."""
    return answer.outcome in ("context", "rejected") and bool(_ABOUT_CAP.search(answer.detail))


def with_postscript(messages: list[dict[str, str]], text: str, index: int = -1) -> list[dict[str, str]]:
    """Add to a message instead of adding one: Ollama silently drops earlier messages that do not fit."""
    extended = list(messages)
    extended[index] = messages[index] | {"content": f"{messages[index]['content']}\n\n{text}"}
    return extended


def _stating_the_schema(request: Request) -> list[dict[str, str]]:
    """Most servers never show the schema to the model. A prompt that names every key is sent untouched."""
    if not request.schema:
        return request.messages
    prompt = "\n".join(message["content"] for message in request.messages)
    if ("JSON" in prompt or "json" in prompt) and all(key in prompt for key in request.schema.get("properties", ())):
        return request.messages
    schema = json.dumps(request.schema, default=float, ensure_ascii=False)
    return with_postscript(request.messages, f"Answer with one JSON object that follows this schema: {schema}")
