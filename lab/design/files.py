"""Designs as TOML files."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lab.design.design import Design
from lab.design.problems import DesignError, describe, problems_of
from lab.errors import UserError
from lab.paths import DATA

LARGEST_FILE = 5_000_000
DEEPEST = 12
EXAMPLES = DATA / "designs"
# The time to parse a key grows with the square of its dots.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UserError(f"{path} is larger than {LARGEST_FILE // 1_000_000} MB, which no design or study needs.")
        text = path.read_text(encoding="utf-8-sig")
        data = None if _ENDLESS_KEY.search(text) else tomllib.loads(text)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text, as TOML must be. Save it again as UTF-8.") from None
    except ValueError as error:
        raise UserError(
            f"{path} is not valid TOML: {error}. Text needs straight quotes, and decimals a point."
        ) from None
    except RecursionError:
        data = None
    if data is None or _deeper_than(data, DEEPEST):
        raise UserError(f"{path} is nested more than {DEEPEST} levels deep.")
    return data


def _deeper_than(data: Any, levels: int) -> bool:
    if not isinstance(data, dict | list):
        return False
    return levels == 0 or any(
        _deeper_than(each, levels - 1) for each in (data.values() if isinstance(data, dict) else data)
    )


def parse_design(data: dict[str, Any], name: str = "The design") -> Design:
    try:
        return Design.model_validate(data)
    except ValidationError as error:
        raise DesignError(f"{name} cannot be used:\n{describe(error)}", problems_of(error)) from None


def load_design(path: Path) -> Design:
    return parse_design(read_toml(path), str(path))
