"""The Seat screen: the draft's tables, the room, and the start."""

import asyncio
from typing import Any

from lab.design.problems import Place
from lab.errors import UserError
from lab.planning.estimate import estimate
from ui.design import actions
from ui.design.problem_banner import ProblemBanner
from ui.design.review import Reviewer
from ui.kit.controls import Button
from ui.kit.icons import IconView, icon
from ui.kit.imports import preload
from ui.kit.layouts import column, panel, row
from ui.kit.status import Banner, EmptyState
from ui.kit.surfaces import Page
from ui.kit.tasks import Latest, spawn
from ui.kit.text import Label
from ui.seat.tables import Tables
from ui.workspace import Workspace
lazy from ui.seat.headcount import design_for_those_present
lazy from ui.seat.room_panel import RoomPanel

_ROOM_WIDTH = 384


class SeatScreen(Page):
    def __init__(self, workspace: Workspace) -> None:
        self.pilot_button = Button(
            "Pilot", lambda: self._start(True), icon="play", tip="A trial. Its data is kept apart."
        )
        self.start_button = Button("Start the session", lambda: self._start(False), "primary", icon="play-fill")
        super().__init__("Seat", "", self.pilot_button, self.start_button)
        self._workspace = workspace
        self.reviewer = Reviewer(workspace, self)
        self.tables = Tables(self.reviewer)
        self.room: RoomPanel | None = None  # its server is imported on a thread
        self.problems = ProblemBanner(self.reviewer, self._show_in_designer)
        self.caution = Banner()
        self.study = Banner()
        self.running = Banner("", "info", Button("Go to Live", lambda: workspace.go_to("live")))
        self.cost = Label(role="muted", wrap=True)
        self.empty = EmptyState(
            "users-three",
            "No design to seat yet",
            "Choose an example or open a design. Its tables will be drawn here.",
            Button("Go to Design", lambda: workspace.go_to("design"), "primary"),
        )
        self._estimating = Latest(self, delay=0.1)
        self._starting = False
        self._beside = panel(column())
        self._beside.setFixedWidth(_ROOM_WIDTH)
        rehearse = Button("Dress rehearsal…", self._rehearse, "quiet")
        cost = row(IconView(icon("calculator")), (self.cost, 1), rehearse)
        left = column(self.running, self.study, self.problems, self.caution, (self.tables, 1), cost, gap=8)
        self._content = panel(row((left, 1), self._beside, gap=16))
        self.body.addWidget(self._content)
        self.body.addWidget(self.empty)
        self.reviewer.reviewed.connect(self._take_review)
        for signal in (workspace.draft_changed, workspace.session_changed):
            signal.connect(self._refresh)
        spawn(self._add_room(), self)

    def showEvent(self, _event: object) -> None:
        self._refresh()
        self._take_review()

    def _refresh(self) -> None:
        workspace = self._workspace
        has_draft, place = bool(workspace.draft), workspace.study_place
        self._content.setVisible(has_draft)
        self.empty.setVisible(not has_draft)
        for button in (self.pilot_button, self.start_button):
            button.setVisible(has_draft)
            button.setEnabled(not workspace.playing)
        title = workspace.draft.get("title", "Untitled")
        self.header.subtitle.setText(f"Who plays “{title}”." if has_draft else "Put people, agents and bots at tables.")
        self.running.set("A session is running. Changes to these tables are for the next one." * workspace.playing)
        self.study.set(f"This session is for {place.label}." if place else "")
        if has_draft and self.isVisible():
            spawn(self.reviewer.current(), self)

    def _take_review(self) -> None:
        review = self.reviewer.review
        self.caution.set(review.caution, "warning")
        if review.design is not None and not review.problems:
            self._estimating.start(self._estimate)
            if self.room is not None:
                self.room.set_design(review.design)
        else:
            self._estimating.cancel()
            self.cost.setText("")

    async def _add_room(self) -> None:
        await preload("ui.seat.room_panel")
        self.room = RoomPanel(self._workspace)
        self._beside.layout().addWidget(self.room)  # type: ignore[union-attr]
        self._take_review()

    async def _estimate(self) -> None:
        if (design := self.reviewer.review.design) is not None:
            try:
                self.cost.setText((await asyncio.to_thread(estimate, design, self._workspace.models.endpoints)).text)
            except UserError as error:
                self.cost.setText(f"No cost estimate: {error}")

    async def _start(self, pilot: bool) -> None:
        if self._starting:
            return
        self._starting = True
        try:
            design = await self.reviewer.design()
            await preload("ui.seat.headcount")
            if fitted := await design_for_those_present(self, self.room.room if self.room else None, design):
                await actions.play(self._workspace, fitted, pilot=pilot)
        finally:
            self._starting = False
            self._take_review()  # a start that was called off may have left the room with another design

    async def _rehearse(self) -> None:
        await actions.rehearse(self, self._workspace, await self.reviewer.design())

    async def _show_in_designer(self, place: Place) -> None:
        window: Any = self.window()
        designer = window.show_screen("design")
        await designer.show_editor()
        designer.editor.show_place(place)
