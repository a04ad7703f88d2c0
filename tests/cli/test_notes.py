import re

import pytest

pytestmark = pytest.mark.xdist_group("cli")

TERMINAL = {"TTY_COMPATIBLE": "1", "TERM": "xterm"}
MARKUP = "Deploy [bold red]now[/] :smile: [/oops] \x1b]0;title\x07\x1b[2J \x9b31m \u202eyadirF\r\n99  forged row"


def test_a_note_is_recalled_with_the_three_parts_of_its_score(recite):
    stored = recite("note", "We", "deploy on Fridays", "-i", 8, "-t", "Decision").stdout
    (found,) = recite.json("recall", "when do releases ship", "--no-touch")["results"]
    assert (found["content"], found["importance"], found["note_type"]) == ("We deploy on Fridays", 8, "decision")
    assert stored == f"Stored note {found['id']}.\n"
    assert "Already" in recite("note", "We deploy on Fridays", "-t", "decision").stdout

    header, row = recite("recall", "when do releases ship").stdout.splitlines()
    assert header.split() == ["Id", "Score", "Importance", "Recency", "Relevance", "Note"]
    assert row.split()[:5] == [str(found["id"]), f"{found['score']:.2f}", "0.80", "1.00", "1.00"]
    assert "No note" in recite.error("recall", "deploy", "-t", "skill", status=0)
    assert "More notes may match" in recite("recall", "deploy", "-n", 1).stderr


def test_links_are_made_and_a_skipped_one_is_named(recite, http):
    cause = recite.json("note", "The disk filled up")["id"]
    result = recite("note", "An outage", "--link", f"caused_by:{cause}", "--link", 987654321)
    (link,) = http.get(f"/mem/notes/{cause}").json()["links"]
    assert link["relationship"] == "caused_by" and "not linked to 987654321" in result.stderr
    assert "caused_by:12" in recite.error("note", "x", "--link", "twelve", status=2)


def test_a_pool_is_searched_only_when_named(recite):
    assert "Pool not found" in recite.error("note", "Flour comes on Monday", "--pool", "équipe 東")
    for text in ("Flour comes on Monday", "Ovens off at nine"):
        recite("note", text, "--pool", "équipe 東", "--create-pool")
    assert re.search("équipe 東 +Flour", recite("recall", "flour", "--pool", "équipe 東").stdout)
    assert recite.json("recall", "flour")["count"] == 0
    recite("note", "Flour is in the cellar", "--pool", "ops, east", "--create-pool")
    assert recite.json("recall", "flour", "--pool", "ops, east", "--pool", "équipe 東")["count"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_standard_input_is_read_however_it_was_saved(recite, encoding):
    assert recite.json("note", "-", input="Café\r\n  crème\r\n".encode(encoding))["note"]["content"] == "Café\n  crème"


def test_bad_text_is_refused_with_its_cause(recite, http):
    assert "empty" in recite.error("note", "-", input=" \n", status=2)
    assert "UTF-8" in recite.error("note", "-", input="Café".encode("latin-1"), status=2)
    assert "UTF-8" in recite.error("note", "Caf\udce9", status=2)
    assert "UTF-8" in recite.error("recall", "Caf\udce9", status=2)
    assert "recite ingest" in recite.error("note", "-", input="a" * 2**21, status=2)
    assert "too long" in recite.error("recall", "a" * 70_000, status=2)
    assert "100 KB" in recite.error("note", "a" * 200_000, "--json")
    assert http.get("/mem/stats").json()["notes"] == 0


@pytest.mark.parametrize("env", [{}, TERMINAL], ids=["piped", "terminal"])
def test_stored_text_is_only_ever_text(recite, env):
    recite("note", MARKUP)
    claim_id = recite.json("say", MARKUP, "--verbatim")["claim_ids"][0]
    for arguments in (["recall", "deploy"], ["claims"], ["claims", "show", claim_id], ["claims", "approve", claim_id]):
        shown = re.sub(r"\x1b\[[\d;]+m", "", recite(*arguments, COLUMNS="300", **env).stdout)
        assert r"[bold red]now[/] :smile: [/oops] \x1b]0;title\x07\x1b[2J \x9b31m \u202eyadirF 99" in shown
        assert all(line.isprintable() for line in shown.split("\n"))
    assert recite.json("recall", "deploy")["results"][0]["content"] == MARKUP
    assert recite("recall", "deploy", "--json").stdout.isascii()


def test_output_suits_where_it_goes(recite):
    text = "Deploy 東京 " + "and then some more " * 10 + "end"
    recite("note", text)
    assert recite("recall", "deploy").stdout.endswith(f"{text}\n")
    assert r"\u6771" in recite("recall", "deploy", charset="ascii").stdout
    assert "\x1b[" in recite("recall", "deploy", **TERMINAL).stdout
    for columns in (80, 30):
        shown = recite("recall", "deploy", COLUMNS=str(columns), NO_COLOR="1", **TERMINAL).stdout
        assert "\x1b" not in shown and max(map(len, shown.splitlines())) <= columns
        assert text in " ".join(shown.split()) and "Relevance" in shown

    recite("note", "Rollback " * 1000)
    assert "8,200 more characters" in recite("recall", "rollback").stdout
