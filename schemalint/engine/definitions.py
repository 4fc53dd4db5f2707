"""The definitions that stay definitions, for a target that follows references."""

from schemalint.checks.references import Recursion
from schemalint.checks.walk import ALTERED, MUST_INLINE
from schemalint.engine.log import START
from schemalint.engine.plans import Plans
from schemalint.engine.rewrite import Kept, Rewrite, Rewritten
from schemalint.schema.canonical import PREFIX
from schemalint.schema.keywords import nodes
from schemalint.schema.values import Object, Schema, copy

_MAX_ROUNDS = 8


def rewrite_definitions(walk: Rewrite, kept: Kept, plans: Plans) -> dict[str, Rewritten] | None:
    """Rewrite each once, before what refers to it. None if they cannot be kept.

    On a cycle that is impossible, so a definition is first taken to stay as it is, and the cycle
    is rewritten again until that assumption and the result agree.
    """
    document = walk.document
    bans_recursion = any(not fact.get("endless") for fact in walk.target.all(Recursion.name))
    names = [name for name in document.conversion.used if not (bans_recursion and name in document.recursive)]
    done: dict[str, Rewritten] = {}
    for _ in range(_MAX_ROUNDS):
        is_settled = True
        for name in names:
            before = _summary(name, kept)
            done[name] = walk.apart(document.definitions[name], plans, START)
            kept.schemas[name], kept.codecs[name], kept.effects[name], _ = done[name]
            if done[name].effects & MUST_INLINE:
                return None
            is_settled &= name not in document.recursive or before == _summary(name, kept)
        if is_settled or walk.room < 0:
            return done
        names = [name for name in names if name in document.bottomless]
    return None


def _summary(name: str, kept: Kept) -> tuple[Schema, bool, int]:
    return kept.schemas[name], kept.codecs.get(name) is not None, kept.effects.get(name, 0) & ALTERED


def with_definitions(root: Rewritten, kept: Kept, done: dict[str, Rewritten]) -> Rewritten:
    """Add to the root the definitions that it still reaches, and their changes to its log."""
    used: dict[str, None] = {}
    pending: list[Schema] = [root.schema]
    while pending:
        for node in nodes(pending.pop()):
            if (reference := node.get("$ref")) and reference not in used:
                used[reference] = None
                pending.append(kept.schemas[reference])
    effects = root.effects
    for name in used:
        effects |= done[name].effects
        root.log.extend(done[name].log)
    if used:
        root.schema["$defs"] = {name.removeprefix(PREFIX): each for name, each in kept.schemas.items() if name in used}
    return root._replace(effects=effects)


def respell_for_protobuf(root: Object) -> Object:
    """A copy with `ref` and `defs`, since a field's name cannot start with `$`."""
    spelt: Object = copy(root)
    for node in list(nodes(spelt)):
        if "$ref" in node:
            node["ref"] = node.pop("$ref").replace(PREFIX, "#/defs/")
    if "$defs" in spelt:
        spelt["defs"] = spelt.pop("$defs")
    return spelt
