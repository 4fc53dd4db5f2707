"""References: inlined where a target cannot follow them, and kept where it can."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemalint.checks.base import SAME, WIDER, Change, Check, KeywordCheck
from schemalint.findings import Fault, Severity
from schemalint.schema.keywords import CONSTRAINTS, DEFINITIONS, IDENTIFIERS, REFERENCES, words
from schemalint.schema.merging import conjuncts, merge
from schemalint.schema.values import Object, show
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk

_NOT_SIBLINGS = DEFINITIONS | IDENTIFIERS | words("$ref ref $schema")


def flattened(node: Object, walk: Rewrite, remedy: str = "Inlined.") -> Change:
    """A node merged with what its `$ref` and `allOf` add."""
    if len(node) == 1 and "$ref" in node:
        return Change(SAME, remedy, walk.definitions[node["$ref"]], followed=(node["$ref"],))
    parts, followed = conjuncts(walk.placed(node), walk.definitions)
    merged, is_exact = merge(parts)
    return Change(SAME if is_exact else WIDER, remedy, merged, followed=followed)


class UnsupportedReference(KeywordCheck):
    """The target does not follow `$ref`.

    Where it is dropped, a nested pydantic model reaches the model as `{}`: a parameter with no
    shape at all. `transform` writes each definition out where it is used, merged with the keywords
    beside the reference. Recursion is unrolled `max_unroll` times and inlining stops at
    `max_nodes`; deeper values stay possible.
    """

    name = "unsupported-reference"
    keywords = REFERENCES

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        return PREREQUISITE if rewriting else None

    def find(self, node: Object, walk: Walk) -> Fact | None:
        fact = super().find(node, walk)
        return None if fact is PREREQUISITE and not walk.inlines and self.site.position != "root" else fact

    def harm(self, node: Object, walk: Walk) -> tuple[Severity, str | None]:
        return "error", f"the model never sees the shape that {show(node[self.keyword], 80)} gives this value"

    def fix(self, node: Object, found: Fact, walk: Rewrite) -> Change:
        return flattened(node, walk)


class ReferenceForm(Check):
    """The target follows only some forms of `$ref`, usually those into the root's `$defs`.

    `transform` moves whatever a reference points to into `$defs` and points to it there.
    """

    name = "reference-form"

    @classmethod
    def planned(cls, target: Target, site: Site, rewriting: bool) -> Iterable[ReferenceForm]:
        return super().planned(target, site, rewriting) if site.has("$ref") and not rewriting else ()

    def find(self, node: Object, walk: Walk) -> bool:
        return not re.fullmatch(self.fact.options["pattern"], node["$ref"])

    def describe(self, node: Object, found: bool, walk: Walk) -> Iterable[Fault]:
        problem = f"The reference {show(node['$ref'], 80)} cannot be followed: {self.fact.options['note']}"
        return self.fault("$ref", problem, harm="error")


class Recursion(Check):
    """A definition refers back to itself, and the target does not allow that.

    `transform` unrolls it `max_unroll` times. Below that the value is left free, as JSON text where
    the target needs that, so calls of any depth stay possible.
    """

    name = "recursion"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("$ref")

    def find(self, node: Object, walk: Walk) -> str | None:
        document = walk.read()
        reference: str | None = walk.canonical(node).get("$ref")
        return (
            reference if reference in (document.endless if self.fact.get("endless") else document.recursive) else None
        )

    def describe(self, node: Object, found: str, walk: Walk) -> Iterable[Fault]:
        way = " with no way to end" if self.fact.get("endless") else ""
        return self.fault("$ref", f"{found.rpartition('/')[2]} is recursive{way}.")

    def fix(self, node: Object, found: str, walk: Rewrite) -> Change:
        return flattened(node, walk, "Unrolled.")


class ReferenceSiblings(Check):
    """The target refuses or ignores keywords beside `$ref`.

    `transform` merges constraints with the definition. For a description alone, it wraps the
    reference in a one-branch `anyOf`, so the definition is still shared.
    """

    name = "reference-siblings"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("$ref", "ref") and len(site.keywords) > 1

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        return PREREQUISITE if rewriting and target.is_rigid else None

    def find(self, node: Object, walk: Walk) -> list[str]:
        if "$ref" not in walk.canonical(node):
            return []
        found = [keyword for keyword in refused_siblings(self.fact, node) if keyword not in _NOT_SIBLINGS]
        if self.fact.get("shared"):
            definition = walk.definitions[walk.canonical(node)["$ref"]]
            found += shared_keywords(node, [definition], found)
        return found

    def describe(self, node: Object, found: list[str], walk: Walk) -> Iterable[Fault]:
        for keyword in found:
            yield from self.fault(keyword, f"`{keyword}` stands beside `$ref`.")

    def fix(self, node: Object, found: list[str], walk: Rewrite) -> Change:
        siblings = {keyword: value for keyword, value in node.items() if keyword != "$ref"}
        can_wrap = self.site.position != "branch" and not any(
            refused_siblings(fact, siblings) for fact in self.target.all("union-siblings")
        )
        if can_wrap and CONSTRAINTS.isdisjoint(siblings):
            return Change(SAME, "Wrapped the reference in `anyOf`.", {"anyOf": [{"$ref": node["$ref"]}], **siblings})
        return flattened(node, walk)


def refused_siblings(fact: Fact, node: Object) -> list[str]:
    """The keywords of a node that a fact refuses: those it names, or else every constraint."""
    names_them = "keywords" in fact.options or "only" in fact.options
    return [keyword for keyword in node if (fact.covers(keyword) if names_them else keyword in CONSTRAINTS)]


def shared_keywords(node: Object, inner: list[Object | bool], known: list[str]) -> list[str]:
    """The keywords that a node repeats from the schemas it points to, its wording aside."""
    exempt = {"description", "title", "$ref", "anyOf", *known}
    return [k for k in node if k not in exempt and any(isinstance(each, dict) and k in each for each in inner)]
