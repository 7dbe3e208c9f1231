import re
from random import Random

import pytest
from xlsxwriter import Workbook

from lab.errors import UserError
from lab.importing.importer import preview_file
from lab.importing.request import Request
from lab.pages import to_json
from lab.store.lab import Lab
from lab.store.shown import whole_pages
from lab.store.tables import ShownRow

MOVES = "SELECT round, seat, field, value FROM decision ORDER BY session, round, seat"
PAIRS = "pair,sent,returned\n1,4,6\n2,0,0\n3,0.2,0.5\n"


def test_a_row_a_pair_keeps_stated_zeros_and_fractions(importing):
    importing(PAIRS)
    returns = importing.select("SELECT value, source, most, cue, role FROM decision WHERE field = 'returned'")
    assert returns == [(v, "player", most, most, "receiver") for v, most in (("6", 12), ("0", 0), ("1/2", 0.6))]
    assert importing.select("SELECT payoff FROM outcome") == ["12", "6", "10", "0", "103/10", "1/10"]
    assert importing.select("SELECT matching_group FROM seat") == [1, 1, 2, 2, 3, 3]


def test_nothing_rests_on_a_missing_move(importing):
    importing("sent,returned\n4,\n,25\n0,\n")
    stored = importing.select("SELECT value, source, most, cue FROM decision")
    assert stored == [("4", "player", 10, None), ("25", "player", None, None), ("0", "player", 10, None),
                      ("0", "forced", 0, 0)]  # fmt: skip
    assert importing.select("SELECT seat FROM outcome") == [5, 6]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("table,seat,sent,returned\n1,1,4,\n1,2,,6\n", {}),
        ("table,seat,sent,returned\n1,2,4,6\n1,1,4,6\n", {}),
        ("table,seat,role,sent,returned\n1,1,Sender,4,0\n1,2,Receiver,0,6\n", {}),
        ("table,seat,role,sent,returned\n1,1,1,4,-9\n1,2,0,-9,6\n", {"codes": {"1": "sender", "0": "receiver"}}),
        ("id,sent,returned\nx,4,6\n", {}),
        ("pair,sent,returned\n1,4,6\nTotal,4,6\nMean:,4.0,6.0\n", {}),
        ("Trust\n\nPeriod;Sent;Returned\n0;1;1\n1;4,0;6\n", {"first_round": 1}),
        ("round,table,sent,returned\n0,1,4,6\n0,1,4,6\n0,2,-9,-9\n", {"first_round": 0, "missing": ("-9",)}),
    ],
)
def test_layouts_of_one_round_read_alike(importing, content, options):
    importing(content, **options)
    assert importing.select(MOVES) == [(1, 1, "sent", "4"), (1, 2, "returned", "6")]


@pytest.mark.parametrize(
    ("content", "game", "complaint"),
    [
        ("sent,returned\n4,6\n2,7\n", "trust", "row 3, column “returned”: 7 is impossible"),
        ("sent\n-1\n", "trust", "row 2, column “sent”: -1 is impossible"),
        ("sent\nfive\n", "trust", "row 2, column “sent”: “five” is not a number"),
        ("amount,note\n4,x\n", "trust", "--column sent=HEADER"),
        ("round,sent\n0,4\n", "trust", "--first-round"),
        ("session,sent\n1,4\n,5\n", "trust", "row 3, column “session”: it is empty"),
        ("session,sent\n1,4\n#REF!,5\n", "trust", "row 3, column “session”: it is empty or holds an error"),
        ("table,round,sent\n1,1,4\n1,1,5\n", "trust", "differs from row 2"),
        ("table,seat,sent,returned\n1,a,4,6\n1,b,4,6\n", "trust", "who is the sender"),
        ("table,seat,given\n1,1,4\n1,2,0\n", "dictator", "who is the dictator"),
        ("seat,given\na,4\nb,5\nb,6\n", "dictator", "same player as row 3"),
        ("seat,action\na,1\n", "prisoners_dilemma", "--code 1=OPTION"),
        ("table,action\n1,C\n1,D\n1,D\n", "prisoners_dilemma", "has 3 players"),
        ("game,given\nA,1\nB,2\n", "dictator", "several games"),
        ("seat,part,given\n" + "".join(f"1,{n},1\n" for n in range(101)), "dictator", "more than 100 parts"),
        ("given,count\n1,999999999\n", "dictator", "more than 1,000,000"),
    ],
)
def test_what_is_wrong_or_unclear_is_named_and_nothing_is_stored(importing, content, game, complaint):
    with pytest.raises(UserError, match=re.escape(complaint)):
        importing(content, game)
    assert not importing.lab.exists()


