"""A limit on what all the arrays of a schema may hold together."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.hints import strip
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import Change, Rewriting, Walk
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.values import Object
from schemalint.targets.facts import Site


class ItemBudget(Check):
    """The `maxItems` values of a schema add up to more than the target takes.

    `transform` moves those above an equal share into the description, and `restore` still enforces them.
    """

    name = "item-budget"
    fact_keys = FactKeys("limit")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("maxItems")

    def find(self, node: Object, walk: Walk) -> bool:
        limit, bounds = self.fact.options["limit"], walk.document.max_items
        return bool(bounds.total > limit and node.get("maxItems", 0) * bounds.arrays > limit)

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        total, limit = document.max_items.total, self.fact.options["limit"]
        yield self.fault("maxItems", f"The schema's `maxItems` add up to {total:,}; the limit is about {limit:,}.")

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        return strip("maxItems", node, walk)
