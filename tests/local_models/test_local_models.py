"""schemalint against real llama-server and Ollama."""

import tomllib
from typing import Annotated

import pytest
from openai import OpenAI
from pydantic import BaseModel, Field

import schemalint

from local_models import running
from local_models.measuring import is_warned_of, on_llama, on_ollama
from support import STRING, corpus_tools, one

SCHEMAS = [tool["inputSchema"] for tool in corpus_tools()]
PATTERNS = (
    r"^\d{2}$ ^[\w\-]+$ ^a\/b$ ^[\.]$ ^\S\s$ ^[\s\S]+$ ^\x41+$ ^\u{41}$ ^\f$ ^a{1,2000}$ ^(a)\1$ ^\p{L}$ ^a{$".split()
)


@pytest.fixture(scope="module")
def ollama():
    with running.ollama() as server:
        yield server


@pytest.fixture(scope="module")
def llama():
    with running.llama() as server:
        yield server


def misses(results):
    assert results
    return [(question, schema) for question, each in results.items() for schema, passes in each if not passes]


def test_the_corpus_on_ollama(ollama):
    assert misses(on_ollama(ollama, [*SCHEMAS, one(True)])) == []


def test_the_corpus_on_llama_server(llama):
    assert misses(on_llama(llama, SCHEMAS)) == []


@pytest.mark.parametrize(
    "node",
    [
        *(STRING | {"pattern": pattern} for pattern in PATTERNS),
        STRING | {"maxLength": 2000},
        {"type": "array", "items": STRING, "maxItems": 1998},
        {"type": "array", "items": STRING, "minItems": 2001},
        {"type": "integer", "maximum": 2**64},
        {"$ref": "#/properties/a/$defs/b~1c", "$defs": {"b/c": STRING}},
    ],
    ids=str,
)
def test_what_fails_on_llama_server_is_found_and_mended(llama, node):
    assert llama.failure(one(node))
    assert is_warned_of(one(node), "llama.cpp")
    assert llama.failure(schemalint.transform(one(node), "llama.cpp").schema) is None


@pytest.mark.parametrize(
    "node",
    [STRING | {"maxLength": 1999}, {"type": "array", "maxItems": 1997}, {"type": "array", "minItems": 2000}],
    ids=str,
)
def test_the_largest_bounds_that_work_are_not_warned_of(llama, node):
    assert (llama.failure(one(node)), is_warned_of(one(node), "llama.cpp")) == (None, False)


def test_a_real_models_answer_comes_through_wrap(llama):
    class Seat(BaseModel):
        code: Annotated[str, Field(pattern=r"^[A-F]\-\d{2}$")]

    assert llama.failure(Seat.model_json_schema())
    client = schemalint.wrap(OpenAI(base_url=f"{llama.url}/v1", api_key="none"), model="llama.cpp")
    question = [{"role": "user", "content": "My seat is C-14. What is its code?"}]
    reply = client.chat.completions.parse(model="any", messages=question, response_format=Seat, temperature=0)
    assert isinstance(reply.choices[0].message.parsed, Seat)


def test_probe_finds_what_ollama_drops(ollama, cli):
    result = cli("probe", "ollama/tools", "--url", f"{ollama.url}/v1", "--yes", "-o", "found.toml")
    with open("found.toml", "rb") as file:
        facts = tomllib.load(file)["facts"]
    assert {"const", "$ref", "oneOf", "minimum", "pattern", "default"} <= set(facts["dropped"]["keywords"])
    assert {"enum", "anyOf", "description", "items"}.isdisjoint(facts["dropped"]["keywords"])
    assert facts["dropped-formats"]["only"] == []
    assert result.exit_code == 0, result.output
