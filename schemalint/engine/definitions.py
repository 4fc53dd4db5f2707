"""The definitions that stay definitions, for a target that follows references."""

from __future__ import annotations

from typing import TYPE_CHECKING

from schemalint.checks.base import ALTERED
from schemalint.engine.codecs import Codec, Referenced
from schemalint.engine.plans import plans_for
from schemalint.schema.document import PREFIX, Document
from schemalint.schema.keywords import nodes
from schemalint.schema.values import Object, Schema, copy

if TYPE_CHECKING:
    from schemalint.engine.rewrite import Entry, Rewrite

_MAX_ROUNDS = 8


class MustInline(Exception):
    """Keeping the references does not work out for this schema."""


class KeptDefinitions:
    """Each is rewritten once, before what refers to it.

    On a cycle that is impossible, so a definition is first taken to stay as it is, and the cycle
    is rewritten again until that assumption and the result agree.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self.schemas: dict[str, Schema] = dict(document.definitions)
        self._codecs: dict[str, Codec | None] = {}
        self._effects: dict[str, int] = {}
        self._logs: dict[str, list[Entry]] = {}

    def rewrite_all(self, walk: Rewrite) -> None:
        document = self._document
        bans = walk.target.all("recursion")
        inlined = document.recursive if any(not fact.get("endless") for fact in bans) else set()
        names = [name for name in document.leaves_first if name not in inlined]
        plans, outer_log = plans_for(walk.target, "definition", True), walk.log
        for _ in range(_MAX_ROUNDS):
            is_settled = True
            for name in names:
                before = self._summary(name)
                walk.effects, walk.log = 0, None if outer_log is None else []
                self.schemas[name], self._codecs[name] = walk.visit(document.definitions[name], plans)
                self._effects[name], self._logs[name] = walk.effects, walk.log or []
                is_settled &= name not in document.recursive or before == self._summary(name)
            if is_settled:
                walk.effects, walk.log = 0, outer_log
                return
            names = [name for name in names if name in document.bottomless]
        raise MustInline

    def use(self, node: Object, walk: Rewrite) -> tuple[Schema, Codec | None]:
        reference = node["$ref"]
        if self.schemas[reference] is False:
            return False, None
        walk.effects |= self._effects.get(reference, 0)
        return node, self._codecs.get(reference) and Referenced(self._codecs, reference)

    def attach(self, root: Object, walk: Rewrite) -> None:
        """Add to the root the definitions that it still reaches, and their changes to the log."""
        used: dict[str, Schema] = {}
        pending: list[Schema] = [root]
        while pending:
            for node in nodes(pending.pop()):
                if (reference := node.get("$ref")) and reference not in used:
                    used[reference] = self.schemas[reference]
                    pending.append(used[reference])
        for name in used:
            walk.effects |= self._effects[name]
            if walk.log is not None:
                walk.log += self._logs[name]
        if used:
            root["$defs"] = {name.removeprefix(PREFIX): used[name] for name in self.schemas if name in used}

    def _summary(self, name: str) -> tuple[Schema, bool, int]:
        return self.schemas[name], self._codecs.get(name) is not None, self._effects.get(name, 0) & ALTERED


def respell_for_protobuf(root: Object) -> Object:
    """A copy with `ref` and `defs`, since a field's name cannot start with `$`."""
    spelt: Object = copy(root)
    for node in list(nodes(spelt)):
        if "$ref" in node:
            node["ref"] = node.pop("$ref").replace(PREFIX, "#/defs/")
    if "$defs" in spelt:
        spelt["defs"] = spelt.pop("$defs")
    return spelt
