"""Every rule."""

from functools import lru_cache

from schemalint.apis.toolset import ToolSet
from schemalint.checks import (
    all_of,
    arrays,
    booleans,
    bounds,
    conditions,
    dependents,
    enums,
    formats,
    headers,
    item_budget,
    keyword,
    limits,
    lookalikes,
    malformed,
    maps,
    names,
    objects,
    one_of,
    outputs,
    patterns,
    references,
    requests,
    required,
    root,
    spellings,
    strictness,
    tools,
    types,
    unions,
)
from schemalint.checks.base import Check
from schemalint.checks.rule import Rule
from schemalint.checks.sending import RequestCheck, ToolCheck
from schemalint.targets.target import Target

# In the order in which their fixes apply. First a node is gathered into one piece, then its type is settled,
# then its parts are mended. A fix may count on those before it having nothing left to do.
NODE_CHECKS: tuple[type[Check], ...] = (
    spellings.OlderSpelling,
    references.UnsupportedReference,
    references.ReferenceForm,
    references.Recursion,
    references.ReferenceSiblings,
    all_of.UnsupportedAllOf,
    all_of.UnsupportedUnevaluated,
    one_of.UnsupportedOneOf,
    root.RootUnion,
    root.RootType,
    unions.UnionSiblings,
    all_of.AllOfLeftovers,
    conditions.UnsupportedCondition,
    enums.EnumMismatch,
    enums.EnumValue,
    types.MissingType,
    types.TypeList,
    enums.UnsupportedConst,
    enums.UnsupportedEnum,
    arrays.UnsupportedTuple,
    arrays.MissingItems,
    required.UndeclaredRequired,
    objects.EmptyObject,
    objects.OpenObject,
    maps.UnsupportedMap,
    objects.ClosedByDefault,
    objects.MissingProperties,
    names.PropertyName,
    headers.InvalidHeader,
    patterns.UnsupportedPattern,
    formats.UnsupportedFormat,
    bounds.UnsupportedBound,
    keyword.UnsupportedKeyword,
    item_budget.ItemBudget,
    unions.UntypedBranch,
    unions.RepeatedAnnotation,
    types.NullType,
    required.OptionalProperty,
    required.NullForOptional,
    required.NoRequiredProperty,
)
_TOOL_CHECKS: tuple[type[ToolCheck], ...] = (
    tools.InvalidTool,
    tools.ToolName,
    tools.ToolDescription,
    tools.MissingParameters,
    tools.WrongEndpoint,
    strictness.StrictOmitted,
    strictness.StrictUnavailable,
    tools.DuplicateTool,
)
_REQUEST_CHECKS: tuple[type[RequestCheck], ...] = (
    requests.InvalidRequest,
    requests.NotATool,
    requests.UnsupportedToolType,
    requests.TooManyTools,
    requests.IgnoredToolChoice,
    requests.UnknownToolChoice,
    requests.IgnoredOption,
    requests.RequestSize,
)
_RUN_BY_NAME: tuple[type[Rule], ...] = (
    *malformed.RULES,
    booleans.BooleanSchema,
    limits.SizeLimit,
    spellings.Respelt,
    dependents.DependentKeyword,
    lookalikes.LookalikeBranch,
    outputs.UnknownOutput,
    strictness.MixedStrict,
    strictness.NotStrict,
    strictness.StrictBudget,
)
# Where a rule has two classes, the first declares it.
_DECLARED = {rule.name: rule for rule in reversed((*NODE_CHECKS, *_TOOL_CHECKS, *_REQUEST_CHECKS, *_RUN_BY_NAME))}
RULES: dict[str, type[Rule]] = dict(sorted(_DECLARED.items()))
TRAITS: tuple[type[Rule], ...] = (
    keyword.KeptWhole,
    outputs.OutputRules,
    strictness.RequestStrictFlag,
    tools.DefaultToolType,
)
"""Kinds of fact that give no finding of their own."""


def sending_checks(target: Target, found: ToolSet, endpoint: str | None) -> tuple[list[ToolCheck], list[RequestCheck]]:
    endpoints = [endpoint] if endpoint else found.endpoints
    on_tools, on_request = _concerning(target)
    return (
        [kind(target, found, endpoints) for kind in on_tools],
        [kind(target, found, endpoints) for kind in on_request],
    )


@lru_cache(maxsize=256)
def _concerning(target: Target) -> tuple[list[type[ToolCheck]], list[type[RequestCheck]]]:
    return (
        [kind for kind in _TOOL_CHECKS if kind.concerns(target)],
        [kind for kind in _REQUEST_CHECKS if kind.concerns(target)],
    )
