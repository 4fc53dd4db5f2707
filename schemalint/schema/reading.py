"""The only shape check. It copies a schema, notes what is malformed, and mends what has one evident meaning."""

from typing import Any, NamedTuple

from schemalint.findings import Fault, Path, Severity
from schemalint.schema import drafts, repair
from schemalint.schema.keywords import DATA, HOLDS_MAP, HOLDS_SCHEMAS, SHAPES, STANDARD, TYPES, words
from schemalint.schema.spelling import TYPE_MEANT, keyword_meant
from schemalint.schema.values import (
    MAX_DEPTH,
    MAX_NODES,
    Json,
    Object,
    Schema,
    copy,
    show,
    to_plain,
    too_deep,
    too_large,
)

_WORDING = words("description title format default $comment")
_TYPES = frozenset(TYPES)

Way = tuple[Any, ...]
"""A path as a chain, which costs less to extend: the way to the parent, then the steps from there."""


class Flaw(NamedTuple):
    """Something malformed, at `fault.steps` from the root. Without a remedy it has no evident meaning."""

    fault: Fault
    remedy: str | None


def flaw(rule: str, path: Path, message: str, remedy: str | None, severity: Severity = "error") -> Flaw:
    keyword = next((str(step) for step in reversed(path[-2:]) if step in STANDARD), None)
    if rule == "misspelt-keyword":
        keyword = str(path[-1])
    return Flaw(Fault(rule, severity, "malformed", keyword, message, path), remedy)


