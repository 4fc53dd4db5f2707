"""Schemas that are built to take forever or to overflow a stack."""

from support import STRING, obj, one


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def chain(make, length=30):
    return one(
        ref("L0"),
        **{"$defs": {f"L{n}": make(ref(f"L{n + 1}")) for n in range(length)} | {f"L{length}": STRING}},
    )


def nested(levels, wrap=one, core=STRING):
    for _ in range(levels):
        core = wrap(core)
    return core


def cyclic():
    schema = obj({})
    schema["properties"]["a"] = schema
    return schema


def multiplied_unions():
    return one({"allOf": [{"anyOf": [obj({f"p{n}_{m}": STRING}, f"p{n}_{m}") for m in range(4)]} for n in range(20)]})


def mutual_recursion():
    names = [f"N{n}" for n in range(12)]
    return one(ref("N0"), **{"$defs": {name: obj({other: ref(other) for other in names}) for name in names}})


SURVIVABLE = {
    "doubling properties": lambda: chain(lambda inner: obj({"x": inner, "y": inner})),
    "doubling unions": lambda: chain(lambda inner: {"anyOf": [inner, {"type": "array", "items": inner}]}),
    "doubling allOf": lambda: chain(lambda inner: {"allOf": [inner, inner]}),
    "long chain": lambda: chain(lambda inner: obj({"x": inner}), 2000),
    "multiplied unions": multiplied_unions,
    "mutual recursion": mutual_recursion,
    "wide root": lambda: obj({f"p{n}": STRING for n in range(6000)}),
    "ninety levels": lambda: nested(90),
    "huge numbers": lambda: one({"type": "integer", "exclusiveMaximum": 1e308, "multipleOf": 10**300}),
    "lone surrogates": lambda: obj({"\ud800": {"const": "\udfff", "pattern": "\ud800", "description": "\ud800"}}),
    "many alternatives": lambda: one(STRING | {"pattern": "a|" * 45_000 + "b"}),
    "backtracking": lambda: one(STRING | {"pattern": r"^([a-zA-Z0-9]+\s?)*$", "enum": ["a" * 40 + "!"]}),
}
REFUSED = {
    "loop without a schema": lambda: one(ref("A"), **{"$defs": {"A": ref("B"), "B": {"allOf": [ref("A")]}}}),
    "2,000 levels": lambda: nested(2000),
    "deep default": lambda: one({"default": nested(2000, lambda inner: [inner])}),
    "cyclic": cyclic,
    "NaN": lambda: one({"enum": [float("nan")]}),
    "5,000 digits": lambda: one({"maximum": 10**5000}),
    "repeats": lambda: one({"pattern": "((a{999}){999}){999}"}),
}
