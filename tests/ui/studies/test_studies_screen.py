import pytest

from lab.errors import UserError
from lab.studies.files import load_study
from tests.support.fake_endpoint import HANG, FakeEndpoint, is_check
from tests.support.studies import AGENTS, BOTS, rows, run_study


@pytest.fixture
def screen(window):
    return window.show_screen("studies")


async def add_factor(editor, name, until):
    editor.adding.set_value(name)
    editor.adding.chosen.emit(name)
    return await until(lambda: editor.factors.get(name))


async def test_a_design_is_crossed_saved_run_paused_and_resumed(screen, workspace, tmp_path, until):
    async with FakeEndpoint() as fake:
        steps = iter([HANG])  # one session hangs, so the study is still running when others have finished
        fake.respond = lambda body: None if is_check(body) else next(steps, None)
        fake.write_endpoints(workspace.endpoints_file, concurrency=2)
        workspace.set_draft(AGENTS)
        await screen.new_file()
        editor = screen.editor
        temperature = await add_factor(editor, "seats.temperature", until)
        temperature.add_button.click()
        temperature.controls[1].setText("9")
        await until(lambda: "less than or equal to 2" in editor.sizing.problem.label.text())
        assert not editor.run_button.isEnabled()
        temperature.controls[1].setText("0,5")
        temperature.changed.emit()
        await until(editor.run_button.isEnabled)
        assert editor.sizing.sessions.text() == "20 sessions in 2 cells"
        editor.path = tmp_path / "study.toml"
        await screen.save_file()
        assert load_study(editor.path).factors == {"seats.temperature": [1, 0.5]}

        editor.run_button.click()
        monitor = await until(lambda: screen.monitor)
        await until(lambda: monitor.buttons["pause"].isVisible() and monitor.progress.done)
        monitor.buttons["pause"].click()
        await until(monitor.buttons["resume"].isVisible)
        assert monitor.state.label.text() == "Paused"
        fake.respond = None
        monitor.buttons["resume"].click()
        await until(lambda: "20 of 20" in " ".join(monitor.results.document.lead))
    assert monitor.results.charts.views
    assert rows(workspace.lab_file, "SELECT count(*) FROM session") == [(20,)]


async def test_a_ready_study_whose_model_is_out_of_reach_says_so_and_stores_nothing(
    screen, window, workspace, until, next_dialog
):
    async with FakeEndpoint() as fake:
        fake.write_endpoints(workspace.endpoints_file, deadline=0.05)
    screen.home.cards["conventions"].clicked.emit()
    dialog = await next_dialog()
    dialog.models.controls[0].set_value("fake/a")
    dialog.models.changed.emit()
    await until(dialog.accept_button.isEnabled)
    assert dialog.sizing.sessions.text() == "8 sessions in 4 cells"
    dialog.accept_button.click()
    await until(lambda: any("fake/a is not available" in text for text in window.notices.texts()))
    await until(lambda: screen.currentWidget() is screen.home)
    assert screen.home.studies == []


async def test_a_waiting_arm_is_handed_to_the_seat_screen(screen, window, workspace, until):
    players = {"bots": {}, "humans": {"seats.player": "human"}}
    id = (await run_study(workspace.lab_file, {"design": BOTS, "factors": {"players": players}})).row.id
    await screen.show_study(id)
    await until(screen.monitor.room.isVisible)
    await until(lambda: screen.monitor.results.document.sections)
    await screen.monitor.compare()
    await until(lambda: window.screens["compare"].outlook)
    await screen.monitor.set_up_room()
    assert window.current == "seat"
    assert workspace.study_place.keywords.items() >= {"study": id, "cell": 2, "repeat": 1}.items()
    assert workspace.draft["seats"][0]["player"] == "human"


async def test_a_factor_that_is_no_path_opens_and_is_named(screen, until):
    await screen.edit({"design": BOTS, "factors": {"players": ["human", "agent"]}})
    await until(lambda: "players" in screen.editor.sizing.problem.label.text())


async def test_a_study_that_would_only_queue_is_refused(screen, monkeypatch):
    monkeypatch.setattr("ui.studies.runs._MOST_AT_ONCE", 0)
    with pytest.raises(UserError, match="Pause one"):
        await screen.runs.start({"design": BOTS})
