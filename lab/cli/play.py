"""The commands `run` and `resume`."""

from pathlib import Path
from typing import Annotated
lazy import asyncio

import typer

from lab.cli.options import LARGEST_ID, EndpointsFile, LabFile, check_lab_file, cost_cap_of, endpoints_file, lab_file
from lab.errors import UserError
lazy from lab.cli.headless import play_design, resume_session
lazy from lab.cli.loop import run_session
lazy from lab.cli.studying import next_in_room, resume_study, what_to_resume
lazy from lab.design.files import load_design

Host = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Open the room to other devices, on an address of this computer.")
]
Port = Annotated[int | None, typer.Option(metavar="NUMBER", min=0, max=65535, help="The room's port. 0: any free one.")]


def run(
    design: Annotated[Path, typer.Argument(metavar="DESIGN", help="A design file.")],
    lab: LabFile = None,
    endpoints: EndpointsFile = None,
    pilot: Annotated[bool, typer.Option("--pilot", help="Keep its data out of comparisons.")] = False,
    host: Host = None,
    port: Port = None,
) -> None:
    """Play one session with no window. People join it in a browser."""
    loaded = load_design(design)
    if not loaded.model_fields_set:
        raise UserError(f'{design} is empty. A design starts with the lines [[parts]] and game = "trust", for example.')
    run_session(play_design(loaded, lab_file(lab), endpoints_file(endpoints), pilot, host, port))


def resume(
    id: Annotated[
        int | None, typer.Argument(metavar="[ID]", min=1, max=LARGEST_ID, help="Default: the latest unfinished one.")
    ] = None,
    lab: LabFile = None,
    endpoints: EndpointsFile = None,
    cost_cap: Annotated[str | None, typer.Option(metavar="AMOUNT", help="A new cap on the cost of calls.")] = None,
    add_repeats: Annotated[int, typer.Option(metavar="NUMBER", min=0, help="More in each cell of a study.")] = 0,
    room: Annotated[bool, typer.Option("--room", help="Play a study's next session that seats people.")] = False,
    host: Host = None,
    port: Port = None,
) -> None:
    """Go on with an unfinished session or study."""
    files = lab_file(lab), endpoints_file(endpoints)
    check_lab_file(files[0])
    if id is None and (room or add_repeats):
        raise UserError("Give the study's number, as in: sametable resume 12 --add-repeats 5")
    id, is_study = asyncio.run(what_to_resume(id, files[0]))
    if not is_study and (room or add_repeats):
        raise UserError(f"{id} is a session. --room and --add-repeats are for a study.")
    if not is_study:
        run_session(resume_session(id, *files, cost_cap_of(cost_cap), host, port))
    elif room:
        place = asyncio.run(next_in_room(id, files[0], add_repeats))
        run_session(play_design(place.cell.design, *files, False, host, port, **place.keywords))
    else:
        asyncio.run(resume_study(id, *files, cost_cap_of(cost_cap), add_repeats))
