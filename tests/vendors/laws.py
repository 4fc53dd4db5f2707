"""Measures the laws for schemalint and its peers. No verdict comes from schemalint's own rules.

    tox -e laws -- TOOLS.jsonl

Each line of the file has an "inputSchema".
"""

import copy
import json
import logging
import sys
import warnings
from collections import Counter
from contextlib import suppress

import anthropic
import jsonschema_rs
from google.genai._transformers import process_schema
from langchain_core.utils.json_schema import dereference_refs
from litellm.llms.vertex_ai.common_utils import _build_vertex_schema
from mcp_schema_normalize import normalize_schema
from openai.lib._pydantic import _ensure_strict_json_schema
from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer
from vendors import oracles
from vendors.calls import calls_for

import schemalint

from support.laws import nodes, same, validator
from support.model_server import shannon_subset

NEVER_STRICT = {"oneOf", "not", "if", "dependentRequired", "dependentSchemas", "patternProperties", "uniqueItems"}
BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxItems"}
HARD = {"$ref", "oneOf", "allOf", "const", "if", "prefixItems", "patternProperties"}


def strictly(schema, refused, needs_all):
    """The plainest of the published rules of OpenAI's and Anthropic's strict modes, which have no public validator."""
    if schema.get("type") != "object" or "anyOf" in schema:
        raise oracles.Rejected("root")
    for node in nodes(schema):
        is_open = "object" in node.get("type", ()) and node.get("additionalProperties") is not False
        has_optional = node.get("properties", {}).keys() - node.get("required", ())
        is_untyped = node.keys().isdisjoint(
            {"type", "anyOf", "allOf", "$ref"} | (set() if needs_all else {"enum", "const"})
        )
        if is_open or is_untyped or (needs_all and has_optional) or not refused.isdisjoint(node):
            raise oracles.Rejected(node)


def whole_if(accepts, *rules):
    return lambda schema: (accepts(schema, *rules), schema)[1]


def in_place(change):
    return lambda schema: (change(schema), schema)[1]


# For each target, what the model gets of a schema, raising if it is refused; and the peers.
TARGETS = {
    "shannon-subset": (
        shannon_subset,
        {"mcp-schema-normalize": lambda schema: normalize_schema(schema)[0], "langchain-core": dereference_refs},
    ),
    "openai-strict": (
        whole_if(strictly, NEVER_STRICT - {"patternProperties"} | {"allOf"}, True),
        {
            "openai": lambda schema: _ensure_strict_json_schema(schema, path=(), root=schema),
            "pydantic-ai": lambda schema: OpenAIJsonSchemaTransformer(schema, strict=True).walk(),
        },
    ),
    "anthropic-strict": (whole_if(strictly, NEVER_STRICT | BOUNDS, False), {"anthropic": anthropic.transform_schema}),
    "gemini": (
        whole_if(oracles.parse_as_gemini),
        {
            "google-genai": in_place(lambda schema: process_schema(schema, None)),
            "litellm": _build_vertex_schema,
        },
    ),
    "deepseek-strict": (oracles.ORACLES["deepseek-strict"], {}),
    "llguidance": (whole_if(oracles.llguidance), {}),
}


def with_nulls(value, schema, root):
    """A call as a model makes it where every property is required. A peer is credited with undoing this."""
    while isinstance(schema, dict) and schema.get("$ref", "").startswith("#/$defs/"):
        schema = root["$defs"][schema["$ref"].removeprefix("#/$defs/")]
    if not isinstance(schema, dict) or not isinstance(value, dict | list):
        return value
    if "anyOf" in schema:
        options = (with_nulls(value, branch, root) for branch in schema["anyOf"])
        union = validator({"anyOf": schema["anyOf"], "$defs": root.get("$defs", {})})
        return next(filter(union.is_valid, options), value)
    if isinstance(value, list):
        return [with_nulls(item, schema.get("items"), root) for item in value]
    given = {name: with_nulls(item, schema.get("properties", {}).get(name), root) for name, item in value.items()}
    return dict.fromkeys(schema.get("required", ())) | given


def by_peer(transform):
    def rewrite(schema, target):
        sent = transform(copy.deepcopy(schema))
        is_filled = target in ("openai-strict", "deepseek-strict")
        return sent, (lambda call: with_nulls(call, sent, sent) if is_filled else call), None

    return rewrite


def by_schemalint(schema, target):
    result = schemalint.transform(schema, target, keep_null=True)
    return result.schema, result.encode, result.restore


def score(rewrite, target, schema, valid, near):
    try:
        sent, encode, restore = rewrite(schema, target)
        takes = validator(TARGETS[target][0](sent)).is_valid
        passes = all(takes(encode(call)) and (not restore or same(restore(encode(call)), call)) for call in valid)
        passes = passes and not (restore and any(is_restored_wrongly(restore, encode(c), schema) for c in near))
        kept = sum(not takes(encode(call)) for call in near)
    except Exception:  # a transformer that raises has failed, as has one whose output is refused
        passes = False
    return Counter(tools=1, passes=1, near=len(near), kept=kept) if passes else Counter(tools=1)


def is_restored_wrongly(restore, arguments, schema):
    with suppress(schemalint.InvalidArguments):
        return not validator(schema).is_valid(restore(arguments))
    return False


def cases_in(path):
    """Those that are valid JSON Schema."""
    with open(path, encoding="utf-8") as lines:
        for schema in (json.loads(line)["inputSchema"] for line in lines):
            with suppress(jsonschema_rs.ValidationError, jsonschema_rs.ReferencingError):
                jsonschema_rs.meta.validate(schema)
                yield schema, *calls_for(schema)


def share(part, whole):
    return f"{int(1000 * part / whole) / 10:g}%" if whole else ""


def main(path):
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    cases = list(cases_in(path))
    hard = [any(not HARD.isdisjoint(node) for node in nodes(schema)) for schema, _, _ in cases]
    print(f"{len(cases):,} valid schemas, {sum(hard):,} hard, {sum(not valid for _, valid, _ in cases):,} unsampled\n")
    print("| Target | Transformer | Pass | Kept | Pass, hard | Kept, hard |\n|---|---|---|---|---|---|")
    for target, (_, peers) in TARGETS.items():
        rivals = {name: by_peer(peer) for name, peer in ({"sent unchanged": lambda schema: schema} | peers).items()}
        for name, rewrite in ({"schemalint": by_schemalint} | rivals).items():
            scores = [score(rewrite, target, *case) for case in cases]
            totals = (
                sum(scores, Counter()),
                sum((s for s, is_hard in zip(scores, hard, strict=True) if is_hard), Counter()),
            )
            cells = [share(total[a], total[b]) for total in totals for a, b in (("passes", "tools"), ("kept", "near"))]
            print(f"| {target} | {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
