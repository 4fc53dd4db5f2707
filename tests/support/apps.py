"""A small application for each SDK and API. It knows nothing of schemalint, and keeps its own history."""

import asyncio
import inspect
import json
from typing import NamedTuple

import anthropic
import openai
from google import genai


class Seen(NamedTuple):
    text: str
    calls: list
    """Each as its name and arguments."""
    tokens: tuple


async def settled(value):
    return await value if inspect.isawaitable(value) else value


async def each(stream):
    if hasattr(stream, "__aiter__"):
        async for item in stream:
            yield item
    else:
        for item in stream:
            yield item


class App:
    """`mode` has the words `async` and `stream`. `on_text` gets streamed text as it arrives."""

    def __init__(self, url, mode="", **options):
        self.is_async, self.streams = "async" in mode, "stream" in mode
        self.client = self.connect(url, **options)
        self.history = [self.said("Hello.")]
        self.tools, self.output, self.on_text = {}, None, lambda text: None
        self.runner = asyncio.Runner()

    def turn(self):
        """Ask the model, and answer each of its calls."""
        return self.runner.run(self.ask())

    def said(self, text):
        return {"role": "user", "content": text}

    async def final(self, manager, text_of, method):
        """Through the SDK's own accumulator."""
        stream = await manager.__aenter__() if self.is_async else manager.__enter__()
        try:
            async for event in each(stream):
                if text := text_of(event):
                    self.on_text(text)
            return await settled(getattr(stream, method)())
        finally:
            await settled(stream.close())


class Chat(App):
    model = "gpt-5"

    def connect(self, url, **options):
        return (openai.AsyncOpenAI if self.is_async else openai.OpenAI)(base_url=url, api_key="secret", **options)

    async def ask(self):
        tools = [{"type": "function", "function": {"name": n, "parameters": s}} for n, s in self.tools.items()]
        request = {"model": self.model, "messages": self.history, "tools": tools or openai.omit}
        if self.output:
            spelt = {"name": "answer", "strict": True, "schema": self.output}
            request["response_format"] = {"type": "json_schema", "json_schema": spelt}
        if self.streams:
            manager = self.client.chat.completions.stream(**request, stream_options={"include_usage": True})
            reply = await self.final(manager, lambda e: e.type == "content.delta" and e.delta, "get_final_completion")
        else:
            reply = await settled(self.client.chat.completions.create(**request))
        message = reply.choices[0].message
        calls = message.tool_calls or []
        self.history += [message, *({"role": "tool", "tool_call_id": call.id, "content": "ok"} for call in calls)]
        made = [(call.function.name, json.loads(call.function.arguments)) for call in calls]
        return Seen(
            message.content or message.refusal or "", made, (reply.usage.prompt_tokens, reply.usage.completion_tokens)
        )


class Responses(Chat):
    async def ask(self):
        tools = [{"type": "function", "name": n, "parameters": s, "strict": False} for n, s in self.tools.items()]
        request = {"model": self.model, "input": self.history, "tools": tools or openai.omit}
        if self.output:
            request["text"] = {
                "format": {"type": "json_schema", "name": "answer", "strict": True, "schema": self.output}
            }
        if self.streams:
            manager = self.client.responses.stream(**request)
            self.reply = await self.final(
                manager, lambda e: e.type == "response.output_text.delta" and e.delta, "get_final_response"
            )
        else:
            self.reply = await settled(self.client.responses.create(**request))
        calls, usage = [item for item in self.reply.output if item.type == "function_call"], self.reply.usage
        self.history += self.reply.output
        self.history += [{"type": "function_call_output", "call_id": call.call_id, "output": "ok"} for call in calls]
        made = [(call.name, json.loads(call.arguments)) for call in calls]
        text = self.reply.output_text or "".join(
            p.refusal for i in self.reply.output if i.type == "message" for p in i.content
        )
        return Seen(text, made, (usage.input_tokens, usage.output_tokens))


class Messages(App):
    model = "claude-haiku-4-5"

    def connect(self, url, **options):
        kind = anthropic.AsyncAnthropic if self.is_async else anthropic.Anthropic
        return kind(base_url=url, api_key="secret", **options)

    async def ask(self):
        tools = [{"name": name, "input_schema": schema} for name, schema in self.tools.items()]
        request = {"model": self.model, "max_tokens": 99, "messages": self.history, "tools": tools or anthropic.omit}
        if self.output:
            request["output_config"] = {"format": {"type": "json_schema", "schema": self.output}}
        if self.streams:
            manager = self.client.messages.stream(**request)
            self.reply = reply = await self.final(manager, lambda e: e.type == "text" and e.text, "get_final_message")
        else:
            self.reply = reply = await settled(self.client.messages.create(**request))
        calls = [block for block in reply.content if block.type == "tool_use"]
        self.history.append({"role": "assistant", "content": reply.content})
        results = [{"type": "tool_result", "tool_use_id": call.id, "content": "ok"} for call in calls]
        self.history += [{"role": "user", "content": results}] if results else []
        text = "".join(block.text for block in reply.content if block.type == "text")
        return Seen(text, [(c.name, c.input) for c in calls], (reply.usage.input_tokens, reply.usage.output_tokens))


class Gemini(App):
    model = "gemini-2.5-pro"

    def connect(self, url, **options):
        return genai.Client(api_key="secret", http_options={"base_url": url})

    def said(self, text):
        return {"role": "user", "parts": [{"text": text}]}

    async def ask(self):
        declarations = [{"name": name, "parameters_json_schema": schema} for name, schema in self.tools.items()]
        config = {"tools": [{"function_declarations": declarations}]} if declarations else {}
        config |= {"response_mime_type": "application/json", "response_json_schema": self.output} if self.output else {}
        models = (self.client.aio if self.is_async else self.client).models
        request, chunks = {"model": self.model, "contents": self.history, "config": config}, []
        if self.streams:
            async for chunk in each(await settled(models.generate_content_stream(**request))):
                chunks.append(chunk)
                for part in chunk.candidates[0].content.parts:
                    if part.text and not part.thought:
                        self.on_text(part.text)
        else:
            chunks.append(await settled(models.generate_content(**request)))
        self.history += [chunk.candidates[0].content for chunk in chunks]
        parts = [part for chunk in chunks for part in chunk.candidates[0].content.parts]
        calls, usage = [part.function_call for part in parts if part.function_call], chunks[-1].usage_metadata
        results = [{"function_response": {"name": call.name, "response": {"output": "ok"}}} for call in calls]
        self.history += [{"role": "user", "parts": results}] if results else []
        text = "".join(part.text for part in parts if part.text and not part.thought)
        return Seen(text, [(c.name, c.args) for c in calls], (usage.prompt_token_count, usage.candidates_token_count))


APPS = [Chat, Responses, Messages, Gemini]
MODES = ["sync", "sync stream", "async", "async stream"]
