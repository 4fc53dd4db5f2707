"""`schemalint probe`, against loopback servers that have rules of their own."""

import json
import re
import signal
import subprocess
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import pytest

from schemalint import Catalog, check, transform
from schemalint.live.probe import endpoint
from schemalint.live.probe.measuring import usual_requests

from support import STRING, chat, one
from support.model_server import shannon_subset
from support.processes import SCHEMALINT, wait_until

KEY = "sk-test-0123456789"
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}


class Host(ThreadingHTTPServer):
    """Shows the model `seen(schema)`, refuses what `refuses` finds, and fails as `trouble` says."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.requests = f"http://127.0.0.1:{self.server_port}/v1", []
        self.seen, self.usage = (lambda schema: schema), (lambda tokens: tokens)
        self.refuses, self.trouble = (lambda name, text: False), (lambda request: None)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        host, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        host.requests.append((self.path, self.headers, request))
        tool = request["tools"][0].get("function", request["tools"][0])
        schema = tool["input_schema" if self.path == PATHS["messages"] else "parameters"]
        status = host.trouble(request) or (400 if host.refuses(tool["name"], json.dumps(schema)) else 200)
        tokens = host.usage(len(re.findall(r"\w+|\S", tool["description"] + json.dumps(host.seen(schema)))))
        usage = {"prompt_tokens" if self.path == PATHS["chat"] else "input_tokens": tokens} if tokens else None
        reply = {"usage": usage} if status == 200 else {"error": {"message": f"No. {self.headers['Authorization']}"}}
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


@pytest.fixture
def host():
    with Host() as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(endpoint.time, "sleep", taken.append)
    return taken


@pytest.fixture
def probe(host, cli, monkeypatch):
    monkeypatch.setenv("HOST_KEY", KEY)

    def run(model="house-1", *more):
        result = cli("probe", model, "--url", host.url, "--key-env", "HOST_KEY", "--yes", "-o", "house.toml", *more)
        assert KEY not in result.output + "".join(path.read_text() for path in Path().glob("*.toml"))
        assert len(host.requests) <= 200
        return result

    return run


def facts():
    return tomllib.loads(Path("house.toml").read_text()).get("facts", {})


def test_an_endpoint_that_takes_everything_has_no_facts(host, probe):
    result = probe()
    assert (result.exit_code, facts()) == (0, {})
    assert len(host.requests) == usual_requests()
    assert f"about {len(host.requests)} small requests" in result.stderr
    assert {request["max_tokens"] for _, _, request in host.requests} == {1}


@pytest.mark.parametrize("api", PATHS)
def test_shannons_rules_are_found_again(host, probe, api):
    host.seen = shannon_subset
    result = probe("shannon-2-pro", "--endpoint", api)
    assert result.exit_code == 0, result.stderr
    assert {"const", "$ref", "multipleOf", "exclusiveMinimum"} <= set(facts()["dropped"]["keywords"])
    assert facts()["dropped-formats"]["only"] == ["date-time", "date", "byte"]
    assert {path for path, _, _ in host.requests} == {PATHS[api]}
    assert all(KEY in headers["x-api-key" if api == "messages" else "Authorization"] for _, headers, _ in host.requests)


def test_a_difference_from_the_built_in_facts_is_listed(host, probe):
    host.seen = lambda schema: json.loads(json.dumps(shannon_subset(schema)).replace(', "minimum": 2', ""))
    result = probe("shannon-2-pro")
    assert result.exit_code == 1
    assert "minimum: dropped here, but kept by the facts of shannon-subset\n1 difference " in result.stderr


def test_the_file_makes_tools_that_the_endpoint_takes(host, probe):
    host.refuses = lambda name, text: "." in name or re.search(r'"oneOf"|\\d|"uri"|"type": \[', text)
    assert probe().exit_code == 0
    target = Catalog(["house.toml"]).resolve("house-1")
    branches = [STRING | {"pattern": r"^\d$", "format": "uri"}, {"type": ["integer", "null"]}]
    sent = json.dumps(transform(one({"oneOf": branches}), target).schema)
    assert not host.refuses("f", sent)
    assert "^[0-9]$" in sent
    assert [finding.rule for finding in check([chat("a.b", one(STRING))], target)] == ["tool-name"]


def test_an_endpoint_that_refuses_nearly_all_is_measured_within_the_limit(host, probe):
    allowed = {"type", "properties", "required", "item", "other", "size", "colour", "weight", "items", "pattern"}
    host.refuses = lambda name, text: name != "note" or set(re.findall(r'"([^"]+)":', text)) - allowed
    assert probe().exit_code == 0
    assert check(one(STRING | {"const": "x"}), Catalog(["house.toml"]).resolve("house"))[0].outcome == "rejected"


def test_a_keyword_that_arrives_without_its_value_is_dropped(host, probe):
    host.seen = lambda schema: json.loads(re.sub(r'"default": "[^"]*"', '"default": null', json.dumps(schema)))
    probe()
    assert facts()["dropped"]["keywords"] == ["default"]


@pytest.mark.parametrize("usage", ["missing", "rounded", "noisy", "drifting"])
def test_usage_that_cannot_be_trusted_gives_no_fact(host, probe, usage):
    ticks = count()
    host.seen = shannon_subset
    host.usage = {
        "missing": lambda tokens: None,
        "rounded": lambda tokens: tokens // 16 * 16,
        "noisy": lambda tokens: tokens + next(ticks) % 3,
        "drifting": lambda tokens: tokens + (next(ticks) > 60),
    }[usage]
    result = probe("shannon-2-pro")
    assert (result.exit_code, facts()) == (0, {})
    assert "What is dropped is unknown" in result.stderr


def test_a_rate_limit_is_waited_out(host, probe, pauses):
    host.trouble = lambda _: 429 if len(host.requests) in (20, 21, 50) else None
    assert (probe().exit_code, facts(), pauses) == (0, {}, [1, 2, 1])


@pytest.mark.parametrize("status", [400, 401, 429, 500, 503, 307])
def test_trouble_that_lasts_stops_the_probe_and_is_no_fact(host, probe, pauses, status):
    host.trouble = lambda _: status if len(host.requests) > 30 else None
    result = probe()
    assert (result.exit_code, facts()) == (2, {})
    assert f"status {status}" in result.stderr
    assert Path("house.toml").read_text().startswith("# Partial")
    assert {path for path, _, _ in host.requests} == {PATHS["chat"]}


def test_a_crash_on_one_feature_leaves_it_unknown(host, probe):
    host.trouble = lambda request: 500 if "uniqueItems" in json.dumps(request) else None
    assert (probe().exit_code, facts()) == (0, {})
    assert "# Unknown: uniqueItems" in Path("house.toml").read_text()


def test_a_model_that_refuses_max_tokens_is_asked_the_newer_way(host, probe):
    host.trouble = lambda request: 400 if "max_tokens" in request else None
    assert (probe().exit_code, facts()) == (0, {})


def test_an_interrupted_probe_keeps_what_it_has_learnt_and_an_earlier_file(host, project):
    project("house.toml", "# earlier")
    gate = threading.Event()
    host.seen, host.trouble = shannon_subset, lambda _: len(host.requests) > 30 and not gate.wait(30)
    with subprocess.Popen([*SCHEMALINT, "probe", "m", "--url", host.url, "--yes", "-o", "house.toml"]) as process:
        wait_until(lambda: len(host.requests) > 30)
        process.send_signal(signal.SIGTERM)
    gate.set()
    assert (process.returncode, Path("house.toml").read_text()) == (2, "# earlier")
    assert "const" in Catalog(["house-partial.toml"]).resolve("m").facts[0].options["keywords"]


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_nothing_is_sent_without_consent(host, cli, answer):
    assert (cli("probe", "m", "--url", host.url, stdin=answer).exit_code, host.requests) == (2, [])


def test_no_key_is_sent_unless_one_is_named(host, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert cli("probe", "groq/openai/gpt-oss-120b", "--url", host.url, stdin="y\n").exit_code == 1
    assert {(headers["Authorization"], request["model"]) for _, headers, request in host.requests} == {
        (None, "openai/gpt-oss-120b")
    }


def test_a_key_given_in_place_of_its_variable_is_not_repeated(host, cli):
    result = cli("probe", "m", "--url", host.url, "--key-env", KEY, "--yes")
    assert (result.exit_code, KEY in result.output, host.requests) == (2, False, [])
