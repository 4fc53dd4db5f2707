"""Spellings from older drafts and from OpenAPI. The rewrite is the upgrade in `schema.drafts`."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.rule import FactKeys, Rule
from schemalint.checks.walk import SAME, Change, Rewriting, Walk
from schemalint.findings import Fault
from schemalint.schema import drafts
from schemalint.schema.document import Document
from schemalint.schema.places import derived
from schemalint.schema.values import Object
from schemalint.targets.facts import Site


class OlderSpelling(Check):
    """A tuple is written as a list under `items`, or an exclusive bound as a boolean.

    Both were valid in older drafts, and targets that validate against a newer one refuse them.
    `transform` writes `prefixItems` and a numeric bound, which accept the same values.
    """

    name = "older-spelling"
    runs = "written"
    fact_keys = FactKeys("keywords", "unless_declared")
    has_safe_fix = True

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("items", *drafts.EXCLUSIVE)

    def find(self, node: Object, walk: Walk) -> list[str]:
        found = [k for k in self.fact.options["keywords"] if drafts.is_older_spelling(k, node.get(k))]
        if found and self.fact.get("unless_declared") and (draft := walk.document.reader.draft):
            return [keyword for keyword in found if not drafts.allows_older_spelling(keyword, draft)]
        return found

    def describe(self, node: Object, found: list[str], document: Document) -> Iterable[Fault]:
        for keyword in found:
            now = "`prefixItems`" if keyword == "items" else "a number"
            yield self.fault(keyword, f"`{keyword}` is spelt as in an older draft; 2020-12 uses {now}.")

    def safe_fix(self, found: list[str], walk: Rewriting) -> Object | None:
        if walk.document.reader.draft or "nullable" in walk.source:
            return None
        upgraded = derived(walk.source, walk.source)
        drafts.upgrade(upgraded, drafts.LATEST)
        return dict(upgraded)


class Respelt(Rule):
    """Something from an older draft or from OpenAPI was respelt for 2020-12."""

    name = "respelt"
    runs = "rewrite"
    OTHER_DRAFT = (
        Fault(name, "note", "rewritten", "$schema", "`$schema` names another draft.", ("$schema",)),
        Change(SAME, "Removed: the rewritten schema is 2020-12."),
    )

    @classmethod
    def report(cls, node: Object, keyword: str, remedy: str) -> tuple[Object, Fault, Change]:
        message = f"`{keyword}` does not carry over to the rewritten 2020-12 schema as written."
        return node, cls.rewritten(keyword, message, (keyword,)), Change(SAME, remedy)
