"""What `wrap` does about models, clients, logs and the features of single APIs."""

import asyncio
import gc
import json
import logging

import anthropic
import httpx
import httpx2
import openai
import pytest
from google import genai

from schemalint import InvalidInput, InvalidSchema, UnknownModel, wrap
from schemalint.apis.sse import Frames, data_of

from support import INTEGER, STRING, chat, obj, one
from support.wire import Call, Reply

CONST = chat("tag", one({"const": "x"}))
DOTTED = {"type": "function", "name": "a.b", "parameters": one(INTEGER), "strict": False}


def recording(sent, library=httpx2):
    """An HTTP client that reaches no network, so that a real provider's address can be used."""

    def answer(request):
        sent.append(json.loads(request.content))
        return library.Response(200, json={"choices": []})

    return library.Client(transport=library.MockTransport(answer))


def ask(client, model="gpt-5", tools=(CONST,), **more):
    return client.chat.completions.create(model=model, messages=[], tools=list(tools), **more)


@pytest.mark.parametrize("library", [httpx, httpx2])
@pytest.mark.parametrize(
    ("url", "model", "keeps_const"),
    [
        ("https://api.shannon-ai.com/v1", "shannon-2-pro", False),
        ("https://api.shannon-ai.com/v1", "gpt-oss-120b", True),
        ("http://box.invalid:11434/v1", "gpt-oss-120b", False),
        ("https://gateway.invalid/v1", "shannon-2-pro", False),
        ("https://gateway.invalid/v1", "gpt-5", True),
    ],
)
def test_the_rules_follow_from_the_model_and_the_address(url, model, keeps_const, library):
    sent = []
    ask(wrap(openai.OpenAI(base_url=url, api_key="x", http_client=recording(sent, library))), model)
    assert ("const" in json.dumps(sent)) == keeps_const


def test_an_azure_deployment_has_azures_rules(server):
    server.script = [{"a": 1}]
    client = wrap(openai.AzureOpenAI(azure_endpoint=server.url, api_key="x", api_version="v"))
    assert type(client) is openai.AzureOpenAI
    assert ask(client, "ours", [chat("a.b", one(INTEGER))]).choices[0].message.tool_calls[0].function.name == "a.b"
    assert server.requests[0]["tools"][0]["function"]["name"] == "a_b"


def test_nothing_is_sent_for_an_unknown_model_or_an_unusable_tool(server):
    client = wrap(anthropic.Anthropic(base_url=server.url, api_key="x"))
    request = {"max_tokens": 9, "messages": [], "tools": [{"name": "a", "input_schema": one({"$ref": "#/nowhere"})}]}
    with pytest.raises(UnknownModel, match=r"wrap\(client, model="):
        client.messages.create(model="mystery", **request)
    with pytest.raises(InvalidSchema, match="unresolved-reference"):
        client.messages.create(model="claude-haiku-4-5", **request)
    assert server.requests == []


@pytest.mark.parametrize(
    ("client", "options", "message"),
    [
        (httpx2.Client, {}, "not Client"),
        (lambda: openai, {}, "not module"),
        (lambda: anthropic.AnthropicVertex(region="r", project_id="p", access_token="x"), {}, "use `prepare`"),
        (lambda: openai.OpenAI(api_key="x"), {"retries": -1}, "retries"),
        (lambda: openai.OpenAI(api_key="x"), {"on_invalid": "skip"}, "on_invalid"),
        (lambda: openai.OpenAI(api_key="x"), {"hint": False}, "Did you mean hints"),
    ],
)
def test_what_cannot_be_wrapped(client, options, message):
    with pytest.raises(InvalidInput, match=message):
        wrap(client(), **options)


def test_the_users_own_client_timeout_and_raw_responses(server):
    seen = []
    own = httpx2.Client(event_hooks={"request": [seen.append]}, headers={"x-team": "a"})
    client = wrap(openai.OpenAI(base_url=server.url, api_key="x", http_client=own, timeout=7))
    raw = client.with_options(max_retries=0).chat.completions.with_raw_response.create(
        model="shannon-2-pro", messages=[], tools=[CONST]
    )
    assert (raw.request_id, raw.parse().choices[0].message.content, raw.elapsed.days) == ("req_1", "done", 0)
    assert (seen[0].extensions["timeout"]["read"], seen[0].headers["x-team"]) == (7, "a")
    assert b"const" not in seen[0].content


