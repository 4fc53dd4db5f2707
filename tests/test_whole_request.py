"""What `prepare` and `restore` do about the rest of a request: its conversation, other tools and streams."""

import copy
import json
import pickle

import pytest
from google.genai import types as genai
from openai.types.chat import ChatCompletionMessage
from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall

from schemalint import Catalog, InvalidArguments, InvalidInput, check, prepare

from support import STRING, chat, obj, one

OPTIONAL = obj({"tag": STRING})
MCP = {"name": "a.b", "inputSchema": OPTIONAL}
USER = {"role": "user", "content": "Hi"}


@pytest.mark.parametrize("kind", ["additional_tools", "tool_search_output"])
def test_tools_that_the_input_declares(kind):
    tool = {"type": "function", "name": "a.b", "parameters": OPTIONAL, "strict": True}
    item = {"type": kind, "tools": [tool]}
    request = {"model": "gpt-5", "input": [USER, item, USER, item, USER], "tools": [{"type": "web_search"}]}
    before = copy.deepcopy(request)
    assert {(finding.tool, finding.target) for finding in check(request)} == {("a.b", "openai-strict")}
    prepared = prepare(request)
    assert (check(prepared.payload), prepared.payload["input"][::2], request) == ([], [USER] * 3, before)
    assert prepared.restore({"name": "a_b", "arguments": '{"tag": null}'})[1:3] == ("a.b", {})


def test_the_command_checks_declared_tools_for_the_requests_model(project, cli):
    item = {"type": "additional_tools", "tools": [{"type": "function", "name": "f", "parameters": one({"const": 1})}]}
    project("request.json", {"model": "shannon-2-pro", "input": [item]})
    assert "shannon-subset (shannon-2-pro): 1 error" in cli("check").stdout


def test_every_reference_to_a_renamed_tool_follows():
    named, defined = {"type": "tool_reference", "name": "a.b"}, {"name": "c.d", "input_schema": OPTIONAL}
    blocks = [
        {"type": "tool_result", "content": [{"type": "tool_reference", "tool_name": "a.b"}]},
        {"type": "tool_search_tool_result", "content": {"tool_references": [{"tool_name": "a.b"}]}},
        {"type": "tool_removal", "tool": named},
        {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": defined}},
        {"type": "compaction", "tool_changes": [{"type": "tool_addition", "tool": named}]},
        {"type": "text", "text": "a.b"},
    ]
    fetch = {
        "type": "web_fetch_20250910",
        "name": "web_fetch",
        "url_sources": {"client_tool_results": {"tools": [named]}},
    }
    request = {
        "model": "claude-haiku-4-5",
        "messages": [{"role": "user", "content": blocks}],
        "tools": [MCP, fetch],
        "context_management": {"edits": [{"exclude_tools": ["a.b"], "clear_tool_inputs": ["c.d"]}]},
    }
    before = json.dumps(request)
    sent = json.dumps(prepare(request).payload)
    assert [sent.count(f'"{name}"') for name in ("a.b", "a_b", "c.d", "c_d")] == [1, 7, 0, 2]
    assert json.dumps(request) == before


def histories(name, arguments):
    text = json.dumps(arguments)
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": text}}
    return [
        {"messages": [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "name": name, "content": "ok"}]},
        {"messages": [{"role": "assistant", "function_call": call["function"]}, {"role": "function", "name": name}]},
        {
            "input": [
                {"type": "function_call", "name": name, "arguments": text},
                {"type": "function_call_output", "name": name},
            ]
        },
        {"messages": [{"role": "assistant", "content": [{"type": "tool_use", "name": name, "input": arguments}]}]},
        {"messages": [{"role": "assistant", "content": [{"toolUse": {"name": name, "input": arguments}}]}]},
        {
            "contents": [
                {"parts": [{"functionCall": {"name": name, "args": arguments}}, {"functionResponse": {"name": name}}]}
            ]
        },
    ]


@pytest.mark.parametrize(("own", "sent"), zip(histories("a.b", {}), histories("a_b", {"tag": None}), strict=True))
def test_history_is_encoded_only_when_asked(own, sent):
    request, [key] = own | {"tools": [MCP]}, own
    before = json.dumps(request)
    assert prepare(request, "openai-strict", history=True).payload[key] == sent[key]
    assert prepare(request, "openai-strict").payload[key] == own[key]
    assert json.dumps(request) == before


