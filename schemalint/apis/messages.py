"""Anthropic's Messages."""

from collections.abc import Iterable

from schemalint.apis.base import Api, Stop, Turn, Verdict, trailing_text
from schemalint.apis.places import values
from schemalint.apis.streams import Event, Stream
from schemalint.findings import Path
from schemalint.schema.values import Json, Object, copy, from_text, to_text

_STOPS: dict[Json, Stop] = {
    "refusal": "refusal",
    **dict.fromkeys(("max_tokens", "model_context_window_exceeded", "schema_enforcement_failed"), "cut-off"),
}
_CHANGES = ("content * [tool_addition|tool_removal] tool", "content * [compaction] tool_changes * tool")
_ONLY_AT_A_THREADS_START = ("system", "tools")
_OWN_KEYS = frozenset({"system", "stop_sequences", "output_config", "anthropic_version", "context_management"})
_OWN_BLOCKS = frozenset({"tool_use", "tool_result", "redacted_thinking", "tool_addition"})


class MessagesStream(Stream):
    """Once a block is held, so are those after it, since their order is part of what Claude signs."""

    def __init__(self, holds_answer: bool) -> None:
        self._earlier = 0
        """How many blocks of earlier attempts the application has seen."""
        self._passed = 0
        super().__init__(holds_answer)

    def begin(self) -> None:
        super().begin()
        self._earlier, self._passed = self._earlier + self._passed, 0
        self._message: Object = {}
        self._blocks: dict[int, Object] = {}
        self._inputs: dict[int, list[str]] = {}
        self._held: dict[int, list[Event]] = {}
        self._ending: list[Event] = []

    def feed(self, event: Event) -> list[Event]:
        kind, index = event.get("type"), event.get("index")
        self.has_failed |= kind == "error"
        if kind == "message_start":
            self._message = copy(event["message"])
            return [event] if self.attempts == 1 else []
        if kind in ("message_delta", "message_stop"):
            counts = {key: value for key, value in event.get("usage", {}).items() if value is not None}
            self._message |= event.get("delta", {}) | {"usage": self._message.get("usage", {}) | counts}
            self._ending.append(event)
            self.is_whole = True
            return []
        if index is None:
            return [event]
        if kind == "content_block_start":
            block = self._blocks[index] = copy(event["content_block"])
            if self._held or block["type"] == "tool_use" or (self.holds_answer and block["type"] == "text"):
                self._held[index] = []
            else:
                self._passed += 1
        elif kind == "content_block_delta":
            self._add(index, event["delta"])
        if index in self._held:
            self._held[index].append(event)
            return []
        return [event | {"index": index + self._earlier}]

    def _add(self, index: int, delta: Object) -> None:
        block = self._blocks[index]
        for key, piece in delta.items():
            if key == "partial_json":
                self._inputs.setdefault(index, []).append(piece)
            elif key == "citation":
                block["citations"] = [*(block.get("citations") or ()), piece]
            elif key != "type":
                block[key] = (block.get(key) or "") + piece if isinstance(piece, str) else piece

    def reply(self) -> Object:
        blocks = copy(self._blocks)
        for index, pieces in self._inputs.items():
            if text := "".join(pieces):
                try:
                    blocks[index]["input"] = from_text(text)
                except ValueError:
                    blocks[index]["input"] = text
        return self._message | {"content": list(blocks.values())}

    def finish(self, reply: Object) -> list[Event]:
        events = []
        for (index, made), block in zip(self._blocks.items(), reply["content"], strict=True):
            if index in self._held:
                is_changed = block["type"] == "tool_use" or block.get("text") != made.get("text")
                told = _told(block) if is_changed else self._held[index]
                events += [event | {"index": index + self._earlier} for event in told]
        return events + [event | {"usage": reply["usage"]} if "usage" in event else event for event in self._ending]

    def items_in(self, event: Event) -> list[Json]:
        return [{"content": [block]} for block in values(event, "content_block")]


def _told(block: Object) -> list[Event]:
    """The events of a call or a text that arrives in one piece."""
    if block["type"] == "text":
        start, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        text = block["input"] if isinstance(block["input"], str) else to_text(block["input"])
        start, delta = block | {"input": {}}, {"type": "input_json_delta", "partial_json": text}
    return [
        {"type": "content_block_start", "content_block": start},
        {"type": "content_block_delta", "delta": delta},
        {"type": "content_block_stop"},
    ]