@pytest.mark.parametrize("dropped", [0, 1], ids=["the given client", "the wrapped client"])
def test_either_client_outlives_the_other(server, dropped):
    gpt, gemini = (
        openai.OpenAI(base_url=server.url, api_key="x"),
        genai.Client(api_key="x", http_options={"base_url": server.url}),
    )
    gpt, gemini = [(gpt, gemini), (wrap(gpt), wrap(gemini))][1 - dropped]
    gc.collect()
    assert ask(gpt).choices[0].message.content == "done"
    assert gemini.models.generate_content(model="gemini-2.5-pro", contents="Hi").text == "done"


def test_wrapping_again_replaces_the_options(server):
    client = wrap(openai.OpenAI(base_url=server.url, api_key="x"), model="shannon-2-pro")
    ask(wrap(client))
    assert "const" in json.dumps(server.requests)


def test_a_loss_is_logged_once_for_each_tool_and_without_values(server, caplog):
    server.script = [{"a": 4242}]
    client, lossy = (
        wrap(openai.OpenAI(base_url=server.url, api_key="sk-secret")),
        chat("count", one(INTEGER | {"multipleOf": 6})),
    )
    with caplog.at_level(logging.DEBUG, "schemalint"):
        for tools in ([lossy], [lossy], [CONST, lossy]):
            ask(client, "shannon-2-pro", tools)
    [text] = [record.getMessage() for record in caplog.records if record.name == "schemalint"]
    assert ("count on shannon-subset" in text, "multipleOf" in text) == (True, True)
    assert "4242" not in text


def test_cancelling_a_task_closes_the_providers_stream(server):
    server.script = [Reply("First then", wait_after="First")]
    client = wrap(openai.AsyncOpenAI(base_url=server.url, api_key="x"))

    async def listen():
        async for chunk in await ask(client, stream=True):
            if chunk.choices[0].delta.content:
                asyncio.current_task().cancel()

    async def main():
        with pytest.raises(asyncio.CancelledError):
            await asyncio.create_task(listen())
        assert await asyncio.to_thread(server.hung_up.wait, 5)

    asyncio.run(main())


def test_a_call_that_the_application_edits_is_encoded_as_edited(server):
    server.script = [{"a": 1, "b": None}]
    client, tools = (
        wrap(openai.OpenAI(base_url=server.url, api_key="x"), strict=True),
        [chat("f", obj({"a": INTEGER, "b": STRING}))],
    )
    message = ask(client, tools=tools).choices[0].message
    message.tool_calls[0].function.arguments = '{"a": 2}'
    client.chat.completions.create(model="gpt-5", messages=[message], tools=tools)
    assert server.requests[1]["messages"][0]["tool_calls"][0]["function"]["arguments"] == '{"a": 2, "b": null}'


@pytest.mark.parametrize("streams", [False, True])
def test_a_stored_response_leads_on_from_its_last_attempt(server, streams):
    last = Reply(Call({"a": 1}))
    server.script, client = [{"a": "x"}, last], wrap(openai.OpenAI(base_url=server.url, api_key="x"))
    reply = client.responses.create(model="gpt-5", input="Hi", tools=[DOTTED], stream=streams)
    if streams:
        events = list(reply)
        assert [event.sequence_number for event in events] == list(range(len(events)))
        reply = events[-1].response
    client.responses.create(model="gpt-5", input=[], tools=[DOTTED], previous_response_id=reply.id)
    assert server.requests[2]["previous_response_id"] == f"resp_{last.number}"


def test_a_stored_conversation_is_told_only_the_fault(server):
    server.script, client = [{"a": "x"}], wrap(openai.OpenAI(base_url=server.url, api_key="x"))
    client.responses.create(model="gpt-5", input="Hi", tools=[DOTTED], conversation="conv_1")
    assert [item["type"] for item in server.requests[1]["input"]] == ["function_call_output"]


