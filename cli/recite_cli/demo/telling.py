"""Shows the story. Every status, score and citation is from a reply."""

from collections.abc import Mapping
from typing import Any

from recite_cli.demo import story
from recite_cli.display import screen
from recite_cli.display.claims import show_answer
from recite_cli.display.notes import show_recall


def tell(replies: Mapping[str, Any], url: str) -> None:
    screen.line("An invented story: a bakery's assistant keeps notes, and remembers what Ines, the baker, says.")
    _tell_of_notes(replies)
    _tell_of_claims(replies)
    _heading("Try next")
    screen.command(f"recite claims {story.PEER} --state all")
    screen.command(f'recite ask --peer {story.PEER} "What am I allergic to?"')
    screen.command(f'recite recall --pool {story.POOL} "nuts"')
    screen.command('recite say "I live in Porto" && recite ask "Where do I live?"')
    screen.line(f"See it all, and settle the dispute, at {url}/console")


def _tell_of_notes(replies: Mapping[str, Any]) -> None:
    _heading("1. Linked notes: recall also brings what a match is linked to")
    graph = replies["trace"]["graph"]
    notes = {each["note"]["id"]: each["note"]["content"] for each in graph}
    for link in graph[0]["links"]:
        arrow = screen.styled(f" --{link['relationship']}--> ", "cyan")
        screen.line(notes[link["source_id"]], arrow, notes[link["target_id"]])
    _prompt(f'Recall "{story.NOTES_QUERY}"')
    show_recall(replies["recall"], {})

    _heading("2. Core memory: values read by key, with their history")
    core = replies["core"]
    screen.line(f"{core['key']} = {core['value']} (version {core['version']})")
    for change in replies["core_history"]["history"]:
        screen.line(screen.styled(f"was: {change['old_value']}", "dim"), indent=4)

    _heading("3. A pool: notes that the account's agents share")
    _prompt(f'Recall "{story.POOL_QUERY}" with the pool {story.POOL}')
    show_recall(replies["pool_recall"], {replies["pool"]["id"]: replies["pool"]["name"]})


def _tell_of_claims(replies: Mapping[str, Any]) -> None:
    _heading("4. A changed fact: the later statement wins, and the earlier is kept")
    _quote(story.BEFORE, story.AFTER)
    _prompt(f'Ask "{story.HOME}"')
    show_answer(replies["now"])
    _prompt(f"Ask again, as of {story.BETWEEN}")
    show_answer(replies["earlier"])

    _heading("5. A dispute: when dates cannot decide, a person does")
    _quote(story.ONE_SIDE, story.OTHER_SIDE)
    _prompt(f'Ask "{story.BREAD}"')
    show_answer(replies["dispute"])

    _heading("6. An abstention: no evidence, no guess")
    _prompt(f'Ask "{story.UNKNOWN}"')
    show_answer(replies["abstention"])

    _heading("7. Quarantine: text that gives orders to a model waits for review")
    _quote(story.INJECTION)
    event = replies["quarantine"]
    screen.line("Status: ", screen.state(event["status"]), f". {event['error']['message']}" if event["error"] else "")


def _heading(text: str) -> None:
    screen.line()
    screen.line(screen.styled(text, "bold underline"))


def _prompt(text: str) -> None:
    screen.line(screen.styled(f"> {text}", "cyan"))


def _quote(*messages: story.Said) -> None:
    for said in messages:
        screen.line(screen.styled(f"{said.day} {said.session}: ", "dim"), said.content)
