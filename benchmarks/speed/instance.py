"""One function in a new process that has only its built code and layers. Linux only."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.speed import answering
from benchmarks.speed.calls import KEY
from benchmarks.speed.loading import NAME
from recite_local import folder_blobs, sqlite_table
from recite_local.payload import Request, event_of
from recite_local.routing import Router
from recite_local.template import load
from recite_tooling.built_models import merge_models
from recite_tooling.offline import offline_environment
from recite_tooling.paths import LAMBDA_PYTHON


class Instance:
    def __init__(self, function: str, process: "subprocess.Popen[str]", started: float) -> None:
        self._function, self._process, self._started = function, process, started
        self.pid = process.pid
        self.seconds = 0.0
        """From the start of the process to its latest reply."""
        self.wakeups: list[str] = []

    def invoke(self, event: dict[str, Any]) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(event), file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if line.startswith(answering.ANSWER):
                answer = json.loads(line.removeprefix(answering.ANSWER))
                self.seconds = answer["ready"] - self._started
                self.wakeups += answer["wakeups"]
                return answer["reply"]
            if json.loads(line).get("level") == "ERROR":
                raise SystemExit(f"{self._function} logged a failure: {line}")
        raise SystemExit(f"{self._function} ended without a reply.")

    def send(self, request: Request) -> str:
        """The body of the reply."""
        route, parameters = Router(load().routes).match(request.method, request.path)
        assert route.function == self._function, f"{request.path} belongs to {route.function}"
        reply = self.invoke(event_of(request, route, parameters, "benchmark"))
        if reply["statusCode"] >= 300:
            raise SystemExit(f"{request.path} answered {reply['statusCode']}: {reply['body']}")
        return str(reply["body"])


def function_of(request: Request) -> str:
    return Router(load().routes).match(request.method, request.path)[0].function


def peak_mb(pid: int) -> float:
    """The most that the process has had resident, in Lambda's megabytes of 2**20 bytes. 0 once it has ended."""
    _, found, rest = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")
    return int(rest.split()[0]) / 1024 if found else 0


@contextmanager
def started(build: Path, function: str, folder: Path, settings: Mapping[str, str]) -> Iterator[Instance]:
    with TemporaryDirectory() as adapters:
        Path(adapters, "recite_local").mkdir()
        for module in (folder_blobs, sqlite_table):
            shutil.copy(str(module.__file__), Path(adapters, "recite_local"))
        layers = [build / layer["Ref"] for layer in load().resources[function]["Properties"]["Layers"]]
        path = [build / function, *(layer / "python" for layer in layers), adapters]
        inherited = {name: value for name, value in offline_environment().items() if not name.startswith("RECITE_")}
        environment = inherited | {
            "PYTHONPATH": os.pathsep.join(map(str, path)),
            "MEM_API_KEYS": f"{KEY}:{NAME}",
            "RECITE_TABLE": "unused",
            "RECITE_MODELS": str(merge_models(Path(adapters, "models"), layers)),
            **settings,
        }
        # -B: a function cannot write bytecode. -S and -P: nothing is found outside the path above.
        command = [str(LAMBDA_PYTHON), "-BSP", answering.__file__, load().functions[function], str(folder)]
        now, pipe = time.time(), subprocess.PIPE
        with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as process:
            yield Instance(function, process, now)
