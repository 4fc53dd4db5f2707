"""Turns a well-formed schema of any draft into canonical form.

That is 2020-12 with no identifiers, in which every `$ref` is a key of `definitions`. What is
canonical already is not copied.
"""

import re
from collections import deque
from collections.abc import Hashable, Iterator

from schemalint.findings import Path
from schemalint.schema import drafts, graphs
from schemalint.schema.keywords import (
    DEFINITIONS,
    HOLDS_ONE,
    HOLDS_SCHEMAS,
    IDENTIFIERS,
    IN_PLACE,
    REFERENCES,
    map_subschemas,
    nodes,
    subschemas,
)
from schemalint.schema.places import Derived, Places, derived
from schemalint.schema.pointers import to_pointer
from schemalint.schema.reading import Flaw, Reader, flaw
from schemalint.schema.references import Files, References, Resolved, Scope
from schemalint.schema.values import Json, Object, Schema, compact_size, show, unused_name

PREFIX = "#/$defs/"


class Conversion:
    """What there is to know about a schema's references and older spellings."""

    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}
        self.graph: dict[str, dict[str, None]] = {}
        """The references in each definition."""
        self.used: list[str] = []
        """The definitions that the root reaches, each after those that it refers to."""
        self.twins: dict[int, Object] = {}
        """By a written node's id, its canonical form."""
        self.unused: dict[int, Schema] = {}
        """By id, the written definitions of which the root reaches no part."""
        self.unused_flaws: list[Flaw] = []
        self.respellings: list[tuple[Object, str, str]] = []
        """Each node, a keyword of it, and what was done to that."""
        self.strays: list[tuple[Path, Schema]] = []
        """Referenced schemas that lie under an unknown keyword, such as `components`."""
        self.bundled_bytes = 0
        self.embeds_ids = False
        self.has_protobuf_references = False


