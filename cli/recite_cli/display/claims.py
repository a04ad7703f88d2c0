"""Claims, their history, and the answers that cite them."""

from collections.abc import Sequence
from typing import Any

from recite_cli.display import screen
from recite_cli.display.text import counted, day, shortened

CITATIONS_A_BLOCK = 3
MEANINGS = {
    "partial": "The evidence may not be the whole answer.",
    "insufficient_evidence": "Nothing in memory answers this.",
    "conflicted": "The evidence is disputed, so neither side is served.",
    "withheld": "All that is relevant is in quarantine.",
}


def show_claims(claims: Sequence[Any]) -> None:
    rows = ((each["id"], _standing(each), _day(each, "valid_at"), _words(each, "content")) for each in claims)
    screen.table(["Id", "State", "Since", "Claim"], rows)


def show_claim(claim: Any, history: Sequence[Any]) -> None:
    screen.fields(
        [
            ("Claim", claim["content"]),
            ("Id", claim["id"]),
            ("Peer", claim["peer_id"]),
            ("Speaker", claim["speaker"]),
            ("State", _standing(claim)),
            ("Since", claim["valid_at"]),
            ("Until", claim["invalid_at"]),
            ("Revision", claim["head_revision"]),
        ]
    )
    screen.line()
    screen.line(screen.styled("Citations", "bold"))
    _show_citations(claim["citations"], claim["citation_count"])
    screen.line()
    screen.table(["Recorded", "Change", "History"], ((day(e["created_at"]), e["event"], _change(e)) for e in history))


def show_answer(answer: Any) -> None:
    meaning = MEANINGS.get(answer["status"])
    screen.line("Status: ", screen.state(answer["status"]), f". {meaning}" if meaning else "")
    for number, block in enumerate(answer["blocks"], 1):
        _show_block(f"[{number}]", block)
    for dispute in answer["conflicts"]:
        for number, side in enumerate(dispute["sides"]):
            _show_block("Against:" if number else "Disputed:", side)
        if dispute.get("more"):
            screen.line(screen.styled(f"and {counted(dispute['more'], 'more side')}", "dim"))
    screen.warn(answer["warnings"])


def _show_block(mark: str, block: Any) -> None:
    origin = block["claim_id"] or ("source" if block["authority"] == "source_evidence" else f"{block['role']} message")
    origin += f", no longer true since {_day(block, 'invalid_at')}" if block.get("invalid_at") else ""
    screen.line(f"{mark} ", screen.styled(_words(block, "text"), "bold"), screen.styled(f"  ({origin})", "dim"))
    _show_citations(block["citations"][-CITATIONS_A_BLOCK:], len(block["citations"]), shown=block["text"])


def _show_citations(citations: Sequence[Any], total: int, shown: str = "") -> None:
    """An excerpt that only repeats `shown` is left out."""
    for cited in citations:
        span = f"characters {cited['char_offset_start']}-{cited['char_offset_end']}"
        page = f"page {cited['page']}" if cited.get("page") else None
        origin = cited.get("filename") or cited["source_label"]
        place = [origin, page, _day(cited, "said_at"), cited["message_id"] or cited["source_id"], span]
        quote = "" if cited["excerpt"] == shown else f'"{shortened(cited["excerpt"])}" '
        screen.line(quote, screen.styled(f"from {', '.join(filter(None, place))}", "dim"), indent=4)
    if total > len(citations):
        screen.line(screen.styled(f"and {counted(total - len(citations), 'more citation')}", "dim"), indent=4)


def _day(said: Any, field: str) -> str:
    return day(said[field], said.get("utc_offset", 0))


def _standing(claim: Any) -> screen.Cell:
    unreviewed = claim["state"] == "current" and claim["eligibility"] == "pending_review"
    return screen.styled("current, unapproved", "yellow") if unreviewed else screen.state(claim["state"])


def _words(said: Any, field: str) -> str:
    return (f"{said['speaker']}: " if said["speaker"] else "") + shortened(said[field])


def _change(entry: Any) -> str:
    wordings = dict.fromkeys(filter(None, (entry["prior_claim"], entry["successor_claim"])))
    return " -> ".join(map(shortened, wordings)) + (f" ({entry['reason']})" if entry["reason"] else "")
