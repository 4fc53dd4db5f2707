"""Compiles a target, for each combination of type and keywords that occurs, into what to do there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from schemalint.checks.base import Check
from schemalint.checks.keyword import UnsupportedKeyword
from schemalint.checks.order import CHECKS
from schemalint.checks.types import BooleanSchema
from schemalint.engine.walk import Unread
from schemalint.schema.drafts import DRAFT_DEPENDENT, draft_named
from schemalint.schema.keywords import (
    COUNT,
    DATA,
    DEFINITIONS,
    FLAG,
    HOLDS_SCHEMAS,
    IDENTIFIERS,
    IN_PLACE,
    NUMBER,
    SHAPES,
    TEXT,
)
from schemalint.schema.spelling import nearest_keyword
from schemalint.schema.values import Json, Object
from schemalint.targets.facts import PREREQUISITE, Position, Site
from schemalint.targets.target import Target

_MAX_PLANS = 5000
_NEEDS_DOCUMENT = (
    (IN_PLACE - {"anyOf"}) | (DRAFT_DEPENDENT - {"const"}) | IDENTIFIERS | DEFINITIONS | {"ref", "id", "discriminator"}
)
DEPENDENTS = ("not", "if", "oneOf", "maxContains", "unevaluatedItems", "unevaluatedProperties")
"""Keywords that can become stricter when a subschema becomes wider."""
_USUAL_TYPES: dict[str, type] = {
    "properties": dict,
    "items": dict,
    "additionalProperties": bool,
    "default": str,
}
_RARELY_FIRES = ("undeclared-required", "enum-value")
"""These ask for the whole schema themselves when they do."""
_CHILD_POSITIONS: dict[str, Position] = {
    "properties": "property",
    "items": "item",
    "prefixItems": "item",
    "anyOf": "branch",
    "oneOf": "branch",
    **dict.fromkeys(DEFINITIONS, "definition"),
}


class Plan:
    __slots__ = (
        "checks",
        "children",
        "data",
        "discarding_checks",
        "discards",
        "has_dependents",
        "has_enum",
        "has_required",
        "is_plain",
        "late_checks",
        "only_discards",
        "other_children",
        "property_plans",
        "shapes",
        "site",
        "texts",
    )

    def __init__(self, target: Target, site: Site, rewriting: bool, kinds: Sequence[type[Check]]) -> None:
        self.site = site
        checks = [check for each in kinds for check in each.planned(target, site, rewriting)]
        discarding = [c for c in checks if rewriting and isinstance(c, UnsupportedKeyword) and c.only_discards]
        self.discarding_checks: tuple[Check, ...] = tuple(discarding)
        self.discards = tuple(check.keyword for check in discarding)
        self.late_checks = tuple(check for check in checks if rewriting and check.is_late)
        self.checks = tuple(check for check in checks if check not in discarding and check not in self.late_checks)

        shapes = {keyword: SHAPES.get(keyword, DATA) for keyword in site.keywords if keyword != "type"}
        self.texts = tuple(keyword for keyword, shape in shapes.items() if shape is TEXT)
        self.shapes: tuple[tuple[str, type | None, Callable[[Json], bool]], ...] = tuple(
            (keyword, _USUAL_TYPES.get(keyword), shape.fits) for keyword, shape in shapes.items() if shape is not TEXT
        )
        """What a node must pass to be understood without the whole schema: be of the usual type, or fit."""
        doubtful = [keyword for keyword in site.keywords if keyword in _NEEDS_DOCUMENT or nearest_keyword(keyword)]
        # Only the whole schema can tell whether a prerequisite is needed, that is, whether anything is.
        if doubtful or any(check.fact is PREREQUISITE and check.name not in _RARELY_FIRES for check in checks):
            self.shapes = ((site.keywords[0], None, _never),)
        elif site.position == "root" and site.has("$schema"):
            self.shapes += (("$schema", None, _knows_const),)

        self.children = tuple(
            (keyword, plans_for(target, _child_position(target, site.position, keyword), rewriting))
            for keyword in site.keywords
            if keyword in HOLDS_SCHEMAS or keyword == "$ref"
        )
        self.property_plans = dict(self.children).get("properties")
        self.other_children = tuple(child for child in self.children if child[0] != "properties")
        self.has_required = site.has("required")
        self.data = tuple(
            keyword
            for keyword in site.keywords
            if shapes.get(keyword, DATA if site.kind == "list" else TEXT) not in (TEXT, FLAG, NUMBER, COUNT)
            and keyword not in HOLDS_SCHEMAS | {"pattern", "required"}
        )
        """Keywords whose values the output must not share with the input."""
        self.has_enum = site.has("enum")
        self.has_dependents = site.has(*DEPENDENTS)
        self.only_discards = not (self.children or self.data or self.has_required or self.checks or self.late_checks)
        self.is_plain = self.only_discards and not (self.shapes or self.discards)


class Plans:
    """The plans for one position."""

    __slots__ = ("_kinds", "_rewriting", "_target", "boolean_checks", "compiled", "position")

    def __init__(self, target: Target, position: Position, rewriting: bool) -> None:
        self._target = target
        self._rewriting = rewriting
        self._kinds = [kind for kind in CHECKS if kind.concerns(target, rewriting)]
        self.position = position
        self.compiled: dict[tuple[str, ...], dict[Any, Plan]] = {}
        """By a node's keywords, then by its type."""
        self.boolean_checks: dict[bool, list[Check]] = {
            value: list(BooleanSchema.planned(target, Site(position, str(value).lower(), (), ()), rewriting))
            for value in (True, False)
        }

    def compile(self, node: Object) -> Plan:
        keywords, kind = tuple(node), node.get("type")
        if not all(type(keyword) is str for keyword in keywords) or ("type" in node and not SHAPES["type"].fits(kind)):
            raise Unread
        if len(self.compiled) > _MAX_PLANS:
            self.compiled.clear()
        by_type, key = self.compiled.setdefault(keywords, {}), tuple(kind) if type(kind) is list else kind
        if key not in by_type:
            by_type[key] = Plan(self._target, _site(self.position, kind, keywords), self._rewriting, self._kinds)
        return by_type[key]


@lru_cache(maxsize=64)
def _knows_const(address: str) -> bool:
    return draft_named(address) != 4


def _never(_: Json) -> bool:
    return False


def plans_for(target: Target, position: Position, rewriting: bool) -> Plans:
    key = (position, rewriting)
    if key not in target.plans:
        target.plans[key] = Plans(target, position, rewriting)
    plans: Plans = target.plans[key]
    return plans


def _site(position: Position, kind: Json, keywords: tuple[str, ...]) -> Site:
    if isinstance(kind, list):
        return Site(position, "list", tuple(kind), keywords)
    if kind:
        return Site(position, kind, (kind,), keywords)
    label = "anyOf" if "anyOf" in keywords else "$ref" if {"$ref", "ref"} & {*keywords} else "untyped"
    return Site(position, label, (), keywords)


def _child_position(target: Target, parent: Position, keyword: str) -> Position:
    # Of several targets at once, the others still look inside.
    is_passed_on = "+" not in target.name and any(fact.covers(keyword) for fact in target.all("kept-whole"))
    if parent == "opaque" or is_passed_on:
        return "opaque"
    return _CHILD_POSITIONS.get(keyword, "part" if keyword in IN_PLACE else "other")