def test_a_background_response_cannot_be_restored(server):
    client = wrap(openai.OpenAI(base_url=server.url, api_key="x"))
    with pytest.raises(InvalidInput, match="fetched later"):
        client.responses.create(model="gpt-5", input="Hi", tools=[DOTTED], background=True)


@pytest.mark.parametrize("streams", [False, True])
def test_a_tool_search_and_a_providers_tool(server, streams):
    found = {
        "type": "tool_search_tool_search_result",
        "tool_references": [{"type": "tool_reference", "tool_name": "a_b"}],
    }
    search = {"type": "tool_search_tool_result", "tool_use_id": "s", "content": found}
    server.script = [Reply(search, Call({"command": "ls"}, "bash"))]
    client = wrap(anthropic.Anthropic(base_url=server.url, api_key="x"))
    tools = [{"name": "a.b", "input_schema": one(INTEGER)}, {"type": "bash_20250124", "name": "bash"}]
    request = {"model": "claude-haiku-4-5", "max_tokens": 9, "tools": tools}
    if streams:
        with client.messages.stream(**request, messages=[]) as stream:
            content = stream.get_final_message().content
    else:
        content = client.messages.create(**request, messages=[]).content
    assert (content[0].content.tool_references[0].tool_name, content[1].input) == ("a.b", {"command": "ls"})
    client.messages.create(**request, messages=[{"role": "assistant", "content": content}])
    assert server.requests[1]["messages"][0]["content"][0] == search


def test_vertex_may_stream_arguments_by_their_paths(server):
    pieces = [
        ("$.a[0].b", {"stringValue": "eg"}),
        ("$.a[0].b", {"stringValue": "gs"}),
        ("$.a[1].b", {"numberValue": 2}),
    ]
    parts = [{"name": "f", "willContinue": True}]
    parts += [{"partialArgs": [{"jsonPath": path} | value], "willContinue": True} for path, value in pieces]
    server.script = [Reply(*({"functionCall": part} for part in [*parts, {}]))]
    client = wrap(genai.Client(api_key="x", http_options={"base_url": server.url}))
    config = {"tools": [{"function_declarations": [{"name": "f", "parameters_json_schema": one({"type": "array"})}]}]}
    chunks = client.models.generate_content_stream(model="gemini-2.5-pro", contents="Hi", config=config)
    assert [call.args for chunk in chunks for call in chunk.function_calls or ()] == [{"a": [{"b": "eggs"}, {"b": 2}]}]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_events_may_be_split_anywhere(newline):
    data = b": ping\n\nevent: a\ndata: 1\ndata:2\n\ndata: \xc3\xa9\n\n".replace(b"\n", newline)
    for cut in range(len(data)):
        frames = Frames()
        assert list(map(data_of, frames.feed(data[:cut]) + frames.feed(data[cut:]))) == [b"", b"1\n2", "é".encode()]


def test_a_thread_keeps_the_tools_of_its_first_request(server):
    server.script = [Reply("Hello."), Reply(Call({"a": "x"}, "a_b")), Reply(Call({"a": 1}, "a_b"))]
    create = wrap(anthropic.Anthropic(base_url=server.url, api_key="x")).beta.messages.create
    request = {"model": "claude-haiku-4-5", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}
    first = create(**request, tools=[{"name": "a.b", "input_schema": one(INTEGER)}], thread={"type": "create"})
    [call] = create(**request, thread={"type": "continue", "previous_message_id": first.id}).content
    assert (call.name, call.input) == ("a.b", {"a": 1})
    assert ["tools" in sent for sent in server.requests] == [True, False, False]


def test_text_and_numbers_pass_exactly(server):
    client = wrap(genai.Client(api_key="x", http_options={"base_url": server.url}))
    declaration = {"name": "a b", "parameters_json_schema": one({"const": 10**30})}
    config = {"tools": [{"function_declarations": [declaration]}]}
    server.script = [{"a": 10**30}]
    reply = client.models.generate_content(model="gemini-2.5-pro", contents="half \ud83d", config=config)
    assert (reply.function_calls[0].name, reply.function_calls[0].args) == ("a b", {"a": 10**30})
    assert server.requests[0]["contents"][0]["parts"] == [{"text": "half \ud83d"}]
