"""Compiles a target, for each combination of type and keywords that occurs, into what to do there."""

from functools import lru_cache
from typing import Any

from schemalint.checks.base import Check
from schemalint.checks.booleans import BooleanSchema
from schemalint.checks.keyword import KeptWhole, UnsupportedKeyword
from schemalint.checks.limits import Headroom
from schemalint.checks.registry import NODE_CHECKS
from schemalint.schema.keywords import DEFINITIONS, HOLDS_SCHEMAS, IN_PLACE, SCALARS
from schemalint.schema.values import Json, Object
from schemalint.targets.facts import Position, Site
from schemalint.targets.target import Target

_MAX_PLANS = 5000
_CHILD_POSITIONS: dict[str, Position] = {
    "properties": "property",
    "items": "item",
    "prefixItems": "item",
    "anyOf": "branch",
    "oneOf": "branch",
    **dict.fromkeys(DEFINITIONS, "definition"),
}


class Plan:
    """What to do at one kind of node."""

    def __init__(self, site: Site, planner: "Planner") -> None:
        self.site = site
        checks = [check for kind in planner.kinds for check in kind.planned(planner.target, site, planner.rewriting)]
        discards = [c for c in checks if planner.rewriting and isinstance(c, UnsupportedKeyword) and c.only_discards]
        self.discards = tuple(discards)
        self.late_checks = tuple(check for check in checks if planner.rewriting and check.runs == "late")
        self.checks = tuple(check for check in checks if check not in discards and check not in self.late_checks)
        holders = [k for k in site.keywords if k in HOLDS_SCHEMAS or (k == "$ref" and planner.rewriting)]
        if planner.rewriting:  # the codec for other keys needs to know the properties
            holders.sort(key="properties".__ne__)
        self.children = tuple((keyword, planner.below(site.position, keyword)) for keyword in holders)
        needs_no_copy = SCALARS | HOLDS_SCHEMAS | (set() if site.kind == "list" else {"type"})
        self.data = tuple(keyword for keyword in site.keywords if keyword not in needs_no_copy)
        """Keywords whose values the output must not share with the document."""
        self.only_discards = not (self.checks or self.late_checks or self.children or self.data)


class Plans:
    """The plans for one position."""

    def __init__(self, position: Position, planner: "Planner") -> None:
        self.position = position
        self._planner = planner
        self._known: dict[tuple[str, ...], dict[Any, Plan]] = {}
        """By a node's keywords, then by its type."""
        self.on_booleans: dict[bool, list[Check]] = {
            value: list(BooleanSchema.planned(planner.target, Site(position, kind, (), ()), planner.rewriting))
            for value, kind in ((True, "true"), (False, "false"))
        }

    def of(self, node: Object) -> Plan:
        kind = node.get("type")
        try:
            return self._known[tuple(node)][kind if type(kind) is not list else tuple(kind)]
        except KeyError:
            return self._compile(_site(self.position, kind, tuple(node)))

    def _compile(self, site: Site) -> Plan:
        if len(self._known) > _MAX_PLANS:
            self._known.clear()
        plan = Plan(site, self._planner)
        kind = site.types if site.kind == "list" else next(iter(site.types), None)
        self._known.setdefault(site.keywords, {})[kind] = plan
        return plan


class Planner:
    """A target's plans for one of the two walks."""

    def __init__(self, target: Target, rewriting: bool) -> None:
        self.target = target
        self.rewriting = rewriting
        if rewriting:
            self.kinds = [kind for kind in NODE_CHECKS if kind.runs != "written"]
        else:
            self.kinds = [kind for kind in NODE_CHECKS if kind.runs != "rewrite" and kind.concerns(target)]
        self.headroom = Headroom(target)
        self._plans: dict[Position, Plans] = {}
        self.root = self.at("root")

    def at(self, position: Position) -> Plans:
        if position not in self._plans:
            self._plans[position] = Plans(position, self)
        return self._plans[position]

    def below(self, parent: Position, keyword: str) -> Plans:
        # Of several targets at once, the others still look inside.
        is_passed_on = not self.target.is_combined and any(f.covers(keyword) for f in self.target.all(KeptWhole.name))
        if parent == "opaque" or is_passed_on:
            return self.at("opaque")
        return self.at(_CHILD_POSITIONS.get(keyword, "part" if keyword in IN_PLACE else "other"))


planner_for = lru_cache(maxsize=256)(Planner)


def _site(position: Position, kind: Json, keywords: tuple[str, ...]) -> Site:
    if isinstance(kind, list):
        return Site(position, "list", tuple(kind), keywords)
    if kind:
        return Site(position, kind, (kind,), keywords)
    label = "anyOf" if "anyOf" in keywords else "$ref" if {"$ref", "ref"} & {*keywords} else "untyped"
    return Site(position, label, (), keywords)
