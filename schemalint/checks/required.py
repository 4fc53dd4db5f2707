"""`required`: names that are not declared, and targets that allow no optional property."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemalint.checks.base import RESHAPED, SAME, WIDER, Change, Check, fault_from
from schemalint.engine.codecs import Codec, Mistakes
from schemalint.findings import Fault, Path
from schemalint.schema.keywords import IN_PLACE
from schemalint.schema.merging import schema_of_property
from schemalint.schema.prose import add_hint
from schemalint.schema.values import Json, Object, show
from schemalint.targets.facts import CONVENTION, PREREQUISITE, Fact, Site
from schemalint.targets.target import Target

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk

_NONE: Object = {}
_NULL_FOR_ABSENT = "Made required and nullable; `restore` reads null as absent."


class UndeclaredRequired(Check):
    """`required` names a property that `properties` does not declare.

    Usually a typo or a leftover. The model is told to send something that it cannot see.
    `transform` declares the property, with whatever schema applies to it already.
    """

    name = "undeclared-required"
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
            if name not in properties:
                break
        else:
            return None
        if not self.fact.holds_for("required", node):
            return None
        return [name for name in node["required"] if name not in properties]

    def describe(self, node: Object, found: list[str], walk: Walk) -> Iterable[Fault]:
        is_closed = node.get("additionalProperties") is False and "patternProperties" not in node
        for name in found:
            problem = f"{show(name)} is required but not declared in `properties`"
            problem += ", and other keys are forbidden, so no call is valid." if is_closed else "."
            yield from self.fault("required", problem, ("required", node["required"].index(name)))

    def fix(self, node: Object, found: list[str], walk: Rewrite) -> Change:
        walk.read()
        schemas = {name: schema_of_property(node, name) for name in found}
        is_impossible = any(schema is False for schema in schemas.values())
        if is_impossible and self.site.position == "branch":
            return Change(SAME, "Removed the branch: nothing satisfies it.", False)
        if is_impossible or (self.target.needs_types and not walk.options.reshape and not self.target.closes_objects):
            node["required"] = [name for name in node["required"] if name not in found]
            walk.say(node, f"also give {', '.join(found)}" * (not is_impossible))
            return Change(WIDER, "Removed from `required`; `restore` still enforces it.", node)
        if self.target.closes_objects and not node.get("properties") and self.site.position != "root":
            node.setdefault("additionalProperties", True)
        node["properties"] = node.get("properties", {}) | {n: {} if s is True else s for n, s in schemas.items()}
        return Change(WIDER if "unevaluatedProperties" in node else SAME, "Declared it.", node)


class NullForAbsent(Codec):
    """An absent property travels as null. Where null is itself a value, a given one is boxed."""

    def __init__(self, names: list[str], boxed: list[str]) -> None:
        self.names = names
        self.boxed = boxed

    def encode(self, value: Json) -> Json:
        if not isinstance(value, dict):
            return value
        given = {name: {"value": item} if name in self.boxed else item for name, item in value.items()}
        return given | {name: None for name in self.names if name not in value}

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if not isinstance(value, dict):
            return value
        optional = set(self.names)
        given = {name: item for name, item in value.items() if item is not None or name not in optional}
        for name in self.boxed:
            if isinstance(given.get(name), dict) and given[name].keys() == {"value"}:
                given[name] = given[name]["value"]
        return given

    def locate(self, value: Json, path: Path) -> Path:
        return (path[0], "value", *path[1:]) if path and path[0] in self.boxed else path

    def touches(self) -> list[str]:
        return self.names


class OptionalProperty(Check):
    """The target needs every property to be in `required`.

    `transform` makes an optional property required and nullable, and `restore` reads null as absent.
    Where null is a value in its own right, a given value is sent as `{"value": ...}`, so the two
    stay different. If the property's default is null they are taken to be the same, unless
    `keep_null=True`.
    """

    name = "optional-property"
    is_late = True

    def __init__(self, target: Target, site: Site, fact: Fact) -> None:
        super().__init__(target, site, fact)
        self._takes_type_lists = not target.all("type-list")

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

    def describe(self, node: Object, found: list[str] | bool, walk: Walk) -> Iterable[Fault]:
        if isinstance(found, bool):
            return self.fault("required", "`required` is written anew, in the order of `properties`.", (), "note")
        problem = "is silently made mandatory" if self.fact.outcome == "misread" else "is not in `required`"
        return [
            fault_from(self.fact, self.name, "required", f"{show(name)} {problem}.", ("properties", name))
            for name in found
        ]

    def preview(self, node: Object, fault: Fault) -> None:
        if fault.outcome == "misread" and isinstance(node.get("properties", _NONE), dict):
            node["required"] = list(node.get("properties", ()))

    def fix(self, node: Object, found: list[str] | bool, walk: Rewrite) -> Change:
        if isinstance(found, bool):
            node["required"] = list(node.get("properties", ()))
            return Change(SAME, "Written in that order.")
        if not walk.options.reshape:
            return self.stuck()
        properties, boxed, remedy = node["properties"], [], _NULL_FOR_ABSENT
        for name in found:
            schema = properties[name]
            kind = schema.get("type")
            if type(kind) is str and kind != "null" and self._takes_type_lists and "const" not in schema:
                schema["type"] = [kind, "null"]
                if "enum" in schema:
                    schema["enum"].append(None)
            elif not walk.accepts_null(schema):
                properties[name] = _or_null(schema)
            elif not walk.null_means_absent(name):
                properties[name] = _or_null(walk.box("value", schema))
                add_hint(properties[name], 'null leaves this out; {"value": null} sets it to null')
                boxed.append(name)
                remedy = f'{_NULL_FOR_ABSENT} Where null is a value too, given values are sent as {{"value": ...}}.'
        required = node.get("required", ())
        node["required"] = list(properties) if len(required) + len(found) == len(properties) else [*required, *found]
        return Change(RESHAPED, remedy, codec=NullForAbsent(found, boxed))


def _or_null(schema: Object) -> Object:
    if "anyOf" in schema:
        schema["anyOf"].append({"type": "null"})
        return schema
    wording = {"description": schema.pop("description")} if "description" in schema else {}
    types = schema.get("type")
    branches = [{"type": name} for name in types] if type(types) is list and len(schema) == 1 else [schema]
    return {"anyOf": [*branches, {"type": "null"}], **wording}


class Filler(Codec):
    """A property that exists only because the target needs one."""

    def encode(self, value: Json) -> Json:
        return value | {"confirm": True} if isinstance(value, dict) else value

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        return {k: v for k, v in value.items() if k != "confirm"} if isinstance(value, dict) else value


class NoRequiredProperty(OptionalProperty):
    """The target needs at least one required property in every object.

    `transform` makes the first property required and nullable. A tool without arguments gets a
    filler property, which `restore` removes.
    """

    name = "no-required-property"

    def find(self, node: Object, walk: Walk) -> list[str] | bool:
        return not node.get("required") and (list(node.get("properties", ()))[:1] or True)

    def describe(self, node: Object, found: list[str] | bool, walk: Walk) -> Iterable[Fault]:
        return self.fault("required", "This object requires no property.", ())

    def fix(self, node: Object, found: list[str] | bool, walk: Rewrite) -> Change:
        if not walk.options.reshape:
            return self.stuck()
        if not isinstance(found, bool):
            return super().fix(node, found, walk)
        node["properties"] = {"confirm": {"type": "boolean", "description": "Always true."}}
        node["required"] = ["confirm"]
        return Change(RESHAPED, "Added the filler `confirm`, which `restore` removes.", codec=Filler())
