"""Any endpoint that speaks OpenAI's Chat Completions."""

import re
from typing import Any

import urllib3
from aws_lambda_powertools.utilities import parameters
from pydantic import BaseModel, Field, ValidationError

from recite.providers.language import port
from recite.providers.language.port import BadReply, ModelBusy, ModelFailed, ModelSettings
from recite.providers.secrets_manager import read_secret

PATH = "/chat/completions"
# No one request suits all, and only a refusal tells endpoints apart. Ollama reads only `max_tokens`, and without a
# temperature samples at 1. Mistral refuses `max_completion_tokens`. OpenAI's reasoning models take only the last.
DIALECTS: list[tuple[str, dict[str, int]]] = [
    ("max_tokens", {"temperature": 0}),
    ("max_tokens", {}),
    ("max_completion_tokens", {}),
]
BAD_REQUEST = (400, 422)
_DIALECT_FIELD = re.compile(rb"max_tokens|temperature")


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class OpenAiModel:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._dialect = 0
        base = urllib3.util.parse_url(settings.url or "")
        self._url = base._replace(path=(base.path or "").rstrip("/").removesuffix(PATH) + PATH).url
        timeout = urllib3.Timeout(connect=port.CONNECT_SECONDS, read=settings.seconds)
        self._http = urllib3.PoolManager(retries=False, timeout=timeout)

    def complete(self, instructions: str, data: str, schema: dict[str, Any]) -> str:
        body = {
            "model": self._settings.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": data}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "claims", "strict": True, "schema": schema},
            },
        }
        try:
            choice = _Completion.model_validate_json(self._checked(self._negotiate(body))).choices[0]
        except ValidationError:
            raise BadReply("model_malformed", "RECITE_LLM_URL did not answer with a chat completion.") from None
        if choice.finish_reason in ("length", "model_length"):
            raise port.cut_off()
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise port.refused()
        return choice.message.content or ""

    def _negotiate(self, body: dict[str, Any]) -> urllib3.BaseHTTPResponse:
        """A dialect is kept once it has worked, and only if the others were refused for their fields."""
        named = True
        for index, (limit, sampling) in list(enumerate(DIALECTS))[self._dialect :]:
            response = self._post(body | {limit: self._settings.max_tokens} | sampling)
            if response.status == 200 and named:
                self._dialect = index
            if response.status not in BAD_REQUEST:
                break
            named = named and bool(_DIALECT_FIELD.search(response.data))
        return response

    def _post(self, body: dict[str, Any]) -> urllib3.BaseHTTPResponse:
        key = self._key()
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            # The text and the key go to the configured URL alone.
            return self._http.request("POST", self._url, json=body, headers=headers, redirect=False)
        except urllib3.exceptions.ReadTimeoutError as error:
            raise ModelBusy("The language model did not answer within RECITE_LLM_SECONDS.") from error
        except urllib3.exceptions.HTTPError as error:
            raise ModelBusy(f"RECITE_LLM_URL is out of reach ({type(error).__name__}).") from error

    def _checked(self, response: urllib3.BaseHTTPResponse) -> bytes:
        answered = f"The language model's endpoint answered {response.status}."
        if port.is_passing(response.status):
            wait = response.headers.get("Retry-After", "")
            raise ModelBusy(answered, int(wait) if wait.isdecimal() else 0)
        if response.status in (401, 403):
            setting = "the secret in RECITE_LLM_KEY_SECRET" if self._settings.key_secret else "RECITE_LLM_KEY"
            raise ModelFailed("model_unauthorized", f"{answered} Check {setting}.")
        if response.status != 200:
            advice = "Check RECITE_LLM_URL, RECITE_LLM_MODEL, RECITE_LLM_MAX_TOKENS and its support for JSON schemas."
            raise ModelFailed("model_rejected", f"{answered} {advice}")
        return response.data

    def _key(self) -> str | None:
        if self._settings.key_secret is None:
            return self._settings.key
        try:
            return read_secret(self._settings.key_secret).strip()
        except parameters.GetParameterError as error:
            raise ModelBusy("The secret in RECITE_LLM_KEY_SECRET could not be read.") from error