class Converter:
    """Adds to the reader's flaws those of references."""

    def __init__(self, written: Json, reader: Reader, files: Files | None, places: Places) -> None:
        self._result = Conversion()
        self._written = written
        self._reader = reader
        self._draft = reader.draft or drafts.LATEST
        self._places = places
        self._result.embeds_ids = any(
            node is not written and _has_address(node, self._draft) for node in reader.unsettled.values()
        )
        if self._result.embeds_ids:  # each may declare a draft of its own
            reader.unsettled |= {id(node): node for node in nodes(written)}
        self._references = References(written, self._draft, files, self._read_other_file, self._result.embeds_ids)
        self._names: dict[tuple[int, Hashable], str] = {}
        self._resolved: dict[str, str] = {}
        self._pending: deque[tuple[str, Schema, Scope, int]] = deque()
        self._containers: list[tuple[Object, Scope, int]] = []
        self._uses: dict[str, None] = {}
        self._following: tuple[Object, str] = (written, "$ref")

    def run(self) -> tuple[Object, Conversion]:
        result, flaws = self._result, self._reader.flaws
        root = self._convert(self._written, None, self._draft, is_resource_root=True)
        assert isinstance(root, dict)
        self._convert_pending()
        result.used = graphs.leaves_first(result.graph, result.graph)
        for path, _ in result.strays:
            if path and path[0] not in HOLDS_SCHEMAS | {"default", "enum", "const"}:
                root.pop(str(path[0]), None)
        self._refuse_loops()
        known_flaws, known_respellings = len(flaws), len(result.respellings)
        self._convert_unused()
        result.unused_flaws = flaws[known_flaws:]
        del flaws[known_flaws:], result.respellings[known_respellings:]
        if flaws and result.unused:
            self._set_unused_flaws_aside()
        return root, result

    def _convert_pending(self) -> None:
        while self._pending:
            name, schema, scope, draft = self._pending.popleft()
            self._uses = self._result.graph[name] = {}
            definition = self._result.definitions[name] = self._convert(schema, scope, draft, is_resource_root=True)
            if isinstance(definition, Derived):
                definition.pop("$schema", None)

    def _convert_unused(self) -> None:
        """The faults in definitions that nothing refers to still matter to a linter."""
        reached = {key for key, _ in self._names}
        unreached = [each for holder, _, _ in self._containers for each in holder.values() if id(each) not in reached]
        self._result.unused = {id(each): each for each in unreached if reached.isdisjoint(map(id, nodes(each)))}
        while self._containers:
            container, scope, draft = self._containers.pop()
            for definition in container.values():
                if id(definition) not in self._result.twins:
                    self._uses = {}
                    self._convert(definition, scope, draft)
                    self._convert_pending()

    def _set_unused_flaws_aside(self) -> None:
        paths = filter(None, map(self._places.path_of, self._result.unused.values()))
        places, flaws = set(map(self._places.as_authored, paths)), self._reader.flaws
        aside = [f for f in flaws if any(f.fault.steps[:length] in places for length in range(len(f.fault.steps) + 1))]
        self._result.unused_flaws += aside
        flaws[:] = [each for each in flaws if each not in aside]

    def _convert(self, written: Schema, scope: Scope, draft: int, is_resource_root: bool = False) -> Schema:
        if isinstance(written, bool) or id(written) not in self._reader.unsettled:
            return written
        node = derived(written, written)
        if _has_address(written, draft):
            draft = drafts.draft_named(written.get("$schema")) or draft
            scope = scope if is_resource_root else self._references.entering(written, scope)
        for keyword, remedy in drafts.upgrade(node, draft):
            self._result.respellings.append((written, keyword, remedy))
        if written is not self._written:
            node.pop("$schema", None)
        is_plain = drafts.ABOUT_REFERENCES.isdisjoint(node)
        references = [] if is_plain else self._take_references(node, written, scope, draft)
        for keyword, value in node.items():
            if keyword in HOLDS_SCHEMAS and value is not False:
                node[keyword] = map_subschemas(keyword, value, lambda _, child: self._convert(child, scope, draft))
        if references:
            node["$ref"] = references[0]
            if references[1:]:
                node["allOf"] = [*node.get("allOf", ()), *({"$ref": other} for other in references[1:])]
        self._result.twins[id(written)] = node
        return node

    def _take_references(self, node: Derived, written: Object, scope: Scope, draft: int) -> list[str]:
        """Strip a node of all that serves references, and return its own in canonical form."""
        references: list[str] = []
        for keyword, value in list(node.items()):
            if keyword in REFERENCES or (keyword == "ref" and str(value).startswith("#/defs/")):
                self._following = written, keyword
                if name := self._define(keyword, value, scope, draft):
                    references.append(name)
                if keyword != "$ref" or not name:
                    self._result.has_protobuf_references |= keyword == "ref"
                    node.sources = {**node.sources, "$ref": (written, keyword)}
                    del node[keyword]
            elif keyword in DEFINITIONS:
                self._containers.append((node.pop(keyword), scope, draft))
            elif keyword in IDENTIFIERS or (keyword == "id" and draft == 4):
                del node[keyword]
                self._result.respellings.append((written, keyword, "Removed: no reference needs it any more."))
            elif keyword == "discriminator" and isinstance(value, dict) and "mapping" in value:
                node[keyword] = {key: item for key, item in value.items() if key != "mapping"}
                self._result.respellings.append((written, keyword, "Removed `mapping`, whose references would dangle."))
        return references

    def _define(self, keyword: str, reference: str, scope: Scope, draft: int) -> str | None:
        """The canonical reference for a written one; None, and a flaw, if it dangles."""
        is_settled = scope is None and keyword == "$ref"
        name = self._resolved.get(reference) if is_settled else None
        if name is None:
            try:
                found = self._references.resolve(keyword, reference, scope)
            except LookupError as reason:
                guess = self._references.only_definition_named(reference)
                remedy = guess and f"Read as #{to_pointer(guess.path or ())}, the only definition of that name."
                self._flaw("unresolved-reference", self._path(), f"{show(reference, 120)} {reason}.", remedy)
                if guess is None:
                    return None
                found, is_settled = guess, False
            name = self._name(found, reference, draft)
            if is_settled:
                self._resolved[reference] = name
        self._uses[name] = None
        return name

    def _name(self, found: Resolved, reference: str, draft: int) -> str:
        key = (id(found.contents), self._references.dynamic_context(found.scope))
        if key in self._names:
            return self._names[key]
        schema = found.contents
        if found.path is None:
            path = self._path()
            if "$ref" not in path[:-1]:
                message = f"{show(reference, 120)} is in another document, which no provider can read."
                self._flaw("external-reference", path, message, "Bundled into this schema.", is_error=False)
            schema = self._read_other_file(schema)
            self._result.bundled_bytes += compact_size(schema)
            self._places.add(path, schema)
        elif not isinstance(schema, bool) and not _is_schema_position(found.path):
            schema = self._reader.read(schema, ((), None, *found.path), 1)
            self._places.add(found.path, schema)
            self._result.strays.append((found.path, schema))
        label = str(found.path[-1]) if found.path else reference.rpartition("/")[2].strip("#") or "Root"
        name = PREFIX + re.sub(r"[^A-Za-z0-9_.-]+", "_", label or "_")
        name = self._names[key] = unused_name(name, self._result.definitions)
        self._result.definitions[name] = True
        self._pending.append((name, schema, found.scope, draft))
        return name

    def _read_other_file(self, schema: Json) -> Schema:
        reader = Reader(drafts.draft_named(schema.get("$schema")) if isinstance(schema, dict) else None, protobuf=False)
        written = reader.read(schema, (), 1)
        for fault, remedy in reader.flaws:
            message = f"In the referenced document, at {to_pointer(fault.steps) or '/'}: {fault.message}"
            self._reader.flaws.append(Flaw(fault._replace(message=message, steps=self._path()), remedy))
        self._reader.size += reader.size
        self._reader.unsettled |= {id(node): node for node in nodes(written)}
        return written

    def _refuse_loops(self) -> None:
        definitions = self._result.definitions
        looping = graphs.on_cycles({name: list(_references_in_place(each)) for name, each in definitions.items()})
        if first := next((definitions[name] for name in definitions if name in looping), None):
            assert isinstance(first, dict)
            path = self._places.path_of(first) or ()
            message = "This schema refers to itself without stepping into a property or an item, so it never ends."
            self._flaw("reference-loop", (*path, "$ref") if "$ref" in first else path, message, None)

    def _path(self) -> Path:
        """Of the reference that is being followed."""
        node, keyword = self._following
        return self._places.path_of(node, (keyword,)) or ()

    def _flaw(self, rule: str, path: Path, message: str, remedy: str | None, is_error: bool = True) -> None:
        path = self._places.as_authored(path)
        self._reader.flaws.append(flaw(rule, path, message, remedy, "error" if is_error else "warning"))


def _has_address(node: Object, draft: int) -> bool:
    return "$id" in node or (draft == 4 and isinstance(node.get("id"), str))


def _references_in_place(schema: Schema) -> Iterator[str]:
    if isinstance(schema, dict) and not IN_PLACE.isdisjoint(schema):
        if "$ref" in schema:
            yield schema["$ref"]
        for steps, child in subschemas(schema):
            if steps[0] in IN_PLACE:
                yield from _references_in_place(child)


def _is_schema_position(path: Path) -> bool:
    index = 0
    while index < len(path):
        if path[index] not in HOLDS_SCHEMAS:
            return False
        is_tuple = path[index] == "items" and path[index + 1 :] and isinstance(path[index + 1], int)
        index += 1 if path[index] in HOLDS_ONE and not is_tuple else 2
    return index == len(path)
