"""The tools that a module made when it ran, placed in its code."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from schemalint.apis.discovery import search
from schemalint.apis.formats import APIS
from schemalint.apis.outputs import Output
from schemalint.apis.toolset import ToolSet
from schemalint.findings import Finding, Path
from schemalint.schema.values import Json, Object
from schemalint.sources.base import Source, Spot
from schemalint.sources.python_spots import Definition, assigned_name
from schemalint.sources.python_text import PythonSource
from schemalint.sources.sifting import Sets

_CAUSES = {
    "const": '`Literal["x"]` with one value makes `const`.',
    "$ref": "A nested model or an Enum makes `$ref`.",
    "$defs": "A nested model or an Enum makes `$defs`.",
    "additionalProperties": "A `dict`, or a model's `extra` setting, decides `additionalProperties`.",
    "anyOf": "A union, such as `X | None`, makes `anyOf`.",
    "oneOf": "A union with a `discriminator` makes `oneOf`.",
    "discriminator": "`Field(discriminator=...)` makes this.",
    "prefixItems": "A `tuple` makes `prefixItems`.",
    "uniqueItems": "A `set` makes `uniqueItems`.",
    "exclusiveMinimum": "`gt=` makes this; `ge=` makes `minimum`.",
    "exclusiveMaximum": "`lt=` makes this; `le=` makes `maximum`.",
    "minimum": "`ge=` makes this.",
    "maximum": "`le=` makes this.",
    "multipleOf": "`multiple_of=` makes this.",
    "pattern": "`pattern=` makes this.",
    "format": "A type such as `UUID`, `AnyUrl` or `timedelta` makes `format`.",
    "default": "A default value makes this.",
    "required": "A parameter with a default value is optional.",
    **dict.fromkeys(("minLength", "minItems"), "`min_length=` makes this."),
    **dict.fromkeys(("maxLength", "maxItems"), "`max_length=` makes this."),
}
WRAP = "client = schemalint.wrap(client)"


class RunModule(Source):
    is_code = True

    def __init__(self, code: PythonSource, found: Object, spots: list[Spot]) -> None:
        super().__init__(code.name, [], code.text)
        self._code = code
        self._definitions = {node.name: node for node in ast.walk(code.module) if isinstance(node, Definition)}
        self._records: list[Object] = found["tools"]
        self._spots = spots
        self.is_server = any(record["is_served"] for record in self._records) or "mcp" in code.text.lower()
        self.sets: Sets = []
        self.covered: set[Spot] = set()
        self._origins: dict[tuple[int, Path], Spot | None] = {}
        self._add_tools()
        self._add_outputs(found["outputs"])

    def _add_tools(self) -> None:
        self.documents.append({"tools": [record["entry"] for record in self._records]})
        for tools in search(self.documents[0]):
            self.sets.append((0, tools))
            for tool in tools.tools:
                record = self._records[int(tool.path[1])]
                named = [spot for spot in self._spots if spot.name == tool.name]
                held = [spot for spot in self._spots if spot.symbol in record["symbols"] and not spot.output_key]
                # A low-level server's handler makes its tools anew each time, so nothing leads from them to the code.
                listed = [spot for spot in self._spots if spot.name is None and record["is_served"] and not named]
                self.covered.update(named, held, listed)
                self._origins[0, tool.path[:2]] = next(iter(named + held + listed), None)

    def _add_outputs(self, schemas: dict[str, Json]) -> None:
        for spot in self._spots:
            if spot.output_key and spot.symbol in schemas:
                api = next(api for api in APIS.values() if spot.output_key in api.class_places)
                tools, document = ToolSet(), {spot.output_key: schemas[spot.symbol]}
                tools.outputs.append(Output(api, document, (spot.output_key,), schemas[spot.symbol], is_for_sdk=True))
                tools.outputs[0].name = spot.symbol
                self._origins[len(self.documents), ()] = spot
                self.sets.append((len(self.documents), tools))
                self.documents.append(document)
                self.covered.add(spot)

    def locate(self, document: int, path: Path) -> tuple[int, int] | None:
        spot = self._origins.get((document, () if document else path[:2]))
        if spot is None or spot.symbol not in self._definitions or spot.line != self._definitions[spot.symbol].lineno:
            return spot and spot[:2]
        node: ast.AST = self._definitions[spot.symbol]
        steps = list(map(str, path))
        for keyword, name in pairwise(steps):
            if keyword in ("$defs", "definitions"):
                users = (field for field in _fields_of(node).values() if name in _names_in(field))
                node = self._definitions.get(name) or next(users, node)
            elif keyword == "properties":
                owners = [node, *(self._definitions[each] for each in _names_in(node) if each in self._definitions)]
                node = next((fields[name] for owner in owners if name in (fields := _fields_of(owner))), node)
        return self._code.position_of_node(node)

    def advice(self, finding: Finding) -> str | None:
        if finding.severity == "note" or finding.outcome == "malformed":
            return None
        proxy = f"schemalint proxy -m {finding.target.partition('+')[0]} -- COMMAND"
        remedy = f"To keep it, start the server with `{proxy}`." if self.is_server else f"To keep it, add `{WRAP}`."
        return " ".join(filter(None, [_CAUSES.get(finding.keyword or ""), remedy]))


def _fields_of(node: ast.AST) -> dict[str, ast.AST]:
    if isinstance(node, ast.ClassDef):
        return {name: each for each in node.body if (name := assigned_name(each))}
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return {each.arg: each for each in (*node.args.args, *node.args.kwonlyargs)}
    return {}


def _names_in(node: ast.AST) -> Iterator[str]:
    """The classes that a field's type may name. For a function or a class, those of its fields and bases."""
    parts = [*_fields_of(node).values(), *getattr(node, "bases", ())] if isinstance(node, Definition) else [node]
    for each in (inner for part in parts for inner in ast.walk(getattr(part, "annotation", None) or part)):
        if isinstance(each, ast.Name):
            yield each.id
        elif isinstance(each, ast.Constant) and isinstance(each.value, str):
            yield each.value
