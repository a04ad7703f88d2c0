"""Runs the steps in order, and the erasure whatever became of them."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from recite_cli.check import steps
from recite_cli.check.causes import Fault, Stalled, fault_of
from recite_cli.check.erasing import erase
from recite_cli.check.trial import LeftOut, Trial
from recite_client import ReciteError

INTERRUPTED = 130
STEPS = (steps.connect, steps.note, steps.write, steps.derive, steps.ask, steps.ingest, steps.query, steps.mcp)


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Literal["ok", "failed", "skipped"]
    seconds: float
    detail: str
    fix: str | None = None


def run(trial: Trial, report: Callable[[Outcome], None]) -> int:
    """The exit code of the first step that failed. Later ones still run, since most have a function of their own."""
    codes = []
    with trial.interrupts.caught():
        try:
            for step in STEPS:
                codes.append(_take(step, trial, report))
                if codes[0] or codes[-1] == INTERRUPTED:
                    break
        finally:
            if trial.scopes:
                codes.append(_take(erase, trial, report))
    return INTERRUPTED if INTERRUPTED in codes else next(filter(None, codes), 0)


def _take(step: Callable[[Trial], str], trial: Trial, report: Callable[[Outcome], None]) -> int:
    status: Literal["ok", "failed", "skipped"]
    started, fix, code = time.monotonic(), None, 0
    try:
        status, detail = "ok", step(trial)
    except LeftOut as reason:
        status, detail = "skipped", str(reason)
    except KeyboardInterrupt:
        status, detail, code = "skipped", "Interrupted.", INTERRUPTED
    except (Fault, ReciteError) as error:
        fault = error if isinstance(error, Fault) else fault_of(error)
        trial.stalled |= isinstance(fault, Stalled)
        status, detail, fix, code = "failed", str(fault), fault.fix, fault.exit_code
    report(Outcome(step.__name__, status, round(time.monotonic() - started, 3), detail, fix))
    return code
