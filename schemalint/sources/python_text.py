"""Python code, which is parsed and never run. Its literals are read, and its other tools are spotted."""

import ast
import os
import re
import shlex
import warnings
from collections import Counter
from functools import cached_property
from importlib.util import decode_source

from schemalint.apis.formats import GROUPS, SCHEMA_FIELDS, WRAPPERS
from schemalint.apis.outputs import ANY_OUTPUT_KEY
from schemalint.findings import Finding, Path
from schemalint.schema.keywords import HOLDS_MAP, HOLDS_ONE
from schemalint.schema.values import Json
from schemalint.sources.base import MAX_VALUES, Source, Spot, Unreadable
from schemalint.sources.python_spots import assigned_name, last_name, sightings_in

_UNKNOWN = object()
_SPREAD = "**"
_TOOL_CLASS = "(Tool|Function|Declaration|Definition|Param|Spec|dict)$"
_TELLING_ARGUMENTS = SCHEMA_FIELDS.union(GROUPS, WRAPPERS, ANY_OUTPUT_KEY)


class PythonSource(Source):
    """Each outermost literal is a document. So are a call's keyword arguments, as in `Tool(name=...)`."""

    is_code = True

    def __init__(self, name: str, code: bytes | str) -> None:
        try:
            super().__init__(name, [], code if isinstance(code, str) else decode_source(code))
            self.module = module = parsed(self.text)
        except (SyntaxError, ValueError, MemoryError) as error:
            place = getattr(error, "lineno", None), getattr(error, "offset", None)
            raise Unreadable(name, f"invalid Python: {getattr(error, 'msg', error)}", *place) from None
        self.was_run = False
        self._constants = _constants_of(module)
        self._places: list[dict[Path, ast.AST]] = []
        self._holes: list[list[Path]] = []
        self._read: set[int] = set()
        self._room = MAX_VALUES // 10
        literals = [node for node in ast.walk(module) if isinstance(node, ast.expr) and _is_container(node)]
        # Requests first, so that a tool that one names is checked with the request's model.
        for node in sorted(literals, key=lambda node: not isinstance(node, ast.Call)):
            if id(node) not in self._read:
                self._places.append({(): node})
                self._holes.append([])
                self.documents.append(self._value(node, (), ()))
        for sighting in sightings_in(module, self._constants):
            self.spots.append(Spot._make((*self.position_of_node(sighting.node), *sighting[1:])))
        self.spots = sorted(set(self.spots), key=lambda spot: spot[:2])

    def how_to_check(self) -> str:
        if self._makes_server_in_a_function:
            folder = os.path.dirname(os.path.abspath(self.name))
            is_program = os.path.isfile(os.path.join(folder, "__main__.py"))
            command = f"python -m {os.path.basename(folder)}" if is_program else f"python {self.name}"
            return f"schemalint check --mcp {shlex.quote(command)}"
        if self.was_run:
            return "importing does not make them, so use --mcp COMMAND, or call schemalint.check(tools) in a test"
        return "schemalint check --run"

    @cached_property
    def _makes_server_in_a_function(self) -> bool:
        return bool(re.search(r"(?m)^[ \t]+(@\w+\.list_tools\(|\w+ = Server\()", self.text))

    def symbol_at(self, line: int) -> str | None:
        """The module's variable, function or class that a line belongs to."""
        statement = next((each for each in self.module.body if each.lineno <= line <= (each.end_lineno or 0)), None)
        return getattr(statement, "name", None) or assigned_name(statement) if statement else None

    def locate(self, document: int, path: Path) -> tuple[int, int]:
        places, steps = self._places[document], tuple(map(str, path))
        node = next(places[steps[:length]] for length in range(len(steps), -1, -1) if steps[:length] in places)
        return self.position_of_node(node)

    def position_of_node(self, node: ast.AST) -> tuple[int, int]:
        line, offset = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
        return line, len(self.excerpt(line, 0, offset).encode()[:offset].decode(errors="ignore")) + 1

    def unchecked(self, document: int, path: Path) -> list[Path]:
        steps = tuple(map(str, path))
        return [hole for hole in self._holes[document] if hole[: len(steps)] == steps]

    def is_artefact(self, document: int, path: Path, finding: Finding) -> bool:
        steps = tuple(map(str, path))
        for hole in self._holes[document]:
            parent = hole[:-2] if hole[-2:] == ("properties", _SPREAD) else hole[:-1]
            is_near = steps[: len(parent)] == parent and len(steps) <= len(parent) + 2
            is_related = finding.keyword in (hole[-1], "required", "properties") or steps == parent
            hides_much = hole[-1] not in ("description", "title") and hole[-2:-1] != ("properties",)
            if steps[: len(hole)] == hole or (is_near and is_related and (hides_much or hole[-1] == _SPREAD)):
                return True
            if finding.rule == "unresolved-reference" and {"$defs", "definitions", _SPREAD} & {*hole[-2:]}:
                return True
        return False

    def _value(self, node: ast.expr, path: Path, names: tuple[str, ...]) -> Json:
        self._room -= 1
        if self._room < 0:
            raise Unreadable(self.name, f"its literals expand to more than {MAX_VALUES // 10:,} values")
        if isinstance(node, ast.Name) and node.id in self._constants and node.id not in names:
            return self._value(self._constants[node.id], path, (*names, node.id))
        if not _is_container(node, is_nested=True):
            try:
                value = ast.literal_eval(node)
            except (ValueError, TypeError):
                return _UNKNOWN
            return value if value is None or isinstance(value, str | int | float) else _UNKNOWN
        self._read.add(id(node))
        is_list = isinstance(node, ast.List | ast.Tuple)
        result: dict[str, Json] = {}
        for key, place, child in _members(node):
            step = str(len(result)) if is_list else key
            self._places[-1][(*path, step)] = place
            value = _UNKNOWN if key == _SPREAD else self._value(child, (*path, step), names)
            if value is _UNKNOWN:
                is_gap = is_list and path[-1:] not in (("anyOf",), ("oneOf",), ("allOf",))
                hole = (*path, _SPREAD if is_gap else step)
                self._places[-1][hole] = place
                self._holes[-1].append(hole)
                value = _stand_in(key, path, is_list and not is_gap)
            if value is not _UNKNOWN:
                result[step] = value
        if not SCHEMA_FIELDS.isdisjoint(result) and self._is_template(result, path):
            if _defines_a_tool(node, result, path):
                line, column = self.position_of_node(node)
                self.spots.append(Spot(line, column, None, self.symbol_at(line)))
            return {}
        return list(result.values()) if is_list else result

    def _is_template(self, members: dict[str, Json], path: Path) -> bool:
        """It has a tool's keys, but neither a name nor a schema of its own."""
        holes = self._holes[-1]
        return (*path, "name") in holes and any((*path, field) in holes for field in SCHEMA_FIELDS & members.keys())


