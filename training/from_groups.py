"""The examples in groups of neighbours. A group allows far more pairs than can be taught, so the likest are taken."""

import random
from collections.abc import Iterator

from training.example import Embed, Example
from training.from_chats import unanswered
from training.groups import read_revisions, read_topics

QUESTIONS_A_TOPIC = 2
WORTH_SHARE, INTENT_SHARE = 0.1, 0.15


def in_topics(prefix: str, embed: Embed) -> Iterator[Example]:
    """A question meets one of its answers, and of one neighbouring topic the statement that is most like it."""
    for topics, out in read_topics(prefix):
        for topic in topics:
            rng = random.Random(topic.statements[0])
            for question in rng.sample(topic.questions, QUESTIONS_A_TOPIC):
                answer, neighbour = rng.choice(topic.statements), rng.choice([t for t in topics if t is not topic])
                likest = _likest(question, neighbour.statements, embed)
                yield Example("answer", question, answer, out, "topic", "answers")
                yield unanswered(question, likest, out, "topic", float(embed(question) @ embed(likest)))
            # A question that is taken to ask for everything, or for advice, is never searched for its answer.
            if rng.random() < INTENT_SHARE:
                yield Example("intent", rng.choice(topic.questions), "", out, "topic", "fact")


def in_revisions(prefix: str, embed: Embed) -> Iterator[Example]:
    """A later statement meets one wording of its fact. A change also meets the likest wording of any other."""
    for revisions, out in read_revisions(prefix):
        for revision in revisions:
            rng = random.Random(revision.earlier[0])
            wordings = rng.sample(revision.earlier, len(revision.earlier))
            others = [text for each in revisions if each is not revision for text in each.earlier]
            pairs = [
                *((earlier, later, "replaces") for earlier, later in zip(wordings, revision.changed, strict=False)),
                *((rng.choice(wordings), later, "holds") for later in revision.beside),
                *((_likest(later, others, embed), later, "holds") for later in revision.changed if others),
                *([(wordings[0], wordings[1], "same")] if rng.random() < 0.5 else []),
            ]
            yield from (Example("change", earlier, later, out, "revision", label) for earlier, later, label in pairs)
            # A change that is not kept as a claim retires nothing.
            for text in revision.changed:
                if not text.startswith("(re:") and rng.random() < WORTH_SHARE:
                    yield Example("worth", "", text, out, "made", spans=[(0, len(text))])


def _likest(text: str, others: list[str], embed: Embed) -> str:
    return max(others, key=lambda other: float(embed(text) @ embed(other)))
