"""OpenAI's Chat Completions, which most other hosts copy, and its legacy `functions`."""

from collections.abc import Iterable, Iterator
from typing import Any

from schemalint.apis.base import Api, Stop, Tool, Turn, Verdict, functions_among
from schemalint.apis.places import values
from schemalint.apis.streams import Event, Stream
from schemalint.findings import Path
from schemalint.schema.values import Json, Object, copy

_STOPS: dict[Json, Stop] = {"length": "cut-off", "content_filter": "refusal"}
_CALL_KEYS = ("tool_calls", "function_call")


class ChatStream(Stream):
    last_data = b"[DONE]"
    names_events = False

    def begin(self) -> None:
        super().begin()
        self._head: Object = {}
        self._choices: dict[int, Object] = {}
        self._calls: dict[tuple[int, Json], Object] = {}
        self._held_keys = ("content", *_CALL_KEYS) if self.holds_answer else _CALL_KEYS

    def feed(self, event: Event) -> list[Event]:
        if event.get("error"):
            self.has_failed = True
            return [event]
        self._head |= {key: value for key, value in event.items() if key != "choices" and value is not None}
        passing = [shown for choice in event.get("choices") or () if (shown := self._take(choice))]
        if not passing and (event.get("choices") or event.get("usage")):
            return []
        return [{key: value for key, value in event.items() if key != "usage"} | {"choices": passing}]

    def _take(self, choice: Object) -> Object | None:
        index, delta = choice.get("index", 0), choice.get("delta") or {}
        is_new = index not in self._choices
        whole = self._choices.setdefault(index, {"index": index, "message": {"role": "assistant", "content": None}})
        _merge(whole["message"], {key: value for key, value in delta.items() if key != "tool_calls"})
        for piece in delta.get("tool_calls") or ():
            call = self._calls.get((index, piece.get("index")))
            # Some hosts give every call the same index, or none.
            if call is None or (piece.get("id") and call.get("id") not in (None, piece["id"])):
                call = self._calls[index, piece.get("index")] = {"type": "function"}
                whole["message"].setdefault("tool_calls", []).append(call)
            _merge(call, {key: value for key, value in piece.items() if key != "index"})
        if choice.get("finish_reason"):
            whole |= {key: value for key, value in choice.items() if key not in ("delta", "logprobs")}
            self.is_whole = all("finish_reason" in each for each in self._choices.values())
        shown = {key: value for key, value in delta.items() if key not in self._held_keys}
        if self.attempts > 1 or not is_new:
            shown.pop("role", None)
        is_telling = any(shown.values()) or choice.get("logprobs")
        return choice | {"delta": shown, "finish_reason": None} if is_telling else None

    def reply(self) -> Object:
        reply: Object = copy(self._head | {"choices": list(self._choices.values())})
        return reply

    def finish(self, reply: Object) -> list[Event]:
        head = {key: value for key, value in reply.items() if key not in ("choices", "usage")}
        choices = []
        for choice in reply["choices"]:
            message, index = choice["message"], choice["index"]
            deltas = [{key: message[key]} for key in self._held_keys if key != "tool_calls" and message.get(key)]
            deltas += [{"tool_calls": [{"index": n, **call}]} for n, call in enumerate(message.get("tool_calls", ()))]
            choices += [{"index": index, "delta": delta, "finish_reason": None} for delta in deltas]
            if "finish_reason" in choice:
                choices.append({key: value for key, value in choice.items() if key != "message"} | {"delta": {}})
        usage: list[Event] = [head | {"choices": [], "usage": reply["usage"]}] if "usage" in reply else []
        return [head | {"choices": [choice]} for choice in choices] + usage


def _merge(whole: Object, piece: Object) -> None:
    for key, value in piece.items():
        known = whole.get(key)
        if isinstance(value, dict):
            whole[key] = known or {}
            _merge(whole[key], value)
        elif known is None or key in ("role", "type", "id"):
            whole[key] = value if value is not None and not (known and value == "") else known
        elif isinstance(value, str | list) and not (key == "name" and value == known):
            whole[key] = known + value


