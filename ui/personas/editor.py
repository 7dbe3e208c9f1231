"""The dialog in which a design's personas are gathered and edited."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from lab.errors import UserError
from lab.personas.persona import MOST_PERSONAS, Persona
from ui.kit.controls import Button
from ui.kit.dialogs import Dialog
from ui.kit.forms import Form
from ui.kit.layouts import STRETCH, row, scrolling
from ui.kit.status import Banner
from ui.kit.table import Table
from ui.kit.text import Label
from ui.personas.listing import show_personas
from ui.personas.sources import from_file, from_library, from_quotas

Source = Callable[[QWidget], Awaitable[Sequence[Persona]]]


async def edit_personas(parent: QWidget, personas: list[Persona], mirror: Source | None = None) -> list[Persona] | None:
    """The edited list, or None for Cancel. With `mirror`, a "Mirror the room" button adds what that gives."""
    dialog = PersonaEditor(parent, personas, mirror)
    return dialog.personas if await dialog.ask() else None


class PersonaEditor(Dialog):
    def __init__(self, parent: QWidget, personas: Sequence[Persona], mirror: Source | None) -> None:
        super().__init__(parent, "Personas", accept="Save")
        self.personas = list(personas)
        self._editing: int | None = None
        self.table = Table("No personas yet. Add some from the library, from quotas or from a file.")
        self.form = Form(Persona, exclude=["origin"])
        self.banner = Banner(closable=True)
        self._count = Label("", "muted")
        self._remove_button = Button("Remove", self._remove, icon="trash")
        sources = [
            Button("Library…", partial(self._add_from, from_library), icon="books"),
            Button("Generate…", partial(self._add_from, from_quotas), icon="chart-pie-slice"),
            Button("Import…", partial(self._add_from, from_file), icon="file-arrow-up"),
        ]
        if mirror:
            sources.append(Button("Mirror the room…", partial(self._add_from, mirror), icon="users-three"))
        new = Button("New", lambda: self._add([Persona()]), icon="plus")
        self.body.addLayout(row(new, *sources, STRETCH, self._count, self._remove_button))
        self.body.addWidget(self.banner)
        self.body.addLayout(row((self.table, 3), (scrolling(self.form), 2), gap=16), 1)
        self.table.selection_changed.connect(self._edit_selected)
        self.form.changed.connect(self._take_edit)
        self.resize(1200, 640)
        self._show(0)

    def accept(self) -> None:
        if self.form.validate() is None:
            self.banner.set("Correct the marked field before you save.", "danger")
            return
        self.personas = [persona for persona in self.personas if persona.facts()]
        super().accept()

    async def _add_from(self, source: Source) -> None:
        try:
            self._add(await source(self))
        except UserError as error:
            self.banner.set(str(error), "danger")

    def _add(self, personas: Sequence[Persona]) -> None:
        # Other nameless personas may well be alike, and each counts toward its quota.
        known = {persona.mirrors or persona for persona in self.personas if persona.name or persona.mirrors}
        new = [persona for persona in personas if (persona.mirrors or persona) not in known]
        if len(self.personas) + len(new) > MOST_PERSONAS:
            self.banner.set(f"A design holds at most {MOST_PERSONAS:,} personas. Remove some first.", "danger")
            return
        skipped = len(personas) - len(new)
        self.banner.set(f"Already in the list, and not added again: {skipped:,}." if skipped else "", "info")
        if new:
            self.personas += new
            self._show(len(self.personas) - len(new))

    def _remove(self) -> None:
        if chosen := set(self.table.selected_rows()):
            self.personas = [persona for index, persona in enumerate(self.personas) if index not in chosen]
            self._show(min(*chosen, len(self.personas) - 1))

    def _show(self, selected: int) -> None:
        self._editing = None
        show_personas(self.table, self.personas)
        self._count.setText(f"{len(self.personas):,} in this design")
        if self.personas:
            self.table.select_row(selected)
        self._edit_selected()

    def _edit_selected(self) -> None:
        chosen = self.table.selected_rows()
        self._remove_button.setEnabled(bool(chosen))
        self.form.setEnabled(len(chosen) == 1)
        if len(chosen) != 1:
            self._editing = None
            self.form.set_values({})
        elif chosen[0] != self._editing:
            self._editing = chosen[0]
            self.form.set_values(self.personas[chosen[0]].model_dump(exclude_defaults=True))

    def _take_edit(self) -> None:
        if self._editing is not None and (persona := self.form.validate()) is not None:
            self.personas[self._editing] = persona
            show_personas(self.table, self.personas)
