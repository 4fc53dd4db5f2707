"""The part of a request that an agent repeats on every turn, prepared."""

import json
import weakref
from collections.abc import Callable

from schemalint.apis.base import Api
from schemalint.apis.formats import TOOL_LISTS, types_in
from schemalint.apis.outputs import outputs_in
from schemalint.apis.toolset import declared_in_conversation
from schemalint.errors import InvalidInput
from schemalint.requests.prepared import Prepared
from schemalint.schema.values import Object, to_bytes


class Setup:
    """`declaring` are the items of the conversation that declare tools."""

    def __init__(
        self, api: Api, request: Object, declaring: list[bytes], prepare: Callable[[Object], Prepared]
    ) -> None:
        self.api = api
        whole = request | {api.conversation_key: list(map(json.loads, declaring))}
        self.prepared = prepare(whole)
        outgoing, payload = self.prepared.outgoing, self.prepared.payload
        if api.is_deferred(request) and outgoing.needs_restoring:
            raise InvalidInput("`wrap` cannot restore a reply that is fetched later. Stream it, or use `prepare`.")
        self.tools_key = weakref.ref(outgoing)
        """Equal for setups that have the same tools."""
        self.declaring = dict(zip(declaring, map(to_bytes, payload.pop(api.conversation_key)), strict=True))
        self.replaced = {key: to_bytes(value) for key, value in payload.items() if value is not request.get(key)}
        self.removed = request.keys() - payload.keys() - {api.conversation_key}
        self.echoes = {key: to_bytes(request[key]) for key in api.echoed_keys if key in request}
        self.own_names = {stand_in: name for name, stand_in in outgoing.stand_ins.items()}
        self.output = next((ready for ready in outgoing.outputs if ready.result), None)
        self.asks_for_stream = request.get("stream") is True
        self.kept = to_bytes(kept) if (kept := api.kept_by_provider(whole)) else None
        """The tools that later requests will count on without repeating them."""


def has_schema(request: Object) -> bool:
    has_tools = any(request.get(place[0]) for place in TOOL_LISTS if len(place) == 1)
    return bool(has_tools or outputs_in(request, ()) or declared_in_conversation(request, types_in(request)))
