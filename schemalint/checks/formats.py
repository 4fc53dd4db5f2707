"""Values of `format`."""

from collections.abc import Iterable

from schemalint.checks.base import Check
from schemalint.checks.hints import strip
from schemalint.checks.rule import FactKeys
from schemalint.checks.walk import NARROWER, SAME, Change, Rewriting, Walk
from schemalint.findings import Fault
from schemalint.schema.document import Document
from schemalint.schema.values import Object, show
from schemalint.targets.facts import Site

INTEGER_FORMATS = {
    "int8": ("int32", -(2**7), 2**7 - 1),
    "int16": ("int32", -(2**15), 2**15 - 1),
    "uint8": ("int32", 0, 2**8 - 1),
    "uint16": ("int32", 0, 2**16 - 1),
    "uint32": ("int64", 0, 2**32 - 1),
}
_SYNONYMS = {"float32": "float", "float64": "double", "base64": "byte", "datetime": "date-time"}


def integer_bounds(node: Object) -> Object:
    """The bounds of a node whose `format` is one of `INTEGER_FORMATS`: its own, where they are tighter."""
    _, least, most = INTEGER_FORMATS[node["format"]]
    return {"minimum": max(least, node.get("minimum", least)), "maximum": min(most, node.get("maximum", most))}


class UnsupportedFormat(Check):
    """The target reads only some values of `format`.

    `transform` uses a listed format where that says the same: `uint8` becomes `int32` with the
    bounds 0 and 255. Any other format moves into the description, as "Format: email."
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
        if name in INTEGER_FORMATS and "integer" in self.site.types and self._reads(INTEGER_FORMATS[name][0]):
            wider, bounds = INTEGER_FORMATS[name][0], integer_bounds(node)
            remedy = f"Rewritten as {wider} from {bounds['minimum']} to {bounds['maximum']}."
            return Change(NARROWER, remedy, node | {"format": wider} | bounds)
        return strip("format", node, walk)

    def _reads(self, name: str) -> bool:
        return not any(fact.covers(name) for fact in self.target.at(self.name, self.site))
