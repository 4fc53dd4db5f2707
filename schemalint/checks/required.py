"""`required`: names that are not declared, and targets that allow no optional property."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.hints import say
from schemalint.checks.lookalikes import box
from schemalint.checks.references import refused_siblings
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import RESHAPED, SAME, WIDER, Change, Rewriting, Walk, stuck
from schemalint.codecs.objects import Filler, NullForAbsent
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.keywords import IN_PLACE, words
from schemalint.schema.merging import schema_of_property
from schemalint.schema.overlap import Overlap
from schemalint.schema.prose import add_hint
from schemalint.schema.values import Object, show
from schemalint.schema.wording import gives_null_a_meaning
from schemalint.targets.facts import CONVENTION, PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

_NONE: Object = {}
_NULL_FOR_ABSENT = "Made required and nullable; `restore` reads null as absent."
_WITH_BOXES = f'{_NULL_FOR_ABSENT} Where null is a value too, given values are sent as {{"value": ...}}.'


class UndeclaredRequired(Check):
    """`required` names a property that `properties` does not declare.

    Usually a typo or a leftover. The model is told to send something that it cannot see.
    `transform` declares the property, with whatever schema applies to it already.
    """

    name = "undeclared-required"
    fact_keys = FactKeys(optional="when above")
    is_universal = True

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("required") and (not site.types or "object" in site.types)

    @classmethod
    def fallback(cls, target: Target, site: Site, rewriting: bool) -> Fact | None:
        if any(not fact.is_conditional for fact in target.at(cls.name, site)):
            return None
        # Elsewhere another schema for the same value may well declare it.
        stands_alone = site.position not in ("branch", "part", "opaque") and not site.has(*IN_PLACE)
        if stands_alone and site.has("properties"):
            return CONVENTION
        is_object = site.kind == "object" or site.has("properties")
        return PREREQUISITE if rewriting and target.is_rigid and is_object else None

    def find(self, node: Object, walk: Walk) -> list[str] | None:
        properties = node.get("properties", ())
        for name in node["required"]:
            if name not in properties and self.fact.holds_for("required", node):
                return [name for name in node["required"] if name not in properties]
        return None

    def describe(self, node: Object, found: list[str], document: Document) -> Iterable[Fault]:
        is_closed = node.get("additionalProperties") is False and "patternProperties" not in node
        for name in found:
            problem = f"{show(name)} is required but not declared in `properties`"
            problem += ", and other keys are forbidden, so no call is valid." if is_closed else "."
            yield self.fault("required", problem, ("required", node["required"].index(name)))

    def fix(self, node: Object, found: list[str], walk: Rewriting) -> Change:
        schemas = {name: schema_of_property(node, name) for name in found}
        is_impossible = any(schema is False for schema in schemas.values())
        if is_impossible and self.site.position == "branch":
            return Change(SAME, "Removed the branch: nothing satisfies it.", False)
        if is_impossible or (self.target.needs_types and not walk.options.reshape and not self.target.closes_objects):
            node["required"] = [name for name in node["required"] if name not in found]
            if not is_impossible:
                say(node, f"also give {', '.join(found)}", walk)
            return Change(WIDER, "Removed from `required`; `restore` still enforces it.", node)
        if self.target.closes_objects and not node.get("properties") and self.site.position != "root":
            node.setdefault("additionalProperties", True)
        node["properties"] = node.get("properties", {}) | {n: {} if s is True else s for n, s in schemas.items()}
        return Change(WIDER if "unevaluatedProperties" in node else SAME, "Declared it.", node)


class OptionalProperty(Check):
    """The target needs every property to be in `required`.

    `transform` makes an optional property required and nullable, and `restore` reads null as absent.
    Where null is a value in its own right, a given value is sent as `{"value": ...}`, so the two
    stay different. If the property's default is null they are taken to be the same, unless a
    description gives null a meaning, or `keep_null=True`.
    """

    name = "optional-property"
    fact_keys = FactKeys(optional="when above")
    runs = "late"

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        super().__init__(target, site, fact)
        self._takes_type_lists = not target.all("type-list") and not target.all("null-type")
        bans_null = any("null" not in fact.get("types", ["null"]) for fact in target.all("enum-value"))
        self._needs_a_branch = words("const enum" if bans_null else "const")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return "object" in site.types

    def find(self, node: Object, walk: Walk) -> list[str] | bool:
        if self.fact.is_conditional and not self.fact.holds_for("required", node):
            return False
        optional = node.get("properties", _NONE).copy()
        for name in node.get("required", ()):
            optional.pop(name, None)
        if optional:
            return list(optional)
        return self.fact.outcome == "misread" and node.get("required") != list(node.get("properties", ()))

    def describe(self, node: Object, found: list[str] | bool, document: Document) -> Iterable[Fault]:
        if isinstance(found, bool):
            yield self.fault("required", "`required` is written anew, in the order of `properties`.", (), "note")
            return
        problem = "is silently made mandatory" if self.fact.outcome == "misread" else "is not in `required`"
        for name in found:
            yield self.fault("required", f"{show(name)} {problem}.", ("properties", name))

    def preview(self, node: Object, fault: Fault) -> None:
        if fault.outcome == "misread" and isinstance(node.get("properties", _NONE), dict):
            node["required"] = list(node.get("properties", ()))

    def fix(self, node: Object, found: list[str] | bool, walk: Rewriting) -> Change:
        if isinstance(found, bool):
            node["required"] = list(node.get("properties", ()))
            return Change(SAME, "Written in that order.")
        if not walk.options.reshape:
            return self.stuck()
        boxed, required = self._allow_null(node["properties"], found, walk), node.get("required", ())
        names = list(node["properties"])
        node["required"] = names if len(required) + len(found) == len(names) else [*required, *found]
        return Change(RESHAPED, _WITH_BOXES if boxed else _NULL_FOR_ABSENT, codec=NullForAbsent(found, boxed))

    def _allow_null(self, properties: Object, names: list[str], walk: Rewriting) -> list[str]:
        """Returns those whose given values are boxed."""
        boxed = []
        for name in names:
            schema = properties[name]
            kind = schema.get("type")
            is_one_type = type(kind) is str and kind != "null"
            if is_one_type and self._takes_type_lists and self._needs_a_branch.isdisjoint(schema):
                schema["type"] = [kind, "null"]
                if "enum" in schema:
                    schema["enum"].append(None)
            elif not _accepts_null(schema, walk):
                properties[name] = _or_null(schema, self.target)
            elif not _null_means_absent(name, walk):
                given = box("value", schema, self.target)
                add_hint(given, 'null leaves this out; {"value": null} sets it to null')
                properties[name] = _or_null(given, self.target)
                boxed.append(name)
        return boxed


class NullForOptional(OptionalProperty):
    """The host's models put null in optional properties, and the host then refuses their call.

    `transform` lets each optional property take null, and `restore` reads that as absent.
    """

    name = "null-for-optional"
    fact_keys = FactKeys()

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        super().__init__(target, site, fact)
        self.is_preparatory = True

    def find(self, node: Object, walk: Walk) -> list[str]:
        """Every optional property. `describe` and `fix` each follow references to see which take null."""
        required = set(node.get("required", ()))
        return [name for name in node.get("properties", ()) if name not in required]

    def describe(self, node: Object, found: list[str] | bool, document: Document) -> Iterable[Fault]:
        properties = document.canonical(node).get("properties", _NONE)
        for name in found if isinstance(found, list) else ():
            if "null" in document.overlap.types(properties.get(name, True)):
                continue
            problem = f"The model may send null for {show(name)}, and the host then fails the request."
            yield self.fault("required", problem, ("properties", name))

    def preview(self, node: Object, fault: Fault) -> None:
        """The schema arrives as it is."""

    def fix(self, node: Object, found: list[str] | bool, walk: Rewriting) -> Change:
        optional = found if isinstance(found, list) else []
        if not (names := [name for name in optional if not _accepts_null(node["properties"][name], walk)]):
            return Change(SAME, "They take null already.")
        if not walk.options.reshape:
            return stuck(is_certain=False)
        codec = NullForAbsent(names, self._allow_null(node["properties"], names, walk))
        return Change(RESHAPED, "Made nullable; `restore` reads null as absent.", codec=codec)


def _accepts_null(finished: Object, walk: Rewriting) -> bool:
    return {"type": "null"} in finished.get("anyOf", ()) or "null" in Overlap(walk.sent_definitions).types(finished)


def _null_means_absent(name: str, walk: Rewriting) -> bool:
    """Whether a property of the object being finished defaults to null, and nothing else tells them apart."""
    schema, root = walk.source["properties"][name], walk.document.root
    return (
        isinstance(schema, dict)
        and schema.get("default", 0) is None
        and not walk.options.keep_null
        and "minProperties" not in walk.source
        and name not in walk.document.tested_names
        and not any(gives_null_a_meaning(each.get("description")) for each in _wordings(schema, walk))
        and not any(
            gives_null_a_meaning(n.get("description"), False) for n in (walk.source, root) if type(n) is not bool
        )
    )


def _wordings(schema: Object, walk: Rewriting) -> list[Object]:
    """A property's schema, its branches, and the definitions that these refer to."""
    own = [each for each in (schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())) if isinstance(each, dict)]
    referred = [walk.document.definitions[each["$ref"]] for each in own if "$ref" in each]
    return own + [each for each in referred if isinstance(each, dict)]


