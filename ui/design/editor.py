"""The editor: the design's forms on the left, and what they lead to on the right."""

import asyncio
from collections import Counter

from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QSplitter, QTabWidget

from lab.design.files import parse_design
from lab.design.problems import Place
from lab.plurals import counted
from ui.design import actions
from ui.design.entries import EntryList
from ui.design.preview import Preview
from ui.design.problem_banner import ProblemBanner
from ui.design.review import Reviewer
from ui.design.seat_plan import with_stand_ins
from ui.design.tabs import TABS, Tab
from ui.design.wording import mix_in_words
from ui.kit.controls import Button, IconButton
from ui.kit.icons import icon
from ui.kit.layouts import column, panel
from ui.kit.status import Badge
from ui.kit.surfaces import Page
from ui.kit.tasks import slot, spawn
from ui.workspace import Workspace
lazy from ui.design.screen import DesignScreen


class DesignEditor(Page):
    def __init__(self, workspace: Workspace, screen: DesignScreen) -> None:
        super().__init__("")
        self._workspace = workspace
        self._screen = screen
        self.reviewer = Reviewer(workspace, self)
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.pages = {name: Tab(self.reviewer, keys) for name, keys in TABS.items()}
        self.preview = Preview(self.reviewer)
        self.banner = ProblemBanner(self.reviewer, self.show_place)
        self.state = Badge("Not saved", "warning")
        self._fill_header()
        splitter = QSplitter(childrenCollapsible=False, handleWidth=16)
        self.body.addWidget(splitter)  # from the outside in, since each new parent restyles all that it gets
        splitter.addWidget(self.tabs)
        for name, page in self.pages.items():
            self.tabs.addTab(page, name)
        self.tabs.setMinimumWidth(self.tabs.tabBar().sizeHint().width() + 24)  # room for an error's mark
        splitter.addWidget(panel(column(self.banner, (self.preview, 1), gap=8)))
        splitter.setSizes([5400, 4600])
        QShortcut(QKeySequence.StandardKey.Undo, self, screen.document.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, screen.document.redo)
        screen.document.changed.connect(self._take_draft)
        self.reviewer.reviewed.connect(self._take_review)

    def showEvent(self, _event: object) -> None:
        self._take_draft()

    async def get_ready(self) -> None:
        """Returns when the first tab can be shown. The others are built meanwhile."""

        async def build_the_rest() -> None:
            for page in rest:
                await page.build_ahead()

        first, *rest = self.pages.values()
        await first.build_ahead()
        first.show_draft()
        await asyncio.sleep(0.001)
        spawn(build_the_rest(), self)

    def show_place(self, place: Place) -> None:
        """Bring a setting into view."""
        for page in self.pages.values():
            if place and place[0] in page.keys:
                self.tabs.setCurrentWidget(page)
                if page.form is not None:
                    editor = page.form.editors[str(place[0])]
                    if isinstance(editor, EntryList) and len(place) > 1 and isinstance(place[1], int):
                        editor.list.setCurrentRow(place[1])
                    page.show_first_error()

    def _fill_header(self) -> None:
        screen = self._screen
        self.undo_button = IconButton("arrow-counter-clockwise", "Undo", screen.document.undo)
        self.pilot_button = Button("Pilot", self._pilot, icon="play", tip="Play it yourself. The data is kept apart.")
        self.seat_button = Button("Go on to Seat", lambda: self._workspace.go_to("seat"), "primary")
        self.menu = QMenu(self)
        for text, action in (
            ("Pilot with bots in the human seats", self._pilot_with_bots),
            ("Cost estimate and dress rehearsal…", self._rehearse),
            ("Export every screen as PDF…", self._export_screens),
            ("Save as…", screen.save_file_as),
        ):
            self.menu.addAction(text).triggered.connect(slot(action))
        more = IconButton("dots-three-bold", "More to do with this design")
        more.clicked.connect(lambda: self.menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        save = Button("Save", screen.save_file, icon="floppy-disk")
        for button in (self.undo_button, save, self.pilot_button, more, self.seat_button):
            self.header.buttons.addWidget(button)
        self.header.badges.addWidget(self.state)
        self.header.layout().insertWidget(0, IconButton("arrow-left", "Back to the examples", screen.show_gallery))  # type: ignore[union-attr]

    def _take_draft(self) -> None:
        document = self._screen.document
        self.header.title.setText(document.title)
        self.state.setVisible(document.unsaved)
        self.undo_button.setEnabled(bool(document.earlier))
        if self.isVisible():
            self.reviewer.start()
            self._say_what_it_is()

    def _take_review(self) -> None:
        wrong = {place[0] for place, _ in self.reviewer.review.problems if place}
        for index, page in enumerate(self.pages.values()):
            self.tabs.setTabIcon(index, icon("warning-circle", "danger") if wrong & set(page.keys) else QIcon())
        self._say_what_it_is()

    def _say_what_it_is(self) -> None:
        design, path = self.reviewer.review.design, self._screen.document.path
        facts = [path.name] if path else []
        if design is not None:
            facts.append(mix_in_words(Counter(entry.player for entry in design.entries)))
            facts += [counted(len(design.parts), "part")] if len(design.parts) > 1 else []
            facts += [counted(len(design.treatments), "treatment")] if design.treatments else []
        self.header.subtitle.setText(" · ".join(facts) or "Not ready to play yet")

    async def _pilot(self) -> None:
        await actions.pilot(self._workspace, await self.reviewer.design())

    async def _pilot_with_bots(self) -> None:
        draft = with_stand_ins((await self.reviewer.design()).written, {"player": "bot", "strategy": "random"}, 0)
        await actions.pilot(self._workspace, await asyncio.to_thread(parse_design, draft))

    async def _rehearse(self) -> None:
        await actions.rehearse(self, self._workspace, await self.reviewer.design())

    async def _export_screens(self) -> None:
        await actions.export_screens(self, await self.reviewer.design())
