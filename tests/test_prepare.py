import copy
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp.types import Tool
from pydantic import BaseModel, field_validator

from schemalint import Call, InvalidArguments, InvalidInput, InvalidSchema, check, prepare

from support import INTEGER, STRING, TARGETS, chat, corpus_tools, obj, one

CONST, ENUM = one({"const": "x", "type": "string"}), one({"enum": ["x"], "type": "string"})
SPELLINGS = {
    "chat": lambda schema: chat("f", schema),
    "responses": lambda schema: {"type": "function", "name": "f", "parameters": schema, "strict": False},
    "messages": lambda schema: {"name": "f", "input_schema": schema},
    "gemini": lambda schema: {"functionDeclarations": [{"name": "f", "parametersJsonSchema": schema}]},
    "bedrock": lambda schema: {"toolSpec": {"name": "f", "inputSchema": {"json": schema}}},
    "mcp": lambda schema: {"name": "f", "inputSchema": schema},
}


def rules(findings):
    return [(finding.rule, finding.severity) for finding in findings]


@pytest.mark.parametrize("source", SPELLINGS)
@pytest.mark.parametrize("to", SPELLINGS)
def test_conversion(source, to):
    assert prepare([SPELLINGS[source](CONST)], "shannon-2-pro", to=to).tools == [SPELLINGS[to](ENUM)]


@pytest.mark.parametrize(
    ("model", "envelope"),
    [
        ("shannon-3", "chat"),
        ("claude-opus-5", "messages"),
        ("gemini-4-neon", "gemini"),
        ("bedrock", "bedrock"),
    ],
)
def test_mcp_tools_take_the_targets_usual_envelope(model, envelope):
    assert prepare([Tool(name="f", input_schema=ENUM)], model).payload == {"tools": [SPELLINGS[envelope](ENUM)]}


def test_everything_else_passes_through():
    search = {"type": "web_search_20250305", "name": "web_search"}
    tool = {"name": "f", "input_schema": ENUM, "cache_control": {"type": "ephemeral"}}
    request = {"model": "claude-opus-5", "messages": [object()], "tools": [search, tool], "unknown": 1}
    payload = prepare(request).payload
    assert payload == request
    assert payload["messages"] is request["messages"]


def test_a_whole_request_is_never_converted():
    with pytest.raises(InvalidInput, match="never a whole request"):
        prepare({"model": "gpt-5", "tools": []}, to="messages")


@pytest.mark.parametrize(
    "make",
    [
        lambda n: {
            "model": "gpt-5",
            "tools": [chat(n, ENUM)],
            "tool_choice": {"type": "function", "function": {"name": n}},
        },
        lambda n: {
            "model": "gpt-5",
            "functions": [{"name": n, "parameters": ENUM}],
            "function_call": {"name": n},
        },
        lambda n: {
            "model": "gpt-5",
            "tools": [{"type": "namespace", "name": "ns", "tools": [SPELLINGS["responses"](ENUM) | {"name": n}]}],
            "tool_choice": {
                "type": "allowed_tools",
                "mode": "auto",
                "tools": [{"type": "function", "name": n}],
            },
        },
        lambda n: {
            "model": "claude-opus-5",
            "tools": [{"name": n, "input_schema": ENUM}],
            "tool_choice": {"type": "tool", "name": n},
        },
        lambda n: {
            "model": "gemini-4-neon",
            "config": {
                "tools": [
                    {"function_declarations": [{"name": n, "parameters": ENUM}]},
                    {"google_search": {}},
                ],
                "tool_config": {"function_calling_config": {"mode": "ANY", "allowed_function_names": [n]}},
            },
        },
        lambda n: {
            "modelId": "amazon.nova-2",
            "toolConfig": {
                "tools": [{"toolSpec": {"name": n, "inputSchema": {"json": ENUM}}}],
                "toolChoice": {"tool": {"name": n}},
            },
        },
    ],
)
def test_the_choice_follows_a_rename(make):
    request = make("files/read")
    prepared = prepare(request)
    assert (prepared.payload, request) == (make("files_read"), make("files/read"))
    assert prepared.restore({"name": "files_read", "arguments": {"a": "x"}}).name == "files/read"


def test_a_stand_in_never_takes_another_tools_name():
    prepared = prepare([chat("a.b", ENUM), chat("a_b", ENUM), chat("a/b", ENUM)], "gpt-5")
    sent = [tool["function"]["name"] for tool in prepared.tools]
    assert sent[1] == "a_b"
    assert [prepared.restore({"name": name, "input": {"a": "x"}}).name for name in sent] == [
        "a.b",
        "a_b",
        "a/b",
    ]


