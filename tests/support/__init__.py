"""Helpers that the tests share."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
CORPUS = ROOT / "corpus"
TARGETS = sorted(path.stem for path in (ROOT / "rules").glob("*.toml"))


def obj(properties, *required, **more):
    return {
        "type": "object",
        "properties": properties,
        **({"required": list(required)} if required else {}),
        **more,
    }


def one(schema, **more):
    """A tool's schema with the one required parameter `a`."""
    return obj({"a": schema}, "a", **more)


def chat(name, schema, **more):
    return {"type": "function", "function": {"name": name, "parameters": schema, **more}}


def corpus_tools():
    return [tool for path in sorted(CORPUS.glob("*.json")) for tool in json.loads(path.read_text())["tools"]]


STRING = {"type": "string"}
INTEGER = {"type": "integer"}
NULL = {"type": "null"}
TAGGED = {"name": "tag", "inputSchema": obj({"kind": {"const": "é"}})}
"""A tool with exactly one error on Shannon's subset models."""


def places(findings):
    return [(finding.rule, finding.severity, finding.pointer) for finding in findings]
