"""What all the requests of one wrapped client share."""

import json
import logging
import re
import weakref
from collections.abc import Callable
from typing import cast
from urllib.parse import unquote

from schemalint.apis.base import Api
from schemalint.apis.formats import APIS, Envelope
from schemalint.errors import UnknownModel
from schemalint.findings import Finding
from schemalint.live.bodies import items_of, members_of
from schemalint.live.exchange import Exchange, Policy
from schemalint.live.history import Conversation, History
from schemalint.live.setups import Setup, has_schema
from schemalint.live.threads import Threads
from schemalint.options import Given
from schemalint.requests.prepare import prepare
from schemalint.requests.prepared import Prepared
from schemalint.requests.store import Store
from schemalint.schema.values import Object, to_bytes
from schemalint.targets.catalog import BUILT_IN
from schemalint.targets.target import Target

_LOG = logging.getLogger("schemalint")
_ROUTES = [(re.compile(f"(?:{api.url_path})/?$"), api) for api in APIS.values() if api.url_path]
_BYTES_IN_MEMORY = 40
"""What a setup takes for each byte of its request."""


class Wrapper:
    def __init__(self, target: Target | None, strict: bool | None, retries: int, passes: bool, options: Given) -> None:
        self.host: str | None = None
        """Who serves the models, where the kind of client says so."""
        self._target = target
        self._strict = strict
        self._options = options
        self._policy = Policy(retries, passes, History(), Threads())
        self._setups: Store[Setup] = Store(64 * 2**20)
        self._logged: Store[bool] = Store(4 * 2**20)

    def exchange(self, address: str, path: str, read_body: Callable[[], bytes]) -> Exchange | None:
        """None for a request that has no schema, which passes as it is."""
        route = next(((api, match) for pattern, api in _ROUTES if (match := pattern.search(path))), None)
        if route is None:
            return None
        try:
            api, members = route[0], members_of(read_body())
        except ValueError:
            return None
        inherited = self._policy.threads.resume(api, members)
        conversation = _conversation_in(members, api)
        setup = self._setup(api, inherited | members, conversation, address, route[1].groupdict().get("model"))
        if setup is None or not (setup.prepared.outgoing.ready or setup.prepared.outgoing.outputs):
            return None
        sent = {key: setup.replaced.get(key, value) for key, value in members.items() if key not in setup.removed}
        sent |= {key: value for key, value in setup.replaced.items() if key not in members and key not in inherited}
        return Exchange(setup, sent, conversation, self._policy)

    def _setup(
        self, api: Api, members: dict[str, bytes], conversation: Conversation, address: str, model: str | None
    ) -> Setup | None:
        varying = (api.conversation_key, *api.preamble_keys, *api.previous_reply_path[:1])
        steady = {key: b"null" if key in varying else value for key, value in members.items()}
        marks = [
            mark
            for kind in api.declaring_types
            if (mark := b'"%b"' % kind.encode()) in members.get(api.conversation_key, b"")
        ]
        declaring = [item for item in conversation.items if any(mark in item for mark in marks)] if marks else []
        key = (api, address, model, *steady.items(), *declaring)
        if setup := self._setups.get(key):
            return setup
        request = {key: json.loads(value) for key, value in steady.items()}
        if not has_schema(request | {api.conversation_key: list(map(json.loads, declaring))}):
            return None

        def prepared(whole: Object) -> Prepared:
            target = self._target or self._target_for(request.get("model") or model, address)
            return prepare(whole, target, strict=self._strict, endpoint=cast(Envelope, api.name), **self._options)

        setup = Setup(api, request, declaring, prepared)
        self._log_losses(setup.prepared)
        self._setups.put(key, setup, _BYTES_IN_MEMORY * sum(map(len, [*steady.values(), *declaring])))
        return setup

    def _target_for(self, model: object, address: str) -> Target:
        fix = 'Name the rules that apply, as in wrap(client, model="HOST/MODEL").'
        if not isinstance(model, str):
            raise UnknownModel(f"The request names no model. {fix}")
        host = BUILT_IN.host_at(address) or self.host
        try:
            return BUILT_IN.resolve(f"{host}/{unquote(model)}" if host else unquote(model))
        except UnknownModel as error:
            raise UnknownModel(f"{error} {fix}") from None

    def _log_losses(self, prepared: Prepared) -> None:
        if self._logged.get(tools := weakref.ref(prepared.outgoing)):
            return
        self._logged.put(tools, True, 300)
        losses: dict[tuple[str | None, str], list[Finding]] = {}
        for change in prepared.changes:
            if change.severity != "note":
                losses.setdefault((change.tool, change.target), []).append(change)
        for (tool, target), changes in losses.items():
            text = "\n".join(f"  {change._replace(tool=None)}" for change in changes)
            if not self._logged.get((tool, target, text)):
                self._logged.put((tool, target, text), True, len(text) + 300)
                _LOG.warning("%s on %s:\n%s", tool or "The request", target, text)


def _conversation_in(members: dict[str, bytes], api: Api) -> Conversation:
    given = members.get(api.conversation_key, b"[]")
    if given.startswith(b"["):
        items = items_of(given)
    else:
        items = list(map(to_bytes, api.conversation({api.conversation_key: json.loads(given)})))
    return Conversation([members.get(key, b"") for key in api.preamble_keys], items)
