"""Maps between the arguments that a tool takes and those that travel to and from a model.

Each reshaping rewrite brings a codec for one level. The ones here put those together.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from schemalint.findings import Path
from schemalint.schema.merging import Definitions
from schemalint.schema.overlap import Overlap
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Schema, type_of

Mistakes = list[tuple[Path, str]]


class Codec:
    """No method changes its argument, and each passes on a value that it does not recognise."""

    def encode(self, value: Json) -> Json:
        raise NotImplementedError

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        raise NotImplementedError

    def locate(self, value: Json, path: Path) -> Path:
        """A path into the tool's `value`, as a path into what the model sent."""
        return path

    def touches(self) -> list[str]:
        """For the root's codec: the parameters that it changes."""
        return ["all arguments"]


class Chain(Codec):
    def __init__(self, first: Codec, second: Codec) -> None:
        self.first = first
        self.second = second

    def encode(self, value: Json) -> Json:
        return self.second.encode(self.first.encode(value))

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        return self.first.decode(self.second.decode(value, path, mistakes), path, mistakes)

    def locate(self, value: Json, path: Path) -> Path:
        return self.second.locate(self.first.encode(value), self.first.locate(value, path))

    def touches(self) -> list[str]:
        first = self.first.touches()
        return first if isinstance(self.first, Boxed) else first + self.second.touches()


def chain(first: Codec | None, second: Codec | None) -> Codec | None:
    return Chain(first, second) if first and second else first or second


class Boxed(Codec):
    """A value travels as the only property of an object."""

    def __init__(self, name: str) -> None:
        self.name = name

    def encode(self, value: Json) -> Json:
        return {self.name: value}

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        if isinstance(value, dict) and self.name in value:
            return value[self.name]
        mistakes.append(((*path, self.name), "is required"))
        return value

    def locate(self, value: Json, path: Path) -> Path:
        return (self.name, *path)


class Members(Codec):
    """Applies codecs to an object's properties, or to an array's items."""

    def __init__(self, container: Any, named: Mapping[str, Codec | None], rest: Codec | None = None) -> None:
        self.container = container
        self.named = named
        self.rest = rest

    def encode(self, value: Json) -> Json:
        return self._mapped(value, lambda codec, item, _: codec.encode(item))

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        return self._mapped(value, lambda codec, item, step: codec.decode(item, (*path, step), mistakes))

    def locate(self, value: Json, path: Path) -> Path:
        codec = self.named.get(str(path[0]), self.rest) if path and type(value) is self.container else None
        if codec is None or not reach(value, path[:1])[0]:
            return path
        return (path[0], *codec.locate(value[path[0]], path[1:]))

    def touches(self) -> list[str]:
        return [name for name, codec in self.named.items() if codec] + ["undeclared keys"] * bool(self.rest)

    def _mapped(self, value: Json, apply: Json) -> Json:
        if type(value) is not self.container:
            return value
        if isinstance(value, list):
            return [apply(self.rest, item, index) for index, item in enumerate(value)]
        return {
            name: apply(codec, item, name) if (codec := self.named.get(name, self.rest)) else item
            for name, item in value.items()
        }


class Referenced(Codec):
    """The codec of a definition, looked up late because it may be recursive."""

    def __init__(self, codecs: Mapping[str, Codec | None], reference: str) -> None:
        self.codecs = codecs
        self.reference = reference

    def encode(self, value: Json) -> Json:
        codec = self.codecs[self.reference]
        return codec.encode(value) if codec else value

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        codec = self.codecs[self.reference]
        return codec.decode(value, path, mistakes) if codec else value

    def locate(self, value: Json, path: Path) -> Path:
        codec = self.codecs[self.reference]
        return codec.locate(value, path) if codec else path


class Branch(NamedTuple):
    source: Schema
    wire: Schema
    codec: Codec | None
    tag: str | None = None


class Union(Codec):
    """Picks the branch. Those with a codec share no value on the wire with any other."""

    def __init__(self, branches: list[Branch], sources: Definitions, wires: Definitions) -> None:
        self.branches = branches
        self.sources = sources
        self.wires = wires

    def encode(self, value: Json) -> Json:
        return self._encoded(value)[1]

    def decode(self, value: Json, path: Path, mistakes: Mistakes) -> Json:
        tagged = [b for b in self.branches if b.tag and isinstance(value, dict) and value.keys() == {b.tag}]
        candidates = tagged or self._ranked(value, [b for b in self.branches if not b.tag], is_wire=True)
        codec = candidates[0].codec if candidates else None
        return codec.decode(value, path, mistakes) if codec else value

    def locate(self, value: Json, path: Path) -> Path:
        codec = self._encoded(value)[0]
        return codec.locate(value, path) if codec else path

    def _encoded(self, value: Json) -> tuple[Codec | None, Json]:
        from schemalint.schema.validation import is_valid

        candidates = self._ranked(value, self.branches, is_wire=False)
        attempts = []
        for branch in candidates:
            attempts.append((branch.codec, branch.codec.encode(value) if branch.codec else value))
            # A closed branch may refuse a value that it accepted while it was open.
            if len(candidates) == 1 or is_valid(attempts[-1][1], branch.wire, self.wires):
                return attempts[-1]
        return attempts[0] if attempts else (None, value)

    @cached_property
    def _types(self) -> dict[int, frozenset[str]]:
        sources, wires = Overlap(self.sources), Overlap(self.wires)
        types = {id(branch.source): sources.types(branch.source) for branch in self.branches}
        return types | {id(branch.wire): wires.types(branch.wire) for branch in self.branches}

    def _ranked(self, value: Json, branches: list[Branch], is_wire: bool) -> list[Branch]:
        """The branches that accept a value or, failing that, the one that comes closest."""
        definitions, kind = self.wires if is_wire else self.sources, type_of(value)
        schemas = [(branch, branch.wire if is_wire else branch.source) for branch in branches]
        typed = [(branch, schema) for branch, schema in schemas if kind in self._types[id(schema)]]
        if len(typed) < 2:
            return [branch for branch, _ in typed]
        from schemalint.schema.validation import distance, is_valid

        valid = [branch for branch, schema in typed if is_valid(value, schema, definitions)]
        return valid or [min(typed, key=lambda each: distance(value, each[1], definitions))[0]]
