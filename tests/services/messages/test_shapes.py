"""The objects are validated by their SDKs, and sent as those dump them."""

import anthropic.types as claude
import botocore.session
import pytest
from botocore.validate import validate_parameters
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types import chat, responses
from pydantic import ValidationError

from recite.api.v1.new_message import NewMessage
from tests.services.calls import INJECTION, Peer, assert_exact, assistant, contents, invalid, user

CALL = {"id": "call_1", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}


@pytest.fixture
def kim(lite):
    """No model runs, since these tests are about what is stored."""
    return Peer(lite.instance(RECITE_EMBEDDER="none", RECITE_READER="none").client("alice-key"))


def dumped(model, /, **fields):
    return model.model_validate(fields).model_dump(mode="json")


def output_message(text, id="msg_1"):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    fields = {"type": "message", "role": "assistant", "status": "completed"}
    return dumped(responses.ResponseOutputMessage, id=id, content=content, **fields)


def claude_message(*content):
    fields = {"type": "message", "role": "assistant", "model": "claude", "stop_reason": "end_turn"}
    return dumped(claude.Message, id="msg_01", content=content, usage={"input_tokens": 1, "output_tokens": 1}, **fields)


def completion(text, created):
    choice = {"index": 0, "finish_reason": "stop", "message": assistant(text)}
    return dumped(
        chat.ChatCompletion, id="c1", object="chat.completion", model="gpt", created=created, choices=[choice]
    )


def stored(peer, *messages):
    """The receipt, each message's stored role and text or None, and the whole session."""
    receipt = peer.send(*messages, wait=True)
    assert (receipt["event"]["status"], receipt["event"]["error"]) == ("succeeded", None)
    listed = {each["id"]: (each["role"], each["content"]) for each in peer.messages()}
    return receipt, [each and listed[each] for each in receipt["message_ids"]], list(listed.values())


def test_chat_completions(kim):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 200_000}}
    receipt, aligned, _ = stored(
        kim,
        {"role": "developer", "content": "Be brief."},
        user([{"type": "text", "text": "Look."}, picture, {"type": "text", "text": "Is it wet?"}]),
        dumped(chat.ChatCompletionMessage, role="assistant", tool_calls=[CALL]),
        {"role": "tool", "tool_call_id": "call_1", "content": [{"type": "text", "text": "Rain"}]},
        dumped(chat.ChatCompletionMessage, role="assistant", refusal="I cannot say."),
        dumped(chat.ChatCompletionMessage, role="assistant", content="Yes.", a_providers_extra={"a": 1}),
    )
    assert aligned == [
        ("system", "Be brief."),
        ("user", "Look.\n\nIs it wet?"),
        None,
        ("tool", "Rain"),
        ("assistant", "I cannot say."),
        ("assistant", "Yes."),
    ]
    warning = "Only text is stored, so parts of messages[1], messages[2] were left out: image_url, tool_calls."
    assert receipt["warnings"] == [warning]
    assert warning in receipt["event"]["warnings"]


def test_responses_items(kim):
    thought = [{"type": "reasoning_text", "text": "Private"}]
    reasoning = dumped(responses.ResponseReasoningItem, id="rs_1", type="reasoning", summary=[], content=thought)
    call = dumped(responses.ResponseFunctionToolCall, type="function_call", call_id="c", name="f", arguments="{}")
    whole = responses.Response.model_construct(id="resp_1", object="response", created_at=1700000000.5, output=[])
    _, aligned, _ = stored(
        kim,
        user([{"type": "input_text", "text": "Is it wet?"}], type="message"),
        reasoning,
        call,
        {"type": "function_call_output", "call_id": "c", "output": "Rain"},
        output_message("Yes."),
        whole.model_dump(mode="json") | {"output": [reasoning, output_message("Take a coat.")]},
    )
    assert aligned[:3] == [("user", "Is it wet?"), None, None]
    assert aligned[3:] == [("tool", "Rain"), ("assistant", "Yes."), ("assistant", "Take a coat.")]
    assert kim.messages()[0]["created_at"] == "2023-11-14T22:13:20.500Z"


def test_responses_items_of_built_in_tools(kim):
    ran = {"stdout": "a.txt", "stderr": "", "outcome": {"type": "exit", "exit_code": 0}}
    _, aligned, _ = stored(
        kim,
        dumped(responses.response_input_item.ItemReference, id="msg_1"),
        {"type": "additional_tools", "role": "developer", "tools": []},
        dumped(responses.response_input_item.ShellCallOutput, type="shell_call_output", call_id="c", output=[ran]),
        {"type": "program_output", "call_id": "c", "result": "42"},
    )
    assert aligned == [None, None, ("tool", "a.txt"), ("tool", "42")]