class Reader:
    """Gives well-formed schemas in their own draft, which share nothing with the input.

    `protobuf` allows the spellings of a schema that is sent as a protocol buffer: upper-case
    types, snake-case keywords and quoted numbers.
    """

    def __init__(self, draft: int | None, protobuf: bool) -> None:
        self.draft = draft
        self.protobuf = protobuf
        self.flaws: list[Flaw] = []
        self.moves: dict[tuple[int, str], Path] = {}
        self.unsettled: dict[int, Object] = {}
        """By id, the nodes that are not in canonical form, and those that hold one."""
        self.is_verbatim = True
        self.size = 1
        """The number of subschemas."""
        self.depth = 0
        self.listed = 0
        """The number of enum values."""
        self.text = 0
        """The characters of names and listed values, or somewhat more."""

    def read_root(self, schema: Json) -> Schema:
        if not repair.is_parameter_map(schema):
            return self.read(schema, (), 0)
        is_valid = all(SHAPES[name].fits(value) for name, value in schema.items() if name in SHAPES)
        message = "The parameters are listed at the top level, where nothing reads them as parameters."
        self._flaw("misplaced-properties", (), message, "Moved under `properties`.", "warning" if is_valid else "error")
        root = {"properties": schema}
        self.moves[id(root), "properties"] = ()
        self._read_parts(root, ["properties"], (), 0)
        return root

    def read(self, schema: Json, way: Way, depth: int) -> Schema:
        if type(schema) is not dict:
            return schema if type(schema) is bool else self.read(self._as_schema(schema, way), way, depth)
        node, parts = schema.copy(), []
        for keyword, value in schema.items():
            if type(value) is str and (keyword in _WORDING or (keyword == "type" and value in _TYPES)):
                continue
            if keyword not in SHAPES or not SHAPES[keyword].fits(value):
                node = self._mended(schema, way)
                parts = list(node)
                break
            parts.append(keyword)
        if parts:
            self._read_parts(node, parts, way, depth)
        return node

    def _read_parts(self, node: Object, keywords: list[str], way: Way, depth: int) -> None:
        """Replace what the node still shares with the input."""
        unsettled = len(self.unsettled)
        for keyword in keywords:
            value = node[keyword]
            if keyword in HOLDS_SCHEMAS and value is not False:
                node[keyword] = self._read_subschemas(node, keyword, way, depth + 1)
                if self.flaws and keyword == "properties":
                    _lift_required_flags(node, value)
            else:
                node[keyword] = copy(value)
                if keyword == "enum" or keyword == "const":
                    self.listed += len(value) if keyword == "enum" else 0
                    self.text += len(repr(value))
        if len(self.unsettled) > unsettled or drafts.is_unsettled(node, keywords, self.draft, depth):
            self.unsettled[id(node)] = node

    def _read_subschemas(self, node: Object, keyword: str, way: Way, depth: int) -> Json:
        value = node[keyword]
        way = (way, *self.moves.get((id(node), keyword), (keyword,))) if self.moves else (way, keyword)
        is_several = keyword in HOLDS_MAP or type(value) is list
        self.size += len(value) if is_several else 1
        if self.size > MAX_NODES:
            raise too_large()
        if depth > self.depth and value:
            self.depth = depth
            if depth > MAX_DEPTH:
                raise too_deep()
        if not is_several:
            return self.read(value, way, depth)
        children = value.copy()
        if keyword in HOLDS_MAP:
            self.text += len("".join(value))
        for step, child in value.items() if keyword in HOLDS_MAP else enumerate(value):
            is_names = keyword == "dependencies" and type(child) is list
            children[step] = child.copy() if is_names else self.read(child, (way, step), depth)
        return children

    def _flaw(self, rule: str, way: Way, message: str, remedy: str | None, severity: Severity = "error") -> None:
        self.is_verbatim = False
        self.flaws.append(flaw(rule, _path(way), message, remedy, severity))

    def _as_schema(self, value: Json, way: Way) -> Schema:
        plain = to_plain(value)
        if isinstance(plain, dict | bool):
            return plain
        name = TYPE_MEANT.get(plain.lower()) if isinstance(plain, str) else None
        remedy = f'Read as {{"type": "{name}"}}.' if name else None
        self._flaw("invalid-value", way, f"A schema must be an object or a boolean, not {show(plain)}.", remedy)
        return {"type": name} if name else {}

    def _mended(self, schema: Object, way: Way) -> Object:
        node: Object = {}
        for written, value in schema.items():
            if type(written) is not str and type(written := to_plain(written)) is not str:
                self._flaw("invalid-value", way, f"A keyword must be a string, not {show(written)}.", None)
                continue
            keyword = written if written in SHAPES else self._respelt(written, schema, way)
            if keyword != written:
                self.is_verbatim = False
                self.moves[id(node), keyword] = (written,)
            if not SHAPES.get(keyword, DATA).fits(value):
                value = self._mended_value(keyword, value, (way, written))
            if value is not repair.REMOVE:
                node[keyword] = value
        if "properties" in node:
            self._mend_properties(node, way)
        return node

    def _respelt(self, word: str, node: Object, way: Way) -> str:
        if self.protobuf and (keyword := repair.protobuf_keyword(word)):
            return keyword
        if (keyword := keyword_meant(word, node)) is None:
            return word
        message = f"`{word}` is not a keyword and has no effect; `{keyword}` is."
        self._flaw("misspelt-keyword", (way, word), message, f"Read as `{keyword}`.", "warning")
        return keyword

    def _mended_value(self, keyword: str, written: Json, way: Way) -> Json:
        if drafts.allows(self.draft, keyword, written):
            return written
        value = to_plain(written)
        if SHAPES.get(keyword, DATA).fits(value) or (keyword == "properties" and repair.is_muddled(value)):
            return value
        self.is_verbatim = False
        meant = repair.value_meant(keyword, value)
        if not (self.protobuf and repair.is_protobuf_spelling(keyword, value, meant)):
            rule, message, remedy = repair.account_of(keyword, value, meant)
            self._flaw(rule, way, message, remedy)
        return repair.REMOVE if meant is repair.UNKNOWN else meant

    def _mend_properties(self, node: Object, way: Way) -> None:
        """Move what belongs to the object out of its properties."""
        properties, way = node["properties"], (way, "properties")
        if repair.is_whole_schema(properties):
            message = "`properties` holds a whole schema instead of a map of names to schemas."
            self._flaw("misplaced-properties", way, message, "Read as this object's schema.")
            node |= self._mended(properties, way)
            self.moves |= {(id(node), keyword): ("properties", keyword) for keyword in properties}
        elif SHAPES["required"].fits(properties.get("required")):
            message = "This list of names sits inside `properties`, where it is read as a parameter."
            self._flaw("invalid-value", (way, "required"), message, "Moved up to the object.")
            node["properties"] = {name: child for name, child in properties.items() if name != "required"}
            _require(node, properties["required"])


def _lift_required_flags(node: Object, properties: Object) -> None:
    _require(
        node, [name for name, child in properties.items() if type(child) is dict and child.get("required") is True]
    )


def _require(node: Object, names: list[str]) -> None:
    if names:
        node["required"] = list(dict.fromkeys([*node.get("required", ()), *names]))


def _path(way: Way) -> Path:
    return (*_path(way[0]), *way[1:]) if way else ()
