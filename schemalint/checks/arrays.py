"""Arrays without `items`, and tuples."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemalint.checks.base import RESHAPED, SAME, WIDER, Change, Check, KeywordCheck
from schemalint.checks.json_text import wording_of
from schemalint.checks.keyword import REMOVED
from schemalint.engine.codecs import Codec, Mistakes
from schemalint.findings import Fault, Path, Severity
from schemalint.schema.keywords import accepts_anything, is_inert, words
from schemalint.schema.merging import settle_unevaluated
from schemalint.schema.values import Json, Object, Schema, identity
from schemalint.targets.facts import Fact, Site

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk

_REST = "further_items"


class NamedItems(Codec):
    """A tuple travels as an object with one property for each position."""

    def __init__(self, names: list[str], has_rest: bool) -> None:
        self.names = names
        self.has_rest = has_rest

    def encode(self, value: Json) -> Json:
        if not isinstance(value, list):
            return value
        named, rest = dict(zip(self.names, value, strict=False)), value[len(self.names) :]
        return named if not rest else named | {_REST: rest} if self.has_rest else value

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if not isinstance(value, dict):
            return value
        rest = value.get(_REST, [])
        items = [value[name] for name in self.names if name in value]
        needed = self.names if rest else self.names[: len(items)]
        mistakes += [
            ((*path, name), "is required, since a later item is given") for name in needed if name not in value
        ]
        mistakes += [((*path, name), "is not a known key") for name in value if name not in (*self.names, _REST)]
        if not isinstance(rest, list):
            mistakes.append(((*path, _REST), "must be an array"))
            return items
        return items + rest

    def locate(self, value: Json, path: Path) -> Path:
        if not path or not isinstance(path[0], int):
            return path
        beyond = path[0] - len(self.names)
        return (self.names[path[0]], *path[1:]) if beyond < 0 else (_REST, beyond, *path[1:])


class UnsupportedTuple(KeywordCheck):
    """The target does not take `prefixItems`.

    Where all positions are alike, `transform` writes `items`. Otherwise a strict target gets an
    object with `item_1`, `item_2` and so on, which `restore` turns back into an array; any other
    gets a union under `items` and the order in the description.
    """

    name = "unsupported-tuple"
    keywords = words("prefixItems")

    def harm(self, node: Object, walk: Walk) -> tuple[Severity, str | None]:
        return "error", "the model cannot see what the items are"

    def fix(self, node: Object, found: Fact, walk: Rewrite) -> Change:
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
            walk.hint(node, "prefixItems")
        del node["prefixItems"]
        if len(kinds) < 2:
            return Change(SAME, "Rewritten as `items`.", node | {"items": kinds[0] if kinds else False})
        node["items"] = {} if any(map(accepts_anything, kinds)) else {"anyOf": kinds}
        return Change(WIDER, "Rewritten as a union under `items`; `restore` still enforces the order.", node)


def _as_object(node: Object, positions: list[Schema], rest: Schema, walk: Rewrite) -> Change:
    names = [f"item_{number}" for number in range(1, len(positions) + 1)]
    least = int(node.get("minItems", 0))
    properties = dict(zip(names, positions, strict=True))
    if rest is not False:
        properties[_REST] = {"type": "array", "items": rest}
    out = {"type": "object", **wording_of(node, walk), "properties": properties, "required": names[:least]}
    walk.say(out, "the items of an array, in order")
    lost = [
        k
        for k in ("uniqueItems", "contains", "minItems", "maxItems")
        if k in node and (k[0] != "m" or rest is not False)
    ]
    for keyword in lost:
        walk.hint(out, keyword, node)
    is_exact = least == len(names) and not lost and walk.target.closes_objects
    remedy = "Sent as an object with a property for each position, which `restore` turns back."
    return Change(RESHAPED | (SAME if is_exact else WIDER), remedy, out, NamedItems(names, rest is not False))


class MissingItems(Check):
    """The target needs `items` on every array.

    `transform` adds a schema that accepts any item, so no valid call is lost.
    """

    name = "missing-items"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return "array" in site.types and not site.has("items")

    def describe(self, node: Object, found: bool, walk: Walk) -> Iterable[Fault]:
        return self.fault("items", "This array has no `items`.", ())

    def fix(self, node: Object, found: bool, walk: Rewrite) -> Change:
        if "unevaluatedItems" in node:
            settled, is_exact = settle_unevaluated(node)
            return Change(SAME if is_exact else WIDER, "Rewritten from `unevaluatedItems`.", settled)
        return Change(SAME, "Added `items` that accepts anything.", node | {"items": {}})