def test_input_examples_follow():
    tool = {"name": "f", "input_schema": obj({"a b": STRING}), "input_examples": [{"a b": "x"}]}
    assert prepare([tool], "anthropic").tools[0]["input_examples"] == [{"a_b": "x"}]


@pytest.mark.parametrize(
    "make",
    [
        lambda name, a: {
            "id": "1",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(a)},
        },
        lambda name, a: {
            "type": "function_call",
            "id": "item",
            "call_id": "1",
            "name": name,
            "arguments": json.dumps(a),
        },
        lambda name, a: {"type": "tool_use", "id": "1", "name": name, "input": a},
        lambda name, a: {"functionCall": {"id": "1", "name": name, "args": a}},
        lambda name, a: {"toolUse": {"toolUseId": "1", "name": name, "input": a}},
    ],
)
def test_a_call_there_and_back(make):
    prepared = prepare([chat("a.b", obj({"x": INTEGER}))], "gpt-5", strict=True)
    assert prepared.restore(make("a_b", {"x": None})) == Call("1", "a.b", {})
    assert prepared.encode(make("a.b", {})) == make("a_b", {"x": None})
    assert prepared.encode(Call("1", "a.b", {})) == Call("1", "a_b", {"x": None})


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("count", "{", "not valid JSON"),
        ("count", '{"a": [], "a": []}', "appears twice"),
        ("count", "[]", "must be a JSON object"),
        ("coutn", "{}", "Did you mean count"),
        (
            "count",
            '{"a": [{"key": "x", "value": 1}, {"key": "x", "value": 2}]}',
            r"a\[1\].key: the key \"x\" appears twice",
        ),
        ("count", '{"a": [{"key": "x", "value": "one"}]}', r"a\[0\].value: expected integer"),
    ],
)
def test_a_bad_call_can_be_corrected(name, arguments, message):
    prepared = prepare([chat("count", one({"type": "object", "additionalProperties": INTEGER}))], "openai-strict")
    with pytest.raises(InvalidArguments, match=message) as raised:
        prepared.restore({"id": "7", "function": {"name": name, "arguments": arguments}})
    assert (raised.value.id, raised.value.name) == ("7", name)


class Seat(BaseModel):
    """Book a seat."""

    row: int

    @field_validator("row")
    @classmethod
    def is_lucky(cls, row):
        assert row != 13, "there is no row 13"
        return row


def test_a_pydantic_class_is_a_tool():
    prepared = prepare([Seat], "shannon-2-pro")
    assert prepared.tools == [chat("Seat", obj({"row": INTEGER}, "row"), description="Book a seat.")]
    assert prepared.restore({"name": "Seat", "arguments": '{"row": 3}'}).parsed == Seat(row=3)
    with pytest.raises(InvalidArguments, match=r"row: .*no row 13"):
        prepared.restore({"name": "Seat", "arguments": '{"row": 13}'})


def test_unusable_tools_raise_together_or_are_set_aside():
    tools = [
        chat("bad", one({"type": "widget"})),
        chat("good", ENUM),
        chat("good", CONST),
        chat("worse", one({"$ref": "#/x"})),
    ]
    with pytest.raises(InvalidSchema) as raised:
        prepare(tools, "gpt-5")
    assert [finding.tool for finding in raised.value.findings] == ["bad", "good", "worse"]
    prepared = prepare(tools, "gpt-5", on_error="skip")
    assert (prepared.tools, [each.name for each in prepared.skipped]) == (
        [tools[1]],
        ["bad", "good", "worse"],
    )


def test_a_tool_that_cannot_be_strict_falls_back_where_a_mix_is_allowed():
    tools = [chat("f", ENUM), chat("g", obj({"a": STRING}))]
    prepared = prepare(tools, "gpt-5", strict=True, reshape=False)
    assert [tool["function"].get("strict") for tool in prepared.tools] == [True, None]
    assert ("not-strict", "warning") in rules(prepared.changes)
    with pytest.raises(InvalidSchema, match="cannot be strict"):
        prepare(tools, "deepseek-flash", strict=True, reshape=False)


def test_deepseek_takes_no_mix():
    tools = [chat("f", one(STRING, additionalProperties=False), strict=True), chat("g", one(STRING))]
    assert rules(check(tools, "deepseek-flash")) == [("mixed-strict", "error")]
    assert check(prepare(tools, "deepseek-flash").tools, "deepseek-flash") == []


def test_coheres_strict_flag_is_on_the_request():
    payload = prepare({"model": "command-a-03-2025", "tools": [chat("f", ENUM)]}, strict=True).payload
    assert (payload["strict_tools"], payload["tools"]) == (True, [chat("f", ENUM)])


