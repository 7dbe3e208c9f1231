"""Exact numbers. Points and money are fractions from the design file to the payment, never binary floats."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

LARGEST = 10**12
_NUMBER = re.compile(r"[+-]?((\d{1,20}(\.\d{0,30})?|\.\d{1,30})([eE][+-]?\d{1,2})?|\d{1,20}/[1-9]\d{0,19})")


@lru_cache(maxsize=4096)
def whole(number: int) -> Fraction:
    """Most moves are one of a few whole numbers, and a fraction is slow to make."""
    return Fraction(number)


def exact(value: object) -> Fraction:
    """Read a number as it was written: the float 1.6 is 8/5."""
    if type(value) is Fraction:
        return value
    text = str(value).strip()
    if len(text) < 12 and text.isdecimal():
        return whole(int(text))
    if not _NUMBER.fullmatch(text):
        raise ValueError("must be a number, such as 10 or 1.6")
    number = Fraction(text)
    if abs(number) > LARGEST:
        raise ValueError(f"must be at most {LARGEST:,}")
    return number


def decimal_text(number: Fraction | int, places: int = 12) -> str:
    """The number with a decimal point, at most `places` decimals and no trailing zeros."""
    top, bottom = number.as_integer_ratio()
    if bottom == 1:
        return str(top)
    scaled = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    whole, rest = divmod(scaled, 10**places)
    return f"{'-' if top < 0 and scaled else ''}{whole}.{rest:0{places}d}".rstrip("0").rstrip(".")


def plain(number: Fraction | int) -> int | float | str:
    """A JSON or TOML value that `exact` reads back as the same number."""
    top, bottom = number.as_integer_ratio()
    if bottom == 1:
        return top
    # A float keeps any decimal of 15 digits.
    return top / bottom if 10**8 % bottom == 0 and abs(top) < 10**7 * bottom else f"{top}/{bottom}"


def _not_negative(value: object) -> Fraction:
    if (number := exact(value)) < 0:
        raise ValueError("must be 0 or more")
    return number


def _positive(value: object) -> Fraction:
    if (number := exact(value)) <= 0:
        raise ValueError("must be more than 0")
    return number


def _share(value: object) -> Fraction:
    if not 0 <= (number := exact(value)) <= 1:
        raise ValueError("must be from 0 to 1")
    return number


SignedPoints = Annotated[Fraction, BeforeValidator(exact), PlainSerializer(plain)]
Points = Annotated[Fraction, BeforeValidator(_not_negative), PlainSerializer(plain)]
PositivePoints = Annotated[Fraction, BeforeValidator(_positive), PlainSerializer(plain)]
Share = Annotated[Fraction, BeforeValidator(_share), PlainSerializer(plain)]
