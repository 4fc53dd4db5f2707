"""Conversations that the provider keeps, in which a request only names the reply that it goes on from."""

import hashlib
import json

from schemalint.apis.base import Api
from schemalint.live.bodies import members_of
from schemalint.requests.store import Store
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, to_bytes

_MAX_BYTES = 16 * 2**20
_PER_ENTRY = 400


class Threads:
    def __init__(self) -> None:
        self._replies: Store[tuple[Json, bytes | None]] = Store(_MAX_BYTES)
        self._tools: Store[bytes] = Store(_MAX_BYTES)
        """By their digest, since many replies share them."""

    def keep(self, id: Json, first_id: Json, tools: bytes | None) -> None:
        """A stream has the id of its first attempt, while the provider keeps the conversation under the last."""
        digest = hashlib.sha256(tools).digest() if tools else None
        if tools:
            self._tools.put(digest, tools, _PER_ENTRY + len(tools))
        for each in (id, first_id) if tools or id != first_id else ():
            self._replies.put(str(each), (id, digest), _PER_ENTRY)

    def resume(self, api: Api, members: dict[str, bytes]) -> dict[str, bytes]:
        """Points a request at the true reply that it goes on from. Returns what the provider has kept from then."""
        path = api.previous_reply_path
        if not (path and path[0] in members):
            return {}
        holder = {path[0]: json.loads(members[path[0]])}
        if not (known := self._replies.get(str(reach(holder, path)[1]))):
            return {}
        reach(holder, path[:-1])[1][path[-1]] = known[0]
        members[path[0]] = to_bytes(holder[path[0]])
        return members_of(self._tools.get(known[1]) or b"{}")
