import pytest

from tests.cli.test_ingest import QUESTION, TEXT

pytestmark = pytest.mark.xdist_group("cli")


def test_a_shared_document_is_replaced_filtered_and_erased(recite):
    for text in (TEXT.replace("Monday", "Friday"), TEXT):
        recite("ingest", "-", "--no-attach", "--document-id", "rules", "--meta", "site=north", input=text)
    recite("ask", QUESTION, status=4)
    assert [block["text"] for block in recite.json("ask", QUESTION, "--shared")["blocks"]] == [TEXT]
    recite("ask", QUESTION, "--meta", "site=north")
    recite("ask", QUESTION, "--meta", "site=south", status=4)
    [row] = recite("sources").stdout.splitlines()[1:]
    assert "succeeded" in row and row.endswith("rules  (site=north)")
    recite("sources", "erase", row.split()[0])
    assert "No source" in recite("sources").stderr


def test_a_private_document_is_sent_again_with_the_same_output(recite):
    arguments = ("ingest", "-", "--private", "--peer", "ana", "--document-id", "rules")
    first = recite(*arguments, input=TEXT).stdout
    assert "ana alone" in first and recite(*arguments, input=TEXT).stdout == first
    recite("ask", QUESTION, "--peer", "ana")
    recite("ask", QUESTION, "--peer", "ben", "--shared", status=4)
    assert "404" in recite.error("export", "--peer", "nobody")


def test_a_citation_shows_its_file_and_page(listener):
    cited = {"source_label": "x", "filename": "a\x1b.pdf", "page": 7, "said_at": None, "excerpt": TEXT}
    cited |= {"message_id": None, "source_id": "s1", "char_offset_start": 0, "char_offset_end": 9}
    block = {"claim_id": None, "authority": "source_evidence", "speaker": None, "text": TEXT, "citations": [cited]}
    listener.reply(200, {"status": "ready", "blocks": [block], "conflicts": [], "warnings": []})
    assert "from a\\x1b.pdf, page 7, s1" in listener.recite("ask", QUESTION).stdout


def test_peers_are_listed_by_prefix_and_erased(recite, http):
    for peer in ("ana", "anil", "ben"):
        http.post("/v1/workspaces/default/peers", json={"id": peer}).raise_for_status()
    page = recite("peers", "--prefix", "an", "--limit", 1)
    assert page.stdout.split()[-1] == "ana" and "1 more" in page.stderr
    recite("peers", "erase", "ana")
    assert [each["id"] for each in recite.json("peers")["items"]] == ["anil", "ben"]


def test_a_retention_is_set_listed_and_lifted(recite, account):
    assert "90 days" in recite("accounts", "retain", account, 90).stdout
    assert "retention_days" in recite.error("accounts", "retain", account, 0)
    assert "number of days" in recite.error("accounts", "retain", account, "3m", status=2)
    assert [account, "90", "days"] in [row.split() for row in recite("accounts").stdout.splitlines()]
    recite("accounts", "retain", account, "forever")
    assert {"account": account, "retention_days": None} in recite.json("accounts")["items"]


def test_the_default_peer_is_the_one_that_the_key_is_bound_to(recite, account, tmp_path):
    key = recite("keys", "issue", "app", "--account", account, "--peer", "ana").stdout.strip()
    assert "Recorded for me" in recite("say", "I live in Lima.").stdout
    recite.env["RECITE_API_KEY"] = key
    assert "Recorded for ana" in recite("say", "I live in Porto.").stdout
    for command in (["ask", "Where do I live?"], ["profile"], ["claims"]):
        shown = recite(*command).stdout
        assert "Porto" in shown and "Lima" not in shown
    assert "the peer ana alone" in recite("ingest", "-", "--private", input=TEXT).stdout
    (tmp_path / "a.md").write_text("Ana's notes.")
    recite("ingest", tmp_path, "--private")
    assert [each["peerId"] for each in recite.json("sources")["sources"]] == ["ana", "ana"]
    assert "404" in recite.error("profile", "--peer", "me")
    assert "404" in recite.error("profile", RECITE_PEER="me")
    assert "404" in recite.error("claims", "me")
