"""How each API spells a tool."""

from __future__ import annotations

from typing import Any, Literal, get_args

from schemalint.findings import Path
from schemalint.schema.values import Json, Object

Envelope = Literal["chat", "responses", "messages", "gemini", "bedrock", "mcp"]
ENVELOPES: tuple[str, ...] = get_args(Envelope)
DECLARATIONS = ("functionDeclarations", "function_declarations")
JSON_SCHEMA_FIELDS = ("parametersJsonSchema", "parameters_json_schema")
SCHEMA_FIELDS = frozenset({"parameters", "inputSchema", "input_schema", *JSON_SCHEMA_FIELDS})
HAS_STRICT_FIELD = frozenset({"chat", "responses", "messages", "bedrock"})
NEEDS_SCHEMA = frozenset({"messages", "bedrock", "mcp"})


class Tool:
    """One function, wherever it was found. Besides the envelopes there are `functions` (legacy) and `schema`."""

    __slots__ = (
        "body",
        "entry",
        "envelope",
        "field",
        "model",
        "name",
        "namespace",
        "parent",
        "schema",
        "step",
    )
    parent: Path
    """The path of the list or map that holds the tool; `step` is its place there."""
    step: str | int | None

    def __init__(self, envelope: str, entry: Object, body: Object, field: str) -> None:
        self.envelope = envelope
        self.entry = entry
        self.body = body
        """The part of the entry that has the name."""
        self.field = field
        self.name: Json = body.get("name")
        self.schema: Json = body.get(field)
        self.namespace: str | None = None
        self.model: Any = None
        """The pydantic class that the tool was made from."""

    @property
    def label(self) -> str | None:
        if self.envelope == "schema" or (isinstance(self.name, str) and self.name):
            return self.name if isinstance(self.name, str) else None
        return "(unnamed)" if self.step is None else f"(unnamed, at {self.step})"

    @property
    def is_protobuf(self) -> bool:
        return self.envelope == "gemini" and self.field == "parameters"

    @property
    def is_boxed(self) -> bool:
        """Whether the schema is under `json`, as Bedrock needs it."""
        box = self.body.get(self.field)
        return self.envelope == "bedrock" and isinstance(box, dict) and "json" in box

    @property
    def path(self) -> Path:
        return self.parent if self.step is None else (*self.parent, self.step)

    @property
    def body_path(self) -> Path:
        if self.body is self.entry:
            return self.path
        return (*self.path, "function" if self.envelope == "chat" else "toolSpec")

    @property
    def schema_path(self) -> Path:
        if self.envelope == "schema":
            return self.path
        return (*self.body_path, self.field, *["json"] * self.is_boxed)

    def with_body(self, body: Object) -> Object:
        if self.body is self.entry:
            return body
        if self.envelope == "chat":
            return {**self.entry, "type": "function", "function": body}
        return {**self.entry, "toolSpec": body}


def bare_schema(schema: Json) -> Tool:
    tool = Tool("schema", {}, {}, "parameters")
    tool.schema, tool.parent, tool.step = schema, (), None
    return tool


def read_tool(entry: Json, untyped: str = "functions") -> Tool | None:
    """The function that an entry of a tool list declares. `untyped` is the envelope of `{name, parameters}`."""
    if type(entry) is not dict:
        return _read_object(entry, untyped)
    if type(entry.get("function")) is dict:
        return Tool("chat", entry, entry["function"], "parameters")
    if "input_schema" in entry:
        return Tool("messages", entry, entry, "input_schema")
    if "inputSchema" in entry:
        return Tool("mcp", entry, entry, "inputSchema")
    if type(entry.get("toolSpec")) is dict:
        tool = Tool("bedrock", entry, entry["toolSpec"], "inputSchema")
        tool.schema = tool.schema["json"] if tool.is_boxed else tool.schema
        return tool
    if "type" in entry:
        return Tool("responses", entry, entry, "parameters") if entry["type"] == "function" else None
    for field in JSON_SCHEMA_FIELDS:
        if entry.get(field) is not None:
            return Tool("gemini", entry, entry, field)
    return Tool(untyped, entry, entry, "parameters") if "name" in entry or "parameters" in entry else None


def _read_object(value: Any, untyped: str) -> Tool | None:
    if isinstance(value, type) and hasattr(value, "model_json_schema"):
        schema = value.model_json_schema()
        wording = {"description": schema.pop("description")} if "description" in schema else {}
        entry = {"name": value.__name__, **wording, "inputSchema": schema}
        tool = Tool("mcp", entry, entry, "inputSchema")
        tool.model = value
        return tool
    entry = as_dict(value)
    return read_tool(entry, untyped) if type(entry) is dict else None


def as_dict(value: Any) -> Any:
    """An SDK's object as the JSON that it stands for. Anything else is returned as it is."""
    if type(value) is dict or isinstance(value, type):
        return value
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True)
    return dict(value) if hasattr(value, "keys") else value


def new_tool(envelope: str, name: Json, description: Json) -> Tool:
    """An empty tool in an envelope, to convert another into."""
    body: Object = {"type": "function"} if envelope == "responses" else {}
    body["name"] = name
    if description:
        body["description"] = description
    fields = {
        "messages": "input_schema",
        "bedrock": "inputSchema",
        "mcp": "inputSchema",
        "gemini": JSON_SCHEMA_FIELDS[0],
    }
    entry = {} if envelope in ("chat", "bedrock") else body
    return Tool(envelope, entry, body, fields.get(envelope, "parameters"))