def _defines_a_tool(template: ast.expr, members: dict[str, Json], path: Path) -> bool:
    """Not if it takes its schema from a tool that is defined elsewhere, or merely has a name and parameters."""
    schemas = (ast.unparse(value) for key, _, value in _members(template) if key in SCHEMA_FIELDS)
    is_converted = any(re.search(rf"""[.'"]({"|".join(SCHEMA_FIELDS)})\b""", schema) for schema in schemas)
    is_evident = "parameters" not in members or "description" in members or "type" in members or "function" in path[-1:]
    is_other_class = isinstance(template, ast.Call) and not re.search(_TOOL_CLASS, last_name(template) or "")
    return is_evident and not is_converted and not (is_other_class and "parameters" in members)


def parsed(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text)


def _stand_in(key: str, path: Path, is_branch: bool) -> Json:
    """What takes the place of an expression, so that the rest can still be checked."""
    if key == _SPREAD:
        return _UNKNOWN
    if is_branch or (path and path[-1] in HOLDS_MAP) or key in HOLDS_ONE:
        return {}
    if key in SCHEMA_FIELDS or key.lower().endswith("schema"):
        return {"type": "object"}
    return "computed" if key in ("name", "description") else _UNKNOWN


def _is_container(node: ast.AST, is_nested: bool = False) -> bool:
    if isinstance(node, ast.Call):
        is_dict = is_nested and isinstance(node.func, ast.Name) and node.func.id == "dict"
        return is_dict or any(keyword.arg in _TELLING_ARGUMENTS for keyword in node.keywords)
    if isinstance(node, ast.List | ast.Tuple):
        return is_nested or any(isinstance(item, ast.Dict) for item in node.elts)
    return isinstance(node, ast.Dict)


def _members(node: ast.expr) -> list[tuple[str, ast.AST, ast.expr]]:
    if isinstance(node, ast.Dict):
        return [
            (
                key.value if isinstance(key, ast.Constant) and isinstance(key.value, str) else _SPREAD,
                key or value,
                value,
            )
            for key, value in zip(node.keys, node.values, strict=True)
        ]
    if isinstance(node, ast.Call):
        spreads = [(_SPREAD, argument, argument) for argument in node.args]
        return [*spreads, *((keyword.arg or _SPREAD, keyword, keyword.value) for keyword in node.keywords)]
    assert isinstance(node, ast.List | ast.Tuple)
    return [("", item, item) for item in node.elts]


def _constants_of(module: ast.Module) -> dict[str, ast.expr]:
    """The module-level names that are bound once, and never assigned into."""
    bindings: Counter[str] = Counter()
    for node in ast.walk(module):
        if isinstance(node, ast.arg):
            bindings[node.arg] += 1
        elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            bindings[getattr(node, "id", "")] += 1
    constants = {}
    for statement in module.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            if isinstance(target, ast.Name) and bindings[target.id] == 1:
                constants[target.id] = statement.value
    return constants
