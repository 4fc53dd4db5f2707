import datetime
import json
import re
import subprocess
import sys
import tomllib

import pytest
from jsonschema import Draft202012Validator

from schemalint import Catalog, InvalidTarget, UnknownModel, check, prepare, preview, transform
from schemalint.targets.catalog import BUILT_IN
from schemalint.targets.files import TargetFile, faults_in

from support import INTEGER, NULL, ROOT, STRING, TAGGED, TARGETS, chat, obj, one


def test_the_package_ships_every_target():
    assert sorted(BUILT_IN.files) == TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_rule_file(name):
    content = tomllib.loads((ROOT / "rules" / f"{name}.toml").read_text())
    assert faults_in(content) == []
    assert content["title"]
    assert {fact["source"] for fact in content.get("facts", {}).values()} == content.get("sources", {}).keys()
    assert all("grade" in fact for fact in content.get("facts", {}).values())
    assert all(isinstance(source["checked"], datetime.date) for source in content.get("sources", {}).values())
    assert content["format"] == 2


def test_the_schema_for_rule_files_is_valid():
    Draft202012Validator.check_schema(json.loads((ROOT / "rules/target.schema.json").read_text()))


@pytest.mark.parametrize(
    ("model", "plain", "strict"),
    [
        ("SHANNON-2-Pro", "shannon-subset", "shannon-subset"),
        ("shannon/shannon-coder-1", "shannon-subset", "shannon-subset"),
        ("shannon-3.1-pro", "shannon-full", "shannon-full"),
        ("kimi-k3-3bit-reap", "shannon-full", "shannon-full"),
        ("shannon/any-open-model", "shannon-full", "shannon-full"),
        ("kimi-k3", "kimi", "kimi"),
        ("gpt-9-nova", "openai", "openai-strict"),
        ("ft:gpt-4.1:acme", "openai", "openai-strict-fine-tuned"),
        ("azure/my-deployment", "azure", "azure-strict"),
        ("claude-haiku-7", "anthropic", "anthropic-strict"),
        ("claude-sonnet-5-6", "anthropic", "anthropic-strict-5.6"),
        ("vertex/claude-opus-4-7", "anthropic", "anthropic-strict"),
        (
            "bedrock/global.anthropic.claude-opus-5-6",
            "bedrock+anthropic",
            "bedrock-strict+anthropic-strict-5.6",
        ),
        ("bedrock/amazon.nova-pro-v1:0", "bedrock", "bedrock-strict"),
        ("gemini-4-neon", "gemini-json-schema", "gemini-json-schema"),
        ("vertex/gemini-2.5-pro", "vertex", "vertex"),
        ("groq/openai/gpt-oss-120b", "groq", "groq"),
        ("command-a-03-2025", "cohere", "cohere-strict"),
        ("llama.cpp/qwen3-8b", "llama.cpp", "llama.cpp"),
        ("openai:gpt-5", "openai", "openai-strict"),
        ("google-gla:gemini-2.5-pro", "gemini-json-schema", "gemini-json-schema"),
        ("google/gemini-2.5-pro", "gemini-json-schema", "gemini-json-schema"),
        ("vertex/publishers/google/models/gemini-2.5-pro", "vertex", "vertex"),
        ("openrouter/openai/gpt-5", "router+openai", "router+openai-strict"),
        ("openrouter:anthropic/claude-sonnet-4.5", "router+anthropic", "router+anthropic-strict"),
        ("openrouter/openai/gpt-oss-120b", "router", "router"),
        ("ollama:deepseek-r1:8b", "ollama", "ollama"),
        ("hosted_vllm/Qwen/Qwen3-8B", "xgrammar", "xgrammar"),
        ("ft:open-mistral-7b:a1:b2", "mistral", "mistral"),
        ("mistral:mistral-large-latest", "mistral", "mistral"),
        ("anthropic.claude-opus-4-7-v1:0", "bedrock+anthropic", "bedrock-strict+anthropic-strict"),
        ("together_ai/deepseek-ai/DeepSeek-V3", "generic", "generic"),
    ],
)
def test_resolution(model, plain, strict):
    target = BUILT_IN.resolve(model)
    assert (target.name, target.variant("strict").name) == (plain, strict)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("shannon-2-por", "Did you mean shannon-2-pro"),
        ("shannon/shannon-9", "Unknown model"),
        ("gpt-oss-120b", "Name the host"),
        ("openai/gpt-oss-120b", "Name the host"),
        ("qwen-3.8-27b", "cerebras, dashscope, groq, ollama"),
        ("", "Unknown model"),
        ("deepseek-r1:8b", "ollama/deepseek-r1:8b"),
        ("mistral:7b", "ollama/mistral:7b"),
        ("qwen3:8b", "ollama/qwen3:8b"),
        ("acme/house-1", "`generic`.*`schemalint probe`"),
    ],
)
def test_an_unknown_model_never_passes(model, message):
    with pytest.raises(UnknownModel, match=message):
        check(one(STRING), model)


