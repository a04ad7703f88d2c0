"""What a browser loads: the page, and one script, one style sheet and one icon that are named by their content."""

from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path

from recite_functions.console.linking import link

STATIC = Path(__file__).with_name("static")
STYLES = ("base.css", "controls.css", "layout.css", "mem.css", "v1.css")
"""In the order of the cascade."""


@dataclass(frozen=True)
class Asset:
    text: str
    media_type: str

    @cached_property
    def digest(self) -> str:
        return sha256(self.text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Assets:
    page: Asset
    files: dict[str, Asset]
    """By their names below /console."""


@cache
def assemble(folder: Path = STATIC) -> Assets:
    def read(name: str) -> str:
        return (folder / name).read_text(encoding="utf-8")

    parts = {
        "app.js": Asset(link(folder / "app.js"), "text/javascript"),
        "app.css": Asset("\n".join(read(f"css/{name}") for name in STYLES), "text/css"),
        "logo.svg": Asset(read("logo.svg"), "image/svg+xml"),
    }
    page, files = read("index.html"), {}
    for name, asset in parts.items():
        hashed = name.replace(".", f".{asset.digest}.")
        page, files[hashed] = page.replace(f'"console/{name}"', f'"console/{hashed}"'), asset
    return Assets(Asset(page, "text/html"), files)
