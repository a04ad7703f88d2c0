"""What a refusal or an unfinished job most likely means, and what to do about it."""

from http import HTTPStatus

from recite_cli.api import Unreachable
from recite_cli.calls import DidNotSucceed, StillRunning
from recite_client import errors
from recite_client.polling import UNFINISHED
from recite_client.replies.messages import Failure

LOGS = "Read the server's log (on AWS, the log group in the stack's output FunctionLogs)."
URL = "Set RECITE_URL to the server's root, with no path. On AWS that is the stack's output Endpoint."
NEW_KEY = "With the admin secret in RECITE_ADMIN_KEY, `recite keys issue NAME` gives one for RECITE_API_KEY."
MEMORY = "If it shows Runtime.OutOfMemory or a timeout, raise the stack's MemorySize."
CONCURRENCY = "If Lambda's Throttles metric is above 0, raise the account's quota of concurrent executions."
PERMISSION = f"A missing permission is likely on a new stack. {LOGS} AccessDenied there means the function's role."
FIXES = {
    "internal_error": PERMISSION,
    "unavailable": f"What the message names is throttled, out of reach or denied to the function's role. {LOGS}",
    "gave_up": f"The worker died in each attempt. {LOGS} {MEMORY}",
    "misconfigured": "Correct that setting of the server, and deploy or start it again.",
    "model_unauthorized": "Correct the model's key (LlmKey on AWS), or the account's access to the Bedrock model.",
    "model_rejected": "Correct the model's settings (LlmModel, LlmUrl and LlmMaxTokens on AWS).",
    "model_cut_off": "Allow a longer reply (LlmMaxTokens on AWS).",
    "model_malformed": "Choose a model that keeps to a JSON schema (LlmModel on AWS).",
    "model_refused": "The message is harmless, so look at the model's content filter.",
}


class Fault(Exception):
    def __init__(self, cause: str, fix: str, exit_code: int = 1) -> None:
        super().__init__(cause)
        self.fix, self.exit_code = fix, exit_code


class Stalled(Fault):
    """A job did not end in time, so later ones are not worth the wait."""


def fault_of(error: errors.ReciteError) -> Fault:
    if isinstance(error, errors.Refused):
        request = f" Its request id is {error.request_id}." if error.request_id and error.status >= 500 else ""
        return Fault(f"{error}{request}", _fix(error))
    return Fault(str(error), URL, Unreachable.exit_code)


def _fix(error: errors.Refused) -> str:
    # The gateway says no more than the status's name, and Recite always says a sentence.
    is_bare = error.message.casefold() in (status.phrase.casefold() for status in HTTPStatus)
    from_gateway = is_bare or error.message.endswith("Check RECITE_URL.")
    match error:
        case errors.RateLimited() if from_gateway:
            return "The gateway is throttling. Raise ThrottleRate and ThrottleBurst, or try when there is less traffic."
        case errors.RateLimited():
            return "The key is throttled. Raise RateLimit (RECITE_RATE_LIMIT), or use a key that nothing else is using."
        case errors.ServerError(status=503 | 504) if from_gateway:
            return f"The function was throttled or took over 30 seconds. {CONCURRENCY} {LOGS} {MEMORY}"
        case errors.ServerError() if from_gateway:
            return f"The function crashed, or the gateway may not invoke it. {LOGS} {MEMORY}"
        case errors.ServerError():
            return FIXES["unavailable" if error.status == HTTPStatus.SERVICE_UNAVAILABLE else "internal_error"]
        case _ if from_gateway or isinstance(error, errors.NotRecite) or error.reason == "no_route":
            return URL
        case errors.Forbidden(code="wrong_credential_class"):
            return f"RECITE_API_KEY must be a key, not the admin secret or a token. {NEW_KEY}"
        case errors.Unauthorized() if error.reason == "key_expired":
            return f"Use a key that has not expired. {NEW_KEY}"
        case errors.Unauthorized():
            return f"The key is mistyped, revoked or another server's. {NEW_KEY}"
        case errors.Forbidden():
            return f"Use a key with every scope. {NEW_KEY}"
        case _:
            return "Check that the server and this command are of the same release."


def require_success(job: str, status: str, failure: Failure | None, waited: float) -> None:
    if status in UNFINISHED:
        never_ran = (
            "No worker seems to run. On AWS, check that the queue's trigger on the worker is enabled, and that the API"
            " may send to the queue. Elsewhere, start `recite worker`."
        )
        began = "The worker took it, and then crashed or is waiting for a model."
        fix = f"{never_ran if status == 'queued' else began} {LOGS} {MEMORY} {CONCURRENCY} --timeout waits longer."
        raise Stalled(f"{job} is still {status} after {waited:g} s.", fix, StillRunning.exit_code)
    if status != "succeeded":
        cause = f"{job} ended as {status}" + (f" ({failure.code}). {failure.message}" if failure else ".")
        raise Fault(cause, FIXES.get(failure.code if failure else "", LOGS), DidNotSucceed.exit_code)
