"""Schemas for a model's answer, and for an MCP tool's result."""

import contextlib

from schemalint.apis.base import Api, Tool
from schemalint.apis.formats import APIS, is_request
from schemalint.apis.places import find
from schemalint.apis.python_objects import as_dict, is_type, schema_of, unread
from schemalint.findings import Path
from schemalint.schema.values import Json, Object, from_text

OUTPUT_KEYS = {
    api: frozenset(key for place in (*api.output_places, *api.class_places) for key in place.split()[0].split("|"))
    for api in APIS.values()
}
"""The keys of a request under which each API has its output schema."""
ANY_OUTPUT_KEY = frozenset().union(*OUTPUT_KEYS.values())
_SURE_DEPTH = 3
"""A place that lies so deep is an output schema in any document. Others are only in a request."""


class Output(Tool):
    """It is checked and rewritten as a tool's parameters are. Its `path` is that of the object that holds it."""

    __slots__ = ("is_bare_text", "is_for_sdk")

    def __init__(self, api: Api, holder: Object, path: Path, schema: Json, is_for_sdk: bool = False) -> None:
        self.api, self.entry, self.path, self.steps = api, holder, path[:-1], (str(path[-1]),)
        self.name = None if is_for_sdk else holder.get("name")
        self.body = {"strict": holder.get("strict") if api.output_has_flag and not is_for_sdk else True}
        self.namespace, self.is_in_conversation = None, False
        self.is_bare_text = api.asks_for_bare_text(holder)
        self.is_for_sdk = is_for_sdk
        """Whether it is a class that the vendor's SDK turns into a schema."""
        self.model, self.schema = schema if is_type(schema) else None, as_dict(schema)
        if self.model:
            self.name = self.name or getattr(schema, "__name__", None)
            try:
                self.schema = schema_of(schema)
            except Exception as error:  # a class may raise anything
                self.schema = unread(schema, error)
        elif api.output_is_text and isinstance(schema, str):
            with contextlib.suppress(ValueError):  # then the text is reported as not being a schema
                self.schema = from_text(schema)

    @property
    def label(self) -> str:
        return f"{self.name} (output)" if self.name and isinstance(self.name, str) else "(output)"

    @property
    def body_path(self) -> Path:
        return self.path

    @property
    def is_protobuf(self) -> bool:
        return self.steps[0] in self.api.protobuf_output_fields

    @property
    def is_result(self) -> bool:
        """Whether it describes a tool's result, which an MCP client reads and no model does."""
        return not self.api.is_sendable


def outputs_in(document: Object, start: Path) -> list[Output]:
    outputs = []
    for api in (api for api, keys in OUTPUT_KEYS.items() if not keys.isdisjoint(document)):
        classes = {path: value for path, value in find(document, api.class_places) if is_type(value)}
        for path, schema in (dict(find(document, api.output_places)) | classes).items():
            if len(path) >= _SURE_DEPTH or (is_request(document) and not isinstance(schema, str)):
                outputs.append(Output(api, _holder(document, path), start + path, schema, path in classes))
    return outputs


def _holder(document: Json, path: Path) -> Json:
    for step in path[:-1]:
        document = as_dict(document[step])
    return document


def results_of(tools: list[Tool]) -> list[Output]:
    return [
        Output(tool.api, tool.body, (*tool.path, field), tool.body[field])
        for tool in tools
        if (field := tool.api.result_field) and tool.body.get(field) is not None
    ]
