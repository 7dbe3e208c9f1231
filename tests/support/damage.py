"""Seeded damage to good input. SAMETABLE_FUZZ=50 makes fifty times as many cases."""

import os
from collections import Counter
from copy import deepcopy
from datetime import date
from random import Random

from lab.errors import UserError

ODD_CELLS = ["", "0", "1", "2", "3", "-1", "2.5", "1,500", "1e99", "1e999", "NA", "#REF!", "Total", "²", "٣", "=1", '"',
             "9" * 5000, "\0", "{{ a }}", "<b>", "a|b", "agent", "sender", "yes", "Period"]  # fmt: skip
ODD_VALUES = [0, 1, 2, 3, -1, 0.5, 10**30, float("inf"), float("nan"), True, "", "a", "1/0", "²", "{{", "{{ a.b }}",
              "\0", "agent", "human", "dictator", [], [1, 2], [[]], [{}], {}, {"a": {}}, date(2020, 1, 1)]  # fmt: skip


def fuzz(cases, damaged, check):
    """`check(damaged(draw))` must pass or raise a UserError. Unless both happen, the cases prove little."""
    ends = Counter()
    for seed in range(cases * int(os.environ.get("SAMETABLE_FUZZ", "1"))):
        given = damaged(Random(seed))
        try:
            check(given)
            ends["taken"] += 1
        except UserError as error:
            assert 10 < len(str(error)) < 100_000
            ends["refused"] += 1
        except BaseException as error:
            error.add_note(f"Case {seed}: {str(given)[:3000]}")
            raise
    assert min(ends["taken"], ends["refused"]) > ends.total() / 20, ends


def damaged_table(text, draw, separator=","):
    rows = [line.split(separator) for line in text.splitlines()]
    for _ in range(draw.randint(1, 3)):
        row, other = draw.choice(rows), draw.choice(rows)
        column = draw.randrange(len(row))
        match draw.randrange(8):
            case 0:
                rows.insert(draw.randrange(len(rows)), list(row))
            case 1 if len(rows) > 1:
                rows.remove(row)
            case 2:
                rows = [each[:column] + each[column + 1 :] or [""] for each in rows]
            case 3:
                row[column] = draw.choice(other)
            case 4:
                row[column:] = [""]
            case _:
                row[column] = draw.choice(ODD_CELLS)
    return "\n".join(map(separator.join, rows))


def damaged_data(data, draw, keys):
    """Values of a TOML or JSON tree are replaced or removed, and some of `keys` added."""
    data = deepcopy(data)
    for _ in range(draw.choice([1, 1, 2])):
        node = draw.choice(list(_branches(data)))
        places = list(node if isinstance(node, dict) else range(len(node)))
        value = deepcopy(draw.choice(ODD_VALUES))
        if isinstance(node, dict) and (not places or draw.random() < 0.4):
            node[draw.choice(keys)] = value
        elif places and draw.random() < 0.25:
            del node[draw.choice(places)]
        elif places:
            place = draw.choice(places)
            alike = [each for each in ODD_VALUES if type(each) is type(node[place])]
            node[place] = deepcopy(draw.choice([*alike, value]))
    return data


def damaged_bytes(content, draw):
    start = draw.randrange(len(content))
    end = start + draw.choice([0, 1, 1, 2, 20, len(content)])
    put = draw.choice(
        [b"", draw.randbytes(1), b"9" * draw.randint(1, 12), content[draw.randrange(len(content)) :][:30]]
    )
    return content[:start] + put + content[end:]


def _branches(node):
    if isinstance(node, dict | list):
        yield node
        for each in node.values() if isinstance(node, dict) else node:
            yield from _branches(each)
