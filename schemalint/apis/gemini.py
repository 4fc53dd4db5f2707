"""Google's `generateContent`, in the spelling of REST and in that of the Python SDK."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from schemalint.apis.base import Api, Stop, Tool, Turn, Verdict, trailing_text
from schemalint.apis.places import first, values
from schemalint.apis.python_objects import member
from schemalint.apis.streams import Event, Stream
from schemalint.findings import Path
from schemalint.schema.values import Json, Object, copy

_CONFIG = "generationConfig|generation_config|config"
_PROTOBUF_FIELDS = ("responseSchema", "response_schema")
_OUTPUT_FIELDS = "|".join((*_PROTOBUF_FIELDS, "responseJsonSchema", "response_json_schema"))
_REFUSALS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR")
_JSON_PATH_STEP = r"""\.([^.\[]+)|\[(\d+)\]|\[['"](.*?)['"]\]"""


def _is_answer(part: Object) -> bool:
    return isinstance(part.get("text"), str) and not part.get("thought")


class GeminiStream(Stream):
    """Once a part is held, so are those after it, since their order is part of the reply."""

    names_events = False

    def begin(self) -> None:
        super().begin()
        self._head: Object = {}
        self._candidates: dict[int, Object] = {}
        self._parts: dict[int, list[Object]] = {}
        self._passed: dict[int, int] = {}
        """How many parts of each candidate the application has seen."""

    def feed(self, event: Event) -> list[Event]:
        if "error" in event:
            self.has_failed = True
            return [event]
        self._head |= {key: value for key, value in event.items() if key != "candidates"}
        self.is_whole |= bool(first(event, "promptFeedback blockReason", "candidates * finishReason"))
        passing = [shown for candidate in event.get("candidates") or () if (shown := self._take(candidate))]
        return [event | {"candidates": passing}] if passing else []

    def _take(self, candidate: Object) -> Object | None:
        index, shown = candidate.get("index", 0), []
        parts = self._parts.setdefault(index, [])
        for part in values(candidate, "content parts *"):
            is_behind = len(parts) > self._passed.setdefault(index, 0)
            must_wait = "functionCall" in part or (self.holds_answer and _is_answer(part))
            if not (is_behind or must_wait or "finishReason" in candidate):
                shown.append(part)
                self._passed[index] += 1
            _add(parts, copy(part))
        if not shown:
            self._candidates[index] = self._candidates.get(index, {}) | candidate
        return candidate | {"content": {"role": "model", "parts": shown}} if shown else None

    def reply(self) -> Object:
        candidates = [
            self._candidates.get(index, {}) | {"index": index, "content": {"role": "model", "parts": parts}}
            for index, parts in self._parts.items()
        ]
        reply: Object = copy(self._head | ({"candidates": candidates} if candidates else {}))
        return reply

    def finish(self, reply: Object) -> list[Event]:
        for candidate in reply.get("candidates", ()):
            held = candidate["content"]["parts"][self._passed.get(candidate["index"], 0) :]
            candidate["content"] = {"role": "model", "parts": held or [{"text": ""}]}
        return [reply] if reply else []


def _add(parts: list[Object], part: Object) -> None:
    """Vertex can spread a call over several parts, with each argument under its JSON path."""
    call, last = part.get("functionCall"), parts[-1].get("functionCall") if parts else None
    is_continued = call is not None and last is not None and last.pop("willContinue", False)
    if not is_continued:
        parts.append(part)
    if call is None:
        return
    pieces, whole = call.pop("partialArgs", ()), parts[-1]["functionCall"]
    if is_continued:
        whole |= call
        parts[-1] = part | parts[-1]
    for piece in pieces:
        path = [
            int(index) if index else key or quoted
            for key, index, quoted in re.findall(_JSON_PATH_STEP, piece["jsonPath"])
        ]
        value = next((piece[key] for key in ("stringValue", "numberValue", "boolValue") if key in piece), None)
        if value is not None or "nullValue" in piece:
            whole["args"] = _with(whole.get("args"), path, value)


def _with(holder: Json, path: list[str | int], value: Json) -> Json:
    if not path:
        return holder + value if isinstance(holder, str) and isinstance(value, str) else value
    step, rest = path[0], path[1:]
    if isinstance(step, str):
        holder = holder or {}
        return holder | {step: _with(holder.get(step), rest, value)}
    items = holder or []
    return [*items[:step], _with(items[step] if step < len(items) else None, rest, value), *items[step + 1 :]]


class Gemini(Api):
    name = "gemini"
    schema_field = "parametersJsonSchema"
    protobuf_field = "parameters"
    other_schema_fields = ("parameters_json_schema",)
    takes_strict = False
    telltale = "parameters_?[jJ]son|function_?[dD]eclarations"
    request_keys = ("contents", "toolConfig", "tool_config", "generationConfig", "response_mime_type")
    sign = "contents"
    groups = ("functionDeclarations", "function_declarations")
    tool_lists = (("tools",), *((key,) for key in groups), ("config", "tools"))
    choice_places = tuple(
        (*outer, config, calling)
        for outer in ((), ("config",))
        for config in ("toolConfig", "tool_config")
        for calling in ("functionCallingConfig", "function_calling_config")
    )
    history_keys = ("contents",)
    output_places = (
        f"{_CONFIG} {_OUTPUT_FIELDS}",
        _OUTPUT_FIELDS,  # the SDK's config on its own
        f"{_CONFIG} responseFormat|response_format text schema",
        f"{_CONFIG} responseFormat|response_format * text schema",
    )
    protobuf_output_fields = _PROTOBUF_FIELDS
    class_places = ("config response_schema", "response_schema")
    sdk_mends = ("unsupported-reference", "unsupported-const", "null-type")
    conversation_key = "contents"
    preamble_keys = ("systemInstruction", "cachedContent")
    call_places = ("parts * ?functionCall|function_call",)
    result_name_places = ("parts * functionResponse|function_response name",)
    url_path = (
        "/models/(?P<model>[^/:]+):(generateContent|streamGenerateContent|countTokens)|:(g|streamG)enerateContent"
    )
    usage_key = "usageMetadata"
    stream = GeminiStream
    call_wrappers = ("functionCall", "function_call")
    arguments_key = "args"
    may_lack_call_ids = True

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        if "type" in entry:
            return None
        for field in (self.schema_field, *self.other_schema_fields):
            if entry.get(field) is not None:
                return Tool(self, entry, (field,))
        is_declared = under in self.groups and ("name" in entry or "parameters" in entry)
        return Tool(self, entry, ("parameters",)) if is_declared else None

    def put_schema(self, tool: Tool, schema: Object, is_optional: bool, protobuf: bool) -> None:
        field = "parameters" if protobuf else tool.steps[0]
        takes_keys = schema.get("properties") or schema.get("additionalProperties") or "anyOf" in schema
        is_left_out = not takes_keys and (is_optional or protobuf)  # the proto refuses an empty object
        if field != tool.steps[0] or is_left_out:
            tool.body.pop(tool.steps[0], None)
        if not is_left_out:
            tool.body[field] = schema

    def gathered(self, entries: list[Json], is_function: Callable[[Json], bool]) -> list[Json]:
        declarations = list(filter(is_function, entries))
        others = [entry for entry in entries if not is_function(entry)]
        return [{self.groups[0]: declarations}, *others] if declarations else others

    def read_choice(self, value: Json) -> tuple[Json, Iterable[Path]] | None:
        if not isinstance(value, dict):
            return None
        lists = [key for key in ("allowedFunctionNames", "allowed_function_names") if isinstance(value.get(key), list)]
        return value.get("mode"), [(key, index) for key in lists for index in range(len(value[key]))]

    def is_run_by_sdk(self, tool: Tool) -> bool:
        return tool.model is not None and not isinstance(tool.model, type)

    def is_fragment(self, call: Any, arguments: Json) -> bool:
        body = member(call, *self.call_wrappers) or call
        return bool(member(body, "willContinue", "will_continue", "partialArgs", "partial_args"))

    def is_surely_whole(self, arguments: Json) -> bool:
        return True  # an unfinished call comes as a fragment, or not at all

    def asks_for_bare_text(self, holder: Object) -> bool:
        return bool(member(holder, "responseMimeType", "response_mime_type") == "text/x.enum")

    def turns(self, reply: Object) -> list[Turn]:
        if reason := first(reply, "promptFeedback|prompt_feedback blockReason|block_reason"):
            return [Turn([], [], "refusal", reason)]
        turns = []
        for candidate in values(reply, "candidates *"):
            reason = member(candidate, "finishReason", "finish_reason")
            stop: Stop | None = None if reason in (None, "STOP") else "refusal" if reason in _REFUSALS else "cut-off"
            parts = [part for part in values(candidate, "content parts *") if not part.get("thought")]
            turns.append(Turn(values(candidate, "content"), trailing_text(parts, _is_answer), stop, reason or ""))
        return turns

    def is_by_model(self, item: Object) -> bool:
        return item.get("role") == "model"

    def user_item(self, text: str) -> Object:
        return {"role": "user", "parts": [{"text": text}]}

    def rebuke(self, verdicts: list[Verdict]) -> list[Object]:
        parts = []
        for part, text in verdicts:
            naming = {key: value for key, value in part["functionCall"].items() if key in ("id", "name")}
            parts.append({"functionResponse": naming | {"response": {"error": text}}})
        return [{"role": "user", "parts": parts}]
