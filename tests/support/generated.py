"""Random schemas that mix keywords freely, and calls that are likely to satisfy them.

Both draw on a `random.Random`, so hypothesis can drive and shrink them through `st.randoms()`.
"""

from support.laws import validator

NAMES = ["a", "b", "value", "title", "odd name"]
SCALARS = [None, True, False, 0, 1, 2, -3, 2.5, 12, "", "a", "b", "1", "null", 'say "hi"', "abc1", "a/b"]
PATTERNS = ["^a", "[0-9]", "^[a-z]*$", "^(?!b)", r"^\p{L}+$", r"\bab"]
TYPES = ["string", "integer", "number", "boolean", "null", "array", "object"]


def tool_schema(random, is_plain=False):
    """`is_plain` leaves out what only a few schemas in a thousand have."""
    maker = _Maker(random, is_plain)
    root = maker.object(0)
    if not is_plain and random.random() < 0.25:
        root |= maker.applicator(0, maker.part)
    definitions = {}
    while maker.wanted - definitions.keys():
        name = min(maker.wanted - definitions.keys())
        definitions[name] = maker.object(2) if name == "Node" or random.random() < 0.5 else maker.scalar()
    return root | ({"$defs": definitions} if definitions else {})


class _Maker:
    def __init__(self, random, is_plain):
        self.random, self.is_plain, self.wanted = random, is_plain, set()

    def some(self, chance, **keywords):
        return {keyword: make() for keyword, make in keywords.items() if self.random.random() < chance}

    def names(self, least=0):
        return self.random.sample(NAMES, self.random.randint(least, 3))

    def any(self, depth):
        pick = self.random.random()
        if depth > 2 or pick < 0.35:
            node = self.scalar()
        elif pick < 0.5:
            node = self.object(depth)
        elif pick < 0.62:
            node = self.array(depth)
        elif pick < 0.74:
            name = self.random.choice(["Node", "Other"])
            self.wanted.add(name)
            node = {"$ref": f"#/$defs/{name}"}
        elif pick < 0.86 or self.is_plain:
            node = {"anyOf": [self.any(depth + 1) for _ in range(self.random.randint(1, 3))]}
        elif pick < 0.9:
            return self.random.choice([True, False, {}])
        elif pick < 0.95:
            node = self.applicator(depth, self.any)
        else:
            node = self.object(depth) | self.applicator(depth, self.part)
        return node | self.some(0.15, description=lambda: "About it.", title=lambda: "T", default=self.value)

    def value(self):
        return self.random.choice(SCALARS)

    def scalar(self):
        pick = self.random.choice
        kind = pick(["string", "string", "integer", "number", "boolean", "enum", "const", "list"])
        if kind == "enum":
            return {"enum": self.random.sample(SCALARS[:4] + SCALARS[5:], 3)} | self.some(
                0.3, type=lambda: pick(TYPES[:4])
            )
        if kind == "const":
            return {"const": pick([*SCALARS, [1], {"a": 1}])}
        node = {"type": self.random.sample(TYPES, 2) if kind == "list" else kind}
        if kind in ("string", "list"):
            node |= self.some(
                0.15,
                minLength=lambda: pick([1, 2]),
                maxLength=lambda: 3,
                pattern=lambda: pick(PATTERNS),
                format=lambda: pick(["date", "email", "uri", "color"]),
                enum=lambda: ["a", "b"],
            )
        if kind in ("integer", "number", "list"):
            node |= self.some(0.15, minimum=lambda: pick([0, 0.5]), exclusiveMaximum=lambda: 12, multipleOf=lambda: 2)
        return node | self.some(0.05, nullable=lambda: True)

    def array(self, depth):
        def item():
            return self.any(depth + 1)

        node = {"type": "array"} | self.some(0.8, items=item)
        node |= self.some(
            0.15, minItems=lambda: self.random.choice([1, 2]), maxItems=lambda: 2, uniqueItems=lambda: True
        )
        if self.is_plain:
            return node
        return (
            node
            | self.some(0.15, prefixItems=lambda: [item(), item()])
            | self.some(0.05, contains=item, unevaluatedItems=item)
        )

    def object(self, depth):
        def child():
            return self.any(depth + 1)

        properties = {name: child() for name in self.names(least=depth == 0)}
        node = {"type": "object", "properties": properties}
        node |= self.some(0.7, required=lambda: [name for name in properties if self.random.random() < 0.5])
        node |= self.some(0.35, additionalProperties=lambda: self.random.choice([False, False, True, None]))
        if node.get("additionalProperties", 0) is None:
            node["additionalProperties"] = child()
        if self.is_plain:
            return node
        return node | self.some(
            0.05,
            patternProperties=lambda: {"^x": child()},
            propertyNames=lambda: {"maxLength": 5},
            minProperties=lambda: 1,
            required=self.names,
            dependentRequired=lambda: {"a": ["b"]},
            unevaluatedProperties=lambda: False,
        )

    def part(self, depth):
        """Something that is said about the same object as its parent."""
        return self.random.choice(
            [self.object(depth + 1), {"required": self.names(1)}, {"properties": {"a": self.scalar()}}]
        )

    def applicator(self, depth, member):
        keyword = self.random.choice(["allOf", "anyOf", "oneOf", "oneOf", "not", "if", "dependentSchemas"])
        if keyword == "if":
            return {"if": member(depth + 1), "then": member(depth + 1)} | self.some(
                0.5, **{"else": lambda: member(depth + 1)}
            )
        if keyword == "dependentSchemas":
            return {keyword: {"a": self.part(depth)}}
        return {keyword: member(depth + 1) if keyword == "not" else [member(depth + 1), member(depth + 1)]}


def call_for(random, schema, root=None, depth=0):
    """A guess at a valid value, with only keys that the schema asks for."""
    root = root or schema
    if isinstance(schema, bool) or depth > 6:
        return random.choice([*SCALARS, {"k": [1]}] if schema is True else SCALARS)
    if "$ref" in schema:
        return call_for(random, root["$defs"][schema["$ref"].rpartition("/")[2]], root, depth + 1)
    if "const" in schema or "enum" in schema:
        return random.choice(schema.get("enum") or [schema.get("const")])
    for keyword in ("anyOf", "oneOf", "allOf"):
        if keyword in schema and "type" not in schema:
            branch = random.choice(schema[keyword])
            value = call_for(random, branch, root, depth + 1)
            # An open neighbour might accept what its own branch refuses, with keys that nobody asked for.
            fits = validator({"allOf": [branch], "$defs": root.get("$defs", {})}).is_valid(value)
            return value if fits else random.choice(SCALARS)
    kind = schema.get("type", random.choice(TYPES[:5]))
    kind = random.choice(kind) if isinstance(kind, list) else kind
    if kind == "array":
        items = [*schema.get("prefixItems", []), *[schema.get("items", True)] * 3]
        return [call_for(random, item, root, depth + 1) for item in items[: random.randint(0, 3)]]
    if kind == "object":
        declared = schema.get("properties", {})
        chosen = [*schema.get("required", []), *(name for name in declared if random.random() < 0.6)]
        value = {name: call_for(random, declared.get(name, True), root, depth + 1) for name in chosen}
        asked = {
            "x1": schema.get("patternProperties", {}).get("^x", False),
            "k": schema.get("additionalProperties", False),
        }
        return value | {
            k: call_for(random, s, root, depth + 1)
            for k, s in asked.items()
            if s is not False and random.random() < 0.5
        }
    wanted = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}.get(kind, ())
    return random.choice([value for value in SCALARS if type(value) in wanted or random.random() < 0.05] or [None])
