"""Documents keep their ids, peers, metadata and pages through an export."""

from tests.documents import pdf
from tests.services.calls import Peer
from tests.services.sources.calls import found, kiln, listed, quoted, store
from tests.services.sources.test_sources import KILN


def test_documents_come_back_whole_and_an_old_export_reverts_none(laptop, recite, exported, tmp_path):
    before, after = (laptop().client("alice-key") for _ in range(2))
    first = store(before, kiln(1000), documentId="kiln")
    Peer(before, "sam").say("Here is the manual.", source_ids=[first["id"]], infer=False)
    store(before, pdf([[], [kiln(1100)]]), filename="kiln.pdf", documentId="kiln", metadata={"lang": "en"})
    store(before, kiln(1200), documentId="kiln", peerId="kim")
    recite(before, "export", file := tmp_path / "memory.jsonl")
    recite(after, "import", file)
    assert (listed(after), exported(after)) == (listed(before), exported(before))
    cited = Peer(after, "sam").ask(KILN)["citations"][0]
    assert (cited["excerpt"], cited["page"], cited["metadata"]) == (kiln(1100), 2, {"lang": "en"})
    assert (found(after), found(after, peer_ids=["kim"])) == ([kiln(1100)], [kiln(1200)])

    store(after, kiln(1300), documentId="kiln")
    recite(after, "import", file)
    assert found(after) == quoted(Peer(after, "sam").ask(KILN)) == [kiln(1300)]
