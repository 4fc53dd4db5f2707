"""The only shape check. It copies a schema, notes what is malformed, and mends what has one evident meaning."""

from typing import Any, NamedTuple

from schemalint.findings import Fault, Path, Severity
from schemalint.schema import drafts, repair
from schemalint.schema.keywords import (
    CONSTRAINTS,
    DATA,
    HOLDS_MAP,
    HOLDS_SCHEMAS,
    SCALARS,
    SHAPES,
    STANDARD,
    TYPES,
    words,
)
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

_TYPES = frozenset(TYPES)
_FITS = {keyword: shape.fits for keyword, shape in SHAPES.items()}
_WORDING = words("description title format default")
_AFFECTS_CALLS = CONSTRAINTS | words("format nullable")
_HOLDS_NAMED = HOLDS_MAP - {"dependencies"}

Way = tuple[Any, ...]
"""A path as a chain, which costs little to extend: the way to the parent, the parent, and the steps from it."""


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
        self._unsettling = drafts.UNSETTLING[draft]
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
        if type(schema) is not dict or "properties" in schema or not repair.is_parameter_map(schema):
            return self.read(schema, (), 0)
        is_valid = all(SHAPES[name].fits(value) for name, value in schema.items() if name in SHAPES)
        message = "The parameters are listed at the top level, where nothing reads them as parameters."
        self._flaw("misplaced-properties", (), message, "Moved under `properties`.", "warning" if is_valid else "error")
        root = {"properties": schema}
        self.moves[id(root), "properties"] = ()
        self._read_subschemas(root, "properties", (), 1)
        return root

    def read(self, schema: Json, way: Way, depth: int) -> Schema:
        if type(schema) is not dict:
            return schema if type(schema) is bool else self.read(self._as_schema(schema, way), way, depth)
        node, is_settled = schema.copy(), True
        holders: tuple[str, ...] = ()
        for keyword, value in schema.items():
            if type(value) is str and (keyword in _WORDING or (keyword == "type" and value in _TYPES)):
                continue
            if value is False and keyword == "additionalProperties":
                continue
            if keyword not in _FITS or not _FITS[keyword](value):
                node = self._mended(schema, way)
                holders = tuple(filter(HOLDS_SCHEMAS.__contains__, node))
                is_settled = drafts.is_settled(node, self.draft) and not (depth and "$schema" in node)
                break
            if keyword == "required":
                node[keyword] = value.copy()
            elif keyword in HOLDS_SCHEMAS:
                holders += (keyword,)
            elif keyword not in SCALARS:
                node[keyword] = self._copied(keyword, value)
            if keyword in self._unsettling or (depth and keyword == "$schema"):
                is_settled = False
        if not is_settled:
            self._unsettle(node, way)
        for keyword in holders:
            self._read_subschemas(node, keyword, way, depth + 1)
        return node

    def _read_subschemas(self, node: Object, keyword: str, way: Way, depth: int) -> None:
        value = node[keyword]
        if depth > self.depth and value:
            self.depth = depth
            if depth > MAX_DEPTH:
                raise too_deep()
        if keyword in _HOLDS_NAMED:
            children = node[keyword] = {}
            for name, child in value.items():
                children[name] = self.read(child, (way, node, keyword, name), depth)
            self.text += len("".join(value))
            if self.flaws and keyword == "properties":
                _require(node, [name for name, child in value.items() if _is_flagged_required(child)])
        elif keyword == "dependencies":
            node[keyword] = needs = {}
            for name, need in value.items():
                needs[name] = need.copy() if type(need) is list else self.read(need, (way, node, keyword, name), depth)
        elif type(value) is list:
            node[keyword] = items = []
            for index, child in enumerate(value):
                items.append(self.read(child, (way, node, keyword, index), depth))
        else:
            node[keyword], value = self.read(value, (way, node, keyword), depth), [value]
        self.size += len(value)
        if self.size > MAX_NODES:
            raise too_large()

    def _copied(self, keyword: str, value: Json) -> Json:
        if keyword == "enum" or keyword == "const":
            self.listed += len(value) if keyword == "enum" else 0
            self.text += len(repr(value))
        return copy(value)

    def _unsettle(self, node: Object | None, way: Way) -> None:
        while node is not None and id(node) not in self.unsettled:
            self.unsettled[id(node)] = node
            way, node = way[:2] or ((), None)

    def _path(self, way: Way) -> Path:
        if not way:
            return ()
        outer, parent, keyword, *rest = way
        return (*self._path(outer), *self.moves.get((id(parent), keyword), (keyword,)), *rest)

    def _flaw(self, rule: str, way: Way, message: str, remedy: str | None, severity: Severity = "error") -> None:
        self.is_verbatim = False
        self.flaws.append(flaw(rule, self._path(way), message, remedy, severity))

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
            if keyword is None:
                continue
            if keyword != written:
                self.is_verbatim = False
                self.moves[id(node), keyword] = (written,)
            if not SHAPES.get(keyword, DATA).fits(value):
                value = self._mended_value(keyword, value, (way, None, written))
            if value is not repair.REMOVE:
                node[keyword] = value if keyword in HOLDS_SCHEMAS else self._copied(keyword, value)
        if "properties" in node:
            self._mend_properties(node, way)
        return node

    def _respelt(self, word: str, node: Object, way: Way) -> str | None:
        if self.protobuf and (keyword := repair.protobuf_keyword(word)):
            return keyword
        if (keyword := keyword_meant(word, node)) is None:
            return word
        message = f"`{word}` is not a keyword and has no effect; `{keyword}` is."
        # The author may have switched a constraint off on purpose, so a guess must not switch it on.
        read_as = f"x-{word}" if keyword in HOLDS_SCHEMAS else None if keyword in _AFFECTS_CALLS else keyword
        remedy = f"Read as `{keyword}`." if read_as == keyword else "It stays without effect."
        self._flaw("misspelt-keyword", (way, None, word), message, remedy, "warning")
        return read_as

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
        properties, way = node["properties"], (way, None, "properties")
        if repair.is_whole_schema(properties):
            message = "`properties` holds a whole schema instead of a map of names to schemas."
            self._flaw("misplaced-properties", way, message, "Read as this object's schema.")
            node |= self._mended(properties, way)
            self.moves |= {(id(node), keyword): ("properties", keyword) for keyword in properties}
        elif SHAPES["required"].fits(properties.get("required")):
            message = "This list of names sits inside `properties`, where it is read as a parameter."
            self._flaw("invalid-value", (way, None, "required"), message, "Moved up to the object.")
            node["properties"] = {name: child for name, child in properties.items() if name != "required"}
            _require(node, properties["required"])


def _is_flagged_required(child: Json) -> bool:
    return type(child) is dict and child.get("required") is True


def _require(node: Object, names: list[str]) -> None:
    if names:
        node["required"] = list(dict.fromkeys([*node.get("required", ()), *names]))
