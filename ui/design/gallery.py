"""Examples to start from, the design in hand, and recent sessions. Nothing here needs the design's models."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout

from lab.paths import DATA
from lab.plurals import counted
from ui.design.recent import RecentSessions
from ui.kit.controls import Button, IconButton
from ui.kit.layouts import STRETCH, FlowLayout, column, row, scrolling
from ui.kit.status import Banner, KindBadge
from ui.kit.surfaces import Card, ClickableCard, Page
from ui.kit.text import Label
from ui.workspace import Workspace
lazy from ui.design.screen import DesignScreen

_CLASSICS = ("repeated_trust", "public_goods", "prisoners_dilemma", "ultimatum", "dictator", "trust_room")


@dataclass(frozen=True)
class Example:
    path: Path
    title: str
    description: str
    players: Counter[str]


def examples() -> list[Example]:
    found = []
    for path in (DATA / "designs").glob("*.toml"):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        players: Counter[str] = Counter()
        for entry in data.get("seats", []):
            players[entry["player"]] += entry.get("count", 1)
        found.append(Example(path, data["title"], data.get("description", ""), players))
    ranks = {name: rank for rank, name in enumerate(_CLASSICS)}
    return sorted(found, key=lambda example: (ranks.get(example.path.stem, len(ranks)), example.title))


class Gallery(Page):
    def __init__(self, workspace: Workspace, screen: DesignScreen) -> None:
        super().__init__(
            "Design",
            "Start from an example, or open a design of your own.",
            Button("New", screen.new_file, icon="plus"),
            Button("Open…", screen.open_file, icon="folder-open"),
        )
        self._workspace = workspace
        self._screen = screen
        first, *others = examples()
        self.continue_button = Button("Continue editing", screen.show_editor)
        self.in_hand = Banner("", "info", self.continue_button, IconButton("x", "Close this design", screen.close_file))
        self.play_button = Button("Play now", partial(screen.play_example, first.path), "primary", icon="play-fill")
        self.edit_button = Button("Edit", partial(screen.open_path, first.path, example=True), icon="note-pencil")
        self.cards = {example.title: self._card(example) for example in others}
        self.recent = RecentSessions(workspace)
        flow = FlowLayout(column_width=256)
        for card in self.cards.values():
            flow.addWidget(card)
        listing = column(self._featured(first), Label("More examples", "heading"), flow, STRETCH)
        listing.setContentsMargins(0, 0, 8, 0)
        self.body.addWidget(self.in_hand)
        self.body.addLayout(row((scrolling(listing), 1), self.recent, gap=16), 1)
        screen.document.changed.connect(self._show_draft)
        workspace.sessions_changed.connect(self._list_sessions)
        self._show_draft()

    def showEvent(self, _event: object) -> None:
        self._list_sessions()

    def _list_sessions(self) -> None:
        if self.isVisible():
            self.recent.refresh()

    def _featured(self, example: Example) -> Card:
        card = Card(
            example.title,
            Label(example.description, wrap=True),
            row(
                (
                    Label(
                        "Play it yourself as a pilot, against the built-in model. It needs no key.", "muted", wrap=True
                    ),
                    1,
                ),
                self.edit_button,
                self.play_button,
            ),
        )
        card.corner.addLayout(_badges(example))
        return card

    def _card(self, example: Example) -> ClickableCard:
        footer = _badges(example)
        footer.addStretch()
        footer.addWidget(
            IconButton("play", f"Play “{example.title}” as a pilot", partial(self._screen.play_example, example.path))
        )
        return ClickableCard(
            example.title,
            Label(example.description, "muted", wrap=True),
            STRETCH,
            footer,
            on_click=partial(self._screen.open_path, example.path, example=True),
        )

    def _show_draft(self) -> None:
        document = self._screen.document
        if not self._workspace.draft:
            self.in_hand.set("")
        elif document.recovered:
            self.in_hand.set(f"Your unsaved work on “{document.title}” was kept from last time.", "warning")
        else:
            unsaved = ", which has unsaved changes" if document.unsaved else ""
            self.in_hand.set(f"You are working on “{document.title}”{unsaved}.")


def _badges(example: Example) -> QHBoxLayout:
    brief = len(example.players) > 2
    players = example.players.items()
    return row(*(KindBadge(kind, str(count) if brief else counted(count, kind)) for kind, count in players), gap=4)
