"""What a target demands of every object."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.enums import as_labels
from schemalint.checks.maps import reshape_open_object
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import DOUBTFUL, NARROWER, SAME, Change, Rewriting, Walk
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.keywords import words
from schemalint.schema.naming import keys_named
from schemalint.schema.values import Object
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

_ASKS_FOR_MORE = frozenset({"additionalProperties", "patternProperties"})
_NAME_OTHER_KEYS = words("dependentRequired propertyNames default examples not")
_CLOSED = Change(NARROWER, "Added `additionalProperties: false`.")
_LEFT_WITHOUT_ARGUMENTS = Change(
    NARROWER | DOUBTFUL,
    'Closed, so the tool takes no arguments. Say so with `"properties": {}`, or allow `additionalProperties`.',
)


def _is_free_form(root: Object) -> bool:
    """A bare `{"type": "object"}` is how many tools say that they take nothing. More than that asks for keys."""
    if root.get("patternProperties") or "additionalProperties" in root:
        return bool(root.get("patternProperties")) or root["additionalProperties"] is not False
    return "properties" not in root and bool(root.get("description") or "propertyNames" in root)


def _undeclared(node: Object, walk: Rewriting) -> list[str]:
    return [name for name in keys_named(node, walk.document.definitions) if name not in node.get("properties", ())]


class OpenObject(Check):
    """The target needs `additionalProperties: false` on every object.

    `transform` adds it, unless the author asked for undeclared keys. Then a typed map becomes a list
    of key and value pairs and a free-form object becomes JSON text; `restore` turns both back. A
    root that has a description but no `properties` is free-form too.
    """

    name = "open-object"
    fact_keys = FactKeys(optional="when above")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return "object" in site.types

    def find(self, node: Object, walk: Walk) -> bool:
        if node.get("additionalProperties") is False:
            return False
        return not self.fact.is_conditional or self.fact.holds_for("additionalProperties", node)

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        keyword = "additionalProperties"
        if keyword in node:
            yield self.fault(keyword, "`additionalProperties` must be `false`.")
        elif self.fact.outcome == "misread":
            yield self.fault(keyword, "`additionalProperties: false` is filled in.", (), "note")
        else:
            yield self.fault(keyword, "This object lacks `additionalProperties: false`.", ())

    def preview(self, node: Object, fault: Fault) -> None:
        if fault.outcome == "misread":
            node["additionalProperties"] = False

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        if (node.get("properties") or self.site.position == "root") and _ASKS_FOR_MORE.isdisjoint(node):
            if walk.options.reshape and _is_free_form(node):
                return reshape_open_object(node | {"additionalProperties": True}, walk)
            node["additionalProperties"] = False
            if not _NAME_OTHER_KEYS.isdisjoint(node) and (named := _undeclared(node, walk)):
                node["properties"] = node.get("properties", {}) | {name: {} for name in named}
                return Change(NARROWER, f"Closed, with {', '.join(named)} declared, which the schema names.", node)
            return _CLOSED if "properties" in node else _LEFT_WITHOUT_ARGUMENTS
        return reshape_open_object(node, walk) if walk.options.reshape else self.stuck()


class ClosedByDefault(Check):
    """The target takes an object to be closed unless it says otherwise.

    A free-form object can then only be `{}`. `transform` adds `additionalProperties: true`.
    """

    name = "closed-by-default"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return "object" in site.types and site.position != "root" and not site.has("additionalProperties")

    def find(self, node: Object, walk: Walk) -> bool:
        return not node.get("properties") and not node.keys() & {"anyOf", "oneOf", "allOf", "additionalProperties"}

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        problem = "This free-form object is read as closed, so the model can only send `{}`."
        yield self.fault("additionalProperties", problem, (), "error")

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        return Change(SAME, "Added `additionalProperties: true`.", node | {"additionalProperties": True})


class EmptyObject(Check):
    """The target does not take an object that declares no properties, unless it is a tool without arguments.

    `transform` sends a typed map as key and value pairs and a free-form object as JSON text.
    """

    name = "empty-object"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return "object" in site.types

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        return PREREQUISITE if rewriting and target.needs_properties and site.position != "root" else None

    def find(self, node: Object, walk: Walk) -> bool:
        return not node.get("properties") and (self.site.position != "root" or _is_free_form(node))

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        yield self.fault("properties", "This object declares no properties.", ())

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        if not walk.options.reshape:
            return self.stuck()
        if self.site.position == "root":
            return reshape_open_object({"additionalProperties": True} | node, walk)
        if node.get("additionalProperties") is False and not node.get("patternProperties"):
            return as_labels(node | {"enum": [{}]}, walk)
        return reshape_open_object(node, walk)


class MissingProperties(Check):
    """The target needs `properties` on an object, even one that has none.

    `transform` adds `"properties": {}`.
    """

    name = "missing-properties"
    has_safe_fix = True

    @classmethod
    def watches(cls, site: Site) -> bool:
        return "object" in site.types and not site.has("properties")

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        is_filled = self.fact.outcome == "misread"
        problem = "An empty `properties` is filled in." if is_filled else "This object has no `properties`."
        yield self.fault("properties", problem, (), "note")

    def preview(self, node: Object, fault: Fault) -> None:
        if fault.outcome == "misread":
            node["properties"] = {}

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        return Change(SAME, "Added an empty `properties`.", node | {"properties": {}})
