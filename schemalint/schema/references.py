"""Finds what a reference points to. Nothing is ever fetched from a network."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from schemalint.findings import Path
from schemalint.schema import drafts
from schemalint.schema.keywords import DEFINITIONS, nodes, subschemas
from schemalint.schema.pointers import paths_by_id, reach, to_steps
from schemalint.schema.values import Json, Object, Schema

if TYPE_CHECKING:
    from referencing import Resource, Specification
    from referencing._core import Resolver

Scope = Any
"""A `referencing` resolver, or None for the root's own scope."""


class Files(NamedTuple):
    """Lets references in the file at `path` reach others. `load` raises LookupError, with the reason, if not."""

    path: str
    load: Callable[[str], Json]


class Resolved(NamedTuple):
    contents: Json
    path: Path | None
    """None when the contents lie in another document."""
    scope: Scope


def _unquoted(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)


class References:
    def __init__(
        self, root: Schema, draft: int, files: Files | None, repair: Callable[[Json], Schema], embeds_ids: bool
    ) -> None:
        self._root = root
        self._draft = draft
        self._files = files
        self._repair = repair
        self._embeds_ids = embeds_ids
        self._retrieved: dict[str, Resource[Any]] = {}

    def resolve(self, keyword: str, reference: str, scope: Scope) -> Resolved:
        """Raises LookupError, with the reason, where there is nothing to find."""
        is_pointer = keyword != "$recursiveRef" and (reference == "#" or reference.startswith("#/"))
        if is_pointer and scope is None and not self._embeds_ids:
            # With one base address a pointer needs no registry, which is slow to import.
            steps = to_steps(_unquoted(reference[1:]))
            path, contents = reach(self._root, steps)
            if len(path) < len(steps):
                raise LookupError("points to nothing")
            return Resolved(contents, path, None)

        from referencing.exceptions import Unresolvable
        from referencing.jsonschema import lookup_recursive_ref

        try:
            resolver = scope or self._resolver
            found = lookup_recursive_ref(resolver) if keyword == "$recursiveRef" else resolver.lookup(reference)
        except (Unresolvable, LookupError, ValueError, TypeError, AttributeError) as error:
            cause = error.__cause__ and error.__cause__.__cause__
            raise LookupError(str(cause) if type(cause) is LookupError else "points to nothing") from None
        path_found = self._paths.get(id(found.contents)) if isinstance(found.contents, dict) else ()
        return Resolved(found.contents, path_found, found.resolver)

    def only_definition_named(self, reference: str) -> Resolved | None:
        """The definition that a dangling pointer names, if the schema has just one of that name."""
        matches = self._definitions.get(_unquoted(reference).rpartition("/")[2], [])
        if len(matches) != 1 or not reference.startswith("#/") or not isinstance(matches[0], dict):
            return None
        return Resolved(matches[0], self._paths[id(matches[0])], None)

    def entering(self, node: Object, scope: Scope) -> Scope:
        """The scope inside a node that may have an address of its own."""
        resource = self._specification.create_resource(node)
        try:
            return (scope or self._resolver).in_subresource(resource)
        except (ValueError, TypeError, AttributeError):
            return scope

    def dynamic_context(self, scope: Scope) -> Hashable:
        """What a dynamic reference can tell about the way that led to a scope."""
        if scope is None or not self._is_dynamic:
            return ()
        return tuple(dict.fromkeys(reversed([address for address, _ in scope.dynamic_scope()])))

    @cached_property
    def _is_dynamic(self) -> bool:
        return any("$dynamicRef" in node or "$recursiveRef" in node for node in nodes(self._root))

    @cached_property
    def _definitions(self) -> dict[str, list[Schema]]:
        named: dict[str, list[Schema]] = {}
        for node in nodes(self._root):
            for keyword in DEFINITIONS:
                for name, definition in node.get(keyword, {}).items():
                    named.setdefault(name, []).append(definition)
        return named

    @cached_property
    def _paths(self) -> dict[int, Path]:
        return paths_by_id(self._root)

    @cached_property
    def _specification(self) -> Specification[Any]:
        """The draft's own, except that it finds subschemas in the spelling of any draft."""
        from referencing import Specification
        from referencing.jsonschema import specification_with

        stock = specification_with(drafts.ADDRESSES[self._draft])
        return Specification(  # type: ignore[call-arg]
            name=stock.name,
            id_of=stock.id_of,
            subresources_of=lambda node: [s for _, s in subschemas(node) if isinstance(s, dict)],
            anchors_in=lambda _, node: stock.anchors_in(node),
            maybe_in_subresource=stock.maybe_in_subresource,
        )

    @cached_property
    def _resolver(self) -> Resolver[Any]:
        import pathlib

        from referencing import Registry

        root = self._specification.create_resource(self._root)
        base = (
            pathlib.Path(self._files.path).absolute().as_uri() if self._files else "https://schemalint.invalid/schema"
        )
        registry: Registry[Any] = Registry(retrieve=self._retrieve)  # type: ignore[call-arg]
        resolver: Resolver[Any] = registry.with_resource(base, root).crawl().resolver(base)
        return resolver.in_subresource(root)

    def _retrieve(self, address: str) -> Resource[Any]:
        if address not in self._retrieved:
            if "//json-schema.org/" in address:
                from jsonschema_specifications import REGISTRY

                self._retrieved[address] = REGISTRY[address]
            elif self._files and address.startswith("file:"):
                contents = self._repair(self._files.load(address))
                self._retrieved[address] = self._specification.create_resource(contents)
            else:
                raise LookupError("is in another document, and nothing is ever fetched")
        return self._retrieved[address]
