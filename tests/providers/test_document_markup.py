"""HTML and Word files read as they are shown: position, strike-outs, symbols, forms, lists, notes and tables."""

import pytest

from recite.providers.documents.errors import Unreadable
from tests.documents import run, word_file
from tests.providers.reading import read_document

HTML = [
    ("10<sup>3</sup> and 10<sup>&minus;<b>1</b>2</sup> of H<sub>2</sub>O", "10³ and 10⁻¹² of H₂O"),
    ("2<sup>n+1</sup>, 5<sup>1.5</sup>, V<sub>max</sub>, x<sub>i</sub>", "2^(n+1), 5^(1.5), V_(max), x_i"),
    ("the 21<sup>st</sup> of May, Acme<sup>®</sup>", "the 21st of May, Acme®"),
    ('$40<sup><a href="#n">2</a></sup> or $50<a href="#m"><sup>[<i>3</i>]</sup></a>', "$40[2] or $50[3]"),
    ("<p><sub>Prices include tax</sub>", "Prices include tax"),
    ('10<span style="vertical-align: super">3</span>', "10³"),
    ("<style>.a{vertical-align:super}.b,.c{text-decoration:line-through}</style>10<i class='x a'>3</i><i class=c>4",
     "10³"),
    ("Take <del>12</del><ins>15</ins> mg", "Take 15 mg"),
    ('It is <s>not</s> <strike>ever</strike> <b style="text-decoration: line-through">so</b> safe', "It is safe"),
    ("50 <span style='font-family:Symbol'>m</span>g <font face='Symbol, serif'>\xb3</font> 2", "50 μg ≥ 2"),
    ("1<math><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>\\frac12</annotation></math> cups", "1 1/2 cups"),
    ("<math><msqrt><msup><mi>x</mi> <mn>2</mn></msup><mo>+</mo><mn>1</mn></msqrt></math>", "√(x²+1)"),
    ("metfor&shy;min", "metformin"),
    ("<ruby>東京<rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>", "東京(とうきょう)"),
    ("Name:<input value='Ann Lee'><input type=hidden value=7><input type=password value=x> ok", "Name: Ann Lee ok"),
    ("<input type=radio checked>Yes <input type=radio>No <input type=CHECKBOX checked>Paid", "[x] Yes [ ] No [x] Paid"),
    ("Size <select><option>S<optgroup><option selected>M</optgroup><option>L</select>.", "Size M."),
    ("<select><option>S<option>M</select> <select multiple><option selected>a<option>b<option selected>c", "S a, c"),
    ("<ol start=4><li><p>Mix<ol type=a><li>dry<li>wet</ol><li value=9>Bake<ul><li>hot</ul><li>Eat</ol>",
     "4. Mix\na. dry\nb. wet\n9. Bake\nhot\n10. Eat"),
    ("<ol reversed type=I><li>Bronze<li>Silver</ol>", "II. Bronze\nI. Silver"),
    ("<ol><li></li><li style='text-decoration:line-through'>Old<li>New</ol>", "1.\n2.\n3. New"),
    ("See<img alt='A red\n kiln'><img alt=''>here", "See [image: A red kiln] here"),
    ("<table><tr><td rowspan=2>A<td colspan=2>B<td rowspan=2>C<tr><td>1<td>2<tr><td><td><td>3<td></table>",
     "A | B | B | C\nA | 1 | 2 | C\n| | 3 |"),
    ("<table><tr><th colspan=2>Fees<tr><td><p>Day<p>ticket<td>4<br>euros</table>", "Fees\nDay ticket | 4 euros"),
    ("<table><tr><td style='text-decoration:line-through'>1<td><s>2</s><td>3</table>", "| | 3"),
    ("<table><thead><tr><th rowspan=0>A<th>B<tbody><tr><td>1<td colspan=x>2</table>", "A | B\n1 | 2"),
    ("<table><tr><td>A<td><table><tr><td>b</table><td>C</table>after", "A | b | C\nafter"),
]  # fmt: skip

