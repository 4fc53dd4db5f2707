"""The last resort: a value that the target cannot describe travels as JSON text in a string."""

from __future__ import annotations

from typing import TYPE_CHECKING

from schemalint.checks.base import RESHAPED, WIDER, Change
from schemalint.checks.keyword import WORTH_A_HINT
from schemalint.engine.codecs import Codec, Mistakes
from schemalint.findings import Path
from schemalint.schema import prose
from schemalint.schema.keywords import CONSTRAINTS, declared_types
from schemalint.schema.values import Json, Object, from_text, has_type, to_text

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite


_OUTLINES = {"object": r"^\{.*\}$", "array": r"^\[.*\]$"}
"""A target that enforces patterns can at least hold the text to the right kind of value."""


class JsonText(Codec):
    def __init__(self, types: list[str]) -> None:
        self.types = types

    def encode(self, value: Json) -> Json:
        if self.types and not has_type(value, self.types):
            return value
        return to_text(value).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")  # `.` matches neither

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if not isinstance(value, str):
            return value
        try:
            return from_text(value)
        except ValueError as error:
            mistakes.append((path, f"must be a string that holds valid JSON text: {error}"))
            return value


def wording_of(node: Object, walk: Rewrite) -> Object:
    """The annotations of a node that is about to change shape. Defaults and examples become hints."""
    wording = {k: v for k, v in node.items() if k not in CONSTRAINTS and k not in WORTH_A_HINT}
    for keyword in node:
        if keyword in WORTH_A_HINT:
            walk.hint(wording, keyword, node)
    return wording


def as_json_text(node: Object, walk: Rewrite) -> Change:
    text = {"type": "string"} | wording_of(node, walk)
    types = declared_types(node)
    if len(types) == 1 and types[0] in _OUTLINES and walk.target.takes_anchored_patterns:
        text["pattern"] = _OUTLINES[types[0]]
    walk.read_below(node)
    shape = prose.describe(node, walk.definitions) if walk.options.hints else " or ".join(types)
    if shape in ("", "any value"):
        prose.add_hint(text, "any JSON value, written as JSON text (a string needs its own quotes)")
    else:
        prose.add_hint(text, f"written as JSON text: {shape}")
    remedy = "Sent as JSON text in a string, which `restore` parses."
    return Change(RESHAPED | WIDER, remedy, text, JsonText(types))
