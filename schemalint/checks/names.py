"""Property names that a target refuses."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemalint.checks.base import RESHAPED, WIDER, Change, Check
from schemalint.checks.keyword import strip
from schemalint.engine.codecs import Codec, Mistakes
from schemalint.findings import Fault, Path
from schemalint.schema.keywords import IN_PLACE
from schemalint.schema.values import Json, Object, show, unused_name
from schemalint.targets.facts import Fact, Site
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk


def is_legal(name: str, fact: Fact) -> bool:
    pattern = fact.get("pattern")
    return name not in fact.get("reserved", ()) and (not pattern or re.fullmatch(pattern, name) is not None)


def legal_spelling(name: str, facts: list[Fact]) -> str:
    """The nearest name that every fact allows, made of letters, digits and underscores."""
    import unicodedata

    unaccented = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    plain = re.sub(r"[^A-Za-z0-9_]+", "_", unaccented)
    plain = (plain.strip("_") or "name")[:64]
    return next((each for each in (plain, f"_{plain}"[:64]) if all(is_legal(each, f) for f in facts)), plain)


class Renamed(Codec):
    """Swaps each name with its stand-in, so that no undeclared key can collide with one."""

    def __init__(self, stand_ins: dict[str, str]) -> None:
        self.stand_ins = stand_ins
        self.swaps = stand_ins | {new: old for old, new in stand_ins.items()}

    def encode(self, value: Json) -> Json:
        return {self.swaps.get(key, key): item for key, item in value.items()} if isinstance(value, dict) else value

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        return self.encode(value)

    def locate(self, value: Json, path: Path) -> Path:
        return (self.swaps.get(path[0], path[0]), *path[1:]) if path and isinstance(path[0], str) else path

    def touches(self) -> list[str]:
        return list(self.stand_ins)


class PropertyName(Check):
    """The target refuses a property's name, for its characters, its length or a reserved word.

    `transform` renames the property without colliding with another, and `restore` renames it back.
    """

    name = "property-name"

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        super().__init__(target, site, fact)
        self._reserved = frozenset(fact.get("reserved", ()))
        self._matches = re.compile(fact.get("pattern", r"(?s).*")).fullmatch

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("properties")

    def find(self, node: Object, walk: Walk) -> list[str] | None:
        properties = node.get("properties", ())
        if all(map(self._matches, properties)) and not (self._reserved and self._reserved & set(properties)):
            return None
        return [name for name in properties if not is_legal(name, self.fact)]

    def describe(self, node: Object, found: list[str], walk: Walk) -> Iterable[Fault]:
        for name in found:
            why = "is reserved" if name in self._reserved else f"does not match {self.fact.get('pattern')}"
            yield from self.fault("properties", f"The name {show(name)} {why}.", ("properties", name), "error")

    def fix(self, node: Object, found: list[str], walk: Rewrite) -> Change:
        if not walk.options.reshape:
            return self.stuck()
        walk.read()
        facts = self.target.at(self.name, self.site)
        taken = {*node["properties"], *node.get("required", ())}
        stand_ins = {}
        for name in node["properties"]:
            if not all(is_legal(name, fact) for fact in facts):
                stand_ins[name] = unused_name(legal_spelling(name, facts), taken, 64)
                taken.add(stand_ins[name])
        codec = Renamed(stand_ins)
        blind = [
            k for k in node if k in IN_PLACE or k in ("patternProperties", "propertyNames", "unevaluatedProperties")
        ]
        for keyword in blind:
            if keyword in node:
                strip(keyword, node, walk)
        if "patternProperties" in blind:
            node.pop("additionalProperties", None)
        node["properties"] = codec.encode(node["properties"])
        for keyword in ("required", "propertyOrdering"):
            if isinstance(node.get(keyword), list):
                node[keyword] = [stand_ins.get(name, name) for name in node[keyword]]
        if "dependentRequired" in node:
            needs = codec.encode(node["dependentRequired"])
            node["dependentRequired"] = {k: [codec.swaps.get(name, name) for name in v] for k, v in needs.items()}
        remedy = f"Renamed ({', '.join(f'{old} to {new}' for old, new in stand_ins.items())}); `restore` renames back."
        return Change(RESHAPED | WIDER * bool(blind), remedy, node, codec)
