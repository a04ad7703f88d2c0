"""The notes protocol: each turn of a conversation is a note, and each question a recall."""

from collections.abc import Iterator

from benchmarks.locomo import Conversation
from benchmarks.options import Options
from benchmarks.report import progress
from benchmarks.samples import Sample, baseline_recalls, recalls
from benchmarks.server import Agent


def notes(agent: Agent, conversation: Conversation, options: Options) -> Iterator[Sample]:
    turn_of: dict[int, str] = {}
    for turn in progress(conversation.turns, f"{conversation.name}: notes"):
        turn_of.setdefault(agent.remember(turn.note), turn.id)
    asked = options.asked(conversation.questions)
    for preset in options.presets:
        for question in progress(asked, f"{conversation.name}: recall, {preset}"):
            found = agent.recall(question.text, preset=preset)
            yield from recalls("notes", preset, question, [turn_of[note] for note in found])
    yield from baseline_recalls("notes", conversation, asked)
