"""Rewrites a node's subschemas, and mends the node where their change would alter its meaning."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from schemalint.checks.base import ALTERED, RESHAPED, WIDER, Change
from schemalint.checks.one_of import as_any_of
from schemalint.engine import cutting
from schemalint.engine.codecs import Boxed, Branch, Codec, Members, Union, chain
from schemalint.engine.plans import Plan, Plans
from schemalint.engine.walk import Overflow
from schemalint.schema.keywords import IN_PLACE, map_subschemas, words
from schemalint.schema.values import MAX_DEPTH, Object, Schema, unused_name

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite

_DEPENDENTS = {
    "not": ("not",),
    "if": ("if", "then", "else"),
    "contains": ("maxContains",),
}
"""A wider schema under the key makes these stricter."""
_UNEVALUATED = words("unevaluatedItems unevaluatedProperties")


def rewrite(walk: Rewrite, node: Object, plan: Plan, plans: Plans) -> tuple[Any, Codec | None]:
    if walk.object_depth >= walk.horizon and node.get("properties"):
        return walk.visit(cutting.cut_for_size(walk, node, plans.position), plans)
    depth = walk.depth = walk.depth + 1
    if depth > walk.deepest:
        walk.deepest = depth
        if depth > MAX_DEPTH:
            raise Overflow
    codec: Codec | None = None
    result: Schema = node
    for keyword, child_plans in plan.children:
        if keyword not in node:
            continue
        if keyword == "properties":
            properties = node["properties"] = node["properties"].copy()
            walk.room -= len(properties)
            if walk.room < 0:
                raise Overflow
            walk.object_depth += 1
            codecs = {}
            impossible: tuple[str, ...] = ()
            for name, child in properties.items():
                out, child_codec = walk.visit(child, child_plans)
                if child_codec:
                    codecs[name] = child_codec
                elif out is False:
                    impossible += (name,)
                    continue
                properties[name] = out
            walk.object_depth -= 1
            if impossible and not _settle_false_properties(walk, node, impossible, plan, child_plans):
                result = False
            if codecs:
                codec = chain(codec, Members(dict, codecs))
        elif type(node[keyword]) is not bool or keyword != "additionalProperties":
            walk.site = plan.site
            result, other_codec = _rewrite_other(walk, node, keyword, child_plans)
            codec = chain(codec, other_codec)
        if result is not node:
            break
    walk.depth = depth - 1
    return result, codec


def _rewrite_other(walk: Rewrite, node: Object, keyword: str, plans: Plans) -> tuple[Schema, Codec | None]:
    if keyword == "items":
        return node, _rewrite_items(walk, node, plans)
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


def _rewrite_items(walk: Rewrite, node: Object, plans: Plans) -> Codec | None:
    node["items"], codec = walk.visit(node["items"], plans)
    if node["items"] is False and plans.boolean_checks[False]:
        length = len(node.get("prefixItems", ()))
        node["items"] = {"type": "string"} if walk.target.needs_types else {}
        if walk.target.refusals("maxItems", walk.site):
            walk.say(node, f"at most {length} items" if length else "always empty")
            walk.report(
                "boolean-schema", "items", "No item is allowed.", Change(WIDER, "Said in the description.")
            )
        else:
            node["maxItems"] = min(length, node.get("maxItems", length))
    return codec and Members(list, {}, codec)


def _settle_false_properties(
    walk: Rewrite, node: Object, names: tuple[str, ...], plan: Plan, plans: Plans
) -> bool:
    """Deal with the properties that no value satisfies. False if the object is itself impossible."""
    walk.site = plan.site
    properties = node["properties"]
    for name in names:
        source = properties[name]
        properties[name] = False
        is_required = name in node.get("required", ())
        if is_required and plan.site.position == "branch" and plan.site.kind == "object":
            return False
        if not plans.boolean_checks[False] and not (is_required and walk.target.all("undeclared-required")):
            continue
        del properties[name]
        if is_required:
            node["required"] = [other for other in node["required"] if other != name]
        if is_required or node.get("additionalProperties") is not False:
            problem = f"No value is valid for {name}."
            walk.report("boolean-schema", None, problem, Change(WIDER, "Removed."), ("properties", name))
        about = source.get("description", "").strip() if isinstance(source, dict) else ""
        if about or node.get("additionalProperties") is not False:
            walk.say(node, f"never give {name}{f' ({about})' if about else ''}")
        if "additionalProperties" in node and node["additionalProperties"] is not False:
            node["additionalProperties"] = True
    if not properties and plan.site.position != "root" and walk.target.all("empty-object"):
        properties["unused"] = {"type": "boolean", "description": "Leave this out."}
    return True


def _rewrite_union(walk: Rewrite, node: Object, plans: Plans) -> tuple[Schema, Codec | None]:
    sources = node["anyOf"]
    walk.room -= len(sources)
    wires = node["anyOf"] = []
    results, is_reshaped = [], False
    for source in sources:
        wire, codec = walk.visit(source, plans)
        if wire is not False:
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
    taken = {name for b in branches if isinstance(b.wire, dict) for name in b.wire.get("properties", ())}
    for index in sorted(overlapping):
        source, wire, codec, _ = branches[index]
        if codec:
            tag = unused_name(f"option_{index + 1}", taken)
            branches[index] = Branch(source, walk.box(tag, wire), chain(codec, Boxed(tag)), tag)
            problem = "Once rewritten, this branch could be taken for another."
            remedy = f"Sent as the property `{tag}`, which `restore` unwraps."
            walk.report("lookalike-branch", "anyOf", problem, Change(RESHAPED, remedy), ("anyOf", index))
    return branches
