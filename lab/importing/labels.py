"""The names that a file gives to sessions, tables and players."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_WHOLE = re.compile(r"0*([0-9]+?)(?:[.,]0{1,2})?")
_DIGITS = re.compile(r"([0-9]{1,18})")
_NONE = {"na", "n/a", "#n/a", "nan", "null", "-", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!"}
_STRAIGHT = str.maketrans("‘’“”–—−", "''\"\"---")


@lru_cache(4096)
def label_of(cell: str) -> str:
    """What the spellings of a label share: "01" and "1.0" are "1", and letter case and a full stop do not count."""
    label = " ".join(unicodedata.normalize("NFKC", cell).translate(_STRAIGHT).casefold().split()).removesuffix(".")
    if len(label) < 30 and (whole := _WHOLE.fullmatch(label)):
        return whole[1]
    return "" if label in _NONE else label


def small_number(label: str) -> int | None:
    return int(label) if label.isascii() and label.isdecimal() and len(label) < 10 else None


def natural(labels: Iterable[str]) -> list[tuple[str | int, ...]]:
    """A sort key by which "p2" comes before "p10"."""
    return list(map(_pieces, labels))


@lru_cache(4096)
def _pieces(label: str) -> tuple[str | int, ...]:
    return tuple(int(piece) if n % 2 else piece for n, piece in enumerate(_DIGITS.split(label)))
