import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recite.search.index import Index
from recite.search.relevance import Query, relevance
from recite.text.passages import MAX_PASSAGES, passages


def found(query, *texts):
    index = Index()
    for text in texts:
        index.add(text, None)
    matches = relevance(Query(query, None), [(index, index.alive)])
    return [texts[slot] for slot in matches.slot[(-matches.value).argsort()]]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("preferences", "Sam prefers tabs"),
        ("deployment process", "Deploy after review, then watch the canary"),
        ("what is our caching strategy", "Cache entries expire hourly"),
        ("Redis", "我们使用Redis作为缓存"),
        ("缓存", "我们使用Redis作为缓存"),
        ("猫", "我的猫很可爱"),
        ("デプロイ", "明日は本番環境にデプロイします"),
        ("ﾃﾞﾌﾟﾛｲ", "デプロイします"),
        ("すし", "わたしはすしがすきです"),
        ("배포", "배포는 금요일"),
        ("배포를", "배포는 금요일"),
        ("ข้าว", "ฉันชอบกินข้าวผัด"),
        ("किताब", "यह किताब अच्छी है"),
        ("москва", "Офис: МОСКВА"),
        ("Strasse", "Straße"),
        ("cafe lodz", "Café"),
        ("lodz", "Łódź"),
        ("Dana's", "Dana's"),
        ("dana", "Dana’s desk"),
        ("Brien", "O'Brien"),
        ("2.3.1", "v2.3.1"),
        ("v2.3.1", "Pinned to 2.3.1."),
        ("2.3.1", "recite-v2.3.1-rc1"),
        ("userId", "user_id"),
        ("userid", "USER_ID"),
        ("user id", "getUserId()"),
        ("http server", "HTTPServer"),
        ("GitHub", "github"),
        ("email", "e-mail"),
        ("config", "src/config.yaml"),
        ("c#", "Written in C#."),
        ("C++", "Needs C++17"),
        ("to be or not to be", "To be, or not to be: that is the question"),
        ("ask Will", "Will owns billing"),
        ("deploy", "de\u00adploy"),
        ("🚀", "shipped 🚀"),
    ],
)
def test_finds(query, text):
    assert found(query, text, "unrelated filler") == [text]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("what is the weather", "what is the plan"),
        ("C++", "Plan C"),
        ("C++", "C#"),
        ("2.3.1", "1.3.2"),
        ("今天的天气", "我们的缓存"),
        ("天気はどうですか", "デプロイは明日です"),
        ("?!", "?!"),
    ],
)
def test_does_not_find(query, text):
    assert found(query, text) == []


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text())
def test_any_text_with_a_word_finds_itself(text):
    assert found(f"{text} word", f"{text} word") == [f"{text} word"]


@pytest.mark.parametrize("unit", ["A sentence. ", "x", "word ", "line\n"])
def test_passages_of_a_long_text_are_capped_and_reach_its_end(unit):
    parts = passages(unit * (100_000 // len(unit)) + " finis")
    assert len(parts) == MAX_PASSAGES
    assert parts[-1].endswith("finis")
