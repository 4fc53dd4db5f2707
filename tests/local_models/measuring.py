"""Holds `check`, `preview` and `transform` against real llama-server and Ollama.

Given a file of {"name", "inputSchema"} lines, this prints the figures for it. Given none, it runs the tests beside it.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress

import schemalint

from local_models.running import Failure, llama, ollama
from support import chat


def transformed(schema, target):
    with suppress(schemalint.InvalidSchema):
        return schemalint.transform(schema, target).schema


def is_warned_of(schema, target):
    findings = schemalint.check(chat("f", schema), target)
    return any(each.severity != "note" and each.outcome in ("rejected", "malformed") for each in findings)


def filled(schema):
    """Ollama writes out its empty fields, and leaves out empty lists. Neither changes what a model reads."""
    if isinstance(schema, list):
        return list(map(filled, schema))
    if not isinstance(schema, dict):
        return schema
    kept = {key: filled(value) for key, value in schema.items()}
    if isinstance(kept.get("type"), list) and len(kept["type"]) == 1:
        kept["type"] = kept["type"][0]
    return {key: value for key, value in kept.items() if value not in (None, "", [], {})}


def on_llama(server, schemas):
    """For each question, the schemas that it concerns and whether they pass."""
    results = defaultdict(list)
    for schema in schemas:
        if server.failure(schema):
            results["llama-server: check warns of what fails as sent"].append(
                (schema, is_warned_of(schema, "llama.cpp"))
            )
        if (sent := transformed(schema, "llama.cpp")) is not None:
            results["llama-server: works after transform"].append((schema, not server.failure(sent)))
    return results


def on_ollama(server, schemas):
    results = defaultdict(list)
    for schema, arrived in zip(schemas, server.arriving(schemas), strict=True):
        if isinstance(arrived, Failure):
            results["Ollama: check warns of what fails as sent"].append((schema, is_warned_of(schema, "ollama")))
        else:
            is_true = filled(schemalint.preview(schema, "ollama")) == filled(arrived)
            results["Ollama: preview shows what arrives"].append((schema, is_true))
    sent = [each for schema in schemas if (each := transformed(schema, "ollama")) is not None]
    for schema, arrived in zip(sent, server.arriving(sent), strict=True):
        results["Ollama: arrives whole after transform"].append((schema, filled(schema) == filled(arrived)))
    return results


def main(path):
    with open(path, encoding="utf-8") as lines:
        schemas = [json.loads(line)["inputSchema"] for line in lines]
    for start, measure in ((ollama, on_ollama), (llama, on_llama)):
        with start() as server:
            for question, results in measure(server, schemas).items():
                misses = [schema for schema, passes in results if not passes]
                print(f"{question}: {len(results) - len(misses):,} of {len(results):,}", flush=True)
                for schema in misses[:10]:
                    print(f"  {json.dumps(schema)[:2000]}", flush=True)


if __name__ == "__main__":
    sys.exit(
        main(sys.argv[1])
        if sys.argv[1:]
        else subprocess.call([sys.executable, "-m", "pytest", os.path.dirname(__file__)])
    )
