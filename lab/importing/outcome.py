"""What an import found, as far as it came: for the preview, and for the last word."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import fsum

from lab.fields import Choice
from lab.games.game import Game
from lab.importing.players import Reading
from lab.importing.rules import Rules
from lab.importing.sessions import Imported
from lab.importing.source import Source
from lab.plurals import counted
from lab.spreadsheets import Table

MOST_LINES = 12
_PREVIEWED_ROWS = 50
_PREVIEWED_COLUMNS = 300
_MOST_VALUES = 100


@dataclass
class Outcome:
    format: str = ""
    sheets: list[str] = field(default_factory=list)
    headers: tuple[str, ...] = ()
    values: dict[str, list[str]] = field(default_factory=dict)  # of each column that has few, to filter by
    rows: list[tuple[str, ...]] = field(default_factory=list)  # the first few, each after its number in the file
    names: list[str] = field(default_factory=list)  # of the fields that a column can be mapped to
    options: dict[str, tuple[str, ...]] = field(default_factory=dict)  # that a name's codes can stand for
    mapped: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    decisions: int = 0
    sessions: list[int] = field(default_factory=list)  # the new ones
    error: str = ""

    def summary(self) -> str:
        return "\n".join(self.lines)

    def show_source(self, source: Source) -> None:
        table = source.table
        self.format, self.headers = source.format, table.headers
        for column, header in enumerate(table.headers[:_PREVIEWED_COLUMNS]):
            if len(values := dict.fromkeys(table.cells(column))) <= _MOST_VALUES:
                self.values[header] = [str(value) for value in values if 0 < len(value) <= 100]
        self.show_rows(table)

    def show_rows(self, table: Table) -> None:
        first = zip(table.row_numbers, table.rows[:_PREVIEWED_ROWS], strict=False)
        self.rows = [(str(number), *(cell[:100] for cell in row[:_PREVIEWED_COLUMNS])) for number, row in first]

    def show_options(self, rules: Rules) -> None:
        for key, (name, _) in rules.keys.items():
            if isinstance(asked := rules.asked[name].field, Choice):
                self.options[key] = asked.options
        if len(roles := tuple(dict.fromkeys(rules.part.places))) > 1:
            self.options["role"] = roles

    def describe(self, sessions: list[Imported], reading: Reading) -> None:
        rules = reading.rules
        numbers = defaultdict(list)
        for meeting in (meeting for session in sessions for meeting in session.meetings):
            for member in meeting.members.values():
                for (name, _), stated in member.stated.items():
                    numbers[meeting.record.treatment, name].append(rules.asked[name].field.number(stated.value) or 0)
        self.decisions = sum(map(len, numbers.values()))
        counts = {"session": len(sessions), "matching group": sum(len(session.groups) for session in sessions)}
        counts |= Counter(record.player for session in sessions for record in session.players.values())
        counts["decision"] = self.decisions
        self.lines = [f"{', '.join(counted(n, noun) for noun, n in counts.items())}.", _played_as(rules.part.rules)]
        order = list(rules.asked)
        for treatment, name in sorted(numbers, key=lambda key: (key[0], order.index(key[1])))[:MOST_LINES]:
            values, asked = numbers[treatment, name], rules.asked[name].field
            what = f"share of {asked.first}" if isinstance(asked, Choice) and not asked.numeric else "mean"
            label = f"{treatment}, {name}" if treatment else name
            self.lines.append(f"{label}: {what} {fsum(values) / len(values):.2f}, n = {len(values):,}")
        self.lines += reading.report.lines()


def _played_as(game: Game) -> str:
    hints = {name: declared.json_schema_extra or {} for name, declared in type(game).model_fields.items()}
    parameters = [
        f"{name} {value}"
        for name, value in game.model_dump(mode="json").items()
        if type(value) in (int, float) and (name in game.model_fields_set or "advanced" not in hints[name])  # type: ignore[operator]
    ]
    return f"Read as {game.name}{' with ' * bool(parameters)}{', '.join(parameters)}."
