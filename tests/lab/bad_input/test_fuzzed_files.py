"""A damaged design or study can be played and saved, or is refused with a message."""

import tomlkit

from lab.design.design import Design
from lab.design.files import EXAMPLES, load_design, read_toml
from lab.design.parts import Part
from lab.design.seats import AgentSeats
from lab.session.preflight import check_design
from lab.studies.cells import cells_of, check_cells
from lab.studies.files import load_study, save_study
from lab.studies.study import Arm, Study
from tests.support.damage import damaged_bytes, damaged_data, fuzz

PATHS = ["parts", "seats", "parts.1", "seats.1", "parts.game", "seats.player", "seats.count", "seats.².count", "", "."]
STUDY = {
    "repeats": 2,
    "design": {"parts": [{"game": "trust"}], "seats": [{"player": "agent", "count": 2}]},
    "set": {"parts.rounds": 2},
    "factors": {"seats.model": ["a/b", "a/c"], "size": {"four": {"seats.count": 4}, "two": {}}},
    "arms": [{"name": "a", "mixed_models": True}, {"name": "b", "factors": {"parts.endowment": [5]}, "set": {}}],
    "quick": {"repeats": 1, "set": {"parts.rounds": 1}},
}


def damaged_toml(data, draw, keys):
    if draw.random() < 0.2:
        return damaged_bytes(tomlkit.dumps(data).encode(), draw)
    return tomlkit.dumps(damaged_data(data, draw, keys)).encode()


def test_designs(tmp_path):
    treated = {"treatments": [{"name": "a"}, {"name": "b", "set": {"parts.quiz": False}}]}
    designs = [treated | read_toml(path) for path in sorted(EXAMPLES.glob("*.toml"))]
    keys = [*Design.model_fields, *Part.model_fields, *AgentSeats.model_fields, *PATHS]

    def check(content):
        (tmp_path / "d.toml").write_bytes(content)
        check_design(design := load_design(tmp_path / "d.toml"))
        assert Design.model_validate_json(design.stored).stored == design.stored

    fuzz(200, lambda draw: damaged_toml(draw.choice(designs), draw, keys), check)


def test_studies(tmp_path):
    file, keys = tmp_path / "s.toml", [*Study.model_fields, *Arm.model_fields, *PATHS * 2]

    def check(content):
        file.write_bytes(content)
        study = load_study(file)
        check_cells(cells := cells_of(study))
        cells_of(study.at_quick_size())
        save_study(study, file)
        assert [cell.design.stored for cell in cells_of(load_study(file))] == [cell.design.stored for cell in cells]

    fuzz(150, lambda draw: damaged_toml(STUDY, draw, keys), check)
