"""Who meets whom after the first round. A seat swaps only with one of its own class, so tables keep their mix."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from itertools import combinations
from random import Random

Tables = list[list[int]]
_MOST_TRIALS = 20_000


def strangers(tables: Tables, classes: Mapping[int, Hashable], chance: Random) -> Tables:
    pools = defaultdict(list)
    for table in tables:
        for seat in table:
            pools[classes[seat]].append(seat)
    for pool in pools.values():
        chance.shuffle(pool)
    return [[pools[classes[seat]].pop() for seat in table] for table in tables]


def perfect_strangers(tables: Tables, classes: Mapping[int, Hashable], rounds: int) -> list[Tables]:
    """Up to `rounds` rounds in which no two seats meet twice; fewer if no more are found."""
    alike = defaultdict(list)
    for table in tables:
        alike[tuple(sorted(repr(classes[seat]) for seat in table))].append(table)
    schedules = [_schedule(same, classes, rounds) for same in alike.values()]
    return [[*some for some in each] for each in zip(*schedules, strict=False)]


def _schedule(tables: Tables, classes: Mapping[int, Hashable], rounds: int) -> list[Tables]:
    first = tables[0]
    if len(first) == 2 and classes[first[0]] == classes[first[1]]:
        return _round_robin([*table for table in tables], rounds)
    order = [classes[seat] for seat in first]
    lined_up = [_in_order(table, order, classes) for table in tables]
    count = len(tables)
    return [
        [[lined_up[(index + shift) % count][place] for place, shift in enumerate(shifts)] for index in range(count)]
        for shifts in _shifts(count, len(first), rounds)
    ]


def _in_order(table: list[int], order: list[Hashable], classes: Mapping[int, Hashable]) -> list[int]:
    left = list(table)
    return [left.pop(next(at for at, seat in enumerate(left) if classes[seat] == wanted)) for wanted in order]


def _round_robin(seats: list[int], rounds: int) -> list[Tables]:
    fixed, *ring = seats
    schedule = []
    for turn in range(min(rounds, len(ring))):
        circle = [fixed, *ring[turn:], *ring[:turn]]
        schedule.append([[circle[index], circle[-1 - index]] for index in range(len(seats) // 2)])
    return schedule


def _shifts(tables: int, places: int, rounds: int) -> list[list[int]]:
    """How far each place moves along the tables in each round. No two may be the same distance apart twice."""
    pairs = list(combinations(range(places), 2))
    best: list[list[int]] = []
    chance = Random(0)
    candidates = [[place * turn % tables for place in range(places)] for turn in range(tables)]
    # Even strides are complete for a prime number of tables. Otherwise a bounded search finds more.
    for _ in range(max(1, _MOST_TRIALS // (len(candidates) + 100) // max(1, len(pairs)))):
        found: list[list[int]] = []
        used: set[tuple[int, int, int]] = set()
        for shifts in candidates:
            distances = {(one, other, (shifts[one] - shifts[other]) % tables) for one, other in pairs}
            if used.isdisjoint(distances):
                used |= distances
                found.append(shifts)
        best = max(best, found, key=len)
        if len(best) >= min(rounds, tables):
            break
        candidates = [[chance.randrange(tables) for _ in range(places)] for _ in range(100)]
    return best[:rounds]