def _or_null(schema: Object, target: Target) -> Object:
    if target.spells_nullable and "type" in schema:
        return schema | {"nullable": True}
    if "anyOf" in schema:
        schema["anyOf"].append({"type": "null"})
        return schema
    stays_inside = any(refused_siblings(fact, {"description": ""}) for fact in target.all("union-siblings"))
    wording = {"description": schema.pop("description")} if "description" in schema and not stays_inside else {}
    types = schema.get("type")
    branches = [{"type": name} for name in types] if type(types) is list and len(schema) == 1 else [schema]
    return {"anyOf": [*branches, {"type": "null"}], **wording}


class NoRequiredProperty(OptionalProperty):
    """The target needs at least one required property in every object.

    `transform` makes the first property required and nullable. A tool without arguments gets a
    filler property, which `restore` removes.
    """

    name = "no-required-property"
    fact_keys = FactKeys()

    def find(self, node: Object, walk: Walk) -> list[str] | bool:
        return not node.get("required") and (list(node.get("properties", ()))[:1] or True)

    def describe(self, node: Object, found: list[str] | bool, document: Document) -> Iterable[Fault]:
        yield self.fault("required", "This object requires no property.", ())

    def fix(self, node: Object, found: list[str] | bool, walk: Rewriting) -> Change:
        if not walk.options.reshape:
            return self.stuck()
        if not isinstance(found, bool):
            return super().fix(node, found, walk)
        node["properties"] = {"confirm": {"type": "boolean", "description": "Always true."}}
        node["required"] = ["confirm"]
        return Change(RESHAPED, "Added the filler `confirm`, which `restore` removes.", codec=Filler())
