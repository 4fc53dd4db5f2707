"""OpenAI's Responses."""

from collections.abc import Iterable

from schemalint.apis.base import Api, Tool, functions_among
from schemalint.apis.chat import Chat
from schemalint.findings import Path
from schemalint.schema.values import Json, Object


class Responses(Api):
    name = "responses"
    guesses_strict = True
    telltale = Chat.telltale
    request_keys = ("model", "input", "tool_choice")
    sign = "input"
    groups = ("tools",)  # a namespace
    choice_places = (("tool_choice",),)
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
