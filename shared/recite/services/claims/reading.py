"""Lists, searches and reads claims."""

from collections.abc import Collection, Iterator

from recite.api.paging import fill
from recite.api.v1.basics import Page, Paged, page_of
from recite.api.v1.claims import Claim, ClaimListing, ClaimQuery, History, Representation
from recite.domain.access import Caller
from recite.domain.errors import NotFound, TooLarge
from recite.search.relevance import Query, relevance
from recite.search.top import top
from recite.services.memory.citing import load_claims, served_claims
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory, MemoryView, read_memory
from recite.services.runtime import Runtime
from recite.store.keys import digest
from recite.store.memory_items import HISTORY, ClaimPointer, HistoryItem, claim_pointer_key
from recite.store.table import read_prefix

NO_SUCH_CLAIM = "There is no such claim."


def list_claims(runtime: Runtime, caller: Caller, asked: ClaimListing) -> Page[Claim]:
    caller.require("memory.read")
    caller = caller.reaching(asked.peer_id)
    states = [asked.state] if isinstance(asked.state, str) else asked.state
    scope = Scope.of(asked.session_id, asked.agent_id)

    def look(memory: Memory) -> Page[Claim]:
        chosen = [name for name in _latest_first(memory.view, states) if scope.covers(memory.view, name)]
        return page_of(load_claims(memory, chosen[asked.start : asked.end], scope), len(chosen), asked)

    return read_memory(runtime, caller.account, digest(asked.peer_id), look)


def query_claims(runtime: Runtime, caller: Caller, asked: ClaimQuery) -> Page[Claim]:
    caller.require("memory.read")
    caller = caller.reaching(asked.peer_id)
    scope, query = Scope.of(asked.session_id, asked.agent_id), Query(asked.query, runtime.embed_query(asked.query))

    def look(memory: Memory) -> Page[Claim]:
        view = memory.view
        found = relevance(query, [(view.claim_index, scope.claim_mask(view))])
        facts = view.claim_facts.values[found.slot]
        best = top(asked.top_k, found.value, -facts["since"], facts["origin"], facts["start"])
        scores = {view.claim_ids[found.slot[place]]: float(found.value[place]) for place in best}
        served = served_claims(memory, [*scores], scope)
        claims = [claim.model_copy(update={"score": scores[name]}) for name, claim in served]
        return page_of(claims, len(claims), Paged(page_size=asked.top_k))

    return read_memory(runtime, caller.account, digest(asked.peer_id), look)


def representation(runtime: Runtime, caller: Caller, peer_id: str) -> Representation:
    caller.require("memory.read")
    caller = caller.reaching(peer_id)

    def look(memory: Memory) -> Representation:
        served = served_claims(memory, _latest_first(memory.view, ["current"]), Scope())
        claims, truncated = fill(claim for _, claim in served)
        now = runtime.clock()
        return Representation(peer_id=peer_id, generated_at=now, count=len(claims), claims=claims, truncated=truncated)

    return read_memory(runtime, caller.account, digest(peer_id), look)


def get_claim(runtime: Runtime, caller: Caller, claim_id: str) -> Claim:
    caller.require("memory.read")
    return read_memory(runtime, *home_of(runtime, caller, claim_id), lambda memory: read_claim(memory, claim_id))


def claim_history(runtime: Runtime, caller: Caller, claim_id: str) -> list[History]:
    caller.require("memory.read")

    def look(memory: Memory) -> list[History]:
        require_claim(memory, claim_id)
        history, more = fill(History(**entry.fields, id=entry.revision) for entry in history_of(memory, claim_id))
        if more:
            raise TooLarge("This claim's history is over the 6 MB that one reply can hold.")
        return history

    return read_memory(runtime, *home_of(runtime, caller, claim_id), look)


def home_of(runtime: Runtime, caller: Caller, claim_id: str) -> tuple[str, str]:
    """The account, and the hash of the peer's label, of a claim that the caller reaches."""
    account = caller.confined().account
    pointer = ClaimPointer.find(runtime.table, claim_pointer_key(account, claim_id))
    if pointer is None or (caller.peer_id and pointer.peer != digest(caller.peer_id)):
        raise NotFound(NO_SUCH_CLAIM)
    return account, pointer.peer


def require_claim(memory: Memory, claim_id: str) -> None:
    if claim_id not in memory.view.claims:
        raise NotFound(NO_SUCH_CLAIM)


def read_claim(memory: Memory, claim_id: str) -> Claim:
    require_claim(memory, claim_id)
    return next(load_claims(memory, [claim_id], Scope()))


def history_of(memory: Memory, claim_id: str) -> Iterator[HistoryItem]:
    return map(HistoryItem.of, read_prefix(memory.table, memory.namespace.key(f"{HISTORY}{claim_id}#")))


def _latest_first(view: MemoryView, states: Collection[str]) -> list[str]:
    listed = [name for name, claim in view.claims.items() if claim.state in states and not claim.earlier_wording_of]
    return sorted(listed, key=lambda name: view.mentions[view.claims[name].basis][:4], reverse=True)
