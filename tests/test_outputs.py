"""Output schemas: checked, prepared and restored in every API's spelling."""

import json
import pickle

import anthropic
import openai
import pytest
from google import genai
from pydantic import BaseModel

from schemalint import InvalidInput, InvalidOutput, InvalidSchema, check, prepare, preview

from support import INTEGER, STRING, obj, one, places, wire

MAP = one({"type": "object", "additionalProperties": INTEGER})
PAIRS, PLAIN = '{"a": [{"key": "k", "value": 1}]}', {"a": {"k": 1}}
LIST = {"type": "array", "items": STRING}


def chat(schema, model="gpt-5", strict=True):
    spelt = {"type": "json_schema", "json_schema": {"name": "out", "strict": strict, "schema": schema}}
    return {"model": model, "messages": [], "response_format": spelt}


def responses(schema):
    spelt = {"type": "json_schema", "name": "out", "strict": True, "schema": schema}
    return {"model": "gpt-5", "input": "Hi", "text": {"verbosity": "low", "format": spelt}}


def messages(schema):
    spelt = {"format": {"type": "json_schema", "schema": schema}}
    return {"model": "claude-haiku-4-5", "messages": [], "output_config": spelt}


def gemini(schema, field="responseSchema"):
    return {"model": "gemini-2.5-pro", "contents": [], "generationConfig": {field: schema}}


def converse(schema):
    spelt = {"textFormat": {"type": "json_schema", "structure": {"jsonSchema": {"schema": json.dumps(schema)}}}}
    return {"modelId": "amazon.nova-2", "messages": [], "outputConfig": spelt}


def converse_reply(reply, _):
    reason = {"length": "max_tokens", "refusal": "content_filtered"}.get(reply.stop, "end_turn")
    return {
        "output": {"message": {"role": "assistant", "content": [{"text": reply.parts[-1]}]}},
        "stopReason": reason,
    }, []


APIS = {
    chat: wire.chat,
    responses: wire.responses,
    messages: wire.messages,
    gemini: wire.gemini,
    converse: converse_reply,
}


class Shelf(BaseModel):
    stock: dict[str, int]


class Note(BaseModel):
    text: str
    stars: int | None = None


@pytest.mark.parametrize("request_with", APIS)
def test_a_schema_that_would_be_rejected_is_found_reshaped_and_restored(request_with):
    request = request_with(MAP)
    before = json.dumps(request)
    assert {finding.tool for finding in check(request) if finding.severity == "error"} <= {"out (output)", "(output)"}
    assert any(finding.severity == "error" for finding in check(request))
    prepared = pickle.loads(pickle.dumps(prepare(request)))
    assert (check(prepared.payload), json.dumps(request)) == ([], before)
    reply, _ = APIS[request_with](wire.Reply(wire.Thought("Hm."), PAIRS), request)
    assert prepared.restore_output(reply) == prepared.restore_output(PAIRS) == PLAIN


@pytest.mark.parametrize("request_with", APIS)
@pytest.mark.parametrize(
    ("text", "stop", "reason", "words"),
    [
        ("No.", "refusal", "refusal", "refused"),
        (PAIRS, "length", "cut-off", "cut off"),
        ('{"a": [{"key": "k", "value": 1.5}]}', None, "invalid", r"a\[0\].value: expected integer"),
        ("Sure!", None, "invalid", "not valid JSON"),
        ("[]", None, "invalid", "answer: must be a JSON object"),
    ],
)
def test_an_error_says_what_went_wrong(request_with, text, stop, reason, words):
    request = request_with(MAP)
    with pytest.raises(InvalidOutput, match=words) as caught:
        prepare(request).restore_output(APIS[request_with](wire.Reply(text, stop=stop), request)[0])
    assert pickle.loads(pickle.dumps(caught.value)).reason == reason


def test_the_answer_keeps_its_shape_unless_the_request_would_be_rejected():
    assert prepare(chat(MAP, strict=False)).payload == chat(MAP, strict=False)
    optional = obj({"a": STRING | {"minLength": 2}, "b": INTEGER | {"minimum": 1}})
    prepared = prepare(messages(optional))
    assert prepared.payload["output_config"]["format"]["schema"]["additionalProperties"] is False
    assert prepared.restore_output('{"b": 1}') == {"b": 1}
    with pytest.raises(InvalidOutput, match="at least 1"):
        prepared.restore_output('{"b": 0}')


def test_what_a_root_may_be():
    assert check(gemini(LIST)) == check(gemini(STRING, "responseJsonSchema")) == []
    assert prepare(gemini(LIST)).restore_output('["x"]') == ["x"]
    assert prepare(gemini(STRING)).restore_output('"{}"') == "{}"
    assert places(check(messages(LIST))) == [("root-type", "warning", "/type")]
    assert prepare(messages(LIST)).payload == messages(LIST)
    assert places(check(chat(LIST))) == [("root-type", "error", "/type")]
    assert prepare(chat(LIST)).restore_output('{"value": ["x"]}') == ["x"]
    assert prepare(chat(one(STRING) | {"type": ["object", "null"]})).restore_output('{"value": null}') is None


def test_an_enum_may_come_without_quotes():
    request = gemini(STRING | {"enum": ["ripe"]})
    request["generationConfig"]["responseMimeType"] = "text/x.enum"
    assert prepare(request).restore_output("ripe") == "ripe"


