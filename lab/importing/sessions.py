"""Tables gathered into sessions, with numbered seats, matching groups and a design."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from lab.design.parts import MOST_PARTS
from lab.design.seats import MOST_SEATS
from lab.errors import UserError
from lab.importing.labels import natural, small_number
from lab.importing.meetings import Meeting
from lab.importing.players import Reading
from lab.importing.records import Record
from lab.importing.repeats import Fingerprint, fingerprint_of

Who = tuple[str, ...]
NO_TREATMENT = "(none)"


@dataclass
class Imported:
    """One session as it will be stored."""

    title: str
    fingerprint: Fingerprint
    groups: list[list[Meeting]]
    reading: Reading

    @cached_property
    def meetings(self) -> list[Meeting]:
        return [meeting for group in self.groups for meeting in group]

    @cached_property
    def players(self) -> dict[Who, Record]:
        """Each one's first record."""
        found: dict[Who, Record] = {}
        for meeting in sorted(self.meetings, key=self.order):
            for member in meeting.members.values():
                found.setdefault(member.who, member.record)
        return found

    @cached_property
    def parts(self) -> dict[str, int]:
        labels = list(dict.fromkeys(meeting.record.part for meeting in self.meetings))
        if len(labels) > MOST_PARTS:
            raise UserError(
                f"{self.title} has more than {MOST_PARTS} parts. If that column holds something else, such as "
                "participants, say that the file has none for the part (--column part=)."
            )
        if all(label.isdecimal() for label in labels):
            labels.sort(key=lambda label: natural([label]))
        return {label: number for number, label in enumerate(labels, 1)}

    @cached_property
    def seats(self) -> dict[Who, int]:
        own = {who: record.seat if who == record.who else "" for who, record in self.players.items()}
        return _numbered(own, min(MOST_SEATS // 2, 4 * len(own)))

    @cached_property
    def tables(self) -> dict[Who, int]:
        return _numbered({meeting.label: meeting.record.table for meeting in self.meetings}, MOST_SEATS)

    @cached_property
    def treatments(self) -> dict[str, str]:
        """Their names in the design."""
        names = sorted({record.treatment for record in self.players.values()})
        return {name: name or (NO_TREATMENT if len(names) > 1 else "") for name in names}

    def design_data(self) -> dict[str, Any]:
        size = len(self.reading.rules.part.places)
        by_seat = {self.seats[who]: record for who, record in self.players.items()}
        last = max(by_seat)
        # A design has whole tables. The seats that the file lacks exist only here.
        records = (by_seat.get(seat, by_seat[last]) for seat in range(1, last + -last % size + 1))
        seats = [
            {"player": player, "count": len(list(run))} | ({"model": f"imported/{model}"} if model else {})
            for (player, model), run in groupby(records, lambda record: (record.player, record.model))
        ]
        return {
            "title": self.reading.request.file.stem[:200],
            "seating": "listed",
            "exit_survey": False,
            "parts": [self._part(label) for label in self.parts],
            "seats": seats,
            "treatments": [{"name": name} for name in self.treatments.values() if name],
        }

    def order(self, meeting: Meeting) -> tuple[int, int, int]:
        return self.parts[meeting.record.part], meeting.record.round, self.tables[meeting.label]

    def seat_rows(self) -> list[dict[str, Any]]:
        groups = {
            member.who: number
            for number, group in enumerate(self.groups, 1)
            for meeting in group
            for member in meeting.members.values()
        }
        return [
            {"seat": self.seats[who], "matching_group": groups[who], "treatment": self.treatments[record.treatment]}
            | {"player": record.player, "model": record.model, "withdrawn": record.withdrawn}
            for who, record in self.players.items()
        ]

    def _part(self, label: str) -> dict[str, Any]:
        part = self.reading.rules.part
        meetings = [meeting for meeting in self.meetings if meeting.record.part == label]
        partners, roles = defaultdict(set), defaultdict(set)
        for meeting in meetings:
            company = meeting.label if len(meeting.members) < len(part.places) else _company(meeting)
            for place, member in meeting.members.items():
                partners[member.who].add(company)
                roles[member.who].add(part.places[place])
        found = {
            "rounds": max(meeting.record.round for meeting in meetings),
            "matching": "stranger" if any(len(each) > 1 for each in partners.values()) else "partner",
            "roles": "alternating" if any(len(each) > 1 for each in roles.values()) else "fixed",
        }
        if part.rules.stays_together:
            del found["matching"]
        return found | part.model_dump(mode="json", exclude_unset=True) | part.rules.for_room(len(part.places))


def _company(meeting: Meeting) -> Hashable:
    return frozenset(member.who for member in meeting.members.values())


def _numbered(labels: dict[Who, str], highest: int) -> dict[Who, int]:
    """The file's own numbers where they can serve, so that a row can be traced; else 1, 2, 3 in its order."""
    own = {who: small_number(label) or 0 for who, label in labels.items() if label}
    if len(set(own.values())) < len(own) or not all(1 <= number <= highest for number in own.values()):
        own = {}
    taken = set(own.values())
    free = (number for number in range(1, len(labels) + 1) if number not in taken)
    return own | dict(zip(sorted(labels.keys() - own.keys(), key=natural), free, strict=False))


def sessions_of(meetings: list[Meeting], reading: Reading) -> Iterator[Imported]:
    """With no session column, each treatment is a session."""
    by_label = defaultdict(list)
    for meeting in meetings:
        by_label[meeting.record.session or meeting.record.treatment].append(meeting)
    for label in sorted(by_label, key=lambda label: natural([label])):
        own = by_label[label]
        title = f"{reading.request.file.stem}: {label}" if label else reading.request.file.stem
        fingerprint = fingerprint_of(label, own, reading)
        batches = list(_batches(_matching_groups(own, reading), len(reading.rules.part.places)))
        if len(batches) > 1:
            reading.report.note(f"A session has at most {MOST_SEATS:,} seats, so the data fills several.")
        for number, groups in enumerate(batches, 1):
            suffix = f" ({number} of {len(batches)})" if len(batches) > 1 else ""
            yield Imported(title[:180] + suffix, fingerprint, groups, reading)


def _matching_groups(meetings: list[Meeting], reading: Reading) -> list[list[Meeting]]:
    """Those who ever met, directly or through others, are one group."""
    leaders: dict[Hashable, Hashable] = {}

    def leader(who: Hashable) -> Hashable:
        while (next_up := leaders.setdefault(who, who)) != who:
            leaders[who] = who = leaders[next_up]
        return who

    # Where nothing says who is who, any two rows of different rounds may be one person's.
    unknown = not reading.columns.keys() & {"seat", "table"} and len({each.record.round for each in meetings}) > 1
    if unknown:
        reading.report.note("No column says who is who across rounds (--column seat=HEADER), so all form one group.")
    for meeting in meetings:
        record = meeting.record
        linked: list[Hashable] = [member.who for member in meeting.members.values()]
        if record.matching_group or unknown:
            linked.append(("group", record.treatment, record.matching_group, None))
        for other in linked[1:]:
            leaders[leader(other)] = leader(linked[0])
    groups = defaultdict(list)
    for meeting in meetings:
        groups[leader(next(iter(meeting.members.values())).who)].append(meeting)
    return sorted(groups.values(), key=lambda group: min(natural(each.label) for each in group))


def _batches(groups: list[list[Meeting]], size: int) -> Iterator[list[list[Meeting]]]:
    batch: list[list[Meeting]] = []
    room = most = MOST_SEATS - MOST_SEATS % size
    for group in groups:
        seats = len({member.who for meeting in group for member in meeting.members.values()})
        if seats > most:
            raise UserError(f"More than {most:,} players form one matching group. Name the session and seat columns.")
        if seats > room:
            yield batch
            batch, room = [], most
        batch.append(group)
        room -= seats
    yield batch
