"""The rows of a file, with only what the mapped columns say."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from fractions import Fraction

from lab.design.parts import MOST_ROUNDS
from lab.design.seats import SEAT_MODELS
from lab.errors import UserError
from lab.fields import Value
from lab.importing.labels import label_of
from lab.importing.mapping import Columns
from lab.importing.request import MOST_DECISIONS, Report, Request, quoted
from lab.importing.rules import Key, Rules
from lab.importing.source import Source
from lab.importing.values import read_values, read_whole_numbers
from lab.points import LARGEST
from lab.spreadsheets import Table

_LABELS = ("session", "part", "table", "seat", "role", "place", "matching_group", "player", "partner_kind")
_NEEDED = ("session", "part", "table", "seat", "round")
_SOURCES = ("player", "timeout", "fallback", "substitute")


@dataclass(slots=True)
class Stated:
    value: Value
    record: Record
    column: int


@dataclass(slots=True, eq=False)
class Record:
    row: int  # its index in the source's table
    round: int = 1
    session: str = ""
    part: str = ""
    table: str = ""
    seat: str = ""
    role: str = ""
    place: str = ""
    matching_group: str = ""
    treatment: str = ""
    player: str = ""
    model: str = ""
    partner_kind: str = ""
    source: str = "player"
    seconds: float | None = None
    most: Fraction | None = None
    withdrawn: bool = False
    pilot: bool = False
    who: tuple[str, ...] = ()  # the player, or the table where a row is a whole table
    stated: dict[Key, Stated] = field(default_factory=dict)


def read_records(request: Request, source: Source, rules: Rules, columns: Columns, report: Report) -> list[Record]:
    table = source.table
    records = [Record(row) for row in range(len(table.rows))]
    for name in columns.keys() & _LABELS:
        for record, cell in zip(records, table.cells(columns[name]), strict=True):
            setattr(record, name, label_of(cell))
    for key, (column, rows) in _answer_cells(source, rules, columns).items():
        values = read_values(table, column, rows, rules.asked[key[0]].field, request)
        for row, value in zip(rows, values, strict=True):
            if value is not None:
                records[row].stated[key] = Stated(value, records[row], column)
    _name_treatments(records, request, table, columns)
    _name_players(records, request, table, columns, report)
    if source.long:
        _read_details(records, table, columns)
    records = _placed(records, table, columns, report)
    if "round" in columns:
        records = _in_rounds(records, request, source, columns["round"], report)
    if "count" in columns:
        records = _repeated(records, request, table, columns)
    report.stop_on_problems()
    if not (decisions := sum(len(record.stated) for record in records)):
        raise UserError(f"{table.source} has no decisions in the chosen rows and columns.")
    if decisions > MOST_DECISIONS:
        raise _too_many(table)
    return records


def _too_many(table: Table) -> UserError:
    return UserError(f"{table.source} has more than {MOST_DECISIONS:,} decisions. Import it in parts, with a filter.")


def _answer_cells(source: Source, rules: Rules, columns: Columns) -> dict[Key, tuple[int, list[int]]]:
    """The column and the rows that hold each field's answers."""
    table = source.table
    if not source.long:
        rows = list(range(len(table.rows)))
        if found := {key: (columns[name], rows) for name, key in rules.keys.items() if name in columns}:
            return found
        names = list(rules.keys)
        raise UserError(
            f"Say which column of {table.source} holds {' or '.join(names[:6])} (--column {names[0]}=HEADER). "
            f"Its columns are: {', '.join(header[:40] for header in table.headers[:40])}."
        )
    by_key = defaultdict(list)
    for index, row in enumerate(table.rows):
        name = label_of(row[columns["field"]])
        if name not in rules.asked:
            raise UserError(
                f"{table.where(index)}: with these parameters {rules.part.game} has no field {quoted(name)}. "
                "Set them as they were in the session (--param NAME=VALUE)."
            )
        by_key[name, row[columns["case"]] if "case" in columns else ""].append(index)
    return {key: (columns["value"], rows) for key, rows in by_key.items()}


