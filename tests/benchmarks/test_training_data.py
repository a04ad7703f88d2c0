"""A label that names no claim would silently turn a true pair into a negative."""

from training.chats import read_chats
from training.topics import read_groups


def test_links_and_questions_name_claims_of_their_own_chat():
    for chat in read_chats():
        links = {number for claim in chat.claims for number in claim.links}
        answers = {number for question in chat.questions for number in question.answered_by}
        assert links | answers <= {claim.number for claim in chat.claims}, chat.turns[0].text


def test_no_statement_answers_two_topics_of_a_group():
    for topics, _ in read_groups():
        statements = [text for topic in topics for text in set(topic.statements)]
        assert len(statements) == len(set(statements)), topics[0].questions
