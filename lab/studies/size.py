"""How large a study is, and what it may cost, before it runs."""

from dataclasses import dataclass
from functools import reduce
from operator import add

from lab.models.endpoints import Endpoints
from lab.planning.estimate import estimate
from lab.plurals import counted
from lab.studies.cells import Cell
from lab.studies.lanes import models_called


@dataclass(frozen=True)
class Size:
    sessions_text: str
    cost_text: str
    models: list[str]  # those that the runner will call
    cells: list[tuple[str, int, bool]]  # label, sessions, and whether it seats people


def size_of(cells: list[Cell], endpoints: Endpoints) -> Size:
    sessions = sum(cell.repeats for cell in cells)
    in_room = sum(cell.repeats for cell in cells if cell.in_room)
    text = f"{counted(sessions, 'session')} in {counted(len(cells), 'cell')}"
    text += f", {in_room:,} of them with people." if in_room else "."
    # Temperature changes no prompt, so cells that differ only in it share an estimate.
    alike: dict[str, list[Cell]] = {}
    for cell in cells:
        if cell.design.agents:
            key = repr((cell.arm, [item for item in cell.levels.items() if item[0] != "seats.temperature"]))
            alike.setdefault(key, []).append(cell)
    estimates = [estimate(some[0].design, endpoints) * sum(cell.repeats for cell in some) for some in alike.values()]
    cost = reduce(add, estimates).text if estimates else "It calls no model."
    return Size(text, cost, models_called(cells), [(cell.label, cell.repeats, cell.in_room) for cell in cells])
