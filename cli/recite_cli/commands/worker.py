import os
import signal
import threading
from contextlib import suppress

import click


@click.command(short_help="Run the jobs of an SQS queue.")
def worker() -> None:
    """Feed an SQS queue to the worker's handler, and run the scheduled sweep.

    It uses the endpoint in your AWS settings, with the table in RECITE_TABLE and the queue whose URL is in
    RECITE_QUEUE, or ones that it creates. `recite serve` needs no worker: it has its own.
    """
    from recite.services.runtime import Runtime
    from recite.services.settings import Settings
    from recite.store.queue import SqsQueue
    from recite_local import backends
    from recite_local.models import with_models
    from recite_local.pump import pumping

    settings = Settings.from_env(os.environ)
    table, name = backends.open_dynamodb(settings.table)
    inbox, url = backends.open_sqs(settings.queue)
    settings = with_models(settings)
    runtime = Runtime(settings, table, SqsQueue(url), blobs=backends.open_s3(settings.bucket))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # One receiver, because emulators do not all keep a group to one receiver at a time.
    with suppress(KeyboardInterrupt), pumping(runtime, inbox, workers=1):
        click.echo(f"Recite's worker is reading {url} with its data in the DynamoDB table {name}.")
        threading.Event().wait()
