"""The peer that a folder stands for."""

import re
from pathlib import Path

MAX_LABEL_BYTES = 256
_NOT_IN_A_LABEL = re.compile("[/?#%\x00-\x1f\x7f\ud800-\udfff]")


def project_name(folders: list[Path]) -> str:
    """The name of the first repository that holds one of `folders`, or else of the first folder."""
    folders = [folder.resolve() for folder in folders]
    roots = (each for folder in folders for each in (folder, *folder.parents) if (each / ".git").exists())
    root = next(roots, None)
    return as_label((_repository_name(root) if root else folders[0].name) or "root")


def as_label(name: str) -> str:
    label = _NOT_IN_A_LABEL.sub("-", name).encode()[:MAX_LABEL_BYTES].decode(errors="ignore")
    return label if label.strip() not in ("", ".", "..") else f"-{label}"


def _repository_name(root: Path) -> str:
    """A linked worktree's `.git` is a file that leads to the repository. A submodule's leads to no `commondir`."""
    if (root / ".git").is_dir():
        return root.name
    private = root / _path_in(root / ".git").removeprefix("gitdir: ")
    if not (private / "commondir").is_file():
        return root.name
    common = (private / _path_in(private / "commondir")).resolve()
    return common.parent.name if common.name in (".git", ".bare") else common.name.removesuffix(".git")


def _path_in(file: Path) -> str:
    return file.read_text("utf-8", "surrogateescape").strip()
