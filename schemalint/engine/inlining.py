"""Rewrites a node that references were written out into."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from schemalint.checks.base import Change
from schemalint.engine import cutting
from schemalint.engine.codecs import Codec
from schemalint.engine.plans import Plans
from schemalint.engine.walk import Overflow
from schemalint.schema.values import MAX_DEPTH, Schema, copy

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite


class WrittenOut(NamedTuple):
    """A finished definition, and what finishing it did to the walk."""

    schema: Schema
    codec: Codec | None
    effects: int
    cost: int
    height: int


def visit(walk: Rewrite, change: Change, plans: Plans) -> tuple[Any, Codec | None]:
    reference = change.followed[0]
    is_whole = change.node is walk.definitions[reference]
    if not is_whole or walk.horizon < MAX_DEPTH or reference in walk.read().bottomless:
        return _visit_within_bounds(walk, change, plans)
    # Nothing in it can be cut, so it comes out the same at each use.
    if known := walk.written_out.get((reference, plans)):
        walk.room -= known.cost
    else:
        known = walk.written_out[reference, plans] = _write_out(walk, change, plans)
    walk.effects |= known.effects
    walk.deepest = max(walk.deepest, walk.depth + known.height)
    if walk.room < 0 or walk.deepest > MAX_DEPTH:
        raise Overflow
    return copy(known.schema), known.codec


def _write_out(walk: Rewrite, change: Change, plans: Plans) -> WrittenOut:
    effects, room, deepest = walk.effects, walk.room, walk.deepest
    walk.effects, walk.deepest = 0, walk.depth
    try:
        schema, codec = _visit_within_bounds(walk, change, plans)
        return WrittenOut(schema, codec, walk.effects, room - walk.room, walk.deepest - walk.depth)
    finally:
        walk.effects, walk.deepest = effects, max(walk.deepest, deepest)


def _visit_within_bounds(walk: Rewrite, change: Any, plans: Plans) -> tuple[Any, Codec | None]:
    node, outer = cutting.bounded(walk, change.node, change.followed, plans.position), walk.inlined
    walk.inlined += tuple(change.followed)
    walk.depth += 1  # it takes as much of the stack as a level does
    result = walk.visit(node, plans)
    walk.inlined, walk.depth = outer, walk.depth - 1
    return result
