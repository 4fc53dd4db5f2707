"""Where a schema would be endless or too large, a part of it is left free. Every call stays possible."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from schemalint.checks.base import WIDER, Change
from schemalint.checks.enums import loosen_choices
from schemalint.schema import prose
from schemalint.schema.keywords import HOLDS_SCHEMAS, TYPES, declared_types, nodes
from schemalint.schema.node import placed_like
from schemalint.schema.values import Object
from schemalint.targets.facts import Position

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite

_LEFT_FREE = Change(WIDER, "Left free below this point; `restore` still checks it.")


def bounded(walk: Rewrite, node: Object, followed: Sequence[str], position: Position) -> Object:
    """A node that references were written out into, or its stub if that has gone on long enough."""
    if HOLDS_SCHEMAS.isdisjoint(node):
        return node
    for reference in followed:
        if walk.inlined.count(reference) >= walk.options.max_unroll:
            name = reference.rpartition("/")[2]
            cycle = [each.rpartition("/")[2] for each in walk.inlined[::-1]]
            way = " > ".join([*reversed(cycle[: cycle.index(name) + 1]), name])
            walk.report("recursion", "$ref", f"{way} is a cycle, and is cut here.", _LEFT_FREE, ("$ref",))
            return _stub(walk, node, position, f"a {name}, with the same shape as the one that holds it")
    is_too_deep = walk.object_depth >= walk.horizon or len(walk.inlined) >= 2 * walk.horizon + 1
    return cut_for_size(walk, node, position) if is_too_deep and position != "root" else node


def is_worth_cutting(node: Object) -> bool:
    """A stub can itself become an object with one plain property, which must not be cut in its turn."""
    return len(node["properties"]) > 1 or sum(1 for _ in islice(nodes(node), 3)) > 2


def cut_for_size(walk: Rewrite, node: Object, position: Position) -> Object:
    problem = "The schema is too large or too deep to be written out whole, and is cut here."
    walk.report("size-limit", None, problem, _LEFT_FREE)
    names = list(node.get("properties", ()))
    return _stub(walk, node, position, f"keys: {', '.join(names[:20])}{', ...' * (len(names) > 20)}" * bool(names))


def _stub(walk: Rewrite, node: Object, position: Position, phrase: str) -> Object:
    stub: Object = {keyword: node[keyword] for keyword in ("description", "nullable") if keyword in node}
    possible = walk.read().overlap.types(node) if "type" not in node else ()
    types = declared_types(node) or [name for name in TYPES if name in possible]
    if 0 < len(types) < (2 if walk.target.needs_types else len(TYPES)):
        stub = {"type": types[0] if len(types) == 1 else types} | stub
    if position == "root":
        stub["additionalProperties"] = True
    if walk.options.hints:
        prose.add_hint(stub, phrase)
    return placed_like(stub, node)


def without_enum(walk: Rewrite, node: Object) -> Change:
    problem = f"The target has no room for this enum of {len(node['enum']):,} values."
    change = loosen_choices(node, walk)
    walk.report("size-limit", "enum", problem, change, ("enum",))
    return change
