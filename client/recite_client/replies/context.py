"""The evidence that answers a question."""

from datetime import datetime
from typing import Any

from recite_client.prompt import answer_section, profile_section
from recite_client.replies.base import ContextStatus, Reply, State
from recite_client.replies.claims import Citation


class Block(Reply):
    text: str
    authority: str
    state: State
    support_status: str
    citations: list[Citation]
    claim_id: str | None = None
    score: float | None = None
    valid_at: datetime
    utc_offset: int = 0
    invalid_at: datetime | None = None
    role: str | None = None
    speaker: str | None = None


class Dispute(Reply):
    claim_ids: list[str]
    sides: list[Block]
    more: int = 0


class ContextMessage(Reply):
    role: str = "user"
    content: str


class CitedContext(Reply):
    status: ContextStatus
    context: str = ""
    messages: list[ContextMessage] = []
    blocks: list[Block] = []
    citations: list[Citation] = []
    conflicts: list[Dispute] = []
    warnings: list[str] = []


class MemoryContext(CitedContext):
    profile: CitedContext | None = None

    @property
    def prompt(self) -> str:
        """The profile and the evidence, under headings that say how far to trust them.

        It quotes what people said, so give it to the model as a user's message, not as its instructions.
        """
        profile = profile_section(self.profile.status, self.profile.context) if self.profile else ""
        answer = answer_section(
            self.status, self.context, ([side.text for side in each.sides] for each in self.conflicts)
        )
        return f"{profile}\n\n{answer}".lstrip()

    @property
    def message(self) -> Any:
        """`prompt` as a chat message, which fits a list of OpenAI's or Anthropic's."""
        return {"role": "user", "content": self.prompt}

    def __str__(self) -> str:
        return self.prompt


class Profile(CitedContext):
    @property
    def prompt(self) -> str:
        """Empty if nothing is known."""
        return profile_section(self.status, self.context)

    def __str__(self) -> str:
        return self.prompt
