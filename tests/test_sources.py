import json

import pytest

from schemalint import InvalidSchema, check, prepare

from support import INTEGER, STRING, TAGGED, chat, obj, one

PRETTY = json.dumps(TAGGED, indent=2, ensure_ascii=False)
YAML = "name: tag\ninputSchema:\n  type: object\n  properties:\n    kind: {const: é}\n"


def where(output):
    return [(f["file"], f["line"], f["column"]) for f in output["findings"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "text", "position"),
    [("t.json", PRETTY, (7, 9)), ("t.snap", PRETTY, (7, 9)), ("t.yml", YAML, (5, 12))],
)
def test_ordinary_files(project, checked, encoding, newline, name, text, position):
    project(name, text.replace("\n", newline).encode(encoding))
    output = checked(name)
    assert (where(output), "é" in output["findings"][0]["message"]) == ([(name, *position)], True)


def test_comments_trailing_commas_and_tabs(project, checked):
    project(
        "t.jsonc",
        '// "a"\n{"name": "http://x", /* , } */\n\t"inputSchema": {"type": "object", "const": "a,]",},\n}',
    )
    assert where(checked("t.jsonc")) == [("t.jsonc", 3, 36)]


def test_a_tool_repeated_on_many_lines_is_reported_once(project, checked, cli):
    line = {
        "custom_id": "1",
        "body": {"model": "gpt-5", "messages": [], "tools": [chat("f", one({"const": 1}))]},
    }
    project("batch.jsonl", "\n" + "\n".join([json.dumps(line)] * 3))
    output = checked("batch.jsonl")
    assert (output["tools"], [(f["line"], f["count"]) for f in output["findings"]]) == (1, [(2, 3)])
    assert "(3 times)" in cli("check", "batch.jsonl", "-m", "shannon-2-pro").stdout


def test_yaml_is_1_2_with_documents_and_anchors(project, cli):
    text = "x: &base {type: string, enum: [no, 2027-01-02, 12:30]}\ntools:\n- name: f\n  inputSchema:\n"
    project("t.yaml", text + "    type: object\n    properties: {on: {<<: *base, minLength: 1e0}}\n---\n" + YAML)
    first, second = map(json.loads, cli("preview", "t.yaml", "-m", "shannon-3").stdout.splitlines())
    assert first["tools"][0]["inputSchema"] == obj(
        {"on": STRING | {"enum": ["no", "2027-01-02", "12:30"], "minLength": 1}}
    )
    assert second == TAGGED


@pytest.mark.parametrize(
    ("document", "count"),
    [
        ({"jsonrpc": "2.0", "id": 1, "result": {"tools": [TAGGED]}}, 1),
        ({"servers": {"a": {"tools": [TAGGED]}, "b": [[TAGGED]]}}, 2),
        ({"tag": {"inputSchema": TAGGED["inputSchema"]}, "other": TAGGED | {"name": "other"}}, 2),
        ({"tools": [{"class": "x", "tool_schema": chat("f", TAGGED["inputSchema"])}]}, 1),
        (
            {"toolConfig": {"tools": [{"toolSpec": {"name": "f", "inputSchema": {"json": TAGGED["inputSchema"]}}}]}},
            1,
        ),
        (
            {
                "tools": [
                    {"function_declarations": [{"name": "f", "parameters": TAGGED["inputSchema"]}]},
                    {"googleSearch": {}},
                ]
            },
            1,
        ),
        (
            {
                "functions": [{"name": "f", "parameters": TAGGED["inputSchema"]}],
                "function_call": {"name": "f"},
            },
            1,
        ),
    ],
)
def test_tools_are_found_at_any_depth(project, checked, document, count):
    project("t.json", document)
    output = checked("t.json")
    assert (output["tools"], len(output["findings"])) == (count, count)


@pytest.mark.parametrize(
    "document",
    [
        {"name": "job", "parameters": {"retries": 3}},
        {"paths": {"/a": {"get": {"name": "a", "parameters": [{"name": "q", "in": "query"}]}}}},
        [{"type": "function", "name": "transfer", "inputs": []}],
        {"functions": [{"name": "hello", "handler": "a.b"}], "tools": ["ruff"]},
        {
            "choices": [
                {"message": {"tool_calls": [{"type": "function", "function": {"name": "f", "arguments": "{}"}}]}}
            ]
        },
        one(obj({"name": STRING, "inputSchema": {"type": "object"}})),
    ],
)
def test_lookalikes_are_not_tools(project, checked, document):
    project("t.json", document)
    assert checked("--discover", "t.json") == {"version": 1, "tools": 0, "findings": []}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("bad.json", '{\n "name" 1}', "bad.json:2:9: invalid JSON: expecting ':'"),
        ("bad.json", '{"a": {"b": 1},\n "a": 2}', 'bad.json:2:2: duplicate key "a"'),
        ("bad.json", '{"a": NaN}', "bad.json:1:7: invalid JSON: NaN"),
        ("bad.json", "[,]", "bad.json:1:2: invalid JSON"),
        ("bad.json", b'{\n"a": "\xe9"}', "bad.json:2: not valid UTF-8"),
        ("bad.jsonl", "{}\n{oops}\n", "bad.jsonl:2:2: invalid JSON"),
        ("bad.yaml", "a: 1\na: 2", 'bad.yaml:2:1: duplicate key "a"'),
        ("bad.yaml", "a: [\n", "bad.yaml:2:1: invalid YAML"),
        ("bad.yaml", "a: &x [*x]", "refers to the value that contains it"),
        ("bad.yaml", "a: [!!int , 1]", "invalid YAML"),
        ("bad.json", "0", "no tool or schema"),
        ("bad.yaml", "---\n---\ntext", "no tool or schema"),
        ("bad.py", "x = (\n", "bad.py:1:5: invalid Python"),
    ],
)
def test_an_unreadable_file_is_named_and_the_rest_is_checked(project, cli, name, text, message):
    project(name, text)
    project("good.json", TAGGED)
    result = cli("check", name, "good.json", "-m", "shannon-2-pro")
    assert (result.exit_code, "good.json:7:9" in result.stdout) == (2, True)
    assert message in result.stderr


