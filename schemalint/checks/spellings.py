"""Spellings from older drafts and from OpenAPI. The rewrite is the upgrade in `schema.drafts`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemalint.checks.base import Check
from schemalint.findings import Fault
from schemalint.schema import drafts
from schemalint.schema.values import Object
from schemalint.targets.facts import Site
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from schemalint.engine.walk import Walk


class OlderSpelling(Check):
    """A tuple is written as a list under `items`, or an exclusive bound as a boolean.

    Both were valid in older drafts, and targets that validate against a newer one refuse them.
    `transform` writes `prefixItems` and a numeric bound, which accept the same values.
    """

    name = "older-spelling"

    @classmethod
    def planned(cls, target: Target, site: Site, rewriting: bool) -> Iterable[OlderSpelling]:
        is_watched = not rewriting and site.has("items", *drafts.EXCLUSIVE)
        return super().planned(target, site, rewriting) if is_watched else ()

    def find(self, node: Object, walk: Walk) -> list[str]:
        if walk.document is None:
            return []  # an older spelling makes any walk read the whole schema
        found = [k for k in self.fact.options["keywords"] if drafts.is_older_spelling(k, node.get(k))]
        if found and self.fact.get("unless_declared") and (draft := walk.document.declared_draft):
            return [keyword for keyword in found if not drafts.allows_older_spelling(keyword, draft)]
        return found

    def describe(self, node: Object, found: list[str], walk: Walk) -> Iterable[Fault]:
        for keyword in found:
            now = "`prefixItems`" if keyword == "items" else "a number"
            yield from self.fault(keyword, f"`{keyword}` is spelt as in an older draft; 2020-12 uses {now}.")
