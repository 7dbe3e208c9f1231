"""Where a person's pages arrive and their answers leave. A station, Qt or browser, shows one desk."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from lab.fields import Answers, read_answers
from lab.pages import Page
from lab.store.shown import shortened


class Desk:
    def __init__(self, saved: Callable[[], Awaitable[None]]) -> None:
        self.listeners: list[Callable[[], None]] = []  # called on every change; they should only schedule a redraw
        self.paused = False
        self.messages: list[str] = []  # from the experimenter
        self.seconds_left: Callable[[], float | None] = lambda: None
        self._saved = saved
        self._page: Page | Callable[[], Page] = Page(kind="waiting", title="")
        self._question: tuple[Page, Callable[[Answers | None], None]] | None = None
        self._shortened: tuple[Page, Page | None, dict[str, Any]] | None = None

    @property
    def page(self) -> Page:
        if not isinstance(self._page, Page):
            self._page = self._page()
        return self._page

    @property
    def asking(self) -> bool:
        return self._question is not None

    def show(self, page: Page | Callable[[], Page]) -> None:
        """A page given as a function is built only if a station looks before the next one comes."""
        self._page = page
        self.changed()

    def changed(self) -> None:
        for listener in self.listeners:
            listener()

    def put(self, page: Page, close: Callable[[Answers | None], None]) -> None:
        """Open a question. `close` must queue its answers for the disk. It gets None if the question is withdrawn."""
        self._question = (page, close)
        self.show(page)

    def withdraw_question(self) -> None:
        if self._question:
            (_, close), self._question = self._question, None
            close(None)

    def enter(self, step: str, raw: dict[str, Any]) -> bool:
        """Answer the page `step`. False if that is late or repeated: nothing changes. Tell nobody before it is saved.

        Raises InvalidAnswers, whose `keys` name the inputs to correct.
        """
        if self._question is None:
            return False
        page, close = self._question
        if page.step != step:
            return False
        answers = read_answers(page.fields, raw)
        self._question = None
        close(answers)
        return True

    async def submit(self, step: str, raw: dict[str, Any]) -> bool:
        """Like `enter`, and return when the answer is saved."""
        entered = self.enter(step, raw)
        await self._saved()
        return entered

    async def ask(self, page: Page, keep: Callable[[Answers], None]) -> Answers | None:
        """The answers, once `keep` has queued them and they are saved. None if the question was withdrawn."""
        closed: asyncio.Future[Answers | None] = asyncio.get_running_loop().create_future()

        def close(answers: Answers | None) -> None:
            if answers is not None:
                keep(answers)
            if not closed.done():
                closed.set_result(answers)

        self.put(page, close)
        try:
            answers = await closed
        finally:
            if self._question == (page, close):
                self._question = None
        await self._saved()
        return answers

    def page_after(self, before: Page | None) -> dict[str, Any]:
        """The page without what it repeats of an earlier one. The station and the log mostly ask for the same."""
        page = self.page
        if self._shortened is None or self._shortened[0] is not page or self._shortened[1] is not before:
            self._shortened = (page, before, shortened(page, before))
        return self._shortened[2]
