"""Objects whose keys are not known in advance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from schemalint.checks.base import RESHAPED, SAME, WIDER, Change, KeywordCheck
from schemalint.checks.json_text import as_json_text, wording_of
from schemalint.checks.keyword import harm_of_losing, strip
from schemalint.engine.codecs import Codec, Mistakes
from schemalint.findings import Path, Severity
from schemalint.schema import prose
from schemalint.schema.keywords import accepts_anything, is_inert, words
from schemalint.schema.merging import both
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object, Schema, show, unused_name
from schemalint.targets.facts import Fact

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Rewrite
    from schemalint.engine.walk import Walk

_ABOUT_OTHER_KEYS = ("patternProperties", "additionalProperties", "propertyNames")
_MATCH_ANY_KEY = frozenset({"", ".*", "^.*$", ".+", "^.+$"})
_CLOSURE_LOST = Change(WIDER, "Removed; `restore` still refuses unknown keys.")


class Pairs(Codec):
    """A map travels as a list of its entries."""

    def encode(self, value: Json) -> Json:
        return [{"key": key, "value": item} for key, item in value.items()] if isinstance(value, dict) else value

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if not isinstance(value, list):
            return value
        entries: Object = {}
        for index, pair in enumerate(value):
            if not (isinstance(pair, dict) and isinstance(pair.get("key"), str) and pair.keys() == {"key", "value"}):
                mistakes.append(((*path, index), "must be an object with just a string `key` and a `value`"))
            elif pair["key"] in entries:
                mistakes.append(((*path, index, "key"), f"the key {show(pair['key'])} appears twice"))
            else:
                entries[pair["key"]] = pair["value"]
        return entries

    def locate(self, value: Json, path: Path) -> Path:
        if path and isinstance(value, dict) and path[0] in value:
            return (list(value).index(path[0]), "value", *path[1:])
        return path


class OtherKeys(Codec):
    """The keys that an object does not declare travel together in one property."""

    def __init__(self, name: str, declared: frozenset[str]) -> None:
        self.name = name
        self.declared = declared

    def encode(self, value: Json) -> Json:
        if not isinstance(value, dict):
            return value
        others = {key: item for key, item in value.items() if key not in self.declared}
        own = {key: item for key, item in value.items() if key in self.declared}
        return own | {self.name: others} if others else own

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if not isinstance(value, dict) or self.name not in value:
            return value
        own = dict(value)
        others = own.pop(self.name)
        if not isinstance(others, dict):
            mistakes.append(((*path, self.name), "must hold keys and their values"))
            return own
        for key in others:
            if key in self.declared or key in own:
                mistakes.append(((*path, self.name), f"{show(key)} has a place of its own and cannot be given here"))
        return own | others

    def locate(self, value: Json, path: Path) -> Path:
        return (self.name, *path) if path and path[0] not in self.declared and reach(value, path[:1])[0] else path

    def touches(self) -> list[str]:
        return [self.name]


def reshape_open_object(node: Object, walk: Rewrite) -> Change:
    """Give an object that asks for undeclared keys a shape in which every key is declared."""
    if node.get("properties") or walk.position == "root":
        return _gather_other_keys(node, walk)
    walk.read_below(node)
    patterns = node.get("patternProperties", {})
    rest = node.get("additionalProperties", _MATCH_ANY_KEY.isdisjoint(patterns))
    values: list[Schema] = [each for each in (*patterns.values(), rest) if each is not False]
    if not values or any(map(accepts_anything, values)):
        return as_json_text(node, walk)
    key: Schema = both({"type": "string"}, node.get("propertyNames", True))
    if rest is False and len(patterns) == 1:
        key = both(key, {"pattern": next(iter(patterns))})
    pair = {
        "type": "object",
        "properties": {"key": key, "value": values[0] if len(values) == 1 else {"anyOf": values}},
        "required": ["key", "value"],
    }
    out = {"type": "array", **wording_of(node, walk), "items": pair}
    out |= {f"{end}Items": node[f"{end}Properties"] for end in ("min", "max") if f"{end}Properties" in node}
    prose.add_hint(out, "a map, as a list of entries with distinct keys")
    for keyword in ("required", *["patternProperties"] * (len(values) > 1)):
        if node.get(keyword):
            walk.hint(out, keyword, node)
    return Change(RESHAPED | WIDER, "Sent as key and value pairs, which `restore` turns back.", out, Pairs())


def _gather_other_keys(node: Object, walk: Rewrite) -> Change:
    properties = node.get("properties", {})
    name = unused_name("other_properties", properties)
    others: Object = {"type": "object", "description": "Any further keys of this object."}
    others |= {keyword: node.pop(keyword) for keyword in _ABOUT_OTHER_KEYS if keyword in node}
    others.setdefault("additionalProperties", False)
    node |= {"properties": properties | {name: others}, "additionalProperties": False}
    remedy = f"Undeclared keys are sent in `{name}`, and `restore` moves them back."
    return Change(RESHAPED | WIDER, remedy, node, OtherKeys(name, frozenset(properties)))


def strip_pattern_properties(node: Object, walk: Rewrite) -> Change:
    """Remove the patterns, and widen `additionalProperties` to take the keys that they matched."""
    values = [each for each in node["patternProperties"].values() if each is not False]
    change = strip("patternProperties", node, walk)
    rest = node.get("additionalProperties", True)
    if values and not accepts_anything(rest):
        values += [rest] * (rest is not False)
        node["additionalProperties"] = values[0] if len(values) == 1 else {"anyOf": values}
    return change.again(node)


class UnsupportedMap(KeywordCheck):
    """The target does not take `additionalProperties` or `patternProperties`.

    Losing `additionalProperties: false` hardly matters. Losing a schema there hides what a map's
    values are, so `transform` says that in the description: "Each value: integer, at least 0."
    """

    name = "unsupported-map"
    keywords = words("additionalProperties patternProperties")

    def harm(self, node: Object, walk: Walk) -> tuple[Severity, str | None]:
        if node[self.keyword] is False or is_inert(self.keyword, node):
            return "note", None
        return harm_of_losing(self.keyword, node, walk)[0], "the model cannot see what the map's values are"

    def fix(self, node: Object, found: Fact, walk: Rewrite) -> Change:
        if self.keyword == "additionalProperties" and node[self.keyword] is False and "patternProperties" not in node:
            del node[self.keyword]
            return _CLOSURE_LOST
        if "patternProperties" not in node:
            return strip(self.keyword, node, walk)
        walk.read()
        if self.target.closes_objects and self.site.kind == "object" and node["patternProperties"]:
            return reshape_open_object(node, walk) if walk.options.reshape else self.stuck(found)
        if not self.target.refusals("additionalProperties", self.site):
            return strip_pattern_properties(node, walk)
        changes = [strip(keyword, node, walk) for keyword in list(node) if keyword in self.keywords]
        return Change(WIDER if any(each.effect == WIDER for each in changes) else SAME, changes[0].remedy, node)
