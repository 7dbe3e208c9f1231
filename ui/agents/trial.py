"""Try this agent: its exact prompt, and ten answers to it."""

import asyncio
from collections import Counter
from fractions import Fraction
from statistics import fmean

from PySide6.QtWidgets import QWidget

from lab.chance import new_seed
from lab.charts import Chart, Series
from lab.design.agents import AgentSettings
from lab.design.design import Design
from lab.errors import UserError
from lab.fields import Amount
from lab.fields import Choice as ChoiceField
from lab.pages import Page
from lab.planning.estimate import estimate_pages
from lab.planning.trial import DRAWS, Draw, draws_of, situations
from lab.players.memory import NOTED_AT
from lab.session.together import together
from ui.agents.calls import prompt_text
from ui.kit.controls import Button, Choice
from ui.kit.dialogs import Dialog
from ui.kit.layouts import column, row
from ui.kit.status import Banner
from ui.kit.table import Table
from ui.kit.tasks import Latest
from ui.kit.text import ElidedLabel, Label, TextView
from ui.models.download import ensure_downloaded
from ui.plots.chart_view import ChartView
from ui.workspace import Workspace

_MOST_BARS = 41


async def try_agent(parent: QWidget, workspace: Workspace, design: Design, settings: AgentSettings) -> None:
    pages = await asyncio.to_thread(situations, design, settings)
    if not pages:
        raise UserError("This design asks the agent nothing, so there is nothing to try.")
    await TrialDialog(parent, workspace, design, settings, pages).ask()


class TrialDialog(Dialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, design: Design, settings: AgentSettings, pages: dict[str, Page]
    ) -> None:
        draws = draws_of(design, settings, new_seed())
        super().__init__(parent, f"Try {settings.model}", accept=None, reject="Close")
        self.draws = draws
        self._workspace, self._design, self._settings, self._pages = workspace, design, settings, pages
        self._asking = Latest(self, delay=0)
        self.situation = Choice({name: name for name in pages})
        self.situation.setAccessibleName("Situation")
        self.ask_button = Button(f"Ask {DRAWS} times", self._ask, "primary", icon="play")
        self.status = ElidedLabel(role="muted")
        self.banner = Banner()
        self.prompt, self.reply = TextView(code=True), TextView(code=True)
        self.reply.setFixedHeight(84)
        self.reply.setPlaceholderText("No reply yet.")
        self.chart = ChartView()
        self.table = Table()
        self.body.addLayout(row((self.situation, 2), self.ask_button, (self.status, 3), gap=12))
        self.body.addWidget(self.banner)
        exchange = column(Label("The exact prompt", "strong"), (self.prompt, 1), Label("Reply", "strong"), self.reply)
        self.body.addLayout(row((exchange, 1), (column((self.chart, 1), (self.table, 1)), 1), gap=16), 1)
        self.situation.chosen.connect(self._begin_again)
        self.table.selection_changed.connect(self._show_exchange)
        self.finished.connect(self._asking.cancel)
        self.resize(1180, 680)
        self._begin_again()

    @property
    def page(self) -> Page:
        return self._pages[self.situation.value()]

    def _begin_again(self) -> None:
        self._asking.cancel()
        self.draws = [Draw(draw.agent, draw.seed) for draw in self.draws]
        self.banner.set("")
        cost = estimate_pages(self.draws[0].agent, [self.page], self._workspace.models.endpoints) * DRAWS
        self.status.setText(cost.text)
        self._show_draws()
        self.table.select_row(0)

    def _ask(self) -> None:
        if any(draw.calls for draw in self.draws):
            self.draws = draws_of(self._design, self._settings, new_seed())
        self._begin_again()
        self._asking.start(self._sample)

    async def _sample(self) -> None:
        models, page, draws = self._workspace.models, self.page, self.draws

        async def ask(draw: Draw) -> None:
            await draw.ask(models, page)
            self.status.setText(_summary(draws))
            self._show_draws()

        try:
            models.require([self._settings.model])
            if await ensure_downloaded(self, [self._settings.model]):
                self.status.setText("Waiting for the model…")
                check = await models.check(draws[0].agent.request(page, 0), lambda call: None)
                self.banner.set(" ".join(check.notes), "warning")
                await together([ask(draw) for draw in draws])
        except UserError as error:
            self.status.setText("")
            self.banner.set(str(error), "danger")

    def _show_draws(self) -> None:
        rows = [[number, _persona(draw), self._answer(draw), _why(draw)] for number, draw in enumerate(self.draws, 1)]
        self.table.show_rows(["Draw", "Persona", "Answer", "Reasoning"], rows)
        self.table.resizeColumnToContents(2)
        self.chart.show_chart(histogram(self.page, self.draws))
        self._show_exchange()

    def _answer(self, draw: Draw) -> str:
        if draw.answers is None:
            return "not valid" if draw.failure else ""
        return self._design.say.value(list(draw.answers.values()))

    def _show_exchange(self) -> None:
        draw = self.draws[next(iter(self.table.selected_rows()), 0)]
        calls = [call for call in draw.calls if call.purpose == "decision"]
        messages = calls[-1].request["messages"] if calls else draw.agent.request(self.page, draw.seed).messages
        if (text := prompt_text(messages)) != self.prompt.toPlainText():
            self.prompt.setPlainText(text)
        self.reply.setPlainText(calls[-1].reply if calls else "")


def histogram(page: Page, draws: list[Draw]) -> Chart:
    """Of the page's first question."""
    first = page.inputs[0]
    field = first.field
    counts = Counter(draw.answers[first.key] for draw in draws if draw.answers and draw.answers[first.key] != "")
    names = None
    if isinstance(field, ChoiceField):
        names = [label for _, label in first.options]
        bars = {float(place): counts[value] for place, (value, _) in enumerate(first.options)}
    elif isinstance(field, Amount):
        # Each bar stands at the lowest of the amounts that it counts.
        width = -(-(field.steps + 1) // _MOST_BARS) if field.steps >= _MOST_BARS else 1
        bars = {float(field.at(step)): 0 for step in range(0, field.steps + 1, width)}
        for value, count in counts.items():
            bars[float(field.at((Fraction(value) - field.least) // field.step // width * width))] += count
    else:
        names, bars = ["Wrote something"], {0.0: counts.total()}
    series = Series("Answers", list(bars), list(bars.values()), "agent", "bars", n=counts.total())
    x_label = first.key.replace("_", " ").capitalize()
    return Chart(first.label, x_label, "Answers", [series], x_names=names, y_range=(0, DRAWS))


def _summary(draws: list[Draw]) -> str:
    done = [draw for draw in draws if draw.answers is not None or draw.failure]
    seconds = fmean(sum(call.seconds for call in draw.calls) for draw in done)
    so_far = "" if len(done) == len(draws) else " so far"
    valid = sum(draw.valid_at_once for draw in done)
    return f"{valid} of {len(done)}{so_far} valid at the first try, in {seconds:.1f} s each."


def _persona(draw: Draw) -> str:
    persona = draw.agent.persona
    return (persona.name or "unnamed") if persona else "none"


def _why(draw: Draw) -> str:
    return draw.failure or " ".join(thought for name, thought in draw.reasoning.items() if name != NOTED_AT)