def test_a_key_repeated_with_its_value_is_only_a_warning(project, checked):
    project("t.json", '{"type": "object",\n"type": "object"}')
    assert [(f["rule"], f["severity"], f["line"]) for f in checked("t.json")["findings"]] == [
        ("duplicate-key", "warning", 2)
    ]


def test_a_folder(project, cli, checked):
    project(".gitignore", "build/\n*.gen.json\n")
    project("api/.gitignore", "!kept.gen.json\n")
    for name in (
        "api/a.json",
        "api/kept.gen.json",
        "api/lost.gen.json",
        "api/build/b.json",
        "api/node_modules/c.json",
    ):
        project(name, TAGGED)
    project("api/bare.json", one({"const": 1}))
    project("api/chart.yaml", "{{- if .Values.parameters }}\na: [")
    assert [file for file, _, _ in where(checked("api"))] == ["api/a.json", "api/kept.gen.json"]
    assert "2 files without tools skipped" in cli("check", "api").stdout
    project("api/broken.json", '{"name": "f", "inputSchema": {')
    assert cli("check", "api").exit_code == 2


def test_discover_passes_when_nothing_holds_a_tool(project, cli):
    project("package.json", {"name": "x"})
    assert cli("check", "--discover", "package.json").exit_code == 0


def test_a_reference_reaches_other_files_of_the_project_only(project, cli, checked, tmp_path_factory):
    project("shared/types.yaml", "Id: {$ref: 'number.json'}")
    project("shared/number.json", INTEGER)
    project("api/t.json", one({"$ref": "../shared/types.yaml#/Id"}))
    assert json.loads(cli("transform", "api/t.json", "-m", "shannon-2-pro").stdout) == one(INTEGER)
    outside = tmp_path_factory.mktemp("outside") / "x.json"
    outside.write_text("{}")
    project("link.json", "").unlink()
    project("api/t.json", one({"$ref": "../link.json"})).parent.with_name("link.json").symlink_to(outside)
    assert "outside the project" in checked("api/t.json")["findings"][0]["message"]


CODE = """\
raise SystemExit("never run")
KIND = {"const": 1}
TOOLS = [{
    "name": "é", "description": f"{1}", "input_schema": {"type": "object", "properties": {
        "a": KIND, "b": make(), "c": {"type": "array", "items": item(), "multipleOf": 2 * n},
    }, "required": ["a", "b"]},
}]
client.create(model="claude-opus-5", tools=TOOLS)
other = Tool(name="g", inputSchema=dict(type="object", properties={"é": {"const": 2}}))
"""


def test_python_literals_are_read_and_never_run(project, checked):
    project("tools.py", CODE)
    output = checked("tools.py")
    assert output["tools"] == 2
    assert [(f["rule"], f["severity"], f["line"], f["column"]) for f in output["findings"]] == [
        ("unsupported-const", "error", 2, 9),
        ("not-checked", "note", 4, 18),
        ("not-checked", "warning", 5, 20),
        ("not-checked", "warning", 5, 56),
        ("not-checked", "warning", 5, 73),
        ("unsupported-const", "error", 9, 74),
    ]


def test_a_computed_part_causes_no_false_finding(project, cli):
    project(
        "t.py",
        'T = {"name": "f", "input_schema": {"type": "object", "properties": {"a": make(), **more}, "required": ["b"]}}',
    )
    output = json.loads(cli("check", "t.py", "-m", "gemini", "--format", "json").stdout)
    assert {finding["rule"] for finding in output["findings"]} == {"not-checked"}


@pytest.mark.parametrize("text", ["{a: http://x:1/y}", "a: &é 1\nb: &é 2", 'a: "\\ud83d\\ude00"', "a: x\u2028y"])
def test_yaml_that_libyaml_refuses(project, checked, text):
    project("t.yaml", f"{text}\n---\n{YAML}")
    assert checked("t.yaml")["tools"] == 1


@pytest.mark.parametrize(
    ("tool", "line"),
    [
        ({"type": "function", "function": {"name": "f", "paramters": one(STRING)}}, 6),
        ({"type": "function", "function": {"name": "f", "input_schema": one(STRING)}}, 6),
        ({"type": "function", "function": {"name": "f"}, "parameters": one(STRING)}, 7),
        ({"type": "function", "name": "f", "schema": one(STRING)}, 5),
        ({"name": "f", "inputschema": one(STRING)}, 4),
        ({"type": "function", "function": {"name": "f", "parameters": "text"}}, 6),
    ],
)
def test_a_schema_that_is_misplaced_or_no_object_is_an_error(project, checked, tool, line):
    project("t.json", [tool] if "type" not in tool else {"tools": [tool]})
    finding = next(f for f in checked(".")["findings"] if f["severity"] == "error")
    assert (finding["outcome"], finding["line"]) == ("malformed", line + ("type" in tool))
    if finding["rule"] == "invalid-tool":
        with pytest.raises(InvalidSchema, match="nothing reads it"):
            prepare([tool], "gpt-5", to="messages")


def test_a_tool_without_arguments_may_have_other_schemas():
    assert check([{"type": "function", "name": "f", "strict": False, "output_schema": one(STRING)}], "gpt-5") == []