@pytest.mark.parametrize("again", ["Zoe\u0308's", "ZOË’S", "Ｚoë's."])
def test_a_label_typed_another_way_is_the_same_player(importing, again):
    importing(f"seat,round,given\nZoë's,1,4\n{again},2,5\n", "dictator")
    assert importing.select("SELECT DISTINCT seat FROM decision") == [1]


def test_matching_groups_follow_from_who_ever_met(importing):
    tables = [(1, "ab"), (1, "cd"), (1, "ef"), (2, "ac"), (2, "bd"), (2, "ef")]
    rows = [f"{round},{n % 3},{seat},C" for n, (round, seats) in enumerate(tables) for seat in seats]
    importing("\n".join(["round,table,seat,action", *rows]), "prisoners_dilemma")
    assert importing.select("SELECT matching_group FROM seat ORDER BY seat") == [1, 1, 1, 1, 2, 2]
    assert importing.select("SELECT json_extract(body, '$.parts[0].matching') FROM design") == ["stranger"]


def test_a_gap_ends_the_pages_and_leaves_no_stale_cue(importing):
    rows = "1,1,1,4\n1,1,2,8\n2,1,1,5\n3,1,1,6\n3,1,2,2\n4,1,1,7\n4,1,2,3\n"
    importing(f"round,table,seat,contribution\n{rows}", "public_goods")
    assert importing.select("SELECT cue FROM decision WHERE seat = 1") == [None, 8, None, 2]
    assert importing.select("SELECT DISTINCT round FROM outcome") == [1, 3, 4]
    assert importing.select("SELECT DISTINCT step FROM shown") == ["1.1.1", "1.2.1"]


async def test_pages_are_rebuilt_with_the_seats_own_past(importing):
    importing("pair,round,sent,returned\n1,1,4,7\n1,2,9,1\n")
    async with Lab(importing.lab) as lab:
        last = list(whole_pages(lab.rows(ShownRow, ShownRow.entry, seat=2)))[-1]
    assert (last.step, last.inputs[0].field.most, len(last.history.rows)) == ("1.2.2", 27, 1)
    assert last.partners
    assert b'"7"' in to_json(last.history)


