"""A session's messages that the server does not have yet.

Stop does not carry the prompt, the transcript may lag, and an interrupted turn has no Stop at all. So each prompt waits
in a file that only its owner can read, as does a turn that could not be sent. The text goes once the server has it.
"""

import json
import os
import time
from pathlib import Path

from platformdirs import user_state_path

from recite_cli.hook.messages import Message
from recite_cli.hook.streams import report

KEPT_DAYS = 7


class Outbox:
    """A file that cannot be read or written is reported, and the hook goes on with the transcript."""

    def __init__(self, name: str) -> None:
        self._path = _folder() / f"{name}.json"
        self.waiting: list[Message] = []
        self.turn: str | None = None
        """The latest turn's id: empty if the tool began it, and None if no prompt was seen."""
        self.answered = False
        """Whether that turn has had a Stop."""
        self.prompts: list[str] = []
        """A digest of each prompt taken, so that none is taken again from the transcript."""
        try:
            self.waiting, self.turn, self.answered, self.prompts = json.loads(self._path.read_bytes())
        except FileNotFoundError:
            pass
        except (OSError, ValueError, TypeError) as error:
            report(f"Could not read {self._path}: {error}")

    def add(self, messages: list[Message]) -> None:
        known = {message["id"] for message in self.waiting}
        self.waiting += [message for message in messages if message["id"] not in known]

    def save(self) -> None:
        draft = self._path.with_suffix(f".{os.getpid()}")
        try:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            draft.touch(0o600)
            draft.write_text(json.dumps([self.waiting, self.turn, self.answered, self.prompts]))
            draft.replace(self._path)
        except OSError as error:
            report(f"Could not write {self._path}: {error}")


def discard_old_outboxes() -> None:
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    try:
        for path in _folder().glob("*"):
            if path.stat().st_mtime < oldest:
                if Outbox(path.stem).waiting:
                    report(f"Discarding messages that went unrecorded for {KEPT_DAYS} days.")
                path.unlink()
    except OSError as error:
        report(f"Could not tidy {_folder()}: {error}")


def _folder() -> Path:
    return user_state_path("recite") / "hook"
