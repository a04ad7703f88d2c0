"""What the command line chooses for every quality protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

PRESETS = ("efficient", "accuracy")


@dataclass(frozen=True)
class Options:
    preset: str | None = None
    every: int = 1
    stores: Path | None = None
    show_failures: bool = False

    @property
    def presets(self) -> Sequence[str]:
        return [self.preset] if self.preset else PRESETS

    @property
    def system(self) -> str:
        """The name of the preset, in a protocol that uses the server's default unless one is chosen."""
        return self.preset or "default"

    def asked(self, questions: Sequence[T]) -> Sequence[T]:
        return questions[:: self.every]
