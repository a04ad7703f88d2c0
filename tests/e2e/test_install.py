"""`recite serve` and the client work when installed, with no checkout to lean on."""

import re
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
from tests.server import serve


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


def run_the_five_lines(venv, url, key):
    lines = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    environment = offline_environment() | {"RECITE_URL": url, "RECITE_API_KEY": key}
    printed = subprocess.check_output([venv / "bin" / "python", "-I", "-c", lines], env=environment, text=True)
    assert "I live in Porto" in printed
    assert list(venv.glob("lib/*/site-packages/recite_client/py.typed"))


def test_the_client_installs_alone_and_talks_to_a_server(tmp_path):
    venv = tmp_path / "venv"
    subprocess.run([UV, "venv", "--quiet", "--seed", "--python", sys.executable, venv], check=True)
    subprocess.run([venv / "bin" / "pip", "install", "--quiet", "./client"], cwd=ROOT, check=True)
    installed = {each.name for each in venv.glob("lib/*/site-packages/*")}
    assert {"httpx", "pydantic"} <= installed and not installed & {"numpy", "boto3", "fastapi", "recite", "recite_cli"}
    with serve(tmp_path / "data") as server:
        run_the_five_lines(venv, server.url, "alice-key")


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
        run_the_five_lines(venv, f"http://127.0.0.1:{port}", "secret")
    finally:
        server.kill()
        server.wait()
