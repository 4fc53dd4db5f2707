"""The last resort: a value that the target cannot describe travels as JSON text."""

from schemalint.checks.hints import wording_of
from schemalint.checks.walk import RESHAPED, WIDER, Change, Rewriting
from schemalint.codecs.values import BoxedText, JsonText
from schemalint.schema import prose
from schemalint.schema.values import Object

_IN_BRACES = r"^\{.*\}$"
_SAYS_NOTHING = ("any value", "a value")


def object_as_text(node: Object, walk: Rewriting) -> Change:
    text = {"type": "string"} | wording_of(node, walk)
    if walk.target.reads(_IN_BRACES):
        text["pattern"] = _IN_BRACES  # which at least holds the text to the right kind of value
    shape = prose.describe(node, walk.document.flat_definitions) if walk.options.hints else "object"
    prose.add_hint(text, f"written as JSON text: {shape}")
    return Change(RESHAPED | WIDER, "Sent as JSON text in a string, which `restore` parses.", text, JsonText())


def any_value_as_text(node: Object, plain: list[Object], walk: Rewriting) -> Change:
    """The `plain` branches take their values as they are. The text for the rest has a box, unlike any string."""
    text = {
        "type": "string",
        "description": f"{'An object, an array or null' if plain else 'The value'}, as JSON text.",
    }
    box = {"type": "object", "properties": {BoxedText.KEY: text}, "required": [BoxedText.KEY]}
    out = ({"anyOf": [*plain, box]} if plain else box) | wording_of(node, walk)
    if walk.options.hints and (shape := prose.describe(node, walk.document.flat_definitions)) not in _SAYS_NOTHING:
        prose.add_hint(out, f"where it applies: {shape}")
    remedy = (
        f'{"An object, an array or null is" if plain else "It is"} sent as {{"json": text}}, which `restore` parses.'
    )
    return Change(RESHAPED | WIDER, remedy, out, BoxedText(spares_scalars=bool(plain)))
