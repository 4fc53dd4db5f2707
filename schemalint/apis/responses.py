"""OpenAI's Responses."""

from collections.abc import Iterable, Iterator
from typing import Any

from schemalint.apis.base import Api, Stop, Tool, Turn, Verdict, functions_among
from schemalint.apis.chat import Chat
from schemalint.apis.places import first, values
from schemalint.apis.python_objects import member
from schemalint.apis.streams import Event, Stream
from schemalint.findings import Path
from schemalint.schema.values import Json, Object, copy


def _is_answer(item: Object) -> bool:
    return item.get("type") == "message" and item.get("phase") in (None, "final_answer")


class ResponsesStream(Stream):
    """Once an item is held, so are those after it, since their order is part of the reply."""

    def __init__(self, holds_answer: bool) -> None:
        self._id: Json = None
        self._sent = 0
        self._earlier: list[Object] = []
        """The items of earlier attempts that the application has seen."""
        self._items: dict[int, Object] = {}
        self._held: dict[int, list[Event]] = {}
        super().__init__(holds_answer)

    def begin(self) -> None:
        super().begin()
        self._earlier += [item for index, item in self._items.items() if index not in self._held]
        self._items, self._held = {}, {}
        self._last: Event = {}

    def feed(self, event: Event) -> list[Event]:
        kind, index = event.get("type"), event.get("output_index")
        if kind in ("response.completed", "response.incomplete"):
            self._last, self.is_whole = event, True
            return []
        self.has_failed |= kind in ("error", "response.failed")
        if isinstance(response := event.get("response"), dict):
            self._id = self._id or response.get("id")
            output = [item for item in response.get("output") or () if not self._must_wait(item)]
            is_repeat = self.attempts > 1 and not self.has_failed
            return [] if is_repeat else [self._shown(event | {"response": response | {"output": output}})]
        if index is None:
            return [self._shown(event)]
        if isinstance(event.get("item"), dict):
            self._items[index] = copy(event["item"])
            if kind == "response.output_item.added" and (self._held or self._must_wait(event["item"])):
                self._held[index] = []
        if index in self._held:
            self._held[index].append(event)
            return []
        return [self._shown(event)]

    def _must_wait(self, item: Object) -> bool:
        # A call to any of the application's tools must not run if the model is asked again.
        return "call_id" in item or (self.holds_answer and _is_answer(item))

    def _shown(self, event: Event) -> Event:
        event = event | {"sequence_number": self._sent}
        self._sent += 1
        if "output_index" in event:
            event["output_index"] += len(self._earlier)
        if self._id and isinstance(event.get("response"), dict):
            event["response"] = event["response"] | {"id": self._id}
        return event

    def reply(self) -> Object:
        response = self._last.get("response", {})
        # The last event has an unfinished item as far as it got. Otherwise an item's own events are the surest.
        unfinished = {
            index for index, events in self._held.items() if events[-1]["type"] != "response.output_item.done"
        }
        listed = dict(enumerate(response.get("output") or ()))
        items = listed | {i: item for i, item in self._items.items() if i not in unfinished or i not in listed}
        self._indexes = sorted(items)
        reply: Object = copy(response | {"output": [items[index] for index in self._indexes]})
        return reply

    def finish(self, reply: Object) -> list[Event]:
        events: list[Event] = []
        for index, item in zip(self._indexes, reply["output"], strict=True):
            if index in self._held and item.get("type") != "function_call" and item == self._items[index]:
                events += self._held[index]
            elif index in self._held:
                events += ({"type": f"response.{kind}", "output_index": index} | rest for kind, rest in _told(item))
        if self._last:
            events.append(self._last | {"response": reply | {"output": self._earlier + reply["output"]}})
        return list(map(self._shown, events))

    def items_in(self, event: Event) -> list[Json]:
        return values(event, "item", "response output *")

    def replies_in(self, event: Event) -> list[Object]:
        return values(event, "response")


def _told(item: Object) -> Iterator[tuple[str, Object]]:
    """The events of a call or a message that arrives in one piece."""
    of_item = {"item_id": item.get("id")}
    blank: Object = {"arguments": ""} if "arguments" in item else {"content": []} if "content" in item else {}
    yield "output_item.added", {"item": item | blank | {"status": "in_progress"}}
    if "arguments" in item:
        yield "function_call_arguments.delta", of_item | {"delta": item["arguments"]}
        yield "function_call_arguments.done", of_item | {"name": item.get("name"), "arguments": item["arguments"]}
    for index, part in enumerate(item.get("content") or ()):
        of_part, key = of_item | {"content_index": index}, "text" if "text" in part else part["type"]
        yield "content_part.added", of_part | {"part": part | {key: ""}}
        yield f"{part['type']}.delta", of_part | {"delta": part[key], "logprobs": []}
        yield f"{part['type']}.done", of_part | {key: part[key], "logprobs": []}
        yield "content_part.done", of_part | {"part": part}
    yield "output_item.done", {"item": item}


