"""`schemalint proxy`, line by line, in front of a server that misbehaves."""

import contextlib
import json
import os
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support import INTEGER, STRING, obj, one
from support.processes import SCHEMALINT, free_port, has_ended, raw_server, wait_until

FREE = {"name": "free", "inputSchema": obj({"do": STRING})}
COUNT = {"name": "a.b", "title": "Count", "inputSchema": one(INTEGER | {"multipleOf": 6})}


class Session:
    def __init__(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen([*SCHEMALINT, "proxy", *arguments], env=os.environ | {"SHOP": "open"}, **pipes)

    def write(self, data):
        self.process.stdin.write(data + b"\n")
        self.process.stdin.flush()

    def send(self, method, id=1, **params):
        self.write(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})).encode()
        )

    def read(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, method, **params):
        self.send(method, **params)
        return self.read()

    def call(self, name, **arguments):
        return self.ask("tools/call", name=name, arguments=arguments)

    def names(self):
        pages = [self.ask("tools/list")["result"]]
        while "nextCursor" in pages[-1]:
            pages.append(self.ask("tools/list", cursor=pages[-1]["nextCursor"])["result"])
        return [tool["name"] for page in pages for tool in page["tools"]]

    def end(self):
        output, errors = self.process.communicate(timeout=30)
        assert output == b""
        return self.process.returncode, errors.decode()


@pytest.fixture
def start():
    with contextlib.ExitStack() as stack:

        def make(*pages, model="gpt-5", arguments=()):
            session = Session("-m", model, *(arguments or ("--", *raw_server(*pages))))
            stack.enter_context(session.process)
            stack.callback(session.process.terminate)
            watchdog = threading.Timer(60, session.process.kill)
            watchdog.start()
            stack.callback(watchdog.cancel)
            return session

        yield make


def test_a_tool_is_listed_for_the_model_and_called_in_its_own_terms(start):
    session = start(
        [COUNT | {"inputSchema": one({"type": "object", "additionalProperties": INTEGER})}], model="openai-strict"
    )
    page = session.ask("tools/list")["result"]
    [tool] = page["tools"]
    assert (page["novel"], tool["title"], tool["inputSchema"]["properties"]["a"]["type"]) == (1, "Count", "array")
    got = session.call(tool["name"], a=[{"key": "k", "value": "1"}])["result"]
    assert (got["got"]["params"], got["variable"]) == ({"name": "a.b", "arguments": {"a": {"k": 1}}}, "open")
    assert session.end() == (0, "")


def test_names_stay_the_same_and_never_collide(start):
    [stand_in] = start([COUNT]).names()
    others = [COUNT | {"name": name} for name in ("a_b", "a b", stand_in)]
    session = start([COUNT], others[:2], [others[2], others[0]])
    names = session.names()
    assert (names[:2], len(names), len(set(names))) == ([stand_in, "a_b"], 4, 4)
    called = [session.call(name, a=6)["result"]["got"]["params"]["name"] for name in names]
    assert called == ["a.b", "a_b", "a b", stand_in]
    assert session.names() == names
    assert session.end()[1].count("Left out the tool a_b") == 1


def test_a_tool_that_cannot_be_used_is_left_out_and_named(start):
    session = start(
        [{"name": "bad", "inputSchema": one({"$ref": "#/gone"})}, 5, {"inputSchema": {}}, {"name": "bare"}, FREE]
    )
    tools = session.ask("tools/list")["result"]["tools"]
    assert [(tool["name"], tool["inputSchema"]["type"]) for tool in tools] == [("bare", "object"), ("free", "object")]
    assert session.call("bad")["result"]["isError"]
    assert "got" in session.call("free")["result"]
    assert "Left out the tool bad" in session.end()[1]


@pytest.mark.parametrize("meta", [{}, {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}])
def test_an_invalid_call_is_refused_even_before_any_listing(start, meta):
    result = start([FREE], [COUNT]).ask("tools/call", name="a.b", arguments={"a": 7}, _meta=meta)["result"]
    assert (result["isError"], "resultType" in result) == (True, bool(meta))
    assert "a: expected a multiple of 6, got 7" in result["content"][0]["text"]


def test_no_spelling_of_a_call_avoids_the_check(start):
    session = start([COUNT])
    session.write(
        b'[{"jsonrpc": "2.0", "id": 1, "method": "tools\\/call", "params": {"name": "a.b", "arguments": {"a": 7}}}]'
    )
    session.write(
        b'{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "a.b", "arguments": {"a": 7, "a": 6}}}'
    )
    assert [session.read()["result"]["isError"] for _ in "ab"] == [True, True]
    assert session.call("nothing")["error"]["code"] == session.ask("tools/call")["error"]["code"] == -32602
    session.write(b"{broken")
    assert session.read()["error"]["code"] == -32700


def test_a_changed_list_is_read_again(start):
    session = start([FREE, COUNT])
    session.send(
        "tools/call", name="free", arguments={"do": "change", "pages": [[COUNT | {"inputSchema": one(STRING)}]]}
    )
    assert (session.read()["method"], session.read()["id"]) == ("notifications/tools/list_changed", 1)
    assert "got" in session.call("a.b", a="x")["result"]
    assert "error" in session.call("free")


