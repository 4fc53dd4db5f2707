"""What a check's condition may ask of the walk that runs it."""

from __future__ import annotations

from schemalint.schema.document import Document
from schemalint.schema.merging import Definitions
from schemalint.schema.values import Object
from schemalint.targets.target import Target


class Unread(Exception):
    """A walk met something that needs the whole schema to be read first, and must start again."""


class Overflow(Exception):
    """The output is growing past the size budget or the nesting limit."""


class Walk:
    """Most tool schemas have no references and no faults, so a walk starts without a `Document`."""

    __slots__ = ("document", "inlines", "target")
    target: Target
    document: Document | None
    inlines: bool

    def read(self) -> Document:
        if self.document is None:
            raise Unread
        return self.document

    @property
    def definitions(self) -> Definitions:
        return self.document.definitions if self.document else {}

    def canonical(self, node: Object) -> Object:
        """A node in 2020-12, with its references pointing into `definitions`."""
        self.read()
        return node
