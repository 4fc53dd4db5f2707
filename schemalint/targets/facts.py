"""One thing that is known about a provider, and the places in a schema that it applies to."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from schemalint.findings import Outcome
from schemalint.schema.keywords import STANDARD
from schemalint.schema.values import Json, Object, is_number

Position = Literal["root", "property", "item", "branch", "part", "other", "definition", "opaque"]
"""A branch is in a union. A part applies to its parent's own value, as under `allOf` or `then`."""


class Site(NamedTuple):
    """A kind of node. All nodes of one kind get the same checks."""

    position: Position
    kind: str
    """The type; `list` for several; `anyOf`, `$ref` or `untyped` for none; `true` or `false`."""
    types: tuple[str, ...]
    keywords: tuple[str, ...]

    def has(self, *keywords: str) -> bool:
        for keyword in keywords:
            if keyword in self.keywords:
                return True
        return False


ABSENT = object()
_PLACE_SELECTORS = frozenset({"at", "on", "beside", "unless", "members"})


def _is_int64(value: Json) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63


def _has_optional_properties(_: Json, node: Object) -> bool:
    optional = node.get("properties", {}).keys() - node.get("required", ())
    is_closed = node.get("additionalProperties") is False and not node.get("patternProperties")
    counts = [node[k] - len(node.get("required", ())) for k in ("minProperties", "maxProperties") if k in node]
    return bool(optional) and not (is_closed and max(counts, default=0) <= 1)


def _has_several_conditions(parts: Json, _: Object) -> bool:
    return isinstance(parts, list) and sum(isinstance(part, dict) and "if" in part for part in parts) > 1


CONDITIONS: dict[str, Callable[[Json, Object], bool]] = {
    "absent": lambda value, _: value is ABSENT,
    "present": lambda value, _: value is not ABSENT,
    "null": lambda value, _: value is None,
    "number": lambda value, _: is_number(value),
    "not-number": lambda value, _: value is not None and not is_number(value),
    "not-int64": lambda value, _: value is not None and not _is_int64(value),
    "fraction": lambda value, _: isinstance(value, float) and not value.is_integer(),
    "several": lambda value, _: isinstance(value, dict | list) and len(value) > 1,
    "several-conditions": _has_several_conditions,
    "no-properties": lambda _, node: not node.get("properties"),
    "closed": lambda _, node: node.get("additionalProperties") is False,
    "optional-properties": _has_optional_properties,
}
"""What a fact's `when` can ask about a keyword's value and its node."""


class Fact:
    """A table under `[facts]` in a target file. docs/writing-a-target.md lists the keys."""

    def __init__(self, id: str, target: str, options: Object, source: Object | None = None) -> None:
        self.id = id
        self.target = target
        self.options = options
        self.check: str = options["check"]
        self.outcome: Outcome = options.get("outcome", "rejected")
        self.grade: str = options.get("grade", "documented")
        self.source: str | None = source["where"] if source else None
        self.date: str | None = str(source["checked"]) if source else None
        self.is_weak: bool = self.grade in ("claimed", "lead") or options.get("conflict", False)
        self.is_conditional = "when" in options or "above" in options
        self.is_stand_in = not target
        self.fails_request = self.outcome == "rejected" and not self.is_weak

    def __repr__(self) -> str:
        return f"<fact {self.target}.{self.id}>"

    def get(self, option: str, default: Any = None) -> Any:
        return self.options.get(option, default)

    def doubted(self, by: "Fact") -> "Fact":
        """The same fact as a mere lead, with the note and the source of another."""
        doubtful = Fact(self.id, self.target, self.options | {"grade": "lead", "note": by.get("note")})
        doubtful.source, doubtful.date = by.source, by.date
        return doubtful

    def applies_at(self, site: Site) -> bool:
        if _PLACE_SELECTORS.isdisjoint(self.options):
            return site.position != "opaque"
        at, on = self.get("at"), self.get("on")
        return (
            site.position != "opaque"
            and (at is None or site.position in at or ("nested" in at and site.position != "root"))
            and (on is None or site.kind in on)
            and ("beside" not in self.options or site.has(*self.options["beside"]))
            and not site.has(*self.get("unless", ()))
            and (not site.types or any(name in site.types for name in self.get("members", site.types)))
        )

    def covers(self, keyword: str) -> bool:
        if "standard_only" in self.options:
            return keyword not in STANDARD
        if "only" in self.options:
            return keyword not in self.options["only"]
        return keyword in self.get("keywords", ())

    def holds_for(self, keyword: str, node: Object) -> bool:
        value = node.get(keyword, ABSENT)
        if "above" in self.options and not (is_number(value) and abs(value) > self.options["above"]):
            return False
        return "when" not in self.options or CONDITIONS[self.options["when"]](value, node)


PREREQUISITE = Fact("prerequisite", "", {"check": "", "outcome": "rewritten"})
"""Stands in for a fact where a rewrite is needed only to make others possible."""
CONVENTION = Fact("convention", "", {"check": "", "outcome": "malformed", "grade": "lead"})
"""Stands in for a fact where a schema is legal but no author can have meant it."""
