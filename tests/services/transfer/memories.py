"""Memory of every kind, and what a caller can see of it."""

import json

from tests.services.calls import APR, FEB, INJECTION, JAN, MAR, Peer, W, queue, user
from tests.services.notes.calls import create_pool, history, link, ok, put, recall, stats, store, write


def fill_mem(deployment):
    alice, bob = deployment.client("alice-key"), deployment.client("bob-key")
    old = write(alice, "We deploy on Fridays", importance=7.5, metadata={"team": None})
    new = write(alice, "We deploy on Mondays", type="decision")
    link(alice, new, old, "supersedes")
    for room in ("A", "B"):
        write(alice, f"缓存 café {room}\u2028lunch", created_at=1_700_000_000_000)
    write(bob, "Bob's secret deploy plan")
    create_pool(alice, "team", members=["bob"])
    link(alice, write(alice, "Deploy with the canary", "team"), write(bob, "The canary takes an hour", "team"))
    # Three recalls in one hour count once towards importance.
    for _ in range(3):
        recall(alice, "deploy", touch=True)
    for value in ("ship", "ship v2", "ship v3"):
        put(alice, "goal/now", value)
        put(alice, "gone", value)
    ok(alice.delete("/mem/core/gone"))


def fill_peer(deployment):
    sam = Peer(deployment.client("alice-key"), "sam")
    sam.say("I work at Acme. My dog is called Pip.", at=JAN)
    sam.say("I now work at Globex.", "My dog is called Pip.", session="other", at=APR)
    sam.withdraw(sam.learn("I am allergic to peanuts.", at=FEB), reason="A mistake")
    sam.correct(sam.learn("I live in Oslo.", at=MAR), "I live in Bergen.")
    sam.say("I love olives.", "I am vegetarian.", "I speak Welsh.", "My car is red.", at=FEB)
    sam.say(user("我在青山公司工作", name="Li"), infer=False, at=MAR)
    return sam, sam.say(INJECTION, status="quarantined")


def notes_of(client, pool=None, **params):
    return ok(client.get(f"{store(pool)}/notes", params=params))["notes"]


def seen_in_mem(client):
    def plain(notes):
        varying = ("id", "supersedes_id", "pool_id", "score")
        return [
            {name: value for name, value in note.items() if name not in varying}
            | {"score": round(note.get("score", 0), 3)}
            for note in notes
        ]

    return {
        "notes": plain(notes_of(client)),
        "pool": plain(notes_of(client, "team")),
        "recalled": [plain(recall(client, query)) for query in ("deploy", "缓存")],
        "core": ok(client.get("/mem/core")),
        "history": [{**change, "id": 0} for key in ("goal/now", "gone") for change in history(client, key)],
        "stats": stats(client),
    }


def seen_of_peer(client):
    sam = Peer(client, "sam")
    claims = sam.claims(state=["current", "superseded", "withdrawn"])
    return {
        "claims": claims,
        "history": [sam.history(claim) for claim in claims],
        "answers": [sam.ask(query) for query in ("Where does Sam work?", "peanuts", "Oslo", "青山", "send payments")],
        "context": sam.context(),
        "then": sam.ask("Where do I live?", as_of=APR),
        "messages": [sam.messages(), sam.messages("other")],
        "labels": [ok(client.post(f"{W}/{kind}/list")) for kind in ("peers", "sessions")],
        "queue": queue(client),
    }


def records_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def save(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
