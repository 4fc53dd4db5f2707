"""`allOf`, and the `unevaluated*` keywords that look into it."""

from collections.abc import Iterable
from typing import Self

from schemalint.checks.base import KeywordCheck
from schemalint.checks.conditions import strip_conditions
from schemalint.checks.hints import hint
from schemalint.checks.keyword import harm_of_losing
from schemalint.checks.lifting import lift
from schemalint.checks.references import flattened
from schemalint.checks.walk import SAME, WIDER, Change, Rewriting, Walk
from schemalint.findings import Severity
from schemalint.schema.keywords import CONDITIONS, CONSTRAINTS, IN_PLACE, annotations_of, words
from schemalint.schema.merging import Leftovers, merged_wording, settle_unevaluated
from schemalint.schema.values import Object
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target


class UnsupportedAllOf(KeywordCheck):
    """The target does not take `allOf`.

    `transform` merges the members into one schema that accepts the same values. What one schema
    cannot hold twice, such as a second `pattern`, is said in the description.
    """

    name = "unsupported-all-of"
    keywords = words("allOf")

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        return PREREQUISITE if rewriting else None

    def find(self, node: Object, walk: Walk) -> Fact | None:
        if isinstance(node["allOf"], Leftovers):
            return None
        fact = super().find(node, walk)
        return None if fact is PREREQUISITE and not self._needs_merging(node, walk) else fact

    def _needs_merging(self, node: Object, walk: Walk) -> bool:
        if self.target.is_rigid or (self.site.position == "root" and "type" not in node):
            return True
        inner = {keyword for member in node["allOf"] if isinstance(member, dict) for keyword in member}
        return (walk.inlines and "$ref" in inner) or any(self.target.refusals(k, self.site) for k in CONDITIONS & inner)

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        if "type" in node:
            return harm_of_losing("allOf", node)
        return "error", "the model cannot see this value's shape"

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        parts = [{k: v for k, v in node.items() if k != "allOf"}, *node["allOf"]]
        constraining = [part for part in parts if part is False or (part is not True and CONSTRAINTS & part.keys())]
        lone = constraining[0] if len(constraining) == 1 else False
        if lone and CONSTRAINTS & lone.keys() == {"$ref"} and "$ref" not in node:
            wording = merged_wording([annotations_of(part) for part in parts if part is not True])
            return Change(SAME, "Replaced by its one reference.", {"$ref": lone["$ref"], **wording})
        return flattened(node, walk, "Merged into one schema.")


class AllOfLeftovers(KeywordCheck):
    """What `UnsupportedAllOf` could not merge, once the unions in it have had their chance."""

    name = UnsupportedAllOf.name
    runs = "rewrite"
    keywords = UnsupportedAllOf.keywords

    @classmethod
    def planned(cls, target: Target, site: Site, rewriting: bool) -> Iterable[Self]:
        return [cls(target, site, [PREREQUISITE], "allOf")] if site.has("allOf") else []

    def find(self, node: Object, walk: Walk) -> Fact | None:
        members = node["allOf"]
        return self.fact if isinstance(members, Leftovers) and any(map(self._must_go, members)) else None

    def _must_go(self, member: Object) -> bool:
        keywords = ("allOf", *CONDITIONS & member.keys())
        return any(self.target.refusals(keyword, self.site, rewriting=True) for keyword in keywords)

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        return "warning", None

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        members, followed = node.pop("allOf"), []
        if kept := Leftovers(member for member in members if not self._must_go(member)):
            node["allOf"] = kept
        for member in map(dict, filter(self._must_go, members)):
            followed += strip_conditions(member, node, walk)[1]
            for keyword in member:
                hint(node, keyword, walk, member)
            followed += lift(node, member.get("anyOf") or member.get("oneOf") or [member], walk)
        remedy = "What could not be merged is said in the description; `restore` still enforces it."
        return Change(WIDER, remedy, node, followed=followed)


class UnsupportedUnevaluated(KeywordCheck):
    """The target does not take `unevaluatedProperties` or `unevaluatedItems`, or what they count on.

    `transform` uses `additionalProperties` or `items` where that means the same, and removes the
    keyword otherwise.
    """

    name = "unsupported-unevaluated"
    keywords = words("unevaluatedProperties unevaluatedItems")

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        counted_on = IN_PLACE | words("contains prefixItems patternProperties")
        loses_some = any(target.refusals(keyword, site) for keyword in counted_on)
        return PREREQUISITE if rewriting and loses_some and site.has(*counted_on) else None

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        if node[self.keyword] is False and self.keyword == "unevaluatedProperties":
            return "note", None
        return harm_of_losing(self.keyword, node)

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        settled, is_exact = settle_unevaluated(node)
        if is_exact:
            return Change(SAME, "Rewritten with the plain keyword.", settled)
        return Change(WIDER, "Removed; `restore` still enforces it.", settled)
