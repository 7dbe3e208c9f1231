"""How large a zipped workbook would be in memory.

The reader sets memory aside for a sheet's whole rectangle and copies a text for each cell that repeats it. So a small
file could end the program.
"""

import re
from collections.abc import Sequence
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from lab.spreadsheets.limits import MOST_CELLS, MOST_UNPACKED_BYTES, check_size

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]{0,200}>""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<v>(\d{1,10})<""")
_CELLS, _BYTES = "cells between its first and its last", "bytes once unpacked"


def check_unpacked_size(archive: ZipFile, source: str) -> None:
    size, names = sum(member.file_size for member in archive.infolist()), archive.namelist()
    check_size(source, size, MOST_UNPACKED_BYTES, _BYTES)
    shared = archive.read("xl/sharedStrings.xml") if "xl/sharedStrings.xml" in names else b""
    lengths = [len(text) for text in shared.split(b"<si")[1:]]
    for name in names:
        with archive.open(name) as stream:
            if name == "content.xml":
                _OpenDocument(source).read(stream)
            else:
                size = _check_sheet(stream, source, lengths, size)


def _check_sheet(stream: IO[bytes], source: str, lengths: Sequence[int], size: int) -> int:
    """Returns `size` with the shared texts that the sheet uses."""
    height = width = 0
    tail = b""
    while chunk := stream.read(1 << 20):
        if found := _FILLED_CELL.findall(tail + chunk):
            columns, rows = zip(*found, strict=True)
            height = max(height, *map(int, set(rows)))
            width = max(width, *map(_column_number, set(columns)))
            check_size(source, height * width, MOST_CELLS, _CELLS)
        size += sum(lengths[index] for index in map(int, _SHARED_TEXT.findall(chunk)) if index < len(lengths))
        check_size(source, size, MOST_UNPACKED_BYTES, _BYTES)
        tail = chunk[-256:]
    return size


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


class _OpenDocument:
    def __init__(self, source: str) -> None:
        self._source = source
        self._height = self._width = self._column = self._rows = self._copies = self._size = 0

    def read(self, stream: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.ParseFile(stream)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._height = self._width = 0
        elif tag == "table:table-row":
            self._rows, self._column = int(attributes.get("table:number-rows-repeated", 1)), 0
            self._height += self._rows
        elif tag.endswith("table-cell"):
            columns = int(attributes.get("table:number-columns-repeated", 1))
            self._column += columns
            self._copies = 0
            if "office:value-type" in attributes:
                self._width, self._copies = max(self._width, self._column), self._rows * columns
                check_size(self._source, self._height * self._width, MOST_CELLS, _CELLS)

    def _text(self, text: str) -> None:
        self._size += len(text) * self._copies
        check_size(self._source, self._size, MOST_UNPACKED_BYTES, _BYTES)
