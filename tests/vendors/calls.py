"""Valid calls and near misses for a schema. The guesses are rough, and an independent validator sorts them."""

from functools import reduce
from random import Random

from support.laws import validator

TEXTS = ["a", "word", "A1", "12", "2024-05-01", "https://example.com/a", "a@example.com", "#00ff00", "a" * 40, ""]
NUMBERS = [0, 1, 2, 7, 60, 1000, -1]
STRAYS = [None, True, 1.5, -(10**6), 10**6, "", "?!", "z" * 300, [], [None], {}]
DEEPEST = 6


def guess(node, root, random, depth=0):
    if not isinstance(node, dict) or depth > 2 * DEEPEST:
        return random.choice(TEXTS)
    if isinstance(node.get("$ref"), str):
        steps = [step.replace("~1", "/").replace("~0", "~") for step in node["$ref"].split("/")[1:]]
        found = reduce(lambda at, step: at[int(step)] if isinstance(at, list) else at.get(step, {}), steps, root)
        return guess(found, root, random, depth + 1)
    if "const" in node or node.get("enum"):
        return node["const"] if "const" in node else random.choice(node["enum"])
    for keyword in ("anyOf", "oneOf", "allOf"):
        if node.get(keyword):
            rest, part = {key: value for key, value in node.items() if key != keyword}, random.choice(node[keyword])
            return guess(merged(rest, part), root, random, depth + 1)
    kind = node.get("type") or ("object" if "properties" in node or not depth else "string")
    kind = random.choice(kind) if isinstance(kind, list) else kind
    if kind == "object":
        properties, share = node.get("properties", {}), random.choice([0, 0.5, 1]) * (depth < DEEPEST)
        names = [name for name in properties if name in node.get("required", ()) or random.random() < share]
        value = {name: guess(properties[name], root, random, depth + 1) for name in names}
        is_map = isinstance(node.get("additionalProperties"), dict) and share
        return value | ({"key": guess(node["additionalProperties"], root, random, depth + 1)} if is_map else {})
    if kind == "array":
        items = node.get("prefixItems") or node.get("items", {})
        count = min(int(node.get("minItems", depth < DEEPEST)), 20)
        return [
            guess(each, root, random, depth + 1) for each in (items if isinstance(items, list) else [items] * count)
        ]
    if kind in ("integer", "number"):
        return random.choice([node[key] for key in ("minimum", "maximum") if key in node] or NUMBERS)
    if kind == "string":
        hints = [each for each in (node.get("default"), *node.get("examples", ())) if isinstance(each, str)]
        return random.choice(hints or TEXTS)
    return random.random() < 0.5 if kind == "boolean" else None


def merged(node, part):
    if not isinstance(part, dict):
        return node
    both = {"properties": node["properties"] | part.get("properties", {})} if "properties" in node else {}
    return node | part | both | {"required": [*node.get("required", ()), *part.get("required", ())]}


def mutated(value, random):
    """With one value, at any depth, replaced."""
    if not (isinstance(value, dict | list) and value):
        return random.choice(STRAYS)
    copy, key = value.copy(), random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = mutated(value[key], random)
    return copy


def calls_for(schema, tries=12):
    random, is_valid = Random(0), validator(schema).is_valid
    valid = [call for call in (guess(schema, schema, random) for _ in range(tries)) if is_valid(call)]
    near = [mutated(call, random) for call in valid for _ in range(2) if call]
    return valid, [call for call in near if not is_valid(call)]
