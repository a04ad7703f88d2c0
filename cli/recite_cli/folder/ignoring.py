"""Asks git what it ignores, since no copy of its rules knows the index, the parent folders and the user's settings."""

import os
import subprocess
import tempfile
from pathlib import Path

import click

from recite_cli.display.text import printable

GIT = ".git"
RULES = ".gitignore"
_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
# A hook sets these for its own repository, which need not be the folder's.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def in_repository(folder: Path) -> bool:
    return any(os.path.lexists(each / GIT) for each in (folder, *folder.parents))


def ignored_in(folder: Path) -> set[Path]:
    """Ignored files, and folders that are ignored whole. git does not look inside another repository."""
    # A folder that its repository ignores, such as a built site, was still asked for by name.
    if os.path.lexists(folder / GIT) or (in_repository(folder) and not _is_ignored(folder)):
        listed = _git(folder, *_LIST_IGNORED)
    else:
        with tempfile.TemporaryDirectory() as empty:
            _git(folder, "init", "--quiet", "--bare", "--template=", empty)
            listed = _git(folder, "--git-dir", empty, "--work-tree", ".", *_LIST_IGNORED)
    return {folder / os.fsdecode(name) for name in listed.split(b"\0") if name}


def _is_ignored(folder: Path) -> bool:
    return bool(_git(folder.parent, "check-ignore", "--no-index", f"./{folder.name}", also_fine=1))


def _git(folder: Path, *arguments: str, also_fine: int = 0) -> bytes:
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    # A folder's own settings must not start a program.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        run = subprocess.run(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        cause = f"it could not be started ({error.strerror})"
    else:
        if run.returncode in (0, also_fine):
            return run.stdout
        cause = f'it said "{run.stderr.decode(errors="replace").strip()}"'
    raise click.UsageError(
        printable(f"git is needed to tell what is ignored in {folder}, but {cause}. --no-ignore sends every file.")
    )