def closed(node):
    return one(node, additionalProperties=False)


@pytest.mark.parametrize(
    ("target", "schema", "rule", "severity"),
    [
        ("openai", {"type": "array", "items": STRING}, "root-type", "error"),
        ("openai", one(STRING, anyOf=[{"required": ["a"]}]), "root-union", "error"),
        ("openai-strict", one(STRING), "open-object", "error"),
        ("openai-strict", obj({"a": STRING}, additionalProperties=False), "optional-property", "error"),
        ("openai-strict", closed({"const": "x"}), "missing-type", "error"),
        ("openai-strict", closed(STRING | {"enum": ["x", 1]}), "enum-mismatch", "error"),
        ("kimi", one(STRING | {"enum": ["x", "yy"], "maxLength": 1}), "enum-mismatch", "error"),
        ("openai-strict", closed({"$ref": "#", "title": "T"}), "reference-siblings", "warning"),
        ("openai-strict-fine-tuned", closed(INTEGER | {"minimum": 1}), "unsupported-bound", "error"),
        ("azure-strict", closed(INTEGER | {"minimum": 1}), "unsupported-bound", "warning"),
        ("anthropic", obj({"a b": STRING}), "property-name", "error"),
        ("anthropic-strict", closed(STRING | {"maxLength": 1}), "unsupported-keyword", "warning"),
        (
            "anthropic-strict",
            closed({"type": "array", "items": STRING, "minItems": 2}),
            "unsupported-bound",
            "error",
        ),
        ("anthropic-strict", closed({"type": ["string"], "enum": ["x"]}), "type-list", "error"),
        ("anthropic-strict", closed({"type": "string", "anyOf": [STRING]}), "union-siblings", "error"),
        ("anthropic-strict-5.6", closed(STRING | {"x-own": 1}), "unsupported-keyword", "warning"),
        ("gemini", one(STRING | {"x-own": 1}), "unsupported-keyword", "error"),
        ("gemini", one(STRING | {"enum": [""]}), "enum-value", "error"),
        ("gemini-json-schema", one({"$ref": "#"}), "recursion", "error"),
        ("vertex", one({"anyOf": [STRING, NULL]}), "null-type", "warning"),
        ("xai", one({"type": "object"}), "closed-by-default", "error"),
        ("xai", one(True), "boolean-schema", "error"),
        ("kimi", one({"enum": ["x"]}), "missing-type", "error"),
        ("cohere-strict", obj({"a": STRING}), "no-required-property", "error"),
        (
            "groq",
            {"type": "object", "required": [], "additionalProperties": False},
            "unsupported-keyword",
            "error",
        ),
        ("ollama", one({"$ref": "#"}), "unsupported-reference", "error"),
        ("llama.cpp", one({"$ref": "#"}), "reference-form", "error"),
        ("mcp", one({"type": "number", "x-mcp-header": "N"}), "invalid-header", "error"),
    ],
)
def test_one_fault(target, schema, rule, severity):
    assert [(finding.rule, finding.severity) for finding in check(schema, target)] == [(rule, severity)]