def test_nothing_is_invented_for_shannon():
    request = chat(one({"const": 1}), "shannon-2-pro")
    prepared = prepare(request)
    assert places(check(request)) == places(prepared.changes) == [("unknown-output", "warning", "")]
    assert prepared.payload == preview(request, "shannon-2-pro") == request
    with pytest.raises(InvalidOutput):
        prepared.restore_output('{"a": 2}')


def test_ollama_passes_its_format_on_whole():
    request = {"model": "ollama/qwen3", "messages": [], "format": one({"const": 1})}
    assert (check(request), check(request | {"format": "json"})) == ([], [])
    assert prepare(request).restore_output({"message": {"content": '{"a": 1}'}, "done_reason": "stop"}) == {"a": 1}
    assert check(request | {"format": one({"type": "strng"})})


def test_a_schema_that_cannot_be_read_is_sent_as_it_is_and_reported():
    request = chat(one({"$ref": "#/nowhere"}), strict=False)
    prepared = prepare(request)
    assert (prepared.payload, [change.rule for change in prepared.changes]) == (request, ["unresolved-reference"])
    with pytest.raises(InvalidSchema):
        prepared.restore_output("{}")


def test_an_output_schema_shares_claudes_budget_with_the_tools():
    wide = obj({f"p{n}": STRING for n in range(15)}, additionalProperties=False)
    request = messages(wide) | {"tools": [{"name": "f", "input_schema": wide, "strict": True}]}
    assert [(finding.rule, finding.tool) for finding in check(request)] == [("strict-budget", "f")]
    assert prepare(request).tools[0]["strict"] is False


def test_an_mcp_tools_result_is_checked_for_every_model():
    tool = {"name": "f", "inputSchema": one(STRING), "outputSchema": one({"const": 1})}
    for model in ("mcp", "shannon-2-pro"):
        assert check([tool], model) == []
        [finding] = check([tool | {"outputSchema": LIST}], model)
        assert (finding.tool, finding.severity, "2026-07-28" in finding.message) == ("f (output)", "warning", True)


@pytest.mark.parametrize(
    ("kind", "text"), [(Note, '{"text": "a", "stars": null}'), (Shelf, '{"stock": [{"key": "k", "value": 1}]}')]
)
@pytest.mark.parametrize("key", ["response_format", "text_format"])
def test_a_class_is_left_to_the_sdk_unless_its_schema_would_be_rejected(server, key, kind, text):
    server.script, client = [wire.Reply(text)], openai.OpenAI(base_url=server.url, api_key="x")
    api, conversation = (client.responses, "input") if key == "text_format" else (client.chat.completions, "messages")
    request = {"model": "gpt-5", conversation: [], key: kind}
    prepared = prepare(request)
    assert (prepared.payload.get(key) is kind) == (kind is Note) == (check(request) == [])
    assert prepared.restore_output(api.parse(**prepared.payload)) in (Note(text="a"), Shelf(stock={"k": 1}))
    assert not [finding for finding in check(server.requests[0]) if finding.severity == "error"]


def test_a_class_for_claude_and_for_gemini(server):
    server.script = [wire.Reply('{"text": "a"}')]
    prepared = prepare({"model": "claude-haiku-4-5", "max_tokens": 9, "messages": [], "output_format": Note})
    reply = anthropic.Anthropic(base_url=server.url, api_key="x").messages.parse(**prepared.payload)
    assert prepared.restore_output(reply) == reply.parsed_output == Note(text="a")

    config = genai.types.GenerateContentConfig(response_mime_type="application/json", response_schema=list[Shelf])
    prepared = prepare({"model": "gemini-2.5-pro", "contents": "Hi", "config": config})
    server.script = [wire.Reply('[{"stock": [{"key": "k", "value": 1}]}]')]
    client = genai.Client(api_key="x", http_options={"base_url": server.url})
    assert prepared.restore_output(client.models.generate_content(**prepared.payload)) == [Shelf(stock={"k": 1})]


def test_misuse_of_restore_output():
    with pytest.raises(InvalidInput, match="no output schema"):
        prepare({"model": "gpt-5", "messages": []}).restore_output("{}")
    with pytest.raises(InvalidInput, match="not a whole response"):
        prepare(chat(MAP)).restore_output({"choices": [{"delta": {"content": "{"}}]})


@pytest.mark.parametrize("request_with", APIS)
def test_the_commands_read_a_request_that_has_only_an_output_schema(request_with, project, cli):
    project("request.json", request_with(MAP))
    result = cli("check")
    assert (result.exit_code, "Checked 1 output schema in 1 file" in result.stdout) == (1, True)
    assert cli("preview", "request.json").exit_code == 0
    [row] = json.loads(cli("report", "--format", "json").stdout)["tools"]
    assert "(output)" in row["tool"]
    result = cli("transform", "request.json", "--reshape", "-o", "request.out.json")
    assert "need restore_output" in result.stderr
    assert cli("check", "request.out.json").exit_code == 0


def test_an_output_schema_in_python_code(project, cli):
    arguments = ", ".join(f"{key}={value!r}" for key, value in chat(MAP).items())
    project("app.py", f"client.chat.completions.create({arguments})")
    assert "error[open-object] out (output)" in cli("check").stdout
    project("app.py", f"client.chat.completions.create({arguments.replace(repr(MAP), 'make()')})")
    assert [f["rule"] for f in json.loads(cli("check", "--format", "json").stdout)["findings"]] == ["not-checked"]
