"""A folder synced, synced again and changed. `make test` runs it small, and tests/e2e with 200 documents."""

from unittest.mock import patch

from recite_cli.api import Api
from tests.cli.conftest import Command


def sync_a_changing_folder(deployment, folder, size, edits, deletions):
    names = [f"part-{number % 7}/locker-{number:03}.md" for number in range(size)]
    edited, deleted = names[:edits], names[-deletions:]
    texts = {name: f"Locker {number} opens with the word old{number}x." for number, name in enumerate(names)}
    http, recite = deployment.client("alice-key"), Command()

    def sync():
        with patch.object(Api, "from_env", lambda: Api(http)):
            return recite.json("ingest", folder, "--prune")

    def write(names):
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(texts[name])

    def served(name):
        """The evidence for a question that uses the document's first words."""
        number = names.index(name)
        reply = http.post("/v1/query", json={"query": f"Does locker {number} open with the word old{number}x?"})
        return reply.raise_for_status().text

    write(names)
    assert sorted(sync()["added"]) == sorted(names)
    before = dict(texts)
    assert all(before[name] in served(name) for name in edited + deleted)

    table, blobs = deployment.table, deployment.blobs
    with patch.object(table, "transact", wraps=table.transact) as rows, patch.object(blobs, "put") as files:
        assert sorted(sync()["unchanged"]) == sorted(names)
    assert (rows.call_count, files.call_count) == (0, 0)

    texts |= {name: texts[name].replace("old", "new") for name in edited}
    write(edited)
    for name in deleted:
        (folder / name).unlink()
        del texts[name]
    report = sync()
    assert (sorted(report["updated"]), report["erased"]) == (sorted(edited), sorted(deleted))
    assert (len(report["unchanged"]), report["added"]) == (size - edits - deletions, [])

    for name in edited + deleted:
        evidence = served(name)
        assert not any(before[each] in evidence for each in edited + deleted)
        assert name in deleted or texts[name] in evidence
    with patch.object(Api, "from_env", lambda: Api(http)):
        listed = recite.json("sources")["sources"]
    stored = [(each["documentId"], http.get(f"/v1/sources/{each['id']}").json()["text"]) for each in listed]
    assert sorted(stored) == sorted(texts.items())
