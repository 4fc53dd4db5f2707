"""Arrays without `items`, and tuples."""

from collections.abc import Iterable

from schemalint.checks.base import Check, KeywordCheck
from schemalint.checks.hints import REMOVED, hint, say, wording_of
from schemalint.checks.walk import RESHAPED, SAME, WIDER, Change, Rewriting
from schemalint.codecs.values import FURTHER_ITEMS, NamedItems
from schemalint.findings import Fault, Severity
from schemalint.schema.document import Document
from schemalint.schema.keywords import accepts_anything, is_inert, words
from schemalint.schema.merging import settle_unevaluated
from schemalint.schema.values import Object, Schema, identity
from schemalint.targets.facts import Fact, Site


class UnsupportedTuple(KeywordCheck):
    """The target does not take `prefixItems`.

    Where all positions are alike, `transform` writes `items`. Otherwise a strict target gets an
    object with `item_1`, `item_2` and so on, which `restore` turns back into an array; any other
    gets a union under `items` and the order in the description.
    """

    name = "unsupported-tuple"
    keywords = words("prefixItems")

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        return "error", "the model cannot see what the items are"

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        if is_inert("prefixItems", node):
            del node["prefixItems"]
            return Change(SAME, REMOVED.remedy, node)
        positions: list[Schema] = node["prefixItems"]
        rest: Schema = node.get("items", True)
        most = int(node.get("maxItems", len(positions) + 1))
        if any(each is False for each in positions):
            most = min(most, [each is False for each in positions].index(True))
        if most <= len(positions) or rest is False:
            positions, rest = positions[:most], False
            node["maxItems"] = len(positions)
        kinds = list({identity(each): each for each in [*positions, rest] if each is not False}.values())
        if len(kinds) > 1 and walk.options.reshape and self.target.is_rigid and self.site.kind == "array":
            return _as_object(node, positions, rest, walk)
        if len(kinds) > 1:
            hint(node, "prefixItems", walk)
        del node["prefixItems"]
        if len(kinds) < 2:
            return Change(SAME, "Rewritten as `items`.", node | {"items": kinds[0] if kinds else False})
        node["items"] = {} if any(map(accepts_anything, kinds)) else {"anyOf": kinds}
        return Change(WIDER, "Rewritten as a union under `items`; `restore` still enforces the order.", node)


def _as_object(node: Object, positions: list[Schema], rest: Schema, walk: Rewriting) -> Change:
    names = [f"item_{number}" for number in range(1, len(positions) + 1)]
    least = int(node.get("minItems", 0))
    properties = dict(zip(names, positions, strict=True))
    if rest is not False:
        properties[FURTHER_ITEMS] = {"type": "array", "items": rest}
    out = {"type": "object", **wording_of(node, walk), "properties": properties, "required": names[:least]}
    say(out, "the items of an array, in order", walk)
    lengths = () if rest is False else ("minItems", "maxItems")
    lost = [keyword for keyword in ("uniqueItems", "contains", *lengths) if keyword in node]
    for keyword in lost:
        hint(out, keyword, walk, node)
    is_exact = least == len(names) and not lost and walk.target.closes_objects
    remedy = "Sent as an object with a property for each position, which `restore` turns back."
    return Change(RESHAPED | (SAME if is_exact else WIDER), remedy, out, NamedItems(names, rest is not False))


class MissingItems(Check):
    """The target needs `items` on every array.

    `transform` adds a schema that accepts any item, so no valid call is lost.
    """

    name = "missing-items"
    has_safe_fix = True

    @classmethod
    def watches(cls, site: Site) -> bool:
        return "array" in site.types and not site.has("items")

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        yield self.fault("items", "This array has no `items`.", ())

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        if "unevaluatedItems" in node:
            settled, is_exact = settle_unevaluated(node)
            return Change(SAME if is_exact else WIDER, "Rewritten from `unevaluatedItems`.", settled)
        return Change(SAME, "Added `items` that accepts anything.", node | {"items": {}})
