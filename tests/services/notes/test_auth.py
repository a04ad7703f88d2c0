import logging

from tests.services.notes.calls import create_pool, listed, ok, put, read, recall, refused, stats, to, write


def test_every_function_refuses_a_missing_or_unknown_key(anonymous):
    for path in ["notes", "notes/1", "recall?q=x", "core", "core/k", "pools", "pools/p/recall?q=x", "stats"]:
        refused(anonymous.get(f"/mem/{path}"), 401)
        refused(anonymous.get(f"/mem/{path}", headers={"Authorization": "Bearer wrong"}), 401, "Invalid API key")
    refused(anonymous.get("/mem/notes", headers={"X-Agent-Name": "alice"}), 401)
    refused(anonymous.get("/mem/notes", headers={"Authorization": "Bearer clé".encode()}), 401)
    refused(anonymous.post("/mem/notes", content="{not json"), 401)


def test_the_key_decides_the_agent(alice):
    assert ok(alice.get("/mem/stats", headers={"X-Agent-Name": "bob"}))["agent"] == "alice"


def test_without_any_key_the_refusal_says_how_to_set_one(deployment):
    client = deployment.instance(MEM_API_KEYS=None).client()
    refused(client.get("/mem/notes", headers={"X-Agent-Name": "bot"}), 401, "MEM_API_KEYS")


def test_open_mode_takes_the_agent_from_a_header(deployment, alice):
    note = write(alice, "Written with a key")
    client = deployment.instance(MEM_API_KEYS=None, MARINA_OPEN_API="true").client()
    refused(client.get("/mem/notes"), 400, "X-Agent-Name")
    refused(client.get("/mem/notes", headers={"X-Agent-Name": "n" * 257}), 400, "256")
    refused(client.get("/mem/notes", headers={"X-Agent-Name": "bot", "Authorization": "Bearer no"}), 401, "Invalid")
    for agent, expected in [("alice", [note]), ("bot", []), ("alice#", []), ("alice/notes", [])]:
        client.headers["X-Agent-Name"] = agent
        assert listed(client) == expected


def test_configured_keys_close_open_mode(deployment):
    client = deployment.instance(MARINA_OPEN_API="true").client()
    refused(client.get("/mem/notes", headers={"X-Agent-Name": "alice"}), 401)


def test_another_agents_memory_looks_like_none(alice, bob):
    note = write(alice, "The vault opens at noon")
    put(alice, "goal", "ship")

    def attempts():
        path = f"/mem/notes/{note}"
        return [
            (response.status_code, response.json())
            for response in [
                bob.get(path),
                bob.get(f"{path}/trace"),
                bob.patch(path, json={"importance": 1}),
                bob.post(f"{path}/link", json=to(note + 1)),
                bob.delete(f"{path}/link", params=to(note + 1)),
                bob.delete(path),
                bob.get("/mem/core/goal"),
                bob.delete("/mem/core/goal"),
            ]
        ]

    foreign = attempts()
    assert {status for status, _ in foreign} == {404}
    assert listed(bob) == recall(bob, "vault") == []
    assert stats(bob) == {"agent": "bob", "notes": 0, "links": 0, "coreKeys": 0, "pools": 0}
    assert read(alice, note)["importance"] == 5
    ok(alice.delete(f"/mem/notes/{note}"))
    ok(alice.delete("/mem/core/goal"))
    assert attempts() == foreign


def test_logs_hold_neither_memory_text_nor_keys(deployment, alice, capfd, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("recite"), "propagate", True)
    note = write(alice, "quokka content", metadata={"quokka": "quokka"})
    ok(alice.patch(f"/mem/notes/{note}", json={"content": "quokka again"}))
    recall(alice, "quokka", touch=True)
    put(alice, "quokka-key", "quokka value")
    create_pool(alice, "quokka-pool")
    write(alice, "quokka shared", pool="quokka-pool")
    refused(alice.post("/mem/notes", json={"content": "quokka", "type": "quokka"}), 400)
    refused(alice.post("/mem/notes", content='{"content": "quokka'), 400)
    refused(alice.get("/mem/core/quokka-missing"), 404)
    refused(alice.get("/mem/notes/1/quokka"), 404)
    refused(deployment.instance().client("quokka-token").get("/mem/notes"), 401)
    logs = "".join(capfd.readouterr()) + "".join(repr(vars(record)) for record in caplog.records)
    assert "/mem/notes" in logs
    assert "quokka" not in logs
    assert "alice-key" not in logs