RAISED = '<vertAlign w:val="superscript"/>'
STYLES = (
    f'<style w:styleId="Up"><rPr>{RAISED}</rPr></style><style w:styleId="Mark"><basedOn w:val="Up"/></style>'
    '<style w:styleId="Done"><basedOn w:val="Done"/><rPr><strike/></rPr></style>'
    '<style w:styleId="Clause"><pPr><numPr><numId w:val="1"/></numPr></pPr></style>'
)
NUMBERING = (
    '<abstractNum w:abstractNumId="0">'
    '<lvl w:ilvl="0"><start w:val="4"/><numFmt w:val="decimal"/><lvlText w:val="%1."/></lvl>'
    '<lvl w:ilvl="1"><start w:val="1"/><numFmt w:val="lowerLetter"/><lvlText w:val="%1(%2)"/></lvl>'
    '<lvl w:ilvl="2"><numFmt w:val="bullet"/><lvlText w:val="o"/></lvl></abstractNum>'
    '<num w:numId="1"><abstractNumId w:val="0"/></num><num w:numId="2"><abstractNumId w:val="0"/>'
    '<lvlOverride w:ilvl="0"><startOverride w:val="1"/></lvlOverride></num>'
)


def p(*runs, formatting=""):
    return f"<p><pPr>{formatting}</pPr>{''.join(part if part[0] == '<' else run(part) for part in runs)}</p>"


def item(text, level=0, numbered=1, more=""):
    return p(text, formatting=f'<numPr><ilvl w:val="{level}"/><numId w:val="{numbered}"/></numPr>{more}')


def math(name, properties="", **arguments):
    parts = (f"<m:{key}>{text if text[0] == '<' else run(text)}</m:{key}>" for key, text in arguments.items())
    return f"<m:{name}><m:{name}Pr>{properties}</m:{name}Pr>{''.join(parts)}</m:{name}>"


def field(content):
    return f'<r><fldChar w:fldCharType="begin"><ffData><name w:val="f"/>{content}</ffData></fldChar></r>'


def cell(text, formatting=""):
    return f"<tc><tcPr>{formatting}</tcPr>{p(*text.split())}</tc>"


WORD = [
    (p("10", run("3", RAISED), " H", run("2", '<vertAlign w:val="subscript"/>'), "O"), "10³ H₂O"),
    (p("21", run("s", RAISED), run("t", RAISED), " 10", run("6", '<rStyle w:val="Mark"/>')), "21st 10⁶"),
    (p("It is ", run("not", "<strike/>"), " safe", run("!", "<dstrike/>"), run(".", '<strike w:val="0"/>')),
     "It is safe."),
    (p("10", run("3", '<position w:val="8"/>')) + p(run("12", '<position w:val="8"/>')), "10³\n12"),
    (p("Due", '<r><object><f xmlns="urn:schemas-microsoft-com:vml"/><control/></object></r>'), "Due [unread control]"),
    (p("Gone", formatting='<pStyle w:val="Done"/>') + p("Kept", formatting="<rPr><strike/></rPr>"), "Kept"),
    (p("<del><r><delText>12</delText></r></del>", f"<ins>{run('15')}</ins>"), "15"),
    (p("50 ", '<r><sym w:font="Symbol" w:char="F06D"/></r>', "g"), "50 μg"),
    (p(run("\uf0b3", '<rFonts w:ascii="Symbol"/>'), '<r><sym w:font="Wingdings" w:char="F0FC"/></r>'), "≥✓"),
    (p("Add 1", f"<m:oMath>{math('f', num='1', den='2')}</m:oMath>", " cups"), "Add 1 1/2 cups"),
    (p(math("f", num="a+b", den=math("rad", e=math("sSup", e="x", sup="2")))), "(a+b)/(√x²)"),
    (p(math("nary", '<m:chr m:val="∑"/>', sub="i=1", sup="n", e=math("d", e="i+1"))), "∑_(i=1)^n (i+1)"),
    (p(field('<checkBox><default w:val="0"/><checked/></checkBox>'), "Yes ",
       field('<checkBox><default w:val="1"/><checked w:val="0"/></checkBox>'), "No"), "[x] Yes [ ] No"),
    (p("Size ", field('<ddList><result w:val="1"/><listEntry w:val="S"/><listEntry w:val="M"/></ddList>')), "Size M"),
    (p("Name:", f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('Click here')}</sdtContent></sdt>",
       f"<sdt><sdtPr/><sdtContent>{run(' Ann')}</sdtContent></sdt>"), "Name: Ann"),
    (p('<r><drawing><docPr name="Picture 1" descr="A red kiln"/></drawing></r>'), "[image: A red kiln]"),
    (item("A") + item("B", 1) + item("C", 2) + item("D", 1) + p("E", formatting='<pStyle w:val="Clause"/>')
     + item("F", 1) + item("G", numbered=2) + item("H", numbered=2) + item("I", numbered=0),
     "4. A\n4(a) B\nC\n4(b) D\n5. E\n5(a) F\n1. G\n2. H\nI"),
    (item("<del/>", more="<rPr><del/></rPr>") + item("A"), "4. A"),
    ("<tbl><tr>" + cell("A", '<vMerge w:val="restart"/>') + cell("B", '<gridSpan w:val="2"/>') + "</tr><tr>"
     + cell("", "<vMerge/>") + cell("") + cell("2") + '</tr><tr><trPr><gridBefore w:val="2"/></trPr>'
     + f"<tc>{p('3')}{p('kg')}</tc></tr></tbl>", "A | B | B\nA | | 2\n| | 3 kg"),
]  # fmt: skip


