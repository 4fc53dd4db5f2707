"""`true` and `false` as schemas. Only its parent can do without a `false`."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.hints import say
from schemalint.checks.walk import SAME, WIDER, Change, Report, Rewriting
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.values import MAX_NODES, Object
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target


class BooleanSchema(Check):
    """The target does not take `true` or `false` as a schema.

    `transform` writes `{}` for `true`. It removes a property or a branch that is `false`, and ends
    an array where its items are.
    """

    name = "boolean-schema"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.kind in ("true", "false")

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        return PREREQUISITE if rewriting and target.is_rigid and site.position == "property" else None

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        yield self.fault(None, f"This schema is the boolean `{self.site.kind}`.")

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        if self.site.kind == "true":
            return Change(SAME, "Rewritten as `{}`.", {})
        return Change(SAME, "Removed, with what it describes.")


def without_items(node: Object) -> Object:
    length = min(len(node.get("prefixItems", ())), node.get("maxItems", MAX_NODES))
    return node | {"items": {}, "maxItems": length}


def free_positions(node: Object) -> Report:
    node["prefixItems"] = [item or {} for item in node["prefixItems"]]
    return BooleanSchema.rewritten("prefixItems", "A position allows no item."), Change(WIDER, "Left free.")


def without_properties(names: list[str], walk: Rewriting) -> tuple[Object, list[Report]]:
    """`walk.source` without some properties, which no value satisfies."""
    properties, required = walk.source["properties"], walk.source.get("required", ())
    node = walk.source | {"properties": {name: each for name, each in properties.items() if name not in names}}
    reports = []
    for name in names:
        is_loss = name in required or node.get("additionalProperties") is not False or "patternProperties" in node
        if is_loss:
            fault = BooleanSchema.rewritten(None, f"No value is valid for {name}.", ("properties", name))
            reports.append((fault, Change(WIDER, "Removed.")))
        about = properties[name].get("description", "").strip() if isinstance(properties[name], dict) else ""
        if about or is_loss:
            say(node, f"never give {name} ({about})" if about else f"never give {name}", walk)
    if required:
        node["required"] = [name for name in required if name not in names]
    return node, reports
