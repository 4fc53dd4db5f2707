"""What a model is told, in hints and in the faults of its calls."""

from collections import defaultdict
from itertools import product
from random import Random

import pytest

from schemalint import InvalidArguments, transform

from support import INTEGER, STRING, obj, one
from support.laws import validator

BASE = obj({"how": STRING, "street": STRING, "n": INTEGER})
PICKUP = {"properties": {"how": {"const": "pickup"}}}
STREET = {"required": ["street"]}


def hint_for(rule):
    return transform(BASE | rule, "anthropic-strict").schema.get("description")


@pytest.mark.parametrize(
    ("rule", "hint"),
    [
        ({"if": PICKUP | {"required": ["how"]}, "else": STREET}, 'Unless how is "pickup", then street is given.'),
        ({"if": PICKUP, "else": STREET}, 'Unless (how is absent or how is "pickup"), then street is given.'),
        ({"not": {"required": ["how", "n"]}}, "Never give how together with n."),
        ({"not": {"anyOf": [{"required": ["how"]}, STREET]}}, "Give none of how, street."),
        (
            {"not": {"propertyNames": {"maxLength": 1}}},
            'Must satisfy the JSON Schema {"not":{"propertyNames":{"maxLength":1}}}.',
        ),
    ],
)
def test_a_condition_is_said_exactly(rule, hint):
    assert hint_for(rule) == hint


def some_test(random, depth=0):
    parts = {
        "required": lambda: random.sample(["how", "street", "n"], random.randint(1, 2)),
        "properties": lambda: random.choice([PICKUP["properties"], {"n": {"minimum": 1}}, {"n": False}, {"how": {}}]),
        "maxProperties": lambda: 1,
    }
    if depth < 2:
        parts["not"] = lambda: some_test(random, depth + 1)
        parts["anyOf"] = lambda: [some_test(random, depth + 1), some_test(random, depth + 1)]
    return {keyword: parts[keyword]() for keyword in random.sample(list(parts), random.choice([1, 1, 2]))}


def test_conditions_with_the_same_hint_accept_the_same_calls():
    options = product([{}, {"how": "pickup"}, {"how": "post"}], [{}, {"street": "s"}], [{}, {"n": 0}, {"n": 1}])
    calls = [how | street | n for how, street, n in options]
    random, verdicts = Random(3), defaultdict(set)
    for _ in range(1500):
        rule = random.choice([{"not": some_test(random)}, {"if": some_test(random), "then": STREET}])
        verdicts[hint_for(rule)].add(tuple(map(validator(BASE | rule).is_valid, calls)))
    assert len(verdicts) > 200
    assert [hint for hint, meanings in verdicts.items() if hint and len(meanings) > 1] == []


STEP = {"oneOf": [obj({"do": {"const": verb}, "id": STRING}, "do", "id") for verb in ("delete", "read")]}


@pytest.mark.parametrize(
    ("schema", "value", "fault"),
    [
        (STEP, {"do": "reed", "id": "1"}, 'a.do: expected one of "delete", "read", got "reed". Did you mean read?'),
        (STEP, {"do": "read"}, "a.id: is required; expected string"),
        (STRING, None, "a: expected string, got null"),
        (STRING | {"enum": ["x", "y"]}, [], 'a: expected "x" or "y", got array []'),
        (
            {"type": "array", "items": STRING, "minItems": 1},
            1,
            "a: expected array, at least 1 item, each item: string, got integer 1",
        ),
    ],
)
def test_a_fault_says_what_would_be_right(schema, value, fault):
    with pytest.raises(InvalidArguments) as caught:
        transform(one(schema), "openai").restore({"a": value})
    assert caught.value.faults == [fault]
