"""Finds what is malformed in a schema, and mends what has one evident meaning."""

from __future__ import annotations

import math
from typing import NamedTuple

from schemalint.findings import Fault, Path, Severity
from schemalint.schema import drafts, patterns
from schemalint.schema.keywords import (
    CONSTRAINTS,
    COUNT,
    DATA,
    FLAG,
    HOLDS_MAP,
    HOLDS_SCHEMAS,
    NUMBER,
    SHAPES,
    STANDARD,
    TEXT,
    TYPES,
    map_subschemas,
    subschemas,
)
from schemalint.schema.spelling import ANY_TYPE, TYPE_MEANT, keyword_meant
from schemalint.schema.values import (
    MAX_DEPTH,
    MAX_NODES,
    Json,
    Object,
    Schema,
    from_text,
    show,
    to_plain,
    too_deep,
    too_large,
)

_TEXTS = frozenset(keyword for keyword, shape in SHAPES.items() if shape is TEXT)
_REMOVE = object()
_NO_REPAIR = object()


class Flaw(NamedTuple):
    """Something malformed, at `fault.steps` from the root. Without a remedy it has no evident meaning."""

    fault: Fault
    remedy: str | None


def flaw(rule: str, path: Path, message: str, remedy: str | None, severity: Severity = "error") -> Flaw:
    keyword = next((str(step) for step in reversed(path[-2:]) if step in STANDARD), None)
    if rule == "misspelt-keyword":
        keyword = str(path[-1])
    return Flaw(Fault(rule, severity, "malformed", keyword, message, path), remedy)


