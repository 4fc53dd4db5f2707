"""The real SDKs, through a whole tool loop against a loopback server."""

import anthropic
import openai
import pytest
from google import genai
from pydantic import BaseModel, Field

import schemalint

from support import chat


class Box(BaseModel):
    eggs: int = Field(multiple_of=6)


class Order(BaseModel):
    box: Box


BAD, GOOD = {"box": {"eggs": 7}}, {"box": {"eggs": 12}}


def run(prepared, call, done):
    try:
        done.append(prepared.restore(call).parsed)
    except schemalint.InvalidArguments as error:
        return str(error)
    return "ok"


def chat_loop(url, model, stream, done):
    client, messages = (
        openai.OpenAI(base_url=f"{url}/v1", api_key="x"),
        [{"role": "user", "content": "Eggs."}],
    )
    prepared = schemalint.prepare({"model": model, "messages": messages, "tools": [Order]})
    for _ in range(3):
        if stream:
            with client.chat.completions.stream(**prepared.payload) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = client.chat.completions.create(**prepared.payload).choices[0].message
        messages.append(message)
        messages += [
            {"role": "tool", "tool_call_id": c.id, "content": run(prepared, c, done)} for c in message.tool_calls or ()
        ]


def responses_loop(url, model, stream, done):
    client, items = openai.OpenAI(base_url=f"{url}/v1", api_key="x"), [{"role": "user", "content": "Eggs."}]
    prepared = schemalint.prepare({"model": model, "input": items, "tools": [Order]}, strict=model == "gpt-5")
    for _ in range(3):
        reply = client.responses.create(**prepared.payload, stream=stream)
        output = (
            [event.item for event in reply if event.type == "response.output_item.done"] if stream else reply.output
        )
        items += output
        calls = [item for item in output if item.type == "function_call"]
        items += [
            {"type": "function_call_output", "call_id": c.call_id, "output": run(prepared, c, done)} for c in calls
        ]


def messages_loop(url, model, stream, done):
    client, messages = anthropic.Anthropic(base_url=url, api_key="x"), [{"role": "user", "content": "Eggs."}]
    request = {"model": model, "max_tokens": 9, "messages": messages, "tools": [Order]}
    prepared = schemalint.prepare(request, endpoint="messages", strict=True)
    for _ in range(3):
        if stream:
            with client.messages.stream(**prepared.payload) as events:
                content = events.get_final_message().content
        else:
            content = client.messages.create(**prepared.payload).content
        calls = [block for block in content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run(prepared, c, done)} for c in calls]
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("loop", "model"),
    [
        *((loop, "shannon-2-pro") for loop in (chat_loop, responses_loop, messages_loop)),
        (chat_loop, "gpt-5"),
        (responses_loop, "gpt-5"),
        (messages_loop, "claude-opus-5"),
    ],
)
def test_a_bad_call_is_refused_reported_and_corrected(server, loop, model, stream):
    server.script, done = [BAD, GOOD], []
    loop(server.url, model, stream, done)
    assert done == [Order(**GOOD)]
    assert "box.eggs: expected a multiple of 6, got 7" in str(server.requests[1])
    assert "eggs" in str(server.seen[0])


def test_a_nested_model_arrives_empty_without_prepare_and_whole_with_it(server):
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key="x")
    request = {"model": "shannon-2-pro", "messages": [], "tools": [chat("order", Order.model_json_schema())]}
    client.chat.completions.create(**request)
    client.chat.completions.create(**schemalint.prepare(request).payload)
    whole = {
        "properties": {"eggs": {"type": "integer", "description": "A multiple of 6."}},
        "required": ["eggs"],
        "type": "object",
    }
    assert [seen["properties"]["box"] for seen in server.seen] == [{}, whole]


@pytest.mark.parametrize("model", [None, "gemini"])
def test_google_genai(server, model):
    server.script, done, contents = [BAD, GOOD], [], ["Eggs."]
    client = genai.Client(api_key="x", http_options={"base_url": server.url})
    prepared = schemalint.prepare(
        {"model": "gemini-3.8-flash", "contents": contents, "config": {"tools": [Order]}}, model
    )
    for _ in range(3):
        reply = client.models.generate_content(**prepared.payload)
        contents.append(reply.candidates[0].content)
        for call in reply.function_calls or ():
            contents.append(
                genai.types.Part.from_function_response(name=call.name, response={"out": run(prepared, call, done)})
            )
    assert done == [Order(**GOOD)]
    assert "multiple of 6, got 7" in str(server.requests[1])


def test_google_genais_own_objects(server):
    declaration = genai.types.FunctionDeclaration(
        name="3d", parameters={"type": "OBJECT", "properties": {"n": {"type": "INTEGER"}}}
    )
    config = genai.types.GenerateContentConfig(
        temperature=0.5, tools=[genai.types.Tool(function_declarations=[declaration])]
    )
    prepared = schemalint.prepare({"model": "gemini-3.8-flash", "contents": "Print.", "config": config})
    server.script = [{"n": 1}]
    client = genai.Client(api_key="x", http_options={"base_url": server.url})
    call = prepared.restore(client.models.generate_content(**prepared.payload).candidates[0].content.parts[0])
    assert (call.name, call.arguments, server.requests[0]["generationConfig"]) == (
        "3d",
        {"n": 1},
        {"temperature": 0.5},
    )