@pytest.mark.parametrize(("markup", "text"), HTML, ids=range(len(HTML)))
def test_html(markup, text):
    assert read_document(markup.encode(), "page.html", None) == text


@pytest.mark.parametrize(("body", "text"), WORD, ids=range(len(WORD)))
def test_word(body, text):
    assert read_document(word_file(body, styles=STYLES, numbering=NUMBERING), "file.docx", None) == text


def test_word_notes_are_numbered_in_the_order_of_their_marks():
    def mark(kind, note):
        return f'<r><rPr>{RAISED}</rPr><{kind}Reference w:id="{note}"/></r>'

    def notes(kind, **texts):
        return "".join(
            f'<{kind} w:id="{note}">{p(f"<r><{kind}Ref/></r>", text)}</{kind}>' for note, text in texts.items()
        )

    deleted = f"<del>{mark('footnote', 'c')}</del>"
    body = p("Fee", mark("footnote", "b"), deleted, ": $40", mark("footnote", "a"), mark("endnote", "a"))
    footnotes, endnotes = notes("footnote", a=" With tax.", b=" Yearly.", c=" Old."), notes("endnote", a=" In 2024.")
    text = read_document(word_file(body, footnotes=footnotes, endnotes=endnotes), "file.docx", None)
    assert text == "Fee[1]: $40[2][i]\n\n[2] With tax.\n[1] Yearly.\n\n[i] In 2024."


GROWING = {
    "spans.html": b"<table><tr>" + (b"<td colspan=1000 rowspan=0>" + b"x" * 400) * 10 + b"<tr><td>y" * 1000,
    "wide.html": b"<table><tr>" + b"<td colspan=1000>" * 21,
    "nested.html": b"<table><tr><td>" * 300 + b"x" * 1_000_000,
    "styles.docx": word_file(p("x"), styles=" " * 10_000_001),
    "many_styles.docx": word_file(p("x"), styles="<style/>" * 50_001),
    "long_style.docx": word_file(p("x"), styles=f"<style>{'<b/>' * 400_000}</style>"),
    "blank.docx": word_file("<p/>" * 300_000 + p("x")),
    "blank.html": b"<b></b>" * 100_001 + b"x",
}


@pytest.mark.parametrize("name", GROWING)
def test_a_small_file_cannot_grow_without_bound(name):
    with pytest.raises(Unreadable) as refusal:
        read_document(GROWING[name], name, None)
    assert refusal.value.code == "too_large"


def test_a_page_may_have_any_number_of_tags_that_are_not_shown():
    assert read_document(b"<svg>" + b"<g></g>" * 100_001 + b"</svg>Map", "map.html", None) == "Map"


@pytest.mark.parametrize(("ending", "code"), [("<", "damaged"), (p("a" * 5_000_001), "too_large")], ids=["cut", "long"])
def test_a_word_document_is_refused_before_any_of_it_is_laid_out(monkeypatch, ending, code):
    monkeypatch.delattr("recite.providers.documents.word_text.Part.__init__")
    with pytest.raises(Unreadable) as refusal:
        read_document(word_file(p("Fine") + ending), "file.docx", None)
    assert refusal.value.code == code