class Repairer:
    """Gives well-formed schemas in their own draft. What needs no repair is returned itself, not copied.

    `protobuf` allows the spellings of a schema that is sent as a protocol buffer: upper-case
    types, snake-case keywords and quoted numbers.
    """

    def __init__(self, draft: int | None, protobuf: bool) -> None:
        self.flaws: list[Flaw] = []
        self.size = 0
        self.has_embedded_ids = False
        self._draft = draft
        self._protobuf = protobuf
        self._written_as: dict[tuple[int, str], Path] = {}

    def repair_root(self, schema: Json) -> Schema:
        if not is_parameter_map(schema):
            return self.repair(schema, ())
        is_valid = all(SHAPES[name].fits(value) for name, value in schema.items() if name in SHAPES)
        message = "The parameters are listed at the top level, where nothing reads them as parameters."
        remedy = "Moved under `properties`."
        self.flaws.append(flaw("misplaced-properties", (), message, remedy, "warning" if is_valid else "error"))
        root = {"properties": {name: self.repair(child, (name,), 1) for name, child in schema.items()}}
        self._written_as[id(root), "properties"] = ()
        return root

    def written_path(self, root: Schema, path: Path) -> Path:
        """A path in the repaired schema, as a path in the one that the author wrote."""
        if not self._written_as:
            return path
        value: Json = root
        written: Path = ()
        for index, step in enumerate(path):
            written += self._written_as.get((id(value), str(step)), (step,))
            try:
                value = value[step]
            except (LookupError, TypeError):
                return written + path[index + 1 :]
        return written

    def repair(self, schema: Json, path: Path, depth: int = 0) -> Schema:
        self.size += 1
        if depth > MAX_DEPTH:
            raise too_deep()
        if self.size > MAX_NODES:
            raise too_large()
        if type(schema) is not dict:
            schema = self._as_schema(schema, path)
            if isinstance(schema, bool):
                return schema
        node: Object = schema
        renamed: dict[str, Path] = {}
        holds_schemas = False
        for keyword, value in node.items():
            if type(value) is str and (keyword in _TEXTS or (keyword == "type" and value in TYPES)):
                continue
            if keyword not in SHAPES or not SHAPES[keyword].fits(value):
                node = self._mend_keywords(node, path, renamed)
                holds_schemas = True
                break
            holds_schemas = holds_schemas or keyword in HOLDS_SCHEMAS
        if depth and ("$id" in node or ("id" in node and self._draft == 4)):
            self.has_embedded_ids = True
        if holds_schemas:
            node = self._mend_properties(node, path, renamed) if "properties" in node else node
            node = self._repair_children(node, path, depth + 1, renamed)
            for keyword, steps in renamed.items():
                self._written_as[id(node), keyword] = steps
        return node

    def _repair_children(self, node: Object, path: Path, depth: int, renamed: dict[str, Path]) -> Object:
        repaired: dict[Path, Schema] = {}
        for steps, child in subschemas(node):
            written = renamed[str(steps[0])] + steps[1:] if renamed and steps[0] in renamed else steps
            if (mended := self.repair(child, path + written, depth)) is not child:
                repaired[steps] = mended
        changed = {str(steps[0]) for steps in repaired}
        return node | {k: map_subschemas(k, node[k], repaired.get) for k in changed} if changed else node

    def _as_schema(self, value: Json, path: Path) -> Schema:
        plain = to_plain(value)
        if isinstance(plain, dict | bool):
            return plain
        name = TYPE_MEANT.get(plain.lower()) if isinstance(plain, str) else None
        remedy = f'Read as {{"type": "{name}"}}.' if name else None
        message = f"A schema must be an object or a boolean, not {show(plain)}."
        self.flaws.append(flaw("invalid-value", path, message, remedy))
        return {"type": name} if name else {}

    def _mend_keywords(self, node: Object, path: Path, renamed: dict[str, Path]) -> Object:
        mended: Object = {}
        for written, value in node.items():
            if type(written) is not str:
                message = f"A keyword must be a string, not {show(written)}."
                self.flaws.append(flaw("invalid-value", path, message, None))
                continue
            keyword = written if written in SHAPES else self._respelt(written, node, path)
            if keyword != written:
                renamed[keyword] = (written,)
            if not SHAPES.get(keyword, DATA).fits(value):
                value = self._mend_value(keyword, value, (*path, written))
            if value is not _REMOVE:
                mended[keyword] = value
        is_same = len(mended) == len(node) and all(node.get(k, _REMOVE) is v for k, v in mended.items())
        return node if is_same else mended

    def _respelt(self, word: str, node: Object, path: Path) -> str:
        if self._protobuf and "_" in word:
            first, *rest = word.split("_")
            camel = first + "".join(map(str.title, rest))
            if camel in SHAPES or camel == "propertyOrdering":
                return camel
        keyword = keyword_meant(word, node)
        if keyword is None:
            return word
        message = f"`{word}` is not a keyword and has no effect; `{keyword}` is."
        self.flaws.append(flaw("misspelt-keyword", (*path, word), message, f"Read as `{keyword}`.", "warning"))
        return keyword

    def _mend_value(self, keyword: str, written: Json, path: Path) -> Json:
        shape = SHAPES.get(keyword, DATA)
        older = drafts.is_older_spelling(keyword, written)
        if older and (self._draft is None or drafts.allows_older_spelling(keyword, self._draft)):
            return written
        if keyword == "$id" and type(written) is str and (self._draft or drafts.LATEST) < 2019:
            return written
        value = to_plain(written)
        if shape.fits(value):
            return value
        meant = value if older or drafts.is_older_spelling(keyword, value) else _value_meant(keyword, value)
        if self._protobuf and meant is not _NO_REPAIR and _is_protobuf_spelling(keyword, value, meant):
            return meant
        rule, message = "invalid-value", f"`{keyword}` must be {shape.expected}, not {show(value)}."
        if keyword == "type":
            rule = "invalid-type"
        elif keyword == "required" and isinstance(value, bool):
            rule, message = "required-flag", "`required` is a list of names on the parent object, not a flag."
        elif culprit := _faulty_pattern(keyword, value):
            rule, message = "invalid-pattern", culprit
        remedy = None
        if meant is not _NO_REPAIR:
            remedy = "Removed." if meant is _REMOVE else f"Read as {show(meant)}."
            if older or rule == "required-flag":
                remedy = "Read as in the drafts that allow it."
        self.flaws.append(flaw(rule, path, message, remedy))
        return _REMOVE if meant is _NO_REPAIR else meant

    def _mend_properties(self, node: Object, path: Path, renamed: dict[str, Path]) -> Object:
        """Move what belongs to the object out of its properties."""
        properties, at = node["properties"], (*path, "properties")
        if properties.get("type") == "object" and type(properties.get("properties")) is dict:
            message = "`properties` holds a whole schema instead of a map of names to schemas."
            self.flaws.append(flaw("misplaced-properties", at, message, "Read as this object's schema."))
            node = node | self._mend_keywords(properties, at, {})
            renamed.update({keyword: ("properties", keyword) for keyword in properties})
            return node
        required = [n for n, child in properties.items() if type(child) is dict and child.get("required") is True]
        if SHAPES["required"].fits(properties.get("required")):
            message = "This list of names sits inside `properties`, where it is read as a parameter."
            self.flaws.append(flaw("invalid-value", (*at, "required"), message, "Moved up to the object."))
            required += properties["required"]
            node = node | {"properties": {n: child for n, child in properties.items() if n != "required"}}
        if required:
            node = node | {"required": list(dict.fromkeys([*node.get("required", ()), *required]))}
        return node


