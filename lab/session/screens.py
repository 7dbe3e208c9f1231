"""The pages around the game: instructions, quiz, survey, debrief and earnings."""

from collections import Counter
from fractions import Fraction

from lab.design.design import Design
from lab.design.parts import Part
from lab.fields import Amount, Choice, Field, Words
from lab.games.game import Question
from lab.pages import Block, Grid, Input, Page, Text
from lab.points import LARGEST
from lab.session.disclosure import stand_ins_text
from lab.session.payment import Pay, money_text
from lab.session.presenter import Presenter, input_for
from lab.session.usual_points import usual_points
from lab.texts import Texts, paragraphs

GENDERS = ("female", "male", "other")
EDUCATION = ("school", "vocational", "bachelor", "postgraduate")


def instructions_page(presenter: Presenter, partners: str) -> Page:
    design, part, say = presenter.design, presenter.part, presenter.say
    limit = None if part.rules.personal else part.time_limit
    removed = design.dropouts.policy in ("substitute", "end_table") and bool(limit or design.dropouts.page_limit)
    excluded = part.quiz and design.quiz.on_failure == "exclude" and part.rules.quiz()
    notes = [
        say("rules.time_limit", seconds=limit) if limit else "",
        say("rules.time_out") if removed else "",
        say("rules.quiz_excludes", attempts=design.quiz.attempts) if excluded else "",
        say("rules.practice", rounds=part.practice_rounds) if part.practice_rounds else "",
    ]
    if len(part.places) > 1:
        notes += [stand_ins_text(design, say, removed or limit is not None), _lost_round_text(design, part, say)]
    blocks = (*presenter.instructions, *paragraphs(" ".join(filter(None, notes))))
    if presenter.part_number == 1:
        blocks += (Text(say("pay.heading"), "heading"), Text(payment_rules(design)))
    return Page(
        kind="instructions",
        title=presenter.title,
        step=f"{presenter.part_number}.instructions",
        progress=presenter.progress(0),
        partners=partners,
        blocks=blocks,
        button=say("button.continue"),
    )


def _lost_round_text(design: Design, part: Part, say: Texts) -> str:
    if len(design.human_seats) < 2 or design.dropouts.after_leaving != "end_table":
        return ""
    stated = design.payment.lost_round_points
    return say("pay.lost_round", average=stated is None, points=usual_points(part) if stated is None else stated)


def payment_rules(design: Design) -> str:
    say, rules = design.say, design.payment

    def money(amount: Fraction) -> str:
        return money_text(amount, rules.currency, design.language)

    lines = [
        say("pay.rate", rate=money_text(rules.rate, rules.currency, design.language, places=12)),
        say(f"pay.{rules.rounds}"),
        say("pay.show_up", fee=money(rules.show_up_fee)) if rules.show_up_fee else "",
        say("pay.rounding", up=rules.rounding == "up", unit=money(rules.unit)),
        say("pay.dropout", keeps=rules.dropouts_keep_earnings),
    ]
    machines = len(design.human_seats) < len(design.entries) or design.dropouts.policy == "substitute"
    if machines and design.disclosure.partners != "cover_story":
        lines.append(say(f"pay.{rules.agent_earnings}", recipient=rules.recipient))
    return " ".join(filter(None, lines))


def quiz_page(presenter: Presenter, questions: list[Question], attempt: int, wrong: int) -> Page:
    say = presenter.say
    return presenter.page(
        kind="quiz",
        title=say("check.title"),
        step=f"{presenter.part_number}.quiz.{attempt}",
        progress=presenter.progress(0),
        blocks=(Text(say("check.wrong", count=wrong), "warning"),) if wrong else (),
        inputs=tuple(_quiz_input(question, say) for question in questions),
        button=say("button.check"),
    )


def _quiz_input(question: Question, say: Texts) -> Input:
    label = say(f"quiz.{question.name}", **question.facts)
    if question.options:
        return input_for(Choice(question.name, question.options), label, say)
    # The bounds give nothing of the answer away, except that a small one cannot be read as thousands.
    most = Fraction(999 if abs(Fraction(question.answer)) < 999 else LARGEST)
    return Input(question.name, label, say("hint.number"), Amount(question.name, most, -most, Fraction(1, 10**6)))


def is_right(question: Question, answer: Fraction | str) -> bool:
    if isinstance(answer, str) or isinstance(question.answer, str):
        return answer == question.answer
    return abs(answer - question.answer) <= Fraction(1, 200)


