"""An MCP server without an SDK, which can misbehave. Its argument is its pages of tools, as JSON.

A call is answered with the request that the server got. Its argument `do` makes the server do more.
"""

import json
import os
import subprocess
import sys
import threading

pages, writing = json.loads(sys.argv[1]), threading.Lock()


def say(**message):
    with writing:
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(request, do=None, **more):
    if do == "die":
        os._exit(3)
    if do == "noise":
        print('Starting up...\n{"level": "info"}\n[1]', flush=True)
    if do == "change":
        pages[:] = more["pages"]
        say(method="notifications/tools/list_changed")
    if do == "spawn":
        code = "import signal, time; signal.signal(15, signal.SIG_IGN); print(flush=True); time.sleep(600)"
        child = subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        child.stdout.readline()
        request["pids"] = [os.getpid(), child.pid]
    if do != "hang":
        say(
            id=request["id"],
            result={"got": request, "padding": "x" * more.get("size", 0), "variable": os.getenv("SHOP")},
        )


for request in map(json.loads, sys.stdin):
    method, params = request.get("method"), request.get("params", {})
    if method == "initialize":
        say(id=request["id"], result={"protocolVersion": params["protocolVersion"], "serverInfo": {"name": "raw"}})
    elif method == "tools/list":
        index = int(params.get("cursor") or 0)
        following = {"nextCursor": str(index + 1)} if pages[index + 1 :] else {}
        say(id=request["id"], result={"tools": pages[index], "novel": 1} | following)
    elif method == "tools/call":
        call(request, **params.get("arguments", {}))
    elif method != "notifications/initialized":
        say(method="heard", params=request, novel=1)
