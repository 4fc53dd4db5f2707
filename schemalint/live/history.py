"""Sends a conversation back exactly as the model made it, since Claude signs all that came before."""

import hashlib
import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from schemalint.apis.base import Api
from schemalint.apis.calls import Call, read_call, respelt
from schemalint.apis.places import find, values
from schemalint.live.setups import Setup
from schemalint.requests.store import Store
from schemalint.schema.pointers import reach
from schemalint.schema.values import Json, Object, to_bytes

_MAX_BYTES = 32 * 2**20
_PER_ENTRY = 500
_UNIQUE_ID = 16
"""A shorter id, such as `call_0`, may well occur in another conversation."""
_sorted_text = json.JSONEncoder(sort_keys=True).encode


class Conversation(NamedTuple):
    """As the application wrote it."""

    preamble: list[bytes]
    items: list[bytes]

    def digest(self, end: int | None = None) -> bytes:
        """Tells conversations apart, so that what was said in one never goes into another."""
        return hashlib.sha256(b"\n".join([*self.preamble, *self.items[:end]])).digest()


class _CallKey(NamedTuple):
    id: str | None
    name: str
    arguments: str


class _Item(NamedTuple):
    sent: bytes
    is_by_model: bool
    calls: list[_CallKey]
    text: str


class History:
    """What one wrapped client remembers. Each store forgets what was used longest ago."""

    def __init__(self) -> None:
        self._calls: Store[Call] = Store(_MAX_BYTES)
        self._turns: Store[bytes] = Store(_MAX_BYTES)
        self._items: Store[_Item] = Store(_MAX_BYTES)

    def keep_call(self, api: Api, shown: Call, made: Call) -> None:
        key = _key_of(api, shown)
        self._calls.put(key, made, _PER_ENTRY + 10 * len(key.arguments))

    def keep_turn(
        self, api: Api, before: Conversation, shown: list[Object], corrections: list[Object], said: list[Object]
    ) -> None:
        """The application saw `shown` of a turn in which the model was corrected, and then said `said`."""
        seen, content = [_described(api, item) for item in shown], to_bytes(corrections + said)
        # A stream has shown the text of the earlier attempts too.
        earlier = [_described(api, item)._replace(calls=[]) for item in corrections if api.is_by_model(item)]
        for key, is_unique in {_turn_key(seen), _turn_key(earlier + seen)}:
            self._turns.put(key, b"known", _PER_ENTRY)
            self._turns.put((key, None if is_unique else before.digest()), content, _PER_ENTRY + len(content))

    def as_made(self, conversation: Conversation, setup: Setup) -> list[bytes]:
        known = self._items.get_each([(setup.tools_key, given) for given in conversation.items])
        items = [item or self._item(given, setup) for item, given in zip(known, conversation.items, strict=True)]
        sent = [item.sent for item in items]
        for start, end in reversed(list(_turns_in(items))) if self._turns else ():
            key, is_unique = _turn_key(items[start:end])
            if self._turns.get(key) and (
                kept := self._turns.get((key, None if is_unique else conversation.digest(start)))
            ):
                sent[start:end] = [_with_ids_of(sent[start:end], kept, setup.api)[1:-1]]
        return sent

    def _item(self, given: bytes, setup: Setup) -> _Item:
        api, prepared, value = setup.api, setup.prepared, json.loads(setup.declaring.get(given, given))
        described = _described(api, value)
        for key, (_, entry) in zip(described.calls, find(value, api.call_places), strict=True):
            if made := self._calls.get(key):
                entry |= respelt(entry, made.name, made.arguments)
            elif prepared.reshapes(read_call(entry)):  # it was made before a restart, or the application has edited it
                entry |= prepared.encode(entry)
        rename([value], (*api.result_name_places, *api.reference_places), prepared.outgoing.stand_ins)
        item = described._replace(sent=to_bytes(value))
        self._items.put((setup.tools_key, given), item, _PER_ENTRY + 3 * len(given))
        return item


def rename(items: list[Json], places: Iterable[str], names: Mapping[str, str]) -> None:
    """Changes the names at some places of a conversation's items, in place."""
    for path, name in find(items, places, "*") if names else ():
        if isinstance(name, str) and name in names:
            reach(items, path[:-1])[1][path[-1]] = names[name]


def _described(api: Api, item: Json) -> _Item:
    calls = [_key_of(api, read_call(entry)) for _, entry in find(item, api.call_places)]
    if not (isinstance(item, dict) and api.is_by_model(item)):
        return _Item(b"", False, calls, "")
    parts = values(item, "?role content|parts * ?text")
    pieces = [item.get("content"), *(part["text"] for part in parts if not part.get("thought"))]
    return _Item(b"", True, calls, "".join(piece for piece in pieces if isinstance(piece, str)))


def _key_of(api: Api, call: Call) -> _CallKey:
    """Frameworks parse the arguments and write them out again in their own way."""
    try:
        arguments = json.loads(call.arguments) if isinstance(call.arguments, str) else call.arguments
    except ValueError:
        arguments = call.arguments
    return _CallKey(None if api.may_lack_call_ids else call.id, call.name, _sorted_text(arguments))


def _turns_in(items: list[_Item]) -> Iterator[tuple[int, int]]:
    """Where each turn of the model's starts and ends."""
    start = 0
    for is_by_model, run in groupby(items, lambda item: item.is_by_model):
        end = start + len(list(run))
        if is_by_model:
            yield start, end
        start = end


def _turn_key(items: Sequence[_Item]) -> tuple[Hashable, bool]:
    """How a turn is recognised, and whether that cannot occur in another conversation."""
    calls = tuple(call for item in items for call in item.calls)
    is_unique = bool(calls) and all(len(call.id or "") >= _UNIQUE_ID for call in calls)
    return hash(calls or "".join(item.text for item in items)), is_unique


def _with_ids_of(given: list[bytes], exchanged: bytes, api: Api) -> bytes:
    """Where a framework has made up ids, its results refer to those."""
    if not api.may_lack_call_ids:
        return exchanged
    items, places = json.loads(exchanged), [f"{place} {'|'.join(api.call_wrappers)}" for place in api.call_places]
    own_calls = find(list(map(json.loads, given)), places, "*")
    for (_, own), (_, made) in zip(reversed(own_calls), reversed(find(items, places, "*")), strict=False):
        made |= {key: value for key, value in own.items() if key == api.call_id_key}
    return to_bytes(items)
