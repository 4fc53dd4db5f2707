"""The definitions that stay definitions, for a target that follows references."""

from schemalint.checks.references import Recursion
from schemalint.checks.walk import ALTERED, MUST_INLINE
from schemalint.engine.plans import Planner
from schemalint.engine.rewrite import Finished, Rewrite, Rewritten
from schemalint.schema.canonical import PREFIX
from schemalint.schema.keywords import nodes
from schemalint.schema.values import Object, Schema, copy

_MAX_ROUNDS = 8


def rewrite_definitions(walk: Rewrite, planner: Planner) -> dict[str, Rewritten]:
    """Rewrite each once, before what refers to it.

    On a cycle that is impossible, so a definition is first taken to stay as it is, and the cycle
    is rewritten again until that assumption and the result agree.
    """
    document, kept = walk.document, walk.finished
    bans_recursion = any(not fact.get("endless") for fact in walk.target.all(Recursion.name))
    names = [name for name in document.conversion.used if not (bans_recursion and name in document.recursive)]
    done: dict[str, Rewritten] = {}
    for _ in range(_MAX_ROUNDS):
        is_settled = True
        for name in names:
            before = _summary(name, kept)
            done[name] = walk.apart(document.definitions[name], planner.at("definition"))
            kept.told.clear()  # this result may never be sent
            kept.schemas[name], kept.codecs[name], kept.effects[name], _ = done[name]
            walk.effects |= done[name].effects & MUST_INLINE
            is_settled &= name not in document.recursive or before == _summary(name, kept)
        if is_settled or walk.room < 0 or walk.effects & MUST_INLINE:
            return done
        names = [name for name in names if name in document.bottomless]
    walk.effects |= MUST_INLINE
    return done


def _summary(name: str, kept: Finished) -> tuple[Schema, bool, int]:
    return kept.schemas[name], kept.codecs.get(name) is not None, kept.effects.get(name, 0) & ALTERED


def attach_definitions(root: Object, walk: Rewrite, done: dict[str, Rewritten]) -> None:
    """Add to the root the definitions that it still reaches, and their changes to the walk's."""
    schemas = walk.finished.schemas
    used: set[str] = set()
    pending: list[Schema] = [root]
    while pending:
        for node in nodes(pending.pop()):
            if (reference := node.get("$ref")) and reference not in used:
                used.add(reference)
                pending.append(schemas[reference])
                walk.absorb(done[reference].log, done[reference].effects)
    if used:
        root["$defs"] = {name.removeprefix(PREFIX): each for name, each in schemas.items() if name in used}


def respell_for_protobuf(root: Object) -> Object:
    """A copy with `ref` and `defs`, since a field's name cannot start with `$`."""
    spelt: Object = copy(root)
    for node in list(nodes(spelt)):
        if "$ref" in node:
            node["ref"] = node.pop("$ref").replace(PREFIX, "#/defs/")
    if "$defs" in spelt:
        spelt["defs"] = spelt.pop("$defs")
    return spelt
