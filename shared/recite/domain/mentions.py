"""Mentions, and the graph that their claims, groups and links make of them."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from recite.domain.carrying import Carried

Verdict = Literal["replaces", "same", "unsure", "holds"]
"""What the reader made of a mention beside an earlier one. `unsure` is a change too doubtful to retire anything."""

_SESSION = "session:"


class Stance(NamedTuple):
    """What a mention asserts within its group. The reader leaves it empty, and links mentions instead."""

    value: frozenset[str]
    negated: bool


class Mention(NamedTuple):
    """One occurrence of a statement. Its words and labels are hashes. Mentions sort in the order they were said."""

    said_at: int
    event_id: str
    position: int
    start: int
    end: int
    key: str
    message_id: str | None
    """None for a correction."""
    claim_id: str | None
    group: str
    """One speaker's mentions with the same words, or those that a language model or format 1 put on one topic."""
    identity: str
    stance: Stance
    session: str | None
    agent: str | None
    links: tuple[tuple[str, Verdict], ...] = ()
    """The keys of earlier mentions, with any verdict but `holds`."""
    carried: tuple[Carried, ...] = ()
    void: bool = False
    """A person has said that it was never so. Its words stay hidden, and it bears on no other mention."""

    def ties_with(self, other: "Mention") -> bool:
        """Whether neither is the later: they have one date, and are in different writes."""
        return self.said_at == other.said_at and self.event_id != other.event_id


class Mentions:
    """By key. One made over a `base` holds changes to it, and leaves it as it is."""

    def __init__(self, base: "Mentions | None" = None) -> None:
        self._base = base
        self._own: dict[str, Mention | None] = {}
        self._named: dict[str, set[str]] = {}

    def get(self, key: str) -> Mention | None:
        return self._own[key] if key in self._own else self._base.get(key) if self._base is not None else None

    def __getitem__(self, key: str) -> Mention:
        if (mention := self.get(key)) is None:
            raise KeyError(key)
        return mention

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def __iter__(self) -> Iterator[Mention]:
        yield from filter(None, self._own.values())
        yield from (each for each in self._base or () if each.key not in self._own)

    def __len__(self) -> int:
        """Of those that it holds itself."""
        return len(self._own)

    def put(self, mention: Mention) -> None:
        self.drop(mention.key)
        self._own[mention.key] = mention
        for name in _names(mention):
            self._named.setdefault(name, set()).add(mention.key)

    def drop(self, key: str) -> None:
        if gone := self._own.pop(key, None):
            for name in _names(gone):
                self._named[name].discard(key)
        if self._base is not None:
            self._own[key] = None

    def of(self, name: str) -> list[Mention]:
        """Those of a claim, in a message or in a group, or that link to a key. Oldest first."""
        return sorted(self[key] for key in self._keys(name))

    def claims_in(self, session: str) -> set[str]:
        """The claims with evidence in a session, by the hash of its label."""
        return {name for key in self._keys(_SESSION + session) if (name := self[key].claim_id)}

    def connected(self, keys: Iterable[str]) -> list[Mention]:
        """These, and every mention that could bear on their claims."""
        found: dict[str, Mention] = {}
        waiting, followed = list(keys), set[str]()
        while waiting:
            if (key := waiting.pop()) not in found and (mention := self.get(key)) and not mention.void:
                found[key] = mention
                waiting += (other for other, _ in mention.links)
                for name in {key, mention.group, mention.claim_id or key} - followed:
                    followed.add(name)
                    waiting += self._keys(name)
        return sorted(found.values())

    def _keys(self, name: str) -> set[str]:
        inherited = self._base._keys(name) if self._base is not None else ()
        return {key for key in inherited if key not in self._own} | self._named.get(name, set())


def _names(mention: Mention) -> list[str]:
    session = mention.session and _SESSION + mention.session
    names = (mention.claim_id, mention.message_id, mention.group, session, *(key for key, _ in mention.links))
    return [name for name in names if name]
