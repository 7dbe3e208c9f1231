"""From points to money. Everything is exact until the one rounding of each person's total."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct
lazy from babel.numbers import format_currency

from lab.chance import derive_seed
from lab.design.policies import Payment
from lab.design.seating import Group, Seating
from lab.points import decimal_text
from lab.session.usual_points import usual_points


class Pay(Struct, frozen=True, kw_only=True):
    seat: int  # 0 for a named recipient
    recipient: str = ""
    currency: str
    points: Decimal  # those that count
    drawn: dict[int, int] = {}  # the paid round of each part, where one is drawn
    earnings: Decimal
    shared: Decimal = Decimal(0)  # of the agents' earnings
    show_up_fee: Decimal = Decimal(0)
    total: Decimal
    left: bool = False


def money_text(amount: Decimal | Fraction, currency: str, language: str, places: int = 4) -> str:
    number = Decimal(decimal_text(Fraction(amount), places))
    return format_currency(number, currency, locale=language, decimal_quantization=False)


def _decimal(number: Fraction) -> Decimal:
    return Decimal(decimal_text(number))


def rounded(amount: Fraction, rules: Payment) -> Decimal:
    units = amount / rules.unit
    return _decimal((math.ceil(units) if rules.rounding == "up" else math.floor(units + Fraction(1, 2))) * rules.unit)


_Rounds = dict[int, Fraction | None]  # None for a round that was lost when a partner left


@dataclass
class Ledger:
    seating: Seating
    left: set[int] = field(default_factory=set)
    # By seat and whether a person earned it, then by part.
    _points: defaultdict[tuple[int, bool], dict[int, _Rounds]] = field(default_factory=lambda: defaultdict(dict))
    _pot: tuple[Fraction, set[int]] | None = None  # the machines' earnings to share, and the people who may share them

    def add(self, seat: int, player: str, part: int, round: int, points: Fraction | None) -> None:
        if player:
            self._pot = None
            self._points[seat, player == "human"].setdefault(part, {})[round] = points

    def pay(self, seat: int, group: Group) -> Pay:
        """Final once the seat has played its last round or, if it shares in the agents' earnings, once all have."""
        rules = group.design.payment
        left = seat in self.left
        points, drawn = self._counted(seat, True, group)
        if left and not rules.dropouts_keep_earnings:
            points, drawn = Fraction(0), {}
        earnings = max(points, Fraction(0)) * rules.rate
        shared = self._share() if rules.agent_earnings == "participants" and not left else Fraction(0)
        return Pay(
            seat=seat,
            currency=rules.currency,
            points=_decimal(points),
            drawn=drawn,
            earnings=_decimal(earnings),
            shared=_decimal(shared),
            show_up_fee=_decimal(rules.show_up_fee),
            total=max(rounded(rules.show_up_fee + earnings + shared, rules), _decimal(rules.show_up_fee)),
            left=left,
        )

    def all_pay(self) -> list[Pay]:
        people = set(self.seating.design.human_seats)
        pays = [self.pay(seat, group) for group in self.seating.groups for seat in group.seats if seat in people]
        by_recipient = defaultdict(list)
        for group in self._groups("recipient"):
            by_recipient[group.design.payment.recipient].append(group)
        for recipient, groups in by_recipient.items():
            rules, earnings = groups[0].design.payment, self._machine_earnings(groups)
            points = _decimal(sum((self._machine_points(group) for group in groups), Fraction(0)))
            total = rounded(earnings, rules)
            pays.append(
                Pay(
                    seat=0,
                    recipient=recipient,
                    currency=rules.currency,
                    points=points,
                    earnings=_decimal(earnings),
                    total=total,
                )
            )
        return sorted(pays, key=lambda pay: (pay.seat == 0, pay.seat))

    def _groups(self, agent_earnings: str) -> list[Group]:
        return [group for group in self.seating.groups if group.design.payment.agent_earnings == agent_earnings]

    def _share(self) -> Fraction:
        if self._pot is None:
            groups = self._groups("participants")
            people = {seat for group in groups for seat in group.seats}.intersection(self.seating.design.human_seats)
            self._pot = self._machine_earnings(groups), people
        earnings, people = self._pot
        return earnings / (len(people) - len(people & self.left))

    def _machine_points(self, group: Group) -> Fraction:
        return sum((max(self._counted(seat, False, group)[0], Fraction(0)) for seat in group.seats), Fraction(0))

    def _machine_earnings(self, groups: list[Group]) -> Fraction:
        return sum((self._machine_points(group) * group.design.payment.rate for group in groups), Fraction(0))

    def _counted(self, seat: int, person: bool, group: Group) -> tuple[Fraction, dict[int, int]]:
        rules = group.design.payment
        total, drawn = Fraction(0), {}
        for part, rounds in sorted(self._points.get((seat, person), {}).items()):
            if group.design.parts[part - 1].rules.personal:
                continue
            played = [points for points in rounds.values() if points is not None]
            average = sum(played, Fraction(0)) / len(played) if played else usual_points(group.design.parts[part - 1])
            for_lost = average if rules.lost_round_points is None else rules.lost_round_points
            paid = list(rounds)
            if rules.rounds == "random":
                # Ranking the rounds gives a group one draw, and someone who left early a fair draw among their own.
                drawn[part] = min(
                    paid, key=lambda round: derive_seed(self.seating.seed, "paid", part, group.number, round)
                )
                paid = [drawn[part]]
            total += sum(for_lost if (points := rounds[round]) is None else points for round in paid)
        return total, drawn
