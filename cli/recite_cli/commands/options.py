"""What the everyday commands have in common."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import click
from click.decorators import FC

from recite_cli.encoding import encoding_of
from recite_cli.files import read_bytes

MAX_INPUT_BYTES = 1024 * 1024

json_option = click.option("--json", "as_json", is_flag=True, help="Print the API's reply as JSON.")
peer_option = click.option(
    "-p",
    "--peer",
    default="me",
    envvar="RECITE_PEER",
    show_default=True,
    show_envvar=True,
    help="Whose memory it is. With a key that is bound to a peer, that peer is the default.",
)
timeout_option = click.option(
    "--timeout", metavar="SECONDS", default=300, show_default=True, type=click.IntRange(0), help="How long to wait."
)
text_argument = click.argument("words", metavar="TEXT...", nargs=-1, required=True)


class ListsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args[0] in (*self.commands, *ctx.help_option_names) if args else ctx.resilient_parsing
        return super().parse_args(ctx, args if named else ["list", *args])


def metadata_option(help: str) -> Callable[[FC], FC]:
    return click.option("--meta", "metadata", metavar="KEY=VALUE", multiple=True, callback=_as_metadata, help=help)


def read_text(words: Sequence[str]) -> str:
    """The arguments as one text, or standard input for `-`."""
    text = _read_input() if list(words) == ["-"] else " ".join(words)
    if not text.strip():
        raise click.UsageError("The text is empty.")
    return text


def print_json(reply: Any) -> None:
    # As ASCII, so that it suits any encoding and holds nothing that a terminal acts on.
    click.echo(json.dumps(reply, indent=2))


def _as_metadata(_context: click.Context, _option: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    metadata: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not key or not equals:
            raise click.BadParameter(f"{pair!r} is not KEY=VALUE.")
        if metadata.setdefault(key, value) != value:
            raise click.BadParameter(f"{key!r} is given two values.")
    return metadata


def _read_input() -> str:
    data = read_bytes("-", MAX_INPUT_BYTES + 1)
    if len(data) > MAX_INPUT_BYTES:
        raise click.UsageError("Standard input holds over 1 MB. Send a document with `recite ingest`.")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        raise click.UsageError("Standard input is not UTF-8 text.") from None
    return text.replace("\r\n", "\n").rstrip("\n")
