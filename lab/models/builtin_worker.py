"""The child process that runs a built-in model on mistralrs, and answers in the form of a chat completion."""

import json
import os
import sys
from collections.abc import Callable
from itertools import takewhile
from typing import Any

lazy from mistralrs import ChatCompletionRequest, Runner, Which

from lab.models.builtin import downloaded_folder, source_of
from lab.models.child import join_parent

# Small models ramble. These make a constrained reply end, and bound the wait for a free one.
LONGEST_STRING = 240
MOST_FREE_TOKENS = 512
_PROSE = r'^\p{L}[^"{}\\\n]+$'  # or they leave their reasoning blank, or go on writing JSON inside it
_MOST_THREADS = 8
_CACHED_PROMPTS = 2  # each takes 0.2 MB a token on the default model


def bounded(schema: dict[str, Any]) -> dict[str, Any]:
    properties = dict(schema["properties"])
    for place, (key, field) in enumerate(properties.items(), start=1):
        if field.get("type") == "string" and "enum" not in field:
            prose = {"pattern": _PROSE} if place < len(properties) else {}  # the last key is an answer, never reasoning
            properties[key] = prose | field | {"maxLength": min(field.get("maxLength", LONGEST_STRING), LONGEST_STRING)}
    layout = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    return schema | {"properties": properties, "x-guidance": layout}


class Engine:
    def __init__(self, model: str) -> None:
        self._name = source_of(model)
        which: Any = Which.Plain(model_id=str(downloaded_folder(model)))
        self._runner = Runner(
            which=which,
            in_situ_quant="Q8_0",
            token_source="none",
            prefix_cache_n=_CACHED_PROMPTS,
        )

    def complete(self, body: dict[str, Any], still_wanted: Callable[[], bool]) -> dict[str, Any] | None:
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        cap = body.get("max_tokens", MOST_FREE_TOKENS)
        stream: Any = self._runner.send_chat_completion_request(
            ChatCompletionRequest(
                model="default",
                messages=body["messages"],
                max_tokens=cap if schema else min(cap, MOST_FREE_TOKENS),
                temperature=body.get("temperature", 1.0),
                grammar=json.dumps(bounded(schema)) if schema else None,
                grammar_type="json_schema" if schema else None,
                stream=True,  # dropping the stream is the only way to stop the model
            )
        )
        chunks = list(takewhile(lambda _: still_wanted(), stream))
        if not chunks or chunks[-1].usage is None:
            return None
        choice, usage = chunks[-1].choices[0], chunks[-1].usage
        message = {"role": "assistant", "content": "".join(chunk.choices[0].delta.content or "" for chunk in chunks)}
        return {
            "model": self._name,
            "choices": [{"message": message, "finish_reason": choice.finish_reason}],
            "usage": {"prompt_tokens": usage.prompt_tokens, "completion_tokens": usage.completion_tokens},
        }


def threads() -> int:
    """Half the cores. Threads spin while they wait for each other, so one that loses its core stalls them all."""
    return max(1, min((os.process_cpu_count() or 1) // 2, _MOST_THREADS))


def main(model: str) -> None:
    os.environ.setdefault("RAYON_NUM_THREADS", str(threads()))
    inbox, send = join_parent()
    engine = None
    while True:
        request = inbox.get()
        try:
            engine = engine or Engine(model)
            # The parent sends a second request only when it has given up on the first.
            reply = engine.complete(request["body"], inbox.empty) if inbox.empty() else None
            status, body = (200, reply) if reply else (503, {"error": {"message": "the reply was broken off"}})
        except ValueError as error:
            status, body = 400, {"error": {"message": str(error)}}
        send({"id": request["id"], "status": status, "body": body})


if __name__ == "__main__":
    main(sys.argv[1])
