"""The record of a rewrite. It becomes findings only when someone asks."""

from collections.abc import Iterable
from typing import Any, Protocol

from schemalint.checks.spellings import Respelt
from schemalint.checks.walk import ALTERED, DOUBTFUL, SAME, WIDER, Change
from schemalint.findings import Fault, Finding, Path, Severity, without_repeats
from schemalint.schema.document import Document
from schemalint.schema.pointers import to_pointer
from schemalint.schema.values import Object

Trail = tuple[Object, "Trail"] | None
"""The nodes that a node lies in, from the inside out."""


class Reason(Protocol):
    is_preparatory: bool

    def describe(self, node: Object, found: Any, document: Document) -> Iterable[Fault]: ...


class _Given:
    """The reason for a change whose fault came with it."""

    is_preparatory = True

    def describe(self, node: Object, found: Fault | None, document: Document) -> Iterable[Fault]:
        return [found] if found else []


GIVEN = _Given()
Entry = tuple[Reason, Object, Any, Change, Trail]
"""A check, the node that it met, what it found there, what it did, and how the walk got there."""
TIDIED: Entry = (GIVEN, {}, None, Change(SAME, ""), None)
"""A subschema that says nothing was dropped, which is not worth a finding."""


def changes_in(log: list[Entry], document: Document, target: str, tool: str | None) -> list[Finding]:
    """The severity of each is that of what is still wrong afterwards."""
    changes = [
        fault._replace(severity="warning").found(target, tool, to_pointer(fault.steps), remedy)
        for fault, remedy in document.flaws
    ]
    respellings = [Respelt.report(*each) for each in document.conversion.respellings]
    entries: list[Entry] = [(GIVEN, node, fault, change, None) for node, fault, change in respellings]
    for reason, node, found, change, trail in entries + log:
        for rule, severity, outcome, keyword, message, steps, source in reason.describe(node, found, document):
            pointer = document.pointer(_path(node, steps, trail, document))
            left = _severity_left(severity, outcome, change.effect)
            changes.append(Finding(rule, left, target, tool, pointer, keyword, message, outcome, change.remedy, source))
    return without_repeats(changes)


def _severity_left(severity: Severity, outcome: str, effect: int) -> Severity:
    if not effect & (SAME | ALTERED):
        return severity
    is_loss = effect & WIDER and (severity != "note" or outcome == "rewritten")
    return "warning" if is_loss or effect & DOUBTFUL else "note"


def _path(node: Object, steps: Path, trail: Trail, document: Document) -> Path:
    """A node that a fix made up takes the place of the nearest one that was written."""
    while (path := document.places.path_of(node, steps)) is None and trail:
        node, trail = trail
    return steps if path is None else path
