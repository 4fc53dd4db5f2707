"""What a target demands of every object."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.enums import as_labels
from schemalint.checks.maps import reshape_open_object
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import NARROWER, SAME, Change, Rewriting, Walk
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.values import Object
from schemalint.targets.facts import Site

_ASKS_FOR_MORE = frozenset({"additionalProperties", "patternProperties"})
_CLOSED = Change(NARROWER, "Added `additionalProperties: false`.")


class OpenObject(Check):
    """The target needs `additionalProperties: false` on every object.

    `transform` adds it, unless the author asked for undeclared keys. Then a typed map becomes a list
    of key and value pairs and a free-form object becomes JSON text; `restore` turns both back.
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
            node["additionalProperties"] = False
            return _CLOSED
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
    """The target does not take a nested object that declares no properties.

    `transform` sends a typed map as key and value pairs and a free-form object as JSON text.
    """

    name = "empty-object"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return "object" in site.types and site.position != "root"

    def find(self, node: Object, walk: Walk) -> bool:
        return not node.get("properties")

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        yield self.fault("properties", "This object declares no properties.", ())

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        if not walk.options.reshape:
            return self.stuck()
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
