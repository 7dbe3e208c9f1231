"""The parts of a design. A game's form follows from its parameters, whatever the game."""

import inspect
from typing import Any

from PySide6.QtGui import QIcon

from lab.design.parts import Part
from lab.games.game import Game
from lab.games.registry import game_names
from lab.plurals import counted
from ui.design.default_moves import DefaultMoves
from ui.design.entries import EntryList, Errors, errors_within
from ui.design.games import game_label, game_of, parameters_of, templates_of
from ui.design.loading import LoadingEditor
from ui.design.review import Reviewer
from ui.design.texts import OwnInstructions, OwnTexts
from ui.kit.controls import Button, Choice
from ui.kit.dialogs import confirm
from ui.kit.forms import Editor, FieldRow, Form
from ui.kit.forms.annotations import FormField
from ui.kit.icons import icon
from ui.kit.layouts import clear, column
from ui.kit.surfaces import Divider
from ui.kit.tasks import slot

_OF_ONE_GAME = ("instructions", "texts", "defaults")
_FOR_QUESTIONNAIRES = ("time_limit", "instructions", "texts")


class PartList(EntryList):
    least = 1

    def __init__(self, reviewer: Reviewer) -> None:
        super().__init__()
        self._reviewer = reviewer
        self.add_button = Button("Add a part", lambda: self.add({"game": "trust"}), "quiet", icon="plus")
        self.adders.addWidget(self.add_button)

    def describe(self, index: int) -> tuple[QIcon, str]:
        part = self.entries[index]
        game = game_of(part)
        text = f"Part {index + 1} · {game_label(str(part.get('game', 'trust')))}"
        if game and game.personal:
            return icon("clipboard-text"), text
        rounds = part.get("rounds", game.default_rounds if game else None)
        return icon("dice-five"), f"{text} · {counted(rounds, 'round')}" if isinstance(rounds, int) else text

    def make_form(self, index: int) -> Editor:
        return PartForm(self._reviewer, index)


class PartForm(Editor):
    def __init__(self, reviewer: Reviewer, index: int) -> None:
        super().__init__()
        self._reviewer = reviewer
        self._index = index
        self._part: dict[str, Any] = {}
        self.game = Choice({name: game_label(name) for name in game_names()})
        self._game_row = FieldRow("Game", self.game)
        self.rules: Form | None = None
        self.protocol: Form | None = None
        self._forms = column()
        self.setLayout(column(self._game_row, self._forms))
        self.game.chosen.connect(slot(self._change_game))

    def value(self) -> dict[str, Any]:
        if self.rules is None or self.protocol is None:
            return self._part
        return {"game": self._part.get("game", "trust")} | self.protocol.values() | self.rules.values()

    def set_value(self, value: Any) -> None:
        self._part, game = value, game_of(value)
        self.game.set_value(value.get("game", "trust"))
        clear(self._forms)
        self.rules = self.protocol = None
        if game is not None:
            self._game_row.help.setText(_about(game))
            self._game_row.help.show()
            self.rules, self.protocol = self._rules_form(game), self._protocol_form(game)
            for widget in (self.rules, Divider(), self.protocol):
                self._forms.addWidget(widget)
            if "rounds" in self.protocol.rows:  # the commonest choice of all
                self._forms.insertWidget(0, self.protocol.rows["rounds"])
            self.rules.changed.connect(self.changed)
            self.protocol.changed.connect(self.changed)

    def show_errors(self, errors: Errors) -> list[str]:
        self._game_row.show_errors([text for _, text in errors_within(errors, "game")])
        if self.rules and self.protocol:
            others = [(place, text) for place, text in errors if not place or place[0] != "game"]
            of_protocol = [(place, text) for place, text in others if place and place[0] in Part.model_fields]
            self.protocol.show_errors(of_protocol)
            self.rules.show_errors([error for error in others if error not in of_protocol])
        return []

    def _rules_form(self, game: type[Game]) -> Form:
        fields = {name: FormField.of(name, info) for name, info in game.model_fields.items()}
        loading = {
            name: LoadingEditor(field, getattr(game, field.hints["load"]))
            for name, field in fields.items()
            if "load" in field.hints
        }
        form = Form(game, parameters_of(self._part), editors=loading, checking=False, parent=self)
        form.more.toggle.setText("More rules")
        return form

    def _protocol_form(self, game: type[Game]) -> Form:
        def templates() -> dict[str, str]:
            return templates_of(self._reviewer.workspace.draft, game)

        editors: dict[str, Editor] = {"instructions": OwnInstructions(templates), "texts": OwnTexts(templates)}
        if not game.personal:
            editors["defaults"] = DefaultMoves(self._reviewer, self._index)
        values = {key: value for key, value in self._part.items() if key in Part.model_fields}
        only = [name for name in Part.model_fields if not game.personal or name in (*_FOR_QUESTIONNAIRES, *values)]
        form = Form(Part, values, only=only, exclude=["game"], editors=editors, checking=False, parent=self)
        form.more.toggle.setText("Time limit and own texts" if game.personal else "Chat, beliefs, quiz, texts and more")
        if "rounds" in form.editors:
            form.editors["rounds"].control.setPlaceholderText(str(game.default_rounds))  # type: ignore[attr-defined]
        return form

    async def _change_game(self) -> None:
        """The protocol stays. The parameters and texts belong to the former game."""
        part, name = self.value(), self.game.value()
        game = game_of({"game": name})
        if name == part.get("game") or game is None:
            return
        text = "This part's own instructions and texts were written for the other game, and will be removed."
        if part.keys() & {"instructions", "texts"} and not await confirm(self, "Change the game?", text, "Change it"):
            self.game.set_value(part.get("game"))
            return
        dropped = (*_OF_ONE_GAME, *(["matching"] if game.stays_together else []))
        kept = {key: value for key, value in part.items() if key in Part.model_fields and key not in dropped}
        self.set_value(({} if game.personal else kept) | {"game": name})
        self.changed.emit()


def _about(game: type[Game]) -> str:
    summary = inspect.cleandoc(game.__doc__ or "").split("\n\n")[0].replace("\n", " ")
    return f"{summary} After {game.citation}." if game.citation else summary
