"""A label that names no claim would silently turn a true pair into a negative."""

from training.groups import read_revisions, read_topics
from training.timelines import read_histories


def test_links_and_questions_name_claims_of_their_own_chat():
    for chat in read_histories():
        links = {number for claim in chat.claims for number in claim.links}
        answers = {number for question in chat.questions for number in question.answered_by}
        assert links | answers <= {claim.number for claim in chat.claims}, chat.turns[0].text


def test_no_statement_answers_two_topics_of_a_group():
    for topics, _ in read_topics():
        statements = [text for topic in topics for text in set(topic.statements)]
        assert len(statements) == len(set(statements)), topics[0].questions


def test_no_statement_both_changes_a_fact_and_leaves_it():
    for revisions, _ in read_revisions():
        for each in revisions:
            assert set(each.changed).isdisjoint([*each.earlier, *each.beside]), each.earlier
