"""A real `recite serve` on a given data folder, or on a scratch one."""

import math
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import httpx

from recite_cli.polling import until_final

_START_SECONDS = 300

recite_option = click.option(
    "--recite",
    type=click.Path(exists=True, dir_okay=False, executable=True, resolve_path=True, path_type=Path),
    help="The `recite` command to measure, such as an earlier release's. The default is this environment's.",
)


class Agent:
    def __init__(self, client: httpx.Client, name: str, server_pid: int) -> None:
        self.server_pid = server_pid
        self.settings = {"RECITE_URL": str(client.base_url), "RECITE_API_KEY": _key(name)}
        """For a `recite` command that acts as this agent."""
        self._client = client
        self._headers = {"Authorization": f"Bearer {_key(name)}"}

    def remember(self, content: str, **fields: Any) -> int:
        return int(self.post("/mem/notes", {"content": content, **fields})["id"])

    def post(self, path: str, body: dict[str, Any]) -> Any:
        return self._client.post(path, json=body, headers=self._headers).raise_for_status().json()

    def wait_for_event(self, event_id: str, pause: float, seconds: float = math.inf) -> Any:
        """The pause does not grow, since that would add to the times measured."""
        path = f"/v1/workspaces/default/events/{event_id}"
        return until_final(lambda: self.get(path), seconds, pause=pause, max_pause=pause)

    def get(self, path: str, **parameters: str) -> Any:
        return self._client.get(path, params=parameters, headers=self._headers).raise_for_status().json()

    def delete(self, path: str, **parameters: str) -> None:
        self._client.delete(path, params=parameters, headers=self._headers).raise_for_status()

    def recall(self, query: str, **parameters: str) -> list[int]:
        return [note["id"] for note in self.get("/mem/recall", q=query, **parameters)["results"]]


@contextmanager
def serve(agents: Sequence[str], folder: Path | None = None, recite: Path | None = None) -> Iterator[dict[str, Agent]]:
    port = _free_port()
    environment = os.environ | {"MEM_API_KEYS": ",".join(f"{_key(name)}:{name}" for name in agents)}
    with TemporaryDirectory() as data, httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
        client.timeout = httpx.Timeout(60)
        command = [str(recite or Path(sys.executable).with_name("recite")), "serve", "--port", str(port)]
        command += ["--data", str(folder or data)]
        log = Path(data, "server.log")
        with (
            log.open("w") as output,
            subprocess.Popen(command, env=environment, stdout=output, stderr=output) as server,
        ):
            try:
                if not _comes_up(server, client):
                    raise SystemExit(f"recite serve did not start:\n{log.read_text()}")
                yield {name: Agent(client, name, server.pid) for name in agents}
            finally:
                server.terminate()


def cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else [0]


def pin(*chosen: int) -> None:
    """On Linux, pins the calling thread, and so each server that it starts."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, chosen)


def _key(agent: str) -> str:
    return f"benchmark-key-{agent}"


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _comes_up(server: subprocess.Popen[bytes], client: httpx.Client) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return client.get("/mem/health").is_success
        except httpx.ConnectError:
            time.sleep(0.1)
    return False
