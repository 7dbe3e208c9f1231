"""A file's rows as they stand, before any is taken for a header."""

import locale
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

lazy from charset_normalizer import from_bytes

from lab.errors import UserError
from lab.spreadsheets.delimited import delimited_rows
from lab.spreadsheets.headers import Row
from lab.spreadsheets.limits import MOST_BYTES, check_size
lazy from lab.spreadsheets.workbooks import SIGNATURES, workbook_rows

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
# A short table gives too little to tell code pages apart: offered all of them, "São" is read as Chinese.
# So there is one: that in which Excel saves on this computer if it runs Windows, and else the Western one.
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_WESTERN = "cp1252"


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty, as trimmed text, each with its number in the file. Their lengths may differ."""

    name: str
    rows: list[Row]
    row_numbers: list[int]
    doubt: str = ""  # for the user, if the file does not say what its letters are


def read_sheets(path: Path, expected: frozenset[str] = frozenset()) -> list[Sheet]:
    """The sheets that hold anything; a text file is one, with no name. Content decides the format, not the suffix."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path} could not be read: {error.strerror}. Check the file's name and folder.") from error
    check_size(path.name, len(content), MOST_BYTES, "bytes")
    if content.startswith(SIGNATURES):
        return _not_empty(workbook_rows(content, path.name), path.name)
    code_page = locale.getencoding() if locale.getencoding().startswith("cp") else _WESTERN
    text = from_bytes(content, cp_isolation=[*_UNICODE, code_page]).best()
    if text is None:
        raise UserError(f"{path.name} is in an unknown format or encoding. Save it as .xlsx or as “CSV UTF-8”.")
    [sheet] = parse_sheets(str(text), path.name, expected)
    if text.encoding.startswith("cp") and not content.isascii():
        example = next((cell for row in sheet.rows for cell in row if not cell.isascii()), "")
        doubt = (
            f"{path.name} is not Unicode, so it is read as Windows-{text.encoding[2:]}. "
            f"If “{example[:40]}” is misspelt, save it as .xlsx or as “CSV UTF-8” and bring it in again."
        )
        return [replace(sheet, doubt=doubt * bool(example))]
    return [sheet]


def parse_sheets(text: str, source: str, expected: frozenset[str]) -> list[Sheet]:
    check_size(source, len(text), MOST_BYTES, "characters")
    text = text.strip("\ufeff\x1a").replace("\0", "").replace("\N{NO-BREAK SPACE}", " ")
    return _not_empty([("", delimited_rows(text, source, expected))], source)


def _not_empty(named_rows: Iterable[tuple[str, Iterable[Row]]], source: str) -> list[Sheet]:
    sheets = []
    for name, rows in named_rows:
        sheet = Sheet(name, [], [])
        for number, row in enumerate(rows, 1):
            if any(row) and not (len(row) == 1 and row[0].startswith("```")):  # the fence of a table from a chat
                sheet.rows.append(row)
                sheet.row_numbers.append(number)
        if sheet.rows:
            sheets.append(sheet)
    if not sheets:
        raise UserError(f"{source} is empty. It needs a row that names the columns, and the data below it.")
    return sheets
