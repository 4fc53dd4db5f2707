"""A whole schema, understood: repaired, respelt as 2020-12, with every reference resolved."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Hashable, Iterator
from functools import cached_property

from schemalint.findings import Fault, Path
from schemalint.schema import drafts, graphs
from schemalint.schema.keywords import (
    DEFINITIONS,
    HOLDS_ONE,
    HOLDS_SCHEMAS,
    IDENTIFIERS,
    IN_PLACE,
    REFERENCES,
    declared_types,
    map_subschemas,
    nodes,
    subschemas,
)
from schemalint.schema.node import Node, placed
from schemalint.schema.overlap import Overlap
from schemalint.schema.pointers import reach, to_pointer
from schemalint.schema.references import Files, References, Resolved, Scope
from schemalint.schema.repair import Flaw, Repairer, flaw
from schemalint.schema.values import Json, Object, Schema, show, unused_name

PREFIX = "#/$defs/"
_FOR_REFERENCES_ONLY = IDENTIFIERS | DEFINITIONS
_NEEDS_CARE = _FOR_REFERENCES_ONLY | REFERENCES | {"$schema", "id", "ref", "discriminator"}
_NEEDS_WORK = _NEEDS_CARE | HOLDS_SCHEMAS | drafts.MAY_NEED_UPGRADE


def protobuf_reference(node: Object) -> str | None:
    """A reference as a protocol buffer spells it, where a field's name cannot start with `$`."""
    reference = node.get("ref")
    return reference if isinstance(reference, str) and reference.startswith("#/defs/") else None


