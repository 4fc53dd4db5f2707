"""A set of facts, and what follows from them for the way a schema must be rewritten."""

from collections.abc import Callable, Sequence
from typing import Any

from schemalint.errors import ConflictingTargets
from schemalint.schema.keywords import words
from schemalint.schema.patterns import features_of
from schemalint.schema.values import Object
from schemalint.targets.facts import PREREQUISITE, Fact, Site

_BLIND_TO_RESHAPING = words(
    """allOf oneOf not if then else dependentSchemas dependentRequired contains minContains maxContains
    unevaluatedItems unevaluatedProperties patternProperties propertyNames prefixItems"""
)
"""These would test reshaped arguments as if they had their original shape."""
_NESTED_OBJECT = Site("property", "object", ("object",), ("type", "properties", "additionalProperties"))
_NESTED_STRING = Site("property", "string", ("string",), ("type", "pattern"))
_NESTED_REFERENCE = Site("property", "$ref", (), ("$ref",))
_ROOT = Site("root", "object", ("object",), ("type", "properties", "$defs"))


class Target:
    """The rules of one model, or of several at once."""

    def __init__(self, name: str, facts: Sequence[Fact], settings: Object, variant: Callable[[str], "Target"]) -> None:
        self.name = name
        self.facts = sorted(facts, key=lambda fact: (not fact.fails_request, fact.is_weak))
        self.settings = settings
        self.variant = variant
        """The same model's rules for a tool that is `strict`, `non-strict` or sent as a `protobuf`."""
        self._by_check: dict[str, list[Fact]] = {}
        for fact in self.facts:
            self._by_check.setdefault(fact.check, []).append(fact)

        self.envelope: str = settings.get("envelope", "chat")
        self.is_strict: bool = settings.get("strict", False)
        self.is_protobuf: bool = settings.get("protobuf", False)
        self.is_for_outputs: bool = settings.get("outputs", False)
        """Whether these are the rules for an answer, which unlike a call's arguments can be any value."""
        self.is_combined: bool = settings.get("combined", False)
        """Whether it holds the rules of several providers, or of a host and a vendor."""
        self.members: Sequence[Target] = settings.get("members", ())
        """The targets of several models, each on its own."""
        self.closes_objects = bool(self.all("open-object"))
        self._adds_keys = bool(self.all("no-required-property") or self.all("null-for-optional"))
        self.needs_types = any("beside" not in fact.options for fact in self.all("missing-type"))
        loses_maps = any(not fact.is_conditional for fact in self.refusals("additionalProperties", _NESTED_OBJECT))
        self.needs_properties = loses_maps and bool(self.all("closed-by-default"))
        """Whether an object without properties is read as closed, and cannot say otherwise."""
        self.is_rigid = (
            self.closes_objects
            or self.needs_properties
            or self.needs_types
            or self._adds_keys
            or any(fact.get("at") != ["root"] for fact in self.all("property-name"))
        )
        """Whether arguments may be reshaped below the root, which every other rewrite must allow for."""
        needs_nullable = self.is_protobuf or bool(self.all("null-type"))
        self.spells_nullable = needs_nullable and not self.refusals("nullable", _NESTED_OBJECT)
        self.reference_spelling = "ref" if any(f.get("spelling") for f in self.all("reference-form")) else "$ref"
        # A schema for several providers can use neither's private spelling of a reference.
        has_two_spellings = len({member.reference_spelling for member in self.members}) > 1
        self.inlines = has_two_spellings or bool(
            self.refusals("$ref", _NESTED_REFERENCE) or self.refusals("$defs", _ROOT)
        )
        self._takes_patterns = not self.refusals("pattern", _NESTED_STRING)
        self._lacking_features = {each for fact in self.all("unsupported-pattern") for each in fact.options["features"]}
        self.drops_root_description = bool(self.refusals("description", _ROOT))
        self.limits = self.all("size-limit")

    def __repr__(self) -> str:
        return f"<target {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Target, (self.name, self.facts, self.settings, self.variant)

    def all(self, check: str) -> list[Fact]:
        """The facts for one check, the surest and gravest first."""
        return self._by_check.get(check, [])

    def at(self, check: str, site: Site) -> list[Fact]:
        return [fact for fact in self.all(check) if fact.applies_at(site)]

    def refusals(self, keyword: str, site: Site, rewriting: bool = False) -> list[Fact]:
        """The facts by which the target may not take a keyword at a site."""
        facts = [f for f in self.all("unsupported-keyword") if f.covers(keyword) and f.applies_at(site)]
        if rewriting and self.is_rigid:
            changes_keys = self.closes_objects or self._adds_keys
            counts_keys = changes_keys and keyword in ("minProperties", "maxProperties")
            if counts_keys or keyword in _BLIND_TO_RESHAPING:
                facts.append(PREREQUISITE)
        return facts

    def reads(self, pattern: str) -> bool:
        """Whether a rewrite may bring in this pattern."""
        return self._takes_patterns and self._lacking_features.isdisjoint(features_of(pattern))

    def refuse_conflicts(self) -> None:
        """Raise if one fact demands what another forbids."""
        for demand in self.all("open-object"):
            for ban in self.refusals("additionalProperties", _NESTED_OBJECT):
                if not ban.is_conditional:
                    raise ConflictingTargets(
                        f"No schema suits both {demand.target} and {ban.target}. {demand.target} needs "
                        f"`additionalProperties: false` on every object (rule open-object), and by {ban.target} "
                        f"that keyword is {ban.outcome} (rule unsupported-map). Transform for each on its own."
                    )
