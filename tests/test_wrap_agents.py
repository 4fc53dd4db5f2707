"""`wrap` under real frameworks and the SDKs' own shortcuts, none of which knows of it."""

import asyncio
import json

import anthropic
import openai
import pytest
from google import genai
from pydantic import BaseModel, Field

from schemalint import wrap

from support.wire import Call, Reply

streamed_or_not = pytest.mark.parametrize("streams", [False, True], ids=["whole", "streamed"])
BAD, GOOD = ({"shelf": {"stock": [{"key": "eggs", "value": count}]}, "aisle": 2} for count in (-1, 12))


class Shelf(BaseModel):
    stock: dict[str, int] = Field(json_schema_extra={"additionalProperties": {"type": "integer", "minimum": 0}})


@pytest.fixture
def restock(server):
    """A tool whose map travels as pairs. The model gets it wrong once."""
    replies = [Reply("Let me see.", Call(BAD, "restock")), Reply(Call(GOOD, "restock"))]
    server.script, shelves = list(replies), []

    def restock(shelf: Shelf, aisle: int = 1) -> str:
        """Fill a shelf."""
        shelves.append(shelf)
        return "filled"

    yield restock
    assert shelves == [Shelf(stock={"eggs": 12})]
    second, third = (next(r[k] for k in ("messages", "input", "contents") if k in r) for r in server.requests[1:])
    if "thread" in server.requests[2]:
        leading_on = [request["thread"]["previous_message_id"] for request in server.requests[1:]]
        assert leading_on == [f"msg_{reply.number}" for reply in replies]
    else:
        assert third[: len(second)] == second
    assert "filled" in json.dumps(third[-1])


def client_of(kind, server):
    if kind is genai.Client:
        return wrap(kind(api_key="x", http_options={"base_url": server.url}), model="openai-strict")
    return wrap(kind(base_url=server.url, api_key="x"), model="openai-strict")


@streamed_or_not
@pytest.mark.parametrize("api", ["chat", "responses", "messages", "gemini"])
def test_pydantic_ai(server, restock, api, streams):
    from pydantic_ai import Agent
    from pydantic_ai.models import anthropic as claude
    from pydantic_ai.models import google
    from pydantic_ai.models import openai as gpt
    from pydantic_ai.providers.anthropic import AnthropicProvider
    from pydantic_ai.providers.google import GoogleProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    if api == "messages":
        provider = AnthropicProvider(anthropic_client=client_of(anthropic.AsyncAnthropic, server))
        model = claude.AnthropicModel("claude-haiku-4-5", provider=provider, settings={"max_tokens": 99})
    elif api == "gemini":
        model = google.GoogleModel("gemini-2.5-pro", provider=GoogleProvider(client=client_of(genai.Client, server)))
    else:
        provider = OpenAIProvider(openai_client=client_of(openai.AsyncOpenAI, server))
        model = (gpt.OpenAIChatModel if api == "chat" else gpt.OpenAIResponsesModel)("gpt-5", provider=provider)

    async def drain(_, events):
        async for _ in events:
            pass

    result = asyncio.run(Agent(model, tools=[restock]).run("Eggs.", event_stream_handler=drain if streams else None))
    assert result.output == "done"
    assert all(bool(request.get("stream")) == streams for request in server.requests) or api in ("messages", "gemini")


@streamed_or_not
@pytest.mark.parametrize("uses_responses", [False, True], ids=["chat", "responses"])
def test_langchain(server, restock, uses_responses, streams, monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    client = client_of(openai.OpenAI, server)
    clients = {"root_client": client, "client": client.chat.completions}
    model = ChatOpenAI(model="gpt-5", api_key="x", streaming=streams, use_responses_api=uses_responses, **clients)
    assert create_agent(model, [restock]).invoke({"messages": "Eggs."})["messages"][-1].text == "done"
    assert all(bool(request.get("stream")) == streams for request in server.requests)


@streamed_or_not
@pytest.mark.parametrize("api", ["OpenAIChatCompletionsModel", "OpenAIResponsesModel"])
def test_the_agents_sdk(server, restock, api, streams):
    import agents

    agents.set_tracing_disabled(True)
    model = getattr(agents, api)("gpt-5", client_of(openai.AsyncOpenAI, server))
    agent = agents.Agent("Grocer", model=model, tools=[agents.function_tool(restock, strict_mode=False)])

    async def run():
        if not streams:
            return await agents.Runner.run(agent, "Eggs.")
        result = agents.Runner.run_streamed(agent, "Eggs.")
        async for _ in result.stream_events():
            pass
        return result

    assert asyncio.run(run()).final_output == "done"


@streamed_or_not
@pytest.mark.parametrize("thread", [False, True])
def test_anthropics_tool_runner(server, restock, streams, thread):
    runner = client_of(anthropic.Anthropic, server).beta.messages.tool_runner(
        model="claude-haiku-4-5",
        max_tokens=99,
        messages=[{"role": "user", "content": "Eggs."}],
        tools=[anthropic.beta_tool(restock)],
        stream=streams,
        **({} if thread else {"thread": False}),
    )
    assert runner.until_done().content[0].text == "done"


@streamed_or_not
def test_geminis_automatic_function_calling(server, restock, streams):
    client = client_of(genai.Client, server)
    chat = client.chats.create(model="gemini-2.5-pro", config={"tools": [restock]})
    assert (list(chat.send_message_stream("Eggs."))[-1] if streams else chat.send_message("Eggs.")).text == "done"


@pytest.mark.parametrize("api", ["chat", "responses", "gemini"])
def test_parse_gives_an_instance_of_a_class_that_had_to_be_reshaped(server, api):
    server.script = [Reply(json.dumps(GOOD["shelf"]))]
    client = client_of(genai.Client if api == "gemini" else openai.OpenAI, server)
    if api == "chat":
        parsed = client.chat.completions.parse(model="m", messages=[], response_format=Shelf).choices[0].message.parsed
    elif api == "responses":
        parsed = client.responses.parse(model="m", input="Eggs.", text_format=Shelf).output_parsed
    else:
        config = {"response_mime_type": "application/json", "response_json_schema": Shelf.model_json_schema()}
        parsed = Shelf(**client.models.generate_content(model="m", contents="Eggs.", config=config).parsed)
    assert parsed == Shelf(stock={"eggs": 12})