class Document:
    """`written` is the schema in its own draft, repaired. `root` and `definitions` are its canonical form.

    In canonical form every `$ref` is a key of `definitions`, and no identifiers are left. Its nodes
    know where they were written, unless `keeps_places` is false, which is faster.
    """

    def __init__(
        self, schema: Json, protobuf: bool = False, files: Files | None = None, keeps_places: bool = True
    ) -> None:
        self._keeps_places = keeps_places
        self.original = schema
        self.declared_draft = drafts.draft_named(schema.get("$schema")) if isinstance(schema, dict) else None
        self._repairer = Repairer(self.declared_draft, protobuf)
        self.written = self._repairer.repair_root(schema)
        self.flaws: list[Flaw] = self._repairer.flaws
        self.respellings: list[tuple[Fault, str]] = []
        self.definitions: dict[str, Schema] = {}
        self.unused: set[int] = set()
        """The ids of the written definitions that the root does not reach, once they are read."""
        self.has_protobuf_references = False
        self.strays: list[tuple[Path, Schema]] = []
        """Referenced schemas that lie under an unknown keyword, such as `components`."""

        draft = self.declared_draft or drafts.LATEST
        self._references = References(
            self.written, draft, files, self._repair_other_file, self._repairer.has_embedded_ids
        )
        self._twins: dict[int, Object] = {}
        self._names: dict[Hashable, str] = {}
        self._paths: dict[str, Path] = {}
        self._resolved: dict[str, str] = {}
        self._pending: deque[tuple[str, Schema, Path, Scope, int]] = deque()
        self._graph: dict[str, dict[str, None]] = {}
        self._containers: list[tuple[Path, Object, Scope, int]] = []
        self._uses: dict[str, None] = {}
        self._path: Path = ()

        self.root = self._convert(self.written, (), None, draft, is_resource_root=True)
        self._convert_pending()
        self._drop_stray_containers()
        self._refuse_loops()

    @property
    def size(self) -> int:
        return self._repairer.size

    @property
    def embeds_ids(self) -> bool:
        return self._repairer.has_embedded_ids

    def canonical(self, written: Object) -> Object:
        """The canonical form of a node of `written`; empty if the node has no effect."""
        return self._twins.get(id(written), {})

    def pointer(self, path: Path) -> str:
        """The nearest place to `path` that exists in the author's own schema."""
        return to_pointer(reach(self.original, self._repairer.written_path(self.written, path))[0])

    def read_unused_definitions(self) -> bool:
        """Convert the definitions that nothing refers to, whose faults matter to a linter alone. True if any."""
        known = len(self._twins)
        containers = [container for _, container, _, _ in self._containers]
        self.unused |= {id(each) for container in containers for each in container.values()} - self._twins.keys()
        while self._containers:
            path, container, scope, draft = self._containers.pop()
            for name, definition in container.items():
                if id(definition) not in self._twins:
                    self._uses = {}
                    self._convert(definition, (*path, name), scope, draft)
                    self._convert_pending()
        return len(self._twins) > known

    @cached_property
    def overlap(self) -> Overlap:
        return Overlap(self.definitions)

    @cached_property
    def leaves_first(self) -> list[str]:
        return graphs.leaves_first(self._graph)

    @cached_property
    def recursive(self) -> set[str]:
        return graphs.on_cycles(self._graph)

    @cached_property
    def bottomless(self) -> set[str]:
        """The definitions that are recursive, or lead to one that is."""
        found = set(self.recursive)
        for name in self.leaves_first:
            if not found.isdisjoint(self._graph[name]):
                found.add(name)
        return found

    @cached_property
    def endless(self) -> set[str]:
        """The recursive definitions that no finite value satisfies."""
        endless = set(self.recursive)
        while ending := {name for name in endless if self._can_end(self.definitions[name], endless)}:
            endless -= ending
        return endless

    @cached_property
    def tested_names(self) -> set[str]:
        """Properties whose mere presence some rule tests, away from their declaration."""
        names: set[str] = set()
        for schema in (self.root, *self.definitions.values()):
            for node in nodes(schema):
                for name, needs in node.get("dependentRequired", {}).items():
                    names.update(needs, [name])
                names.update(node.get("dependentSchemas", ()))
                names.update(name for name in node.get("required", ()) if name not in node.get("properties", ()))
                for steps, child in subschemas(node):
                    if steps[0] in ("if", "then", "else", "not", "dependentSchemas") and isinstance(child, dict):
                        names.update(child.get("required", ()))
        return names

    def _can_end(self, node: Schema, endless: set[str]) -> bool:
        if isinstance(node, bool):
            return True
        needed = list(node.get("allOf", ()))
        if len(declared_types(node)) < 2:
            needed += [node.get("properties", {}).get(name, True) for name in node.get("required", ())]
            needed += [node.get("items", True)] if node.get("minItems") else []
        unions = [node[keyword] for keyword in ("anyOf", "oneOf") if keyword in node]
        return (
            node.get("$ref") not in endless
            and all(self._can_end(part, endless) for part in needed)
            and all(any(self._can_end(branch, endless) for branch in union) for union in unions)
        )

    def _convert_pending(self) -> None:
        while self._pending:
            name, schema, path, scope, draft = self._pending.popleft()
            self._uses = self._graph[name] = {}
            definition = self.definitions[name] = self._convert(schema, path, scope, draft, is_resource_root=True)
            if isinstance(definition, dict):
                definition.pop("$schema", None)

    def _convert(self, written: Schema, path: Path, scope: Scope, draft: int, is_resource_root: bool = False) -> Schema:
        if isinstance(written, bool):
            return written
        if _NEEDS_WORK.isdisjoint(written):
            twin = self._twins[id(written)] = placed(written, path) if self._keeps_places else written
            return twin
        node = placed(written, path)
        needs_care = not _NEEDS_CARE.isdisjoint(written)
        if needs_care and ("$id" in written or (draft == 4 and isinstance(written.get("id"), str))):
            draft = drafts.draft_named(written.get("$schema")) or draft
            scope = scope if is_resource_root else self._references.entering(written, scope)
        for keyword, remedy in drafts.upgrade(node, draft):
            self._respelt(path, keyword, remedy)
        references = self._take_references(node, scope, draft) if needs_care else []

        if not HOLDS_SCHEMAS.isdisjoint(node):

            def convert_child(steps: Path, child: Schema) -> Schema:
                return self._convert(
                    child, node.where(steps[:1]) + steps[1:] if node.moved else path + steps, scope, draft
                )

            for keyword, value in node.items():
                if keyword in HOLDS_SCHEMAS:
                    node[keyword] = map_subschemas(keyword, value, convert_child)
        if references:
            node["$ref"] = references[0]
            if references[1:]:
                node["allOf"] = [*node.get("allOf", ()), *({"$ref": other} for other in references[1:])]
        twin = self._twins[id(written)] = node if self._keeps_places else dict(node)
        return twin

    def _take_references(self, node: Node, scope: Scope, draft: int) -> list[str]:
        """Strip a node of all that serves references, and return its own in canonical form."""
        references: list[str] = []
        for keyword, value in list(node.items()):
            if keyword in REFERENCES or (keyword == "ref" and protobuf_reference(node)):
                self.has_protobuf_references |= keyword == "ref"
                if keyword != "$ref":
                    node.moved = {**node.moved, "$ref": (*node.path, keyword)}
                name = self._define(keyword, value, (*node.path, keyword), scope, draft)
                references += [name] if name else []
                if keyword != "$ref" or not name:
                    del node[keyword]
            elif keyword in _FOR_REFERENCES_ONLY or (keyword == "id" and draft == 4):
                del node[keyword]
                if keyword in DEFINITIONS:
                    self._containers.append(((*node.path, keyword), value, scope, draft))
                else:
                    self._respelt(node.path, keyword, "Removed: no reference needs it any more.")
            elif keyword == "$schema" and node.path:
                del node[keyword]
            elif keyword == "discriminator" and isinstance(value, dict) and "mapping" in value:
                node[keyword] = {key: item for key, item in value.items() if key != "mapping"}
                self._respelt(node.path, keyword, "Removed `mapping`, whose references would dangle.")
        return references

    def _define(self, keyword: str, reference: str, at: Path, scope: Scope, draft: int) -> str | None:
        """The canonical reference for a written one; None, and a flaw, if it dangles."""
        is_settled = scope is None and keyword == "$ref"
        name = self._resolved.get(reference) if is_settled else None
        if name is None:
            self._path = at
            try:
                found = self._references.resolve(keyword, reference, scope)
            except LookupError as reason:
                guess = self._references.only_definition_named(reference)
                remedy = guess and f"Read as #{to_pointer(guess.path or ())}, the only definition of that name."
                self._flaw("unresolved-reference", at, f"{show(reference, 120)} {reason}.", remedy)
                if guess is None:
                    return None
                found, is_settled = guess, False
            name = self._name(found, reference, at, draft)
            if is_settled:
                self._resolved[reference] = name
        self._uses[name] = None
        return name

    def _name(self, found: Resolved, reference: str, at: Path, draft: int) -> str:
        key = (id(found.contents), self._references.dynamic_context(found.scope))
        if key in self._names:
            return self._names[key]
        schema, path = found.contents, found.path
        if path is None:
            if "$ref" not in at[:-1]:
                message = f"{show(reference, 120)} is in another document, which no provider can read."
                self._flaw("external-reference", at, message, "Bundled into this schema.", is_error=False)
            schema, path = self._repair_other_file(schema), at
        elif not isinstance(schema, bool) and not _is_schema_position(path):
            schema = self._repairer.repair(schema, path, 1)
            self.strays.append((path, schema))
        label = str(found.path[-1]) if found.path else reference.rpartition("/")[2].strip("#") or "Root"
        name = PREFIX + re.sub(r"[^A-Za-z0-9_.-]+", "_", label or "_")
        name = self._names[key] = unused_name(name, self.definitions)
        self.definitions[name] = True
        self._paths[name] = path
        self._pending.append((name, schema, path, found.scope, draft))
        return name

    def _repair_other_file(self, schema: Json) -> Schema:
        declared = drafts.draft_named(schema.get("$schema")) if isinstance(schema, dict) else None
        repairer = Repairer(declared, protobuf=False)
        repaired = repairer.repair(schema, (), 1)
        for fault, remedy in repairer.flaws:
            message = f"In the referenced document, at {to_pointer(fault.steps) or '/'}: {fault.message}"
            self.flaws.append(Flaw(fault._replace(message=message, steps=self._path), remedy))
        self._repairer.size += repairer.size
        return repaired

    def _drop_stray_containers(self) -> None:
        for path, _ in self.strays:
            if isinstance(self.root, dict) and path and path[0] not in HOLDS_SCHEMAS | {"default", "enum", "const"}:
                self.root.pop(str(path[0]), None)

    def _refuse_loops(self) -> None:
        if not self.definitions:
            return
        graph = {name: list(_references_in_place(schema)) for name, schema in self.definitions.items()}
        looping = graphs.on_cycles(graph)
        if first := next((name for name in self.definitions if name in looping), None):
            node = self.definitions[first]
            path = self._paths[first] + ("$ref",) * (isinstance(node, dict) and "$ref" in node)
            message = "This schema refers to itself without stepping into a property or an item, so it never ends."
            self._flaw("reference-loop", path, message, None)

    def _flaw(self, rule: str, path: Path, message: str, remedy: str | None, is_error: bool = True) -> None:
        written = self._repairer.written_path(self.written, path)
        self.flaws.append(flaw(rule, written, message, remedy, "error" if is_error else "warning"))

    def _respelt(self, path: Path, keyword: str, remedy: str) -> None:
        message = f"`{keyword}` does not carry over to the rewritten 2020-12 schema as written."
        self.respellings.append((Fault("respelt", "note", "rewritten", keyword, message, (*path, keyword)), remedy))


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
