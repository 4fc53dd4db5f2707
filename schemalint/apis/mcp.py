"""The Model Context Protocol. Its tools take the spelling of whichever API they are sent to."""

import re
from collections.abc import Iterator

from schemalint.apis.base import Api
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object

LAST_WITH_HANDSHAKE, LATEST = "2025-11-25", "2026-07-28"
MAX_MESSAGE_BYTES = 128 * 2**20
PARSE_ERROR, NO_SUCH_METHOD, INVALID_PARAMS, CONNECTION_CLOSED = -32700, -32601, -32602, -32000
_PREFIX = "io.modelcontextprotocol/"
_ENVELOPE = tuple(_PREFIX + name for name in ("protocolVersion", "clientInfo", "clientCapabilities"))
_NAMING = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
_NAMING |= dict.fromkeys(("tasks/get", "tasks/update", "tasks/cancel"), "taskId")


class Mcp(Api):
    name = "mcp"
    schema_field = telltale = "inputSchema"
    result_field = "outputSchema"
    needs_schema = True
    takes_strict = False
    is_sendable = False


def request(id: Json, method: str, params: Object) -> Object:
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def result(id: Json, content: Json) -> Object:
    return {"jsonrpc": "2.0", "id": id, "result": content}


def error(id: Json, code: int, message: str) -> Object:
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}


def tool_error(call: Object, text: str) -> Object:
    """A failure that the model gets to read."""
    kind = {"resultType": "complete"} if version_in(call) else {}
    return result(call.get("id"), {"content": [{"type": "text", "text": text}], "isError": True} | kind)


def param(message: Object, *steps: str) -> Json:
    taken, value = reach(message, ("params", *steps))
    return value if len(taken) > len(steps) else None


def version_in(message: Object) -> str | None:
    """From 2026-07-28 on, each request says its version, and there is no handshake."""
    version = param(message, "_meta", _ENVELOPE[0])
    return version if isinstance(version, str) else None


def envelope(client: Object) -> Object:
    return {"_meta": dict(zip(_ENVELOPE, (LATEST, client, {}), strict=True))}


def envelope_of(message: Object) -> Object:
    """What another request needs in order to count as being from the same client."""
    meta = {key: value for key in _ENVELOPE if (value := param(message, "_meta", key)) is not None}
    return {"_meta": meta} if meta else {}


def routing_headers(message: Object, schema: Json) -> dict[str, str]:
    """What a request repeats in HTTP headers. `schema` is that of the tool that it calls."""
    if not (version := version_in(message)):
        return {}
    values = {"mcp-protocol-version": version, "mcp-method": message.get("method")}
    values["mcp-name"] = param(message, _NAMING.get(str(message.get("method")), ""))
    values |= _mirrored(schema, param(message, "arguments"))
    return {name: _header_text(value) for name, value in values.items() if isinstance(value, str | int | float)}


def _mirrored(schema: Json, value: Json) -> Iterator[tuple[str, Json]]:
    if not isinstance(schema, dict):
        return
    if re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", str(schema.get("x-mcp-header", "")), re.ASCII):
        yield f"mcp-param-{schema['x-mcp-header']}", value
    if isinstance(value, dict) and isinstance(schema.get("properties"), dict):
        for name in value.keys() & schema["properties"].keys():
            yield from _mirrored(schema["properties"][name], value[name])


def _header_text(value: str | float) -> str:
    import base64

    text = str(value).lower() if isinstance(value, bool) else str(value)
    is_plain = text.isascii() and text.isprintable() and text == text.strip() and not text.startswith("=?base64?")
    return text if is_plain else f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="
