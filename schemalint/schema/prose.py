"""Constraints in plain words, for hints to a model and for the faults in its calls. What is said is true."""

from collections.abc import Callable

from schemalint.schema.conditions import SAID_AS_CONDITIONS, condition
from schemalint.schema.keywords import (
    CONSTRAINTS,
    HOLDS_SCHEMAS,
    IN_PLACE,
    accepts_anything,
    choices,
    declared_types,
    is_inert,
)
from schemalint.schema.merging import Definitions, flat
from schemalint.schema.values import Object, Schema, show
from schemalint.schema.wording import SIMPLE, listed, simple_phrase

_MAX_SHAPE = 400
_MAX_DEPTH = 3


def add_hint(node: Object, phrase: str, keyword: str | None = None) -> None:
    """Put a phrase after a node's description, as a sentence. `keyword` is what it is about."""
    full_stop = "" if keyword == "pattern" else "."  # it would read as part of the pattern
    sentence = f"{phrase[0].upper()}{phrase[1:]}{full_stop}"
    if "description" not in node or not (description := node["description"].rstrip()):
        node["description"] = sentence
    elif sentence not in description:
        node["description"] = f"{description}{' ' if description[-1] in '.!?:;$' else '. '}{sentence}"


def phrase(keyword: str, node: Object, definitions: Definitions, subject: Object | None = None) -> str | None:
    """What one keyword of a canonical node says; None if a model has no use for it, or it is too much to say.

    `subject` describes the same value, where `node` is only a part of what is said about that.
    """
    value = node[keyword]
    if keyword in SIMPLE:
        return simple_phrase(keyword, value)
    if keyword in SAID_AS_CONDITIONS:
        return condition(keyword, node, subject or node, definitions)
    match keyword:
        case "default":
            return None if value is None else f"default: {show(value, 200)}"
        case "examples":
            return f"for example {listed(value[:3])}" if value else None
        case "example":
            return f"for example {show(value, 200)}"
        case "deprecated":
            return "deprecated" if value else None
        case "const":
            return f"exactly {show(value, 200)}"
        case "enum":
            return f"exactly {listed(value)}" if len(value) == 1 else f"one of {listed(value)}"
        case "type":
            return " or ".join(declared_types(node))
        case "dependentRequired":
            return "; ".join(f"with {name}, also give {', '.join(needs)}" for name, needs in value.items() if needs)
    return _within_limit(lambda depth: _structure(keyword, node, definitions, depth))


def describe(schema: Schema, definitions: Definitions) -> str:
    """A canonical schema as a noun phrase, such as "integer, at least 0". It may leave constraints out."""
    return _within_limit(lambda depth: _noun(schema, definitions, depth)) or _noun(schema, definitions, 0)


def _within_limit(say: Callable[[int], str | None]) -> str | None:
    """As many levels as fit, so that nothing is cut off in mid-sentence."""
    best = say(1)
    for depth in range(2, _MAX_DEPTH + 1):
        deeper = say(depth) if best and len(best) < _MAX_SHAPE else None
        if not deeper or deeper == best or len(deeper) > _MAX_SHAPE:
            break
        best = deeper
    return best if best and len(best) <= 3 * _MAX_SHAPE else None


def _noun(schema: Schema, definitions: Definitions, depth: int, unions: int = 2) -> str:
    """`depth` is how many levels of members to go into, and `unions` how many of branches."""
    if isinstance(schema, dict) and CONSTRAINTS & schema.keys() == {"$ref"}:
        schema = definitions[schema["$ref"]]
    node = flat(schema, definitions)
    if isinstance(node, bool):
        return "any value" if node else "nothing"
    if (values := choices(node)) is not None:
        return " or ".join(map(show, values[:12])) + (" or ..." if values[12:] else "") or "nothing"
    has_braces = depth and node.get("type") == "object" and node.get("properties")
    parts = ["" if has_braces else " or ".join(declared_types(node))]
    for keyword in sorted(node, key=HOLDS_SCHEMAS.__contains__):  # or its own bounds would read as a member's
        if keyword in ("anyOf", "oneOf") and unions and not has_braces:
            nouns = dict.fromkeys(_noun(branch, definitions, depth, unions - 1) for branch in node[keyword][:12])
            if not nouns.keys() & {"any value", "a value"}:
                options = [f"({noun})" if ", " in noun and noun[0] != "{" else noun for noun in nouns]
                parts.append(" | ".join([*options, "..."] if node[keyword][12:] else options))
        elif keyword == "format" or (keyword in CONSTRAINTS and not is_inert(keyword, node)):
            if keyword in SIMPLE:
                parts.append(simple_phrase(keyword, node[keyword]))
            elif depth:
                parts.append(_structure(keyword, node, definitions, depth) or "")
    return ", ".join(dict.fromkeys(filter(None, parts))) or ("any value" if accepts_anything(node) else "a value")


def _structure(keyword: str, node: Object, definitions: Definitions, depth: int) -> str | None:
    value = node[keyword]

    def noun(schema: Schema) -> str:
        return _noun(schema, definitions, depth - 1)

    if keyword.startswith("unevaluated") and not (IN_PLACE | {"contains"}).isdisjoint(node):
        return None  # what it applies to depends on the value
    match keyword:
        case "required":
            missing = [name for name in value if name not in node.get("properties", ())]
            return f"must have the key{'s' if missing[1:] else ''} {', '.join(missing)}" if missing else None
        case "properties":
            required = node.get("required", ())
            fields = [f"{n}{'' if n in required else '?'}: {noun(s)}" for n, s in list(value.items())[:30]]
            return "{" + "; ".join(fields) + ("; ...}" if len(value) > 30 else "}")
        case "additionalProperties" | "unevaluatedProperties" if value is not False:
            others = "other " if node.get("properties") or node.get("patternProperties") else ""
            return f"each {others}value: {noun(value)}"
        case "patternProperties":
            return "; ".join(f"keys matching {pattern} hold {noun(s)}" for pattern, s in value.items())
        case "propertyNames":
            return f"keys: {_noun(value, definitions, 1)}"
        case "items" | "unevaluatedItems":
            return f"each {'further ' if 'prefixItems' in node else ''}item: {noun(value)}"
        case "prefixItems":
            return f"items in order: {'; '.join(map(noun, value))}"
    return None
