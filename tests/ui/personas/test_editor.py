import asyncio
from collections import Counter

import pytest
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from lab.errors import UserError
from lab.personas.library import library
from lab.personas.mirror import from_survey
from lab.personas.persona import Persona
from ui.kit.tasks import spawn
from ui.personas.editor import edit_personas


@pytest.fixture
def parent():
    return QWidget()


def press(dialog, text):
    next(button for button in dialog.findChildren(QPushButton) if button.text().strip() == text).click()


async def test_personas_are_gathered_edited_and_removed(parent, next_dialog, until):
    async def mirror(_parent):
        return [from_survey({"age": "20"})]

    result = spawn(edit_personas(parent, [Persona(name="Ann"), Persona(name="Bo"), library()[0]], mirror))
    editor = await next_dialog()
    press(editor, "Remove")
    editor.form.editors["age"].control.setText("44")
    for source, then, count in [("Library…", ["Select all", "Add selected"], 61), ("Generate…", ["Generate"], 85)]:
        press(editor, source)
        inner = await until(lambda: next((d for d in editor.findChildren(QDialog) if d.isVisible()), None))
        for text in then:
            press(inner, text)
        await until(lambda count=count: len(editor.personas) == count)
    press(editor, "Mirror the room…")
    await until(lambda: len(editor.personas) == 86)
    press(editor, "Save")
    personas = await result
    assert personas[0] == Persona(name="Bo", age=44)
    assert Counter(p.origin for p in personas) == {"own": 1, "model-written": 60, "generated": 24, "mirrored": 1}


async def test_a_wrong_field_blocks_saving_and_cancel_changes_nothing(parent, next_dialog, until):
    async def mirror(_parent):
        raise UserError("Nobody consented.")

    given = [Persona(name="Ann")]
    result = spawn(edit_personas(parent, given, mirror))
    editor = await next_dialog()
    press(editor, "Mirror the room…")
    await until(editor.banner.isVisible)
    editor.form.editors["job"].control.setText("cook")
    editor.form.editors["age"].control.setText("500")
    press(editor, "Save")
    assert editor.isVisible()
    press(editor, "Cancel")
    assert await result is None
    assert given == [Persona(name="Ann")]


async def test_a_person_is_mirrored_once_and_stays_erasable_when_edited(parent, next_dialog, until):
    room = [from_survey({"age": "20"}, mark) for mark in "ab"]
    result = spawn(edit_personas(parent, room[:1], lambda _: asyncio.sleep(0, room)))
    editor = await next_dialog()
    editor.form.editors["job"].control.setText("cook")
    press(editor, "Mirror the room…")
    await until(lambda: len(editor.personas) > 1)
    press(editor, "Save")
    assert [(each.job, each.mirrors) for each in await result] == [("cook", "a"), (None, "b")]