class Chat(Api):
    name = "chat"
    base_path = "/chat/completions"
    brief_options = ({"max_tokens": 1}, {"max_completion_tokens": 16})
    input_counts = ("prompt_tokens",)
    wrapper = "function"
    telltale = r"""type['"]?\s*:\s*['"]?function\b"""
    request_keys = ("model", "messages", "tool_choice")
    choice_places = (("tool_choice",),)
    history_keys = ("messages", "tool_calls")
    output_places = ("response_format json_schema schema",)
    output_has_flag = True
    class_places = ("response_format",)
    sdk_mends = ("open-object", "optional-property", "reference-siblings")
    call_places = ("tool_calls *", "?function_call")
    result_name_places = ("[role=tool|function] name", "tool_name")
    url_path = "/chat/completions"
    stream = ChatStream
    call_wrappers = ("function", "custom")

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        if not isinstance(entry.get("function"), dict):
            return None
        tool = Tool(self, entry)
        tool.model = getattr(tool.body, "model", None)  # from openai.pydantic_function_tool
        return tool

    def is_evident(self, tool: Tool, is_expected: bool, has_schema: bool) -> bool:
        return has_schema or (tool.entry.get("type") == "function" and (is_expected or isinstance(tool.schema, dict)))

    def misspellings(self, tool: Tool) -> Iterator[tuple[str, str, Path]]:
        yield from super().misspellings(tool)
        if tool.entry.get("type") != "function":
            yield "type", 'A tool\'s `type` must be "function".', (*tool.path, "type")

    def respell(self, tool: Tool) -> str | None:
        tool.entry["type"] = "function"
        return 'Set to "function".'

    def new_entry(self, body: Object) -> Object:
        return {"type": "function", "function": body}

    def takes(self, request: Object) -> bool:
        return "model" in request and "messages" in request

    def model_of(self, request: Object) -> str | None:
        return request["model"] if isinstance(request.get("model"), str) else None

    def read_choice(self, value: Json) -> tuple[Json, Iterable[Path]] | None:
        if not isinstance(value, dict):
            return value, ()
        if isinstance(allowed := value.get("allowed_tools"), dict):
            indexes = functions_among(allowed.get("tools"))
            return allowed.get("mode"), [("allowed_tools", "tools", index, "function", "name") for index in indexes]
        return (None, [("function", "name")]) if "function" in value else None

    def is_fragment(self, call: Any, arguments: Json) -> bool:
        is_delta = "index" in call if isinstance(call, dict) else "Delta" in type(call).__name__
        return is_delta and arguments in ("", None)

    def put_class_output(self, request: Object, key: str, name: str, schema: Object) -> None:
        request[key] = {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}}

    def turns(self, reply: Object) -> list[Turn]:
        turns = []
        for choice in values(reply, "choices * ?message"):
            message, reason = choice["message"], choice.get("finish_reason")
            answer = [(message, "content")] if isinstance(message.get("content"), str) else []
            stop: Stop | None = "refusal" if message.get("refusal") else _STOPS.get(reason)
            turns.append(Turn([message], answer, stop, message.get("refusal") or reason or ""))
        return turns

    def resendable(self, turn: Turn, request: Object) -> list[Object]:
        """Hosts refuse some of the empty fields that they send."""
        return [{key: value for key, value in item.items() if value or key == "content"} for item in turn.items]

    def rebuke(self, verdicts: list[Verdict]) -> list[Object]:
        return [
            {"role": "function", "name": call["function_call"]["name"], "content": text}
            if "function_call" in call
            else {"role": "tool", "tool_call_id": call.get("id"), "content": text}
            for call, text in verdicts
        ]


class Functions(Api):
    name = "functions"
    takes_strict = False
    telltale = r"""\bfunctions?['"]?\s*:[\s\S]{0,2000}?\bparameters['"]?\s*:"""
    tool_lists = (("functions",),)
    groups = ("functions",)
    choice_places = (("function_call",),)

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        return Tool(self, entry) if "type" not in entry and ("name" in entry or "parameters" in entry) else None

    def is_evident(self, tool: Tool, is_expected: bool, has_schema: bool) -> bool:
        return has_schema and (is_expected or isinstance(tool.name, str))

    def endpoint_of(self, tool: Tool) -> str:
        return Chat.name if tool.path[-2:-1] == ("functions",) else self.name

    def read_choice(self, value: Json) -> tuple[Json, Iterable[Path]] | None:
        return (None, [("name",)]) if isinstance(value, dict) else (value, ())
