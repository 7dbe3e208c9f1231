"""Who each record is about and in which round, where the file does not say it outright."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from lab.design.parts import MOST_ROUNDS
from lab.errors import UserError
from lab.importing.labels import small_number
from lab.importing.mapping import Columns
from lab.importing.records import Record
from lab.importing.request import Report, Request
from lab.importing.rules import Rules
from lab.importing.source import Source
from lab.spreadsheets import Table


@dataclass
class Reading:
    """What every step of an import needs."""

    request: Request
    source: Source
    rules: Rules
    columns: Columns
    report: Report
    whole_rows: bool = False  # a row is a whole table, and not one player

    @property
    def table(self) -> Table:
        return self.source.table

    @cached_property
    def mapped_places(self) -> set[int | None]:
        """The places at a table whose answers have a column."""
        return {self.rules.owners.get(name) for key, (name, _) in self.rules.keys.items() if key in self.columns}


def table_of(record: Record) -> tuple[object, ...]:
    return record.session, record.part, record.round, record.treatment, record.table or record.who


def rows_are_tables(records: list[Record], reading: Reading) -> bool:
    owners, columns = reading.rules.owners, reading.columns
    if "role" in columns or not all(name in owners for record in records for name, _ in record.stated):
        return False
    if "seat" not in columns:
        return True
    # A column such as "id" may number the pairs.
    alone = "table" not in columns or len(set(map(table_of, records))) == len(records)
    both = any(len({owners[name] for name, _ in record.stated}) > 1 for record in records)
    return alone and both and "seat" not in reading.request.columns and "place" not in columns


def identify(records: list[Record], reading: Reading) -> list[Record]:
    """One record for each player's round, with its `who` and its `round`."""
    columns = reading.columns
    if "seat" in columns and not (reading.whole_rows and "table" in columns):
        within = "table" in columns and _numbered_within_tables(records)
        for record in records:
            record.who = (record.treatment, record.table if within else "", record.seat)
    elif "table" in columns:
        _by_table(records, reading)
    else:
        for index, record in enumerate(records):
            record.who = (record.treatment, "", f"row {index}")
    if "round" not in columns:
        _count_rounds(records, reading)
    return _merged(records, reading)


def _numbered_within_tables(records: list[Record]) -> bool:
    """Seats 1, 2 at one table and 1, 2 at the next are four players."""
    seats = defaultdict(set)
    for record in records:
        seats[table_of(record)].add(record.seat)
    if len({record.seat for record in records}) != max(map(len, seats.values())):
        return False
    tables = defaultdict(set)
    for record in records:
        tables[record.session, record.part, record.round, record.treatment, record.seat].add(record.table)
    return any(len(each) > 1 for each in tables.values())


def _by_table(records: list[Record], reading: Reading) -> None:
    seen: Counter[object] = Counter()
    for record in records:
        seen[table_of(record), record.role] += 1
        member = "" if reading.whole_rows else f"{record.role} {seen[table_of(record), record.role]}"
        record.who = (record.treatment, record.table, member)
    if any(record.round > 1 for record in records):
        order = "" if reading.whole_rows else ", in the same order"
        reading.report.note(f"With no seat column, a table is taken to have the same players in every round{order}.")


def _count_rounds(records: list[Record], reading: Reading) -> None:
    rows = defaultdict(list)
    for record in records:
        rows[record.session, record.part, record.who].append(record)
    longest = max(rows.values(), key=len)
    if len(longest) == 1:
        return
    regular = len(rows) > 1 and all(len(each) == len(longest) for each in rows.values())
    varied = any(_values(record) != _values(each[0]) for each in rows.values() for record in each)
    # As many rows as places could be the table's players, not its rounds.
    members = reading.whole_rows and len(longest) == len(reading.rules.part.places)
    if not reading.request.rounds_in_order and (members or not (regular and varied)):
        first = reading.table.row_numbers[longest[0].row]
        raise UserError(
            f"{reading.table.where(longest[1].row)}: it is about the same {'table' if reading.whole_rows else 'player'}"
            f" as row {first}. Name the column that tells them apart (--column round=HEADER, session=, seat= or "
            "role=), or say that a player's rows are their rounds, in order (--rounds-in-order)."
        )
    if len(longest) > MOST_ROUNDS:
        raise UserError(f"{reading.table.where(longest[-1].row)}: a player has at most {MOST_ROUNDS:,} rounds.")
    reading.report.note("With no round column, each player's rows are taken as their rounds, in the file's order.")
    for each in rows.values():
        for round, record in enumerate(each, 1):
            record.round = round


def _values(record: Record) -> dict[object, object]:
    return {key: stated.value for key, stated in record.stated.items()}


def _merged(records: list[Record], reading: Reading) -> list[Record]:
    table, report = reading.table, reading.report
    merged: dict[object, Record] = {}
    for record in records:
        first = merged.setdefault((record.session, record.part, record.round, record.who), record)
        if first is record:
            continue
        clash = first.table != record.table
        for key, stated in record.stated.items():
            earlier = first.stated.setdefault(key, stated)
            clash |= earlier.value != stated.value
            report.dropped["values that the file repeats"] += earlier is not stated
        if clash:
            report.problem(
                f"{table.where(record.row)}: it differs from row {table.row_numbers[first.row]}, which is about the "
                "same player and round. Name the column that tells them apart (--column session=HEADER, or seat=)."
            )
    report.stop_on_problems()
    return list(merged.values())


def position(record: Record) -> int | None:
    """Its number within its table, if the file has such numbers."""
    return small_number(record.place or record.seat)
