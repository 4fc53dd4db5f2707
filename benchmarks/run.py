"""Times every feature through each interface, and prints Markdown tables.

    tox -e benchmarks -- TOOLS.jsonl [LARGE_SCHEMA.json ...] [--only SECTION]

Each line of TOOLS.jsonl is {"server", "name", "description", "inputSchema"}.
"""

import argparse
import contextlib
import copy
import itertools
import json
import logging
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from ruamel.yaml import YAML
from timing import best, commands, ms, peak_memory, per_request, table

import schemalint

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from proxied import proxied
from wrapped import wrapped

from support import STRING, TARGETS, chat, obj, one
from support.extremes import REFUSED, SURVIVABLE

SHANNON = "shannon-subset"
UNUSED_BUDGETS = itertools.count(2001)


class Data:
    def __init__(self, path, large):
        self.servers = defaultdict(list)
        for line in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            self.servers[line.get("source"), line["server"]].append(
                {key: line[key] for key in ("name", "description", "inputSchema")}
            )
        tools = [tool for server in self.servers.values() for tool in server]
        self.all = [tool | {"name": f"{tool['name'][:50]}_{n}"} for n, tool in enumerate(tools) if is_usable(tool)]
        # The median by size, among servers of about twenty tools.
        self.twenties = [
            s[:20] for s in self.servers.values() if len({t["name"] for t in s[:20] if is_usable(t)}) == 20
        ]
        self.typical = sorted(self.twenties, key=lambda server: len(json.dumps(server)))[len(self.twenties) // 2]
        self.sizes = {
            "1 tool": self.typical[:1],
            "20 tools": self.typical,
            f"{len(self.all):,} tools": self.all,
        }
        self.large = {each.name: json.loads(each.read_text(encoding="utf-8")) for each in large}
        self.folder = Path(tempfile.mkdtemp())

    def file(self, name, content):
        (self.folder / name).write_text(
            content if isinstance(content, str) else json.dumps(content, indent=2), encoding="utf-8"
        )
        return self.folder / name


def prepare_anew(tools, model=None):
    """With an option that differs each time, so that no earlier work is reused."""
    return schemalint.prepare(tools, model, max_nodes=next(UNUSED_BUDGETS))


def is_usable(tool):
    with contextlib.suppress(schemalint.InvalidSchema):
        return bool(schemalint.transform(tool["inputSchema"], SHANNON))
    return False


def peers(data):
    import anthropic
    import schemafit
    from google.genai._transformers import process_schema
    from mcp_schema_normalize import normalize_schema
    from openai.lib._pydantic import _ensure_strict_json_schema

    logging.disable(logging.WARNING)

    def openai_sdk(schema):
        schema = copy.deepcopy(schema)  # it changes its input
        return _ensure_strict_json_schema(schema, path=(), root=schema)

    races = [
        (schemalint.transform, SHANNON, "mcp-schema-normalize", normalize_schema),
        (schemalint.transform, "openai-strict", "openai", openai_sdk),
        (schemalint.transform, "anthropic-strict", "anthropic", anthropic.transform_schema),
        (
            schemalint.transform,
            "gemini",
            "google-genai",
            lambda schema: process_schema(copy.deepcopy(schema), None),
        ),
        (schemalint.check, "openai-strict", "schemafit", lambda schema: schemafit.lint(schema, "openai")),
        (schemalint.check, "openai", "schemafit", lambda schema: schemafit.lint(schema, "openai")),
    ]
    servers = [[tool["inputSchema"] for tool in server] for server in data.servers.values()]
    rows = (
        [
            f"`{ours.__name__}`, {model}",
            name,
            *(f"{r:.2f}x" for r in per_request(servers, lambda s, f=ours, m=model: f(s, m), peer)),
        ]
        for ours, model, name, peer in races
    )
    table(["Call", "Peer", "Per request", "All tools"], rows)

    def later_turn(model, peer):
        requests = [[server] for server in data.servers.values()]
        return per_request(
            requests,
            lambda tools: schemalint.prepare(tools, model, on_error="skip"),
            lambda tools: [peer(tool["inputSchema"]) for tool in tools],
        )

    rows = (
        [model, name, *(f"{ratio:.2f}x" for ratio in later_turn(model, peer))]
        for ours, model, name, peer in races
        if ours is schemalint.transform
    )
    table(["`prepare` on a later turn", "Peer", "Per request", "All tools"], rows)


def command_peers(data):
    typical, everything = (
        data.file("typical.json", {"tools": data.typical}),
        data.file("all.json", {"tools": data.all}),
    )
    schema = data.file("schema.json", data.typical[0]["inputSchema"])
    three = ("-m", "openai", "-m", "anthropic", "-m", "mcp")
    races = {
        "One server": (("schemalint", "check", typical, "-m", SHANNON), ("python", "-c", "import click")),
        "One schema": (
            ("schemalint", "check", schema, "-m", "openai-strict"),
            ("schemafit", "lint", schema, "--provider", "openai"),
        ),
        "All tools, three targets": (
            ("schemalint", "check", everything, *three),
            ("mcp-strict-check", "--tools", everything),
        ),
    }
    rows = (
        [name, " ".join(map(str, pair[1][: 3 if pair[1][0] == "python" else 1])), *map(ms, commands(*pair))]
        for name, pair in races.items()
    )
    table(["`schemalint check` on", "Beside", "schemalint, ms", "The other, ms"], rows)


def library(data):
    def restore_all(tools):
        prepared = prepare_anew(tools, "openai-strict")
        for tool in prepared.tools:
            with contextlib.suppress(schemalint.InvalidArguments):
                prepared.restore({"name": tool["function"]["name"], "arguments": "{}"})

    uses = {
        "`check`": lambda tools: schemalint.check(tools, SHANNON),
        "`preview`": lambda tools: schemalint.preview(tools, SHANNON),
        "`transform`": lambda tools: [schemalint.transform(tool["inputSchema"], SHANNON) for tool in tools],
        "`prepare`": lambda tools: prepare_anew(tools, SHANNON),
        "`prepare` on a later turn": lambda tools: schemalint.prepare(tools, SHANNON),
        "`prepare` and `changes`": lambda tools: prepare_anew(tools, SHANNON).changes,
        "`prepare` and a first `restore` of each, strict": restore_all,
    }
    rows = (
        [name, *(ms(best(lambda t=tools, u=use: u(t), runs=3)[0]) for tools in data.sizes.values())]
        for name, use in uses.items()
    )
    table(["Library, ms", *data.sizes], rows)

    def overhead(server, model):
        request = {
            "model": model,
            "messages": [],
            "tools": [chat(t["name"], t["inputSchema"]) for t in server],
        }
        whole, parts = best(
            lambda: prepare_anew(request),
            lambda: [schemalint.transform(t["inputSchema"], model) for t in server],
            runs=30,
        )
        return whole / parts

    medians = {
        m: sorted(overhead(s, m) for s in data.twenties)[len(data.twenties) // 2]
        for m in ("shannon-2-pro", "openai-strict")
    }
    table(
        ["`prepare` on 20 tools", "Over its `transform` calls"],
        ([model, f"{ratio:.2f}x"] for model, ratio in medians.items()),
    )


def command(data):
    def as_yaml(tools):
        YAML().dump({"tools": tools}, data.folder / "t.yaml")
        return data.folder / "t.yaml"

    def as_json(tools):
        return data.file("t.json", {"tools": tools})

    uses = {
        "`check`, JSON": (as_json, "check"),
        "`check`, JSON Lines": (
            lambda tools: data.file("t.jsonl", "\n".join(map(json.dumps, tools))),
            "check",
        ),
        "`check`, YAML": (as_yaml, "check"),
        "`check`, Python": (lambda tools: data.file("t.py", f"TOOLS = {tools!r}"), "check"),
        **{f"`check --format {style}`": (as_json, "check", "--format", style) for style in ("json", "sarif", "github")},
        "`check --diff`": (as_json, "check", "--diff"),
        "`transform`": (as_json, "transform"),
        "`preview`": (as_json, "preview"),
        **{
            f"`report --format {style}`": (as_json, "report", "--format", style)
            for style in ("text", "markdown", "json", "html")
        },
        "`verify`": (as_json, "verify"),
    }

    def cell(tools, write, verb, *options):
        if verb == "verify" and len(tools) > 100:
            return ""
        return ms(
            commands(("schemalint", verb, write(tools), "-m", SHANNON, *options), runs=1 if len(tools) > 100 else 3)[0]
        )

    table(
        ["Command, ms", *data.sizes],
        ([name, *(cell(tools, *use) for tools in data.sizes.values())] for name, use in uses.items()),
    )


def scaling(_):
    def tagged(n):
        return obj({"kind": {"const": f"k{n}"}}, "kind")

    shapes = {
        "Tools": lambda size: [chat(f"f{n}", tagged(n)) for n in range(size)],
        "Properties, each a finding": lambda size: [
            chat("f", obj({f"p{n}": STRING | {"format": "uri"} for n in range(size)}))
        ],
        "Definitions": lambda size: [
            chat(
                "f",
                obj(
                    {f"p{n}": {"$ref": f"#/$defs/D{n}"} for n in range(size)},
                    **{"$defs": {f"D{n}": tagged(n) for n in range(size)}},
                ),
            )
        ],
        "Union branches": lambda size: [chat("f", one({"oneOf": list(map(tagged, range(size)))}))],
    }

    def row(name, make):
        def job(tools):
            return lambda: (schemalint.check(tools, SHANNON), prepare_anew(tools, SHANNON).changes)

        jobs = [job(make(size)) for size in (300, 3000)]
        small, large = best(*jobs)
        return [name, f"{large / small:.1f}x", f"{peak_memory(jobs[1]) / peak_memory(jobs[0]):.1f}x"]

    table(["From 300 to 3,000", "Time", "Memory"], (row(*each) for each in shapes.items()))


def extremes(data):
    def slowest(schema):
        def attempt(target):
            with contextlib.suppress(schemalint.SchemalintError):
                schemalint.transform(schema, target)

        seconds, target = max((best(lambda t=target: attempt(t), runs=1)[0], target) for target in TARGETS)
        return [ms(seconds), target]

    cases = {name: make() for name, make in (SURVIVABLE | REFUSED).items()} | data.large
    cases["a reference to the metaschema"] = one({"$ref": "https://json-schema.org/draft/2020-12/schema"})
    table(["`transform` on", "Slowest, ms", "For"], ([name, *slowest(schema)] for name, schema in cases.items()))


SECTIONS = {
    section.__name__: section
    for section in (peers, wrapped, proxied, command_peers, library, command, scaling, extremes)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tools", type=Path)
    parser.add_argument("large", type=Path, nargs="*")
    parser.add_argument("--only", choices=SECTIONS, action="append")
    arguments = parser.parse_args()
    given = Data(arguments.tools, arguments.large)
    for name in arguments.only or SECTIONS:
        SECTIONS[name](given)