@pytest.mark.parametrize(
    ("target", "schema"),
    [
        ("openai-strict", closed(STRING | {"x-own": 1, "default": "x", "minLength": 1})),
        ("anthropic", one(obj({"a b": STRING}))),
        ("anthropic-strict", closed({"type": "array", "items": STRING, "minItems": 1})),
        ("gemini-json-schema", obj({"a": {"$ref": "#"}})),
        ("xai", {"anyOf": [one(STRING), one(INTEGER)]}),
        ("ollama", one({"type": "array", "items": {"type": "integer", "minimum": 1}})),
        ("mcp", one(STRING | {"x-mcp-header": "Region"})),
    ],
)
def test_a_near_miss(target, schema):
    assert check(schema, target) == []


def test_a_tools_own_flag_and_field_select_the_rules():
    assert {f.target for f in check([chat("f", one(STRING), strict=True), chat("g", one(STRING))], "gpt-5")} == {
        "openai-strict"
    }
    schema = one({"type": ["string", "null"]})
    declarations = [{"name": "f", "parameters": schema}, {"name": "g", "parametersJsonSchema": schema}]
    assert [(f.tool, f.target) for f in check([{"functionDeclarations": declarations}], "gemini-2.5-pro")] == [
        ("f", "gemini")
    ]


def test_a_users_file_can_override_a_built_in_one(project):
    path = project("shannon-subset.toml", 'extends = "shannon-subset"\nremove = ["formats"]\n')
    target = Catalog([path]).resolve("shannon-2-pro")
    assert [f.keyword for f in check(one({"format": "email", "title": "T"}), target)] == ["title"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('modles = ["x"]', "Did you mean models"),
        ('extends = "opnai"', "Did you mean openai"),
        ('[facts.x]\ncheck = "size-limit"', "facts.x.measure: is required"),
        ('[facts.x]\ncheck = "tool-name"\npattern = "("', "facts.x.pattern"),
        ('format = 2\n[facts.x]\ncheck = "open-object"\nlimit = 3', "facts.x.limit: open-object does not read"),
        ('format = 2\n[facts.x]\ncheck = "mixed-strict"\nat = ["root"]', "facts.x.at: mixed-strict does not read"),
        ("= 1", "line 1"),
    ],
)
def test_a_faulty_file_is_refused(project, text, message):
    with pytest.raises(InvalidTarget, match=message):
        Catalog([project("own.toml", text)]).resolve("own")


def test_a_file_of_format_1_opens_whole_and_its_unread_keys_are_pointed_out(project, cli):
    path = project("own.toml", '[facts.x]\ncheck = "open-object"\nlimit = 3')
    with pytest.warns(UserWarning, match="facts.x.limit: open-object does not read"):
        assert [finding.rule for finding in check(one(STRING), Catalog([path]).resolve("own"))] == ["open-object"]
    project("schemalint.toml", 'targets = ["own.toml"]')
    result = cli("check", project("t.json", one(STRING)), "-m", "own")
    assert (result.exit_code, "open-object" in result.stdout) == (1, True)
    assert re.fullmatch(r"warning: .*own.toml: facts.x.limit: .*\n", result.stderr)


def test_plain_use_loads_no_heavy_library():
    code = (
        "import sys, schemalint; schemalint.transform({'type': 'object', 'title': 'T'}, 'shannon-2-pro');"
        "print({'click', 'jsonschema', 'referencing'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", TARGETS)
def test_the_quick_reading_of_a_header_agrees_with_toml(name):
    file = TargetFile(str(ROOT / "rules" / f"{name}.toml"), is_built_in=True)
    assert file.header == {key: value for key, value in file.content.items() if key not in ("facts", "sources")}


def test_a_router_sends_the_makers_strict_flag_in_its_own_spelling():
    tools = prepare(
        [{"name": "f", "input_schema": one(STRING)}], "openrouter/openai/gpt-5", strict=True, to="chat"
    ).tools
    assert tools[0]["function"]["strict"] is True


def test_a_host_of_which_nothing_is_known_is_never_called_fine(project, cli):
    project("t.json", TAGGED)
    verdict = cli("check", "t.json", "-m", "generic").stdout
    assert "rules are unknown" in verdict
    assert "fine" not in verdict


