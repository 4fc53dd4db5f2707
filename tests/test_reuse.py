"""`prepare` reuses its work between turns, and nobody can tell but by the clock."""

import copy
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from schemalint import Catalog, InvalidArguments, InvalidSchema, prepare
from schemalint.requests import reuse
from schemalint.requests.store import Store

from support import INTEGER, STRING, chat, corpus_tools, obj, one

MODEL = "shannon-2-pro"


def sent(tools, model=MODEL, **options):
    return json.dumps(prepare(tools, model, **options).tools[0]["function"]["parameters"])


@pytest.fixture
def preparations(monkeypatch):
    """Lists each time that the work is done, with nothing kept from earlier tests."""
    made, original = [], reuse.Outgoing
    monkeypatch.setattr(reuse, "_STORE", Store(reuse._STORE.max_bytes))
    monkeypatch.setattr(reuse, "Outgoing", lambda *arguments: made.append(1) or original(*arguments))
    return made


@pytest.mark.parametrize("is_parsed_anew", [True, False])
def test_a_later_turn_does_no_work(preparations, is_parsed_anew):
    tools, messages = corpus_tools(), []
    for turn in range(3):
        messages.append({"role": "user", "content": str(turn)})
        request = {"model": MODEL, "messages": messages, "tools": corpus_tools() if is_parsed_anew else tools}
        assert prepare(request).payload["messages"] is messages
    assert len(preparations) == 1


def test_a_tool_that_is_changed_in_place():
    tools = [chat("f", one({"const": "x"}))]
    first = prepare(tools, MODEL)
    tools[0]["function"]["parameters"]["properties"]["a"]["const"] = "y"
    assert sent(tools) == json.dumps(one({"enum": ["y"]}))
    assert first.restore({"name": "f", "arguments": {"a": "x"}}).arguments == {"a": "x"}


def test_values_that_python_calls_equal():
    for value in (1, True, 1.0, "1"):
        assert sent([chat("f", one({"const": value}))]) == json.dumps(one({"enum": [value]}))


def test_another_order_of_keys():
    for properties in ({"a": STRING, "b": INTEGER}, {"b": INTEGER, "a": STRING}):
        assert sent([chat("f", obj(properties))]) == json.dumps(obj(properties))


def test_another_option_model_or_catalog(project):
    tools = [chat("f", one({"multipleOf": 6}))]
    own = Catalog([project("shannon-subset.toml", 'extends = "shannon-subset"\nremove = ["dropped"]')]).resolve(MODEL)
    assert sent(tools) == json.dumps(one({"description": "A multiple of 6."}))
    assert sent(tools, hints=False) == json.dumps(one({}))
    assert sent(tools, "gpt-5") == sent(tools, own) == json.dumps(one({"multipleOf": 6}))


def test_another_choice_or_endpoint():
    request = {"model": MODEL, "messages": [], "tools": [chat("f", one(STRING))]}
    assert "tools" in prepare(request | {"tool_choice": "auto"}).payload
    assert "tools" not in prepare(request | {"tool_choice": "none"}).payload
    with pytest.raises(InvalidSchema, match="wrong-endpoint"):
        prepare({"model": MODEL, "input": [], "tools": request["tools"]})


def test_a_caller_that_edits_what_it_was_given(preparations):
    union = {"anyOf": [obj({"x": STRING}, "x"), obj({"y": INTEGER, "z": STRING}, "y")]}
    tools = [chat("a.b", one(union)), chat("bad", one({"type": "widget"}))]
    call = {"name": "a_b", "arguments": {"a": {"y": 1, "z": None}}}

    def wreck(value):
        for inner in value.values() if isinstance(value, dict) else value:
            if isinstance(inner, dict | list):
                wreck(inner)
        value.clear()

    results = []
    for _ in range(3):
        prepared = prepare(tools, "openai-strict", on_error="skip")
        results.append(copy.deepcopy([prepared.payload, prepared.changes, prepared.skipped]))
        wreck([prepared.payload, prepared.changes, prepared.skipped[0].tool, prepared.skipped[0].findings])
        assert prepared.restore(call).arguments == {"a": {"y": 1}}
    assert (results[0] == results[1] == results[2], len(preparations)) == (True, 1)


def test_a_buffer_is_not_taken_for_bytes():
    class Scalar(bytearray):  # as numpy's scalars are to marshal
        __eq__ = object.__eq__

        def keys(self):
            return ["name", "input_schema"]

        def __getitem__(self, key):
            return {"name": "f", "input_schema": one(STRING)}[key]

    assert prepare([Scalar()], "anthropic").tools == [{"name": "f", "input_schema": one(STRING)}]


def test_a_schema_that_doubles_forty_times_is_refused():
    schema = STRING
    for _ in range(40):
        schema = obj({"x": schema, "y": schema})
    with pytest.raises(InvalidSchema, match="more than 500,000"):
        prepare([chat("f", schema)], MODEL)


def test_many_threads_with_little_room(monkeypatch):
    monkeypatch.setattr(reuse, "_STORE", Store(50_000))

    def turn(number):
        prepared = prepare([chat("f", one({"const": number % 9}))], MODEL)
        with pytest.raises(InvalidArguments):
            prepared.restore({"name": "f", "arguments": {"a": -1}})
        return prepared.tools[0]["function"]["parameters"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(turn, range(2000))) == [one({"enum": [number % 9]}) for number in range(2000)]


GROWTH = """
import resource, schemalint
def peak_after(numbers):
    for n in numbers:
        properties = {f"p{n}": {"type": "string", "title": f"T{n}"}, "size": {"type": "integer", "default": n}}
        tool = {"name": f"f{n}", "inputSchema": {"type": "object", "properties": properties}}
        schemalint.prepare([tool], "shannon-2-pro").changes
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak_after(range(10)), peak_after(range(10, 100_000)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the unit of ru_maxrss is Linux's")
def test_memory_stays_bounded_over_100_000_distinct_tools():
    before, after = map(int, subprocess.check_output([sys.executable, "-c", GROWTH]).split())
    assert (after - before) * 1024 < reuse._STORE.max_bytes
