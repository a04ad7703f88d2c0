"""Decides which mentions make up which claim, and which claims still stand.

The outcome is a function of the mentions, their links and their dates, so neither the order of arrival nor a
repeated delivery can change it.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import groupby, product
from typing import Literal

from recite.domain.mentions import Mention, Stance

SOLE = "<sole>"
"""Marks a value that agrees only with itself. Any other agrees with the empty value of a statement without a topic."""


@dataclass
class Run:
    """The mentions of one statement between two changes to it: one claim."""

    claim_id: str | None
    """None for a claim that does not exist yet."""
    mentions: list[Mention]
    state: Literal["current", "superseded", "disputed"]
    ended_by: Mention | None

    @property
    def basis(self) -> Mention:
        return basis_of(self.mentions)

    @property
    def invalid_at(self) -> int | None:
        return self.ended_by.said_at if self.ended_by else None


def basis_of(mentions: list[Mention]) -> Mention:
    """The mention whose words a claim has: its correction, or else its earliest."""
    return next((mention for mention in mentions if mention.message_id is None), mentions[0])


def clash(a: Stance, b: Stance) -> bool:
    if a.negated and b.negated:
        return False
    agree = a.value <= b.value or b.value <= a.value
    if a.negated or b.negated:
        return agree
    return a.value != b.value if SOLE in a.value or SOLE in b.value else not agree


class Statements:
    """Which mentions say the same, and which cannot both hold. A statement is named by one of its mentions' keys."""

    def __init__(self, mentions: list[Mention]) -> None:
        self._parents = {mention.key: mention.key for mention in mentions}
        links = [(each.key, *link) for each in mentions for link in each.links if link[0] in self._parents]
        firsts: dict[tuple[str, str, Stance], str] = {}
        repeats = [
            (each.key, firsts.setdefault((each.group, each.identity, each.stance), each.key)) for each in mentions
        ]
        for one, other in [*repeats, *((key, other) for key, other, verdict in links if verdict == "same")]:
            self._parents[self.of(one)] = self.of(other)
        changes = ((self.of(key), self.of(other)) for key, other, verdict in links if verdict == "replaces")
        self._changes = set(map(frozenset, changes))
        self._stances: dict[str, set[tuple[str, Stance]]] = {}
        for mention in mentions:
            self._stances.setdefault(self.of(mention.key), set()).add((mention.group, mention.stance))

    def of(self, key: str) -> str:
        while (parent := self._parents[key]) != key:
            self._parents[key] = self._parents[parent]
            key = parent
        return key

    def clash(self, one: str, other: str) -> bool:
        """A change holds both ways round, so a statement that returns ends the one that ended it."""
        pairs = product(self._stances[one], self._stances[other])
        return one != other and (
            frozenset((one, other)) in self._changes or any(a[0] == b[0] and clash(a[1], b[1]) for a, b in pairs)
        )


def reconcile(connected: Iterable[Mention], frozen: Container[str | None]) -> list[Run]:
    """The runs of mentions that bear on each other.

    Claims in `frozen` were retired by a person. They get no run and dispute nothing, but what they superseded stays so.
    """
    mentions = sorted(connected)
    statements = Statements(mentions)
    ends = _ends(mentions, statements)
    spells: dict[tuple[str, int | None], list[Mention]] = {}
    for mention in mentions:
        if mention.claim_id not in frozen:
            end = ends.get(mention.key)
            spells.setdefault((statements.of(mention.key), end.said_at if end else None), []).append(mention)
    standing = {statement for statement, ended_at in spells if ended_at is None}

    # A late arrival can split a claim in two. Its id stays with its correction, or else with its latest mention.
    anchors: dict[str | None, Mention] = {}
    for mention in sorted(mentions, key=lambda mention: (mention.message_id is None, mention.key not in ends)):
        anchors[mention.claim_id] = mention

    runs = []
    for (statement, _), spell in spells.items():
        end = ends.get(spell[0].key)
        contested = any(statements.clash(statement, other) for other in standing)
        # Claims never merge, since an id is for life. Loose mentions join the first claim of their spell.
        owners = [each.claim_id for each in spell if each.claim_id and anchors[each.claim_id] is each]
        first = next(iter(owners), None)
        for owner in (first, *owners[1:]):
            own = [each for each in spell if (each.claim_id if each.claim_id in owners else first) == owner]
            runs.append(Run(owner, own, "superseded" if end else "disputed" if contested else "current", end))
    return runs


def _ends(mentions: list[Mention], statements: Statements) -> dict[str, Mention]:
    """For each mention that is superseded, the first later one that clashes with it.

    Later means a later date, or a later place in the same write. Equal dates in different writes end nothing.
    """
    ends: dict[str, Mention] = {}
    standing: dict[str, list[Mention]] = {}
    for _, same_date in groupby(mentions, key=lambda mention: mention.said_at):
        survivors: list[Mention] = []
        for _, write in groupby(same_date, key=lambda mention: mention.event_id):
            in_write: dict[str, list[Mention]] = {}
            for mention in write:
                own = statements.of(mention.key)
                for earlier in (standing, in_write):
                    for other in [other for other in earlier if statements.clash(other, own)]:
                        ends |= {ended.key: mention for ended in earlier.pop(other)}
                in_write.setdefault(own, []).append(mention)
            survivors += (mention for kept in in_write.values() for mention in kept)
        for mention in survivors:
            standing.setdefault(statements.of(mention.key), []).append(mention)
    return ends
