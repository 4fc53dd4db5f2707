"""The last resort: a value that the target cannot describe travels as JSON text in a string."""

from schemalint.checks.hints import wording_of
from schemalint.checks.walk import RESHAPED, WIDER, Change, Rewriting
from schemalint.codecs.values import JsonText
from schemalint.schema import prose
from schemalint.schema.keywords import declared_types
from schemalint.schema.values import Object

_OUTLINES = {"object": r"^\{.*\}$", "array": r"^\[.*\]$"}
"""A target that enforces patterns can at least hold the text to the right kind of value."""


def as_json_text(node: Object, walk: Rewriting) -> Change:
    text = {"type": "string"} | wording_of(node, walk)
    types = declared_types(node)
    if len(types) == 1 and types[0] in _OUTLINES and walk.target.takes_anchored_patterns:
        text["pattern"] = _OUTLINES[types[0]]
    shape = prose.describe(node, walk.document.definitions) if walk.options.hints else " or ".join(types)
    if shape in ("", "any value"):
        prose.add_hint(text, "any JSON value, written as JSON text (a string needs its own quotes)")
    else:
        prose.add_hint(text, f"written as JSON text: {shape}")
    remedy = "Sent as JSON text in a string, which `restore` parses."
    return Change(RESHAPED | WIDER, remedy, text, JsonText(types))
