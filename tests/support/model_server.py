"""A loopback server that stands in for a model API. It shares no code with schemalint."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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
    """Makes the calls in `script`, one a turn, and then answers "done"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.seen = [], [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        arguments = self.server.script.pop(0) if self.server.script else None
        endpoint = {"completions": self.chat, "responses": self.response_items, "messages": self.messages}
        reply, events = endpoint.get(self.path.rpartition("/")[2], self.gemini)(body["tools"][0], arguments)
        text = "".join(f"event: {e.get('type', 'message')}\ndata: {json.dumps(e)}\n\n" for e in events)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if body.get("stream") else "application/json")
        self.end_headers()
        self.wfile.write((text if body.get("stream") else json.dumps(reply)).encode())

    def see(self, schema):
        is_subset = self.server.requests[-1].get("model") == "shannon-2-pro"
        self.server.seen.append(shannon_subset(schema) if is_subset else schema)

    def chat(self, tool, arguments):
        self.see(tool["function"]["parameters"])
        function = {"name": tool["function"]["name"], "arguments": json.dumps(arguments)}
        calls = [{"index": 0, "id": "call_1", "type": "function", "function": function}]
        message = (
            {"role": "assistant", "content": None, "tool_calls": calls}
            if arguments
            else {"role": "assistant", "content": "done"}
        )
        end = {"index": 0, "finish_reason": "tool_calls" if arguments else "stop"}
        head = {"id": "c", "created": 1, "model": "m", "object": "chat.completion.chunk"}
        chunks = [
            head | {"choices": [{"index": 0, "delta": message}]},
            head | {"choices": [end | {"delta": {}}]},
        ]
        return head | {"object": "chat.completion", "choices": [end | {"message": message}]}, chunks

    def response_items(self, tool, arguments):
        self.see(tool["parameters"])
        item = {
            "type": "message",
            "id": "m",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "done"}],
        }
        if arguments:
            item = {
                "type": "function_call",
                "id": "i",
                "call_id": "call_1",
                "name": tool["name"],
                "arguments": json.dumps(arguments),
            }
        reply = {"id": "r", "object": "response", "output": [item]}
        events = [
            {"type": f"response.output_item.{step}", "item": item, "output_index": 0} for step in ("added", "done")
        ]
        return reply, [*events, {"type": "response.completed", "response": reply}]

    def messages(self, tool, arguments):
        self.see(tool["input_schema"])
        block, delta = {"type": "text", "text": "done"}, {"type": "text_delta", "text": ""}
        if arguments:
            block = {"type": "tool_use", "id": "toolu_1", "name": tool["name"], "input": arguments}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        end, usage = (
            {"stop_reason": "tool_use" if arguments else "end_turn"},
            {"input_tokens": 1, "output_tokens": 1},
        )
        head = {"id": "m", "type": "message", "role": "assistant", "model": "m", "usage": usage}
        return head | end | {"content": [block]}, [
            {"type": "message_start", "message": head | {"content": []}},
            {
                "type": "content_block_start",
                "index": 0,
                "content_block": block | ({"input": {}} if arguments else {}),
            },
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": end, "usage": usage},
            {"type": "message_stop"},
        ]

    def gemini(self, tool, arguments):
        declaration = tool["functionDeclarations"][0]
        self.see(next(value for key, value in declaration.items() if key.startswith("parameters")))
        part = {"functionCall": {"name": declaration["name"], "args": arguments}} if arguments else {"text": "done"}
        return {"candidates": [{"content": {"role": "model", "parts": [part]}}]}, []
