"""One change to a peer's claims: it gathers new mentions, reconciles them, and writes the history."""

from collections.abc import Callable, Iterable
from typing import Any

from recite.domain.mentions import Mention, Mentions
from recite.domain.reconcile import Run, reconcile
from recite.services.memory.identifiers import new_id
from recite.services.memory.view import Memory, searched_text
from recite.services.runtime import Runtime
from recite.store.log import Change
from recite.store.memory_items import (
    CLAIM,
    ClaimItem,
    ClaimPointer,
    HistoryItem,
    MentionItem,
    claim_key,
    claim_pointer_key,
    echo_item,
    history_key,
)

REASONS = {
    "superseded": "A later statement replaced it.",
    "disputed": "Another statement with the same date contradicts it.",
    "current": "Nothing contradicts it any more.",
}


class Ledger:
    def __init__(
        self,
        runtime: Runtime,
        memory: Memory,
        change: Change,
        peer_id: str,
        embed: Callable[[str], bytes | None] | None = None,
        *,
        actor: str | None = None,
    ) -> None:
        self.now = runtime.clock()
        self.memory = memory
        self._model, self._embed = runtime.model, embed or runtime.embed
        self._change, self._peer_id, self._actor = change, peer_id, actor
        self._claims: dict[str, ClaimItem] = {}
        self._mentions: dict[str, MentionItem] = {}
        self._changed_claims: set[str] = set()
        self._changed_mentions: set[str] = set()
        self._unsettled: set[str] = set()
        """Keys of mentions whose claims are to be worked out again."""
        self.graph = Mentions(memory.view.mentions)
        """The mentions as this change leaves them."""
        self.new_bases: list[str] = []
        """The mentions that have given a claim its words in this change."""

    def claim(self, claim_id: str) -> ClaimItem:
        if claim_id not in self._claims:
            (self._claims[claim_id],) = self.memory.fetch(ClaimItem, [CLAIM + claim_id]).values()
        return self._claims[claim_id]

    def mentions(self, keys: Iterable[str]) -> list[MentionItem]:
        wanted = list(keys)
        self._mentions |= self.memory.fetch(MentionItem, (key for key in wanted if key not in self._mentions))
        return [self._mentions[key] for key in wanted]

    def put_mention(self, item: MentionItem) -> None:
        if before := self.graph.get(item.sk):
            self.revisit(key for key, _ in before.links)
        self._mentions[item.sk] = item
        self.graph.put(item.mention())
        self._changed_mentions.add(item.sk)
        self._unsettled.add(item.sk)

    def remove_mentions(self, keys: Iterable[str], heir: str | None) -> None:
        """Removes mentions of one claim. Their links and echoes pass to `heir`, a mention of it that stays.

        With none, whatever replaced them replaces what they replaced, so that nothing stale comes back.
        """
        gone = {key: self.graph[key] for key in keys}
        inherited = {key: verdict for each in gone.values() for key, verdict in each.links if key not in gone}
        self.revisit(each.key for each in self.graph.connected(gone))
        for key in gone:
            self.graph.drop(key)
            self._mentions.pop(key, None)
            self._change.drop(self.memory.namespace.key(key))
            for echo in self.memory.view.echoes.of(key):
                self._change.drop(self.memory.namespace.key(echo.key))
                if heir:
                    self.put_echo(heir, echo.message_id, echo.start, echo.end, echo.session)
        for item in self.mentions(
            {each.key for key in gone for each in self.graph.of(key)} | ({heir} if heir and inherited else set())
        ):
            lost = {item.verdicts.pop(key) for key in gone.keys() & item.verdicts.keys()} - {"holds"}
            if item.sk == heir or (not heir and "same" in lost):
                item.verdicts |= inherited
            elif heir:
                item.verdicts[heir] = min(lost)
            elif "replaces" in lost:
                item.verdicts |= {key: "replaces" for key, verdict in inherited.items() if verdict != "unsure"}
            item.verdicts.pop(item.sk, None)
            self.put_mention(item)

    def put_echo(self, mention: str, message_id: str, start: int, end: int, session: str) -> None:
        self._change.put(echo_item(self.memory.namespace, mention, message_id, start, end, session))

    def revisit(self, keys: Iterable[str]) -> None:
        self._unsettled.update(keys)

    def remove_claim(self, claim_id: str) -> None:
        """For a claim with no mention left. Its history is for the caller to remove."""
        namespace = self.memory.namespace
        self._change.drop(claim_key(namespace, claim_id), claim_pointer_key(namespace.account, claim_id))

    def remove_history(self, claim_id: str) -> None:
        numbers = range(1, self.claim(claim_id).changes + 1)
        self._change.drop(*(history_key(self.memory.namespace, claim_id, number) for number in numbers))

    def put_claim(self, claim: ClaimItem) -> None:
        """Save a claim that the caller has changed, and reconcile it again."""
        self._claims[claim.id] = claim
        self._changed_claims.add(claim.id)
        self.revisit([claim.basis])

    def retire(self, claim: ClaimItem, state: str, at_time: int) -> None:
        """On a person's word, which no later message undoes."""
        claim.state, claim.frozen = state, True
        claim.invalid_at = at_time if claim.invalid_at is None else claim.invalid_at
        self.put_claim(claim)

    def void(self, keys: Iterable[str]) -> None:
        mentions = self.mentions(keys)
        self.revisit(each.key for each in self.graph.connected(each.sk for each in mentions))
        for mention in mentions:
            mention.void = True
            self.put_mention(mention)

    def reword(self, claim: ClaimItem, basis: MentionItem) -> None:
        self.new_bases.append(basis.sk)
        claim.basis, claim.content, claim.authority = basis.sk, basis.wording, basis.authority
        claim.session_id, claim.agent_id, claim.speaker = basis.session_id, basis.agent_id, basis.speaker
        claim.metadata, claim.categories, claim.said_at = basis.metadata, basis.categories, basis.said_at
        claim.metadata_of, claim.valid_at, claim.utc_offset = basis.metadata_of, basis.said_at, basis.utc_offset
        if basis.happened_at is not None and basis.happened_at < basis.said_at:
            # A day that was spoken of is stored as its midnight in UTC.
            claim.valid_at, claim.utc_offset = basis.happened_at, 0
        claim.model, claim.vectors = self._model, self._embed(searched_text(basis.speaker, basis.wording))

    def record(self, claim: ClaimItem, event: str, **details: Any) -> HistoryItem:
        """Give the claim a new revision, and a history entry that shows it as it now stands."""
        claim.revision, claim.updated_at = new_id("rev"), self.now
        claim.changes += 1
        words = {
            **({} if event == "ADD" else {"prior_claim": claim.content, "prior_basis": claim.basis}),
            **({} if event == "DELETE" else {"successor_claim": claim.content, "successor_basis": claim.basis}),
        }
        entry = HistoryItem.at(
            history_key(self.memory.namespace, claim.id, claim.changes),
            revision=claim.revision,
            event=event,
            valid_at=claim.valid_at,
            invalid_at=claim.invalid_at,
            created_at=self.now,
            actor=self._actor,
            **words | details,
        )
        self._change.put(entry)
        return entry

    def runs(self, connected: list[Mention]) -> list[Run]:
        claims = self.memory.view.claims
        known = {each.claim_id: self._claims.get(each.claim_id or "") for each in connected}
        frozen = {name for name, item in known.items() if (c := item or claims.get(name or "")) and c.frozen}
        return reconcile(connected, frozen)

    def settle(self) -> None:
        """Reconcile all that was touched, and put the rows into the change."""
        while self._unsettled:
            mentions = self.graph.connected([self._unsettled.pop()])
            for run in self.runs(mentions):
                claim_id = self._apply(run)
                for item in self.mentions(each.key for each in run.mentions if each.claim_id != claim_id):
                    item.claim_id = claim_id
                    self.put_mention(item)
            self._unsettled -= {key for each in mentions for key in (each.key, *(key for key, _ in each.links))}
        self._change.put(*(self._mentions[key] for key in self._changed_mentions if key in self._mentions))
        self._change.put(*(self._claims[claim_id] for claim_id in self._changed_claims))

    def _apply(self, run: Run) -> str:
        claim_id, invalid_at = run.claim_id or new_id("mem"), run.invalid_at
        before = self._claims.get(claim_id) or self.memory.view.claims.get(claim_id)
        as_before = before and (before.state, before.invalid_at, before.basis) == (run.state, invalid_at, run.basis.key)
        if as_before and run.basis.key not in self._changed_mentions:
            return claim_id

        (basis,) = self.mentions([run.basis.key])
        claim = self.claim(claim_id) if before else self._create(claim_id, basis)
        self._changed_claims.add(claim_id)
        if (claim.basis, claim.content, claim.categories) != (basis.sk, basis.wording, basis.categories):
            prior = {"prior_claim": claim.content, "prior_basis": claim.basis}
            self.reword(claim, basis)
            if claim.content != prior["prior_claim"]:
                self.record(claim, "UPDATE", reason="It takes the words of its earliest evidence.", **prior)
        if (claim.state, claim.invalid_at) != (run.state, invalid_at):
            claim.state, claim.invalid_at = run.state, invalid_at
            (cause,) = self.mentions([run.ended_by.key]) if run.ended_by else (basis,)
            successor = {"successor_claim": cause.wording, "successor_basis": cause.sk} if run.ended_by else {}
            self.record(claim, "UPDATE", reason=REASONS[run.state], deterministic=cause.deterministic, **successor)
        return claim_id

    def _create(self, claim_id: str, basis: MentionItem) -> ClaimItem:
        namespace = self.memory.namespace
        claim = ClaimItem.at(claim_key(namespace, claim_id), id=claim_id, peer_id=self._peer_id, created_at=self.now)
        self._claims[claim_id] = claim
        self.reword(claim, basis)
        self.record(claim, "ADD", deterministic=basis.deterministic)
        self._change.put(ClaimPointer.at(claim_pointer_key(namespace.account, claim_id), peer=namespace.label))
        return claim
