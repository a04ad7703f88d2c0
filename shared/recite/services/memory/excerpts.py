"""What may be quoted of a message: not the statements that are retired or disputed, nor anyone's echo of them."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from recite.api.v1.claims import Citation, Claim
from recite.domain.candidates import Span
from recite.domain.reconcile import Mention
from recite.domain.spans import overlap, without
from recite.services.memory.scope import Scope
from recite.services.memory.view import MemoryView
from recite.store.memory_items import PassageItem
from recite.text.tokens import document_terms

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
        for mention in self._view.mentions_of(passage.message_id or ""):
            span = (max(mention.start - passage.start, 0), mention.end - passage.start)
            if mention.claim_id and overlap(span, whole):
                if self._is_barred(mention.claim_id):
                    hidden.append(span)
                else:
                    cited[span] = mention.claim_id
        for start, end in passage.sentences if self._view.retired_terms else ():
            is_claimed = any(overlap((start, end), span) for span in (*cited, *hidden))
            if not is_claimed and any(map(self._is_barred, self._view.echoed(passage.text[start:end]))):
                hidden.append((start, end))
        spans = without(passage.text, hidden)
        rest = " ".join(passage.text[start:end] for start, end in without(passage.text, [*hidden, *cited]))
        text = " … ".join(passage.text[start:end] for start, end in spans)
        adds = not cited or bool(_telling(rest))
        return Excerpt(spans, text, list(dict.fromkeys(cited.values())), adds)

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
        own = _telling(content)
        foreign = (word.span() for word in _WORD.finditer(text) if not _telling(word[0]) <= own)
        for start, end in without(text, [word for word in foreign if any(overlap(word, span) for span in shared)]):
            if _telling(text[start:end]):
                place = {"char_offset_start": offset + start, "char_offset_end": offset + end}
                yield citation.model_copy(update={"excerpt": text[start:end], **place})

    def _barred_in(self, message_id: str) -> list[Mention]:
        """Kept, because thousands of claims can cite one message."""
        if message_id not in self._barred:
            mentions = self._view.mentions_of(message_id)
            self._barred[message_id] = [each for each in mentions if each.claim_id and self._is_barred(each.claim_id)]
        return self._barred[message_id]

    def _is_barred(self, claim_id: str) -> bool:
        view, scope = self._view, self._scope
        return claim_id in view.retired_terms and (
            not scope.holds(view, claim_id) or bool(scope.rivals(view, claim_id))
        )


def _telling(text: str) -> set[str]:
    return {term.text for term in document_terms(text) if term.weight}
