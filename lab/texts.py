"""The words that participants and agents read, by key, from assets/texts/LANGUAGE/."""

import tomllib
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, Literal

from lab.pages import Text
from lab.paths import ASSETS
from lab.templates import names_in, render, shown_number

Language = Literal["en", "de", "es", "zh"]
LANGUAGE_NAMES = {"en": "English", "de": "Deutsch", "es": "Español", "zh": "中文"}
_DECIMAL_COMMA = ("de", "es")
_MOST_KEPT = 500


def flatten(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat


@cache
def _read(language: str, pattern: str) -> dict[str, str]:
    texts: dict[str, str] = {}
    for path in sorted((ASSETS / "texts" / language).glob(pattern)):
        texts |= flatten(tomllib.loads(path.read_text(encoding="utf-8")))
    return {key: text.strip() for key, text in texts.items()}


def shipped(language: str, game: str = "") -> dict[str, str]:
    """The general texts, or those of one game. English stands in where a translation is missing."""
    pattern = f"games/{game}.toml" if game else "*.toml"
    return _read("en", pattern) | _read(language, pattern)


class Texts:
    """Call it with a key and facts to get the filled-in text. Later layers win over earlier ones."""

    def __init__(self, language: str, *layers: Mapping[str, str], facts: Mapping[str, Any] | None = None) -> None:
        self.language = language
        self.templates = shipped(language)
        for layer in layers:
            self.templates |= layer
        self._layers = layers
        self._filled: dict[tuple[str, str], str] = {}
        self._facts = dict(facts or {})
        self._mark = "," if language in _DECIMAL_COMMA else "."

    def __call__(self, key: str, /, **facts: Any) -> str:
        source = self.templates[key]
        if "{" not in source:
            return source
        # Most texts read the same for a whole room.
        filling = (key, repr([facts.get(name, ...) for name in names_in(source)]))
        if (filled := self._filled.get(filling)) is None:
            if len(self._filled) > _MOST_KEPT:
                self._filled.clear()
            filled = self._filled[filling] = self.once(key, facts)
        return filled

    def once(self, key: str, facts: Mapping[str, Any]) -> str:
        """For a text that will hardly come again, such as one seat's result."""
        return render(self.templates[key], {**self._facts, **facts}, self._mark)

    def __contains__(self, key: str) -> bool:
        return key in self.templates

    def translated(self, language: str) -> Texts:
        return Texts(language, *self._layers, facts=self._facts)

    def word(self, section: str, name: str, /, **facts: Any) -> str:
        """The text `section.name`, or the name itself where a game gives none."""
        key = f"{section}.{name}"
        return self(key, **facts) if key in self.templates else name.replace("_", " ").capitalize()

    def value(self, value: Any) -> str:
        """A number, an option or a list of them, as a table cell shows it."""
        if type(value) is Fraction or isinstance(value, int):
            return shown_number(value, self._mark)
        if isinstance(value, list | tuple):
            return "; ".join(self.value(each) for each in value)
        if value is None:
            return "–"
        return self(f"option.{value}") if f"option.{value}" in self.templates else str(value)

    def section(self, name: str) -> dict[str, str]:
        """All templates under one heading, unfilled, such as the station's own words."""
        prefix = f"{name}."
        return {key.removeprefix(prefix): text for key, text in self.templates.items() if key.startswith(prefix)}


@lru_cache(maxsize=256)
def paragraphs(text: str) -> tuple[Text, ...]:
    return tuple(Text(part.strip()) for part in text.split("\n\n") if part.strip())
