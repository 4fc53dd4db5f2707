"""What the model really said, so that history can go back exactly as it was made."""

import hashlib
import json
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from schemalint.apis.base import Api
from schemalint.apis.calls import Call, read_call, respelt
from schemalint.apis.places import find, values
from schemalint.requests.prepared import Prepared
from schemalint.requests.store import Store
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object, to_bytes

_MAX_BYTES = 16 * 2**20
_PER_ENTRY = 500
_UNIQUE_ID = 16
"""A shorter id, such as `call_0`, may well occur in another conversation."""
_sorted_text = json.JSONEncoder(sort_keys=True).encode


class _Turn(NamedTuple):
    """How a turn of the model's is recognised in a conversation."""

    key: Hashable
    is_unique: bool


class Memory:
    def __init__(self) -> None:
        self._calls: Store[Call] = Store(_MAX_BYTES)
        self._turns: Store[bytes] = Store(_MAX_BYTES)
        self._replies: Store[tuple[Json, bytes]] = Store(_MAX_BYTES)
        self._kept: Store[bytes] = Store(_MAX_BYTES)

    def keep_call(self, api: Api, shown: Call, made: Call) -> None:
        size = _PER_ENTRY + 8 * len(to_bytes([shown.arguments, made.arguments]))
        self._calls.put(_key_of(api, shown), made, size)

    def keep_turn(
        self, api: Api, request: Object, shown: list[Object], corrections: list[Object], said: list[Object]
    ) -> None:
        """The application saw `shown` of a turn in which the model was corrected and then said `said`."""
        turns, content = {_turn_of(api, shown)}, to_bytes(corrections + said)
        if not find(shown, api.call_places, "*"):  # a stream has shown the text of the earlier attempts too
            turns.add(_text_turn([*filter(api.is_by_model, corrections), *shown]))
        for turn in turns:
            place = None if turn.is_unique else _digest(api, request, api.conversation(request))
            self._turns.put(turn.key, b"known", _PER_ENTRY)
            self._turns.put((turn.key, place), content, _PER_ENTRY + len(content))

    def keep_reply(self, id: Json, first_id: Json, kept: Object) -> None:
        """A stream has the id of its first attempt, while the provider keeps the conversation under the last."""
        if id == first_id and not kept:
            return
        content = to_bytes(kept)
        digest = hashlib.sha256(content).digest()
        self._kept.put(digest, content, _PER_ENTRY + len(content))
        for each in (id, first_id):
            self._replies.put(str(each), (id, digest), _PER_ENTRY)

    def resume(self, api: Api, request: Object) -> Object:
        """Points a request at the true reply that it goes on from. Returns what the provider has kept from then."""
        for path, given in find(request, [api.previous_reply_place]) if api.previous_reply_place else ():
            if known := self._replies.get(str(given)):
                reach(request, path[:-1])[1][path[-1]] = known[0]
                return dict(json.loads(self._kept.get(known[1]) or "{}"))
        return {}

    def as_made(self, api: Api, request: Object, prepared: Prepared) -> Object:
        """The prepared request with its history as the model made it. The items of `request` are changed in place."""
        payload = dict(prepared.payload)
        if isinstance(payload.get(api.conversation_key), list):
            payload[api.conversation_key] = self._recalled(api, request, prepared)
        return payload

    def _recalled(self, api: Api, request: Object, prepared: Prepared) -> list[Json]:
        turns = list(self._known_turns(api, request)) if self._turns else []
        items = list(api.conversation(prepared.payload))
        for _, entry in find(items, api.call_places, "*"):
            call = read_call(entry)
            if made := self._calls.get(_key_of(api, call)):
                entry |= respelt(entry, made.name, made.arguments)
            elif prepared.reshapes(call):  # it was made before a restart, or the application has edited it
                entry |= prepared.encode(entry)
        rename(items, api.result_name_places, prepared.outgoing.stand_ins)
        for start, end, exchanged in reversed(turns):
            items[start:end] = _with_ids_of(items[start:end], json.loads(exchanged), api)
        return items

    def _known_turns(self, api: Api, request: Object) -> Iterator[tuple[int, int, bytes]]:
        items = api.conversation(request)
        for start, end in _runs(api, items):
            turn = _turn_of(api, items[start:end])
            if self._turns.get(turn.key):
                place = None if turn.is_unique else _digest(api, request, items[:start])
                if exchanged := self._turns.get((turn.key, place)):
                    yield start, end, exchanged


def rename(items: list[Json], places: Iterable[str], names: Mapping[str, str]) -> None:
    """Changes the names at some places of a conversation's items, in place."""
    for path, name in find(items, places, "*") if names else ():
        if isinstance(name, str) and name in names:
            reach(items, path[:-1])[1][path[-1]] = names[name]


def _with_ids_of(given: list[Json], exchanged: list[Json], api: Api) -> list[Json]:
    """Where a framework has made up ids, its results refer to those."""
    places = [f"{place} {'|'.join(api.call_wrappers)}" for place in api.call_places if api.may_lack_call_ids]
    for (_, own), (_, made) in zip(find(given, places, "*")[::-1], find(exchanged, places, "*")[::-1], strict=False):
        made |= {key: value for key, value in own.items() if key == api.call_id_key}
    return exchanged


def _key_of(api: Api, call: Call) -> Hashable:
    """Frameworks parse the arguments and write them out again in their own way."""
    try:
        arguments = json.loads(call.arguments) if isinstance(call.arguments, str) else call.arguments
    except ValueError:
        arguments = call.arguments
    return None if api.may_lack_call_ids else call.id, call.name, _sorted_text(arguments)


def _runs(api: Api, items: list[Json]) -> Iterator[tuple[int, int]]:
    """Where each turn of the model's starts and ends."""
    start = 0
    for is_by_model, run in groupby(items, lambda item: isinstance(item, dict) and api.is_by_model(item)):
        end = start + len(list(run))
        if is_by_model:
            yield start, end
        start = end


def _turn_of(api: Api, items: list[Object]) -> _Turn:
    calls = [read_call(entry) for _, entry in find(items, api.call_places, "*")]
    if calls:
        is_unique = not api.may_lack_call_ids and all(len(call.id or "") >= _UNIQUE_ID for call in calls)
        return _Turn(tuple(_key_of(api, call) for call in calls), is_unique)
    return _text_turn(items)


def _text_turn(items: list[Object]) -> _Turn:
    parts = values([item for item in items if "role" in item], "* content|parts * ?text")
    pieces = [*values(items, "* content"), *(part.get("text") for part in parts if not part.get("thought"))]
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    return _Turn(hashlib.sha256(to_bytes(text)).digest(), is_unique=False)


def _digest(api: Api, request: Object, items: list[Json]) -> bytes:
    """Tells conversations apart, so that what was said in one never goes into another."""
    return hashlib.sha256(to_bytes([[request.get(key) for key in api.preamble_keys], items])).digest()
