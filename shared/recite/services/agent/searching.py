"""Claims, messages, documents and notes in one list. Only an item that was judged to answer makes it `ready`."""

from collections.abc import Sequence

from recite.api.v1.context import ContextStatus, Options
from recite.domain.access import Caller
from recite.providers.reader.port import Reader, calibration
from recite.services.agent.items import Item, of_block, of_disputes
from recite.services.agent.listing import Listing, write
from recite.services.agent.notes import FoundNotes, find_notes
from recite.services.agent.peer import has_notes
from recite.services.agent.short_ids import kind_of, note_number
from recite.services.ask.context import DEFAULT_TOP_K, MAY_HAVE_CHANGED, MERELY_RELATED, judge, missing_models
from recite.services.ask.evidence import Evidence
from recite.services.ask.judging import EVIDENCE_CHARACTERS
from recite.services.ask.question import Question
from recite.services.ask.selection import Sources, select
from recite.services.ask.writes import MissingWrites, missing_writes
from recite.services.memory.scope import Scope
from recite.services.notes.collection import Collection
from recite.services.notes.usage import record_recall
from recite.services.runtime import Runtime
from recite.text.passages import excerpt

# The list is cut to the caller's budget once, when it is written.
UNCUT = Options(max_tokens=100_000)
DOCUMENTS_ONLY = "This key lacks the scope memory.read, so only documents were searched."


def search(runtime: Runtime, caller: Caller, peer_id: str, query: str, max_tokens: int) -> str:
    evidence, missing = _evidence(runtime, caller, peer_id, query)
    notices = missing_models(runtime, UNCUT.preset) + ([] if "memory.read" in caller.scopes else [DOCUMENTS_ONLY])
    asked = judge(evidence, UNCUT.max_tokens, missing, notices).reply
    notes = find_notes(runtime, caller, query) if has_notes(caller) else FoundNotes()
    blocks = [of_block(block, peer_id) for block in asked.blocks]
    sides, warnings = of_disputes(asked.conflicts, peer_id), [*asked.warnings, *notes.warnings]

    status: ContextStatus = asked.status
    answered = blocks[:1] if evidence.answers else []
    if status == "conflicted":
        leading, sides = sides, []
    elif answered or notes.answers:
        leading, is_sure = _latest_word(runtime.reader, notes.question, [*answered, *notes.answers])
        if not answered:
            warnings = [each for each in warnings if each not in (MERELY_RELATED, MAY_HAVE_CHANGED)]
            status = "ready" if missing == MissingWrites() else "partial"
        if not is_sure:
            status, warnings = "partial", [*warnings, MAY_HAVE_CHANGED]
    else:
        leading = []
        if notes.related and not blocks:
            status, warnings = "partial", [*warnings, MERELY_RELATED]

    essential = [*leading, *blocks[: evidence.essential if answered else 0]]
    rest = sorted([*blocks, *notes.related], key=lambda item: -item.score)
    items = [*dict.fromkeys([*essential, *notes.answers, *rest, *sides])]
    text = write(Listing(status, [*dict.fromkeys(warnings)], items, len(set(essential)) or 1), max_tokens)
    _count_as_used(runtime, caller, [item for item in items if f"\n[{item.id}]" in text])
    return text


def _evidence(runtime: Runtime, caller: Caller, peer_id: str, query: str) -> tuple[Evidence, MissingWrites]:
    """All that the key's scopes reach: the peer by memory.read, and shared documents by query."""
    shared = "query" in caller.scopes
    if not shared:
        caller.require("memory.read")
    account = caller.reaching(peer_id).account
    peers = [peer_id] if "memory.read" in caller.scopes else []
    missing = missing_writes(runtime, account, peers)
    owner = None if peers else caller.peer_id
    wanted = Sources(shared, [owner] if owner else peers)
    return select(runtime, account, peers, Scope(), query, DEFAULT_TOP_K, UNCUT, wanted, owner), missing


def _latest_word(reader: Reader | None, question: Question | None, answers: Sequence[Item]) -> tuple[list[Item], bool]:
    """The best answer, after any later one that may change it, and whether the first is sure to stand.

    Derivation compares no note with anything, so that is done here.
    """
    best, bars = answers[0], calibration()
    if reader is None or question is None or question.looks_back:
        return [best], True

    def gist(item: Item) -> str:
        return excerpt(item.text, question.subject, EVIDENCE_CHARACTERS) or item.text[:EVIDENCE_CHARACTERS]

    later = sorted((each for each in answers if each.at > best.at), key=lambda each: -each.at)
    changes = {each: reader.change(gist(best), gist(each)).replaces for each in later}
    rivals = [each for each in later if changes[each] >= bars.unsure]
    return [*rivals, best], not rivals or changes[rivals[0]] >= bars.replaces


def _count_as_used(runtime: Runtime, caller: Caller, shown: Sequence[Item]) -> None:
    """As after a recall, so that the notes which a model keeps finding do not fade."""
    if note_ids := [note_number(item.id) for item in shown if kind_of(item.id) == "note"]:
        Collection(runtime, caller).read(lambda notes: record_recall(notes, note_ids, runtime.clock()))
