"""Where a schema would be endless or too large, a part of it is left free. Every call stays possible."""

from collections.abc import Sequence
from itertools import islice

from schemalint.checks.enums import loosen_choices
from schemalint.checks.limits import SizeLimit
from schemalint.checks.references import Recursion
from schemalint.checks.walk import WIDER, Change, Report, Rewriting
from schemalint.schema import prose
from schemalint.schema.keywords import TYPES, as_type, declared_types, nodes
from schemalint.schema.places import derived
from schemalint.schema.values import Object


def is_worth_cutting(node: Object) -> bool:
    """A stub can itself become an object with one plain property, which must not be cut in its turn."""
    return len(node["properties"]) > 1 or sum(1 for _ in islice(nodes(node), 3)) > 2


def cut_cycle(node: Object, reference: str, inlined: Sequence[str], walk: Rewriting) -> Report:
    start = max(index for index, each in enumerate(inlined) if each == reference)
    names = [each.rpartition("/")[2] for each in (*inlined[start:], reference)]
    fault = Recursion.rewritten("$ref", f"{' > '.join(names)} is a cycle, and is cut here.", ("$ref",))
    return fault, _left_free(node, f"a {names[0]}, with the same shape as the one that holds it", walk)


def cut_for_size(node: Object, walk: Rewriting) -> Report:
    fault = SizeLimit.rewritten(None, "The schema is too large or too deep to be written out whole, and is cut here.")
    names = list(node.get("properties", ()))
    phrase = f"keys: {', '.join(names[:20])}{', ...' if names[20:] else ''}" if names else None
    return fault, _left_free(node, phrase, walk)


def cut_enum(node: Object, walk: Rewriting) -> Report:
    problem = f"The target has no room for this enum of {len(node['enum']):,} values."
    return SizeLimit.rewritten("enum", problem, ("enum",)), loosen_choices(node, walk)


def _left_free(node: Object, phrase: str | None, walk: Rewriting) -> Change:
    stub: Object = {keyword: node[keyword] for keyword in ("description", "nullable") if keyword in node}
    types = declared_types(node) or [name for name in TYPES if name in walk.document.overlap.types(node)]
    if 0 < len(types) < (2 if walk.target.needs_types else len(TYPES)):
        stub = {"type": as_type(types)} | stub
    if walk.site.position == "root":
        stub["additionalProperties"] = True
    if phrase and walk.options.hints:
        prose.add_hint(stub, phrase)
    return Change(WIDER, "Left free below this point; `restore` still checks it.", derived(stub, node))
