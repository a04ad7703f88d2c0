import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recite.domain.normal import normalized
from recite.search.index import Index
from recite.search.relevance import Query, relevance
from recite.text.injection import injection_reason
from recite.text.passages import MAX_PASSAGES, passages
from recite.text.tokens import document_terms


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
        ("машина", "Я купил новую машину"),
        ("новый", "Я купил новую машину"),
        ("Андреи", "Андрей"),
        ("елка", "Купили ёлку"),
        ("αυτοκίνητα", "Αγόρασα ένα καινούργιο αυτοκίνητο"),
        ("ΔΡΟΜΟΣ", "στους δρόμους"),
        ("سيارة", "اشتريت السيارة الجديدة"),
        ("किताबें", "यह किताब अच्छी है"),
        ("புத்தகம்", "புத்தகங்கள்"),
        ("մեքենա", "մեքենաներ"),
        ("servers", "server-кластеры"),
        ("кластер", "server-кластеры"),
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
        ("машина", "Я купил малину"),
        ("ισμός", "ιστής"),
    ],
)
def test_does_not_find(query, text):
    assert found(query, text) == []


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text())
def test_any_text_with_a_word_finds_itself(text):
    assert found(f"{text} word", f"{text} word") == [f"{text} word"]


def test_a_raised_digit_or_a_fraction_is_no_part_of_the_number_before_it():
    assert [found(query, "10³ cells", "1½ cups", "40 m²") for query in ("103", "11", "10", "m2")] == [
        [],
        [],
        ["10³ cells"],
        ["40 m²"],
    ]


@pytest.mark.parametrize("unit", ["A sentence. ", "x", "word ", "line\n"])
def test_passages_of_a_long_text_are_capped_and_reach_its_end(unit):
    parts = passages(unit * (100_000 // len(unit)) + " finis")
    assert len(parts) == MAX_PASSAGES
    assert parts[-1].endswith("finis")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(max_size=31), st.sampled_from(["NFC", "NFKC", "NFKD"]))
def test_ordinary_text_is_normalised_as_python_would(text, form):
    assert normalized(form, text) == unicodedata.normalize(form, text)


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0f73\u0f71", "\uff9e\u0316", "\u0e48\u200d\u0e38", "\ufdfa"])
def test_a_run_of_marks_is_never_sorted_whole(marks, monkeypatch):
    longest, normalize = [], unicodedata.normalize

    def watched(form, text):
        longest.append(len(normalize(form, text).strip()))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", watched)
    text = f"a{marks * 1000} tea"
    assert injection_reason(text) is None
    assert document_terms(text)[-1].text == "tea"
    assert max(longest, default=0) < 1100
