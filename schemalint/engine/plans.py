"""Compiles a target, for each combination of type and keywords that occurs, into what to do there."""

from __future__ import annotations

from typing import Any

from schemalint.checks.base import Check
from schemalint.checks.keyword import UnsupportedKeyword
from schemalint.checks.order import CHECKS
from schemalint.checks.types import BooleanSchema
from schemalint.schema.drafts import DRAFT_DEPENDENT
from schemalint.schema.keywords import (
    DATA,
    DEFINITIONS,
    FLAG,
    HOLDS_SCHEMAS,
    IDENTIFIERS,
    IN_PLACE,
    NUMBER,
    COUNT,
    SHAPES,
    TEXT,
)
from schemalint.schema.spelling import nearest_keyword
from schemalint.schema.values import Json, Object
from schemalint.targets.facts import Position, Site
from schemalint.targets.target import Target

_MAX_PLANS = 5000
_NEEDS_DOCUMENT = (IN_PLACE - {"anyOf"}) | DRAFT_DEPENDENT | IDENTIFIERS | DEFINITIONS | {"ref", "id", "discriminator"}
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
        "discards",
        "is_plain",
        "late_checks",
        "needs_document",
        "shapes",
        "site",
        "texts",
    )

    def __init__(self, target: Target, position: Position, rewriting: bool, kind: Json, keywords: Any) -> None:
        kind = list(kind) if type(kind) is tuple else kind
        is_readable = all(type(k) is str for k in keywords) and ("type" not in keywords or SHAPES["type"].fits(kind))
        if not is_readable:
            kind, keywords = None, ()
        self.site = _site(position, kind, keywords)
        self.needs_document = not is_readable or any(
            keyword in _NEEDS_DOCUMENT or nearest_keyword(keyword) for keyword in keywords
        )
        """Whether the node cannot be understood on its own, or may be malformed."""
        self.needs_document |= position == "root" and kind != "object"

        shapes = {keyword: SHAPES.get(keyword, DATA) for keyword in keywords if keyword != "type"}
        self.texts = tuple(keyword for keyword, shape in shapes.items() if shape is TEXT)
        self.shapes = tuple((keyword, shape.fits) for keyword, shape in shapes.items() if shape is not TEXT)

        checks = [check for each in CHECKS for check in each.planned(target, self.site, rewriting)]
        discarding = [c for c in checks if rewriting and isinstance(c, UnsupportedKeyword) and c.only_discards]
        self.discards = tuple((check.keyword, check) for check in discarding if isinstance(check, UnsupportedKeyword))
        self.late_checks = tuple(check for check in checks if rewriting and check.is_late)
        self.checks = tuple(check for check in checks if check not in discarding and check not in self.late_checks)

        self.children = tuple(
            (keyword, plans_for(target, _child_position(target, position, keyword), rewriting))
            for keyword in keywords
            if keyword in HOLDS_SCHEMAS or keyword == "$ref"
        )
        self.data = tuple(
            keyword
            for keyword, shape in shapes.items()
            if keyword not in HOLDS_SCHEMAS and keyword != "pattern" and shape not in (TEXT, FLAG, NUMBER, COUNT)
        ) + ("type",) * isinstance(kind, list)
        """Keywords whose values may be containers, which the output must not share."""
        self.is_plain = not (self.needs_document or self.shapes or self.data or self.checks or self.late_checks)


class Plans(dict[tuple[Any, ...], Plan]):
    """The plans for one position, keyed by a node's type followed by its keywords."""

    def __init__(self, target: Target, position: Position, rewriting: bool) -> None:
        self.target = target
        self.position = position
        self.rewriting = rewriting
        self.boolean_checks: dict[bool, list[Check]] = {
            value: list(BooleanSchema.planned(target, Site(position, str(value).lower(), (), ()), rewriting))
            for value in (True, False)
        }

    def __missing__(self, key: tuple[Any, ...]) -> Plan:
        if len(self) > _MAX_PLANS:
            self.clear()
        plan = self[key] = Plan(self.target, self.position, self.rewriting, key[0], key[1:])
        return plan

    def for_unhashable_type(self, node: Object) -> Plan:
        kind = node["type"]
        return self[(tuple(kind) if type(kind) is list and SHAPES["type"].fits(kind) else False, *node)]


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
    passed_on = target.all("kept-whole")
    is_opaque = passed_on and any(fact.covers(keyword) for fact in passed_on) and "+" not in target.name
    if parent == "opaque" or is_opaque:
        return "opaque"
    return _CHILD_POSITIONS.get(keyword, "part" if keyword in IN_PLACE else "other")
