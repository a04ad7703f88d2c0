"""A first pass over a Word document, which finds damage and excess without running any code for each element."""

from collections.abc import Iterable

from lxml import etree

from recite.providers.documents.limits import check_cells, check_length, check_markup

_FREE_ELEMENTS = 200_000


def count_elements(xml: bytes) -> int:
    return xml.count(b"<") - xml.count(b"</")


class Survey:
    """Counts over all the parts that it reads. Deleted and hidden text counts too, since it takes as long to read."""

    def __init__(self) -> None:
        self._characters = self._elements = self._cells = 0

    def read(self, chunks: Iterable[bytes]) -> None:
        parser = etree.XMLParser(target=self, resolve_entities=False)
        for chunk in chunks:
            parser.feed(chunk)
            self._elements += count_elements(chunk)
            self._cells += chunk.count(b"</w:tc>") + chunk.count(b"</tc>")
            check_length(self._characters)
            check_markup(self._elements, self._characters, _FREE_ELEMENTS)
            check_cells(self._cells)
        parser.close()

    def doctype(self, *_: str | None) -> None:
        raise ValueError("The format forbids a DTD.")

    def data(self, text: str) -> None:
        # White space alone may only indent the XML.
        if not text.isspace():
            self._characters += len(text)

    def close(self) -> None:
        """The parser requires it."""
