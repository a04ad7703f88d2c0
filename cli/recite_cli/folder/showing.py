"""The progress and the result of a sync."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import get_args

from tqdm import tqdm

from recite_cli.display import screen
from recite_cli.display.text import counted
from recite_cli.folder.report import Outcome, Report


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


def show_report(report: Report) -> None:
    screen.line(", ".join(f"{len(getattr(report, each)):,} {each}" for each in get_args(Outcome)) + ".")
    screen.warn(report.warnings)
    if report.gone:
        screen.remark(f"Gone from the folder but still stored: {counted(len(report.gone), 'document')}. See --prune.")
    for name, cause in sorted(report.failed.items()):
        screen.remark(f"{name}: {cause}")
