"""Anthropic's Messages."""

from collections.abc import Iterable

from schemalint.apis.base import Api
from schemalint.findings import Path
from schemalint.schema.values import Json, Object


class Messages(Api):
    name = "messages"
    schema_field = telltale = "input_schema"
    examples_field = "input_examples"
    needs_schema = True
    request_keys = ("model", "messages", "tool_choice")
    choice_places = (("tool_choice",),)
    history_keys = ("messages",)
    arguments_key = "input"

    def takes(self, request: Object) -> bool:
        return "model" in request and "messages" in request

    def read_choice(self, value: Json) -> tuple[Json, Iterable[Path]] | None:
        return (None, [("name",)]) if value.get("type") == "tool" else (value.get("type"), ())
