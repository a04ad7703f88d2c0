"""A PDF reads as it is shown. The cases are pages of one file, because each file takes a process to read."""

import sys

import pytest

from recite.providers.documents import pdf as reader
from recite.providers.documents.errors import Unreadable
from tests.documents import drawn_pdf, page_text, pdf
from tests.providers.reading import read_document


def small(text, rise):
    return f"/F 6.5 Tf {rise} Ts ({text}) Tj /F 10 Tf 0 Ts"


def at(x, line=0, width=10):
    return [x, 747 - 14 * line, x + width, 759 - 14 * line]


def widget(kind, name, box, **entries):
    return {"Subtype": "/Widget", "FT": kind, "T": name, "Rect": box, **entries}


def box(name, x, state, line=0):
    return widget("/Btn", name, at(x, line), V=state, AS=state, AP={"N": {"Yes": {}, "Off": {}}})


CASES = {
    "exponent": (f"(It is 10) Tj {small(3, 4)} ( or H) Tj {small(2, -2)} (O.) Tj", [], "It is 10³ or H₂O."),
    "moved": ("($40) Tj /F 7 Tf 16.7 4 Td (2) Tj /F 10 Tf 7 -4 Td (a day) Tj", [], "$40² a day"),
    "same size": ("(10) Tj 4 Ts (-6) Tj", [], "10⁻⁶"),
    "turned": (f"0 1 -1 0 300 300 Tm (10) Tj {small(3, 4)} ( litres) Tj", [], "10³ litres"),
    "ordinal": (f"(May 21) Tj {small('st', 4)}", [], "May 21st"),
    "footnote": (f"(Fees) Tj T* {small(2, 4)} (40 days) Tj", [], "Fees\n²40 days"),
    "smaller": ("(Room 1) Tj /F 7 Tf (2) Tj T* (3) Tj", [], "Room 12\n3"),
    "cut": ("(Take metfor-) Tj T* (min daily.) Tj", [], "Take metformin daily."),
    "compound": (
        "(A follow-up, a follow-) Tj T* (up, Anglo-) Tj T* (Saxon, pages 12-) Tj T* (15.) Tj",
        [],
        "A follow-up, a follow-up, Anglo-Saxon, pages 12-15.",
    ),
    "fields": (
        "(Name:) Tj 150 0 Td (Size:) Tj -150 -28 Td (Thanks) Tj",
        [
            widget("/Ch", "size", at(230), V="m", Opt=[["s", "Small"], ["m", "Medium"]], Ff=1 << 17),
            widget("/Tx", "f1", at(85), V="Zoë Lee", TU="Full name"),
            widget("/Tx", "town", at(50, 1), V="Porto"),
            widget("/Tx", "blank", at(300)),
            widget("/Tx", "hidden", at(320), V="x", F=2),
            widget("/Tx", "code", at(340), V="x", Ff=1 << 13),
        ],
        "Name: [Full name: Zoë Lee] Size: [size: Medium]\n[town: Porto]\nThanks",
    ),
    "ticks": (
        "(Yes) Tj 60 0 Td (No) Tj",
        [box("yes", 35, "/Off"), box("no", 95, "/Yes"), box("paid", 35, "/Yes", line=3)],
        "[ ] Yes [x] No\n[x] paid",
    ),
    "typed": (
        "(Due:) Tj T* (Signed) Tj",
        [
            {"Subtype": "/FreeText", "Rect": at(80), "Contents": "3 May"},
            {"Subtype": "/Text", "Rect": at(10), "Contents": "Ask Kofi"},
            {"Subtype": "/Popup", "Rect": at(10), "Contents": "Ask Kofi"},
        ],
        "Due: 3 May\n[note: Ask Kofi]\nSigned",
    ),
    "struck": (
        "(It is not safe) Tj T* (It is not late) Tj",
        [{"Subtype": "/StrikeOut", "Rect": at(68, width=14), "QuadPoints": [68, 759, 82, 759, 68, 747, 82, 747]}],
        "It is safe\nIt is not late",
    ),
    "symbol": ("(50 ) Tj /S 10 Tf (m) Tj /F 10 Tf (g)Tj", [], "50 μg"),
    "tagged": (
        " ".join(f"/P <</MCID {number}>> BDC ({text}) Tj EMC T*" for number, text in enumerate("ABCDEFG")),
        [{"Subtype": "/Text", "Rect": at(10, 5), "Contents": "Checked"}],
        "A | B | B\nA | | C\nD | E [image: A tick] | F\n[note: Checked]\nG\n[image: A kiln]",
    ),
}


def tag(kind, *children, **entries):
    return kind, entries, list(children)


TAGS = tag(
    "Document",
    tag(
        "Table",
        tag("THead", tag("TR", tag("TH", 0, A={"RowSpan": 2}), tag("TH", 1, A={"ColSpan": 2}))),
        tag("TR", tag("TD"), tag("TD", tag("P", 2))),
        tag("TR", tag("TD", 3), tag("TD", tag("Figure", 4, Alt="A tick")), tag("TD", 5)),
    ),
    tag("Figure", 6, Alt="A kiln"),
)


@pytest.fixture(scope="module")
def pages():
    data = drawn_pdf([(page_text(operators), annotations) for operators, annotations, _ in CASES.values()], tags=TAGS)
    return dict(zip(CASES, read_document(data, "file.pdf", None).split("\n\n"), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_a_page_reads_as_it_is_shown(pages, name):
    assert pages[name] == CASES[name][2]


def test_a_pdf_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_SECONDS", 0)
    with pytest.raises(Unreadable, match="0 seconds"):
        read_document(pdf([["Hello"]]), "file.pdf", None)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_a_small_pdf_that_unpacks_beyond_memory_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "BASE_MEMORY", 120_000_000)
    data = drawn_pdf([(page_text("(Hello) Tj"), []), (page_text("(a) Tj " * 400_000), [])])
    with pytest.raises(Unreadable, match="MB of memory"):
        read_document(data, "file.pdf", None)
