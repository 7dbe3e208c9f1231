"""The dress rehearsal, from its price to its findings."""

import asyncio
from statistics import median

from PySide6.QtWidgets import QWidget

from lab.design.design import Design
from lab.durations import duration_text
from lab.planning import rehearsal
from lab.planning.estimate import estimate, money
from ui.agents.calls import validity_table
from ui.kit.dialogs import Dialog, confirm
from ui.kit.layouts import STRETCH, row
from ui.kit.progress import Progress, with_progress
from ui.kit.status import Banner
from ui.kit.surfaces import Card
from ui.kit.text import Label
from ui.models.download import ensure_downloaded
from ui.workspace import Workspace

_TITLE = "Dress rehearsal"


async def rehearse(parent: QWidget, workspace: Workspace, design: Design) -> None:
    lab, models = await workspace.lab(), workspace.models
    staged = rehearsal.with_stand_ins(design)
    named = [settings.model for settings in staged.agents]
    models.require(named)
    price = await asyncio.to_thread(estimate, staged, models.endpoints)
    about = f"Bots take the people's seats and play the whole design with the real models.\n\n{price.text}"
    if not await confirm(parent, _TITLE, about, "Rehearse") or not await ensure_downloaded(parent, named):
        return
    progress = Progress()
    try:
        findings = await with_progress(parent, _TITLE, rehearsal.rehearse(lab, models, design, progress), progress)
    finally:
        workspace.sessions_changed.emit()
    await FindingsDialog(parent, findings).ask()


class FindingsDialog(Dialog):
    def __init__(self, parent: QWidget, findings: rehearsal.Findings) -> None:
        super().__init__(parent, _TITLE, accept=None, reject="Close")
        waits = findings.round_waits or [0.0]
        cost = "Unknown" if findings.unpriced and not findings.cost else money(findings.cost).capitalize()
        cards = [
            _figure(
                "Wait in a round", duration_text(median(waits)), f"The median. The longest: {duration_text(waits[-1])}."
            ),
            _figure("Wait in all", duration_text(findings.total_wait), "For the group that waits longest."),
            _figure("Cost", cost, f"{findings.calls:,} calls, {findings.tokens:,} tokens."),
        ]
        warnings = list(findings.notes)
        if findings.unpriced:
            warnings.append(f"The cost leaves out {', '.join(findings.unpriced)}. Set prices on the Models screen.")
        if findings.fallbacks:
            warnings.append(f"Moves that were fallbacks, and no model's own: {findings.fallbacks:,}.")
        table = validity_table(findings.validity)
        table.fit_height()
        remarks = [
            f"Shadows are not rehearsed, and come on top. {findings.shadows.text}" if findings.shadows.calls else "",
            "Bots answer at once, so all tables call the models together. People will usually wait less.",
            f"It is stored as pilot session {findings.session}.",
        ]
        self.body.addLayout(row(*((card, 1) for card in cards), gap=12))
        self.body.addWidget(Banner("\n".join(warnings), "warning"))
        self.body.addWidget(table)
        self.body.addWidget(Label(" ".join(filter(None, remarks)), "muted", wrap=True))
        self.body.addStretch()
        self.resize(820, self.heightForWidth(820))


def _figure(title: str, figure: str, note: str) -> Card:
    return Card(title, Label(figure, "figure"), Label(note, "small"), STRETCH)
