"""Branches of a union that a reshaping has made alike."""

from collections.abc import Iterator

from schemalint.checks.rule import Rule
from schemalint.checks.walk import RESHAPED, Change, Report, Rewriting
from schemalint.codecs.base import Boxed, chain
from schemalint.codecs.unions import Branch
from schemalint.schema.merging import Definitions
from schemalint.schema.overlap import Overlap
from schemalint.schema.values import Object, Schema, unused_name
from schemalint.targets.target import Target


class LookalikeBranch(Rule):
    """Once rewritten, a union's branch could be taken for another.

    `transform` puts it in an object with one property, such as `option_2`, which `restore` unwraps.
    """

    name = "lookalike-branch"
    runs = "rewrite"

    @classmethod
    def tell_apart(cls, branches: list[Branch], walk: Rewriting) -> Iterator[Report]:
        if len(branches) == 2 and branches[1].wire == {"type": "null"}:
            return
        overlapping = Overlap(walk.sent_definitions).among([branch.wire for branch in branches])
        taken = (
            {name for each in branches for name in _names_in(each.wire, walk.sent_definitions)}
            if overlapping
            else set()
        )
        for index in sorted(overlapping):
            source, wire, codec, _ = branches[index]
            if codec:
                tag = unused_name(f"option_{index + 1}", taken)
                branches[index] = Branch(source, box(tag, wire, walk.target), chain(codec, Boxed(tag)), tag)
                fault = cls.rewritten(
                    "anyOf", "Once rewritten, this branch could be taken for another.", ("anyOf", index)
                )
                yield fault, Change(RESHAPED, f"Sent as the property `{tag}`, which `restore` unwraps.")


def box(name: str, finished: Schema, target: Target) -> Object:
    """A finished object with one required property."""
    boxed: Object = {"type": "object", "properties": {name: finished}, "required": [name]}
    if target.closes_objects:
        boxed["additionalProperties"] = False
    if isinstance(finished, dict) and "description" in finished:
        boxed["description"] = finished.pop("description")
    return boxed


def _names_in(wire: Schema, definitions: Definitions) -> Iterator[str]:
    pending, seen = [wire], set()
    while pending:
        node = pending.pop()
        if isinstance(node, dict) and id(node) not in seen:
            seen.add(id(node))
            yield from node.get("properties", ())
            pending += node.get("anyOf", ())
            pending += [definitions[node["$ref"]]] if "$ref" in node else []
