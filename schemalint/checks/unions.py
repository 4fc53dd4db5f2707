"""`anyOf` where a target restricts what stands beside it or inside it."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Self

from schemalint.checks.base import Check
from schemalint.checks.hints import hint
from schemalint.checks.lifting import lift
from schemalint.checks.references import refused_siblings, shared_keywords
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import SAME, WIDER, Change, Rewriting, Walk
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.keywords import CONSTRAINTS, nodes, words
from schemalint.schema.merging import flat, merged_wording
from schemalint.schema.places import derived
from schemalint.schema.prose import add_hint
from schemalint.schema.values import Object, Schema
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

_ABOUT_THE_VALUE = CONSTRAINTS | words("format contentEncoding contentMediaType")
_MAX_COPIES = 300
"""Subschemas that copying into the branches may add, before the union is folded instead."""


def fold(node: Object, walk: Rewriting) -> Change:
    """Replace a union by one wider schema that shows what its branches declare."""
    hint(node, "anyOf", walk)
    followed = lift(node, node.pop("anyOf"), walk)
    remedy = "Folded into one schema and said in the description; `restore` still enforces it."
    return Change(WIDER, remedy, node, followed=followed)


def distribute(node: Object, refused: list[str], walk: Rewriting) -> Change:
    """Move what stands beside a union into each branch, or fold the union where that reads better."""
    moving = {k: v for k, v in node.items() if k != "anyOf" and (k in _ABOUT_THE_VALUE or k in refused)}
    if _is_better_folded(node, moving, walk):
        return fold(node, walk)
    shared = derived(moving, walk.source)
    branches = [_with(branch, shared) for branch in node["anyOf"]]
    rest = {k: v for k, v in node.items() if k not in moving}
    return Change(SAME, "Moved into the branches.", rest | {"anyOf": branches})


def _with(branch: Schema, shared: Object) -> Schema:
    if not CONSTRAINTS.isdisjoint(shared) or isinstance(branch, bool):
        return derived({"allOf": [shared, branch]}, branch)
    if branch == {"type": "null"}:
        return branch
    return derived(branch | merged_wording([shared, {k: v for k, v in branch.items() if k in shared}]), branch)


def _is_better_folded(node: Object, moving: Object, walk: Rewriting) -> bool:
    unions = [each.get("anyOf") or each.get("oneOf") or [each] for each in (node, *node.get("allOf", ()))]
    size = sum(1 for _ in islice(nodes(moving), _MAX_COPIES))
    if (math.prod(map(len, unions)) - 1) * (size - 1) > _MAX_COPIES:
        return True
    if not node.get("properties"):
        return False
    branches = [flat(branch, walk.document.definitions) for branch in node["anyOf"]]
    if not any(isinstance(branch, dict) and branch.keys() & {"properties", "anyOf", "oneOf"} for branch in branches):
        return True
    # Closed branches would forbid a call that draws on two of them.
    adds = any(isinstance(b, dict) and b.get("properties", {}).keys() - node["properties"].keys() for b in branches)
    shared = {k: node[k] for k in ("type", "required") if k in node}
    together: list[Schema] = [{"allOf": [branch, shared]} for branch in branches]
    return adds and walk.target.closes_objects and bool(walk.document.overlap.among(together))


class UnionSiblings(Check):
    """The target refuses or ignores keywords beside `anyOf`.

    `transform` moves them into each branch. Where the branches only say which properties are
    required, it keeps the object and says the choice in the description.
    """

    name = "union-siblings"
    fact_keys = FactKeys(optional="keywords only shared")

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

    def describe(self, node: Object, found: list[str], document: Document) -> Iterable[Fault]:
        for keyword in found:
            yield self.fault(keyword, f"`{keyword}` stands beside `anyOf`.")

    def fix(self, node: Object, found: list[str], walk: Rewriting) -> Change:
        return distribute(node, found, walk)


class RepeatedAnnotation(UnionSiblings):
    """What a union shares with a branch only once that branch has been rewritten."""

    runs = "late"

    @classmethod
    def planned(cls, target: Target, site: Site, rewriting: bool) -> Iterable[Self]:
        facts = target.at(cls.name, site) if rewriting and cls.watches(site) else ()
        return [cls(target, site, fact) for fact in facts if fact.get("shared")]

    def find(self, node: Object, walk: Walk) -> list[str]:
        return [keyword for keyword in shared_keywords(node, node.get("anyOf", []), []) if keyword not in CONSTRAINTS]

    def fix(self, node: Object, found: list[str], walk: Rewriting) -> Change:
        for keyword in found:
            del node[keyword]
        return Change(SAME, "Removed, since a branch has it too.")


class UntypedBranch(Check):
    """Each branch of a union needs a `type` of its own, so it cannot be a reference or another union.

    `transform` inlines the reference, and splices the inner union's branches into the outer one.
    """

    name = "untyped-branch"
    runs = "late"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("anyOf")

    def find(self, node: Object, walk: Walk) -> list[int]:
        return [i for i, b in enumerate(node.get("anyOf", ())) if isinstance(b, dict) and "type" not in b]

    def describe(self, node: Object, found: list[int], document: Document) -> Iterable[Fault]:
        if self.site.kind == "anyOf":
            for index in found:
                yield self.fault("anyOf", "This branch has no `type` of its own.", ("anyOf", index))

    def fix(self, node: Object, found: list[int], walk: Rewriting) -> Change:
        splice_nested_unions(node)
        return self.stuck() if self.find(node, walk) else Change(SAME, "Spliced into the outer union.")


def splice_nested_unions(node: Object) -> None:
    branches = []
    for branch in node["anyOf"]:
        if isinstance(branch, dict) and CONSTRAINTS & branch.keys() == {"anyOf"}:
            if about := branch.get("description", "").removesuffix("."):
                add_hint(branch["anyOf"][0], about)
            branches += branch["anyOf"]
        else:
            branches.append(branch)
    node["anyOf"] = branches