class Messages(Api):
    name = "messages"
    base_path = "/v1/messages"
    brief_options = ({"max_tokens": 1},)
    input_counts = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    schema_field = telltale = "input_schema"
    examples_field = "input_examples"
    needs_schema = True
    request_keys = ("model", "messages", "tool_choice")
    choice_places = (("tool_choice",),)
    history_keys = ("messages",)
    output_places = ("output_config format schema", "output_format schema")
    class_places = ("output_format",)
    sdk_mends = tuple(
        """open-object reference-siblings unsupported-bound unsupported-condition unsupported-format unsupported-keyword
        unsupported-map unsupported-one-of unsupported-pattern unsupported-tuple""".split()
    )
    preamble_keys = ("system",)
    call_places = ("content * [tool_use]",)
    reference_places = (
        "content * [tool_result] content * [tool_reference] tool_name",
        "content * [tool_search_tool_result] content tool_references * tool_name",
        *(f"{change} [tool_reference] name" for change in _CHANGES),
    )
    declaration_places = tuple(f"{change} [tool_definition] definition" for change in _CHANGES)
    declaring_types = ("tool_addition", "compaction")
    setting_reference_places = (
        "context_management edits * exclude_tools|clear_tool_inputs *",
        "tools * url_sources client_tool_results tools * [tool_reference] name",
    )
    url_path = "/messages(/count_tokens)?"
    previous_reply_path = ("thread", "previous_message_id")
    stream = MessagesStream
    arguments_key = "input"

    def path_under(self, base: str) -> str:
        return super().path_under(base.removesuffix("/v1"))  # Anthropic's SDK leaves that out, and others have it

    def headers(self, key: str | None) -> dict[str, str]:
        """Compatible hosts differ in which of the two they read."""
        return super().headers(key) | ({"x-api-key": key} if key else {}) | {"anthropic-version": "2023-06-01"}

    def takes(self, request: Object) -> bool:
        return "model" in request and "messages" in request

    def is_evident_request(self, request: Object, types: set[Json]) -> bool:
        return self.takes(request) and not (_OWN_KEYS.isdisjoint(request) and _OWN_BLOCKS.isdisjoint(types))

    def read_choice(self, value: Json) -> tuple[Json, Iterable[Path]] | None:
        return (None, [("name",)]) if value.get("type") == "tool" else (value.get("type"), ())

    def put_class_output(self, request: Object, key: str, name: str, schema: Object) -> None:
        del request[key]
        spelt = {"type": "json_schema", "schema": schema}
        request["output_config"] = {**request.get("output_config", {}), "format": spelt}

    def turns(self, reply: Object) -> list[Turn]:
        if not isinstance(blocks := reply.get("content"), list):
            return []
        reason = reply.get("stop_reason")
        answer = [] if reason == "pause_turn" else trailing_text(blocks, lambda block: block.get("type") == "text")
        return [Turn([{"role": "assistant", "content": blocks}], answer, _STOPS.get(reason), reason or "")]

    def resendable(self, turn: Turn, request: Object) -> list[Object]:
        """A streamed call may be cut off in the middle of its JSON, and the API takes only an object."""
        blocks = [b if isinstance(b.get("input", {}), dict) else b | {"input": {}} for b in turn.items[0]["content"]]
        return [{"role": "assistant", "content": blocks}]

    def continued(self, request: Object, reply_id: Json, said: list[Object], rebuke: list[Object]) -> Object:
        if not request.get("thread"):
            return super().continued(request, reply_id, said, rebuke)
        repeated = {key: value for key, value in request.items() if key not in _ONLY_AT_A_THREADS_START}
        return repeated | {"thread": {"type": "continue", "previous_message_id": reply_id}, "messages": rebuke}

    def kept_by_provider(self, request: Object) -> Object:
        if "thread" not in request:
            return {}
        tools = values(request, "tools *", *(f"messages * {place}" for place in self.declaration_places))
        return {"tools": list({tool.get("name") or index: tool for index, tool in enumerate(tools)}.values())}

    def rebuke(self, verdicts: list[Verdict]) -> list[Object]:
        results = [
            {"type": "tool_result", "tool_use_id": call.get("id"), "content": text, "is_error": True}
            for call, text in verdicts
        ]
        return [{"role": "user", "content": results}]
