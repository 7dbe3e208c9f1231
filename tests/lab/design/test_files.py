from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab.design.design import Design
from lab.design.files import EXAMPLES, load_design, parse_design
from lab.design.parts import Part
from lab.design.paths import with_values
from lab.design.seats import AgentSeats
from lab.errors import UserError
from lab.session.preflight import check_design
from tests.support.sessions import save_design


def read(tmp_path, text):
    path = tmp_path / "design.toml"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    design = load_design(path)
    check_design(design)
    return design


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_an_example_is_sound_and_survives_saving_and_storing(example, tmp_path):
    design = load_design(example)
    check_design(design)
    save_design(design, tmp_path / "copy.toml")
    assert design.seed is None
    assert load_design(tmp_path / "copy.toml").stored == design.stored
    assert Design.model_validate_json(design.stored).stored == design.stored


def test_a_design_is_read_as_people_type_it(tmp_path):
    design = read(
        tmp_path,
        '\ufeff[[Parts]]\r\nGame = "Public Goods"\r\nmultiplier = 1.6\r\n'
        '[[seats]]\r\nPlayer = "Bot"\r\ncount = 4\r\nstrategy = "Free rider"',
    )
    assert (design.parts[0].rules.multiplier, design.seats[0].strategy) == (Fraction(8, 5), "free_rider")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[parts]]\nendowmnet = 5", r"parts.1.endowmnet: .* did you mean endowment"),
        ('[[parts]]\ngame = "trsut"', "parts.1.game: .* did you mean trust"),
        ("[[parts]]\nrounds = 0", "parts.1.rounds: must be greater"),
        ("[[parts]]\nrounds = true", "parts.1.rounds: must be a number"),
        ("[[parts]]\nendowment = -1", "parts.1.endowment: must be more than 0"),
        ("[[parts]]\nendowment = nan", "parts.1.endowment: must be a number"),
        ("[[parts]]\ndefaults = { sent = 11 }", "defaults.sent: must be a whole number from 0 to 10"),
        ('[parts]\ngame = "trust"', r"write \[\[parts\]\]"),
        ('[[seats]]\nplayer = "bot"\ncount = 3', "3 do not fill trust tables of 2; add 1"),
        ('[[seats]]\nplayer = "robot"', "seats.1: player must be human, agent or bot"),
        ('[[seats]]\nmodel = "gpt"\ncount = 2', "seats.1.model: must be ENDPOINT/MODEL"),
        ('[[seats]]\nrole = "sender"\ncount = 2', "too many have the role sender"),
        ('[[treatments]]\nname = "a"\nset = { "parts.speed" = 1 }', "no entry of parts takes “speed”"),
        ('[[treatments]]\nname = "a"\nset = { "seats.count" = 2 }', "changes the seats"),
        ('[disclosure]\ncover_story = "A person."', "cover story needs both"),
        ('[[parts]]\ninstructions = "{{ nothing }}"', "'nothing' is undefined.*endowment"),
        ('[texts]\npage.wating = "Hm"', "texts.page.wating: .* did you mean page.waiting"),
        ("title = “Curly”", "not valid TOML"),
        (b"title = '\xe9'", "not UTF-8"),
        pytest.param("a = " + "[" * 5000 + "]" * 5000, "nested|not valid TOML", id="deep"),
        pytest.param("#" * 5_000_001, "larger than 5 MB", id="large"),
    ],
)
def test_a_wrong_design_is_refused_with_the_key_and_the_fix(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "template",
    [
        "{{ ''.__class__ }}",
        "{{ endowment.conjugate() }}",
        "{% for a in 'ab' %}{% endfor %}",
        "{{ 'a' * 99999999999 }}",
        "{{ 9 ** 9 ** 9 }}",
        "{% include 'x' %}",
        "{{" + "(" * 3000 + "1" + ")" * 3000 + "}}",
    ],
    ids=range(7),
)
def test_a_text_in_a_design_cannot_run_code(template):
    with pytest.raises(UserError):
        check_design(parse_design({"parts": [{"instructions": template}]}))


def test_a_path_sets_every_entry_that_takes_it_or_one():
    data = {"seats": [{"player": "human"}, {"player": "agent"}, {"player": "agent"}]}
    changed = with_values(data, {"seats.model": "a/b", "seats.3.temperature": 0})
    assert [sorted(seat) for seat in changed["seats"]] == [
        ["player"],
        ["model", "player"],
        ["model", "player", "temperature"],
    ]


KEYS = st.sampled_from(
    sorted(
        {
            *Design.model_fields,
            *Part.model_fields,
            *AgentSeats.model_fields,
            "endowment",
            "name",
            "set",
            "parts.x",
            "seats.1",
        }
    )
)
WORDS = st.sampled_from(["trust", "public_goods", "agent", "bot", "stranger", "a/b", "", "{{", "1e9"])
VALUES = st.recursive(
    st.integers(-2, 8) | st.floats() | st.booleans() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
TABLES = st.lists(st.dictionaries(KEYS, VALUES, max_size=2), max_size=2)
TREATMENTS = st.lists(
    st.fixed_dictionaries({"name": WORDS, "set": st.dictionaries(KEYS, VALUES, max_size=2)}), max_size=2
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.dictionaries(KEYS, VALUES, max_size=2)
    | st.fixed_dictionaries({}, optional={"parts": TABLES, "seats": TABLES, "treatments": TREATMENTS})
)
def test_any_data_is_a_design_that_can_be_stored_or_a_clear_error(data):
    with suppress(UserError):
        design = parse_design(data)
        check_design(design)
        assert Design.model_validate_json(design.stored).stored == design.stored


def test_a_key_of_endless_dots_is_refused_unparsed_but_many_sentences_are_not(tmp_path):
    (file := tmp_path / "d.toml").write_text("a . 'b'.\"c\"." * 300_000 + "d = 1", encoding="utf-8")
    with pytest.raises(UserError, match="nested"):
        load_design(file)
    file.write_text(f'description = "{"Go on. " * 200}{"." * 200}"', encoding="utf-8")
    assert len(load_design(file).description) == 1600
