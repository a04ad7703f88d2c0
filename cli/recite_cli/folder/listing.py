"""Finds a folder's documents, and names each by its relative path."""

import os
import stat
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from recite.providers.documents.formats import UNSUPPORTED, file_type
from recite_cli.folder.ignoring import GIT, RULES, ignored_in, in_repository


@dataclass
class Listing:
    files: dict[str, Path] = field(default_factory=dict)
    """By document id."""
    problems: dict[str, str] = field(default_factory=dict)
    """Why each of these files and folders cannot be sent."""
    passed_over: set[str] = field(default_factory=set)
    """Excluded by the user, or links to folders that are listed under their own names."""

    def may_hold(self, document_id: str) -> bool:
        """False only if the file is known to be gone or ignored. It may lie in a folder that was not looked into."""
        path = PurePosixPath(document_id)
        names = map(str, (path, *path.parents))
        return document_id in self.files or any(name in self.problems or name in self.passed_over for name in names)


def list_folder(root: Path, excluded: Sequence[str] = (), use_git: bool = True) -> Listing:
    """`root` has no links in it. Links to folders are never entered, so there are no loops."""
    listing = Listing()
    patterns = [_composed(pattern).removeprefix("./").rstrip("/") for pattern in excluded]
    # Each folder comes with what git ignores there, or None while git has had no say.
    waiting = [(root, ignored_in(root) if use_git and in_repository(root) else None)]
    while waiting:
        folder, ignored = waiting.pop()
        try:
            names = sorted(os.listdir(folder))
        except OSError as error:
            listing.problems[_id_of(folder, root)] = f"The folder cannot be read: {error.strerror}."
            continue
        if use_git and os.path.isfile(folder / RULES) and not os.access(folder / RULES, os.R_OK):
            listing.problems[_id_of(folder, root)] = f"The folder's {RULES} cannot be read, so none of it was sent."
            continue
        if use_git and ((GIT in names and folder != root) or (RULES in names and ignored is None)):
            ignored = ignored_in(folder)
        for path in (folder / name for name in names if name != GIT):
            if ignored and path in ignored:
                continue
            name = _id_of(path, root)
            if any(fnmatchcase(each, pattern) for pattern in patterns for each in (name, _composed(path.name))):
                listing.passed_over.add(name)
            elif os.path.isdir(path) and not os.path.islink(path):
                waiting.append((path, ignored))
            elif file_type(path.name, None) or not path.name.startswith("."):
                _add(listing, name, path, root)
    listing.files = dict(sorted(listing.files.items()))
    return listing


def _add(listing: Listing, name: str, path: Path, root: Path) -> None:
    try:
        mode, target = path.stat().st_mode, path.resolve()
    except OSError as error:
        listing.problems[name] = f"It cannot be read: {error.strerror}."
        return
    if not target.is_relative_to(root) or GIT in target.relative_to(root).parts:
        listing.problems[name] = "It is a link that leads out of the folder, or into .git."
    elif stat.S_ISDIR(mode):
        listing.passed_over.add(name)
    elif not stat.S_ISREG(mode):
        listing.problems[name] = "It is a pipe, a socket or a device."
    elif not file_type(name, None):
        listing.problems[name] = UNSUPPORTED
    elif any(unicodedata.category(each) == "Cs" for each in name):
        listing.problems[name] = "Its name is not valid UTF-8."
    elif listing.files.pop(name, None) or name in listing.problems:
        listing.problems[name] = "Two files have this name, in different Unicode forms."
    else:
        listing.files[name] = path


def _id_of(path: Path, root: Path) -> str:
    return _composed(path.relative_to(root).as_posix())


def _composed(text: str) -> str:
    """macOS spells é as two code points, where other systems use one."""
    return unicodedata.normalize("NFC", text)
