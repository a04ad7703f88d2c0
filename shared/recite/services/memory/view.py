"""All that is needed to search and reconcile a peer's memory without reading it. It holds none of its text."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from recite.domain.candidates import KINDS
from recite.domain.carrying import Carried
from recite.domain.clock import END_OF_TIME
from recite.domain.echoes import Echo, Echoes
from recite.domain.mentions import Mention, Mentions, Stance
from recite.search.arrays import packed, part, under, unpacked
from recite.search.column import Column
from recite.search.index import Index
from recite.search.turns import CLAIM_FACTS, PASSAGE_FACTS, Turns, arrange
from recite.services.memory.catalogue import Catalogue, Published
from recite.services.memory.cues import code, passage_cues, speaker_code
from recite.services.memory.likeness import ECHO_SHARE
from recite.services.runtime import Runtime
from recite.store.keys import Namespace, digest
from recite.store.log import Change
from recite.store.memory_items import (
    ATTACHMENT,
    CLAIM,
    ECHO,
    MENTION,
    PASSAGE,
    AttachmentItem,
    ClaimItem,
    EchoItem,
    MentionItem,
    PassageItem,
    memory,
)
from recite.store.replica import Replica
from recite.store.snapshots import Arrays
from recite.store.source_items import ALIAS, PUBLISHED
from recite.store.table import Row, key_of
from recite.text.periods import day_of
from recite.text.tokens import query_terms

T = TypeVar("T")
# Rough sizes of the Python objects behind each kind of row.
PASSAGE_BYTES, MENTION_BYTES, CLAIM_BYTES, ECHO_BYTES = 300, 2000, 800, 900


class ClaimSummary(NamedTuple):
    """A claim without its words."""

    slot: int
    state: str
    said_at: int
    invalid_at: int | None
    basis: str
    frozen: bool
    earlier_wording_of: str | None
    kind: str | None
    """None for a claim of format 1, until a reindex."""


class Attachment(NamedTuple):
    source_id: str
    session: str
    """The hash of its label."""
    said_at: int


def term_codes(text: str) -> frozenset[int]:
    return frozenset(code(digest(term)) for term in query_terms(text))


def searched_text(speaker: str | None, text: str) -> str:
    return f"{speaker}: {text}" if speaker else text


class MemoryView:
    is_cheap_to_save = False

    def __init__(self, model: str | None) -> None:
        self.model = model
        self.passage_index, self.claim_index = Index(), Index()
        self.passage_facts, self.claim_facts = Column(PASSAGE_FACTS), Column(CLAIM_FACTS)
        self.passage_keys: list[str] = []
        self.claim_ids: list[str] = []
        """With `passage_keys`, by slot."""
        self.passage_slots: dict[str, int] = {}
        self.claims: dict[str, ClaimSummary] = {}
        self.retired_terms: dict[str, frozenset[int]] = {}
        """The words of each claim that is not current, by which an echo is guessed in a passage that has no links."""
        self._retired_by_term: dict[int, set[str]] = {}
        self.mentions, self.echoes = Mentions(), Echoes()
        self.last_said = -END_OF_TIME
        """No mention is later."""
        self.attachments: dict[str, Attachment] = {}
        self.catalogue = Catalogue()
        """Empty, except in a namespace of sources."""
        self._turns: Turns | None = None

    @property
    def turns(self) -> Turns:
        """Derived from the facts, and kept until the next change."""
        if self._turns is None:
            self._turns = arrange(
                self.passage_facts.values, self.passage_index.alive, self.claim_facts.values, self.claim_index.alive
            )
        return self._turns

    @property
    def nbytes(self) -> int:
        objects = PASSAGE_BYTES * len(self.passage_keys) + MENTION_BYTES * len(self.mentions)
        objects += PASSAGE_BYTES * (len(self.attachments) + len(self.catalogue)) + ECHO_BYTES * len(self.echoes)
        arrays = self.passage_index.nbytes + self.claim_index.nbytes + (self._turns.nbytes if self._turns else 0)
        return arrays + objects + CLAIM_BYTES * len(self.claim_ids)

    @property
    def layout(self) -> str:
        fields = (each._fields for each in (Mention, ClaimSummary, Attachment, Published))
        return " ".join(map(str, (self.model, PASSAGE_FACTS, CLAIM_FACTS, *fields)))

    @property
    def waste(self) -> float:
        slots = len(self.passage_keys) + len(self.claim_ids)
        return 1 - (len(self) + len(self.claims)) / slots if slots else 0

    def __len__(self) -> int:
        return len(self.passage_slots)

    def growth(self, sks: Iterable[str]) -> int:
        return sum(sk.startswith(PASSAGE) and sk not in self.passage_slots for sk in sks)

    def runs(self, sks: list[str]) -> list[list[str]]:
        """None are known: the view keeps its keys in no order."""
        return []

    def dump(self) -> Arrays:
        objects = (self.passage_keys, self.claim_ids, self.claims, self.retired_terms, self.attachments)
        return {
            **under("passages", self.passage_index.dump() | {"facts": self.passage_facts.values.copy()}),
            **under("claims", self.claim_index.dump() | {"facts": self.claim_facts.values.copy()}),
            "objects": packed(objects),
            "catalogue": packed(self.catalogue.dump()),
            "mentions": packed(list(self.mentions)),
            "echoes": packed(list(self.echoes)),
        }

    def restore(self, arrays: Arrays) -> None:
        self.passage_index, self.claim_index = (Index.load(part(name, arrays)) for name in ("passages", "claims"))
        self.passage_facts, self.claim_facts = Column.of(arrays["passages.facts"]), Column.of(arrays["claims.facts"])
        keys, ids, claims, retired, attachments = unpacked(arrays["objects"])
        self.passage_keys, self.claim_ids = list(keys), list(ids)
        self.catalogue.restore(unpacked(arrays["catalogue"]))
        self.passage_slots = {keys[slot]: slot for slot in self.passage_index.alive.nonzero()[0].tolist()}
        self.claims = {name: ClaimSummary(*fields) for name, fields in claims.items()}
        self.attachments = {key: Attachment(*fields) for key, fields in attachments.items()}
        for name, terms in retired.items():
            self._retire(name, frozenset(terms))
        for mention in map(Mention._make, unpacked(arrays["mentions"])):
            stance = Stance(frozenset(mention.stance[0]), mention.stance[1])
            self._put_mention(mention._replace(stance=stance, carried=tuple(map(Carried._make, mention.carried))))
        for echo in map(Echo._make, unpacked(arrays["echoes"])):
            self.echoes.put(echo)

    def echoed(self, sentence: str) -> list[str]:
        """The claims that are not current, and most of whose words the sentence repeats."""
        shared = Counter(name for term in term_codes(sentence) for name in self._retired_by_term.get(term, ()))
        return [name for name, count in shared.items() if count >= ECHO_SHARE * len(self.retired_terms[name])]

    def put(self, row: Row) -> None:
        sk = key_of(row).sk
        self.drop(sk)
        if sk.startswith(PASSAGE):
            self._put_passage(PassageItem.of(row))
        elif sk.startswith(CLAIM):
            self._put_claim(ClaimItem.of(row))
        elif sk.startswith(MENTION):
            self._put_mention(MentionItem.of(row).mention())
        elif sk.startswith(ECHO):
            self.echoes.put(EchoItem.of(row).echo())
        elif sk.startswith(ATTACHMENT):
            item = AttachmentItem.of(row)
            self.attachments[sk] = Attachment(item.source_id, digest(item.session_id), item.said_at)
        elif sk.startswith((PUBLISHED, ALIAS)):
            self.catalogue.put(row)

    def drop(self, sk: str) -> None:
        self._turns = None
        if sk in self.passage_slots:
            self.passage_index.remove(self.passage_slots.pop(sk))
        elif sk in self.attachments:
            del self.attachments[sk]
        elif sk.startswith((PUBLISHED, ALIAS)):
            self.catalogue.drop(sk)
        elif sk.startswith(MENTION):
            self.mentions.drop(sk)
        elif sk.startswith(ECHO):
            self.echoes.drop(sk)
        elif claim := self.claims.pop(sk.removeprefix(CLAIM), None):
            self.claim_index.remove(claim.slot)
            for term in self.retired_terms.pop(sk.removeprefix(CLAIM), ()):
                self._retired_by_term[term].discard(sk.removeprefix(CLAIM))

    def _put_passage(self, item: PassageItem) -> None:
        vectors = item.vectors if item.model == self.model else None
        self.passage_slots[item.sk] = self.passage_index.add(searched_text(item.speaker, item.text), vectors)
        self.passage_keys.append(item.sk)
        place = (item.said_at, item.utc_offset, item.written, item.position, *_place(item.sk))
        who = (code(item.session_id and digest(item.session_id)), speaker_code(item.speaker), item.role == "user")
        agent = code(item.agent_id and digest(item.agent_id))
        cues = passage_cues(item.text, day_of(item.said_at, item.utc_offset))
        self.passage_facts.append((*place, *who, item.held, item.linked, item.imported, *cues, agent))

    def _put_claim(self, item: ClaimItem) -> None:
        vectors = item.vectors if item.model == self.model else None
        slot = self.claim_index.add(searched_text(item.speaker, item.content), vectors)
        self.claim_ids.append(item.id)
        kind = next((each for each in item.categories[:1] if each in KINDS), None)
        self.claims[item.id] = ClaimSummary(
            slot, item.state, item.said_at, item.invalid_at, item.basis, item.frozen, item.earlier_wording_of, kind
        )
        # What was withdrawn was never held true.
        until = item.said_at if item.state == "withdrawn" else item.invalid_at
        held = (item.said_at, END_OF_TIME if until is None else until)
        self.claim_facts.append((*held, *_place(item.basis), speaker_code(item.speaker), KINDS.index(kind or "fact")))
        if item.state != "current":
            self._retire(item.id, term_codes(item.content))

    def _retire(self, claim_id: str, terms: frozenset[int]) -> None:
        self.retired_terms[claim_id] = terms
        for term in terms:
            self._retired_by_term.setdefault(term, set()).add(claim_id)

    def _put_mention(self, mention: Mention) -> None:
        self.mentions.put(mention)
        self.last_said = max(self.last_said, mention.said_at)


def _place(quote_key: str) -> tuple[int, int]:
    """The message that a passage or a mention is part of, and where in it. A model's key runs on past that."""
    origin, start = quote_key.removeprefix(PASSAGE).removeprefix(MENTION).split("#")[:2]
    return code(digest(origin)), int(start)


Memory = Replica[MemoryView]


def read_memory(runtime: Runtime, account: str, peer: str, look: Callable[[Memory], T]) -> T:
    return runtime.replicas.read(memory(account, peer), lambda: MemoryView(runtime.model), look)


def write_memory(runtime: Runtime, account: str, peer: str, decide: Callable[[Memory, Change], T]) -> T:
    return runtime.replicas.write(memory(account, peer), lambda: MemoryView(runtime.model), decide)


def write_sources(runtime: Runtime, library: Namespace, decide: Callable[[Memory, Change], T]) -> T:
    return runtime.replicas.write(library, lambda: MemoryView(runtime.model), decide)
