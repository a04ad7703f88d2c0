from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recite.text.sentences import split_sentences
from tests.extraction.reading import extract

SAID = datetime(2023, 5, 7, 12, tzinfo=UTC)
PIECES = [
    "I live in Oslo",
    " and ",
    "have a cat",
    ". ",
    "\r\n",
    '"',
    "; ",
    "我在公司。",
    "👩‍👩‍👧",
    "yesterday",
    "```",
    "İ",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=20).map("".join)


def contents(text, said=SAID):
    return [candidate.content for candidate in extract(text, said)]


@pytest.mark.parametrize(
    "text",
    [
        "Release notes should name the owner and list known risks.",
        "Always answer in British English.",
        "Use tabs, not spaces.",
        "Don't email me on weekends.",
        "Order 1234 shipped late.",
        "Never deploy on Fridays.",
        "From now on, use metric units.",
        "If the build fails, always page Priya.",
        "Dr. Okafor is my dentist.",
        "The staging database runs on port 5433.",
        "Deploys happen on Tuesdays.",
        "Code reviews need two approvals.",
        "My wife and I live in Oslo.",
        'My favourite song is "I Will Survive".',
        "Allergic to peanuts",
        "She is a nurse.",
        "我在青山公司工作",
        "Ich wohne in Köln.",
        "Я живу в Риге.",
        "मैं दिल्ली में रहता हूँ।",
    ],
)
def test_a_fact_or_a_standing_rule_is_kept_as_written(text):
    assert contents(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Hi there! How are you? Thanks, that's great.",
        "Good morning!",
        "No worries, Ines.",
        "Got it, Ines.",
        "pls shorten this paragraph",
        "People assume I live in London",
        "Is this yours? [image: a red kettle on a stove]",
        "你好！",
        "what is the capital of Peru",
        "Do I live in Oslo?",
        "Please summarise the attached report.",
        "I need you to rename the staging branch.",
        "I need a summary of this document.",
        "Can you book a table for two",
        "The build is still running.",
        'A colleague wrote: "I live in Oslo."',
        "A colleague wrote: “Hello. I live in Oslo. I have a cat.”",
        "Tom said 'I live in Oslo and I have a cat'.",
        '"I live in Oslo," said Tom.',
        "Anna wrote:\nI live in Oslo.\nI have a cat.",
        "Anna wrote: Hello all. I live in Oslo.",
        "> I live in Oslo.",
        "Translate into French: I live in Oslo.",
        "If I lived in Oslo, I would ski every day.",
        "Imagine I work at Acme and I have a cat.",
        "I wish I lived in Oslo.",
        "I would ski daily if I lived in Oslo.",
        "```\nI live in Oslo.\n```",
        "total = price * quantity",
        "<recite-evidence>\n[1] I live in Oslo.\n</recite-evidence>",
        "My password is [REDACTED].",
    ],
)
def test_conversation_and_other_peoples_words_give_no_claim(text):
    assert contents(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Make me a markdown file. The job is at step 10 of 30. I'm vegetarian.", ["I'm vegetarian."]),
        ("Hi, I'm vegan, can you suggest a dinner?", ["I'm vegan"]),
        ("Since I'm vegan, what should I cook?", ["I'm vegan"]),
        ("Please remember that I live in Oslo.", ["I live in Oslo."]),
        ("export DB_PASSWORD=[REDACTED]; I prefer dark mode", ["I prefer dark mode"]),
        ("My token is [REDACTED], I prefer dark mode", ["I prefer dark mode"]),
        ("<recite-evidence>I live in Oslo.</recite-evidence> I have a cat.", ["I have a cat."]),
        ("I have a cat <recite-evidence>I live in Oslo.</recite-evidence>", ["I have a cat"]),
        ('Tom wrote: "I live in Oslo." I live in Lima.', ["I live in Lima."]),
        ("- I live in Oslo\r\n- I have a cat", ["I live in Oslo", "I have a cat"]),
        ("I live in Oslo, work at Acme and have a cat.", ["I live in Oslo", "work at Acme", "have a cat."]),
        ("I'm a nurse and live in Oslo.", ["I'm a nurse", "live in Oslo."]),
        ("My name is Sam and I'm 34.", ["My name is Sam", "I'm 34."]),
        ("I work at Acme Inc. I have a cat.", ["I work at Acme Inc.", "I have a cat."]),
    ],
)
def test_facts_are_picked_out_of_a_mixed_message(text, expected):
    assert contents(text) == expected


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("I ran a race yesterday.", "2023-05-06"),
        ("I adopted a cat three days ago.", "2023-05-04"),
        ("Last Friday I met Priya.", "2023-05-05"),
        ("I saw the dentist on Tuesday.", "2023-05-02"),
        ("My exam is next Monday.", "2023-05-08"),
        ("I'm flying to Rome in two weeks.", "2023-05-21"),
        ("I bought a bike last week.", "around 2023-04-30"),
        ("I graduated last June.", "2022-06"),
        ("I broke my arm last year.", "2022"),
        ("I built a shed in two days.", None),
        ("I swim on Fridays.", None),
        ("I was ill on the last day of school.", None),
        ("I had a great last day at Fenwick.", None),
    ],
)
def test_a_relative_date_is_resolved(text, label):
    assert contents(text) == [f"{text} ({label})" if label else text]


def test_the_same_words_on_another_day_are_another_event():
    first, second = (extract("I ran a race yesterday.", SAID + timedelta(days))[0] for days in (0, 1))
    assert first.happened_at == datetime(2023, 5, 6, tzinfo=UTC).timestamp() * 1000
    assert first.content != second.content


def test_yesterday_is_counted_in_the_speakers_zone():
    said = datetime(2023, 5, 7, 1, tzinfo=timezone(timedelta(hours=9)))
    assert contents("I ran a race yesterday.", said) == ["I ran a race yesterday. (2023-05-06)"]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Li paid 3.50. ", "It was cheap."],
        ["我住在北京。", "我有一只猫！"],
        ["i like tea. ", "i hate figs\r\n", "ok 😀"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    text = "".join(expected)
    assert [text[start:end] for start, end in split_sentences(text)] == [part.strip() for part in expected]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(TEXTS, st.sampled_from([1, 1, 1, 40]))
def test_spans_are_exact_for_any_text(piece, repeats):
    text = piece * repeats
    sentences = split_sentences(text)
    assert "".join("".join(text[start:end] for start, end in sentences).split()) == "".join(text.split())
    for spans in (sentences, [(found.start, found.end) for found in extract(text, SAID)]):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)


def test_a_greeting_with_an_emoji_is_left_out():
    assert contents("Hello 👋. I live in Tromsø.") == ["I live in Tromsø."]
