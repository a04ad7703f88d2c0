import json

import boto3
import pytest
from botocore.stub import ANY, Stubber

from recite.domain.errors import Misconfigured
from recite.services.settings import Settings
from tests.services.calls import Peer, W, contents
from tests.services.language_models.endpoint import Endpoint, claim, completion

TEXT = "I keep bees."
REPLY = {"claims": [claim(TEXT)]}
OPENAI = {"RECITE_LLM": "openai", "RECITE_LLM_MODEL": "m", "RECITE_LLM_URL": "http://127.0.0.1/v1"}


def test_the_request_is_a_chat_completion_with_a_strict_schema(peer_on, lite, endpoint):
    endpoint.script.append(completion(f"```json\n{json.dumps(REPLY)}\n```"))
    assert peer_on(lite, RECITE_LLM_URL=f"{endpoint.url}/chat/completions/?v=1").learn(TEXT)["content"] == TEXT
    ((path, headers, body),) = endpoint.requests
    assert (path, headers["Authorization"], body["model"]) == ("/v1/chat/completions?v=1", "Bearer test-key", "tiny")
    assert TEXT not in body["messages"][0]["content"]
    schema = body["response_format"]["json_schema"]["schema"]
    for each in (schema, schema["properties"]["claims"]["items"]):
        assert (each["required"], each["additionalProperties"]) == (list(each["properties"]), False)


def test_a_deployed_key_comes_from_secrets_manager(aws, peer_on, lite, endpoint):
    secret = boto3.client("secretsmanager").create_secret(Name="model-key", SecretString="stored-key\n")["ARN"]
    peer_on(lite, RECITE_LLM_KEY=None, RECITE_LLM_KEY_SECRET=secret).say(TEXT)
    assert endpoint.requests[0][1]["Authorization"] == "Bearer stored-key"


@pytest.mark.parametrize(
    ("reply", "code", "naming"),
    [
        (completion(json.dumps(REPLY), "length"), "model_cut_off", "RECITE_LLM_MAX_TOKENS"),
        (completion(None, refusal="provider-words"), "model_refused", "refused"),
        (completion("", "content_filter"), "model_refused", "refused"),
        (completion("provider-words"), "model_malformed", "JSON"),
        (completion(json.dumps({"claims": [claim(TEXT, label="delete")]})), "model_malformed", "JSON"),
        ({"choices": []}, "model_malformed", "RECITE_LLM_URL"),
        (401, "model_unauthorized", "RECITE_LLM_KEY"),
        (307, "model_rejected", "RECITE_LLM_URL"),
        (404, "model_rejected", "RECITE_LLM_MODEL"),
    ],
)
def test_a_bad_reply_fails_the_event_until_it_is_retried(sam, endpoint, reply, code, naming):
    endpoint.script += [*[reply] * (2 if code == "model_malformed" else 1), [claim(TEXT)]]
    event = sam.say(TEXT, status="failed")
    assert (event["error"]["code"], sam.claims()) == (code, [])
    assert naming in event["error"]["message"]
    assert "provider-words" not in str(event)
    sam.client.post(f"{W}/events/{event['event_id']}/retry").raise_for_status()
    assert contents(sam.claims()) == [TEXT]


def test_throttling_is_retried_and_a_lasting_outage_fails(sam, endpoint):
    endpoint.script += [429, 503, 429, 500, [claim(TEXT)], *[503] * 15]
    assert sam.learn(TEXT)["content"] == TEXT
    assert sam.say("I keep goats.", status="failed")["error"]["code"] == "unavailable"
    assert endpoint.script == []


def test_an_endpoint_that_is_down_is_named(peer_on, lite):
    with Endpoint() as stopped:
        sam = peer_on(lite, RECITE_LLM_URL=stopped.url)
    assert "RECITE_LLM_URL" in sam.say(TEXT, status="failed")["error"]["message"]


@pytest.fixture
def bedrock(lite):
    instance = lite.instance(RECITE_LLM="bedrock", RECITE_LLM_MODEL="vendor.model-v1:0", RECITE_EMBEDDER="none")
    with Stubber(instance.runtime.language_model.client) as stubber:
        yield Peer(instance.client("alice-key")), stubber
        stubber.assert_no_pending_responses()


def converse(stubber, stop, *content):
    reply = {"output": {"message": {"role": "assistant", "content": list(content)}}, "stopReason": stop}
    reply |= {"usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2}, "metrics": {"latencyMs": 1}}
    asked = {"modelId": "vendor.model-v1:0", "inferenceConfig": {"maxTokens": 4096}}
    stubber.add_response("converse", reply, asked | dict.fromkeys(("system", "messages", "toolConfig"), ANY))


def test_bedrock_answers_by_tool_or_text_after_throttling(bedrock):
    sam, stubber = bedrock
    stubber.add_client_error("converse", "ThrottlingException", http_status_code=429)
    call = {"toolUse": {"toolUseId": "1", "name": "record_claims", "input": REPLY}}
    converse(stubber, "tool_use", {"text": "Here they are."}, call)
    converse(stubber, "end_turn", {"text": json.dumps(REPLY)})
    assert sam.learn(TEXT)["id"] == sam.learn(TEXT)["id"]


def test_bedrock_failures_are_visible(bedrock):
    sam, stubber = bedrock
    stops = {"max_tokens": "cut_off", "guardrail_intervened": "refused", "malformed_tool_use": "malformed"}
    for stop, code in stops.items():
        for _ in range(2 if code == "malformed" else 1):
            converse(stubber, stop, {"text": json.dumps(REPLY)})
        assert sam.say(TEXT, status="failed")["error"]["code"] == f"model_{code}"
    for name, status, code in [
        ("AccessDeniedException", 403, "unauthorized"),
        ("ValidationException", 400, "rejected"),
    ]:
        stubber.add_client_error("converse", name, http_status_code=status)
        error = sam.say(TEXT, status="failed")["error"]
        assert (error["code"], "RECITE_LLM_MODEL" in error["message"]) == (f"model_{code}", True)


@pytest.mark.parametrize(
    ("change", "naming"),
    [
        ({"RECITE_LLM": "other"}, "one of"),
        ({"RECITE_LLM": ""}, "set RECITE_LLM"),
        ({"RECITE_LLM": "bedrock"}, "Unset RECITE_LLM_URL"),
        ({"RECITE_LLM_MODEL": " "}, "RECITE_LLM_MODEL"),
        ({"RECITE_LLM_URL": ""}, "RECITE_LLM_URL"),
        ({"RECITE_LLM_URL": "localhost:8080"}, "RECITE_LLM_URL"),
        ({"RECITE_LLM_URL": "http://me:pw@127.0.0.1"}, "RECITE_LLM_URL"),
        ({"RECITE_LLM_KEY": "two\nlines"}, "RECITE_LLM_KEY"),
        ({"RECITE_LLM_SECONDS": "0"}, "RECITE_LLM_SECONDS"),
    ],
)
def test_bad_settings_stop_start_up(change, naming):
    with pytest.raises(Misconfigured, match=naming):
        Settings.from_env(OPENAI | change)