def test_history_may_hold_an_sdks_objects():
    message = ChatCompletionMessage(**histories("a.b", {})[0]["messages"][0])
    sent = prepare({"messages": [message], "tools": [MCP]}, "openai-strict", history=True).payload["messages"]
    assert sent == histories("a_b", {"tag": None})[0]["messages"][:1]

    part = genai.Part(function_call={"name": "a.b", "args": {}}, thought_signature=b"\xff\x00")
    request = {"contents": [genai.Content(role="model", parts=[part])], "config": {"tools": [MCP]}}
    [content] = prepare(request, "openai-strict", history=True).payload["contents"]
    [part] = genai.Content(**content).parts
    assert (part.function_call.name, part.function_call.args, part.thought_signature) == (
        "a_b",
        {"tag": None},
        b"\xff\x00",
    )


@pytest.mark.parametrize(
    ("tool", "call", "name", "arguments"),
    [
        ({"type": "custom", "name": "sql"}, {"type": "custom_tool_call", "name": "sql", "input": "x"}, "sql", "x"),
        (
            {"type": "custom", "custom": {"name": "sql"}},
            {"type": "custom", "custom": {"name": "sql", "input": "x"}},
            "sql",
            "x",
        ),
        (
            {"type": "bash_20250124", "name": "bash"},
            {"type": "tool_use", "name": "bash", "input": {"a": 1}},
            "bash",
            {"a": 1},
        ),
        ({"type": "shell"}, {"type": "shell_call", "action": {"a": 1}}, "shell", {"a": 1}),
        (
            {"type": "a_toolset"},
            {"type": "tool_use", "toolset_name": "s", "name": "a_b", "input": {"tag": 1}},
            "a_b",
            {"tag": 1},
        ),
    ],
)
def test_a_call_to_another_kind_of_tool_passes_only_if_one_is_declared(tool, call, name, arguments):
    assert prepare([MCP, tool], "gpt-5").restore(call | {"id": "1"})[:3] == ("1", name, arguments)
    with pytest.raises(InvalidArguments, match="no tool named"):
        prepare([MCP], "gpt-5").restore(call)


@pytest.mark.parametrize(
    "sign",
    [
        {"system": "Be brief."},
        {"stop_sequences": ["."]},
        {"messages": [{"role": "user", "content": [{"type": "tool_result"}]}]},
    ],
)
def test_a_messages_request_is_recognised(sign):
    request = {"model": "shannon-2-pro", "messages": [USER]} | sign
    assert "input_schema" in prepare(request | {"tools": [MCP]}).tools[0]
    assert [finding.rule for finding in check(request | {"tools": [chat("f", OPTIONAL)]})] == ["wrong-endpoint"]


@pytest.mark.parametrize(
    "model", ["mistral-large-latest", "bedrock/us.anthropic.claude-opus-4-7", "gemini-2.5-pro", "gpt-5"]
)
def test_strict_mode_is_sent_or_reported(model):
    prepared = prepare([MCP], model, strict=True)
    reported = [change.severity for change in prepared.changes if change.rule == "not-strict"]
    assert reported == ([] if '"strict": true' in json.dumps(prepared.tools) else ["warning"])


@pytest.mark.parametrize(
    "fragment",
    [
        ChoiceDeltaToolCall(index=0, id="1", function={"name": "f", "arguments": ""}),
        ChoiceDeltaToolCall(index=0, function={"arguments": "{}"}),
        {"index": 0, "function": {"name": "f"}},
        {"type": "function_call", "name": "f", "arguments": "", "status": "in_progress"},
        {"functionCall": {"name": "f", "willContinue": True}},
        {"toolUse": {"toolUseId": "1", "name": "f"}},
        {"type": "content_block_start", "content_block": {"type": "tool_use", "name": "f", "input": {}}},
    ],
)
def test_a_fragment_is_never_taken_for_a_call(fragment):
    with pytest.raises(InvalidInput):
        prepare([chat("f", OPTIONAL)], "gpt-5").restore(fragment)


def test_fragments_that_were_joined_in_place_are_a_call():
    prepared = prepare([chat("f", OPTIONAL), chat("ping", obj({}))], "gpt-5")
    for name, text in (("f", "{}"), ("ping", "")):
        assert (
            prepared.restore(ChoiceDeltaToolCall(index=0, function={"name": name, "arguments": text})).arguments == {}
        )


def test_a_pickle_carries_a_target_of_the_users_own(project):
    path = project("own.toml", 'extends = "openai-strict"')
    data = pickle.dumps(prepare([MCP], Catalog([path]).resolve("own")))
    path.unlink()
    assert pickle.loads(data).restore({"name": "a_b", "arguments": '{"tag": null}'})[1:3] == ("a.b", {})
