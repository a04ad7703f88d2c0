"""What the hook does for each event."""

import os
from http import HTTPStatus
from pathlib import Path

import click

from recite_cli.hook.events import Event
from recite_cli.hook.framing import framed
from recite_cli.hook.labels import as_label, project_name
from recite_cli.hook.memory import Memory, Refused
from recite_cli.hook.messages import as_messages, as_query, digest, first_write
from recite_cli.hook.outbox import Outbox, discard_old_outboxes
from recite_cli.hook.prompts import typed_words
from recite_cli.hook.streams import report
from recite_cli.hook.transcript import Turn, last_turn


def handle(event: Event, peer: str | None) -> str | None:
    """The reply, if there is one to give."""
    memory = _memory(event, peer)
    if event.hook_event_name == "SessionStart":
        discard_old_outboxes()
        return framed(event.hook_event_name, memory.profile())
    session = as_label(event.session_id)
    outbox = Outbox(digest(memory.url, memory.key, memory.peer, session))
    if event.hook_event_name == "Stop":
        _end_turn(event, outbox)
        _send(memory, session, outbox)
        return None
    prompt = typed_words(event.prompt)
    _begin_turn(event, prompt, outbox)
    if not prompt:
        return None
    if (query := as_query(prompt)) != prompt:
        report("The prompt is long, so only its start and end are searched for. All of it is recorded.")
    return framed(event.hook_event_name, memory.ask(query, session))


def _memory(event: Event, peer: str | None) -> Memory:
    if peer is None:
        # The project comes first, since `cwd` follows the agent into other repositories.
        folders = [Path(each) for each in (os.environ.get("CLAUDE_PROJECT_DIR"), event.cwd) if each]
        return Memory(project_name(folders or [Path.cwd()]), chosen=False)
    if as_label(peer) != peer:
        raise click.ClickException(f"{peer!r:.80} cannot be a peer, which is 1 to 256 bytes without / ? # or %.")
    return Memory(peer, chosen=True)


def _begin_turn(event: Event, prompt: str, outbox: Outbox) -> None:
    is_open = bool(outbox.turn) and not outbox.answered
    if prompt and not (is_open and outbox.prompts[-1:] == [digest(prompt)]):
        _take_prompt(prompt, event.prompt_id or os.urandom(16).hex(), outbox)
    elif not is_open:
        outbox.turn, outbox.answered = "", False
    outbox.save()


def _take_prompt(prompt: str, turn: str, outbox: Outbox) -> None:
    outbox.turn, outbox.answered = turn, False
    outbox.prompts.append(digest(prompt))
    outbox.add(as_messages("user", prompt, turn))


def _end_turn(event: Event, outbox: Outbox) -> None:
    """The reply to a prompt of the tool's own is left out with it."""
    reply = event.last_assistant_message.strip()
    has_prompt = outbox.turn is not None and not outbox.answered
    written = Turn() if has_prompt and reply else _written_turn(event)
    reply = reply or written.reply
    turn = outbox.turn
    if not has_prompt:
        is_earlier = event.prompt_id and written.prompt_id not in ("", event.prompt_id)
        if is_earlier or not written.id:
            turn = (event.prompt_id or event.session_id) if turn is None else turn
        elif not written.prompt:
            turn = ""
        elif digest(written.prompt) not in outbox.prompts:
            turn = event.prompt_id or written.id
            outbox.add(as_messages("user", written.prompt, turn))
    if turn:
        outbox.add(as_messages("assistant", reply, turn))
    outbox.answered = True
    outbox.save()


def _written_turn(event: Event) -> Turn:
    path = Path(event.transcript_path).expanduser()
    try:
        turn = last_turn(path) if path.is_file() else Turn()
    except OSError as error:
        report(f"Could not read the transcript: {error}")
        return Turn()
    if not turn.id:
        report("The transcript is missing or shows no prompt yet, so the turn is recorded as far as it is known.")
    return turn


def _send(memory: Memory, session: str, outbox: Outbox) -> None:
    while messages := first_write(outbox.waiting):
        try:
            memory.record(session, messages)
        except click.ClickException as error:
            if not isinstance(error, Refused) or error.status != HTTPStatus.BAD_REQUEST:
                raise click.ClickException(f"{error.message} The turn waits for this session's next Stop.") from error
            # Sent again, they would be refused again and hold up every later turn.
            report(f"{len(messages)} messages are not recorded: {error.message}")
        del outbox.waiting[: len(messages)]
        outbox.save()
