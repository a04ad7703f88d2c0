"""The encoding of what a shell pipes or redirects."""

import codecs


def encoding_of(start: bytes) -> str:
    """Windows PowerShell's > writes UTF-16."""
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
