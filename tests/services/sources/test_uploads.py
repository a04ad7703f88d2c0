"""A file stays in the store only while someone may still ingest it."""

import pytest

from recite.domain.errors import Forbidden
from recite_local.folder_blobs import FolderBlobs
from tests.services.calls import invalid
from tests.services.notes.calls import ok
from tests.services.sources.test_sources import finished, send
from tests.stored import stored_bytes, stored_keys

FILE = b"The zebrafinch kiln fires at 1260 degrees."


def start(client):
    return ok(client.post("/v1/ingest/uploads", json={"filename": "kiln.txt"}))


def post(deployment, upload):
    """As the local server takes a form, or as S3 does, which checks only its signature."""
    if isinstance(deployment.blobs, FolderBlobs):
        deployment.blobs.receive(upload["fields"], FILE)
    else:
        deployment.blobs.put(upload["fields"]["key"], FILE)


def ingest(client, upload):
    return send(client, filename="kiln.txt", contentBase64=None, uploadId=upload["uploadId"])


def sweep_after(deployment, **duration):
    deployment.clock.advance(**duration)
    deployment.sweep()


@pytest.mark.parametrize("erased", ["source", "account"])
def test_a_form_does_not_bring_back_what_was_erased(deployment, alice, admin, erased):
    upload = start(alice)
    post(deployment, upload)
    if erased == "source":
        source = finished(alice, ingest(alice, upload))["sourceId"]
        finished(alice, alice.delete(f"/v1/sources/{source}"))
    else:
        ok(admin.delete("/admin/accounts/default"), 202)
    if isinstance(deployment.blobs, FolderBlobs):
        with pytest.raises(Forbidden, match="ingested or erased"):
            post(deployment, upload)
    else:
        sweep_after(deployment, minutes=14)
        post(deployment, upload)
        sweep_after(deployment, minutes=7)
    assert b"zebrafinch" not in stored_bytes(deployment)


def test_an_upload_waits_a_day_to_be_ingested_and_then_leaves_nothing(deployment, alice):
    late, never = start(alice), start(alice)
    invalid(ingest(alice, late), "uploadId")
    for upload in (late, late, never):
        post(deployment, upload)
    sweep_after(deployment, hours=23)
    job = finished(alice, ingest(alice, late))
    sweep_after(deployment, hours=2)
    invalid(ingest(alice, never), "uploadId")
    assert ok(alice.get(f"/v1/sources/{job['sourceId']}"))["text"].strip() == FILE.decode()
    assert not [key for key in (*deployment.blobs.under(""), *map(str, stored_keys(deployment))) if "uploads" in key]
