"""Values of `format`."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.hints import strip
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import NARROWER, SAME, Change, Rewriting, Walk
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.keywords import IN_PLACE, choices
from schemalint.schema.values import Object, is_number, show
from schemalint.targets.facts import Site

INTEGER_FORMATS = {
    "int8": ("int32", -(2**7), 2**7 - 1),
    "int16": ("int32", -(2**15), 2**15 - 1),
    "uint8": ("int32", 0, 2**8 - 1),
    "uint16": ("int32", 0, 2**16 - 1),
    "uint32": ("int64", 0, 2**32 - 1),
}
_NAME_A_NUMBER = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "default")
_SYNONYMS = {"float32": "float", "float64": "double", "base64": "byte", "datetime": "date-time"}


def integer_bounds(node: Object) -> Object | None:
    """The bounds that a node's `format` implies, or its own tighter ones. None if anything may say otherwise."""
    if node.get("format") not in INTEGER_FORMATS or not IN_PLACE.isdisjoint(node):
        return None
    _, least, most = INTEGER_FORMATS[node["format"]]
    named = [node[keyword] for keyword in _NAME_A_NUMBER if keyword in node] + (choices(node) or [])
    if not all(least <= number <= most for number in filter(is_number, named)):
        return None
    return {"minimum": node.get("minimum", least), "maximum": node.get("maximum", most)}


class UnsupportedFormat(Check):
    """The target reads only some values of `format`.

    `transform` uses a listed format where that says the same: `uint8` becomes `int32` with the
    bounds 0 and 255, unless the schema names a number outside them. Any other format moves into the
    description, as "Format: email."
    """

    name = "unsupported-format"
    fact_keys = FactKeys(optional="keywords only standard_only")

    @classmethod
    def watches(cls, site: Site) -> bool:
        return site.has("format")

    def find(self, node: Object, walk: Walk) -> bool:
        return "format" in node and self.fact.covers(node["format"])

    def describe(self, node: Object, found: bool, document: Document) -> Iterable[Fault]:
        verb = "not accepted" if self.fact.outcome == "rejected" else self.fact.outcome
        problem = f"The format {show(node['format'])} is {verb}."
        yield self.by(self.fact, "format", problem, ("format",), is_told=True)

    def fix(self, node: Object, found: bool, walk: Rewriting) -> Change:
        name = node["format"]
        if name in _SYNONYMS and self._reads(_SYNONYMS[name]):
            node["format"] = _SYNONYMS[name]
            return Change(SAME, f"Rewritten as {_SYNONYMS[name]}.")
        bounds = integer_bounds(node) if "integer" in self.site.types else None
        if bounds and self._reads(wider := INTEGER_FORMATS[name][0]):
            remedy = f"Rewritten as {wider} from {bounds['minimum']} to {bounds['maximum']}."
            return Change(NARROWER, remedy, node | {"format": wider} | bounds)
        return strip("format", node, walk)

    def _reads(self, name: str) -> bool:
        return not any(fact.covers(name) for fact in self.target.at(self.name, self.site))
