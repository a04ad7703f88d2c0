"""Runs docs/many-users.md as it is written. Its many processes make it too slow for `make test`."""

import os
import re
from pathlib import Path

from tests.docs.integrations import ROOT, shell
from tests.harness import ADMIN_KEY
from tests.server import RECITE, serve

BLOCKS = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/many-users.md").read_text(), re.DOTALL | re.MULTILINE)
END = "--- end of block\n"


def holding(word: bytes, folder: Path) -> list[str]:
    return [each.name for each in folder.rglob("*") if each.is_file() and word in each.read_bytes()]


def test_the_many_users_page_runs_as_written(tmp_path, monkeypatch):
    with serve(tmp_path / "data") as server:
        monkeypatch.setenv("PATH", str(RECITE.parent), prepend=os.pathsep)
        monkeypatch.setenv("RECITE_URL", server.url)
        monkeypatch.setenv("RECITE_ADMIN_KEY", ADMIN_KEY)
        run = shell("set -e\n" + f"printf %s '{END}'\n".join(BLOCKS), cwd=tmp_path)
        assert run.returncode == 0, run.stdout + run.stderr
        keys = server.client(ADMIN_KEY).get("/admin/keys").json()["items"]
        assert holding(b"Heliotrope", tmp_path / "data") == holding(b"Porto", tmp_path / "data") == []
        assert holding(b"within 5 days", tmp_path / "data")

    issuing, syncing, asking, _, retaining, _ = run.stdout.split(END)
    assert "Ben cannot reach Ana" in issuing and "HTTP 404" in run.stderr
    assert "Added refunds.md" in syncing and "Updated refunds.md" in syncing
    _, ana, ben = asking.split("Status: ")
    assert "from contract.txt" in ana
    assert "5 days" in ben and "from refunds.md" in ben and "14 days" not in ben and "contract" not in ben
    exported = (tmp_path / "ana.jsonl").read_text()
    assert "Porto" in exported and "Heliotrope" in exported and "Refunds" not in exported
    assert "90 days" in retaining
    assert {key["peer_id"] for key in keys} == {None, "ben"}
