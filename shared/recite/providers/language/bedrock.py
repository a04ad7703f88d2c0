"""Amazon Bedrock's Converse API."""

import json
import re
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

from recite.domain.errors import Misconfigured
from recite.providers.language import port
from recite.providers.language.port import BadReply, ModelBusy, ModelFailed, ModelSettings

TOOL = "record_claims"
NOVA, CLAUDE = "amazon.nova", "anthropic.claude"
TOP_OF_SCHEMA = ("type", "properties", "required")
"""All that Nova takes there."""
STOPS = {
    "max_tokens": port.cut_off,
    "model_context_window_exceeded": port.cut_off,
    "guardrail_intervened": port.refused,
    "content_filtered": port.refused,
    "malformed_model_output": port.malformed,
    "malformed_tool_use": port.malformed,
}
ACCESS = "Check that the AWS credentials allow bedrock:InvokeModel on RECITE_LLM_MODEL."
SUBSCRIPTION = "A third-party model also needs a subscription, which its first use by an administrator starts."
_TOOL_CHOICE = re.compile(r"tool_?choice", re.IGNORECASE)


class BedrockModel:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        # Only these can be made to call a tool. Others are offered it, and the same JSON as text will do.
        self._forces_tool = NOVA in settings.model or CLAUDE in settings.model
        # The caller retries, since it knows how much time the job has left.
        config = Config(
            connect_timeout=port.CONNECT_SECONDS, read_timeout=settings.seconds, retries={"total_max_attempts": 1}
        )
        try:
            self.client: Any = boto3.client("bedrock-runtime", config=config)
        except BotoCoreError as error:
            raise Misconfigured(f"RECITE_LLM=bedrock needs AWS_DEFAULT_REGION and AWS credentials: {error}") from error

    def complete(self, instructions: str, data: str, schema: dict[str, Any]) -> str:
        top = {key: value for key, value in schema.items() if key in TOP_OF_SCHEMA}
        tool = {"name": TOOL, "description": "Takes the whole reply. Call it once.", "inputSchema": {"json": top}}
        request: dict[str, Any] = {
            "modelId": self._settings.model,
            "system": [{"text": instructions}],
            "messages": [{"role": "user", "content": [{"text": data}]}],
            "inferenceConfig": {"maxTokens": self._settings.max_tokens},
            "toolConfig": {"tools": [{"toolSpec": tool}]},
        }
        # Nova needs greedy decoding to call a tool well. Recent Claude models refuse any temperature.
        if NOVA in self._settings.model:
            request["inferenceConfig"]["temperature"] = 0
            request["additionalModelRequestFields"] = {"inferenceConfig": {"topK": 1}}
        reply = self._converse(request)
        if failure := STOPS.get(reply["stopReason"]):
            raise failure()
        blocks = reply["output"].get("message", {}).get("content", [])
        # Several calls do not join into one JSON document, so they fail as malformed and none is lost unseen.
        calls = [json.dumps(block["toolUse"]["input"]) for block in blocks if "toolUse" in block]
        return "".join(calls or [block.get("text", "") for block in blocks])

    def _send(self, request: dict[str, Any]) -> Any:
        if self._forces_tool:
            forced = request["toolConfig"] | {"toolChoice": {"tool": {"name": TOOL}}}
            try:
                return self.client.converse(**request | {"toolConfig": forced})
            except self.client.exceptions.ValidationException as error:
                # A Claude that always thinks cannot be forced, and its id does not say so.
                if not _TOOL_CHOICE.search(str(error)):
                    raise
                self._forces_tool = False
        return self.client.converse(**request)

    def _converse(self, request: dict[str, Any]) -> Any:
        try:
            return self._send(request)
        except NoCredentialsError as error:
            raise ModelFailed("model_unauthorized", f"There are no AWS credentials. {ACCESS}") from error
        except BotoCoreError as error:
            raise ModelBusy(f"Bedrock is slow or out of reach ({type(error).__name__}).") from error
        except ClientError as error:
            status, name = error.response["ResponseMetadata"]["HTTPStatusCode"], error.response["Error"]["Code"]
            answered = f"Bedrock answered {name}."
            if name == "ModelErrorException":
                advice = "Its usual cause is a tool call that is cut off or broken. Raise RECITE_LLM_MAX_TOKENS."
                raise BadReply("model_cut_off", f"{answered} {advice}") from error
            if port.is_passing(status):
                raise ModelBusy(answered) from error
            if status in (401, 403):
                raise ModelFailed("model_unauthorized", f"{answered} {ACCESS} {SUBSCRIPTION}") from error
            advice = "Check RECITE_LLM_MAX_TOKENS, and that RECITE_LLM_MODEL is in this region and supports tools."
            raise ModelFailed("model_rejected", f"{answered} {advice}") from error
