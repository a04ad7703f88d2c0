"""Lays out the text of a markup file: a line for each block, with raised and lowered text marked."""

import re
from dataclasses import dataclass, field

from recite.providers.documents.limits import check_depth, check_expansion, check_length
from recite.providers.documents.notation import Shift, shifted

_SPACES = re.compile(r"[ \t\r\n\f]+")
# A whole phrase is raised for its small print, and is no exponent.
_LONGEST_SHIFT = 40


@dataclass(slots=True)
class _Draft:
    parts: list[str] = field(default_factory=list)
    # Written only once more text follows, so that empty blocks leave no trace.
    gap: str = ""
    ends_apart: bool = False
    ends_in_marker: bool = False
    # One exponent can come in several pieces.
    held: str = ""
    held_shift: Shift = ""


class Layout:
    def __init__(self) -> None:
        self._drafts = [_Draft()]
        self._length = 0
        self._work = 0

    def write(self, text: str, shift: Shift = "") -> None:
        """Keeps the white space of `text`."""
        if not text:
            return
        draft = self._drafts[-1]
        if shift != draft.held_shift:
            self._release()
        if shift and len(draft.held) + len(text) <= _LONGEST_SHIFT:
            draft.held, draft.held_shift = draft.held + text, shift
        elif shift:
            text, draft.held = draft.held + text, ""
            self.write_apart(text)
        else:
            self._append(text)

    def flow(self, text: str, shift: Shift = "") -> None:
        """Treats each run of white space as one space."""
        text = _SPACES.sub(" ", text)
        if text.startswith(" "):
            self.space()
        self.write(text.strip(" "), shift)
        if text.endswith(" "):
            self.space()

    def write_apart(self, text: str) -> None:
        """Never runs into the word or number on either side: 1 and 1/2 are not 11/2."""
        if text:
            self._release()
            draft = self._drafts[-1]
            if draft.parts and (draft.ends_apart or draft.parts[-1][-1].isalnum() or draft.parts[-1][-1] == ":"):
                self.space()
            self._append(text)
            draft.ends_apart = True

    def space(self) -> None:
        self._release()
        draft = self._drafts[-1]
        draft.gap = draft.gap or " "

    def break_line(self) -> None:
        self._release()
        if not self._drafts[-1].ends_in_marker:
            self._drafts[-1].gap = "\n"

    def start_item(self, marker: str) -> None:
        """The marker stays on the line of the item's first paragraph."""
        self.break_line()
        self.write(marker)
        self.space()
        self._drafts[-1].ends_in_marker = True

    def end_item(self) -> None:
        self._drafts[-1].ends_in_marker = False
        self.break_line()

    def begin(self) -> None:
        """What is written from here on is set aside for `take`. These pairs nest."""
        check_depth(len(self._drafts))
        self._drafts.append(_Draft())

    def take(self) -> str:
        text = self.text()
        self._drafts.pop()
        self._length -= len(text)
        return text

    def spend(self, work: int) -> None:
        """Text is copied once for each table or formula around it, so its length alone does not bound the work."""
        self._work += work
        check_expansion(self._work)

    def text(self) -> str:
        self._release()
        return "".join(self._drafts[-1].parts)

    def _release(self) -> None:
        draft = self._drafts[-1]
        held, shift, draft.held, draft.held_shift = draft.held, draft.held_shift, "", ""
        if core := held.strip():
            before, _, after = held.partition(core)
            previous = before or draft.gap or "".join(draft.parts[-1:])
            is_phrase = " " in core and not previous[-1:].strip()
            self._append(held if is_phrase else before + shifted(core, shift, previous) + after)
        elif held:
            self._append(held)

    def _append(self, text: str) -> None:
        draft = self._drafts[-1]
        if draft.parts:
            gap = draft.gap or (" " if draft.ends_apart and text[0].isalnum() else "")
            text = gap + text
        self._length += len(text)
        check_length(self._length)
        self.spend(len(text))
        draft.parts.append(text)
        draft.gap, draft.ends_apart, draft.ends_in_marker = "", False, False
