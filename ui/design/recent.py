"""The latest sessions in the lab file: to go on with, or to look at."""

import asyncio
from datetime import datetime
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget
lazy from sqlmodel import Session, col, select

from lab.errors import UserError
from ui.kit.controls import Button
from ui.kit.layouts import STRETCH, clear, column, row, scrolling
from ui.kit.status import Badge
from ui.kit.surfaces import ClickableCard
from ui.kit.tasks import Latest, slot
from ui.kit.text import ElidedLabel, Label
from ui.workspace import Workspace
lazy from lab.store.lab import UNFINISHED, Lab
lazy from lab.store.tables import SessionRow
lazy from ui.design.actions import resume

_MOST = 8


class RecentSessions(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.cards: dict[int, ClickableCard] = {}
        self.note = Label(role="error", wrap=True)
        self._list = column(gap=8)
        self._loading = Latest(self, delay=0.2)
        self.setFixedWidth(272)
        self.setLayout(column(Label("Recent sessions", "heading"), scrolling(column(self.note, self._list, STRETCH))))
        self.hide()

    def refresh(self) -> None:
        if self._workspace.lab_file.exists():
            self._loading.start(self._load)

    async def _load(self) -> None:
        try:
            sessions = await asyncio.to_thread(_latest, await asyncio.shield(self._workspace.lab()))
        except UserError as error:
            self.note.setText(str(error))
            self.show()
            return
        clear(self._list)
        self.note.hide()
        self.setVisible(bool(sessions))
        self.cards = {session.id: self._card(session) for session in sessions}
        for card in self.cards.values():
            self._list.addWidget(card)

    def _card(self, session: SessionRow) -> ClickableCard:
        started = datetime.fromtimestamp(session.started)
        heading = row((ElidedLabel(session.title, "strong"), 1), *([Badge("Pilot", "pilot")] if session.pilot else []))
        card = ClickableCard(
            "",
            heading,
            Label(f"Session {session.id} · {started.day} {started:%b %Y, %H:%M}", "small"),
            on_click=partial(self._open, session.id),
        )
        card.setAccessibleName(f"Session {session.id}, {session.title}")
        card.body.setSpacing(4)
        if self._is_playing(session.id):
            card.body.addLayout(row(Badge("Playing now", "success"), STRETCH))
        elif session.status in UNFINISHED:
            resume = Button("Resume", partial(self._resume, session.id), icon="play")
            card.body.addLayout(row(Badge("Unfinished", "warning"), STRETCH, resume))
        return card

    def _is_playing(self, id: int) -> bool:
        control = self._workspace.control
        return self._workspace.playing and control is not None and control.session.id == id

    def _open(self, id: int) -> None:
        if self._is_playing(id):
            self._workspace.go_to("live")
            return
        window: Any = self.window()
        slot(partial(window.show_screen("compare").show_sessions, [id]))()

    async def _resume(self, id: int) -> None:
        await resume(self._workspace, id)


def _latest(lab: Lab) -> list[SessionRow]:
    """A study's sessions belong to the Studies screen."""
    query = select(SessionRow).where(col(SessionRow.study).is_(None)).order_by(col(SessionRow.id).desc()).limit(_MOST)
    with Session(lab.engine) as reading:
        return list(reading.exec(query))
