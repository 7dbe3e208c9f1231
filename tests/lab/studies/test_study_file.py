import pytest

from lab.errors import UserError
from lab.studies.cells import cells_of, check_cells
from lab.studies.files import load_study, parse_study, save_study
from tests.support.studies import AGENTS, BOTS

DESIGN = '[[parts]]\ngame = "trust"\n[[seats]]\nplayer = "agent"\n[[seats]]\nplayer = "agent"\n'
HEAD = 'design = "trust.toml"\n'


@pytest.fixture
def written(tmp_path):
    (tmp_path / "trust.toml").write_text(DESIGN, encoding="utf-8")

    def write(text):
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        return load_study(tmp_path / "study.toml")

    return write


def seats(cell, name):
    return [getattr(entry, name, None) for entry in cell.design.entries]


def test_the_grid_is_the_product_of_the_factors(written):
    cells = cells_of(
        written(HEAD + 'repeats = 20\n[factors]\n"seats.model" = ["x/a", "x/b"]\n"seats.2.temperature" = [0.0, 0.5]')
    )
    assert [(seats(cell, "model"), seats(cell, "temperature"), cell.repeats) for cell in cells] == [
        ([model] * 2, [1, temperature], 20) for model in ("x/a", "x/b") for temperature in (0, 0.5)
    ]


@pytest.mark.parametrize(
    "line",
    [
        "[factors]\nseats.2.temperature = [0, 0.5]",
        '[Factors]\n" Seats.2.Temperature" = [0, 0.5]',
        "[factors.seats.2]\ntemperature = [0, 0.5]",
        "[factors.heat]\ncold = { seats.2.temperature = 0 }\nwarm = { 'seats.2.temperature' = 0.5 }",
        "[factors.disclosure]\ncold = { seats.2.temperature = 0 }\nwarm = { 'seats.2.temperature' = 0.5 }",
    ],
)
def test_every_spelling_gives_the_same_designs(written, line):
    assert [seats(cell, "temperature") for cell in cells_of(written(HEAD + line))] == [[1, 0], [1, 0.5]]


def test_one_seats_value_wins_over_that_of_all_seats_in_any_order(written):
    (cell,) = cells_of(written(HEAD + '[factors]\n"seats.2.model" = ["x/b"]\n"seats.model" = ["x/a"]'))
    assert seats(cell, "model") == ["x/a", "x/b"]


def test_people_are_not_crossed_with_models(written):
    levels = '[factors.who]\npeople = { "seats.player" = "human" }\nmixed = { "seats.1.player" = "human" }\nagents = {}'
    cells = cells_of(written(HEAD + '[factors]\n"seats.model" = ["x/a", "x/b"]\n' + levels))
    assert sorted((cell.levels["who"], cell.in_room) for cell in cells) == [
        *[("agents", False)] * 2,
        *[("mixed", True)] * 2,
        ("people", True),
    ]


def test_a_mixed_arm_shares_its_seats_among_the_models(written):
    arms = '[[arms]]\nname = "mixed"\nmixed_models = true\nset = { seats = [{ player = "agent", count = 4 }] }'
    (cell,) = cells_of(written(HEAD + '[factors]\n"seats.model" = ["x/a", "x/b"]\n' + arms))
    assert seats(cell, "model") == ["x/a", "x/a", "x/b", "x/b"]


def test_a_saved_study_stands_alone(written, tmp_path):
    study = written(HEAD + 'cost_cap = 1.5\n[factors]\n"parts.multiplier" = [1.6, 2]\n[factors.goal]\nnone = {}')
    save_study(study, tmp_path / "copy.toml")
    (tmp_path / "trust.toml").unlink()
    assert load_study(tmp_path / "copy.toml") == study


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeats = 2", "design: is missing"),
        ('design = "other.toml"', "there is no file"),
        ("design = 3", "must name a design file"),
        (DESIGN, "is a design"),
        (HEAD + "repeats = 0", "repeats: must be greater"),
        (HEAD + "repeats = true", "repeats: must be a number"),
        (HEAD + "repeat = 3", "did you mean repeats"),
        (HEAD + "[factors]\nrepeats = 3", "Move it above"),
        (HEAD + "factors = 3", "must be a table"),
        (HEAD + '[factors]\n"seats.temperature" = []', "seats.temperature has no levels"),
        (HEAD + '[factors]\n"seats.temperature" = [1, 1.0]', "twice"),
        (HEAD + '[factors]\n"seats.temprature" = [1]', "seats.temprature"),
        (HEAD + '[factors]\n"temperature" = [1]', "temperature: is no setting"),
        (HEAD + '[factors]\n"seats.3.model" = ["x/a"]', "entries 1 to 2"),
        (HEAD + '[factors]\n"seats.temperature" = [0, 9]', "temperature: 9.*\n.*less than or equal to 2"),
        (HEAD + '[factors]\n"seats.persona" = ["Nobody Known"]', "no persona"),
        (HEAD + '[factors]\n"seats.temperature" = [2020-01-01]', "temperature"),
        (HEAD + '[factors]\n"parts.game" = ["chess"]', "chess"),
        (HEAD + '[factors]\n"seats" = [3]\n"seats.tries" = [1]', "seats"),
        (HEAD + '[factors]\n"seats.tries" = [1]\n[factors.x]\na = { "seats.tries" = 2 }', "both set seats.tries"),
        (HEAD + "[factors.goal]\nkind = 3", "goal.kind must be a table"),
        (HEAD + "repeats = 600000\n[factors]\nparts.rounds = [1, 2]", "at most 1,000,000"),
        (HEAD + f"[factors]\nparts.rounds = {list(range(1, 99))}\nseats.seed = {list(range(99))}", "5,000 cells"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(written, text, message):
    with pytest.raises(UserError, match=message):
        check_cells(cells_of(written(text)))


def test_a_seat_given_to_an_agent_plays_like_the_designs_agent(written):
    design = '[design]\nseats = [{ player = "human" }, { model = "x/a", temperature = 0.5 }]\n'
    _, agents = cells_of(written(design + '[factors.who]\nmixed = {}\nagents = { "seats.player" = "agent" }'))
    assert (seats(agents, "model"), seats(agents, "temperature")) == (["x/a"] * 2, [0.5] * 2)


@pytest.mark.parametrize(
    ("factor", "treated"),
    [("parts.rounds", "parts.rounds"), ("parts.rounds", "parts.1.rounds"), ("parts.1.rounds", "parts.rounds")],
)
def test_a_treatment_may_not_undo_a_factor(factor, treated):
    design = BOTS | {"treatments": [{"name": "rich", "set": {treated: 50}}]}
    with pytest.raises(UserError, match="treatment “rich” sets"):
        cells_of(parse_study({"design": design, "factors": {factor: [5, 10]}}))


@pytest.mark.parametrize("factors", [{"seats.model": ["a/b", {}]}, {"seats.model": ["a/b", "a/c"], "seats": [1]}])
def test_a_mixed_arm_names_a_wrong_level(factors):
    with pytest.raises(UserError):
        cells_of(parse_study({"design": AGENTS, "factors": factors, "arms": [{"name": "a", "mixed_models": True}]}))


def test_a_long_title_survives_the_quick_size():
    assert parse_study(parse_study({"design": BOTS, "title": "a" * 200}).at_quick_size().written).repeats == 1
