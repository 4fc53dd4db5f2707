"""Amazon Bedrock's Converse."""

from collections.abc import Iterable, Iterator
from typing import Any

from schemalint.apis.base import Api, Stop, Tool, Turn, trailing_text
from schemalint.apis.places import first, values
from schemalint.apis.python_objects import member
from schemalint.findings import Path
from schemalint.schema.values import Json, Object

_STOPS: dict[Json, Stop] = {
    "content_filtered": "refusal",
    "guardrail_intervened": "refusal",
    "max_tokens": "cut-off",
    "malformed_model_output": "cut-off",
}


class Bedrock(Api):
    name = "bedrock"
    wrapper = telltale = "toolSpec"
    schema_field = "inputSchema"
    needs_schema = True
    request_keys = ("modelId", "messages", "toolConfig")
    sign = "modelId"
    tool_lists = (("toolConfig", "tools"),)
    choice_places = (("toolConfig", "toolChoice"),)
    history_keys = ("messages",)
    output_places = ("outputConfig textFormat structure jsonSchema schema",)
    output_is_text = True
    call_places = ("content * ?toolUse",)
    reference_places = ("content * toolAddition|toolRemoval tool name",)
    call_wrappers = ("toolUse",)
    arguments_key = "input"
    call_id_key = "toolUseId"

    def read_tool(self, entry: Object, under: str | int | None) -> Tool | None:
        if type(entry.get("toolSpec")) is not dict:
            return None
        tool = Tool(self, entry)
        if isinstance(tool.schema, dict) and "json" in tool.schema:
            tool.schema, tool.steps = tool.schema["json"], (self.schema_field, "json")
        return tool

    def misspellings(self, tool: Tool) -> Iterator[tuple[str, str, Path]]:
        yield from super().misspellings(tool)
        if tool.schema is not None and "json" not in tool.steps:
            yield self.schema_field, 'The schema must be under "json".', tool.schema_path

    def put_schema(self, tool: Tool, schema: Object, is_optional: bool, protobuf: bool) -> None:
        tool.body[self.schema_field] = {"json": schema}

    def model_of(self, request: Object) -> str | None:
        return f"bedrock/{request['modelId']}" if isinstance(request.get("modelId"), str) else None

    def read_choice(self, value: Json) -> tuple[Json, Iterable[Path]] | None:
        if not isinstance(value, dict):
            return None
        return (None, [("tool", "name")]) if "tool" in value else (next(iter(value), None), ())

    def is_fragment(self, call: Any, arguments: Json) -> bool:
        return arguments is None and member(member(call, "toolUse") or call, self.call_id_key) is not None

    def turns(self, reply: Object) -> list[Turn]:
        if (message := first(reply, "output message")) is None:
            return []
        answer, reason = trailing_text(values(message, "content *"), lambda b: "text" in b), reply.get("stopReason")
        return [Turn([message], answer, _STOPS.get(reason), reason or "")]
