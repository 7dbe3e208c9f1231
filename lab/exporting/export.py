"""An export from start to finish."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from lab.exporting import codebook
from lab.exporting.datasets import DATASETS
from lab.exporting.folder import replacing_export
from lab.exporting.plain import call_lines, design_lines, write_csv, write_lines
from lab.exporting.snapshot import snapshot_of
lazy from lab.exporting.excel import write_workbook
lazy from lab.exporting.stata import write_stata

Format = Literal["csv", "excel", "stata"]
Progress = Callable[[float, float, str], None]
_ROWS_BETWEEN_REPORTS = 5000


def export(
    lab_file: Path, folder: Path, sessions: Sequence[int] = (), format: Format = "csv", progress: Progress | None = None
) -> str:
    """With no sessions named, all of them. The CSV files are always written; `format` may add to them.

    Returns what to tell the user.
    """
    lab_file = lab_file.expanduser().resolve()
    with snapshot_of(lab_file, sessions) as snapshot:
        written: dict[str, int] = {}
        notes: list[str] = []
        files = len(DATASETS) * (1 if format == "csv" else 2) + 1

        def counted[T](name: str, rows: Iterable[T]) -> Iterator[T]:
            done, count = len(written), 0
            for count, row in enumerate(rows, 1):
                if progress and count % _ROWS_BETWEEN_REPORTS == 1:
                    progress(done, files, f"{name}: {count - 1:,} rows")
                yield row
            written[name] = count

        with replacing_export(folder, lab_file, notes) as draft:
            book = list(codebook.codebook_rows(snapshot))
            write_csv(draft / "codebook.csv", codebook.COLUMNS, book)
            write_lines(draft / "designs.jsonl", design_lines(snapshot))
            for dataset in DATASETS:
                name = f"{dataset.name}.csv"
                write_csv(draft / name, snapshot.columns(dataset), counted(name, snapshot.rows(dataset)))
            write_lines(draft / "calls.jsonl", counted("calls.jsonl", call_lines(snapshot)))
            if format == "excel":
                sheets = [
                    (each.name, snapshot.columns(each), counted(f"Sheet {each.name}", snapshot.rows(each)))
                    for each in DATASETS
                ]
                notes += write_workbook(draft / "data.xlsx", [*sheets, ("codebook", codebook.COLUMNS, book)])
            elif format == "stata":
                for each in DATASETS:
                    name = f"{each.name}.dta"
                    write_stata(draft / name, each.row, snapshot.columns(each), counted(name, snapshot.rows(each)))
    count = len(snapshot.sessions)
    done = f"Exported {count:,} session{'s' * (count > 1)} to {folder}. Decisions: {written['decisions.csv']:,}."
    return "\n".join([done, *notes])
