"""This computer's named model servers, and the TOML file that holds them. It never holds a key."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
lazy import tomlkit

from lab.errors import UserError
from lab.models.providers import PROVIDERS, Provider, provider_at

BUILTIN_ENDPOINT = "builtin"
_Seconds = Annotated[float, msgspec.Meta(gt=0, le=86_400)]


class Price(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Money for a million tokens."""

    input: Decimal
    output: Decimal

    def __post_init__(self) -> None:
        if not all(amount.is_finite() and amount >= 0 for amount in (self.input, self.output)):
            raise ValueError("a price must be a number, 0 or more")

    def of(self, prompt_tokens: int, completion_tokens: int) -> Decimal:
        return (self.input * prompt_tokens + self.output * completion_tokens) / 1_000_000


FREE = Price(Decimal(0), Decimal(0))


class Endpoint(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    base_url: str
    provider: str | None = None  # a key of PROVIDERS; by default told from the address
    key_env: str | None = None
    concurrency: Annotated[int, msgspec.Meta(ge=1, le=4096)] | None = None
    timeout: _Seconds | None = None  # for one request
    deadline: _Seconds = 120  # for waiting out rate limits and outages, from a decision's first fault
    prices: dict[str, Price] = {}

    def __post_init__(self) -> None:
        address = urlsplit(self.base_url)
        if address.scheme not in ("http", "https") or not address.hostname or re.search(r"\s", self.base_url):
            raise ValueError("base_url must look like http://127.0.0.1:11434/v1")
        if address.username or address.password or address.query:
            raise ValueError(
                "base_url must hold no password, key or ?query; give the key through key_env or the keyring"
            )
        if address.port == 0:
            raise ValueError("base_url needs a port from 1 to 65535")
        if address.path.rstrip("/").endswith("/chat/completions"):
            raise ValueError("base_url must end before /chat/completions")
        if self.provider is not None and self.provider not in PROVIDERS:
            raise ValueError(f"provider must be one of {', '.join(PROVIDERS)}")
        if self.key_env is not None and not re.fullmatch(r"[A-Za-z_]\w*", self.key_env):
            raise ValueError("key_env must be the name of an environment variable, not the key itself")

    @property
    def kind(self) -> str:
        return self.provider or provider_at(self.base_url)

    @property
    def preset(self) -> Provider:
        return PROVIDERS[self.kind]

    @property
    def origin(self) -> str:
        address = urlsplit(self.base_url)
        return f"{address.scheme}://{address.netloc}"


def split_model(model: str) -> tuple[str, str]:
    endpoint, _, name = model.partition("/")
    if not endpoint or not name:
        raise UserError(
            f'"{model}" is no model name. Write ENDPOINT/MODEL, such as "local/llama3.2" or "builtin/default".'
        )
    return endpoint, name


def read_endpoint(name: str, settings: Any) -> Endpoint:
    """An endpoint from its settings as typed, or a UserError that names the wrong one."""
    if not name.strip() or "/" in name or name == BUILTIN_ENDPOINT:
        raise UserError(f'An endpoint cannot be named "{name}". Choose a name with no slash, other than "builtin".')
    if not isinstance(settings, dict):
        raise UserError(f'"{name}" stands outside any endpoint. Put a line such as [local] above it.')
    if secret := next((key for key in ("key", "api_key") if key in settings), None):
        raise UserError(
            f'Endpoint "{name}": keys are not kept in this file. Remove {secret}, and either name an environment '
            "variable in key_env or enter the key on the Models screen."
        )
    try:
        return msgspec.convert(settings, Endpoint, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`").replace("Object ", "it ").replace("it missing", "it lacks the")
        known = f" The settings are {', '.join(Endpoint.__struct_fields__)}." if "unknown field" in problem else ""
        raise UserError(f'Endpoint "{name}": {problem}.{known}') from None


class Endpoints(Mapping[str, Endpoint]):
    def __init__(self, endpoints: Mapping[str, Endpoint] | None = None, path: Path | None = None) -> None:
        self._endpoints = dict(endpoints or {})
        self.path = path

    @classmethod
    def load(cls, path: Path) -> Endpoints:
        try:
            tables = tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=str)
            return cls({name: read_endpoint(name, settings) for name, settings in tables.items()}, path)
        except FileNotFoundError:
            return cls(path=path)
        except UnicodeDecodeError:
            raise UserError(f"The endpoints file {path} is not UTF-8 text. Save it again as UTF-8.") from None
        except (OSError, tomllib.TOMLDecodeError, RecursionError, UserError) as error:
            raise UserError(f"The endpoints file {path} cannot be used. {error}") from None

    def save(self, path: Path | None = None) -> None:
        """Write the file in one step, keeping its comments and whatever has not changed."""
        path = path or self.path
        if path is None:
            raise ValueError("These endpoints have no file")
        stored = Endpoints.load(path)
        try:
            document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
            for name in stored.keys() - self.keys():
                del document[name]
            for name, endpoint in self.items():
                if stored.get(name) != endpoint:
                    _update(document.setdefault(name, tomlkit.table()), _as_toml(endpoint))
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"{path.name}.new")
            draft.write_text(tomlkit.dumps(document), encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            raise UserError(f"The endpoints file {path} cannot be written: {error.strerror}.") from None

    def named(self, name: str) -> Endpoint:
        if name not in self:
            where = f" or to {self.path}" if self.path else ""
            raise UserError(
                f'There is no endpoint named "{name}". Add it on the Models screen{where}, '
                f"or use one of: {', '.join([*self, BUILTIN_ENDPOINT])}."
            )
        return self[name]

    def price_of(self, model: str) -> Price | None:
        endpoint_name, name = split_model(model)
        if endpoint_name == BUILTIN_ENDPOINT:
            return FREE
        if (endpoint := self.get(endpoint_name)) is None:
            return None
        return endpoint.prices.get(name) or (FREE if endpoint.preset.local else None)

    def unpriced(self, models: Iterable[str]) -> list[str]:
        """The models whose cost cannot be told, and which a cap on spending therefore cannot hold."""
        return sorted({model for model in models if self.price_of(model) is None})

    def __getitem__(self, name: str) -> Endpoint:
        return self._endpoints[name]

    def __setitem__(self, name: str, endpoint: Endpoint) -> None:
        self._endpoints[name] = endpoint

    def __delitem__(self, name: str) -> None:
        del self._endpoints[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._endpoints)

    def __len__(self) -> int:
        return len(self._endpoints)


def _as_toml(endpoint: Endpoint) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.Encoder(decimal_format="number").encode(endpoint))


def _update(table: Any, settings: dict[str, Any]) -> None:
    for key in set(table) - set(settings):
        del table[key]
    for key, value in settings.items():
        if table.get(key) != value:
            table[key] = value
