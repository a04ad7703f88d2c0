"""Sources travel with their text, ids and attachments."""

import base64

from tests.services.calls import INJECTION, Peer, W, invalid, served
from tests.services.notes.calls import ok
from tests.services.transfer.memories import records_in, save

# Long enough for two pieces, yet with little to embed.
TEXT = "The boiler is serviced in März." + "\n" * 200_000 + "The alarm code is kept by Ines."


def ingest(client, name, text):
    content = base64.b64encode(text.encode()).decode()
    body = {"filename": name, "contentBase64": content, "dryRun": False, "idempotencyKey": f"ingest-{name}"}
    return ok(client.post("/v1/ingest/file", json=body), 202)["job"]["id"]


def test_sources_keep_their_text_ids_and_attachments(laptop, recite, exported, tmp_path):
    before, after = (Peer(laptop().client("alice-key"), "sam") for _ in range(2))
    manual, held = ingest(before.client, "manual.txt", TEXT), ingest(before.client, "trap.txt", INJECTION)
    before.say("Here is the manual.", source_ids=[manual])
    recite(before.client, "export", file := tmp_path / "memory.jsonl")
    records = records_in(file)
    assert records[-1]["counts"]["source_text"] == 3

    last = next(record for record in records if record.get("start"))
    cut = save(tmp_path / "cut.jsonl", [record for record in records if record is not last])
    assert "exactly its text" in recite(after.client, "import", cut, status=1).stderr
    source = next(record for record in records if record.get("id") == manual)
    invalid(after.client.post("/v1/import", json={"version": 1, "records": [source, last]}), "earlier piece")

    recite(after.client, "import", file)
    assert exported(after.client) == records[1:]
    answer = after.ask("When is the boiler serviced?")
    assert "März" in served(answer) and answer == before.ask("When is the boiler serviced?")
    assert ok(after.client.get(f"/v1/sources/{manual}")) == ok(before.client.get(f"/v1/sources/{manual}"))
    assert ok(after.client.get(f"{W}/events/{held}"))["status"] == "quarantined"
    assert len(ok(after.client.get("/v1/ingest/jobs"))["jobs"]) == 2
    assert "Imported 0 records" in recite(after.client, "import", file).stdout

    assert after.client.delete(f"/v1/sources/{manual}").is_success
    assert "boiler" not in str(exported(after.client))
    recite(after.client, "import", file)
    assert "März" in served(after.ask("When is the boiler serviced?"))