def _name_treatments(records: list[Record], request: Request, table: Table, columns: Columns) -> None:
    cells = table.cells(columns["treatment"]) if "treatment" in columns else [request.treatment] * len(records)
    spellings = {"": ""}
    for record, cell in zip(records, cells, strict=True):
        label = label_of(cell)
        record.treatment = spellings.setdefault(label, label if label.isdecimal() else str(cell))


def _name_players(records: list[Record], request: Request, table: Table, columns: Columns, report: Report) -> None:
    given = request.player or ("agent" if request.model else "")
    for record in records:
        model = request.model or (table.rows[record.row][columns["model"]] if "model" in columns else "")
        record.player = given or record.player or "human"
        record.model = str(model) if record.player == "agent" else ""
        if not record.stated:
            continue
        if record.player not in SEAT_MODELS:
            report.problem(f"{table.where(record.row, columns['player'])}: a player is a human, an agent or a bot.")
        elif record.player == "agent" and not model:
            raise UserError(f"{table.where(record.row)}: name the model of the agents (--model NAME).")
        elif model and not given and "player" not in columns:
            report.note("The file names models, but its players count as humans. Say so if not (--player agent).")


def _read_details(records: list[Record], table: Table, columns: Columns) -> None:
    numbers = {name: table.numbers(columns[name], ".") for name in columns.keys() & {"seconds", "most"}}
    for record, row in zip(records, table.rows, strict=True):
        if "seconds" in numbers and (seconds := numbers["seconds"][record.row]) is not None:
            record.seconds = float(seconds) if 0 <= seconds <= LARGEST else None
        record.most = numbers["most"][record.row] if "most" in numbers else None
        record.source = (label_of(row[columns["source"]]) if "source" in columns else "") or "player"
        if record.source not in _SOURCES:
            raise UserError(f"{table.where(record.row, columns['source'])}: choose from {', '.join(_SOURCES)}.")
        for flag in columns.keys() & {"withdrawn", "pilot"}:
            setattr(record, flag, label_of(row[columns[flag]]) in ("1", "true"))


def _placed(records: list[Record], table: Table, columns: Columns, report: Report) -> list[Record]:
    needed = [columns[name] for name in _NEEDED if name in columns]
    kept = []
    for record in records:
        empty = next((column for column in needed if not label_of(table.rows[record.row][column])), None)
        if empty is None:
            kept.append(record)
        elif record.stated:
            report.problem(
                f"{table.where(record.row, empty)}: it is empty or holds an error. Fill it in, or delete the row."
            )
        else:
            report.dropped["rows with no decision"] += 1
    return kept


def _in_rounds(records: list[Record], request: Request, source: Source, column: int, report: Report) -> list[Record]:
    table = source.table
    rounds = read_whole_numbers(table, column, [record.row for record in records], request)
    first = 1 if request.first_round is None else request.first_round
    kept = []
    for record, round in zip(records, rounds, strict=True):
        record.round = round - first + 1
        if 1 <= record.round <= MOST_ROUNDS:
            kept.append(record)
        elif record.round < 1 and (request.first_round is not None or source.format == "z-Tree"):
            report.dropped["rows of practice rounds"] += 1
        elif record.stated:
            report.problem(
                f"{table.where(record.row, column)}: rounds go from 1 to {MOST_ROUNDS:,}. "
                "Say which is the first real round (--first-round NUMBER); earlier ones are left out."
            )
    return kept


def _repeated(records: list[Record], request: Request, table: Table, columns: Columns) -> list[Record]:
    """A row with a count stands for that many."""
    if columns.keys() & {"seat", "table"}:
        raise UserError("A row with a count stands for many players, so it cannot have a seat or a table too.")
    records = [record for record in records if record.stated]
    counts = read_whole_numbers(table, columns["count"], [record.row for record in records], request)
    for record, count in zip(records, counts, strict=True):
        if count < 0:
            raise UserError(f"{table.where(record.row, columns['count'])}: a count cannot be negative.")
    if sum(counts) > MOST_DECISIONS:
        raise _too_many(table)
    return [replace(record) for record, count in zip(records, counts, strict=True) for _ in range(count)]
