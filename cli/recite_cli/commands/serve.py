import os
import signal
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click
from platformdirs import user_data_path

NO_KEYS = "No key is set, so requests for memory will get a 401. Set MEM_API_KEYS=secret:agent and start again."


@click.command(short_help="Run Recite on this machine.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=3300, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free port.")
@click.option(
    "--data",
    metavar="DIR",
    default=user_data_path("recite"),
    show_default=True,
    type=click.Path(path_type=Path),
    help="The folder that holds all data on SQLite.",
)
@click.option(
    "--backend",
    default="sqlite",
    show_default=True,
    type=click.Choice(["sqlite", "dynamodb"]),
    help="dynamodb uses the endpoint in your AWS settings, and the table in RECITE_TABLE or one that it creates.",
)
def serve(host: str, port: int, data: Path, backend: str) -> None:
    """Serve the API from this machine, through the handlers that run on Lambda.

    Keys come from MEM_API_KEYS, as secret:agent pairs separated by commas. With RECITE_ADMIN_KEY set,
    POST /admin/keys issues more.
    """
    from recite.services.runtime import Runtime
    from recite.services.settings import Settings
    from recite.store.blobs import Blobs
    from recite.store.table import Table
    from recite_local import backends, server
    from recite_local.gateway import Gateway
    from recite_local.listener import bind, listen
    from recite_local.memory_queue import MemoryQueue
    from recite_local.models import with_models
    from recite_local.pump import pumping
    from recite_local.slots import Slots

    settings = Settings.from_env(os.environ)
    with ExitStack() as stack:
        listener = stack.enter_context(bind(host, port, loopback_only=settings.open_api))
        table: Table
        blobs: Blobs
        if backend == "sqlite":
            folder = data.expanduser().absolute()
            table, place = stack.enter_context(closing(backends.open_sqlite(folder))), str(folder)
            blobs = backends.open_folder(folder)
        else:
            table, name = backends.open_dynamodb(settings.table)
            blobs, place = backends.open_s3(settings.bucket), f"the DynamoDB table {name}"
        settings = with_models(settings)
        queue, slots = MemoryQueue(), Slots()
        runtime = Runtime(settings, table, queue, blobs=blobs, sleep=slots.sleep)
        # The search models load here, so that a bad one stops the start and no request waits for them.
        recall = "by keyword and meaning" if runtime.embedder and runtime.reranker else "by keyword only"
        gateway = Gateway(runtime)

        if not (settings.api_keys or settings.keys_secret or settings.admin_key or settings.open_api):
            click.echo(NO_KEYS, err=True)
        # uvicorn raises the signal again once it has stopped. As an exception, it lets the table close.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), pumping(runtime, queue):
            url = listen(listener)
            click.echo(f"Recite is listening on {url} with its data in {place}. Recall is {recall}.")
            click.echo(f"The console is at {url}/console and MCP is at {url}/mcp")
            server.run(gateway, listener, blobs, slots)
