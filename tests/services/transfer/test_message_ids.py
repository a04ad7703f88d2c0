from tests.services.calls import APR, FEB, INJECTION, JAN, MAR, Peer, W, accepted, assistant, contents, user
from tests.services.notes.calls import ok


def test_ids_dates_and_replacements_survive_an_export(laptop):
    source, target = (Peer(laptop().client("alice-key"), "sam") for _ in range(2))
    turn = [user("I drink tea.", id="a", created_at="2024-01-10T23:00:00-08:00"), user("Oak is best.", id="b")]
    first = source.send(*turn, at=FEB, infer=False)
    tea, oak = (each["id"] for each in first["results"])
    source.say("The shed is blue.", at=JAN, infer=False, replaces=[oak])
    source.say(assistant(None), at=MAR)
    held = source.say(INJECTION, at=APR, infer=False, replaces=[tea], status="quarantined")

    page = ok(source.client.get("/v1/export"))
    assert not page.get("next_cursor")
    batch = {"version": page["header"]["version"], "records": page["records"]}
    assert ok(target.client.post("/v1/import", json=batch))["done"] == len(page["records"])
    assert ok(target.client.get("/v1/export"))["records"] == page["records"]
    assert target.messages() == source.messages()
    assert target.send(*turn)["message_ids"] == first["message_ids"]

    target.wait(accepted(target.client.post(f"{W}/events/{held['event_id']}/release")))
    assert sorted(contents(target.claims(state="superseded"))) == ["I drink tea.", "Oak is best."]
