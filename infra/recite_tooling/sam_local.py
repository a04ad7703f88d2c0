"""`make sam-local`: emulated storage made from the template, a worker, and the built functions in containers."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import click
import yaml

from recite_local.provision import provision
from recite_tooling import docker
from recite_tooling.built_models import merge_models
from recite_tooling.emulator import emulator
from recite_tooling.offline import offline_environment
from recite_tooling.paths import BUILD
from recite_tooling.sam import sam


@contextmanager
def storage(address: docker.HostAddress) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the storage's endpoint as this machine sees it, and the variables that lead a container to it."""
    with tempfile.TemporaryDirectory() as folder, emulator(Path(folder), address.listen_on) as endpoint:
        with patch.dict(os.environ, offline_environment(endpoint), clear=True):
            variables = provision("recite-local")
        variables["AWS_ENDPOINT_URL"] = endpoint.replace(address.listen_on, address.seen_from_containers)
        yield endpoint, variables


@contextmanager
def worker(endpoint: str, variables: dict[str, str]) -> Iterator[None]:
    """`sam local start-api` has no SQS trigger, so `recite worker` runs the jobs, on this machine."""
    command = [str(Path(sys.executable).with_name("recite")), "worker"]
    with tempfile.TemporaryDirectory() as folder:
        ours = {"AWS_ENDPOINT_URL": endpoint, "RECITE_MODELS": str(merge_models(Path(folder, "models")))}
        with subprocess.Popen(command, env=offline_environment(endpoint) | variables | ours) as process:
            try:
                yield
            finally:
                process.terminate()


@contextmanager
def template_with(variables: dict[str, str]) -> Iterator[str]:
    """A copy of the built template that sets `variables`.

    SAM's --env-vars is documented to override only variables that the template declares, and the endpoint is not one.
    """
    template = yaml.safe_load((BUILD / "template.yaml").read_text())
    template["Globals"]["Function"]["Environment"]["Variables"].update(variables)
    # The paths in a built template are relative, so the copy has to lie beside it.
    with tempfile.NamedTemporaryFile("w", dir=BUILD, suffix=".yaml") as copy:
        yaml.safe_dump(template, copy)
        copy.flush()
        yield copy.name


@click.command()
@click.option("--port", default=3300)
def main(port: int) -> None:
    # The emulator has a process group of its own, so only unwinding the `with` blocks stops it.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    keys = {name: os.environ.get(name, "") for name in ("MEM_API_KEYS", "RECITE_ADMIN_KEY")}
    with (
        storage(docker.join_network()) as (endpoint, variables),
        worker(endpoint, variables),
        template_with(variables | keys | {"RECITE_KEYS_SECRET": ""}) as template,
    ):
        click.echo(f"Storage is at {endpoint} until this command ends. The API will be at http://127.0.0.1:{port}.")
        options = ["--template", template, "--port", str(port), "--docker-network", docker.NETWORK]
        sys.exit(sam("local", "start-api", *options, "--warm-containers", "LAZY", endpoint=endpoint))


if __name__ == "__main__":
    main()
