"""The quantised models read one pair at a time on one core, so many pairs are spread over threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Result = TypeVar("Result")


def on_all_cores(work: Callable[[Given], Result], given: Iterable[Given]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, given))
