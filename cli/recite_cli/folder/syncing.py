"""Sends what has changed in a folder, and erases what has gone."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from recite.api.fields import MAX_NAME_BYTES
from recite.api.v1.sources import Ingest
from recite_cli import calls
from recite_cli.api import Api, Refused
from recite_cli.display.text import counted, printable
from recite_cli.files import Unsendable, read_document
from recite_cli.folder.listing import Listing
from recite_cli.folder.report import Outcome, Report
from recite_cli.folder.stored import FOLDER_KEY, Stored, default_name, folder_of
from recite_cli.transfer.checking import explain
from recite_client.polling import UNFINISHED

# Enough to keep the worker busy between polls, and little to leave behind at Ctrl-C.
MOST_IN_FLIGHT = 8
# These would meet every other file too.
STOPS_THE_SYNC = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)


@dataclass(frozen=True)
class Choices:
    name: str | None
    peer: str | None
    """Whose private sources the documents are. None for shared ones."""
    metadata: Mapping[str, str]
    dated_at: str | None
    prune: bool
    force: bool
    timeout: int
    """For each document."""


class Sync:
    """Making one only reads, so a refusal to prune changes nothing."""

    def __init__(self, api: Api, root: Path, listing: Listing, choices: Choices) -> None:
        self._api, self._listing, self._choices = api, listing, choices
        self.report = Report(
            default_name(root) if choices.name is None else choices.name, failed=dict(listing.problems)
        )
        self._fields = _shared_fields(choices, self.report.folder)
        self._sources = api.client.sources
        listed = api.fetch(self._sources.list, peer=choices.peer, shared=choices.peer is None)
        self._stored = Stored(listed, self.report.folder)
        self._gone = self._stored.gone(listing)
        self._in_flight: deque[tuple[str, str, Outcome]] = deque()
        self.report.gone = list(self._gone)
        if choices.prune and not choices.force:
            self._check_pruning(root)
        if not listing.files:
            self.report.warnings.append(f"{root} holds no document to send.")
        if choices.prune and not choices.name:
            self.report.warnings += [
                f"Left alone: {counted(count, 'document')} from another folder of this name. "
                f"If that was this folder before it moved, add --folder {name}"
                for name, count in self._stored.namesakes(root, listing).items()
            ]

    @property
    def steps(self) -> int:
        return len(self._listing.files) + (len(self._gone) if self._choices.prune else 0)

    def run(self, tell: Callable[[str, Outcome], None]) -> None:
        """`tell` hears of each step. Erasing comes last, so a renamed file is always served under one name or both."""
        self._tell = tell
        for name, path in self._listing.files.items():
            self._attempt(name, self._send, path)
            self._settle(leaving=MOST_IN_FLIGHT - 1)
        self._settle(leaving=0)
        for name, versions in self._gone.items() if self._choices.prune else ():
            self._attempt(name, self._erase, versions)
        self.report.complete = True

    def _check_pruning(self, root: Path) -> None:
        gone, own = len(self._gone), len(self._stored.own())
        if gone and not self._listing.files:
            doubt = f"{root} holds no document"
        # The default name belongs to one path. A given one can be paired with the wrong folder.
        elif self._choices.name and 2 * gone > own:
            doubt = f"{root} lacks most of the documents of {self._choices.name}"
        else:
            return
        effect = f"--prune would erase {counted(gone, 'document')}"
        raise click.UsageError(printable(f"{doubt}, so {effect}. Nothing was changed. Add --force if you mean it."))

    def _attempt(self, name: str, step: Callable[..., None], *details: Any) -> None:
        try:
            step(name, *details)
        except Unsendable as cause:
            self._fail(name, f"It {cause}.")
        except Refused as refusal:
            if refusal.status in STOPS_THE_SYNC:
                raise
            self._fail(name, refusal.message)

    def _send(self, name: str, path: Path) -> None:
        data = read_document(str(path))
        serving, same = self._stored.serving(name), self._stored.same_as(name, data, self._choices.metadata)
        if same and same is serving:
            self._record(name, "unchanged")
            return
        # A source has the id of its job.
        job = same or self._add(name, data)
        self._in_flight.append((name, job["id"], "updated" if serving else "added"))

    def _add(self, name: str, data: bytes) -> Any:
        return self._api.fetch(self._sources.add_file, _cited_as(name), data, document_id=name, **self._fields)["job"]

    def _settle(self, leaving: int) -> None:
        while len(self._in_flight) > leaving:
            name, job_id, outcome = self._in_flight.popleft()
            self._attempt(name, self._await_version, job_id, outcome)

    def _await_version(self, name: str, job_id: str, outcome: Outcome) -> None:
        if job := self._succeeded(name, job_id):
            warnings = list(job["result"]["warnings"]) if job["result"] else []
            if (earlier := self._stored.serving(name)) and (other := folder_of(earlier)) != self.report.folder:
                warnings.append(f"It replaced the version from {f'the folder {other}' if other else 'an upload'}.")
            self.report.warnings += [f"{name}: {warning}" for warning in warnings]
            self._record(name, outcome)

    def _erase(self, name: str, versions: list[Any]) -> None:
        jobs = (self._api.fetch(self._sources.erase, each["id"])["job"] for each in versions)
        if all(self._succeeded(name, job["id"]) for job in jobs):
            self.report.gone.remove(name)
            self._record(name, "erased")

    def _succeeded(self, name: str, job_id: str) -> Any:
        """The job, or None once its failure is recorded. One that times out holds up all the jobs behind it."""
        job = self._api.wait_for_job(job_id, self._choices.timeout)
        if job["status"] in UNFINISHED:
            raise calls.StillRunning(printable(f"Timed out. The job for {name} is still {job['status']}."))
        if job["status"] == "succeeded":
            return job
        review = f" It is quarantined: review it at {self._api.url}/console" if job["status"] == "quarantined" else ""
        self._fail(name, job["failure"]["message"] + review)
        return None

    def _record(self, name: str, outcome: Outcome) -> None:
        getattr(self.report, outcome).append(name)
        self._tell(name, outcome)

    def _fail(self, name: str, cause: str) -> None:
        self.report.failed[name] = cause
        self._tell(name, "failed")


def _shared_fields(choices: Choices, folder: str) -> dict[str, Any]:
    """Checked here, since one that is wrong would fail every file and yet let the pruning go ahead."""
    if FOLDER_KEY in choices.metadata:
        raise click.UsageError(f"The metadata {FOLDER_KEY} is the folder's name. Set it with --folder.")
    if not folder.strip():
        raise click.UsageError("--folder needs a name.")
    metadata = {**choices.metadata, FOLDER_KEY: folder}
    try:
        Ingest.model_validate({"peerId": choices.peer, "datedAt": choices.dated_at, "metadata": metadata})
    except ValidationError as error:
        raise click.UsageError(printable(explain(error))) from None
    return {"peer": choices.peer, "dated_at": choices.dated_at, "metadata": metadata}


def _cited_as(document_id: str) -> str:
    """A file name has a lower limit than an id, so a deep path is cited by its end."""
    return document_id.encode()[-MAX_NAME_BYTES:].decode(errors="ignore")
