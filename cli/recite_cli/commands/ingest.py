import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from recite_cli.commands.options import json_option, metadata_option, peer_option, print_json, timeout_option
from recite_cli.display.text import counted, printable

if TYPE_CHECKING:
    from recite_cli.api import Api

# A source becomes a peer's evidence by being named in a message. This one has no words for a question to match.
ATTACHING_SESSION = "attachments"
ATTACHING_MESSAGE = {"role": "system", "content": "📎"}
FOR_ONE_DOCUMENT = ("name", "document_id")
FOR_A_FOLDER = ("prune", "force", "folder", "exclude", "no_ignore")


@click.command(short_help="Add a document, or keep a folder in step.")
@click.argument("source", metavar="FILE|URL|DIR", type=click.Path(readable=False, allow_dash=True))
@peer_option
@click.option("--private", is_flag=True, help="Make it evidence for the peer alone, and erase it with the peer.")
@click.option("--no-attach", is_flag=True, help="Do not make it evidence for the peer.")
@click.option("--name", help="The file name to cite, whose ending gives the format. stdin.txt for standard input.")
@click.option("--document-id", metavar="ID", help="Replace the earlier source that has this id.")
@metadata_option("Metadata that questions can filter by. Repeatable.")
@click.option("--at", metavar="TIME", help="The document's date. Now by default.")
@click.option("--prune", is_flag=True, help="Erase what DIR sent earlier and no longer holds.")
@click.option("--force", is_flag=True, help="Prune even if DIR is empty, or seems to be the wrong one.")
@click.option("--folder", metavar="NAME", help="Name DIR, to prune from any path or machine. By default its path does.")
@click.option("--exclude", metavar="GLOB", multiple=True, help="Neither send nor prune these names or paths.")
@click.option("--no-ignore", is_flag=True, help="Also send the files that git ignores.")
@timeout_option
@json_option
def ingest(source: str, **options: Any) -> None:
    """Add a document, so that `recite ask` can cite it, or keep a folder's documents in step.

    It takes text, logs, Markdown, HTML, PDF, DOCX, CSV, TSV or JSON of up to 50 MB. FILE is - for standard input.
    Exits with 5 if a document cannot be read or is quarantined, and 6 if the wait times out.

    In DIR, a file's relative path is its document id. Unchanged files, and those that git ignores, are skipped.
    The documents are attached to no peer: `recite ask --shared` searches them.
    """
    is_folder = source != "-" and os.path.isdir(source)
    for name in FOR_ONE_DOCUMENT if is_folder else FOR_A_FOLDER:
        if options.pop(name):
            flag, path = f"--{name.replace('_', '-')}", printable(source)
            rule = f"one document, and {path} is a folder" if is_folder else f"a folder, and there is no folder {path}"
            raise click.UsageError(f"{flag} goes with {rule}.")
    (_ingest_folder if is_folder else _ingest_one)(source, **options)


def _ingest_one(
    source: str,
    peer: str,
    private: bool,
    no_attach: bool,
    name: str | None,
    document_id: str | None,
    metadata: dict[str, str],
    at: str | None,
    timeout: int,
    as_json: bool,
) -> None:
    from recite_cli import calls
    from recite_cli.api import Api, segment
    from recite_cli.display import screen

    api, attaches = Api.from_env(), not (no_attach or private)
    if attaches or private:
        segment(peer)
    peer = calls.own_peer(api, peer) if private else peer
    fields = {"document_id": document_id, "peer": peer if private else None, "metadata": metadata or None}
    reply = _submit(api, source, name, dated_at=at, **fields)
    with calls.already(f"The document was accepted as job {reply['job']['id']}, but its outcome is unknown."):
        job = api.wait_for_job(reply["job"]["id"], timeout)
    if as_json:
        print_json(reply | {"job": job})
    if attaches and job["status"] not in ("succeeded", "failed"):
        screen.remark(f"Once the job has succeeded, `recite say --source {job['sourceId']}` makes it evidence.")
    calls.require_success(api, f"Job {job['id']}", job["status"], job["failure"])
    if not as_json:
        title, passages = job["request"]["source"]["title"], job["result"]["records"]["sourceExcerpts"]
        screen.line(f"Ingested {title} as source {job['sourceId']}, in {counted(passages, 'passage')}.")
        screen.warn(job["result"]["warnings"])
    if attaches:
        with calls.already(f"The source is ingested, but attaching it to {peer} did not finish."):
            peer = calls.own_peer(api, peer)
            receipt = calls.record(api, peer, ATTACHING_SESSION, ATTACHING_MESSAGE, source_ids=[job["sourceId"]])
            event = api.wait_for_event(receipt["event_id"], timeout)
            calls.require_success(api, f"Event {event['event_id']}", event["status"], event["error"])
    if (attaches or private) and not as_json:
        screen.line(f"It is evidence for the peer {peer}{' alone' if private else ''}.")


def _submit(api: "Api", source: str, name: str | None, **fields: Any) -> Any:
    from recite_cli.files import Unsendable, read_document

    if "://" in source:
        if name:
            raise click.UsageError("--name goes with a file. A URL is cited as it is.")
        return api.fetch(api.client.sources.add_url, source, **fields)
    label = "Standard input" if source == "-" else printable(source)
    try:
        data = read_document(source)
    except Unsendable as cause:
        if isinstance(cause.__cause__, FileNotFoundError):
            raise click.UsageError(f"There is no file {label}. A URL starts with https:// or http://.") from None
        raise click.UsageError(f"{label} {cause}.") from None
    filename = name or ("stdin.txt" if source == "-" else click.format_filename(source, shorten=True))
    return api.fetch(api.client.sources.add_file, filename, data, **fields)


def _ingest_folder(
    source: str,
    peer: str,
    private: bool,
    no_attach: bool,
    metadata: dict[str, str],
    at: str | None,
    prune: bool,
    force: bool,
    folder: str | None,
    exclude: tuple[str, ...],
    no_ignore: bool,
    timeout: int,
    as_json: bool,
) -> None:
    from recite_cli import calls
    from recite_cli.api import Api
    from recite_cli.display import screen
    from recite_cli.folder.listing import list_folder
    from recite_cli.folder.showing import progress, show_report
    from recite_cli.folder.syncing import Choices, Sync

    if not private and click.get_current_context().get_parameter_source("peer") is ParameterSource.COMMANDLINE:
        raise click.UsageError("A folder is shared with every peer. Add --private to keep it for this one.")
    api, root = Api.from_env(), Path(source).resolve()
    choices = Choices(folder, calls.own_peer(api, peer) if private else None, metadata, at, prune, force, timeout)
    sync = Sync(api, root, list_folder(root, exclude, use_git=not no_ignore), choices)
    report = sync.report
    try:
        with progress(sync.steps, quiet=as_json) as tell:
            sync.run(tell)
    finally:
        if as_json:
            print_json(asdict(report))
        else:
            show_report(report)
        if not report.complete:
            screen.remark("Stopped before the end. Run it again to go on from here.")
    if report.failed:
        raise calls.DidNotSucceed(f"{counted(len(report.failed), 'file')} failed. --exclude leaves a file out.")
