"""Finds payment cards: an issuer's prefix, a card's length and a right check digit."""

import re
from collections.abc import Iterator

from recite.domain.candidates import Span

_GAP = r"[\s.\u2010-\u2015-]{1,2}"
_NUMBER = re.compile(
    r"(?=[2-6])(?<![0-9A-Za-z/])(?<!\w[.-])(?:[0-9]{13,19}"
    rf"|[0-9]{{4}}{_GAP}(?:[0-9]{{6}}{_GAP}[0-9]{{4,5}}|(?:[0-9]{{4}}{_GAP}){{2}}[0-9]{{3,4}}(?P<tail>{_GAP}[0-9]{{3}})?))"
    r"(?![0-9A-Za-z]|[.-][0-9])"
)
# Visa; Mastercard and Mir; American Express; Diners Club; JCB, Maestro, Discover, UnionPay and RuPay.
_ISSUED = re.compile(r"4\d{12}(?:\d{3}){0,2}|2[2-7]\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|[56]\d)\d{14}(?:\d{3})?")
# One number in ten has a right check digit by chance, so one that is labelled as something else is left.
_OTHER_LABEL = re.compile(
    r"(?:(?<![a-z])(?:order|invoice|tracking|parcel|shipment|ticket|booking|receipt|transaction|serial|ref|reference"
    r"|imei|sku|ean|barcode|id)s?(?:[\W_]*+(?:number|num|no|nr|id|code|is|was))*+[\W_]*+|(?-i:[a-z]Id)\W*+"
    r"|(?-i:\b[A-Z]{2}\d\d(?: [A-Z\d]{4})*) )\Z",
    re.IGNORECASE,
)
_SECURITY_CODE = re.compile(
    r"(?i)(?=[cs])(?<![a-z])(?:cv[vc]2?|security[ _]code)(?:[\s\"'*:=#]|code|number|is|was){0,12}+([0-9]{3,4})(?!\w)"
)
_DOUBLED = str.maketrans("0123456789", "0246813579")


def card_spans(text: str) -> Iterator[Span]:
    for match in _NUMBER.finditer(text):
        # Three more digits are the end of a long number, or else the security code.
        numbers = (match[0], match[0].removesuffix(match["tail"])) if match["tail"] else (match[0],)
        if any(map(_is_card, numbers)) and not _OTHER_LABEL.search(text, max(0, match.start() - 40), match.start()):
            yield match.span()
    yield from (match.span(1) for match in _SECURITY_CODE.finditer(text))


def _is_card(number: str) -> bool:
    digits = "".join(filter(str.isdigit, number))
    luhn = digits[::-2] + digits[-2::-2].translate(_DOUBLED)
    return bool(_ISSUED.fullmatch(digits)) and sum(map(int, luhn)) % 10 == 0
