"""The shape of the root."""

from collections.abc import Iterable

from schemalint.checks.base import Check, KeywordCheck
from schemalint.checks.rule import FactKeys
from schemalint.checks.unions import distribute, fold
from schemalint.checks.walk import NARROWER, RESHAPED, Change, Rewriting, Walk
from schemalint.codecs.base import Boxed
from schemalint.findings import Fault, Severity
from schemalint.schema.document import Document
from schemalint.schema.keywords import TYPES, words
from schemalint.schema.values import Object, show
from schemalint.targets.facts import CONVENTION, PREREQUISITE, Fact, Site
from schemalint.targets.target import Target


def wrap(node: Object) -> Change:
    node.pop("$schema", None)
    wrapper = {"type": "object", "properties": {"value": node}, "required": ["value"]}
    return Change(RESHAPED, "Wrapped in the one property `value`.", wrapper, Boxed("value"))


def _is_object_in_effect(node: Object, walk: Walk, target: Target) -> bool:
    """Arguments are an object, so a root that allows one and asks for nothing else is one."""
    types = walk.document.overlap.types(dict(node))
    if target.is_for_outputs:
        return types == {"object"} and not node.keys() & {"enum", "const"}
    is_open = len(types) == len(TYPES) and not node.keys() & {"items", "prefixItems"}
    return "object" in types and not node.keys() & {"enum", "const"} and (is_open or types <= {"object", "null"})


class RootType(Check):
    """The root does not say `"type": "object"`, though a call's arguments always are one.

    `transform` adds the type where it is only missing. Any other root, such as an array, is wrapped
    in one property, which `restore` unwraps.
    """

    name = "root-type"
    fact_keys = FactKeys(optional="object_unions")
    is_universal = True

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.position == "root" and site.kind != "object"

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        if target.is_for_outputs:
            return None
        return None if not rewriting and all(each.all(cls.name) for each in target.members or [target]) else CONVENTION

    def find(self, node: Object, walk: Walk) -> bool:
        branches = node.get("anyOf") or node.get("oneOf")
        return not (self.fact.get("object_unions") and branches and all(map(_is_object_branch, branches)))

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        if self.target.is_for_outputs and self.fact.is_weak and self.fact.get("note"):
            problem = f"The root is not an object. {self.fact.get('note')}"
            yield Fault(self.name, "warning", "rejected", "type", problem, ("type",), self.fact.source)
        elif "type" in node:
            yield self.fault("type", f'The root\'s type is {show(node["type"])}; it must be "object".')
        else:
            yield self.fault("type", 'The root lacks `"type": "object"`.', ())

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        if _is_object_in_effect(node, walk, self.target):
            return Change(NARROWER, 'Set `"type": "object"`.', {"type": "object"} | node | {"type": "object"})
        return wrap(node) if walk.options.reshape else self.stuck()


def _is_object_branch(branch: Object | bool) -> bool:
    return isinstance(branch, dict) and branch.get("type", "properties" in branch and "object") == "object"


class RootUnion(KeywordCheck):
    """The target does not take `anyOf` or `oneOf` at the root.

    With reshaping, `transform` wraps the union in one property, which `restore` unwraps. Without
    it, or where the root has properties of its own, it declares every branch's properties on the
    root and says the choice in the description.
    """

    name = "root-union"
    keywords = words("anyOf")

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        may_be_any = target.is_for_outputs and not any(fact.fails_request for fact in target.all(RootType.name))
        must_stand_alone = (target.is_rigid or target.all("union-siblings")) and not may_be_any
        return PREREQUISITE if rewriting and site.position == "root" and must_stand_alone else None

    def find(self, node: Object, walk: Walk) -> Fact | None:
        is_of_objects = all(map(_is_object_branch, node.get("anyOf", ())))
        facts = [fact for fact in self.facts if not (is_of_objects and fact.get("object_unions"))]
        return next((fact for fact in facts if "anyOf" in node and fact.holds_for("anyOf", node)), None)

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        return "warning" if "properties" in node else "error", "the model never sees the alternatives"

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        if self.site.position != "root":
            return distribute(node, [], walk)
        is_object = _is_object_in_effect(node, walk, self.target)
        if walk.options.reshape and not (is_object and node.get("properties")):
            return wrap(node | {"type": "object"} if is_object else node)
        return fold(node, walk) if is_object else self.stuck(found)
