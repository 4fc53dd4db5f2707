"""Every check, in the order in which their rewrites apply to a node.

First a node is gathered into one piece, then its type is settled, then its parts are mended.
A rewrite may count on those before it having nothing left to do.
"""

from __future__ import annotations

from schemalint.checks import (
    all_of,
    arrays,
    bounds,
    conditions,
    enums,
    formats,
    headers,
    keyword,
    maps,
    names,
    objects,
    one_of,
    patterns,
    references,
    required,
    root,
    spellings,
    types,
    unions,
)
from schemalint.checks.base import Check

CHECKS: tuple[type[Check], ...] = (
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
    unions.UntypedBranch,
    types.NullType,
    required.OptionalProperty,
    required.NoRequiredProperty,
)
