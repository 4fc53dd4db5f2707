"""OpenAI's Chat Completions, which most other hosts copy, and its legacy `functions`."""

from collections.abc import Iterable, Iterator

from schemalint.apis.base import Api, Tool, functions_among
from schemalint.findings import Path
from schemalint.schema.values import Json, Object


class Chat(Api):
    name = "chat"
    wrapper = "function"
    telltale = r"""type['"]?\s*:\s*['"]?function\b"""
    request_keys = ("model", "messages", "tool_choice")
    choice_places = (("tool_choice",),)
    history_keys = ("messages", "tool_calls")
    call_wrappers = ("function",)

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        return Tool(self, entry) if type(entry.get("function")) is dict else None

    def is_evident(self, tool: Tool, is_expected: bool, has_schema: bool) -> bool:
        return has_schema or (tool.entry.get("type") == "function" and (is_expected or isinstance(tool.schema, dict)))

    def misspellings(self, tool: Tool) -> Iterator[tuple[str, str, Path]]:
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
