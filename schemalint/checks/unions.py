"""`anyOf` where a target restricts what stands beside it or inside it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from schemalint.checks.base import SAME, WIDER, Change, Check
from schemalint.checks.lifting import lift
from schemalint.checks.references import refused_siblings, shared_keywords
from schemalint.findings import Fault
from schemalint.schema.keywords import CONSTRAINTS, nodes, words
from schemalint.schema.merging import conjuncts, merge
from schemalint.schema.node import placed_like
from schemalint.schema.overlap import Overlap
from schemalint.schema.prose import add_hint
from schemalint.schema.values import Object, Schema
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk

_ABOUT_THE_VALUE = CONSTRAINTS | words("format contentEncoding contentMediaType")
_MAX_COPIES = 300
"""Subschemas that copying into the branches may add, before the union is folded instead."""


def fold(node: Object, walk: Rewrite) -> Change:
    """Replace a union by one wider schema that shows what its branches declare."""
    walk.hint(node, "anyOf")
    followed = lift(node, node.pop("anyOf"), walk)
    remedy = "Folded into one schema and said in the description; `restore` still enforces it."
    return Change(WIDER, remedy, node, followed=followed)


def distribute(node: Object, refused: list[str], walk: Rewrite) -> Change:
    """Move what stands beside a union into each branch, or fold the union where that reads better."""
    walk.read()
    moving = {k: v for k, v in node.items() if k != "anyOf" and (k in _ABOUT_THE_VALUE or k in refused)}
    if _is_better_folded(node, moving, walk):
        return fold(node, walk)
    shared = placed_like(moving, walk.placed(node))
    branches = [_with(branch, shared) for branch in node["anyOf"]]
    return Change(
        SAME,
        "Moved into the branches.",
        {k: v for k, v in node.items() if k not in moving} | {"anyOf": branches},
    )


def _with(branch: Schema, shared: Object) -> Schema:
    if not CONSTRAINTS.isdisjoint(shared) or isinstance(branch, bool):
        return placed_like({"allOf": [shared, branch]}, branch)
    if branch == {"type": "null"}:
        return branch
    wording, _ = merge([shared, {k: v for k, v in branch.items() if k in shared}])
    assert isinstance(wording, dict)
    return placed_like(branch | wording, branch)


def _is_better_folded(node: Object, moving: Object, walk: Rewrite) -> bool:
    unions = [each.get("anyOf") or each.get("oneOf") or [each] for each in (node, *node.get("allOf", ()))]
    size = sum(1 for _ in islice(nodes(moving), _MAX_COPIES))
    if (math.prod(map(len, unions)) - 1) * (size - 1) > _MAX_COPIES:
        return True
    if not node.get("properties"):
        return False
    flat = [merge(conjuncts(b, walk.definitions)[0])[0] if isinstance(b, dict) else b for b in node["anyOf"]]
    if not any(isinstance(branch, dict) and branch.keys() & {"properties", "anyOf", "oneOf"} for branch in flat):
        return True
    # Closed branches would forbid a call that draws on two of them.
    adds = any(isinstance(b, dict) and b.get("properties", {}).keys() - node["properties"].keys() for b in flat)
    shared = {k: node[k] for k in ("type", "required") if k in node}
    together: list[Schema] = [{"allOf": [branch, shared]} for branch in flat]
    return adds and walk.target.closes_objects and bool(Overlap(walk.definitions).among(together))


class UnionSiblings(Check):
    """The target refuses or ignores keywords beside `anyOf`.

    `transform` moves them into each branch. Where the branches only say which properties are
    required, it keeps the object and says the choice in the description.
    """

    name = "union-siblings"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("anyOf") and len(site.keywords) > 1

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        is_needed = rewriting and target.is_rigid and site.has(*CONSTRAINTS - {"anyOf"})
        return PREREQUISITE if is_needed else None

    def find(self, node: Object, walk: Walk) -> list[str]:
        found = [k for k in refused_siblings(self.fact, node) if k not in ("anyOf", "$defs", "defs")]
        return found + shared_keywords(node, node["anyOf"], found) if self.fact.get("shared") else found

    def describe(self, node: Object, found: list[str], walk: Walk) -> Iterable[Fault]:
        for keyword in found:
            yield from self.fault(keyword, f"`{keyword}` stands beside `anyOf`.")

    def fix(self, node: Object, found: list[str], walk: Rewrite) -> Change:
        return distribute(node, found, walk)


class UntypedBranch(Check):
    """Each branch of a union needs a `type` of its own, so it cannot be a reference or another union.

    `transform` inlines the reference, and splices the inner union's branches into the outer one.
    """

    name = "untyped-branch"
    is_late = True

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("anyOf")

    def find(self, node: Object, walk: Walk) -> list[int]:
        return [i for i, b in enumerate(node.get("anyOf", ())) if isinstance(b, dict) and "type" not in b]

    def describe(self, node: Object, found: list[int], walk: Walk) -> Iterable[Fault]:
        if self.site.kind == "anyOf":
            for index in found:
                yield from self.fault("anyOf", "This branch has no `type` of its own.", ("anyOf", index))

    def fix(self, node: Object, found: list[int], walk: Rewrite) -> Change:
        splice_nested_unions(node)
        return self.stuck() if self.find(node, walk) else Change(SAME, "Spliced into the outer union.")


def splice_nested_unions(node: Object) -> None:
    branches = []
    for branch in node["anyOf"]:
        if isinstance(branch, dict) and CONSTRAINTS & branch.keys() == {"anyOf"}:
            add_hint(branch["anyOf"][0], branch.get("description", "").removesuffix("."))
            branches += branch["anyOf"]
        else:
            branches.append(branch)
    node["anyOf"] = branches