def test_the_same_data_saved_another_way_is_not_added(importing, tmp_path):
    importing(PAIRS)
    with Workbook(tmp_path / "again.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([("Returned", "Sent", "Pair"), (0.5, 0.2, 3), (6, 4, 1), (0, 0, 2)]):
            sheet.write_row(line, 0, row)
    assert importing(tmp_path / "again.xlsx").sessions == []
    assert importing(PAIRS, params={"endowment": 20}, if_present="replace").sessions == [2]
    assert importing.select("SELECT DISTINCT session, most FROM decision WHERE field = 'sent'") == [(2, 20)]


@pytest.mark.parametrize(
    "first",
    [{"columns": {"returned": ""}}, {"columns": {"session": ""}}, {"where": (("pair", "2"),)}, {"treatment": "x"}],
)
def test_the_same_rows_read_another_way_do_not_double_the_sample(importing, first):
    content = "session,pair,sent,returned\na,1,4,6\na,2,1,0\nb,3,2,5\n"
    importing(content, **first)
    before = importing.select(MOVES)
    with pytest.raises(UserError, match="already in session 1"):
        importing(content)
    assert importing.select(MOVES) == before
    assert "takes the place of session" in importing(content, if_present="replace").summary()
    assert len(importing.select(MOVES)) == 6


def test_other_rows_and_other_columns_of_a_file_are_new_data(importing):
    content = "wave,low,high\na,1,7\nb,2,8\na,3,9\n"
    for wave, header in (("a", "low"), ("b", "low"), ("a", "high")):
        importing(content, "dictator", where=(("wave", wave),), columns={"given": header})
    assert importing.select("SELECT value FROM decision ORDER BY session, seat") == ["1", "3", "2", "7", "9"]


@pytest.mark.parametrize(("computer", "read"), [("UTF-8", "Ma³a"), ("cp1250", "Mała")])
def test_a_code_page_is_named_with_an_example(importing, tmp_path, monkeypatch, computer, read):
    monkeypatch.setattr("locale.getencoding", lambda: computer)
    (tmp_path / "pl.csv").write_bytes("treatment,sent\nMała,4\n".encode("cp1250"))
    assert f"If “{read}” is misspelt" in importing(tmp_path / "pl.csv").summary()


def test_sessions_that_happen_to_agree_are_all_kept(importing):
    assert importing("session,sent\n1,5\n2,5\n").sessions == [1, 2]
    assert importing("session,sent\n2,5\n3,5\n").sessions == [3]


def test_two_models_that_always_cooperate_are_not_taken_for_one(importing):
    always = "\n".join(["seat,round,action", *(f"1,{round},C" for round in range(1, 31))])
    assert importing(always, "prisoners_dilemma", model="a").sessions == [1]
    assert importing(always.replace("\n1,", "\n2,"), "prisoners_dilemma", model="b").sessions == [2]


def test_an_answer_that_is_left_out_is_in_no_count_or_mean(importing):
    long = "session,round,seat,field,case,value\n1,1,1,given,,4\n1,1,1,given,x,1e999"
    assert "given: mean 4.00, n = 1" in importing(long, "dictator").summary()


def test_a_later_export_of_an_otree_session_does_not_double_it(importing):
    header = "session.code,participant.code,participant.label,subsession.round_number,player.given\n"
    importing(header + "abc,p1,Ada,1,4\n", "dictator")
    with pytest.raises(UserError, match="already session 1"):
        importing(header + "abc,p1,Ada,1,4\nabc,p1,Ada,2,5\n", "dictator")
    assert b"Ada" not in importing.lab.read_bytes()


def test_agents_and_absent_partners_are_as_stated(importing):
    importing("seat,action\na,defect\n", "prisoners_dilemma", model="gpt-4", partner="bot")
    assert importing.select("SELECT player, model, partner_kind FROM decision") == [("agent", "gpt-4", "bot")]
    assert importing.select("SELECT count(*) FROM seat") == [1]


def test_damaged_files_are_read_or_refused_but_never_crash(tmp_path):
    draw, file = Random(1), tmp_path / "fuzz.csv"
    headers = ["session", "table", "seat", "round", "role", "treatment", "count", "sent", "returned", "action",
               "contribution", "given", "player", "model", "part", "field", "value", "session.code", "most",
               "subsession.round_number", "a.1.group.sent", "a.2.player.id_in_group", "game"]  # fmt: skip
    odd = ["", "", "0", "-1", "2.5", "1e99", "NA", "sender", "agent", "C", "sent", "²", "٣", "=1", "9" * 5000, '"']
    accepted = 0
    for _ in range(400):
        game, field = draw.choice([("trust", "sent"), ("dictator", "given"), ("public_goods", "contribution")])
        chosen = list(dict.fromkeys([field, *draw.sample(headers, draw.randint(0, 7))]))
        rows = [[draw.choice(odd if draw.random() < 0.1 else "123") for _ in chosen] for _ in range(draw.randint(0, 6))]
        file.write_text("\n".join(map(",".join, [chosen, *rows])), encoding="utf-8")
        outcome = preview_file(Request(file, game))
        assert bool(outcome.error) != bool(outcome.decisions)
        accepted += not outcome.error
    assert accepted > 40
