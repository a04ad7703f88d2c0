"""`recite serve` works when installed, with no checkout to lean on."""

import shutil
import subprocess
import sys

import httpx
import pytest

from recite_tooling.built_models import merge_models
from recite_tooling.emulator import free_port, wait_for_port
from recite_tooling.offline import offline_environment
from recite_tooling.paths import PINS, ROOT, UV
from tests.e2e.scenario import expect_cited_answer, say, store_and_recall


def wheel(folder):
    subprocess.run([UV, "build", "--quiet", "--python", sys.executable, "--out-dir", folder, ROOT], check=True)
    (built,) = folder.glob("*.whl")
    return str(built)


def git_url(folder):
    """A repository of the working tree, so that uncommitted changes are tested too."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Snapshot"]):
        subprocess.run([*git, *command], check=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_stores_and_recalls(source, tmp_path):
    venv, log, port = tmp_path / "venv", tmp_path / "serve.log", free_port()
    requirement = source(tmp_path / "source")
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, venv], check=True)
    install = [UV, "pip", "install", "--quiet", "--python", venv, "--constraints", PINS, requirement]
    subprocess.run(install, cwd=tmp_path, check=True)

    settings = {"MEM_API_KEYS": "secret:agent", "RECITE_MODELS": str(merge_models(tmp_path / "models"))}
    environment = offline_environment() | settings | {"PYTHONPATH": ""}
    command = [venv / "bin" / "recite", "serve", "--port", str(port), "--data", tmp_path / "data"]
    with log.open("wb") as output:
        server = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=output, stderr=output)
    try:
        wait_for_port(server, "127.0.0.1", port, log, seconds=120)
        headers = {"Authorization": "Bearer secret"}
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False) as http:
            store_and_recall(http)
            expect_cited_answer(http, say(http))
    finally:
        server.kill()
        server.wait()
