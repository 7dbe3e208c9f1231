"""Rows from Excel and OpenDocument workbooks."""

import datetime
import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from lab.errors import UserError
from lab.spreadsheets.headers import Row
from lab.spreadsheets.limits import MOST_CELLS, check_size
from lab.spreadsheets.numbers import Numeral
from lab.spreadsheets.unpacking import check_unpacked_size

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")
_DAMAGE = (CalamineError, ExpatError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def workbook_rows(content: bytes, source: str) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and all its rows, the empty ones too."""
    try:
        if content.startswith(_ZIP):
            check_unpacked_size(zipfile.ZipFile(io.BytesIO(content)), source)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        cells = 0
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                cells += (last_row + 1) * (last_column + 1)
                check_size(source, cells, MOST_CELLS, "cells")
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield about.name, (tuple(map(_text, row)) for row in rows)
    except _DAMAGE as error:
        raise UserError(
            f"{source} is damaged, has a password or is no spreadsheet. "
            "Open it in your spreadsheet program and save it again as .xlsx or .csv, without a password."
        ) from error


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell.strip()
        case bool():
            return "TRUE" if cell else "FALSE"
        case int() | float() if math.isfinite(cell):
            # Fifteen digits are what the spreadsheet shows; the rest is the noise of binary fractions.
            digits = f"{cell:.15g}"
            return Numeral(digits) if "." in digits else digits
        case CellError():
            return cell.value
        case datetime.datetime():
            return cell.isoformat(" ")
        case _:
            return str(cell)