def test_responses_always_says_whether_it_is_strict():
    tools = [{"type": "function", "name": "f", "parameters": ENUM}]
    assert rules(check(tools, "gpt-5")) == [("strict-omitted", "warning")]
    assert prepare(tools, "gpt-5").tools[0]["strict"] is False


def test_too_many_tools():
    request = {"model": "gpt-5", "tools": [chat(f"f{n}", ENUM) for n in range(130)]}
    assert rules(check(request)) == [("too-many-tools", "error")]
    assert [each.name for each in prepare(request, on_error="skip").skipped] == ["f128", "f129"]


def shannon(**fields):
    return {"model": "shannon-2-pro", "messages": [], "tools": [chat("f", ENUM)]} | fields


@pytest.mark.parametrize(
    ("fields", "endpoint", "rule"),
    [
        ({"tools": chat("f", ENUM)}, None, "invalid-request"),
        ({"tools": [{"type": "function", "function": {"parameters": ENUM}}]}, None, "invalid-tool"),
        ({"tools": [SPELLINGS["responses"](ENUM)]}, None, "wrong-endpoint"),
        ({}, "messages", "wrong-endpoint"),
        (
            {"model": "Kimi-K3-3BIT-REAP", "tool_choice": {"type": "function", "function": {"name": "g"}}},
            None,
            "unknown-tool-choice",
        ),
    ],
)
def test_shannon_refuses(fields, endpoint, rule):
    assert rules(check(shannon(**fields), endpoint=endpoint)) == [(rule, "error")]
    with pytest.raises(InvalidSchema, match=rule):
        prepare(shannon(**fields), endpoint=endpoint)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"tool_choice": "required"}, [("ignored-tool-choice", "warning")]),
        ({"tool_choice": {"type": "any"}, "model": "shannon-3"}, [("ignored-tool-choice", "warning")]),
        ({"tool_choice": "required", "model": "Kimi-K3-3BIT-REAP"}, []),
        ({"parallel_tool_calls": False}, [("ignored-option", "warning")]),
        ({"tools": [{"type": "web_search"}]}, [("unsupported-tool-type", "error")]),
    ],
)
def test_shannon_reports(fields, expected):
    assert rules(check(shannon(**fields))) == rules(prepare(shannon(**fields)).changes) == expected


def test_a_missing_type_is_set_and_reported():
    prepared = prepare(shannon(tools=[{"function": chat("f", ENUM)["function"]}]))
    assert (prepared.tools, rules(prepared.changes)) == ([chat("f", ENUM)], [("invalid-tool", "warning")])


def test_for_none_the_tools_are_left_out():
    prepared = prepare(shannon(tool_choice="none"))
    assert (prepared.payload, prepared.tools) == (
        {"model": "shannon-2-pro", "messages": []},
        [chat("f", ENUM)],
    )


def test_only_check_measures_the_body():
    request = shannon(messages=["x" * 2**25])
    assert (rules(check(request)), prepare(request).changes) == ([("request-size", "error")], [])


@pytest.mark.parametrize("target", TARGETS)
def test_preparing_twice_changes_nothing(target):
    once = prepare({"model": target, "tools": corpus_tools()}).payload
    assert prepare(copy.deepcopy(once)).payload == once
    assert [finding for finding in check(once) if finding.severity == "error"] == []


def test_a_prepared_serves_many_threads():
    prepared = prepare(corpus_tools(), "openai-strict")
    calls = [Call(str(n), "find_orders", {"where": {"field": "n", "equals": n}}) for n in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda call: prepared.restore(prepared.encode(call)), calls)) == calls


def test_geminis_spellings_stay_in_its_envelope():
    schema = {"type": "OBJECT", "properties": {"a": {"ref": "#/defs/A"}}, "defs": {"A": {"type": "STRING"}}}
    tools = [{"functionDeclarations": [{"name": "f", "parameters": schema}]}]
    assert prepare(tools, "vertex").tools == tools
    assert prepare(tools, "gpt-5", to="chat").tools == [
        chat("f", obj({"a": {"$ref": "#/$defs/A"}}, **{"$defs": {"A": STRING}}))
    ]
    schema |= {"properties": {"a": {"type": "STRING"}}, "defs": {}}
    assert prepare(tools, "gpt-5", to="chat").tools == [chat("f", obj({"a": STRING}, defs={}))]


def test_a_bedrock_schema_outside_its_box_is_not_lost():
    tools = [{"toolSpec": {"name": "f", "inputSchema": ENUM}}]
    assert rules(check(tools, "bedrock")) == [("invalid-tool", "error")]
    assert prepare(tools, "bedrock").tools == [SPELLINGS["bedrock"](ENUM)]
