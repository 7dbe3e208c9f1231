"""Every importer of tables takes a damaged file whole or refuses it with a message."""

from contextlib import suppress

import pytest

from lab.design.files import parse_design
from lab.errors import UserError
from lab.games.inventories import read_items, read_statements
from lab.importing.importer import check_file, import_file
from lab.importing.request import Request
from lab.personas.importing import import_personas
from lab.spreadsheets import read_table
from tests.support.damage import damaged_bytes, damaged_table, fuzz
from tests.support.studies import rows
from tests.support.workbooks import excel_members, open_document_members, packed, swollen

OTREE = "session.code,participant.id_in_session"
IN_ROUND = "{0}player.id_in_group,{0}group.id_in_subsession,{0}group.sent,{0}group.returned"
DECISIONS = {
    "a row a pair": ("ultimatum", "session,pair,round,offer,response\na,1,1,4,accept\na,1,2,0,reject\nb,1,1,5,accept"),
    "a row a player": (
        "public_goods",
        "treatment,table,seat,round,contribution,player,model\n"
        + "\n".join(f"t,{seat // 2},{seat},{round},{seat},agent,m" for round in (1, 2) for seat in range(4)),
    ),
    "roles": ("trust", "part,table,seat,role,sent,returned\n1,1,a,sender,4,\n1,1,b,receiver,,6\n2,1,b,sender,0,"),
    "counts": ("dictator", "game,given,count\ndictator,0,2\ndictator,5,3\ntrust,1,1"),
    "oTree, per app": (
        "trust",
        f"{OTREE},subsession.round_number,{IN_ROUND.format('')}\nx,1,1,1,1,4,6\nx,2,1,2,1,4,6\nx,1,2,1,1,0,0",
    ),
    "oTree, wide": (
        "trust",
        f"{OTREE},session.is_demo,{IN_ROUND.format('a.1.')},{IN_ROUND.format('a.2.')}\n"
        "x,1,0,1,1,4,6,1,1,2,3\nx,2,0,2,1,4,6,2,1,2,3\ny,1,1,1,1,4,6,,,,",
    ),
    "z-Tree": (
        "public_goods",
        "d,1,globals,Period,NumPeriods\nd,1,globals,1,2\n"
        + "".join(
            f"d,1,subjects,Period,Subject,Group,Contribution\nd,1,subjects,{n},1,1,5\nd,1,subjects,{n},2,1,7\n"
            for n in (1, 2)
        ),
    ),
    "SameTable": (
        "trust",
        "session,part,round,table,seat,player,role,field,case,value,source,seconds,most\n"
        "1,1,1,1,1,human,sender,sent,,4,player,2.5,10\n1,1,1,1,2,bot,receiver,returned,,6,timeout,,12\n"
        "1,1,2,1,1,human,sender,sent,,0,player,1,10",
    ),
}


@pytest.mark.parametrize("layout", DECISIONS)
def test_decisions_are_stored_as_counted_or_not_at_all(layout, tmp_path):
    game, good = DECISIONS[layout]
    file, lab, separator = tmp_path / "old.csv", tmp_path / "a.lab", "\t" if layout == "z-Tree" else ","
    request, counted = Request(file, game, if_present="add"), []

    def check(text):
        file.write_text(text, encoding="utf-8")
        counted.append(import_file(request, lab).decisions)
        assert counted[-1] == check_file(request).decisions > 0

    check(good := good.replace(",", separator))
    fuzz(50, lambda draw: damaged_table(good, draw, separator), check)
    assert rows(lab, "SELECT count(*) FROM decision WHERE source != 'forced'") == [(sum(counted),)]
    assert rows(lab, "SELECT * FROM decision WHERE number < 0 OR number > most + 1e-9") == []


def test_personas_fit_a_design(tmp_path):
    good = "name,age,job,openness,pet\nAnn,34,cook,high,cat\nBo,20,,low,\nCy,,nurse,,dog"

    def check(text):
        (tmp_path / "p.csv").write_text(text, encoding="utf-8")
        personas = import_personas(tmp_path / "p.csv")
        assert len(personas) <= text.count("\n")
        assert list(parse_design({"personas": [each.model_dump() for each in personas]}).personas) == personas

    fuzz(200, lambda draw: damaged_table(good, draw), check)


def test_a_questionnaire_has_no_more_items_than_rows():
    good = "item,text,kind,options,scale,reversed\n2,I rest,scale,,calm,1\n1,Hand,choice,l|r,,0\n3,Why,text,,,"

    def check(text):
        with suppress(UserError):
            assert 0 < len(read_statements(text)) <= len(text.splitlines())
        items = read_items(text)
        assert len(items) <= text.count("\n")
        parse_design({"parts": [{"game": "questionnaire", "items": items}]})

    fuzz(200, lambda draw: damaged_table(good, draw), check)


@pytest.mark.parametrize("workbook", [excel_members, open_document_members])
def test_a_workbook_is_a_whole_table(workbook, tmp_path):
    members, sheet = workbook()

    def damaged(draw):
        if draw.random() < 0.3:
            return damaged_bytes(packed(members), draw)
        name = draw.choice([sheet, draw.choice(list(members))])
        return packed(members | {name: damaged_bytes(members[name], draw)})

    def check(content):
        (tmp_path / "book").write_bytes(content)
        table = read_table(tmp_path / "book")
        assert {len(row) for row in table.rows} <= {len(table.headers)}

    check(packed(members))
    fuzz(200, damaged, check)


def test_a_small_workbook_that_would_fill_the_memory_is_not_opened(tmp_path, monkeypatch):
    monkeypatch.setattr("lab.spreadsheets.workbooks.CalamineWorkbook", None)
    for _, content in swollen():
        (tmp_path / "book").write_bytes(content)
        with pytest.raises(UserError, match="too large"):
            read_table(tmp_path / "book")
