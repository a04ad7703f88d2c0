"""Requests that the /mem tests share. Each checks its status, so a test fails where the fault is."""


def ok(response, status=200):
    assert response.status_code == status, response.text[:500]
    return response.json()


def refused(response, status, naming=""):
    body = ok(response, status)
    assert set(body) == {"error"}
    assert body["error"]
    assert naming.lower() in body["error"].lower()


def store(pool=None):
    return f"/mem/pools/{pool}" if pool else "/mem"


def write(client, content, pool=None, **fields):
    return ok(client.post(f"{store(pool)}/notes", json={"content": content, **fields}), 201)["id"]


def write_all(client, *contents):
    return ok(client.post("/mem/notes/batch", json={"notes": [{"content": each} for each in contents]}), 201)["ids"]


def read(client, note_id):
    return ok(client.get(f"/mem/notes/{note_id}"))["note"]


def to(target, relationship="related_to"):
    return {"target": target, "relationship": relationship}


def link(client, source, target, relationship="related_to"):
    return ok(client.post(f"/mem/notes/{source}/link", json=to(target, relationship)), 201)


def links(client, note_id):
    found = ok(client.get(f"/mem/notes/{note_id}"))["links"]
    return sorted((each["source_id"], each["relationship"], each["target_id"]) for each in found)


def listed(client, pool=None, **params):
    body = ok(client.get(f"{store(pool)}/notes", params=params))
    assert body["count"] == len(body["notes"])
    return ids(body["notes"])


def recall(client, q, pool=None, touch=False, **params):
    """Leaves no trace unless asked to, so one query does not shift the next one's scores."""
    body = ok(client.get(f"{store(pool)}/recall", params={"q": q, **params, **({} if touch else {"touch": "false"})}))
    assert body["count"] == len(body["results"])
    return body["results"]


def scores(client, q, **params):
    return {each["id"]: each["score"] for each in recall(client, q, **params)}


def pages(client, path, field, **params):
    found = []
    while True:
        body = ok(client.get(path, params=params))
        assert body["count"] == len(body[field])
        found.append(body[field])
        if not body.get("next_cursor"):
            return found
        assert body["next_cursor"] != params.get("cursor")
        params["cursor"] = body["next_cursor"]


def put(client, key, value, **options):
    return ok(client.put(f"/mem/core/{key}", json={"value": value}, **options))


def history(client, key, **params):
    return ok(client.get(f"/mem/core/{key}/history", params=params))["history"]


def create_pool(client, name, **fields):
    return ok(client.post("/mem/pools", json={"name": name, **fields}), 201)


def stats(client):
    return ok(client.get("/mem/stats"))


def ids(notes):
    return [note["id"] for note in notes]
