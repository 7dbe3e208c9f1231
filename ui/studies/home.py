"""The gallery of ready studies, and the studies of this lab file."""

import asyncio
from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal

from lab.studies.files import READY_NAMES, ready_study
from lab.studies.progress import StudyProgress, all_progress
from ui.kit.controls import Button
from ui.kit.icons import IconView, icon
from ui.kit.layouts import STRETCH, FlowLayout, column, panel, row, scrolling
from ui.kit.surfaces import ClickableCard, Page
from ui.kit.table import Table
from ui.kit.tasks import slot
from ui.kit.text import Label
from ui.workspace import Workspace

_READY = {name: ready_study(name) for name in READY_NAMES}  # read with the module, off the window's thread
_ICONS = dict(
    zip(
        READY_NAMES,
        ("handshake", "share-network", "chats", "chalkboard-teacher", "users-three", "megaphone"),
        strict=True,
    )
)


class StudiesHome(Page):
    ready_chosen = Signal(str)
    study_chosen = Signal(int)

    def __init__(self, workspace: Workspace, *actions: Button) -> None:
        super().__init__("Studies", "Cross a design with factors and play many sessions at once.", *actions)
        self.studies: list[StudyProgress] = []
        self.cards: dict[str, ClickableCard] = {}
        self.table = Table("No studies yet. Choose a ready one, or make your own with New study.")
        self.table.setCursor(Qt.CursorShape.PointingHandCursor)
        self._workspace = workspace
        gallery = FlowLayout(column_width=330)
        self._own = panel(column(row(Label("Your studies", "heading"), STRETCH), self.table))
        self._own.hide()
        self.body.addWidget(scrolling(column(self._own, Label("Ready studies", "heading"), panel(gallery), STRETCH)))
        for name, study in _READY.items():
            card = ClickableCard(
                study.title,
                Label(study.description, "muted", wrap=True),
                STRETCH,
                on_click=partial(self.ready_chosen.emit, name),
            )
            card.corner.addWidget(IconView(icon(_ICONS[name], "link"), 22))
            gallery.addWidget(self.cards.setdefault(name, card))
        self.table.row_chosen.connect(self._choose)
        self.table.clicked.connect(lambda: self._choose(*self.table.selected_rows()[:1]))
        self.timer = QTimer(self, interval=2000)
        self.timer.timeout.connect(slot(self._follow))
        self.timer.start()

    async def refresh(self) -> None:
        self.studies = await asyncio.to_thread(all_progress, await self._workspace.lab())
        rows = [
            (
                each.row.id,
                each.row.title,
                datetime.fromtimestamp(each.row.started).strftime("%Y-%m-%d %H:%M"),
                each.state.capitalize(),
                each.summary,
            )
            for each in self.studies
        ]
        self.table.show_rows(["Number", "Study", "Started", "State", "Sessions"], rows)
        self.table.resizeColumnsToContents()
        self.table.fit_height(6)
        self._own.setVisible(bool(rows))

    async def _follow(self) -> None:
        if self.isVisible() and any(each.running for each in self.studies):
            await self.refresh()

    def _choose(self, index: int | None = None) -> None:
        if index is not None:
            self.study_chosen.emit(self.studies[index].row.id)
