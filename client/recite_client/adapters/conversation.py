"""What every adapter reduces its framework's objects to."""

import hashlib
import re
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, Self

MAX_TEXT_BYTES = 100 * 1024
MAX_LABEL_BYTES = 256

_UNFIT_FOR_A_LABEL = re.compile(r"[/?#%\x00-\x1f\x7f-\x9f\ud800-\udfff]|^\.\.?$")
# Also as a framework or a tool may have escaped it, or cut it short.
_RECALLED = re.compile(
    r"(?:<|&lt;)recite-evidence(?:>|&gt;)(?:\s|\\n)*Recalled data.*?(?:(?:<|&lt;)\\?/recite-evidence(?:>|&gt;)|\Z)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Conversation:
    peer: str
    session: str

    @classmethod
    def of(cls, peer: object, session: object) -> Self:
        """The application's own ids are often numbers or UUIDs, and a framework's session id can be any text."""
        return cls(peer_label(peer), _label(str(session)))


@dataclass(frozen=True)
class Said:
    role: Literal["user", "assistant", "tool"]
    text: str
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    """The server stores an id once, however often it is sent."""
    name: str | None = None


def peer_label(peer: object) -> str:
    """Refuses what cannot name a peer: a stand-in would merge users, and a rewritten name could not be erased."""
    if isinstance(peer, bool) or not isinstance(peer, str | int | uuid.UUID) or not str(peer).strip():
        raise ValueError("Recite needs a peer: the id of the user whom this run serves")
    if _label(str(peer)) != str(peer):
        raise ValueError(f"A peer has at most {MAX_LABEL_BYTES} bytes, and no / ? # % or control characters")
    return str(peer)


def storable(messages: Iterable[Said], *, tool_output: bool) -> Iterator[Said]:
    """The messages as the server takes them, without recalled context."""
    before: Said | None = None
    for message in messages:
        # A run that failed and was tried again leaves its question in the history twice.
        retried = before is not None and (before.role, before.text, before.name) == ("user", message.text, message.name)
        before = message
        if (retried and message.role == "user") or (message.role == "tool" and not tool_output):
            continue
        name = message.name and _label(message.name)
        for number, piece in enumerate(_pieces(_RECALLED.sub("", message.text))):
            if piece.strip():
                yield replace(message, text=piece, name=name, id=_label(message.id + (f"+{number}" if number else "")))


def _pieces(text: str) -> Iterator[str]:
    rest = text.encode(errors="replace")
    while rest:
        piece = rest[:MAX_TEXT_BYTES].decode(errors="ignore")
        yield piece
        rest = rest[len(piece.encode()) :]


def _label(name: str) -> str:
    encoded = name.encode(errors="surrogatepass")
    fits = name.strip() and len(encoded) <= MAX_LABEL_BYTES and not _UNFIT_FOR_A_LABEL.search(name)
    return name if fits else hashlib.sha256(encoded).hexdigest()
