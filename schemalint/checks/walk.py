"""What a check sees of the walk that runs it, and what it hands back."""

from collections.abc import Sequence
from typing import Protocol

from schemalint.codecs.base import Codec
from schemalint.findings import Fault
from schemalint.options import Options
from schemalint.schema.document import Document
from schemalint.schema.merging import Definitions
from schemalint.schema.values import Object, Schema
from schemalint.targets.facts import Site
from schemalint.targets.target import Target

# What a change does to the calls that a schema accepts. The flags combine.
SAME = 1
WIDER = 2
NARROWER = 4
RESHAPED = 8
ALTERED = WIDER | NARROWER | RESHAPED
# What else the engine must know about it.
STUCK = 16
"""The fault stays, since only reshaping can mend it."""
REJECTED = 32
"""The provider will certainly refuse or misread the schema."""
MUST_INLINE = 64
"""The result is unusable: keeping the references does not work out for this schema."""
CONSULTED = 128
"""The codec looks at the rewritten schema, so a caller must get a copy of that."""
DOUBTFUL = 256
"""The author may have meant something else, and is warned."""
INEXACT = 512
"""The schema lets through something that `restore` refuses, but that a model has no cause to send."""


class Walk(Protocol):
    """For a condition."""

    document: Document

    @property
    def inlines(self) -> bool:
        """Whether references are being written out."""


class Rewriting(Walk, Protocol):
    """For a fix."""

    target: Target
    options: Options
    site: Site
    source: Object
    """The node being fixed, as the walk met it."""

    @property
    def sent_definitions(self) -> Definitions:
        """The definitions as they are sent."""


class Change:
    """What a fix did. With `node`, the walk goes on with that in place of the node it had."""

    __slots__ = ("codec", "effect", "followed", "node", "remedy")

    def __init__(
        self,
        effect: int,
        remedy: str,
        node: Schema | None = None,
        codec: Codec | None = None,
        followed: Sequence[str] = (),
    ) -> None:
        self.effect = effect
        self.remedy = remedy
        self.node = node
        self.codec = codec
        self.followed = followed
        """The references that were written out to make `node`."""

    def again(self, node: Object) -> "Change":
        """The same change, where it may have given other checks something to do."""
        return Change(self.effect, self.remedy, node)


Report = tuple[Fault, Change]
"""A change that follows from others, with its reason."""


def stuck(is_certain: bool) -> Change:
    return Change(STUCK | REJECTED if is_certain else STUCK, "Left as it is: mending it needs reshaping.")