def errors(subject, model):
    return [finding.rule for finding in check(subject, model) if finding.severity == "error"]


def test_vertex_takes_json_schema_in_the_field_for_it():
    def request(field):
        return {
            "contents": [],
            "tools": [{"functionDeclarations": [{"name": "f", field: one({"type": ["string", "null"]})}]}],
        }

    assert errors(request("parameters"), "vertex/gemini-2.5-pro") == ["type-list"]
    assert errors(request("parametersJsonSchema"), "vertex/gemini-2.5-pro") == []
    assert prepare(request("parametersJsonSchema"), "vertex/gemini-2.5-pro").payload == request("parametersJsonSchema")


@pytest.mark.parametrize(("model", "expected"), [("claude-opus-5-5", ["ignored-tool-choice"]), ("claude-opus-5", [])])
def test_some_claude_models_refuse_a_forced_choice(model, expected):
    request = {"messages": [], "tools": [{"name": "f", "input_schema": one(STRING)}], "tool_choice": {"type": "any"}}
    assert errors(request, model) == expected


def test_only_mistral_takes_a_tool_without_a_type():
    tools = [{"function": {"name": "f", "parameters": one(STRING)}}]
    assert errors(tools, "mistral") == []
    assert errors(tools, "openai") == ["invalid-tool"]


@pytest.mark.parametrize(
    ("target", "rule", "size", "required"),
    [("anthropic-strict", "strict-budget", 13, 0), ("openai-strict", "size-limit", 3000, 1)],
)
def test_a_limit_that_only_definitions_together_pass_is_in_doubt(target, rule, size, required):
    def record(count):
        names = [f"p{number}" for number in range(count)]
        return obj(dict.fromkeys(names, STRING), *names * required, additionalProperties=False)

    def severities(schema):
        return {f.severity for f in check([chat("f", schema)], target) if f.rule == rule}

    references = obj({name: {"$ref": f"#/$defs/{name}"} for name in "ab"}, "a", "b", additionalProperties=False)
    assert severities(references | {"$defs": {"a": record(size), "b": record(size)}}) == {"warning"}
    assert "error" in severities(record(2 * size))


def test_fireworks_gets_no_two_conditions_in_one_all_of():
    conditions = [{"if": {"required": [name]}, "then": {"required": ["c"]}} for name in "ab"]
    schema = obj(dict.fromkeys("abc", STRING), allOf=conditions)
    assert errors(schema, "fireworks") == ["unsupported-all-of"]
    assert errors(schema | {"allOf": conditions[:1]}, "fireworks") == []
    assert "allOf" not in transform(schema, "fireworks").schema


@pytest.mark.parametrize(
    ("model", "name"), [("dashscope/qwen-plus", "search"), ("bedrock/us.amazon.nova-pro-v1:0", "a-b")]
)
def test_a_name_that_one_host_refuses_gets_a_stand_in(model, name):
    assert errors([chat(name, one(STRING))], model) == ["tool-name"]
    assert errors(prepare([chat(name, one(STRING))], model).tools, model) == []


def test_ollama_drops_parameters_that_are_listed_in_place_of_a_schema():
    assert preview({"days": INTEGER, "title": STRING}, "ollama") == {}
    assert preview({"days": INTEGER}, "openai") == {"days": INTEGER}


@pytest.mark.parametrize(("kind", "is_found"), [("string", True), (["string", "null"], False)])
def test_groq_sees_whether_a_reference_takes_null(kind, is_found):
    schema = obj({"a": {"$ref": "#/properties/b"}, "b": {"type": kind}}, "b", additionalProperties=False)
    result = transform(schema, "groq")
    assert (bool(check(schema, "groq")), result.reshaped) == (is_found, is_found)
    assert check(result.schema, "groq") == []


def test_kimi_gets_no_annotation_that_a_rewritten_branch_repeats():
    schema = one({"anyOf": [{"allOf": [STRING | {"x-note": 1}]}, INTEGER], "x-note": 2})
    assert check(transform(schema, "kimi").schema, "kimi") == []
