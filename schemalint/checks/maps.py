"""Objects whose keys are not known in advance."""

from schemalint.checks.as_text import object_as_text
from schemalint.checks.base import KeywordCheck
from schemalint.checks.hints import hint, strip, wording_of
from schemalint.checks.keyword import harm_of_losing
from schemalint.checks.walk import RESHAPED, SAME, WIDER, Change, Rewriting
from schemalint.codecs.objects import OtherKeys, Pairs
from schemalint.findings import Severity
from schemalint.schema import prose
from schemalint.schema.keywords import accepts_anything, is_inert, words
from schemalint.schema.merging import both
from schemalint.schema.values import Object, Schema, unused_name
from schemalint.targets.facts import Fact

_ABOUT_OTHER_KEYS = ("patternProperties", "additionalProperties", "propertyNames")
_MATCH_ANY_KEY = frozenset({"", ".*", "^.*$", ".+", "^.+$"})
_CLOSURE_LOST = Change(WIDER, "Removed; `restore` still refuses unknown keys.")


def reshape_open_object(node: Object, walk: Rewriting) -> Change:
    """Give an object that asks for undeclared keys a shape in which every key is declared."""
    if node.get("properties") or walk.site.position == "root":
        return _gather_other_keys(node, walk)
    patterns = node.get("patternProperties", {})
    rest = node.get("additionalProperties", _MATCH_ANY_KEY.isdisjoint(patterns))
    values: list[Schema] = [each for each in (*patterns.values(), rest) if each is not False]
    if not values or any(map(accepts_anything, values)):
        return object_as_text(node, walk)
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
    for keyword in ("required", "patternProperties") if len(values) > 1 else ("required",):
        if node.get(keyword):
            hint(out, keyword, walk, node)
    return Change(RESHAPED | WIDER, "Sent as key and value pairs, which `restore` turns back.", out, Pairs())


def _gather_other_keys(node: Object, walk: Rewriting) -> Change:
    properties = node.get("properties", {})
    name = unused_name("other_properties", properties)
    others: Object = {"type": "object", "description": "Any further keys of this object."}
    others |= {keyword: node.pop(keyword) for keyword in _ABOUT_OTHER_KEYS if keyword in node}
    others.setdefault("additionalProperties", False)
    node |= {"properties": properties | {name: others}, "additionalProperties": False}
    remedy = f"Undeclared keys are sent in `{name}`, and `restore` moves them back."
    return Change(RESHAPED | WIDER, remedy, node, OtherKeys(name, frozenset(properties)))


def strip_pattern_properties(node: Object, walk: Rewriting) -> Change:
    """Remove the patterns, and widen `additionalProperties` to take the keys that they matched."""
    values = [each for each in node["patternProperties"].values() if each is not False]
    change = strip("patternProperties", node, walk)
    rest = node.get("additionalProperties", True)
    if values and not accepts_anything(rest):
        values += [] if rest is False else [rest]
        node["additionalProperties"] = values[0] if len(values) == 1 else {"anyOf": values}
    return change.again(node)


class UnsupportedMap(KeywordCheck):
    """The target does not take `additionalProperties` or `patternProperties`.

    Losing `additionalProperties: false` hardly matters. Losing a schema there hides what a map's
    values are, so `transform` says that in the description: "Each value: integer, at least 0."
    """

    name = "unsupported-map"
    keywords = words("additionalProperties patternProperties")

    def harm(self, node: Object) -> tuple[Severity, str | None]:
        if node[self.keyword] is False or is_inert(self.keyword, node):
            return "note", None
        return harm_of_losing(self.keyword, node)[0], "the model cannot see what the map's values are"

    def fix(self, node: Object, found: Fact, walk: Rewriting) -> Change:
        if self.keyword == "additionalProperties" and node[self.keyword] is False and "patternProperties" not in node:
            del node[self.keyword]
            return _CLOSURE_LOST
        if "patternProperties" not in node:
            return strip(self.keyword, node, walk)
        if self.target.closes_objects and self.site.kind == "object" and node["patternProperties"]:
            return reshape_open_object(node, walk) if walk.options.reshape else self.stuck(found)
        if not self.target.refusals("additionalProperties", self.site):
            return strip_pattern_properties(node, walk)
        changes = [strip(keyword, node, walk) for keyword in list(node) if keyword in self.keywords]
        return Change(WIDER if any(each.effect == WIDER for each in changes) else SAME, changes[0].remedy, node)
