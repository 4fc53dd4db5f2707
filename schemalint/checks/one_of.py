"""`oneOf`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemalint.checks.base import SAME, WIDER, Change, KeywordCheck, fault_from
from schemalint.findings import Fault, Severity
from schemalint.schema.keywords import words
from schemalint.schema.merging import Leftovers
from schemalint.schema.overlap import Overlap
from schemalint.schema.values import Object
from schemalint.targets.facts import Fact

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk


def as_any_of(node: Object) -> Object:
    """`oneOf` renamed in its place. A second union goes under `allOf`, so that both still apply."""
    if "anyOf" not in node:
        return {"anyOf" if keyword == "oneOf" else keyword: value for keyword, value in node.items()}
    members = node.get("allOf", Leftovers())
    rest = {keyword: value for keyword, value in node.items() if keyword != "oneOf"}
    return rest | {"allOf": type(members)([*members, {"anyOf": node["oneOf"]}])}


class UnsupportedOneOf(KeywordCheck):
    """The target does not take `oneOf`, or reads it as `anyOf`.

    `transform` writes `anyOf`. That is exact when no value fits two branches, as with distinct types
    or tags. Otherwise the description says that exactly one must fit, and `restore` enforces it.
    """

    name = "unsupported-one-of"
    keywords = words("oneOf")

    def find(self, node: Object, walk: Walk) -> Fact | None:
        for fact in self.facts:
            if not fact.get("overlapping") or self._overlaps(node, walk, shallow=True):
                return fact
        return None

    def _overlaps(self, node: Object, walk: Walk, shallow: bool = False) -> bool:
        canonical = walk.canonical(node)
        shared = {k: canonical[k] for k in ("type", "required", "properties") if k in canonical}
        branches = [{"allOf": [branch, shared]} if shared else branch for branch in canonical.get("oneOf", ())]
        return bool(Overlap(walk.definitions, shallow).among(branches))

    def describe(self, node: Object, found: Fact, walk: Walk) -> Iterable[Fault]:
        if found.outcome != "misread":
            return super().describe(node, found, walk)
        harm: Severity = "warning"
        if "anyOf" in node:
            problem = "`oneOf` is read as `anyOf`, and there is an `anyOf` already, so one of the two may be lost."
        elif self._overlaps(node, walk):
            problem = "`oneOf` is read as `anyOf`, so the model may send a value that fits several branches."
        else:
            harm, problem = "note", "`oneOf` is read as `anyOf`, which means the same here."
        return [fault_from(found, self.name, "oneOf", problem, ("oneOf",), harm)]

    def harm(self, node: Object, walk: Walk) -> tuple[Severity, str | None]:
        return "warning" if "properties" in node else "error", "the model never sees the alternatives"

    def preview(self, node: Object, fault: Fault) -> None:
        if fault.outcome != "misread":
            return super().preview(node, fault)
        node.pop("anyOf", None)
        renamed = as_any_of(node)
        node.clear()
        return node.update(renamed)

    def fix(self, node: Object, found: Fact, walk: Rewrite) -> Change:
        if not self._overlaps(node, walk):
            return Change(SAME, "Rewritten as `anyOf`.", as_any_of(node))
        walk.say(node, "exactly one of the alternatives must fit")
        return Change(WIDER, "Rewritten as `anyOf`; `restore` still demands exactly one.", as_any_of(node))
