"""Vendors' own validators, and how schemalint's verdicts compare with theirs.

    tox -e agreement -- TOOLS.jsonl

prints the agreement on a file of {"name", "inputSchema"} lines.
"""

import copy
import json
import sys
from collections import Counter

import deepseek_recipe
import xgrammar
from google.ai.generativelanguage_v1beta.types import FunctionDeclaration
from google.protobuf import json_format
from llguidance import LLMatcher
from mistral_common.protocol.instruct.request import ChatCompletionRequest
from mistral_common.protocol.instruct.validator import MistralRequestValidator

import schemalint

from support.laws import nodes

MESSAGES = [{"role": "user", "content": "x"}]


class Rejected(Exception):
    pass


def _tool(schema, **more):
    return {"type": "function", "function": {"name": "f", "parameters": schema, **more}}


def deepseek(schema, strict=False):
    body = {"model": "DeepSeek-V4.1-Flash", "messages": MESSAGES, "tools": [_tool(schema, strict=strict)]}
    try:
        request = deepseek_recipe.ChatCompletionRequest(body).convert(deepseek_recipe.ConversionOptions())
    except (deepseek_recipe.ConversionError, OverflowError) as error:
        raise Rejected(str(error)) from None
    return request.conversation.tools[0].parameters


def llguidance(schema):
    if error := LLMatcher.validate_grammar(LLMatcher.grammar_from_json_schema(json.dumps(schema))):
        raise Rejected(error)


def xgrammar_compiler(schema):
    try:
        xgrammar.Grammar.from_json_schema(json.dumps(schema))
    except RuntimeError as error:
        raise Rejected(str(error).partition(": ")[2]) from None


def mistral(schema):
    try:
        MistralRequestValidator().validate_request(ChatCompletionRequest(messages=MESSAGES, tools=[_tool(schema)]))
    except Exception as error:
        raise Rejected(str(error)) from None


def parse_as_gemini(schema):
    schema = copy.deepcopy(schema)
    for node in nodes(schema):
        if isinstance(node.get("type"), str):
            node["type"] = node["type"].upper()  # the server takes either case; the parser does not
    json_format.ParseDict({"name": "f", "parameters": schema}, FunctionDeclaration.pb()())


ORACLES = {
    "deepseek": deepseek,
    "deepseek-strict": lambda schema: deepseek(schema, strict=True),
    "llguidance": llguidance,
    "mistral": mistral,
    "xgrammar": xgrammar_compiler,
}


def rejection(target, schema):
    try:
        ORACLES[target](schema)
    except Rejected as error:
        return str(error)
    return None


def predicted(target, schema):
    findings = schemalint.check(_tool(schema), target)
    return [f for f in findings if f.severity == "error" and f.outcome in ("rejected", "malformed")]


def main(path):
    with open(path, encoding="utf-8") as lines:
        schemas = [json.loads(line)["inputSchema"] for line in lines]
    for target in ORACLES:
        disagreements = Counter()
        for schema in schemas:
            theirs, ours = rejection(target, schema), predicted(target, schema)
            if theirs and not ours:
                disagreements[f"missed: {' '.join(theirs.split())[:70]}"] += 1
            elif ours and not theirs:
                disagreements[f"false alarm: {ours[0].rule} ({ours[0].keyword})"] += 1
        print(f"{target}: {100 - 100 * disagreements.total() / len(schemas):.2f}% of {len(schemas)} agree")
        for kind, count in disagreements.most_common():
            print(f"  {count:4} {kind}")


if __name__ == "__main__":
    main(sys.argv[1])
