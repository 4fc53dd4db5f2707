"""A later turn of an agent through a bare and a wrapped client, against a local server in another process."""

import contextlib
import json
import logging
import multiprocessing
import statistics
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from timing import ms, table

import schemalint

from support import apps, wire

TOOLS, MESSAGES, TURNS = 50, 100, 150
MODELS = {
    apps.Chat: "shannon-2-pro",
    apps.Responses: "gpt-5",
    apps.Messages: "claude-haiku-4-5",
    apps.Gemini: "gemini-2.5-pro",
}


class Handler(BaseHTTPRequestHandler):
    """Does the least that a server can: it parses the request, and calls the last tool."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        formats = {"completions": wire.chat, "responses": wire.responses, "messages": wire.messages}
        reply = wire.Reply("Let me look that up. " * 5, wire.Call({"query": f"number {time.time()}"}, "look_up"))
        data = json.dumps(formats.get(self.path.rpartition("/")[2], wire.gemini)(reply, request)[0]).encode()
        self.wfile.write(
            b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b" % (len(data), data)
        )


@contextlib.contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        process = multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True)
        process.start()
        yield f"http://127.0.0.1:{server.server_port}"
        process.kill()


def later_turn(kind, url, tools):
    """The median seconds of a turn, bare and wrapped."""
    app = kind(url)
    app.model, app.tools = MODELS[kind], tools
    clients = [app.client, schemalint.wrap(app.client)]
    app.client = clients[1]
    while len(app.history) < MESSAGES:
        app.turn()
    history, times = app.history[:], ([], [])
    for _ in range(TURNS):
        for client, own in zip(clients, times, strict=True):
            app.client, app.history = client, history[:]
            start = time.perf_counter()
            app.turn()
            own.append(time.perf_counter() - start)
    return [statistics.median(each) for each in times]


def wrapped(data):
    logging.disable(logging.WARNING)
    real = data.all[:: len(data.all) // (TOOLS - 1)][: TOOLS - 1]
    tools = {tool["name"]: tool["inputSchema"] for tool in real}
    tools["look_up"] = {"type": "object", "properties": {"query": {"type": "string"}}}
    with serving() as url:
        times = {kind.__name__: later_turn(kind, url, tools) for kind in MODELS}
    rows = ([name, ms(bare), ms(own), f"{own / bare:.2f}x"] for name, (bare, own) in times.items())
    table([f"{TOOLS} tools, {MESSAGES} messages", "Bare, ms", "Wrapped, ms", "Ratio"], rows)
