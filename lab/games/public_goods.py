from collections.abc import Generator
from fractions import Fraction
from typing import Any, Literal, Self

from pydantic import model_validator

from lab.fields import Amount, Field, Value
from lab.games import Game, Measure, PositivePoints, Question, Round, Table, View, ask, setting
from lab.games.strategy_method import check_first_move
from lab.games.table import Ask, Facts

_LARGEST_ITEMISED_TABLE = 100


class PublicGoods(Game):
    """Contributions to a common project are multiplied and shared equally."""

    name = "public_goods"
    citation = "Herrmann, Thöni and Gächter (2008)"
    default_rounds = 10
    sanctions = ("punishment",)

    endowment: PositivePoints = setting(20, "Endowment", "Each player's points at the start of each round.")
    multiplier: PositivePoints = setting(1.6, "Multiplier", "The project is multiplied by this, then shared.")
    table_size: int = setting(4, "Players at a table", ge=2, le=1000)
    feedback: Literal["total", "each"] = setting(
        "total",
        "Feedback",
        "With punishment, each contribution is always shown.",
        labels={"total": "The total", "each": "Each contribution, without names"},
    )
    punishment: bool = setting(False, "Punishment", "Players may then pay to reduce each other's earnings.")
    impact: PositivePoints = setting(3, "Impact", "What a point spent on punishment removes.", advanced=True)
    most_punishment: int = setting(10, "Most spent on one player", ge=1, le=1_000_000, advanced=True)
    step: PositivePoints = setting(1, "Step", "Contributions are multiples of this.", advanced=True)

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        check_first_move(Amount("contribution", most=self.endowment, step=self.step))
        if self._itemised and self.table_size > _LARGEST_ITEMISED_TABLE:
            raise ValueError(f"table_size must be at most {_LARGEST_ITEMISED_TABLE} where each contribution is shown")
        return self

    @property
    def _itemised(self) -> bool:
        return self.punishment or self.feedback == "each"

    def roles(self) -> tuple[str, ...]:
        return ("player",) * self.table_size

    def play_round(self, table: Table) -> Round:
        contributions = yield [
            ask(seat, Amount("contribution", most=self.endowment, step=self.step, cue=table.last(seat, "others_mean")))
            for seat in table.seats
        ]
        total = sum(contributions.values())
        share = total * self.multiplier / self.table_size
        for seat, own in contributions.items():
            others_mean = (total - own) / (self.table_size - 1)
            table.tell(seat, contribution=own, others_mean=others_mean, total=total, share=share)
        free_rider = self.endowment + share
        incomes = {seat: free_rider - own for seat, own in contributions.items()}
        if not self._itemised:
            return incomes
        # Listed by size, with ties drawn anew each round, a contribution cannot be traced to a player.
        ranked = table.chance("order").sample(list(table.seats), self.table_size)
        ranked.sort(key=contributions.get, reverse=True)
        for seat in table.seats:
            table.tell(seat, others=[contributions[other] for other in ranked if other != seat])
        return (yield from self._punish(table, ranked, incomes)) if self.punishment else incomes

    def _punish(
        self, table: Table, ranked: list[int], incomes: dict[int, Fraction]
    ) -> Generator[list[Ask], Any, dict[int, Fraction]]:
        most = Fraction(self.most_punishment)
        spending = yield [
            ask(
                seat,
                [Amount("punishment", most, case=str(rank), cue=cue) for rank, cue in enumerate(told["others"], 1)],
                income=incomes[seat],
                **told,
            )
            for seat, told in table.told.items()
        ]
        received = dict.fromkeys(table.seats, Fraction(0))
        for seat, amounts in spending.items():
            targets = [other for other in ranked if other != seat]
            table.note(seat, targets=" ".join(map(str, targets)))
            for target, amount in zip(targets, amounts, strict=True):
                received[target] += amount
        payoffs = {}
        for seat, income in incomes.items():
            spent, deducted = sum(spending[seat]), min(income, self.impact * received[seat])
            table.tell(seat, spent=spent, deducted=deducted)
            table.note(seat, spent=spent, deducted=deducted)
            payoffs[seat] = income - deducted - spent
        return payoffs

    def measures(self) -> list[Measure]:
        measures = [Measure("contribution", "Contribution", most=self.endowment, cue="Others' mean in the last round")]
        if self.punishment:
            most = Fraction(self.most_punishment)
            measures += [
                Measure("punishment", "Punishment of one player", most=most, cue="That player's contribution"),
                Measure("spent", "Spent on punishment", most=most * (self.table_size - 1), origin="note"),
                Measure("deducted", "Lost to punishment", origin="note"),
            ]
        return measures

    def quiz(self) -> list[Question]:
        questions = [
            Question("nobody_gives", self.endowment, {}),
            Question("everyone_gives", self.endowment * self.multiplier, {}),
        ]
        if self.punishment:
            questions.append(Question("punished", max(Fraction(0), self.endowment - self.impact), {}))
        return questions

    def kindness(self, view: View, field: Field) -> Fraction | None:
        if field.name == "punishment" and field.cue is not None:
            return 1 - max(Fraction(0), view.facts["contribution"] - field.cue) / self.endowment
        return super().kindness(view, field)

    def kindness_in(self, past: Facts) -> Fraction | None:
        return past["others_mean"] / self.endowment

    def move_for(self, field: Field, kindness: Fraction) -> Value:
        return super().move_for(field, 1 - kindness if field.name == "punishment" else kindness)
