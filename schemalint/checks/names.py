"""Property names that a target refuses."""

import re
from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.hints import strip
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import INEXACT, RESHAPED, WIDER, Change, Rewriting, Walk
from schemalint.codecs.objects import Renamed
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.keywords import IN_PLACE
from schemalint.schema.places import derived
from schemalint.schema.prose import add_hint
from schemalint.schema.values import Object, Schema, show, unused_name
from schemalint.targets.facts import Fact, Site
from schemalint.targets.target import Target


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


def trace_of(name: str, stand_in: str) -> str | None:
    """What a model must be told if a stand-in lacks more of a name than its punctuation."""
    is_legible = re.sub(r"[-_./: ]", "", name) in stand_in.replace("_", "")
    return None if is_legible else f"originally named {show(name, 200)}"


def _traced(name: str, schema: Schema, stand_ins: dict[str, str]) -> Schema:
    if schema is False or name not in stand_ins or not (trace := trace_of(name, stand_ins[name])):
        return schema
    described = {} if schema is True else derived(schema, schema)
    add_hint(described, trace)
    return described


class PropertyName(Check):
    """The target refuses a property's name, for its characters, its length or a reserved word.

    `transform` renames the property without colliding with another, and `restore` renames it back.
    Where letters are lost, as in a non-Latin name, the description gives the original.
    """

    name = "property-name"
    fact_keys = FactKeys(optional="pattern reserved")

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        super().__init__(target, site, fact)
        self._reserved = frozenset(fact.get("reserved", ()))
        self._matches = re.compile(fact.get("pattern", r"(?s).*")).fullmatch

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("properties")

    def find(self, node: Object, walk: Walk) -> list[str] | None:
        properties = node.get("properties", ())
        for name in properties:
            if name in self._reserved or not self._matches(name):
                return [name for name in properties if not is_legal(name, self.fact)]
        return None

    def describe(self, node: Object, found: list[str], document: Document) -> Iterable[Fault]:
        for name in found:
            why = "is reserved" if name in self._reserved else f"does not match {self.fact.get('pattern')}"
            yield self.fault("properties", f"The name {show(name)} {why}.", ("properties", name), "error")

    def fix(self, node: Object, found: list[str], walk: Rewriting) -> Change:
        if not walk.options.reshape:
            return self.stuck()
        facts = self.target.at(self.name, self.site)
        taken = {*node["properties"], *node.get("required", ())}
        stand_ins = {}
        for name in node["properties"]:
            if not all(is_legal(name, fact) for fact in facts):
                stand_ins[name] = unused_name(legal_spelling(name, facts), taken, 64)
                taken.add(stand_ins[name])
        codec = Renamed(stand_ins, taken - {*stand_ins.values()})
        blind = [
            k for k in node if k in IN_PLACE or k in ("patternProperties", "propertyNames", "unevaluatedProperties")
        ]
        for keyword in blind:
            if keyword in node:
                strip(keyword, node, walk)
        if "patternProperties" in blind:
            node.pop("additionalProperties", None)
        node["properties"] = {codec.sent_name(n): _traced(n, s, stand_ins) for n, s in node["properties"].items()}
        for keyword in ("required", "propertyOrdering"):
            if isinstance(node.get(keyword), list):
                node[keyword] = [stand_ins.get(name, name) for name in node[keyword]]
        if "dependentRequired" in node:
            needs = codec.encode(node["dependentRequired"])
            node["dependentRequired"] = {k: list(map(codec.sent_name, v)) for k, v in needs.items()}
        remedy = f"Renamed ({', '.join(f'{old} to {new}' for old, new in stand_ins.items())}); `restore` renames back."
        # An open object takes any value under an original name, and `restore` reads that as the property.
        looseness = WIDER if blind else 0 if node.get("additionalProperties") is False else INEXACT
        return Change(RESHAPED | looseness, remedy, node, codec)
