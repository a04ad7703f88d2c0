"""Erases what the check made, whichever step it ended at."""

from collections.abc import Callable
from contextlib import suppress

from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_fixed

from recite_cli.check.causes import require_success
from recite_cli.check.trial import NOTE_MARK, READ, LeftOut, Trial
from recite_client import Conflict, NotFound, RateLimited, ReciteError, ServerError, Unreachable
from recite_client.calls import WORKSPACE

TRIES = 3
PAUSE_SECONDS = 1


def erase(trial: Trial) -> str:
    """What stays in `trial.made` may be left. An erasure that was accepted is not: the server will finish it."""
    if not trial.made:
        raise LeftOut("Nothing was made.")
    with trial.interrupts.held():
        events = _start(trial)
    if trial.stalled:
        return "The erasure was accepted. It will finish when the worker runs."
    if READ not in trial.scopes:
        _discard_failures(trial)
        return f"The erasure was accepted. Without {READ}, its end was not checked."
    for kind, event_id in events.items():
        event = trial.client.events.wait(event_id, trial.seconds)
        require_success(f"The erasure of the {kind} (event {event_id})", event.status, event.error, trial.seconds)
    _discard_failures(trial)
    return "All that the check made is gone."


def leftovers(trial: Trial) -> list[str]:
    """How to remove by hand what may be left."""
    note = trial.note_id or f"ID, for the note whose metadata has {NOTE_MARK}={trial.name}"
    ways = {
        "note": f"DELETE /mem/notes/{note}",
        "session": f"DELETE {WORKSPACE}/sessions/{trial.name}",
        "peer": f"recite peers erase {trial.name}",
    }
    failed = [f"DELETE {WORKSPACE}/events/{each}, once it has failed" for each in sorted(trial.open_events)]
    return [*(way for kind, way in ways.items() if kind in trial.made), *failed]


def _start(trial: Trial) -> dict[str, str]:
    """The event of each erasure that needs the worker. One that is refused does not keep the others from starting."""
    removals: dict[str, Callable[[], str | None]] = {
        "note": lambda: _delete_note(trial),
        "session": lambda: trial.client.sessions.erase(trial.name).event_id,
        "peer": lambda: trial.client.peers.erase(trial.name).event_id,
    }
    passing = retry_if_exception_type((RateLimited, ServerError, Unreachable))
    insisting = retry(retry=passing, stop=stop_after_attempt(TRIES), wait=wait_fixed(PAUSE_SECONDS), reraise=True)
    events, failures = {}, []
    for kind in [each for each in removals if each in trial.made]:
        try:
            with suppress(NotFound):
                if event_id := insisting(removals[kind])():
                    events[kind] = event_id
            trial.made.remove(kind)
        except ReciteError as error:
            failures.append(error)
    if failures:
        raise failures[0]
    return events


def _discard_failures(trial: Trial) -> None:
    """A peer's jobs run in order, so these have ended once its erasure has. One that succeeded is a conflict."""
    for event_id in sorted(trial.open_events):
        with suppress(Conflict, NotFound):
            trial.client.events.discard(event_id)
        trial.open_events.remove(event_id)


def _delete_note(trial: Trial) -> None:
    notes = trial.client.notes
    for each in (
        [trial.note_id] if trial.note_id else [note.id for note in notes.list(metadata={NOTE_MARK: trial.name})]
    ):
        notes.delete(each)
