"""Calls to an MCP server with and without the proxy."""

import contextlib
import json
import statistics
import subprocess
import time
from pathlib import Path

from timing import ms, table

from support.processes import SCHEMALINT, raw_server

CALLS, AT_ONCE = 10_000, 50
BOX = {"type": "object", "properties": {"stock": {"type": "object", "additionalProperties": {"type": "integer"}}}}
TOOL = {
    "name": "order",
    "inputSchema": {"properties": {"n": {"type": "integer"}, "box": {"$ref": "#/$defs/Box"}}, "$defs": {"Box": BOX}},
}
STOCK = {"shannon-2-pro": {"eggs": 6}, "openai-strict": [{"key": "eggs", "value": 6}]}


@contextlib.contextmanager
def connected(command, stock):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def send(id):
            params = {"name": "order", "arguments": {"n": id, "box": {"stock": stock}}}
            process.stdin.write(
                json.dumps({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}).encode() + b"\n"
            )
            process.stdin.flush()

        def receive():
            answer = json.loads(process.stdout.readline())
            assert answer["result"]["got"]["params"]["arguments"] == {"n": answer["id"], "box": {"stock": {"eggs": 6}}}
            return answer["id"]

        yield send, receive, process.pid


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 2**20


def row(model, tools):
    server = raw_server([*tools, TOOL])
    proxy = [*SCHEMALINT, "proxy", "-m", model, "--", *server]
    with connected(server, {"eggs": 6}) as direct, connected(proxy, STOCK[model]) as through:
        times = [], []
        for id in range(2000):
            for (send, receive, _), own in zip((direct, through), times, strict=True):
                start = time.perf_counter()
                send(id)
                receive()
                own.append(time.perf_counter() - start)
        (send, receive, pid), answered = through, set()
        before = megabytes(pid)
        for id in range(CALLS + AT_ONCE):
            if id >= AT_ONCE:
                answered.add(receive())
            if id < CALLS:
                send(id)
        memory = f"{before:.1f} to {megabytes(pid):.1f}"
    bare, own = map(statistics.median, times)
    return [model, ms(bare), ms(own), ms(own - bare), f"{len(answered):,}", memory]


def proxied(data):
    heading = ["A call", "Direct, ms", "Proxy, ms", "Added, ms", f"Own answers of {CALLS:,}", "MiB"]
    table(heading, (row(model, data.typical) for model in STOCK))
