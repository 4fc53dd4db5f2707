"""References: inlined where a target cannot follow them, and kept where it can."""

import re
from collections.abc import Iterable

from schemalint.checks.base import Check, KeywordCheck
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import SAME, WIDER, Change, Rewriting, Walk
from schemalint.findings import Fault, Path, Severity
from schemalint.schema.document import Document
from schemalint.schema.keywords import CONSTRAINTS, DEFINITIONS, IDENTIFIERS, REFERENCES, nodes, words
from schemalint.schema.merging import conjuncts, merge, merged_wording
from schemalint.schema.places import derived
from schemalint.schema.pointers import reach
from schemalint.schema.values import Object, show
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

_NOT_SIBLINGS = DEFINITIONS | IDENTIFIERS | words("$ref ref $schema")


def flattened(node: Object, walk: Rewriting, remedy: str = "Inlined.") -> Change:
    """A node merged with what its `$ref` and `allOf` add."""
    if len(node) == 1 and "$ref" in node:
        return Change(SAME, remedy, walk.document.definitions[node["$ref"]], followed=(node["$ref"],))
    parts, followed = conjuncts(derived(node, walk.source), walk.document.definitions)
    merged, is_exact = merge(parts)
    return Change(SAME if is_exact else WIDER, remedy, merged, followed=followed)


class UnsupportedReference(KeywordCheck):
    """The target does not follow `$ref`.

    Where it is dropped, a nested pydantic model reaches the model as `{}`: a parameter with no
    shape at all. `transform` writes each definition out where it is used, merged with the keywords
    beside the reference. Recursion is unrolled `max_unroll` times and inlining stops at
    `max_bytes` and `max_nodes`; deeper values stay possible.
    """

    name = "unsupported-reference"
    has_safe_fix = True
    keywords = REFERENCES

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        return PREREQUISITE if rewriting else None

    def find(self, node: Object, walk: Walk) -> Fact | None:
        fact = super().find(node, walk)
        return None if fact is PREREQUISITE and not walk.inlines and self.site.position != "root" else fact

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        return "error", f"the model never sees the shape that {show(node[self.keyword], 80)} gives this value"

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        return flattened(node, walk)

    def safe_fix(self, found: Fact, walk: Rewriting) -> Object | None:
        node, document = walk.source, walk.document
        path = definition_path(node, document)
        if path is None or CONSTRAINTS & node.keys() != {"$ref"} or "nullable" in node:
            return None
        written = reach(document.written, path)[1]
        own = {keyword: value for keyword, value in node.items() if keyword != "$ref"}
        clashes = {keyword for keyword in own if written.get(keyword, own[keyword]) != own[keyword]}
        has_ids = document.conversion.embeds_ids or any(not IDENTIFIERS.isdisjoint(each) for each in nodes(written))
        if clashes - {"description"} or has_ids:
            return None
        return dict(written | merged_wording([own, {keyword: written[keyword] for keyword in clashes}]))


def definition_path(node: Object, document: Document) -> Path | None:
    """Where the definition that a written node refers to stands, unless it is recursive."""
    reference = document.canonical(node).get("$ref")
    if reference is None or reference in document.recursive:
        return None
    return document.places.path_of(document.definitions[reference])


class ReferenceForm(Check):
    """The target follows only some forms of `$ref`, usually those into the root's `$defs`.

    `transform` moves whatever a reference points to into `$defs` and points to it there.
    """

    name = "reference-form"
    runs = "written"
    fact_keys = FactKeys("pattern note", "spelling")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("$ref")

    def find(self, node: Object, walk: Walk) -> bool:
        return not re.fullmatch(self.fact.options["pattern"], node["$ref"])

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        problem = f"The reference {show(node['$ref'], 80)} cannot be followed: {self.fact.options['note']}"
        yield self.fault("$ref", problem, harm="error")


class Recursion(Check):
    """A definition refers back to itself, and the target does not allow that.

    `transform` unrolls it `max_unroll` times. Below that the value is left free, as JSON text where
    the target needs that, so calls of any depth stay possible.
    """

    name = "recursion"
    fact_keys = FactKeys(optional="endless")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("$ref")

    def find(self, node: Object, walk: Walk) -> str | None:
        refused = walk.document.endless if self.fact.get("endless") else walk.document.recursive
        reference: str | None = walk.document.canonical(node).get("$ref")
        return reference if reference in refused else None

    def describe(self, node: Object, found: str, document: Document) -> Iterable[Fault]:
        way = " with no way to end" if self.fact.get("endless") else ""
        yield self.fault("$ref", f"{found.rpartition('/')[2]} is recursive{way}.")

    def fix(self, node: Object, found: str, walk: Rewriting) -> Change:
        return flattened(node, walk, "Unrolled.")


class ReferenceSiblings(Check):
    """The target refuses or ignores keywords beside `$ref`.

    `transform` merges constraints with the definition. For a description alone, it wraps the
    reference in a one-branch `anyOf`, so the definition is still shared.
    """

    name = "reference-siblings"
    fact_keys = FactKeys(optional="keywords only shared")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("$ref", "ref") and len(site.keywords) > 1

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        return PREREQUISITE if rewriting and target.is_rigid else None

    def find(self, node: Object, walk: Walk) -> list[str]:
        if "$ref" not in walk.document.canonical(node):
            return []
        found = [keyword for keyword in refused_siblings(self.fact, node) if keyword not in _NOT_SIBLINGS]
        if self.fact.get("shared"):
            definition = walk.document.definitions[walk.document.canonical(node)["$ref"]]
            found += shared_keywords(node, [definition], found)
        return found

    def describe(self, node: Object, found: list[str], document: Document) -> Iterable[Fault]:
        for keyword in found:
            yield self.fault(keyword, f"`{keyword}` stands beside `$ref`.")

    def fix(self, node: Object, found: list[str], walk: Rewriting) -> Change:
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
