"""Values to and from typed text. What cannot be read stays text, so that validation names it and nothing is guessed."""

import re
import tomllib
from decimal import Decimal
from typing import Any

lazy import tomlkit

from ui.kit.forms.annotations import Shape

_NUMBER = re.compile(r"[+-]?(\d{1,30}[.,]?\d{0,30}|[.,]\d{1,30})")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def to_text(value: Any, shape: Shape) -> str:
    if value is None:
        return ""
    if not fits_a_line(shape):
        return _as_toml(value)
    if isinstance(value, list):
        return "; ".join(to_text(item, shape.item or shape) for item in value)
    if isinstance(value, float | Decimal):
        return f"{Decimal(str(value)):f}"
    return str(value)


def from_text(text: str, shape: Shape) -> Any:
    if not fits_a_line(shape):
        return _from_toml(text)
    if shape.item is not None:
        return [from_text(part, shape.item) for part in _split(text, shape.item)]
    text = text.strip()
    if shape.number is None:
        return next((option for option in shape.options if str(option) == text), text)
    digits = text.replace("−", "-")
    if not _NUMBER.fullmatch(digits) or _MAYBE_THOUSANDS.fullmatch(digits):
        return text
    number = Decimal(digits.replace(",", "."))
    if shape.number is float:
        return float(number)
    if shape.number is int and number.as_tuple().exponent == -3:  # "1.000" may be a thousand; pydantic would read 1
        return text.replace(".", ",")
    return int(number) if number == number.to_integral_value() else number


def fits_a_line(shape: Shape) -> bool:
    return shape.is_scalar or (shape.item is not None and shape.item.is_scalar)


def _split(text: str, item: Shape) -> list[str]:
    if item.number is None:
        return [part for part in text.split(";") if part.strip()]
    parts: list[str] = []
    for word in re.split(r"[;\s]+", text):
        word = word.strip(",")
        commas_separate = item.number is int or "." in word or word.count(",") > 1
        parts += word.split(",") if commas_separate else [word]
    return [part for part in parts if part]


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(str(key)).as_string()} = {_as_toml(held)}" for key, held in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_toml, value))}]"
    return tomlkit.item(value).as_string() if isinstance(value, str | bool) else str(value)


def _from_toml(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}", parse_float=Decimal)["value"]
    except ValueError, RecursionError:
        return text
