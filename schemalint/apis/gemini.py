"""Google's `generateContent`, in the spelling of REST and in that of the Python SDK."""

from collections.abc import Callable, Iterable

from schemalint.apis.base import Api, Tool
from schemalint.findings import Path
from schemalint.schema.values import Json, Object


class Gemini(Api):
    name = "gemini"
    schema_field = "parametersJsonSchema"
    protobuf_field = "parameters"
    other_schema_fields = ("parameters_json_schema",)
    takes_strict = False
    telltale = "parameters_?[jJ]son|function_?[dD]eclarations"
    request_keys = ("contents", "toolConfig")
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
    call_wrappers = ("functionCall", "function_call")
    arguments_key = "args"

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
