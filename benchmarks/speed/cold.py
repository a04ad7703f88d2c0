"""Times the first answer of a new process that has only a function's built code and layers."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed import first_answer
from benchmarks.speed.calls import KEY, Call
from benchmarks.speed.loading import NAME
from recite_local import folder_blobs, sqlite_table
from recite_local.payload import event_of
from recite_local.routing import Router
from recite_local.template import load
from recite_tooling.built_models import merge_models
from recite_tooling.offline import offline_environment
from recite_tooling.paths import LAMBDA_PYTHON

STARTS = 3


def cold_start(build: Path, folder: Path, call: Call) -> tuple[float, float]:
    """The median seconds from starting the process to the reply, and the process's peak memory in MB."""
    request = call.request()
    route, parameters = Router(load().routes).match(request.method, request.path)
    event = json.dumps(event_of(request, route, parameters, "cold"))
    with TemporaryDirectory() as adapters:
        Path(adapters, "recite_local").mkdir()
        for module in (folder_blobs, sqlite_table):
            shutil.copy(str(module.__file__), Path(adapters, "recite_local"))
        layers = [build / layer["Ref"] for layer in load().resources[route.function]["Properties"]["Layers"]]
        path = [build / route.function, *(layer / "python" for layer in layers), adapters]
        inherited = {name: value for name, value in offline_environment().items() if not name.startswith("RECITE_")}
        environment = inherited | {
            "PYTHONPATH": os.pathsep.join(map(str, path)),
            "MEM_API_KEYS": f"{KEY}:{NAME}",
            "RECITE_TABLE": "unused",
            "RECITE_MODELS": str(merge_models(Path(adapters, "models"), layers)),
        }
        # -B: a function cannot write bytecode. -S and -P: nothing is found outside the path above.
        command = [str(LAMBDA_PYTHON), "-BSP", first_answer.__file__, load().functions[route.function], str(folder)]
        starts = [_start([*command, event], environment) for _ in range(STARTS)]
    return median(seconds for seconds, _ in starts), max(mb for _, mb in starts)


def _start(command: list[str], environment: dict[str, str]) -> tuple[float, float]:
    started = time.time()
    reply = json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])
    if reply["statusCode"] != 200:
        raise SystemExit(f"A cold start answered {reply['statusCode']}: {reply['body']}")
    return reply["ready"] - started, reply["mb"]
