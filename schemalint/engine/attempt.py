"""One pass over a whole document within some bounds, and how its result measures up."""

import marshal
from collections.abc import Sequence
from functools import cached_property

from schemalint.checks import limits
from schemalint.checks.spellings import Respelt
from schemalint.checks.walk import ALTERED, CONSULTED, MUST_INLINE, SAME, WIDER
from schemalint.codecs.base import Codec
from schemalint.engine.definitions import attach_definitions, respell_for_protobuf, rewrite_definitions
from schemalint.engine.log import GIVEN, Entry
from schemalint.engine.plans import planner_for
from schemalint.engine.rewrite import Bounds, Rewrite
from schemalint.schema.document import Document, parse
from schemalint.schema.drafts import LATEST, draft_named
from schemalint.schema.keywords import nodes
from schemalint.schema.values import Json, compact_size, copy

_ALWAYS_ALLOWED = 16_000
_MOST_GROWTH = 4
_FEW_NODES = 30
"""So few stay within the budget however each is rewritten, as long as none is copied."""
_OTHER_DRAFT: Entry = (GIVEN, {}, *Respelt.OTHER_DRAFT, None)
_NO_VALID_CALL = {"type": "object", "properties": {}, "description": "No call is valid."}


class Attempt(Rewrite):
    schema: Json = None
    codec: Codec | None = None
    is_usable = True
    excesses: Sequence[limits.Excess] = ()

    def within(self, bounds: Bounds) -> "Attempt":
        return Attempt(self.document, self.target, self.options, bounds)

    def as_written(self) -> "Attempt":
        self.schema = copy(self.document.original if self.target.is_protobuf else self.document.written)
        return self

    def run(self) -> bool:
        """Whether the result fits."""
        planner, document = planner_for(self.target, True), self.document
        kept = rewrite_definitions(self, planner) if document.definitions and not self.inlines else None
        self.schema, self.codec = self.visit(document.root, planner.root, None, 0)
        if self.schema is False:
            self.schema, self.codec = self.visit(_NO_VALID_CALL, planner.root, None, 0)
            self.effects |= WIDER
        may_grow = (
            self.revisits or document.definitions or (self.effects & ALTERED and document.reader.size > _FEW_NODES)
        )
        if may_grow or self.options.max_bytes:
            self.is_usable = self.room >= 0 and not self.effects & MUST_INLINE
            if kept and self.is_usable:
                attach_definitions(self.schema, self, kept)
            self.is_usable = self.is_usable and self._has_room_for_nodes() and self._has_room_for_bytes()
        if self.target.limits and not planner.headroom.suffices(document, self.deepest, self.revisits + 1):
            self.excesses = limits.excesses(self.schema, self.target) if self.is_usable else ()
        return self.is_usable and not self.excesses

    def finish(self) -> None:
        self.effects |= SAME
        if "$schema" in self.schema and draft_named(self.schema["$schema"]) != LATEST:
            del self.schema["$schema"]
            self.log.append(_OTHER_DRAFT)
        if self.target.reference_spelling == "ref":
            self.schema = respell_for_protobuf(self.schema)
        if self.codec:
            self._sent = marshal.dumps(self.schema)
            if self.effects & CONSULTED:
                self.schema = marshal.loads(self._sent)

    @cached_property
    def sent_document(self) -> Document:
        """The schema as the model has it, whatever the caller has done to `schema` since."""
        return parse(marshal.loads(self._sent), self.target.is_protobuf) if self.codec else self.document

    def _has_room_for_nodes(self) -> bool:
        budget = 2 * self.document.reader.size + self.options.max_nodes
        # The work done bounds the size loosely, and so spares most schemas the count.
        return 2 * self.room >= 5 * budget or sum(1 for _ in nodes(self.schema)) <= budget

    def _has_room_for_bytes(self) -> bool:
        size = compact_size(self.schema)
        if self.options.max_bytes:
            return size <= self.options.max_bytes
        return size <= _ALWAYS_ALLOWED or size <= _MOST_GROWTH * self.document.bytes
