"""Earlier releases, from git's history."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from recite_tooling.offline import offline_environment
from recite_tooling.paths import ROOT, SAM, TOOLS

RELEASES = ("df9c693", "c27c155")


def check_out(release: str, folder: Path, *paths: str) -> Path:
    archive = subprocess.run(["git", "archive", release, *paths], cwd=ROOT, capture_output=True)
    if archive.returncode and (ROOT / ".git" / "shallow").exists():
        pytest.skip(f"A shallow clone lacks {release}. Run `git fetch --unshallow`.")
    assert archive.returncode == 0, archive.stderr.decode()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def build_release(release: str, folder: Path) -> Path:
    """Builds it from its own template, sources, pins and layer builder, and borrows only this checkout's tools."""
    check_out(release, folder, "template.yaml", "requirements", "infra", "shared", "functions")
    (folder / ".tools").mkdir()
    for tool in ("uv", "lambda-python"):
        (folder / ".tools" / tool).symlink_to(TOOLS / tool)
    # Its Makefile would install a whole development environment first. Its builder runs the `recite` beside Python.
    scripts = folder / "bin"
    scripts.mkdir()
    (scripts / "recite").write_text(f"#!{sys.executable}\nfrom recite_local.cli import main\nmain()\n")
    (scripts / "recite").chmod(0o755)
    builder = (
        f"import runpy, sys; sys.executable = {str(scripts / 'python')!r}; "
        "runpy.run_module('recite_tooling.layers', run_name='__main__')"
    )
    command = shlex.join([sys.executable, "-c", builder])
    (folder / "Makefile").write_text(f'layer:\n\t{command} $(LAYER) "$(ARTIFACTS_DIR)"\n')
    sources = os.pathsep.join(str(folder / name) for name in ("infra", "shared", "functions"))
    subprocess.run([SAM, "build"], cwd=folder, env=offline_environment() | {"PYTHONPATH": sources}, check=True)
    return folder / ".aws-sam" / "build"
