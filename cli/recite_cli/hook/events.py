"""Claude Code's hook events, and the settings that ask for them."""

import json
from typing import NamedTuple

import click

EVENTS = ("SessionStart", "UserPromptSubmit", "Stop")
# The agent's own limit lies this far past ours, so that the hook can still say why it gave up.
GRACE_SECONDS = 5


class Event(NamedTuple):
    """A field that was left out is empty. Older releases send neither `prompt_id` nor `last_assistant_message`."""

    hook_event_name: str
    session_id: str
    cwd: str
    transcript_path: str
    prompt_id: str
    prompt: str
    last_assistant_message: str


def parse_event(data: bytes) -> Event:
    try:
        fields = json.loads(data.decode(json.detect_encoding(data), "replace"))
    except ValueError as error:
        raise click.ClickException(f"Standard input is not JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise click.ClickException("Standard input is not a hook event, which is a JSON object.")
    if (name := fields.get("hook_event_name")) not in EVENTS:
        raise click.ClickException(f"hook_event_name is {name!r:.80}. Only {', '.join(EVENTS)} are handled.")
    values = {field: fields.get(field) or "" for field in Event._fields}
    if wrong := [field for field, value in values.items() if not isinstance(value, str)]:
        raise click.ClickException(f"The event's {wrong[0]} is not a string.")
    if name != "SessionStart" and not values["session_id"].strip():
        raise click.ClickException("The event has no session_id.")
    return Event(**{field: whole_characters(value) for field, value in values.items()})


def whole_characters(text: str) -> str:
    """JavaScript can cut a string inside a surrogate pair, and no encoding takes the half."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def settings(command: str, seconds: int) -> str:
    entry = {"hooks": [{"type": "command", "command": command, "timeout": seconds + GRACE_SECONDS}]}
    return json.dumps({"hooks": {name: [entry] for name in EVENTS}}, indent=2)
