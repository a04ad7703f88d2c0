"""Each step says what it saw, or raises. None writes outside the trial's own names."""

import base64
from typing import Any

from recite_cli.check.causes import FIXES, LOGS, Fault, require_success
from recite_cli.check.trial import NOTE_MARK, READ, WRITE, LeftOut, Trial
from recite_cli.display.text import counted
from recite_client import NotFound
from recite_client.calls import given
from recite_client.resources.turns import HELD_SECONDS

# What is searched for never holds the random name, which would sway the models that judge relevance.
SAID, QUESTION, ANSWER = "I live in Lisbon.", "Where do I live?", "Lisbon"
DOCUMENT, DOCUMENT_QUESTION = "The library opens at nine o'clock.", "When does the library open?"
NOTE = "The backups run every night."
MCP_VERSION = "2025-06-18"
NOT_FOUND_AGAIN = f"It was stored, so the fault is in search. {LOGS}"


def connect(trial: Trial) -> str:
    key = trial.client.access().credential
    trial.scopes, trial.bound_peer = key.scopes, key.peer_id
    bound = f", bound to the peer {key.peer_id}" if key.peer_id else ""
    return f"{trial.client.url}, as {key.agent} of the account {key.account}{bound}."


def note(trial: Trial) -> str:
    if trial.bound_peer:
        raise LeftOut("A bound key has no notes.")
    # Without reading, a note whose reply was lost could not be found and deleted.
    trial.require(READ, WRITE)
    mark = {NOTE_MARK: trial.name}
    with trial.interrupts.held():
        trial.made.add("note")
        trial.note_id = trial.client.notes.add(f"{NOTE} ({trial.name})", metadata=mark).id
    found = trial.client.notes.recall(NOTE, metadata=mark, touch=False)
    if trial.note_id not in [each.id for each in found.results]:
        raise Fault("The note was not recalled.", NOT_FOUND_AGAIN)
    return "A note was stored and recalled."


def write(trial: Trial) -> str:
    if trial.bound_peer:
        raise LeftOut("A bound key can write only to its peer's real memory.")
    trial.require(WRITE)
    with trial.interrupts.held():
        trial.made |= {"session", "peer"}
        # A key that cannot poll waits here, or else its erasure would fail the job.
        receipt = trial.client.record(trial.name, SAID, session=trial.name, wait=READ not in trial.scopes)
        trial.event_id = receipt.event_id
        trial.open_events.add(receipt.event_id)
    if event := receipt.event:
        require_success(f"Event {event.event_id}", event.status, event.error, HELD_SECONDS)
        trial.open_events.remove(event.event_id)
    return f"A message was accepted for the peer {trial.name}."


def derive(trial: Trial) -> str:
    if trial.event_id is None:
        raise LeftOut("No message was written.")
    trial.require(READ)
    event = trial.client.events.wait(trial.event_id, trial.seconds)
    require_success(f"Event {event.event_id}", event.status, event.error, trial.seconds)
    trial.open_events.remove(event.event_id)
    trial.derived = True
    if not event.claim_ids:
        fix = "Check that the server has its reader (RECITE_READER, RECITE_MODELS), or a more capable language model."
        raise Fault(" ".join([f'No claim came of "{SAID}"', *event.warnings]), fix)
    return " ".join([f"The worker derived {counted(len(event.claim_ids), 'claim')}.", *event.warnings])


def ask(trial: Trial) -> str:
    trial.require(READ)
    if trial.derived:
        answer = trial.client.ask(trial.name, QUESTION)
        if not any(ANSWER in block.text for block in answer.blocks):
            raise Fault(f"The answer ({answer.status}) lacks what was written.", NOT_FOUND_AGAIN)
        return f"The answer ({answer.status}) has what was written."
    try:
        trial.client.ask(trial.bound_peer or trial.name, QUESTION)
    except NotFound as error:
        if error.code is None or error.reason:
            raise
    return "The route answers. With nothing derived, its answer was not checked."


def ingest(trial: Trial) -> str:
    trial.require("ingest")
    filename, data = f"{trial.name}.txt", DOCUMENT.encode()
    # A private source makes its peer, which only memory.write can erase, and a shared one would be in others' answers.
    if trial.bound_peer or WRITE not in trial.scopes or trial.stalled:
        file = {"filename": filename, "contentBase64": base64.b64encode(data).decode(), "dryRun": True}
        trial.client.request("POST", "/v1/ingest/file", json=file | given(peerId=trial.bound_peer))
        why = "the worker is stalled" if trial.stalled else "this key cannot keep one apart from real memory"
        return f"A dry run was answered. No document was stored, since {why}."
    with trial.interrupts.held():
        trial.made.add("peer")
        job = trial.client.sources.add_file(filename, data, peer=trial.name).job
        trial.open_events.add(job.id)
    job = trial.client.jobs.wait(job.id, trial.seconds)
    require_success(f"Job {job.id}", job.status, job.failure, trial.seconds)
    trial.open_events.remove(job.id)
    trial.source_id = job.source_id
    return "The worker read a private document."


def query(trial: Trial) -> str:
    trial.require("query")
    if trial.source_id is None:
        trial.client.query(DOCUMENT_QUESTION)
        return "The route answers. With no document stored, its answer was not checked."
    result = trial.client.query(DOCUMENT_QUESTION, peers=[trial.name])
    if trial.source_id not in [each.source_id for each in result.citations]:
        raise Fault(f"The result ({result.coverage}) does not cite the document.", NOT_FOUND_AGAIN)
    return "The result cites the document."


def mcp(trial: Trial) -> str:
    client = {"name": "recite-check", "version": "1"}
    _rpc(trial, "initialize", protocolVersion=MCP_VERSION, capabilities={}, clientInfo=client)
    tools = counted(len(_rpc(trial, "tools/list").get("tools", [])), "tool")
    if not trial.derived:
        return f"It lists {tools}. With nothing derived, none was called."
    result = _rpc(trial, "tools/call", name="ask", arguments={"peer_id": trial.name, "query": QUESTION})
    text = " ".join(each.get("text", "") for each in result.get("content", []))
    if result.get("isError"):
        raise Fault(f"The tool ask failed: {text}", FIXES["internal_error"])
    if ANSWER not in text:
        raise Fault("The answer of the tool ask lacks what was written.", NOT_FOUND_AGAIN)
    return f"It lists {tools}, and ask has what was written."


def _rpc(trial: Trial, method: str, **params: Any) -> dict[str, Any]:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": MCP_VERSION}
    match trial.client.request("POST", "/mcp", json=request, headers=headers):
        case {"result": dict(result)}:
            return result
        case {"error": {"message": str(message)}}:
            raise Fault(f"{method} failed: {message}", LOGS)
        case _:
            raise Fault(f"The reply to {method} is not MCP.", "Check that no proxy answers for /mcp.")
