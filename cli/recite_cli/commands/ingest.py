import base64
import uuid
from typing import TYPE_CHECKING, Any

import click

from recite_cli.commands.options import json_option, peer_option, print_json, read_bytes, timeout_option
from recite_cli.display.text import counted, printable

if TYPE_CHECKING:
    from recite_cli.api import Api

# A source becomes a peer's evidence by being named in a message. This one has no words for a question to match.
ATTACHING_SESSION = "attachments"
ATTACHING_MESSAGE = {"role": "system", "content": "📎"}


@click.command()
@click.argument("source", metavar="FILE|URL", type=click.Path(readable=False, allow_dash=True))
@peer_option
@click.option("--no-attach", is_flag=True, help="Do not make it evidence for the peer.")
@click.option("--name", help="The file name to cite, whose ending gives the format. stdin.txt for standard input.")
@click.option("--at", metavar="TIME", help="The document's date. Now by default.")
@timeout_option
@json_option
def ingest(
    source: str, peer: str, no_attach: bool, name: str | None, at: str | None, timeout: int, as_json: bool
) -> None:
    """Add a document, so that `recite ask` can cite it.

    It takes text, logs, Markdown, HTML, PDF, DOCX, CSV, TSV or JSON of up to 50 MB. FILE is - for standard input.
    Exits with 5 if the document cannot be read or is quarantined, and 6 if the wait times out.
    """
    from recite_cli import calls
    from recite_cli.api import Api, segment
    from recite_cli.display import screen

    api = Api.from_env()
    if not no_attach:
        segment(peer)
    route, body = _describe(api, source, name)
    body |= calls.given(dryRun=False, idempotencyKey=str(uuid.uuid4()), datedAt=at)
    reply = api.call("POST", f"/v1/ingest/{route}", expect="job", json=body)
    with calls.already(f"The document was accepted as job {reply['job']['id']}, but its outcome is unknown."):
        job = api.wait_for_job(reply["job"]["id"], timeout)
    if as_json:
        print_json(reply | {"job": job})
    if not no_attach and job["status"] not in ("succeeded", "failed"):
        screen.remark(f"Once the job has succeeded, `recite say --source {job['sourceId']}` makes it evidence.")
    calls.require_success(api, f"Job {job['id']}", job["status"], job["failure"])
    if not as_json:
        title, passages = job["request"]["source"]["title"], job["result"]["records"]["sourceExcerpts"]
        screen.line(f"Ingested {title} as source {job['sourceId']}, in {counted(passages, 'passage')}.")
        screen.warn(job["result"]["warnings"])
    if not no_attach:
        with calls.already(f"The source is ingested, but attaching it to {peer} did not finish."):
            receipt = calls.record(api, peer, ATTACHING_SESSION, ATTACHING_MESSAGE, source_ids=[job["sourceId"]])
            event = api.wait_for_event(receipt["event_id"], timeout)
            calls.require_success(api, f"Event {event['event_id']}", event["status"], event["error"])
        if not as_json:
            screen.line(f"It is evidence for the peer {peer}.")


def _describe(api: "Api", source: str, name: str | None) -> tuple[str, dict[str, Any]]:
    """The route for `source`, and the fields that name it. A large file is uploaded first."""
    from recite.api.v1.sources import MAX_INLINE_BYTES, MAX_UPLOAD_BYTES

    if "://" in source:
        if name:
            raise click.UsageError("--name goes with a file. A URL is cited as it is.")
        return "url", {"url": source}
    data = _read(source, MAX_UPLOAD_BYTES)
    filename = name or ("stdin.txt" if source == "-" else click.format_filename(source, shorten=True))
    if len(data) <= MAX_INLINE_BYTES:
        return "file", {"filename": filename, "contentBase64": base64.b64encode(data).decode()}
    form = api.call("POST", "/v1/ingest/uploads", expect="uploadId", json={"filename": filename})
    api.upload(form, data)
    return "file", {"filename": filename, "uploadId": form["uploadId"]}


def _read(source: str, most_bytes: int) -> bytes:
    label = "Standard input" if source == "-" else printable(source)
    try:
        data = read_bytes(source, most_bytes + 1)
    except FileNotFoundError:
        raise click.UsageError(f"There is no file {label}. A URL starts with https:// or http://.") from None
    except OSError as error:
        raise click.UsageError(f"{label} cannot be read: {error.strerror}.") from None
    if not data:
        raise click.UsageError(f"{label} is empty.")
    if len(data) > most_bytes:
        raise click.UsageError(f"{label} is over the limit of {most_bytes // 2**20} MB.")
    return data