class Responses(Api):
    name = "responses"
    base_path = "/responses"
    brief_options = ({"max_output_tokens": 1, "store": False}, {"max_output_tokens": 16, "store": False})
    guesses_strict = True
    telltale = Chat.telltale
    request_keys = ("model", "input", "tool_choice")
    sign = "input"
    groups = ("tools",)  # a namespace
    choice_places = (("tool_choice",),)
    output_places = ("text format schema",)
    output_has_flag = True
    class_places = ("text_format",)
    sdk_mends = Chat.sdk_mends
    conversation_key = "input"
    preamble_keys = ("instructions", "previous_response_id")
    call_places = ("[function_call|custom_tool_call]",)
    result_name_places = ("[function_call_output] name",)
    declaration_places = ("[additional_tools|tool_search_output] tools *",)
    declaring_types = ("additional_tools", "tool_search_output")
    url_path = "/responses(/input_tokens|/compact)?"
    echoed_keys = ("tools", "tool_choice", "text")
    repeats_declarations = True
    previous_reply_path = ("previous_response_id",)
    stream = ResponsesStream
    call_id_key = "call_id"

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        return Tool(self, entry) if entry.get("type") == "function" else None

    def is_evident(self, tool: Tool, is_expected: bool, has_schema: bool) -> bool:
        return is_expected or isinstance(tool.schema, dict)

    def new_entry(self, body: Object) -> Object:
        return {"type": "function", **body}

    def takes(self, request: Object) -> bool:
        return "model" in request and "input" in request and "messages" not in request

    def read_choice(self, value: Json) -> tuple[Json, Iterable[Path]] | None:
        if value.get("type") == "allowed_tools":
            return value.get("mode"), [("tools", index, "name") for index in functions_among(value.get("tools"))]
        return (None, [("name",)]) if value.get("type", "function") == "function" else None

    def is_fragment(self, call: Any, arguments: Json) -> bool:
        return bool(member(call, "type") == "function_call" and member(call, "status") == "in_progress")

    def put_class_output(self, request: Object, key: str, name: str, schema: Object) -> None:
        del request[key]
        spelt = {"type": "json_schema", "name": name, "strict": True, "schema": schema}
        request["text"] = {**request.get("text", {}), "format": spelt}

    def turns(self, reply: Object) -> list[Turn]:
        if not isinstance(items := reply.get("output"), list):
            return []
        last = [item for item in items if _is_answer(item)][-1:]
        answer = [(part, "text") for part in values(last, "* content * [output_text]")]
        refusal, reason = first(last, "* content * refusal"), first(reply, "incomplete_details reason")
        is_unfinished = reason or reply.get("status") not in (None, "completed")
        stop: Stop | None = "refusal" if refusal or reason == "content_filter" else "cut-off" if is_unfinished else None
        return [Turn(items, answer, stop, refusal or reason or reply.get("status") or "")]

    def conversation(self, request: Object) -> list[Json]:
        given = request.get("input")
        return [self.user_item(given)] if isinstance(given, str) else super().conversation(request)

    def is_by_model(self, item: Object) -> bool:
        kind = str(item.get("type"))
        is_the_providers = item.get("execution") == "server" or kind in ("reasoning", "mcp_list_tools")
        return item.get("role") == "assistant" or kind.endswith("_call") or is_the_providers

    def resendable(self, turn: Turn, request: Object) -> list[Object]:
        """Reasoning that is neither stored nor spelt out cannot be sent back."""
        is_stored = request.get("store") is not False
        return [
            item
            for item in turn.items
            if is_stored or item.get("type") != "reasoning" or item.get("encrypted_content") or item.get("content")
        ]

    def rebuke(self, verdicts: list[Verdict]) -> list[Object]:
        return [{"type": f"{call['type']}_output", "call_id": call.get("call_id"), "output": t} for call, t in verdicts]

    def continued(self, request: Object, reply_id: Json, said: list[Object], rebuke: list[Object]) -> Object:
        is_kept_by_server = request.get("conversation")
        return request | {"input": rebuke} if is_kept_by_server else super().continued(request, reply_id, said, rebuke)

    def is_deferred(self, request: Object) -> bool:
        return bool(request.get("background") and not request.get("stream"))
