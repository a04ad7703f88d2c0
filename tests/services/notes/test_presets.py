import pytest
from pytest import approx

from tests.services.notes.calls import create_pool, ids, ok, recall, refused, scores, write, write_all

QUESTION = "How many people live in Berlin?"
ECHO = "Many people would love to live in Berlin"
ANSWER = "Berlin has a population of 3.5 million registered inhabitants"


@pytest.mark.parametrize("pool", [None, "cities"])
def test_accuracy_favours_the_answer_over_an_echo_of_the_question(alice, pool):
    create_pool(alice, "cities")
    answer, echo = (write(alice, text, pool) for text in (ANSWER, ECHO))

    def lead(**params):
        found = scores(alice, QUESTION, pool=pool, **params)
        return found[answer] - found[echo]

    assert lead() == approx(lead(preset="efficient"), abs=1e-4)
    assert lead(preset="accuracy") > lead() + 0.03


def test_a_reranked_score_is_still_the_sum_of_its_parts_beyond_the_candidates_too(alice):
    write_all(alice, ANSWER, *(f"Berlin district {n} is where people live" for n in range(35)))
    results = recall(alice, QUESTION, preset="accuracy", explain=True, limit=100, wi=0.2, wr=0.1, wrel=0.7)
    assert len(results) == 36
    for result in results:
        parts = result["explain"]
        assert result["score"] == approx(0.2 * parts["importance"] + 0.1 * parts["recency"] + 0.7 * parts["relevance"])
        assert 0 < parts["relevance"] <= 1
    assert results[0]["explain"]["relevance"] == 1


def test_accuracy_reads_the_part_of_a_long_note_that_matters(alice):
    chatter = "We went over the seating plan and the budget once more. " * 40
    long, _ = write_all(alice, f"{chatter}The staging database listens on port 6543. {chatter}", "Staging is slow")
    assert ids(recall(alice, "Which port does the staging database listen on?", preset="accuracy"))[0] == long


def test_text_that_the_reranker_cannot_read_keeps_its_rank(alice):
    write_all(alice, "我们使用Redis作为缓存", "缓存每小时过期一次，之后重新加载", "Redis用于保存会话和排行榜的数据")
    for q in ["缓存", "Redis"]:
        assert len(scores(alice, q)) == 2
        assert scores(alice, q, preset="accuracy") == approx(scores(alice, q), abs=1e-4)


def test_accuracy_finds_nothing_off_topic_or_in_an_empty_store(alice):
    assert recall(alice, QUESTION, preset="accuracy") == []
    write(alice, ANSWER)
    assert recall(alice, "quantum chromodynamics", preset="accuracy") == []


def test_accuracy_without_models_recalls_by_keyword_and_says_so(deployment):
    client = deployment.instance(RECITE_EMBEDDER="none").client("alice-key")
    note = write(client, ANSWER)
    reply = ok(client.get("/mem/recall", params={"q": "Berlin", "preset": "accuracy"}))
    assert ids(reply["results"]) == [note]
    assert "RECITE_EMBEDDER=none" in reply["warnings"][0]


def test_an_unknown_preset_is_refused(alice):
    refused(alice.get("/mem/recall", params={"q": "Berlin", "preset": "best"}), 400, "preset")
