"""A loopback server that stands in for a model API. It shares no code with schemalint."""

import gzip
import json
import select
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

from support import wire

DROPPED = set(
    """$schema $id $ref $defs $comment definitions additionalProperties unevaluatedProperties patternProperties
    propertyNames examples default title const not if then else contains minContains maxContains dependentRequired
    dependentSchemas dependencies readOnly writeOnly deprecated contentEncoding contentMediaType contentSchema
    multipleOf uniqueItems""".split()
)
FORMATS = {"int32", "int64", "float", "double", "byte", "date", "date-time", "enum"}


def shannon_subset(schema):
    if isinstance(schema, list):
        return list(map(shannon_subset, schema))
    if not isinstance(schema, dict):
        return schema
    seen = {}
    for key, value in schema.items():
        is_bound = key in ("exclusiveMinimum", "exclusiveMaximum") and not isinstance(value, bool)
        if key in DROPPED or is_bound or (key == "format" and value not in FORMATS):
            continue
        if key == "properties":
            value = {name: shannon_subset(child) for name, child in value.items()}
        elif key in ("items", "prefixItems", "anyOf", "oneOf", "allOf"):
            value = shannon_subset(value)
        seen["anyOf" if key == "oneOf" else key] = value
    return seen


class ModelServer(ThreadingHTTPServer):
    """Gives the replies in `script`, one a request, and then says "done". A dict is a call to the first tool."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.bodies, self.headers, self.seen = [], [], [], [], []
        self.gate, self.hung_up = threading.Event(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        if not isinstance(sys.exception(), ConnectionError):
            raise


def _declarations(request):
    for tool in request.get("tools", ()):
        yield from tool.get("functionDeclarations") or [tool.get("function", tool)]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request, path = json.loads(body), self.path.partition("?")[0]
        self.server.bodies.append(body)
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        reply = self.next_reply(request)
        if reply.status != 200:
            return self.send_whole({"error": {"message": "Slow down.", "code": reply.status}}, reply.status)
        formats = {"completions": wire.chat, "responses": wire.responses, "messages": wire.messages}
        spell = formats.get(path.rpartition("/")[2], wire.gemini)
        whole, events = spell(reply, request)
        if request.get("stream") or "streamGenerate" in path:
            return self.send_events(events, reply, "\r\n" if spell is wire.gemini else "\n")
        return self.send_whole(whole)

    def next_reply(self, request):
        reply = self.server.script.pop(0) if self.server.script else wire.Reply("done")
        reply = wire.Reply(wire.Call(reply)) if isinstance(reply, dict) else reply
        tools = list(_declarations(request))
        for call in reply.calls:
            call.name = tools[call.name]["name"] if isinstance(call.name, int) else call.name
        for tool in tools[:1]:
            schema = next((value for key, value in tool.items() if key.startswith(("parameters", "input_s"))), None)
            self.server.seen.append(shannon_subset(schema) if request.get("model") == "shannon-2-pro" else schema)
        return reply

    def send_head(self, status, headers):
        self.send_response(status)
        for name, value in (headers | {"x-request-id": "req_1"}).items():
            self.send_header(name, value)
        self.end_headers()

    def send_whole(self, reply, status=200):
        data = gzip.compress(json.dumps(reply).encode())
        self.send_head(
            status, {"Content-Type": "application/json", "Content-Encoding": "gzip", "Content-Length": len(data)}
        )
        self.wfile.write(data)

    def send_events(self, events, reply, newline):
        """In chunks that split lines and characters anywhere."""
        self.send_head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        random = Random(len(self.server.requests))
        try:
            for event in events[: reply.keep_events]:
                name = f"event: {event['type']}{newline}" if "type" in event else ""
                text = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
                data = f"{name}data: {text}{newline}{newline}".encode()
                while data:
                    size = random.choice((1, 2, 7, 40, 300))
                    self.wfile.write(b"%x\r\n%b\r\n" % (len(data[:size]), data[:size]))
                    data = data[size:]
                if reply.wait_after and reply.wait_after in text:
                    self.wait_for_the_gate()
            self.close_connection = reply.drops
            self.wfile.write(b"" if reply.drops else b"0\r\n\r\n")
        except OSError:
            self.close_connection = True
            self.server.hung_up.set()

    def wait_for_the_gate(self):
        for _ in range(2000):
            if self.server.gate.is_set():
                return
            if select.select([self.connection], [], [], 0.005)[0]:
                break
        raise ConnectionAbortedError
