"""One schema for several models suits each, whatever their order."""

from itertools import combinations
from random import Random

import pytest

from schemalint import ConflictingTargets, check, transform

from support import INTEGER, STRING, TARGETS, obj, one
from support.generated import tool_schema

AWKWARD = [
    {"anyOf": [obj({"id": INTEGER}, "id"), obj({"name": STRING}, "name")]},
    one({"type": "object"}),
    obj({"sort": {"type": ["string", "null"], "enum": ["asc", None], "description": "The order."}}),
    obj({"sort": STRING | {"enum": ["asc"]}, "none": obj({}, additionalProperties=False)}),
]


def has_a_common_schema(models):
    try:
        return bool(transform(obj({}), models))
    except ConflictingTargets:
        return False


@pytest.mark.parametrize("first", TARGETS[:-1])
def test_every_pair_of_targets(first):
    for models in filter(has_a_common_schema, (pair for pair in combinations(TARGETS, 2) if pair[0] == first)):
        random = Random(str(models))
        for schema in (*AWKWARD, *(tool_schema(random) for _ in range(4))):
            result = transform(schema, models)
            assert result.schema == transform(schema, models[::-1]).schema, (models, schema)
            left = {(f.severity, f.rule) for model in models for f in check(result.schema, model)}
            assert result.accepted, (models, schema)
            assert "error" not in dict(left), (models, schema)
            assert left <= {(change.severity, change.rule) for change in result.changes}, (models, schema)


def test_a_fault_that_needs_reshaping_is_not_called_accepted_without_it():
    assert not transform(one({"type": "object"}), ["shannon-subset", "xai"], reshape=False).accepted
