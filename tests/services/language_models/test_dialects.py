"""What each provider takes and how it replies, as its documents and its users' reports describe."""

import json

import pytest
from botocore.stub import Stubber

from tests.services.calls import Peer
from tests.services.language_models.endpoint import claim, completion

TEXT = "I keep bees."
REPLY = {"claims": [claim(TEXT)]}
CALL = {"toolUse": {"toolUseId": "1", "name": "record_claims", "input": REPLY}}
THOUGHT = "<thinking>Is {bees} a claim?\nYes.</thinking>\n"
FORCED = {"tool": {"name": "record_claims"}}
NOVA, CLAUDE = "us.amazon.nova-pro-v1:0", "global.anthropic.claude-opus-4-7"
GREEDY = {"max_tokens": 4096, "temperature": 0}


def refusing(*fields, status=400):
    def refusal(body):
        found = [each for each in fields if each in body]
        return found and (status, {"error": {"message": f"Unsupported: {found[0]}"}})

    return refusal


def sampling(endpoint):
    fields = ("max_tokens", "max_completion_tokens", "temperature")
    return [{name: body[name] for name in fields if name in body} for _, _, body in endpoint.requests]


@pytest.mark.parametrize(
    ("refusal", "refused", "taken"),
    [
        pytest.param(refusing(), 0, GREEDY, id="ollama"),
        pytest.param(refusing("max_completion_tokens", status=422), 0, GREEDY, id="mistral"),
        pytest.param(refusing("temperature"), 1, {"max_tokens": 4096}, id="no-temperature"),
        pytest.param(refusing("max_tokens", "temperature"), 2, {"max_completion_tokens": 4096}, id="openai-reasoning"),
    ],
)
def test_each_endpoint_gets_the_fields_it_takes_and_is_refused_only_at_first(sam, endpoint, refusal, refused, taken):
    endpoint.refusal = refusal
    endpoint.script += [[claim(TEXT)], []]
    assert sam.learn(TEXT)["content"] == TEXT
    sam.say("Hello.")
    assert sampling(endpoint)[refused:] == [taken, taken]


def test_a_refusal_for_another_cause_does_not_cost_later_requests_their_temperature(sam, endpoint):
    endpoint.script += [400, [], 400, 400, 400, []]
    sam.say(TEXT)
    assert sam.say(TEXT, status="failed")["error"]["code"] == "model_rejected"
    sam.say(TEXT)
    assert [index for index, each in enumerate(sampling(endpoint)) if each == GREEDY] == [0, 2, 5]


def test_a_malformed_reply_is_asked_for_again_in_other_words(sam, endpoint):
    endpoint.script += [completion("Bees!"), completion(f"<think>Hm.</think>\n```json\n{json.dumps(REPLY)}\n```")]
    assert sam.learn(TEXT)["content"] == TEXT
    first, second = (body["messages"] for _, _, body in endpoint.requests)
    assert first[0] != second[0] and first[1] == second[1]


def test_a_malformed_reply_is_not_asked_for_again_when_time_is_up(sam, endpoint, lite):
    endpoint.script.append(lambda: lite.clock.advance(seconds=51) or completion("Bees!"))
    assert sam.say(TEXT, status="failed")["error"]["code"] == "model_malformed"
    assert len(endpoint.requests) == 1


class Bedrock:
    """botocore checks each request and reply against the service's model."""

    def __init__(self, deployment, model):
        instance = deployment.instance(RECITE_LLM="bedrock", RECITE_LLM_MODEL=model, RECITE_EMBEDDER="none")
        client, self.requests = instance.runtime.language_model.client, []
        client.meta.events.register(
            "provide-client-params.*.Converse", lambda params, **_: self.requests.append(params)
        )
        self.sam, self._stubber = Peer(instance.client("alice-key")), Stubber(client)
        self._stubber.activate()

    def reply(self, *content):
        reply = {"output": {"message": {"role": "assistant", "content": list(content)}}, "stopReason": "end_turn"}
        reply |= {"usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2}, "metrics": {"latencyMs": 1}}
        self._stubber.add_response("converse", reply)

    def refuse(self, name, status, message="provider-words"):
        self._stubber.add_client_error("converse", name, message, status)

    @property
    def choices(self):
        return [each["toolConfig"].get("toolChoice") for each in self.requests]


@pytest.mark.parametrize("content", [[{"text": THOUGHT}, CALL], [{"text": THOUGHT}, {"text": json.dumps(REPLY)}]])
def test_nova_is_forced_to_call_a_plain_tool_greedily_and_its_thoughts_are_dropped(lite, content):
    nova = Bedrock(lite, NOVA)
    nova.reply(*content)
    assert nova.sam.learn(TEXT)["content"] == TEXT
    [request] = nova.requests
    assert set(request["toolConfig"]["tools"][0]["toolSpec"]["inputSchema"]["json"]) == {
        "type",
        "properties",
        "required",
    }
    assert (nova.choices, request["inferenceConfig"]) == ([FORCED], {"maxTokens": 4096, "temperature": 0})
    assert request["additionalModelRequestFields"] == {"inferenceConfig": {"topK": 1}}


def test_a_cut_off_tool_call_is_tried_twice_and_names_the_limit(lite):
    nova = Bedrock(lite, NOVA)
    for _ in range(15):
        nova.refuse("ModelErrorException", 424)
    error = nova.sam.say(TEXT, status="failed")["error"]
    assert (error["code"], len(nova.requests)) == ("model_cut_off", 2)
    assert "RECITE_LLM_MAX_TOKENS" in error["message"] and "provider-words" not in error["message"]


@pytest.mark.parametrize(("model", "choice"), [(CLAUDE, FORCED), ("us.meta.llama3-3-70b-instruct-v1:0", None)])
def test_other_models_get_no_sampling_and_a_forced_tool_only_if_they_take_one(lite, model, choice):
    other = Bedrock(lite, model)
    other.reply(CALL)
    assert other.sam.learn(TEXT)["content"] == TEXT
    assert (other.choices, other.requests[0]["inferenceConfig"]) == ([choice], {"maxTokens": 4096})
    assert "additionalModelRequestFields" not in other.requests[0]


def test_a_claude_that_cannot_be_forced_is_offered_the_tool_from_then_on(lite):
    claude = Bedrock(lite, CLAUDE)
    claude.refuse("ValidationException", 400, "Input is too long.")
    claude.refuse("ValidationException", 400, "Thinking may not be enabled when tool_choice forces tool use.")
    claude.reply({"reasoningContent": {"reasoningText": {"text": "Hm."}}}, CALL)
    claude.refuse("AccessDeniedException", 403)
    assert claude.sam.say(TEXT, status="failed")["error"]["code"] == "model_rejected"
    assert claude.sam.learn(TEXT)["content"] == TEXT
    assert "subscription" in claude.sam.say(TEXT, status="failed")["error"]["message"]
    assert claude.choices == [FORCED, FORCED, None, None]