def is_parameter_map(schema: Json) -> bool:
    """Whether a root is what belongs under `properties`: every value a schema with a type."""
    if type(schema) is not dict or not schema or "properties" in schema:
        return False
    return all(
        type(name) is str
        and name not in HOLDS_SCHEMAS
        and name not in ("default", "const", "example")
        and not name.startswith("x-")
        and type(child) is dict
        and ("type" in child or "enum" in child or "anyOf" in child)
        for name, child in schema.items()
    )


def _is_protobuf_spelling(keyword: str, value: Json, meant: Json) -> bool:
    if keyword == "type" and isinstance(value, str):
        return value.lower() in (meant, "type_unspecified")
    return value is None or (isinstance(value, str) and SHAPES.get(keyword) in (COUNT, NUMBER))


def _faulty_pattern(keyword: str, value: Json) -> str | None:
    is_map = keyword == "patternProperties" and isinstance(value, dict)
    for pattern in value if is_map else [value] if keyword == "pattern" else ():
        if isinstance(pattern, str) and (reason := patterns.fault_in(pattern)):
            return f"{show(pattern)} is not a usable regular expression: {reason}."
    return None


def _value_meant(keyword: str, value: Json) -> Json:
    """The one evident reading of a value that does not fit its keyword."""
    shape = SHAPES.get(keyword, DATA)
    if keyword == "type":
        return _type_meant(value)
    if value is None or (keyword == "required" and isinstance(value, bool)):
        return _REMOVE
    if value == [] and (keyword in HOLDS_MAP or keyword in ("allOf", "prefixItems")):
        return {} if keyword in HOLDS_MAP else _REMOVE
    if shape is NUMBER and value == (math.inf if "aximum" in keyword else -math.inf):
        return _REMOVE
    candidates: list[Json] = []
    if isinstance(value, str) and (shape in (COUNT, NUMBER, FLAG) or keyword in ("multipleOf", "additionalProperties")):
        try:
            candidates.append(from_text(value.lower()))
        except ValueError:
            return _NO_REPAIR
    elif isinstance(value, str) and keyword in HOLDS_SCHEMAS and value.lower() in TYPE_MEANT:
        candidates += [{"type": TYPE_MEANT[value.lower()]}] * (keyword not in HOLDS_MAP)
    elif keyword == "required" and isinstance(value, list) and all(isinstance(name, str) for name in value):
        candidates.append(list(dict.fromkeys(value)))
    elif keyword == "examples" or (keyword == "required" and isinstance(value, str)):
        candidates.append([value])
    elif shape is TEXT and keyword in ("title", "description"):
        lines = value if isinstance(value, list) else [value]
        if not all(isinstance(line, str) or NUMBER.fits(line) for line in lines):
            return _NO_REPAIR
        candidates.append(" ".join(map(str, lines)))
    if candidates and shape.fits(candidates[0]):
        return candidates[0]
    return _NO_REPAIR if keyword in CONSTRAINTS else _REMOVE


def _type_meant(value: Json) -> Json:
    names = ["null" if name is None else name for name in value] if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) for name in names):
        return _NO_REPAIR
    names = [name.lower().strip() for name in names]
    if any(name in ANY_TYPE for name in names):
        return _REMOVE
    if not all(name in TYPE_MEANT for name in names):
        return _NO_REPAIR
    meant = list(dict.fromkeys(TYPE_MEANT[name] for name in names))
    return meant if isinstance(value, list) else meant[0]
