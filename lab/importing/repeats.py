"""Knowing data that has been imported before, so that no sample is doubled."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from functools import cache
from itertools import groupby

from lab.importing.labels import label_of
from lab.importing.meetings import Meeting
from lab.importing.players import Reading

_TELLING = 12  # with this many different answers, or ways to play, no other session has the same data by chance


@dataclass(frozen=True)
class Fingerprint:
    origin: str  # the session's code, in a format whose codes are never used again
    moves: str  # the same whatever the file's name, format, order of rows or spelling of numbers
    file: str  # of the whole table, before any filter
    cells: str  # the numbers of the cells that its moves stand in, such as "3-7,9-9"

    def __str__(self) -> str:
        return ":".join(astuple(self))

    def cell_numbers(self) -> Iterator[int]:
        for run in filter(None, self.cells.split(",")):
            first, last = map(int, run.split("-"))
            yield from range(first, last + 1)


class Earlier:
    """The sessions that a lab file has from earlier imports."""

    def __init__(self, stored: Iterable[tuple[int, str]], file: str) -> None:
        self._by_digest: defaultdict[str, list[int]] = defaultdict(list)
        self._by_cell = defaultdict(list)
        # The sessions that data for too many seats was split into have one fingerprint, with all of its cells.
        self._sharing = defaultdict(list)
        self.with_its_cells = cache(self._with_its_cells)
        for id, text in stored:
            self._sharing[Fingerprint(*text.split(":"))].append(id)
        for fingerprint, ids in self._sharing.items():
            for digest in filter(None, (fingerprint.origin, fingerprint.moves)):
                self._by_digest[digest] += ids
            for cell in fingerprint.cell_numbers() if fingerprint.file == file else ():
                self._by_cell[cell].append(fingerprint)

    def with_its_moves(self, fingerprint: Fingerprint) -> list[int]:
        return self._by_digest.get(fingerprint.moves, [])

    def with_its_code(self, fingerprint: Fingerprint) -> list[int]:
        return self._by_digest.get(fingerprint.origin, [])

    def _with_its_cells(self, fingerprint: Fingerprint) -> list[int]:
        """Those read from the same file with other columns or filters, which hold some of these moves."""
        found = {other for cell in fingerprint.cell_numbers() for other in self._by_cell.get(cell, ())}
        return sorted(id for other in found for id in self._sharing[other])


def fingerprint_of(label: str, meetings: list[Meeting], reading: Reading) -> Fingerprint:
    source = reading.source
    moves, cells = defaultdict(list), set()
    for meeting in meetings:
        for member in meeting.members.values():
            for key, stated in member.stated.items():
                moves[member.who, meeting.record.part].append(f"{meeting.record.round} {key} {stated.value}")
                cells.add(source.cell_number(stated.record.row, stated.column))
    game = reading.rules.part.game
    content = sorted(_digest(sorted(own)) for own in moves.values())
    answers = {move.partition(" ")[2] for own in moves.values() for move in own}
    if max(len(answers), len(set(content))) < _TELLING:
        arms = (label_of(f"{each.record.treatment} {each.record.model}") for each in meetings)
        content += [label_of(label), *(() if source.unique_sessions else sorted(set(arms)))]
    headers = sorted(
        reading.table.headers[column] for name, column in reading.columns.items() if name in reading.rules.keys
    )
    origin = _digest([game, label, *sorted({part for _, part in moves}), *headers]) if source.unique_sessions else ""
    return Fingerprint(origin, _digest([game, *content]), source.digest, _runs(sorted(cells)))


def _runs(numbers: list[int]) -> str:
    runs = (list(run) for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0][1]}-{run[-1][1]}" for run in runs)


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:24]
