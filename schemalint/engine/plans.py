"""Compiles a target, for each combination of type and keywords that occurs, into what to do there."""

from functools import lru_cache
from typing import Any

from schemalint.checks.base import Check
from schemalint.checks.booleans import BooleanSchema
from schemalint.checks.keyword import KeptWhole, UnsupportedKeyword
from schemalint.checks.limits import Headroom
from schemalint.checks.registry import NODE_CHECKS
from schemalint.schema.keywords import COUNT, DEFINITIONS, FLAG, HOLDS_SCHEMAS, IN_PLACE, NUMBER, SHAPES, TEXT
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
_HOLD_NO_DATA = HOLDS_SCHEMAS | {"pattern"} | {k for k, shape in SHAPES.items() if shape in (TEXT, FLAG, NUMBER, COUNT)}


class Plan:
    """What to do at one kind of node."""

    def __init__(self, site: Site, planner: "Planner") -> None:
        self.site = site
        checks = [check for kind in planner.kinds for check in kind.planned(planner.target, site, planner.rewriting)]
        discards = [c for c in checks if planner.rewriting and isinstance(c, UnsupportedKeyword) and c.only_discards]
        self.discards = tuple(discards)
        self.late_checks = tuple(check for check in checks if planner.rewriting and check.runs == "late")
        self.checks = tuple(check for check in checks if check not in discards and check not in self.late_checks)
        self.children = tuple(
            (keyword, planner.below(site.position, keyword))
            for keyword in sorted(site.keywords, key=lambda keyword: planner.rewriting and keyword != "properties")
            if keyword in HOLDS_SCHEMAS or (keyword == "$ref" and planner.rewriting)
        )
        scalars = _HOLD_NO_DATA if site.kind == "list" else _HOLD_NO_DATA | {"type"}
        self.data = tuple(keyword for keyword in site.keywords if keyword not in scalars)
        """Keywords whose values the output must not share with the document."""
        self.is_plain = not (checks or self.children or self.data)


class Plans:
    """The plans for one position."""

    def __init__(self, position: Position, planner: "Planner") -> None:
        self._position = position
        self._planner = planner
        self._known: dict[tuple[Any, ...], Plan] = {}
        self.on_booleans: dict[bool, list[Check]] = {
            value: list(BooleanSchema.planned(planner.target, self.site(kind), planner.rewriting))
            for value, kind in ((True, "true"), (False, "false"))
        }

    def of(self, node: Object) -> Plan:
        kind = node.get("type")
        key = (tuple(kind) if type(kind) is list else kind, *node)
        return self._known.get(key) or self._compile(key)

    def site(self, kind: str) -> Site:
        return Site(self._position, kind, (), ())

    def _compile(self, key: tuple[Any, ...]) -> Plan:
        if len(self._known) > _MAX_PLANS:
            self._known.clear()
        plan = self._known[key] = Plan(_site(self._position, key[0], key[1:]), self._planner)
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
    if isinstance(kind, tuple):
        return Site(position, "list", kind, keywords)
    if kind:
        return Site(position, kind, (kind,), keywords)
    label = "anyOf" if "anyOf" in keywords else "$ref" if {"$ref", "ref"} & {*keywords} else "untyped"
    return Site(position, label, (), keywords)
