"""Sources, and the progress and result of a folder's sync."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from recite_cli.display import screen
from recite_cli.display.text import counted, day, shortened
from recite_cli.folder.report import Outcome, Report


def show_sources(sources: Sequence[Any]) -> None:
    rows = (
        (each["id"], screen.state(each["status"]), day(each["createdAt"]), each["peerId"] or "", _about(each))
        for each in sorted(sources, key=lambda each: (_name(each), each["createdAt"]))
    )
    screen.table(["Id", "Status", "Added", "Private to", "Document"], rows)


@contextmanager
def progress(steps: int, quiet: bool) -> Iterator[Callable[[str, Outcome], None]]:
    """A bar on a terminal, and unless `quiet` a line for each change, which a log keeps."""
    with tqdm(total=steps, desc="Syncing", unit=" files", disable=None, leave=False) as bar:

        def tell(name: str, outcome: Outcome) -> None:
            if not quiet and outcome not in ("unchanged", "failed"):
                with bar.external_write_mode():
                    screen.line(f"{outcome.capitalize()} {name}")
            bar.update()

        yield tell


def show_totals(report: Report) -> None:
    outcomes = ("added", "updated", "unchanged", "erased", "failed")
    screen.line(", ".join(f"{len(getattr(report, each)):,} {each}" for each in outcomes) + ".")
    screen.warn(report.warnings)


def show_failures(report: Report) -> None:
    for name, cause in sorted(report.failed.items()):
        screen.remark(f"{name}: {cause}")


def show_gone(report: Report) -> None:
    if report.gone:
        screen.remark(f"Gone from the folder but still stored: {counted(len(report.gone), 'document')}. See --prune.")


def _name(source: Any) -> str:
    return str(source["documentId"] or source["source"]["title"])


def _about(source: Any) -> str:
    metadata = ", ".join(f"{key}={value}" for key, value in source["metadata"].items())
    notes = [f"({shortened(metadata)})" if metadata else "", source["failure"]["message"] if source["failure"] else ""]
    return "  ".join(filter(None, [_name(source), *notes]))
