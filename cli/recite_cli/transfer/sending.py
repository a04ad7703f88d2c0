"""Sends checked records in batches."""

from collections.abc import Callable, Iterable

import click

from recite.api.transfer.records import MAX_RECORDS_A_CALL, VERSION, Imported, Record
from recite_cli.api import Api, Refused

BATCH_BYTES = 1_000_000


def greet(api: Api) -> Imported:
    """An empty batch tries the key, and names its agent."""
    return _post(api, None, [])


def send(
    api: Api, agent: str, records: Iterable[tuple[str, Record]], total: Imported, advance: Callable[[int], object]
) -> None:
    """`total` is kept up to date, so that a failure can say how far the import got."""
    batch: list[tuple[str, Record]] = []
    size = 0

    def flush() -> None:
        while batch:
            try:
                outcome = _post(api, agent, [record for _, record in batch])
            except Refused as error:
                message = error.message
                if error.record is not None:
                    message = message.replace(f"records[{error.record}]", batch[error.record][0], 1)
                raise click.ClickException(message) from None
            del batch[: outcome.done]
            total.include(outcome)
            advance(outcome.done)

    for where, record in records:
        length = len(record.model_dump_json().encode())
        if len(batch) == MAX_RECORDS_A_CALL or size + length > BATCH_BYTES:
            flush()
            size = 0
        batch.append((where, record))
        size += length
    flush()


def _post(api: Api, agent: str | None, records: list[Record]) -> Imported:
    fields = [record.model_dump(mode="json", exclude_none=True) for record in records]
    return Imported.model_validate(api.fetch(api.client.transfer.restore, fields, version=VERSION, agent=agent))
