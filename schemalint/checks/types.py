"""`type`: missing, a list, null, or a boolean schema that has none."""

from collections.abc import Iterable

from schemalint.checks.as_text import any_value_as_text
from schemalint.checks.base import Check
from schemalint.checks.hints import say
from schemalint.checks.unions import splice_nested_unions
from schemalint.checks.walk import MUST_INLINE, SAME, WIDER, Change, Rewriting, Walk
from schemalint.findings import Fault, Path
from schemalint.schema.document import Document
from schemalint.schema.keywords import (
    BY_TYPE,
    CONSTRAINTS,
    TYPE_SPECIFIC,
    as_type,
    choices,
    declared_types,
    types_of,
)
from schemalint.schema.values import Object, copy, has_type
from schemalint.targets.facts import PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

_SCALAR_TYPES = ("string", "number", "boolean")


def split_by_type(node: Object, groups: list[list[str]], target: Target) -> Object:
    """The same schema as a union, with one branch for each group of types."""
    values = choices(node)
    wording = {k: v for k, v in node.items() if k not in CONSTRAINTS and k != "format"}
    branches: list[Object] = []
    for types in groups:
        own = frozenset[str]().union(*(BY_TYPE[name] for name in types))
        branch = {k: v for k, v in node.items() if k not in wording and (k in own or k not in TYPE_SPECIFIC)}
        branch["type"] = as_type(types)
        if not {"string", "number", "integer"} & {*types}:
            branch.pop("format", None)
        if values is not None:
            fitting = [value for value in values if has_type(value, types)]
            if not fitting:
                continue
            if types == ["null"]:
                branch = {"type": "null"}
            elif "const" not in branch:
                branch["enum"] = fitting
        branches.append(branch)
    if target.spells_nullable and len(branches) == 2 and {"type": "null"} in branches:
        branches.remove({"type": "null"})
        wording["nullable"] = True
    return branches[0] | wording if len(branches) == 1 else {"anyOf": branches or [False], **wording}


class TypeList(Check):
    """The target does not take a list of types, or not with these members or neighbours.

    `transform` writes a union with one branch for each type, or `nullable` where that is the
    target's spelling. Both accept the same values.
    """

    name = "type-list"
    has_safe_fix = True

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.kind == "list" and site.position != "root"

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        if not rewriting:
            return None
        refusals = [fact for keyword in site.keywords for fact in target.refusals(keyword, site)]
        splitting_helps = any("list" in fact.get("on", ()) for fact in refusals)
        may_be_reshaped = target.is_rigid and bool({"object", "array"} & {*site.types})
        return PREREQUISITE if splitting_helps or may_be_reshaped else None

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        beside = [f"`{keyword}`" for keyword in self.fact.get("beside", ()) if keyword in node]
        yield self.fault("type", f"`type` is a list{' beside ' + ', '.join(beside) if beside else ''}.")

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        groups = [[name] for name in self.site.types if name != "integer" or "number" not in self.site.types]
        return Change(SAME, "Split by type.", split_by_type(node, groups, self.target))


class MissingType(Check):
    """The target needs a `type` on every schema.

    `transform` takes it from `enum` or `const`. It never guesses one: a schema that accepts any
    value becomes a union of string, number, boolean and `{"json": text}`, which `restore` parses.
    """

    name = "missing-type"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.kind == "untyped" and site.position in ("property", "item", "branch", "definition")

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        yield self.fault("type", "This schema has no `type`.", ())

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        if (values := choices(node)) is not None:
            types = types_of(values)
            typed = {"type": as_type(types)} | node
            return Change(SAME, "Added the type of its values.", typed if values else False)
        if not walk.options.reshape:
            return self.stuck()
        for keyword, name in (("properties", "object"), ("items", "array")):
            if node.get(keyword):
                typed = split_by_type(node, [[name]], self.target)
                wording = {k: typed.pop(k) for k in list(typed) if k not in CONSTRAINTS}
                others = {"not": {"type": name}, "description": f"Rarely needed: anything but an {name}."}
                remedy = f"Split into an {name} and any other value."
                is_exact = (CONSTRAINTS & node.keys()) <= BY_TYPE[name]
                return Change(SAME if is_exact else WIDER, remedy, {"anyOf": [typed, others], **wording})
        takes_unions = not self.target.refusals("anyOf", self.site._replace(kind="anyOf", keywords=("anyOf",)))
        plain = [{"type": name} | {k: node[k] for k in node if k in BY_TYPE[name]} for name in _SCALAR_TYPES]
        return any_value_as_text(node, plain if takes_unions else [], walk)


class NullType(Check):
    """The target has no null type; it spells null as `nullable`.

    `transform` removes the null branch of a union and marks another branch `nullable`.
    """

    name = "null-type"
    runs = "late"

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("anyOf") or (site.kind == "null" and site.position != "branch")

    def find(self, node: Object, walk: Walk) -> Path | None:
        nulls = [("anyOf", index, "type") for index, branch in enumerate(node.get("anyOf", ())) if _is_null(branch)]
        return nulls[0] if nulls else ("type",) if "null" in declared_types(node) else None

    def describe(self, node: Object, found: Path, document: Document) -> Iterable[Fault]:
        yield self.fault("type", "The type is null.", found)

    def fix(self, node: Object, found: Path, walk: Rewriting) -> Change:
        if not self.target.spells_nullable:
            return self.stuck()
        if "anyOf" in node:
            splice_nested_unions(node)
        others = [branch for branch in node.pop("anyOf", ()) if not _is_null(branch)]
        if not others:
            node.update(type="string", nullable=True, maxLength=0)
            say(node, "always null", walk)
            return Change(WIDER, "Rewritten as a nullable string; `restore` takes only null.")
        typed = next((branch for branch in others if "type" in branch), None)
        if typed is None and "$ref" in others[0]:
            reference = others[0].pop("$ref")
            definition = walk.sent_definitions[reference]
            if reference in walk.document.recursive or not isinstance(definition, dict) or "type" not in definition:
                return Change(MUST_INLINE, "")
            typed = others[0] = copy(definition) | others[0]
        (typed or others[0])["nullable"] = True
        node.update(others[0] if len(others) == 1 else {"anyOf": others})
        return Change(SAME, "Rewritten as `nullable`.")


def _is_null(schema: Object | bool) -> bool:
    return isinstance(schema, dict) and schema.get("type") == "null"