def test_all_else_is_relayed_as_it_is(start):
    session = start([])
    for message in (
        {"id": "7", "method": "novel/thing", "more": 10**30},
        {"method": "notifications/x"},
        {"id": 3, "result": {}},
    ):
        session.write(json.dumps(message := {"jsonrpc": "2.0"} | message).encode())
        assert session.read() == {"jsonrpc": "2.0", "method": "heard", "params": message, "novel": 1}


def test_a_slow_call_holds_up_no_other_and_gets_an_error_when_the_server_dies(start):
    session = start([FREE])
    session.send("tools/call", id="slow", name="free", arguments={"do": "hang"})
    assert session.call("free", do="noise")["id"] == 1
    session.send("tools/call", id=2, name="free", arguments={"do": "die"})
    answers = [session.read() for _ in "ab"]
    assert {answer["id"]: answer["error"]["message"] for answer in answers} == dict.fromkeys(
        ("slow", 2), "The server exited with code 3."
    )
    assert session.process.wait(30) == 1
    assert session.end()[1].count("The server printed") == 3


def test_a_large_image_passes_and_a_message_past_the_limit_is_an_error(start):
    session = start([FREE])
    assert len(session.call("free", size=30 * 2**20)["result"]["padding"]) == 30 * 2**20
    assert "128 MiB" in session.call("free", size=129 * 2**20)["error"]["message"]
    assert "128 MiB" in session.call("free", do="x" * 129 * 2**20)["error"]["message"]
    assert "got" in session.call("free")["result"]


@pytest.mark.parametrize("ending", ["input", "server", signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_the_server_ends_with_its_children(start, ending):
    session = start([FREE])
    pids = session.call("free", do="spawn")["result"]["got"]["pids"]
    if ending == "input":
        session.process.stdin.close()
    else:
        os.kill(*((pids[0], signal.SIGKILL) if ending == "server" else (session.process.pid, ending)))
    assert session.process.wait(30) == {"input": 0, "server": 1}.get(
        ending, 128 + (ending if isinstance(ending, int) else 0)
    )
    wait_until(lambda: all(map(has_ended, pids)), 10)
    assert b"Traceback" not in session.process.stderr.read()


def test_calls_that_are_piped_in_are_answered_before_the_end(start):
    session = start([FREE])
    for id in range(1, 201):
        session.send("tools/call", id=id, name="free", arguments={"do": str(id)})
    answers = map(json.loads, session.process.communicate(timeout=30)[0].splitlines())
    assert sorted((a["id"], int(a["result"]["got"]["params"]["arguments"]["do"])) for a in answers) == [
        (n, n) for n in range(1, 201)
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-m", "gpt-5"], "either"),
        (["--", "cat"], "-m"),
        (["-m", "gpt-5", "--", "no-such-program"], "no-such-program cannot be started"),
        (["-m", "gpt-5", "--mcp-url", "localhost:1"], "http://"),
        (["-m", "gpt-5", "--mcp-url", "http://127.0.0.1:1", "--header", "Bearer x"], "a name and a value"),
    ],
)
def test_a_wrong_set_up_says_what_is_wrong(project, arguments, words):
    code, errors = Session(*arguments).end()
    assert (code, words in errors) == (2, True)


class Awkward(BaseHTTPRequestHandler):
    """Redirects, asks for a token, answers over several lines, and breaks a stream off."""

    def log_message(self, *_):
        pass

    def answer(self, status, body="", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/mcp/":
            self.answer(
                307, Location="/mcp/" if self.path == "/mcp" else f"http://localhost:{self.server.server_port}/mcp/"
            )
        elif self.headers["Authorization"] != "Bearer open":
            self.answer(401, '{"error": "no"}', Content_Type="application/json")
        elif request["method"] == "initialize":
            body = json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"protocolVersion": "2025-06-18"}}, indent=2)
            self.answer(200, body, Content_Type="application/json", Mcp_Session_Id="s1")
        elif request["method"] == "ping":
            self.answer(200, "id: e1\nretry: 10\ndata:\n\n", Content_Type="text/event-stream")
        else:
            self.answer(404)

    def do_GET(self):
        seen = [self.headers[name] for name in ("Last-Event-ID", "Mcp-Session-Id", "Mcp-Protocol-Version")]
        self.answer(
            200,
            f"data: {json.dumps({'jsonrpc': '2.0', 'id': 1, 'result': seen})}\n\n",
            Content_Type="text/event-stream",
        )


@pytest.fixture
def awkward():
    with ThreadingHTTPServer(("127.0.0.1", 0), Awkward) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_http_takes_a_broken_stream_up_again_and_ends_with_the_session(start, awkward):
    session = start(arguments=["--mcp-url", f"{awkward}/mcp", "--header", "Authorization: Bearer ${SHOP}"])
    assert "result" in session.ask("initialize")
    assert session.ask("ping")["result"] == ["e1", "s1", "2025-06-18"]
    assert "error" in session.ask("prompts/list")
    assert session.process.wait(30) == 1


@pytest.mark.parametrize(
    ("path", "words"), [("/mcp/", "HTTP 401"), ("/away?key=secret", "another server"), (None, "cannot be reached")]
)
def test_a_failure_over_http_is_an_error_without_the_address(start, awkward, path, words):
    session = start(arguments=["--mcp-url", awkward + path if path else f"http://127.0.0.1:{free_port()}/?key=secret"])
    message = session.ask("initialize")["error"]["message"]
    assert (words in message, "secret" in message + session.end()[1]) == (True, False)
