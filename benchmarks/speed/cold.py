"""Times the first answer of a new instance."""

from pathlib import Path
from statistics import median

from benchmarks.speed.calls import Call
from benchmarks.speed.instance import function_of, peak_mb, started

STARTS = 3


def cold_start(build: Path, folder: Path, call: Call) -> tuple[float, float]:
    """The median seconds from starting the process to the reply, and the process's peak memory in MB."""
    request, seconds, peaks = call.request(), [], []
    for _ in range(STARTS):
        with started(build, function_of(request), folder, {}) as instance:
            instance.send(request)
            seconds.append(instance.seconds)
            peaks.append(peak_mb(instance.pid))
    return median(seconds), max(peaks)
