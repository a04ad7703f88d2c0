"""Runs the jobs that the queue names. A failure stops only its own group, which comes back after a pause."""

from typing import Any

from aws_lambda_powertools.utilities.batch import SqsFifoPartialProcessor, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from recite.domain.errors import Unavailable
from recite.services import wiring
from recite.services.telemetry import log_batch, log_failure
from recite.services.worker import wakeups

# A timeout would bring the whole batch back, so no job starts with less time than this.
RESERVE_MS = 120_000


def handler(event: dict[str, Any], context: LambdaContext) -> PartialItemFailureResponse:
    # A processor holds the state of one batch, and the local server runs several batches at once.
    processor = SqsFifoPartialProcessor(skip_group_on_error=True)
    processor.raise_on_entire_batch_failure = False
    records = [SQSRecord(each) for each in event["Records"]]
    with wakeups.leased(wiring.current(), [record.receipt_handle for record in records]):
        response = process_partial_response(event, _run, processor, context)
    failed = {failure["itemIdentifier"] for failure in response["batchItemFailures"]}
    for record in records:
        if record.message_id in failed:
            _back_off(record)
    log_batch(len(records), len(failed))
    return response


def _run(record: SQSRecord, lambda_context: LambdaContext) -> None:
    if lambda_context.get_remaining_time_in_millis() < RESERVE_MS:
        raise TimeoutError
    try:
        wakeups.handle(wiring.current(), record.body)
    except Exception as error:
        log_failure(error)
        # The processor's debug log quotes what it catches, and this error's text may quote memory.
        raise RuntimeError("The job failed.") from None


def _back_off(record: SQSRecord) -> None:
    try:
        wakeups.back_off(wiring.current(), record.receipt_handle, int(record.attributes.approximate_receive_count))
    except Unavailable as error:
        # The message still comes back, only later.
        log_failure(error)
