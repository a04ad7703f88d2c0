"""`recite note` and `recite recall`."""

import re
from collections.abc import Sequence
from typing import Any

import click

from recite_cli.commands.options import json_option, print_json, read_text, text_argument

MAX_RESULTS = 100
TYPES = click.Choice(
    ["observation", "fact", "decision", "inference", "skill", "episode", "principle"], case_sensitive=False
)


def _links(_: click.Context, __: click.Parameter, values: Sequence[str]) -> list[dict[str, Any]]:
    links = []
    for value in values:
        if not (match := re.fullmatch(r"(?:(\w+):)?(\d{1,18})", value.strip())):
            raise click.BadParameter("Give a note's id, alone or after a relationship, as in 12 or caused_by:12.")
        links.append({"relationship": match[1] or "related_to", "target": int(match[2])})
    return links


@click.command()
@text_argument
@click.option("-i", "--importance", type=click.IntRange(1, 10), help="5 by default.")
@click.option("-t", "--type", "kind", type=TYPES, help="observation by default.")
@click.option(
    "--link",
    "links",
    metavar="[RELATIONSHIP:]ID",
    multiple=True,
    callback=_links,
    help="Link it to a note. Repeatable.",
)
@click.option("--pool", metavar="NAME", help="Share it in this pool.")
@click.option("--create-pool", is_flag=True, help="Create the pool if it is missing, open to the whole account.")
@json_option
def note(
    words: Sequence[str],
    importance: int | None,
    kind: str | None,
    links: list[dict[str, Any]],
    pool: str | None,
    create_pool: bool,
    as_json: bool,
) -> None:
    """Store a note. TEXT is - for standard input."""
    from recite_cli import calls
    from recite_cli.api import Api, segment
    from recite_cli.display import screen

    if create_pool and pool is None:
        raise click.UsageError("--create-pool goes with --pool.")
    api = Api.from_env()
    fields = calls.given(content=read_text(words), importance=importance, type=kind, links=links)
    if pool is not None and create_pool:
        segment(pool)
        calls.ensure_pool(api, pool)
    client = api.client
    reply = api.fetch(client.notes.add, **fields) if pool is None else api.fetch(client.pools.add_note, pool, **fields)
    if as_json:
        print_json(reply)
        return
    done = "Already stored as" if reply.get("duplicate") else "Stored"
    screen.line(f"{done} note {reply['id']}", f" in the pool {pool}." if pool else ".")
    screen.warn(
        f"It was not linked to {link['target']}. A link joins two of your own notes, or two of one pool."
        for link in reply.get("skipped_links", ())
    )


@click.command()
@text_argument
@click.option("-n", "--limit", default=10, show_default=True, type=click.IntRange(1, MAX_RESULTS), help="How many.")
@click.option("--pool", "pools", metavar="NAME", multiple=True, help="Search this pool too. Repeatable.")
@click.option("-t", "--type", "kind", type=TYPES, help="Only notes of this type.")
@click.option("--preset", type=click.Choice(["efficient", "accuracy"]), help="accuracy reranks, and is slower.")
@click.option("--no-touch", is_flag=True, help="Do not count this as a use of the notes.")
@json_option
def recall(
    words: Sequence[str],
    limit: int,
    pools: Sequence[str],
    kind: str | None,
    preset: str | None,
    no_touch: bool,
    as_json: bool,
) -> None:
    """Find notes by keyword and meaning. TEXT is - for standard input."""
    from recite_cli.api import Api
    from recite_cli.calls import given
    from recite_cli.display import screen
    from recite_cli.display.notes import show_recall

    api = Api.from_env()
    options = given(query=read_text(words), limit=limit, type=kind, preset=preset, pools=list(pools) or None)
    names = {api.fetch(api.client.pools.get, name)["id"]: name for name in pools}
    reply = api.fetch(api.client.notes.recall, explain=True, touch=not no_touch, **options)
    if as_json:
        print_json(reply)
        return
    show_recall(reply, names)
    if reply.get("truncated"):
        screen.remark("More notes match than one reply can hold.")
    elif reply["count"] == limit:
        screen.remark(f"More notes may match. --limit goes up to {MAX_RESULTS}.")
