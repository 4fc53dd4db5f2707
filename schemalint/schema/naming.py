"""The keys that a schema names, wherever it does so."""

from collections.abc import Iterator

from schemalint.schema.keywords import IN_PLACE, choices, subschemas
from schemalint.schema.merging import Definitions
from schemalint.schema.values import Object, Schema


def keys_named(schema: Schema, definitions: Definitions) -> list[str]:
    """The keys of the value itself. One that is only named to be forbidden is left out."""
    return list(dict.fromkeys(name for part in parts_of(schema, definitions) for name in named_by(part)))


def parts_of(schema: Schema, definitions: Definitions) -> Iterator[Object]:
    """A schema and each one that is asked about the same value through it, whether that must pass or fail."""
    pending, seen = [schema], set()
    while pending:
        node = pending.pop()
        if isinstance(node, dict) and id(node) not in seen:
            seen.add(id(node))
            yield node
            inner = [
                child for steps, child in subschemas(node) if steps[0] in IN_PLACE and not _is_ban(steps[0], child)
            ]
            pending += reversed([*inner, definitions[node["$ref"]]] if "$ref" in node else inner)


def _is_ban(keyword: str | int, child: Schema) -> bool:
    return keyword == "not" and isinstance(child, dict) and child.keys() == {"required"} and len(child["required"]) == 1


def named_by(node: Object) -> Iterator[str]:
    yield from (name for name, schema in node.get("properties", {}).items() if schema is not False)
    yield from node.get("required", ())
    yield from node.get("dependentSchemas", ())
    for name, needs in node.get("dependentRequired", {}).items():
        yield from (name, *needs)
    if isinstance(node.get("propertyNames"), dict):
        yield from (name for name in choices(node["propertyNames"]) or () if isinstance(name, str))
    for value in (node.get("default"), *node.get("examples", ()), *(choices(node) or ())):
        yield from value if isinstance(value, dict) else ()
