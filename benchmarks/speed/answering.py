"""What an instance runs, on Lambda's Python and the built layers: `answering.py HANDLER FOLDER`.

It reads one event a line. After the handler's own log, it writes the reply, the time at which that was ready and
the wakeups that were sent.
"""

import json
import pkgutil
import sys
import time
from functools import cache
from pathlib import Path
from types import SimpleNamespace

ANSWER = "answer "


def main(handler_name: str, folder: str) -> None:
    handler = pkgutil.resolve_name(handler_name)

    import boto3

    from recite.services import wiring
    from recite.services.runtime import Runtime
    from recite.store.queue import Wakeup
    from recite_local.folder_blobs import FolderBlobs
    from recite_local.sqlite_table import SqliteTable

    # Each client is made when a deployed function would make it, and sends nothing.
    make_client = cache(boto3.client)
    sent: list[str] = []

    class Blobs(FolderBlobs):
        def get(self, key: str) -> bytes | None:
            make_client("s3")
            return super().get(key)

    class Queue:
        def send(self, wakeup: Wakeup) -> None:
            make_client("sqs")
            sent.append(wakeup.to_json())

        def postpone(self, receipt: str, seconds: int) -> None:
            """The reply names the failure too."""

    deployed = wiring.current()  # makes the DynamoDB client
    table, blobs = SqliteTable(Path(folder, "recite.db")), Blobs(Path(folder, "blobs"))
    context = SimpleNamespace(get_remaining_time_in_millis=lambda: 300_000)
    with wiring.using(Runtime(deployed.settings, table, Queue(), blobs=blobs)):
        for line in sys.stdin:
            reply = handler(json.loads(line), context)
            print(ANSWER + json.dumps({"reply": reply, "ready": time.time(), "wakeups": sent}), flush=True)
            sent.clear()


if __name__ == "__main__":
    main(*sys.argv[1:])
