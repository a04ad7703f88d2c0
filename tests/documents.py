"""Generates PDF and DOCX files."""

from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    ContentStream,
    DictionaryObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

Tag = tuple[str, dict[str, object], list[Any]]
"""A kind, further entries, and children: tags, or the numbers of marked content."""

_IMAGE = "q BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q\n"
_NAMESPACES = ('xmlns="{0}" xmlns:w="{0}" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"').format(
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
)


def pdf(pages: list[list[str]], password: str | None = None) -> bytes:
    """A page is a list of lines without brackets. A page of no lines holds an image."""
    drawings = [page_text(" ".join(f"({line}) Tj T*" for line in lines)) if lines else _IMAGE for lines in pages]
    return drawn_pdf([(drawing, []) for drawing in drawings], password)


def page_text(operators: str) -> str:
    """Text starts at (50, 750), in the font /F at 10 points, with 14 between lines."""
    return f"BT /F 10 Tf 14 TL 50 750 Td {operators} ET"


def drawn_pdf(
    pages: list[tuple[str, list[dict[str, object]]]], password: str | None = None, tags: Tag | None = None
) -> bytes:
    """A page is its operators and its annotations, in which a string that starts with a slash is a name.
    `tags` describe the last page."""
    font = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica", "Encoding": "/WinAnsiEncoding"}
    symbol = font | {"BaseFont": "/OpenSymbol"}
    writer = PdfWriter()
    for number, (drawing, annotations) in enumerate(pages):
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = _pdf_object({"Font": {"F": font, "S": symbol}})
        stream = ContentStream(None, None)
        stream.set_data(drawing.encode("cp1252"))
        page.replace_contents(stream)
        page.compress_content_streams()
        for annotation in annotations:
            writer.add_annotation(number, _pdf_object(annotation))
    if tags:
        _tag_last_page(writer, tags)
    if password is not None:
        writer.encrypt(password, "owner")
    output = BytesIO()
    writer.write(output)
    return output.getvalue()


def _tag_last_page(writer: PdfWriter, tags: Tag) -> None:
    page, owners = writer.pages[-1], {}

    def add(tag: Tag, parent: object) -> object:
        kind, entries, children = tag
        element = _pdf_object({"Type": "/StructElem", "S": f"/{kind}", "P": parent, "Pg": page.indirect_reference})
        reference = writer._add_object(element)
        owners.update({child: reference for child in children if isinstance(child, int)})
        kids = [child if isinstance(child, int) else add(child, reference) for child in children]
        element.update(_pdf_object({**entries, "K": kids}))
        return reference

    root = _pdf_object({"Type": "/StructTreeRoot"})
    reference = writer._add_object(root)
    top = add(tags, reference)
    root.update(_pdf_object({"K": [top], "ParentTree": {"Nums": [0, [owners[key] for key in sorted(owners)]]}}))
    page.update(_pdf_object({"StructParents": 0}))
    writer.root_object.update(_pdf_object({"StructTreeRoot": reference, "MarkInfo": {"Marked": True}}))


def _pdf_object(value: object) -> Any:
    if isinstance(value, bool):
        return BooleanObject(value)
    if isinstance(value, dict):
        return DictionaryObject({NameObject(f"/{key}"): _pdf_object(item) for key, item in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(_pdf_object, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return NumberObject(value) if isinstance(value, int) else value


def docx(paragraphs: list[str]) -> bytes:
    return word_file("".join(f"<p>{run(text)}</p>" for text in paragraphs))


def run(text: str, formatting: str = "") -> str:
    return f"<r><rPr>{formatting}</rPr><t>{text}</t></r>"


def word_file(body: str, **parts: str) -> bytes:
    """`parts` are the contents of styles, numbering, footnotes and endnotes."""
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for name, content in {"document": f"<body>{body}</body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<{name} {_NAMESPACES}>{content}</{name}>")
    return output.getvalue()
