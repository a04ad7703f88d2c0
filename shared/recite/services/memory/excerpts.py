"""What may be quoted of a message: not the statements that are retired or disputed, nor anyone's echo of them."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from recite.api.v1.claims import Citation, Claim
from recite.domain.candidates import Span
from recite.domain.carrying import Carried, without_carried
from recite.domain.mentions import Mention
from recite.domain.spans import overlap, without
from recite.services.memory.likeness import ECHO_SHARE, telling_terms
from recite.services.memory.scope import NOW, Scope
from recite.services.memory.view import MemoryView
from recite.store.memory_items import ClaimItem, PassageItem

_WORD = regex.compile(r"\p{Han}|[\S--\p{Han}]+", regex.V1)


class Excerpt(NamedTuple):
    spans: list[Span]
    text: str
    claim_ids: list[str]
    """The claims that it is evidence for."""
    adds_to_claims: bool
    """Whether it says anything that they do not."""


class Censor:
    def __init__(self, view: MemoryView, scope: Scope) -> None:
        self._view, self._scope = view, scope
        self._barred: dict[str, list[Mention]] = {}

    def excerpt(self, passage: PassageItem) -> Excerpt:
        whole = (0, len(passage.text))
        hidden: list[Span] = []
        cited: dict[Span, str] = {}
        for mention in self._view.mentions.of(passage.message_id or ""):
            span = (max(mention.start - passage.start, 0), mention.end - passage.start)
            if mention.claim_id and overlap(span, whole):
                if self._is_barred(mention.claim_id):
                    hidden.append(span)
                else:
                    cited[span] = mention.claim_id
        echoes = [
            (start - passage.start, end - passage.start) for start, end in self._echoes_in(passage.message_id or "")
        ]
        for start, end in passage.sentences if self._view.retired_terms and not passage.linked else ():
            is_claimed = any(overlap((start, end), span) for span in (*cited, *hidden))
            if not is_claimed and any(map(self._is_barred, self._view.echoed(passage.text[start:end]))):
                echoes.append((start, end))
        # Words that were read again may have become the evidence of a claim.
        hidden += (span for span in echoes if overlap(span, whole) and not any(overlap(span, each) for each in cited))
        spans = without(passage.text, hidden)
        rest = " ".join(passage.text[start:end] for start, end in without(passage.text, [*hidden, *cited]))
        text = " … ".join(passage.text[start:end] for start, end in spans)
        adds = not cited or bool(telling_terms(rest))
        return Excerpt(spans, text, list(dict.fromkeys(cited.values())), adds)

    def content(self, claim: ClaimItem) -> str:
        """The claim's words, without any that it carries from a statement that is hidden."""
        basis = self._view.mentions[claim.basis]
        dropped = {piece for piece in basis.carried if self._is_hidden(piece, basis)}
        return without_carried(claim.content, basis.carried, dropped)

    def _is_hidden(self, piece: Carried, carrier: Mention) -> bool:
        """A change leaves its subject's name and the guess that it corrects. A withdrawal leaves nothing."""
        view, span = self._view, (piece.start, piece.end)
        said = (each for each in self._barred_in(piece.message_id) if overlap(span, (each.start, each.end)))
        if any(view.claims[each.claim_id or ""].frozen or self._restates(piece, each, carrier) for each in said):
            return True
        echoed = (
            view.mentions.get(each.mention)
            for each in view.echoes.of(piece.message_id)
            if overlap(span, (each.start, each.end))
        )
        return any(
            self._is_barred(name) and (view.claims[name].frozen or view.claims[name].invalid_at != carrier.said_at)
            for each in echoed
            if each and (name := each.claim_id) and name != carrier.claim_id
        )

    def _restates(self, piece: Carried, retired: Mention, carrier: Mention) -> bool:
        """Whether the carrier would serve the whole of a fact that has since changed, and not just name someone."""
        claim = self._view.claims[retired.claim_id or ""]
        if claim.kind == "relation" or claim.invalid_at == carrier.said_at or self._is_barred(carrier.claim_id or ""):
            return False
        return piece.end - piece.start >= ECHO_SHARE * (retired.end - retired.start)

    def _echoes_in(self, message_id: str) -> Iterator[Span]:
        for echo in self._view.echoes.of(message_id):
            if (mention := self._view.mentions.get(echo.mention)) and self._is_barred(mention.claim_id or ""):
                yield echo.start, echo.end

    def citations(self, claim_id: str, claim: Claim) -> list[Citation]:
        """Where a claim shares a quote with a barred one, it cites only the words that it says itself."""
        return [piece for each in claim.citations for piece in self._pieces(claim_id, claim.content, each)]

    def _pieces(self, claim_id: str, content: str, citation: Citation) -> Iterator[Citation]:
        text, offset = citation.excerpt, citation.char_offset_start
        shared = [
            (mention.start - offset, mention.end - offset)
            for mention in self._barred_in(citation.message_id or "")
            if mention.claim_id != claim_id
            and overlap((mention.start, mention.end), (offset, citation.char_offset_end))
        ]
        if not shared:
            yield citation
            return
        own = telling_terms(content)
        foreign = (word.span() for word in _WORD.finditer(text) if not telling_terms(word[0]) <= own)
        for start, end in without(text, [word for word in foreign if any(overlap(word, span) for span in shared)]):
            if telling_terms(text[start:end]):
                place = {"char_offset_start": offset + start, "char_offset_end": offset + end}
                yield citation.model_copy(update={"excerpt": text[start:end], **place})

    def _barred_in(self, message_id: str) -> list[Mention]:
        """Kept, because thousands of claims can cite one message."""
        if message_id not in self._barred:
            mentions = self._view.mentions.of(message_id)
            self._barred[message_id] = [each for each in mentions if each.claim_id and self._is_barred(each.claim_id)]
        return self._barred[message_id]

    def _is_barred(self, claim_id: str) -> bool:
        view, scope = self._view, self._scope
        return claim_id in view.retired_terms and (
            scope.as_of == NOW or not scope.holds(view, claim_id) or bool(scope.rivals(view, claim_id))
        )
