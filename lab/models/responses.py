"""Reads what a server sent back, and tells the kinds of failure apart."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from lab.models.calls import Outcome
from lab.models.replies import storable

NO_RESPONSE = 0

_NO_CREDIT = re.compile(r"insufficient[_ ](quota|balance|credit|funds)|credit balance|billing_(hard|not)", re.I)
_FILTERED = re.compile(r"content[_ ](filter|policy|management)|ResponsibleAIPolicy|moderation|flagged", re.I)
_OVERFLOW = re.compile(
    r"context[_ ](length|size|window)|exceed_context|prompt is too long|maximum model length|max_model_len"
    r"|input token count.*exceeds|too many tokens|sequence length is greater",
    re.I,
)
_BAD_KEY = re.compile(r"api[_ ]key[_ ](is )?(not valid|invalid|expired)|(invalid|valid|incorrect)[_ ]api[_ ]key", re.I)
_RATE_LIMIT = re.compile(r"rate[_ ]?limit|too many requests", re.I)
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d{1,6}(?:\.\d+)?)s"')


@dataclass(frozen=True, slots=True)
class Response:
    status: int  # NO_RESPONSE when the connection failed; the text then says why
    text: str
    retry_after: float | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    """A response, understood. "ok" means only that the model finished a reply."""

    outcome: Outcome
    detail: str = ""
    reply: str = ""
    reported_model: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    billed: Decimal | None = None
    retry_after: float | None = None
    status: int = 200


def understand(response: Response) -> Answer:
    if response.status == NO_RESPONSE:
        return Answer("outage", response.text, status=NO_RESPONSE)
    try:
        body = json.loads(response.text, parse_float=Decimal)
    except ValueError, ArithmeticError, RecursionError:
        body = None
    body = _mapping(_first(body) or body)  # Gemini wraps its errors in an array
    choice = _mapping(_first(body.get("choices")))
    error = body.get("error") or choice.get("error")
    if response.status >= 300 or error:
        return _failure(response, error or body)
    if not choice or choice.get("finish_reason") == "error":
        return Answer("outage", f"the server sent something other than a chat completion: {_brief(response.text)}")
    return _completion(body, choice)


def _completion(body: dict[str, Any], choice: dict[str, Any]) -> Answer:
    message, usage, finish = _mapping(choice.get("message")), _mapping(body.get("usage")), choice.get("finish_reason")
    reply = _text(message.get("content"))
    outcome: Outcome = "ok"
    detail = ""
    if refusal := _text(message.get("refusal")):
        outcome, detail, reply = "refusal", f"the model declined: {_brief(refusal)}", reply or refusal
    elif finish in ("content_filter", "refusal"):
        outcome, detail = "refusal", "the provider's content filter withheld the reply"
    elif finish in ("length", "max_tokens", "model_length"):
        outcome, detail = "truncated", "the reply was cut off at the cap on tokens"
    elif not reply.strip():
        # LM Studio puts some models' constrained JSON here. Anything more than bare JSON is thinking, not an answer.
        thinking = _text(message.get("reasoning_content") or message.get("reasoning")).strip()
        reply = thinking if thinking.startswith("{") and thinking.endswith("}") else reply

    prompt, completion, total = (_count(usage.get(f"{part}_tokens")) for part in ("prompt", "completion", "total"))
    if prompt is not None and completion is not None and total is not None:
        completion = max(completion, total - prompt)  # Gemini bills thinking but counts it only in the total
    billed = usage.get("cost")
    return Answer(
        outcome,
        detail,
        reply,
        _text(body.get("model")) or None,
        prompt,
        completion,
        Decimal(billed) if isinstance(billed, int | Decimal) and 0 <= billed < 1e6 else None,
    )


def _failure(response: Response, error: Any) -> Answer:
    fields = _mapping(error)
    status = response.status
    if status < 300:  # OpenRouter reports errors inside a 200
        code = str(fields.get("code"))
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 400 if "invalid" in str(fields.get("type")) else 502
    message = _text(fields.get("message") or error) or response.text
    if upstream := _text(_mapping(fields.get("metadata")).get("raw")):
        message = f"{message}: {upstream}"
    if (parameter := _text(fields.get("param"))) and parameter not in message:
        message = f"{message} ({parameter})"
    clues = f"{fields.get('type')} {fields.get('code')} {message}"[:2000]
    retry_after = response.retry_after
    if retry_after is None and (delay := _RETRY_DELAY.search(response.text)):
        retry_after = float(delay[1])
    return Answer(_kind(status, clues), f"HTTP {status}: {_brief(message)}", retry_after=retry_after, status=status)


def _kind(status: int, clues: str) -> Outcome:
    if status == 402 or _NO_CREDIT.search(clues):
        return "no_credit"
    if status == 429 or (status >= 500 and _RATE_LIMIT.search(clues)):
        return "rate_limit"
    if status == 413 or _OVERFLOW.search(clues):
        return "context"
    if status >= 500 or status in (408, 409, 425):
        return "outage"
    if _FILTERED.search(clues):
        return "refusal"
    if status in (401, 403) or _BAD_KEY.search(clues):
        return "unauthorized"
    return "rejected"


def _first(items: Any) -> Any:
    return items[0] if isinstance(items, list) and items else None


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if isinstance(_mapping(part).get("text"), str))
    return storable(content) if isinstance(content, str) else ""


def _count(tokens: Any) -> int | None:
    return tokens if type(tokens) is int and 0 <= tokens < 2**31 else None


def _brief(text: str) -> str:
    words = " ".join(text[:2000].split())
    return words if len(words) <= 400 else f"{words[:400]}…"
