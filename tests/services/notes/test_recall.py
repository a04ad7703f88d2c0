from pytest import approx

from tests.services.notes.calls import ids, link, ok, read, recall, refused, scores, write, write_all

MUST_FIND = {
    "Sam prefers tabs": ["preferences"],
    "Deploy after review, then watch the canary": ["deployment process"],
    "Cache entries expire hourly": ["what is our caching strategy"],
    "我们使用Redis作为缓存": ["Redis", "缓存"],
    "金曜日にはデプロイしないでください": ["デプロイ"],
    "배포는 금요일에 하지 않습니다": ["배포"],
    "Das Büro liegt an der Straße": ["Strasse"],
    "Dana's": ["Dana's", "Dana’s"],
    "Pinned the parser at v2.3.1": ["2.3.1"],
    "Rows are keyed by user_id": ["userId"],
}
INTENTS = {
    (0.15, 0.6, 0.25): ["When did it break", "LAST TIME", "how to fix it yesterday"],
    (0.2, 0.2, 0.6): ["how to deploy", "How can I deploy", "the decision process"],
    (0.5, 0.15, 0.35): ["should I merge", "tradeoffs", "what is the choice"],
    (0.4, 0.1, 0.5): ["what's a canary", "tell me about Sam"],
    (0.33, 0.33, 0.34): ["canary", "processor adoption", "somewhat isolated"],
}


def weights(client, q, **params):
    body = ok(client.get("/mem/recall", params={"q": q, **params}))
    assert body["query"] == q
    return tuple(body["weights"][f"weight{name}"] for name in ["Importance", "Recency", "Relevance"])


def test_notes_are_found_across_word_forms_scripts_and_identifiers(alice):
    *written, cpp, plan = write_all(alice, *MUST_FIND, "The engine is written in C++", "Plan C")
    for note, queries in zip(written, MUST_FIND.values(), strict=True):
        for q in queries:
            assert note in ids(recall(alice, q)), q
    found = scores(alice, "C++")
    assert found[cpp] > found.get(plan, 0)
    for q in ['"', "a AND (b OR", "*", "NEAR/2 -x", "%", "\x00", "🙂", "the"]:
        recall(alice, q)


def test_only_relevant_notes_appear_even_without_a_shared_word(alice):
    car = write(alice, "My car needs new tyres", importance=1)
    write(alice, "Invoices are due on the first", importance=10)
    assert ids(recall(alice, "automobile wheels")) == [car]
    assert recall(alice, "volcanoes of Iceland") == []


def test_the_query_chooses_the_weights_unless_one_is_given(alice):
    for expected, queries in INTENTS.items():
        for q in queries:
            assert weights(alice, q) == expected, q
    assert weights(alice, "how to deploy", wi=0) == (0, 0.33, 0.34)
    assert weights(alice, "how to deploy", wr=1, wrel=0.5) == (0.33, 1, 0.5)
    for name, value in [("wi", "1.1"), ("wr", "-0.1"), ("wrel", "nan"), ("wi", "high")]:
        refused(alice.get("/mem/recall", params={"q": "x", name: value}), 400, name)


def test_a_score_is_the_weighted_sum_of_its_parts(deployment, alice):
    note = write(alice, "The canary runs first", importance=8)
    deployment.clock.advance(days=3)
    assert scores(alice, "canary", wi=1, wr=0, wrel=0) == {note: approx(0.8)}
    assert scores(alice, "canary", wi=0, wr=1, wrel=0) == {note: approx(0.25, abs=1e-3)}
    relevance = scores(alice, "canary", wi=0, wr=0, wrel=1)[note]
    assert 0 < relevance <= 1
    (result,) = recall(alice, "canary", explain="true")
    assert result["score"] == approx(0.33 * 0.8 + 0.33 * 0.25 + 0.34 * relevance, abs=1e-3)
    parts = [result["explain"][part] for part in ["importance", "recency", "relevance"]]
    assert parts == approx([0.8, 0.25, relevance], abs=1e-3)
    assert "explain" not in recall(alice, "canary")[0]
    recall(alice, "canary", touch=True)
    assert scores(alice, "canary", wi=0, wr=1, wrel=0) == {note: approx(1, abs=1e-3)}


def test_a_recall_is_recorded_on_its_results_unless_touch_is_off(alice):
    found, other = write_all(alice, "The canary runs first", "Lunch is at noon")
    before = read(alice, found)
    recall(alice, "canary")
    assert read(alice, found) == before
    recall(alice, "canary", touch=True)
    recall(alice, "canary", touch=True)
    after = read(alice, found)
    assert after["recall_count"] == 2
    assert after["last_accessed"] >= after["created_at"]
    assert ok(alice.get("/mem/notes"))["notes"] == [read(alice, other), after]
    assert read(alice, other)["recall_count"] == 0


def test_one_agents_notes_never_shift_anothers_scores(alice, bob):
    write_all(alice, "The canary runs first", "A canary release failed on Friday")
    before = scores(alice, "canary release", wr=0)
    write_all(bob, "canary", "canary canary", "release")
    assert len(before) == 2
    assert scores(alice, "canary release", wr=0) == before


def test_neighbours_of_the_best_results_gain_their_largest_share_once(alice):
    strong = write(alice, "Kafka holds the orders", importance=9)
    weak = write(alice, "Kafka needs three brokers", importance=4)
    neighbour, distant = write_all(alice, "Lunch is at noon", "Sam prefers tabs")
    link(alice, strong, weak)
    link(alice, neighbour, strong)
    link(alice, weak, neighbour)
    link(alice, neighbour, distant)
    expected = {strong: 0.9 + 0.3 * 0.4, weak: 0.4 + 0.3 * 0.9, neighbour: 0.3 * 0.9}
    assert scores(alice, "Kafka", wi=1, wr=0, wrel=0) == approx(expected)


def test_recall_gives_twenty_results_unless_asked_for_another_number(alice):
    write_all(alice, *(f"Kafka topic {n}" for n in range(22)))
    ranked = [each["score"] for each in recall(alice, "Kafka")]
    assert ranked == sorted(ranked, reverse=True)
    for limit, count in [("", 20), (0, 20), ("many", 20), (3, 3), (1000, 22)]:
        assert len(recall(alice, "Kafka", limit=limit)) == count
