"""Constraints in plain words, for hints to a model and for the faults in its calls."""

from schemalint.schema.keywords import CONSTRAINTS, choices, declared_types, is_inert
from schemalint.schema.merging import Definitions, flat
from schemalint.schema.values import Json, Object, Schema, show

_MAX_HINT = 400
_MAX_DEPTH = 3
_PHRASES = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "greater than {}",
    "exclusiveMaximum": "less than {}",
    "multipleOf": "a multiple of {}",
    "minLength": "at least {} character{s}",
    "maxLength": "at most {} character{s}",
    "minItems": "at least {} item{s}",
    "maxItems": "at most {} item{s}",
    "minProperties": "at least {} key{s}",
    "maxProperties": "at most {} key{s}",
    "minContains": "at least {} matching item{s}",
    "maxContains": "at most {} matching item{s}",
    "uniqueItems": "no duplicate items",
    "pattern": "matching the regex {}",
    "format": "format: {}",
    "contentEncoding": "encoding: {}",
    "contentMediaType": "media type: {}",
}
_TEMPLATES = {
    keyword: (before, after.replace("{s}", "") if slot else None, after.replace("{s}", "s"))
    for keyword, text in _PHRASES.items()
    for before, slot, after in [text.partition("{}")]
}


def add_hint(node: Object, phrase: str, keyword: str | None = None) -> None:
    """Put a phrase after a node's description, as a sentence. `keyword` is what it is about."""
    if len(phrase) > _MAX_HINT and keyword not in ("enum", "pattern", "description"):
        phrase = phrase[:_MAX_HINT].rpartition(" ")[0] + " .."
    full_stop = "" if keyword == "pattern" else "."  # it would read as part of the pattern
    sentence = f"{phrase[0].upper()}{phrase[1:]}{full_stop}"
    if "description" not in node or not (description := node["description"].rstrip()):
        node["description"] = sentence
    elif sentence not in description:
        node["description"] = f"{description}{' ' if description[-1] in '.!?:;$' else '. '}{sentence}"


def listed(values: list[Json], most: int = 50) -> str:
    shown = ", ".join(show(value, 200) for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most} more"


def phrase(keyword: str, node: Object, definitions: Definitions, depth: int = 0) -> str | None:
    """What one keyword of a canonical node says; None if a model has no use for it."""
    value = node[keyword]
    if keyword == "default":
        return None if value is None else f"default: {show(value, 200)}"
    if keyword in _PHRASES:
        before, after, plural = _TEMPLATES[keyword]
        return before if after is None else f"{before}{value}{after if value == 1 else plural}"
    return _compound_phrase(keyword, node, definitions, depth)


def _compound_phrase(keyword: str, node: Object, definitions: Definitions, depth: int) -> str | None:
    value = node[keyword]

    def noun(schema: Schema) -> str:
        return describe(schema, definitions, depth + 1)

    def clause(schema: Schema) -> str:
        return _clause(schema, definitions, depth + 1)

    match keyword:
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
        case "required":
            return f"with {', '.join(value)}"
        case "properties":
            required = node.get("required", ())
            fields = [f"{n}{'' if n in required else '?'}: {noun(s)}" for n, s in list(value.items())[:20]]
            return "{" + "; ".join(fields) + ("; ...}" if len(value) > 20 else "}")
        case "additionalProperties" | "unevaluatedProperties":
            others = "other " if node.get("properties") or node.get("patternProperties") else ""
            return None if value is False else f"each {others}value: {noun(value)}"
        case "patternProperties":
            return "; ".join(f"keys matching {pattern} hold {noun(s)}" for pattern, s in value.items())
        case "propertyNames":
            return f"keys: {noun(value)}"
        case "items" | "unevaluatedItems":
            return f"each {'further ' if 'prefixItems' in node else ''}item: {noun(value)}"
        case "prefixItems":
            return f"items in order: {'; '.join(map(noun, value))}"
        case "contains":
            return f"including an item that is {noun(value)}"
        case "dependentRequired":
            return "; ".join(f"with {name}, also give {', '.join(needs)}" for name, needs in value.items() if needs)
        case "dependentSchemas":
            return "; ".join(f"with {name}: {clause(schema)}" for name, schema in value.items())
        case "not":
            if isinstance(value, dict) and CONSTRAINTS & value.keys() == {"required"}:
                return f"never give {' together with '.join(value['required'])}"
            return f"not ({clause(value)})"
        case "if":
            test = clause(value).replace(", if given,", "")
            then = f"if {test}: {clause(node['then'])}" if "then" in node else ""
            otherwise = "; otherwise" if then else f"unless {test}"
            return f"{then}{otherwise}: {clause(node['else'])}" if "else" in node else then
        case "anyOf" | "oneOf":
            lead = "at least one of" if keyword == "anyOf" else "exactly one of"
            return f"{lead} these must hold: {' | '.join(map(clause, value[:12]))}{' | ...' if value[12:] else ''}"
    return None


def describe(schema: Schema, definitions: Definitions, depth: int = 0) -> str:
    """A canonical schema as a short noun phrase, such as "integer, at least 0"."""
    node = flat(schema, definitions)
    if isinstance(node, bool):
        return "any value" if node else "nothing"
    if (values := choices(node)) is not None:
        return " or ".join(show(value) for value in values[:12]) + (" or ..." if values[12:] else "")
    parts = [" or ".join(declared_types(node))]
    if depth < _MAX_DEPTH:
        for keyword in node:
            if keyword in ("anyOf", "oneOf"):
                branches = [describe(branch, definitions, depth + 1) for branch in node[keyword][:8]]
                parts.append(" or ".join(dict.fromkeys(branches)))
            elif keyword != "type" and (keyword in CONSTRAINTS or keyword == "format"):
                is_said = is_inert(keyword, node) or (keyword == "required" and "properties" in node)
                parts.append("" if is_said else phrase(keyword, node, definitions, depth) or "")
    return ", ".join(filter(None, parts)).replace("object, {", "object {") or "any value"


def _clause(schema: Schema, definitions: Definitions, depth: int) -> str:
    """A condition on an object, such as `how is "courier" and street is given`."""
    node = flat(schema, definitions)
    if isinstance(node, bool) or depth > _MAX_DEPTH or not node.keys() & {"properties", "required", "not", "anyOf"}:
        return describe(node, definitions, depth)
    properties, required = node.get("properties", {}), node.get("required", ())
    parts = [
        f"{name} is absent"
        if child is False
        else f"{name}{'' if name in required else ', if given,'} is {describe(child, definitions, depth + 1)}"
        for name, child in list(properties.items())[:12]
    ]
    parts += [f"{name} is given" for name in required if name not in properties]
    parts += [phrase(k, node, definitions, depth) or "" for k in ("not", "anyOf", "oneOf") if k in node]
    return " and ".join(parts) or describe(node, definitions, depth)
