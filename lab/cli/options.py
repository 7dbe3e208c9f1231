"""The options that the commands share."""

import os
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from lab.errors import UserError
from lab.paths import default_endpoints_file, default_lab_file
lazy from lab.points import exact
lazy from lab.store.file import prepare

LabFile = Annotated[Path | None, typer.Option("--lab", metavar="FILE", help="The lab file. Default: your own.")]
EndpointsFile = Annotated[
    Path | None, typer.Option("--endpoints", metavar="FILE", help="The endpoints file. Default: your own.")
]
LARGEST_ID = 2**63 - 1  # that SQLite can look for


def lab_file(given: Path | None) -> Path:
    path = _at_home(given) if given else default_lab_file()
    if path.is_file() and not os.access(path.resolve().parent, os.W_OK):  # even a reader makes files beside it
        raise UserError(f"The lab file {path} is in a read-only folder. Copy it to a folder of your own.")
    return path


def check_lab_file(path: Path) -> None:
    """Refuse a wrong file before any download or call. A new one is made only once there is something to store."""
    if path.exists():
        if not os.access(path, os.W_OK):
            raise UserError(f"The lab file {path} is read-only. Allow writing to it, or name another with --lab.")
        prepare(path, create=True)


def endpoints_file(given: Path | None) -> Path:
    if given and not _at_home(given).is_file():
        raise UserError(f"There is no endpoints file at {given}.")
    return _at_home(given) if given else default_endpoints_file()


def cost_cap_of(given: str | None) -> Fraction | None:
    if given is None:
        return None
    try:
        cap = exact(given)
    except ValueError as error:
        raise UserError(f"--cost-cap {error}.") from None
    if cap < 0:
        raise UserError("--cost-cap must be 0 or more.")
    return cap


def _at_home(path: Path) -> Path:
    """No shell expands the ~ in --lab=~/a.lab."""
    return path.expanduser() if path.parts[:1] == ("~",) else path.absolute()