def test_anthropic_tool_results_are_not_the_users_words(sam):
    thinking = {"type": "thinking", "thinking": "Private", "signature": "x"}
    use = {"type": "tool_use", "id": "t1", "name": "find", "input": {}}
    results = [
        claude.ToolResultBlockParam(type="tool_result", tool_use_id="t1", content="I live in Lima."),
        claude.ToolResultBlockParam(type="tool_result", tool_use_id="t2", content=[IMAGE]),
    ]
    _, aligned, session = stored(
        sam,
        claude_message(thinking, {"type": "text", "text": "Let me look."}, use),
        user([*results, {"type": "text", "text": "I am vegetarian."}], name="Sam"),
    )
    assert session == [("assistant", "Let me look."), ("tool", "I live in Lima."), ("user", "I am vegetarian.")]
    assert aligned == [session[0], session[2]]
    assert [each["name"] for each in sam.messages()] == [None, None, "Sam"]
    assert contents(sam.claims()) == ["I am vegetarian."]
    assert_exact(sam.claims(), sam.messages())


def test_converse(kim):
    result = {"toolUseId": "t1", "content": [{"json": {"sky": "grå"}}, {"text": "Rain"}], "status": "success"}
    image = {"image": {"format": "png", "source": {"s3Location": {"uri": "s3://bucket/a.png"}}}}
    thought = {"reasoningContent": {"reasoningText": {"text": "Private"}}}
    messages = [
        user([{"text": "Look."}, image, {"guardContent": {"text": {"text": "Is it wet?"}}}]),
        assistant([thought, {"toolUse": {"toolUseId": "t1", "name": "weather", "input": {}}}]),
        user([{"toolResult": result}]),
        assistant([{"citationsContent": {"content": [{"text": "Yes."}]}}]),
    ]
    converse = botocore.session.get_session().get_service_model("bedrock-runtime").operation_model("Converse")
    validate_parameters({"modelId": "model", "messages": messages}, converse.input_shape)
    _, aligned, _ = stored(kim, *messages[:3], {"output": {"message": messages[3]}, "stopReason": "end_turn"})
    assert aligned == [("user", "Look.\n\nIs it wet?"), None, ("tool", '{"sky": "grå"}\n\nRain'), ("assistant", "Yes.")]


def test_a_write_with_nothing_to_store_succeeds_and_says_so(sam):
    receipt, aligned, session = stored(sam, user(None), user(" "), user([]), assistant(""), user([IMAGE]))
    assert (aligned, session, receipt["event"]["claim_ids"]) == ([None] * 5, [], [])
    assert "messages[2] and 1 more" in receipt["warnings"][0]
    assert "image" in receipt["warnings"][1]


def test_a_reply_is_not_listed_before_the_question_that_is_recorded_with_it(kim, lite):
    kim.say("Is it wet?", completion("Yes.", lite.clock() // 1000 - 30))
    assert contents(kim.messages()) == ["Is it wet?", "Yes."]


def test_an_sdks_ids_drop_no_distinct_message(kim):
    pieces = [claude_message({"type": "text", "text": text}) for text in ("One.", "Two.")]
    unnamed = output_message("Done.", id="__fake_id__")
    kim.say(claude_message({"type": "thinking", "thinking": "Hm", "signature": "x"}), *pieces, unnamed)
    assert kim.send(*pieces, unnamed, user("A", id=""), user("B", id=""))["repeated"] == [0, 1]
    assert contents(kim.messages()) == ["One.", "Two.", "Done.", "Done.", "A", "B"]


def test_parts_are_screened_and_named_by_their_place_in_the_request(kim):
    result = {"type": "tool_result", "tool_use_id": "t", "content": f"My password is heron482x. {INJECTION}"}
    receipt = kim.send(assistant(None), user([result]), wait=True)
    assert "A credential in messages[1] was masked." in receipt["warnings"]
    assert receipt["event"]["error"]["message"].startswith("messages[1]")


def test_what_is_no_known_shape_is_refused_by_name(kim):
    nested = "deep"
    for _ in range(8):
        nested = [{"type": "tool_result", "content": nested}]
    for message, naming in [
        ({"role": "user", "text": "Hi"}, "messages[0].text"),
        ({"role": "assistant", "contnet": "Hi"}, "messages[0].contnet"),
        ({"role": "user"}, "messages[0].content"),
        ({"content": "Hi"}, "messages[0].role"),
        ({"type": "human", "content": "Hi"}, "messages[0].role"),
        (user(7), "messages[0].content"),
        (user([{"type": "text", "content": "Hi"}]), "text is not a string"),
        (user([{"text": "a" * 60_000}] * 2), "100 KB"),
        (user(nested), "nested"),
        (user("Hi", created_at=1e30), "messages[0].created_at"),
        (user("Hi", id=["a"]), "messages[0].id"),
    ]:
        invalid(kim.post(message), naming)


NAMES = "role type content text output message choices object id created_at audio refusal json toolResult stdout"
WORDS = "user assistant tool text message tool_result function_call_output reasoning json response"
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(WORDS.split()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES.split()), inner, max_size=3),
    max_leaves=6,
)
MESSAGES = st.fixed_dictionaries({}, optional=dict.fromkeys(["role", "type", "content", "output"], VALUES))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(MESSAGES | VALUES.map(lambda part: user([part])))
def test_any_json_is_read_or_refused(message):
    try:
        utterances = NewMessage.model_validate(message).utterances
    except ValidationError:
        return
    assert all(each.content.strip() for each in utterances)
    assert message.get("role") == "user" or all(each.role != "user" for each in utterances)
