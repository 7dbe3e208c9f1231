"""Keys, which live in a named variable or the system's keyring. The keyring can block: call it off the event loop."""

import os
import re
from contextlib import suppress

lazy import keyring

from lab.errors import UserError
from lab.models.endpoints import Endpoint

_SERVICE = "SameTable"
_SHORTEST_IN_AN_ERROR, _SHORTEST_IN_AN_ANSWER = 4, 8


def key_from_variable(name: str, endpoint: Endpoint) -> str | None:
    if endpoint.key_env is None:
        return None
    key = os.environ.get(endpoint.key_env, "").strip()
    if not key:
        # Some keys look like a variable's name. One that was pasted into key_env must not be shown.
        pasted = len(endpoint.key_env) > 24 and not endpoint.key_env.isupper()
        raise UserError(
            f'Endpoint "{name}" takes its key from the environment variable '
            f"{'named in key_env' if pasted else endpoint.key_env}, which is not set. "
            "Set it and start SameTable again, or enter the key on the Models screen."
        )
    return _sendable(name, key)


def find_key(name: str, endpoint: Endpoint) -> str | None:
    return key_from_variable(name, endpoint) or stored_key(name, endpoint)


def stored_key(name: str, endpoint: Endpoint) -> str | None:
    with suppress(keyring.errors.KeyringError):
        return keyring.get_password(_SERVICE, _account(name, endpoint))
    return None


def store_key(name: str, endpoint: Endpoint, key: str) -> None:
    try:
        keyring.set_password(_SERVICE, _account(name, endpoint), _sendable(name, key.strip()))
    except keyring.errors.KeyringError:
        raise UserError(
            "This computer has no keyring that is unlocked, so the key was not saved. "
            "Put it in an environment variable and give that variable's name instead."
        ) from None


def forget_key(name: str, endpoint: Endpoint) -> None:
    with suppress(keyring.errors.KeyringError):
        keyring.delete_password(_SERVICE, _account(name, endpoint))


def without_key(text: str, key: str | None, *, is_error: bool) -> str:
    """Blank every echo of the key. A stand-in key such as "1" or "none" is left alone in a model's answer."""
    if not key or len(key) < (_SHORTEST_IN_AN_ERROR if is_error else _SHORTEST_IN_AN_ANSWER):
        return text
    return re.sub("".join(sign if sign.isalnum() else _escaped_or_not(sign) for sign in key), "[key]", text)


def _escaped_or_not(sign: str) -> str:
    return rf"(?i:\\?{re.escape(sign)}|(?:\\u00|%){ord(sign):02x})"


def _account(name: str, endpoint: Endpoint) -> str:
    # The server is part of the name, so that a file which points "openai" elsewhere does not get OpenAI's key.
    return f"{name} at {endpoint.origin}"


def _sendable(name: str, key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise UserError(f'The key for endpoint "{name}" holds a line break or an unusual character. Copy it again.')
    return key
