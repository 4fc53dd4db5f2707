"""Where a schema would be endless or too large, a part of it is left free. Every call stays possible."""

from collections.abc import Sequence
from itertools import islice

from schemalint.checks.enums import loosen_choices
from schemalint.checks.hints import say
from schemalint.checks.limits import SizeLimit
from schemalint.checks.references import Recursion
from schemalint.checks.walk import WIDER, Change, Report, Rewriting
from schemalint.schema import prose
from schemalint.schema.keywords import TYPES, as_type, declared_types, nodes
from schemalint.schema.places import derived
from schemalint.schema.values import Object

_TOO_LARGE = SizeLimit.rewritten(None, "The schema is too large or too deep to be written out whole, and is cut here.")


def is_worth_cutting(node: Object) -> bool:
    """A stub can itself become an object with one plain property, which must not be cut in its turn."""
    return len(node["properties"]) > 1 or sum(1 for _ in islice(nodes(node), 3)) > 2


def cut_cycle(node: Object, reference: str, inlined: Sequence[str], walk: Rewriting) -> Report:
    start = max(index for index, each in enumerate(inlined) if each == reference)
    names = [_name(each) for each in (*inlined[start:], reference)]
    fault = Recursion.rewritten("$ref", f"{' > '.join(names)} is a cycle, and is cut here.", ("$ref",))
    phrase = f"recursive: the same shape as the {names[0]} that holds it"
    return fault, _left_free(node, phrase, walk, repeats=reference)


def cut_reference(node: Object, reference: str, told: set[str], walk: Rewriting) -> Report:
    """A definition's shape is told at its first cut, under a name that the later cuts can use."""
    if reference in told:
        return _TOO_LARGE, _left_free(node, f"shape: {_name(reference)}, defined elsewhere", walk, repeats=reference)
    told.add(reference)
    shape = prose.describe(walk.document.definitions[reference], walk.document.flat_definitions)
    return _TOO_LARGE, _left_free(node, f"shape: {_name(reference)} = {shape}", walk)


def cut_object(node: Object, walk: Rewriting) -> Report:
    return _TOO_LARGE, _left_free(node, f"keys: {_some(list(node['properties']), 20)}", walk)


def cut_width(node: Object, width: int, walk: Rewriting) -> Report:
    """Declare only some properties, the required ones first."""
    properties, required = node["properties"], node.get("required", ())
    ranked = sorted(properties, key=lambda name: name not in required)
    rest = set(ranked[width:])
    narrow = {k: v for k, v in node.items() if k not in ("patternProperties", "propertyOrdering")}
    narrow |= {"properties": {n: s for n, s in properties.items() if n not in rest}, "additionalProperties": True}
    if required:
        narrow["required"] = [name for name in required if name not in rest]
    say(narrow, f"further keys: {_some(ranked[width:], 200)}", walk)
    return _TOO_LARGE, Change(WIDER, f"{len(rest):,} properties are left free; `restore` still checks them.", narrow)


def cut_enum(node: Object, walk: Rewriting) -> Report:
    problem = f"The target has no room for this enum of {len(node['enum']):,} values."
    return SizeLimit.rewritten("enum", problem, ("enum",)), loosen_choices(node, walk)


def _some(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (", ..." if names[most:] else "")


def _name(reference: str) -> str:
    return reference.rpartition("/")[2]


def _left_free(node: Object, phrase: str, walk: Rewriting, repeats: str | None = None) -> Change:
    """`repeats` is a definition whose own description the model has had already."""
    stub: Object = {keyword: node[keyword] for keyword in ("description", "nullable") if keyword in node}
    definition = walk.document.definitions[repeats] if repeats else False
    if isinstance(definition, dict) and definition.get("description") == stub.get("description"):
        stub.pop("description", None)
    types = declared_types(node) or [name for name in TYPES if name in walk.document.overlap.types(node)]
    if 0 < len(types) < (3 if walk.target.needs_types else len(TYPES)):
        stub = {"type": as_type(types)} | stub
    if walk.site.position == "root":
        stub["additionalProperties"] = True
    if walk.options.hints:
        prose.add_hint(stub, phrase)
    return Change(WIDER, "Left free below this point; `restore` still checks it.", derived(stub, node))
