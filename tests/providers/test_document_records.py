"""Tables, JSON and logs give the same text however they were saved."""

import csv
import json
from io import StringIO

import pytest

from recite.providers.documents.errors import Unreadable
from recite.text.credentials import mask_credentials
from tests.providers.reading import read_document

ROWS = [
    ["Name", "Town", "Fee", "Note"],
    ["Jürgen Müller", "", "3,50 €", 'Said "no";\nleft'],
    ["Zoë", "Köln", "007", ""],
]
TABLE = """Name | Town | Fee | Note
Name: Jürgen Müller | Fee: 3,50 € | Note: Said "no"; left
Name: Zoë | Town: Köln | Fee: 007"""
RECORDS = [{"name": "Zoë 😀", "home": {"town": "Köln"}, "tags": ["a", "b"]}, {"name": "Ann\nLee", "paid": False}]
LISTED = "name: Zoë 😀 | home.town: Köln | tags: a, b\nname: Ann Lee | paid: false"


def read(text, filename, content_type=None, encoding="utf-8"):
    return read_document(text.encode(encoding), filename, content_type)


def saved(**dialect):
    output = StringIO()
    csv.writer(output, **dialect).writerows(ROWS)
    return output.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|:~")
def test_a_table_has_its_header_on_every_row(separator, encoding):
    assert read(saved(delimiter=separator), "fees.csv", None, encoding) == TABLE


@pytest.mark.parametrize(
    ("text", "filename", "content_type"),
    [
        (saved(delimiter="\t", lineterminator="\r", quoting=csv.QUOTE_ALL), "FEES.TSV", None),
        ("sep=#\r\n" + saved(delimiter="#"), "fees.csv", "application/vnd.ms-excel"),
        ("\n" + saved() + ",,,\r\n\r\n", "export", "text/csv"),
        (saved(), "fees.csv", "text/plain"),
    ],
    ids=range(4),
)
def test_other_ways_to_save_a_table(text, filename, content_type):
    assert read(text, filename, content_type) == TABLE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fees, by year;\n;\nTown;2023\nPorto;4", "Fees, by year\nTown | 2023\nTown: Porto | 2023: 4"),
        ("Tea;3,50;x\nCoffee;;y", "Tea | 3,50 | x\nCoffee | | y"),
        ("a, b\n1\n2, 3, 4", "a | b\na: 1\na: 2 | b: 3 | 4"),
        (",fee\n0,5", "| fee\n0 | fee: 5"),
        ("url\nhttp://a.example\nhttp://b.example", "url\nurl: http://a.example\nurl: http://b.example"),
        ("Full name\nAnn Lee\nBob Ray", "Full name\nFull name: Ann Lee\nFull name: Bob Ray"),
        ('item,size\nPipe,5" wide', 'item | size\nitem: Pipe | size: 5" wide'),
    ],
    ids=["title", "no header", "ragged", "no name", "one column", "two words", "inches"],
)  # fmt: skip
def test_an_irregular_table_loses_nothing(text, expected):
    assert read(text, "table.csv") == expected


def test_json_reads_alike_however_it_is_laid_out():
    pretty = json.dumps(RECORDS, indent=4, ensure_ascii=False).replace("\n", "\r\n")
    assert read(json.dumps(RECORDS), "people", "application/json") == LISTED
    assert read(pretty, "people.json", None, "utf-16") == read(pretty, "people.json", None, "utf-8-sig") == LISTED
    assert read("\n".join(map(json.dumps, RECORDS)) + "\n", "people.jsonl") == LISTED


def test_json_keeps_digits_repeated_keys_and_empty_values():
    text = '{"id": 12345678901234567890.10, "id": null, "all": [{"a": [], "b": {}}, {"a": ""}]}'
    assert read(text, "a.json") == 'id: 12345678901234567890.10 | id: null\nall.a: [] | all.b: {}\nall.a: ""'


@pytest.mark.parametrize(
    ("text", "filename"),
    [
        ("site,password,user\nshop,correct horse,ann", "a.csv"),
        ('{"db": {"password": "correct horse", "a": 1}}', "a.json"),
    ],
)
def test_a_password_of_plain_words_can_still_be_masked(text, filename):
    assert "horse" in read(text, filename)
    assert "horse" not in mask_credentials(read(text, filename))[0]


@pytest.mark.parametrize(
    ("text", "filename"), [('a,b\n1,"open\n2,3', "a.csv"), ('{"a": 1,\n"b": 2,\n// c\n}', "a.json")]
)
def test_broken_records_are_refused_with_their_line_unless_sent_as_text(text, filename):
    with pytest.raises(Unreadable, match=r"damaged.*line 3"):
        read(text, filename)
    assert read(text, filename, "text/plain") == text


@pytest.mark.parametrize(
    ("text", "filename"), [("[" * 100_000, "a.json"), ("h" * 10_000 + ",b\n" + "1,2\n" * 1000, "a.csv")], ids=range(2)
)
def test_small_records_cannot_grow_without_bound(text, filename):
    with pytest.raises(Unreadable, match="too large"):
        read(text, filename)


@pytest.mark.parametrize("ending", ['{"a":' * 102 + "1" + "}" * 102, "[" * 502 + "]" * 502], ids=["keys", "lists"])
def test_json_that_nests_too_deeply_is_refused_before_any_of_it_is_laid_out(monkeypatch, ending):
    monkeypatch.delattr("recite.providers.documents.json_text.record_line")
    with pytest.raises(Unreadable, match="nests too deeply"):
        read('{"fine": 1}\n' + ending, "a.jsonl")


def test_a_json_list_that_cannot_fit_is_refused_before_its_items_are_laid_out(monkeypatch):
    laid_out = []
    monkeypatch.setattr("recite.providers.documents.json_text.record_line", lambda fields: laid_out.extend(fields))
    with pytest.raises(Unreadable, match="too large"):
        read(json.dumps({"k" * 10_000: [{"a": 1}] * 1000}), "a.json")
    assert laid_out == []


def test_a_json_path_may_have_100_keys_and_no_more():
    assert read('{"a":' * 100 + "1" + "}" * 100, "a.json").endswith(".a: 1")
    with pytest.raises(Unreadable, match="nests too deeply"):
        read('{"a":' * 101 + "1" + "}" * 101, "a.json")


def test_brackets_in_json_strings_are_no_nesting():
    assert read(json.dumps({"a": '\\"' + "{[" * 600}), "a.json").endswith("{[" * 600)


@pytest.mark.parametrize("filename", ["app.log", "app.log.1", "APP.LOG.2024-05-01"])
def test_a_log_loses_only_its_colours(filename):
    assert read("\x1b[1;31mERROR\x1b[0m disk full\r\n  at main\r\n", filename) == "ERROR disk full\n  at main\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The fee is £40 – it’s “final”.", "cp1252"),
        ("Ann Lee\n" * 40_000 + "José não está em São Paulo.", "cp1252"),
        ("Я купил новую машину в Москве.", "cp1251"),
        ("名前は田中です。東京に住んでいます。", "cp932"),
    ],
    ids=["western", "late", "russian", "japanese"],
)
def test_an_undeclared_encoding_is_found(text, encoding):
    assert read(text, "notes.txt", None, encoding) == text
