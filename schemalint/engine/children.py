"""Rewrites a node's subschemas, and mends the node where their change would alter its meaning."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from schemalint.checks.base import ALTERED, RESHAPED, SAME, WIDER, Change
from schemalint.checks.one_of import as_any_of
from schemalint.engine import cutting
from schemalint.engine.codecs import Boxed, Branch, Codec, Members, Union, chain
from schemalint.engine.plans import Plan, Plans
from schemalint.engine.walk import Overflow, Unread
from schemalint.schema.keywords import IN_PLACE, map_subschemas, words
from schemalint.schema.values import MAX_DEPTH, MAX_NODES, Object, Schema, unused_name

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite

_DEPENDENTS = {
    "not": ("not",),
    "if": ("if", "then", "else"),
    "contains": ("maxContains",),
}
"""A wider schema under the key makes these stricter."""
_UNEVALUATED = words("unevaluatedItems unevaluatedProperties")


def rewrite(walk: Rewrite, node: Object, written: Object, plan: Plan) -> tuple[Any, Codec | None]:
    """Returns `node`; or False if no value satisfies it; or a `Change` to start again with."""
    depth = walk.depth = walk.depth + 1
    if depth > walk.deepest:
        walk.deepest = depth
        if depth > MAX_DEPTH:
            raise Overflow
    codec: Codec | None = None
    result: Any = node
    if (plans := plan.property_plans) and "properties" in node:
        if walk.document:
            if walk.object_depth >= walk.horizon and cutting.is_worth_cutting(node):
                walk.depth -= 1
                return Change(WIDER, "", cutting.cut_for_size(walk, written, plan.site.position)), None
            walk.object_depth += 1
        properties = node["properties"] = node["properties"].copy()
        walk.room -= len(properties)
        if walk.room < 0:
            raise Overflow
        special: Any = None  # the properties that are reshaped or impossible, with their codecs
        for name, child in properties.items():
            properties[name], child_codec = walk.visit(child, plans)
            if type(name) is not str:
                raise Unread
            if child_codec or properties[name] is False:
                special = special or {}
                special[name] = child_codec
        if walk.document:
            walk.object_depth -= 1
        if special:
            codec = Members(dict, special) if any(special.values()) else None
            result = _without_false_properties(walk, node, written, special, plan, plans) or node
    for keyword, plans in plan.other_children:
        if result is not node or keyword not in node or (node[keyword] is False and keyword != "items"):
            continue
        if keyword == "items":
            result, other_codec = _rewrite_items(walk, node, written, plans)
        elif keyword == "anyOf" and not plan.has_dependents:
            result, other_codec = _rewrite_union(walk, node, plans)
        else:
            result, other_codec = _rewrite_other(walk, node, keyword, plans)
        codec = chain(codec, other_codec) if codec else other_codec
    walk.depth = depth - 1
    return result, codec


def _rewrite_items(walk: Rewrite, node: Object, written: Object, plans: Plans) -> tuple[Any, Codec | None]:
    node["items"], codec = walk.visit(node["items"], plans)
    if node["items"] is False and plans.boolean_checks[False]:
        length = min(len(written.get("prefixItems", ())), written.get("maxItems", MAX_NODES))
        return Change(SAME, "", written | {"items": {}, "maxItems": length}), None
    return node, codec and Members(list, {}, codec)


def _rewrite_other(walk: Rewrite, node: Object, keyword: str, plans: Plans) -> tuple[Schema, Codec | None]:
    if keyword == "additionalProperties":
        node[keyword], codec = walk.visit(node[keyword], plans)
        return node, codec and Members(dict, dict.fromkeys(node.get("properties", ())), codec)
    outer_effects, walk.effects = walk.effects, 0
    result: tuple[Schema, Codec | None] = node, None
    if keyword == "$ref":
        result = walk.kept.use(node, walk)
    elif keyword == "anyOf":
        result = _rewrite_union(walk, node, plans)
    else:
        walk.room -= len(node[keyword]) if type(node[keyword]) is list else 1
        node[keyword] = map_subschemas(keyword, node[keyword], lambda _, child: walk.visit(child, plans)[0])
        if keyword == "prefixItems" and plans.boolean_checks[False] and False in node[keyword]:
            node[keyword] = [item or {} for item in node[keyword]]
            walk.report("boolean-schema", keyword, "A position allows no item.", Change(WIDER, "Left free."))
        if keyword == "allOf":
            node[keyword] = [member for member in node[keyword] if member not in ({}, True)]
            if not node[keyword]:
                del node[keyword]
    if walk.effects & ALTERED:
        _release_dependents(walk, node, keyword)
    walk.effects |= outer_effects
    return result


def _release_dependents(walk: Rewrite, node: Object, keyword: str) -> None:
    """Remove what would turn a change under `keyword` into the refusal of a valid call."""
    dependents = [
        *_DEPENDENTS.get(keyword, ()),
        *(_UNEVALUATED if keyword in IN_PLACE | {"contains"} else ()),
    ]
    for dependent in [each for each in node if each in dependents or each == keyword == "oneOf"]:
        problem = f"`{dependent}` counts on what `{keyword}` accepts, which had to change."
        if dependent == "oneOf":
            renamed = as_any_of(node)
            node.clear()
            node.update(renamed)
        else:
            del node[dependent]
        remedy = "Loosened; `restore` still enforces it."
        walk.report("dependent-keyword", dependent, problem, Change(WIDER, remedy), (dependent,))


def _without_false_properties(
    walk: Rewrite, finished: Object, written: Object, suspects: Object, plan: Plan, plans: Plans
) -> Change | None:
    """Remove the properties that no value satisfies, where the target cannot say `false`."""
    names = [name for name in suspects if finished["properties"][name] is False]
    if not names:
        return None
    required = written.get("required", ())
    if (
        plan.site.position == "branch"
        and plan.site.kind == "object"
        and walk.target.is_rigid
        and {*names} & {*required}
    ):
        return Change(SAME, "", False)
    if not plans.boolean_checks[False]:
        return None
    walk.site = plan.site
    node = written | {"properties": {k: v for k, v in written["properties"].items() if k not in names}}
    for name in names:
        is_loss = name in required or node.get("additionalProperties") is not False or "patternProperties" in node
        if is_loss:
            problem = f"No value is valid for {name}."
            walk.report("boolean-schema", None, problem, Change(WIDER, "Removed."), ("properties", name))
        source = written["properties"][name]
        about = source.get("description", "").strip() if isinstance(source, dict) else ""
        if about or is_loss:
            walk.say(node, f"never give {name}{f' ({about})' if about else ''}")
    if required:
        node["required"] = [name for name in required if name not in names]
    return Change(SAME, "", node)


def _rewrite_union(walk: Rewrite, node: Object, plans: Plans) -> tuple[Schema, Codec | None]:
    sources = node["anyOf"]
    walk.room -= len(sources)
    wires = node["anyOf"] = []
    results, is_reshaped = [], False
    for source in sources:
        wire, codec = walk.visit(source, plans)
        if wire is False:
            walk.read()
        else:
            wires.append(wire)
            results.append((source, wire, codec))
            is_reshaped = is_reshaped or codec is not None
    if not is_reshaped:
        return node if wires else False, None
    if len(results) == 1:
        return node, results[0][2]
    branches = _tag_lookalikes(walk, [Branch(*result) for result in results])
    node["anyOf"] = [branch.wire for branch in branches]
    return node, Union(branches, walk.definitions, walk.kept.schemas if walk.document else {})


def _tag_lookalikes(walk: Rewrite, branches: list[Branch]) -> list[Branch]:
    """Box each reshaped branch that another could be taken for, so that `restore` picks rightly."""
    if len(branches) == 2 and branches[1].wire == {"type": "null"}:
        return branches
    overlapping = walk.overlap_on_wire().among([branch.wire for branch in branches])
    taken = {name for branch in branches for name in _names_in(branch.wire, walk)} if overlapping else set()
    for index in sorted(overlapping):
        source, wire, codec, _ = branches[index]
        if codec:
            tag = unused_name(f"option_{index + 1}", taken)
            branches[index] = Branch(source, walk.box(tag, wire), chain(codec, Boxed(tag)), tag)
            problem = "Once rewritten, this branch could be taken for another."
            remedy = f"Sent as the property `{tag}`, which `restore` unwraps."
            walk.report("lookalike-branch", "anyOf", problem, Change(RESHAPED, remedy), ("anyOf", index))
    return branches


def _names_in(wire: Schema, walk: Rewrite) -> Iterator[str]:
    pending, seen = [wire], set()
    while pending:
        node = pending.pop()
        if isinstance(node, dict) and id(node) not in seen:
            seen.add(id(node))
            yield from node.get("properties", ())
            pending += [
                *node.get("anyOf", ()),
                *([walk.kept.schemas[node["$ref"]]] if "$ref" in node else ()),
            ]
