"""Values that may take any of several shapes."""

from functools import cached_property
from typing import NamedTuple

from schemalint.codecs.base import Codec, Notes
from schemalint.findings import Path
from schemalint.schema.merging import Definitions
from schemalint.schema.overlap import Overlap
from schemalint.schema.validation import distance, is_valid, remembering
from schemalint.schema.values import Json, Schema, type_of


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

    @remembering()
    def decode(self, value: Json, path: Path, notes: Notes) -> Json:
        tagged = [b for b in self.branches if b.tag and isinstance(value, dict) and value.keys() == {b.tag}]
        candidates = tagged or self._ranked(value, [b for b in self.branches if not b.tag], is_wire=True)
        codec = candidates[0].codec if candidates else None
        return codec.decode(value, path, notes) if codec else value

    @remembering()
    def locate(self, value: Json, path: Path) -> Path:
        codec = self._encoded(value)[0]
        return codec.locate(value, path) if codec else path

    @remembering()
    def _encoded(self, value: Json) -> tuple[Codec | None, Json]:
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
        valid = [branch for branch, schema in typed if is_valid(value, schema, definitions)]
        return valid or [min(typed, key=lambda each: distance(value, each[1], definitions))[0]]