def solutions_page(presenter: Presenter, questions: list[Question]) -> Page:
    say = presenter.say
    rows = tuple((say(f"quiz.{each.name}", **each.facts), say.value(each.answer)) for each in questions)
    return presenter.page(
        kind="notice",
        title=say("check.title"),
        step=f"{presenter.part_number}.solutions",
        blocks=(Text(say("check.solutions")), Grid((say("check.question"), say("check.answer")), rows)),
        button=say("button.continue"),
    )


def part_over_page(presenter: Presenter, lost_rounds: bool) -> Page:
    say = presenter.say
    total = sum(learned[key] for learned in presenter.history for key in ("payoff", "bonus") if key in learned)
    blocks = [Text(say("page.practice_over") if presenter.practice else say("page.part_over", total=total))]
    if lost_rounds:
        blocks.append(Text(say("page.table_ended"), "note"))
    step = f"{presenter.part_number}.{'practised' if presenter.practice else 'over'}"
    return presenter.page(kind="notice", step=step, blocks=tuple(blocks), button=say("button.continue"))


def survey_page(design: Design, letters_met: dict[int, list[str]]) -> Page:
    """`letters_met` gives the partners of each part. `was_ai` has the case PART_LETTER, or PART where they changed."""
    say = design.say

    def choice(name: str, options: tuple[str, ...]) -> Choice:
        return Choice(name, options, tuple(say(f"survey.{option}") for option in options), optional=True)

    about: list[Field] = [
        Amount("age", Fraction(120), Fraction(10), optional=True),
        choice("gender", GENDERS),
        choice("education", EDUCATION),
        Words("job", 100, optional=True),
    ]
    asked = [(field, say(f"survey.{field.name}")) for field in about]
    for part, letters in letters_met.items() if design.disclosure.partners == "unlabelled" else ():
        facts = {"part": part, "many_parts": len(design.parts) > 1}
        if design.parts[part - 1].matching == "partner" and not design.parts[part - 1].rules.pairs_off():
            for letter in letters:
                label = say("survey.was_ai", name=letter, **facts)
                asked.append((Choice("was_ai", ("yes", "no"), case=f"{part}_{letter}"), label))
        else:
            asked.append((Choice("was_ai", ("yes", "no"), case=str(part)), say("survey.any_ai", **facts)))
    asked.append((Words("comment", 2000, optional=True), say("survey.comment")))
    inputs = tuple(input_for(field, label, say) for field, label in asked)
    return Page(kind="survey", title=say("survey.title"), step="survey", inputs=inputs, button=say("button.submit"))


def debrief_blocks(design: Design, met: Counter[str]) -> tuple[Block, ...]:
    say, disclosure = design.say, design.disclosure
    blocks: list[Block] = []
    if disclosure.partners == "cover_story":
        blocks.append(Text(say("debrief.cover"), "warning"))
    if disclosure.partners != "labelled" and met:
        players = ", ".join(say(f"debrief.{kind}", count=met[kind]) for kind in ("human", "agent", "bot") if met[kind])
        blocks.append(Text(say("debrief.met", players=players)))
    return (*blocks, *paragraphs(disclosure.debrief))


def debrief_page(design: Design, blocks: tuple[Block, ...]) -> Page:
    say = design.say
    return Page(kind="notice", title=say("debrief.title"), step="debrief", blocks=blocks, button=say("button.continue"))


def pay_rows(pay: Pay, design: Design) -> tuple[tuple[str, str], ...]:
    say = design.say
    rows = [(say("farewell.drawn", part=part), str(round)) for part, round in pay.drawn.items()]
    rows.append((say("farewell.points"), say.value(Fraction(pay.points))))
    amounts = {"earnings": pay.earnings, "shared": pay.shared, "show_up": pay.show_up_fee}
    for name, amount in amounts.items():
        if amount or name == "earnings":
            rows.append((say(f"farewell.{name}"), money_text(amount, pay.currency, design.language)))
    return tuple(rows)


def farewell_page(design: Design, why: str, pay: Pay, debrief: tuple[Block, ...] = ()) -> Page:
    say = design.say
    total = Text(say("farewell.total", total=money_text(pay.total, pay.currency, design.language)), "figure")
    blocks = (total, Grid(("", ""), pay_rows(pay, design)), *debrief, Text(say(f"farewell.{why}"), "note"))
    return Page(kind="farewell", title=say("farewell.title"), blocks=blocks)


def waiting_page(design: Design, text: str = "page.waiting") -> Page:
    return Page(kind="waiting", title="", blocks=(Text(design.say(text), "note"),))
