"""One request of an application's, and the attempts that it takes to answer it. Nothing here does input or output."""

import json
from typing import NamedTuple

from schemalint.apis.base import Turn, Verdict
from schemalint.apis.calls import Call, is_fragment, read_call, respelt
from schemalint.apis.formats import read_tool
from schemalint.apis.places import find, values
from schemalint.errors import InvalidArguments, InvalidOutput
from schemalint.live.bodies import array_of, members_of, object_of
from schemalint.live.history import Conversation, History, rename
from schemalint.live.setups import Setup
from schemalint.live.threads import Threads
from schemalint.requests.answers import require_finished
from schemalint.schema.values import Json, Object, copy, from_text, identity, is_number, to_bytes, to_compact_text

_NOT_RUN = "This call was not run, because another call in the same turn was invalid. Make it again."
_ENDED = "the stream ended early"
_ENDED_IN_CALL = f"arguments: {_ENDED}, so the call may be cut off"
_CUT_OFF = "arguments: the call was cut off before its end; make it shorter"


class Policy(NamedTuple):
    retries: int
    passes: bool
    """Whether what is invalid is handed on."""
    history: History
    threads: Threads


class _JudgedCall(NamedTuple):
    entry: Object
    made: Call
    outcome: Call | InvalidArguments


class _Judgement(NamedTuple):
    """What one of a reply's alternatives comes to."""

    calls: list[_JudgedCall]
    answer: str | InvalidArguments | None = None
    """Its text, where that must change."""

    @property
    def error(self) -> InvalidArguments | None:
        outcomes = (*(call.outcome for call in self.calls), self.answer)
        return next((outcome for outcome in outcomes if isinstance(outcome, InvalidArguments)), None)


class Exchange:
    def __init__(self, setup: Setup, members: dict[str, bytes], conversation: Conversation, policy: Policy) -> None:
        """`members` are those of the prepared request, with the conversation still as the application wrote it."""
        self.api = setup.api
        self.setup = setup
        self.attempts = 1
        self._conversation = conversation
        self._prepared = setup.prepared
        self._output = setup.output
        self._policy = policy
        self._corrections: list[Object] = []
        self._usage: Object = {}
        self._first_id: Json = None
        self._has_changed_reply = bool(setup.own_names) or self.api.repeats_declarations
        if members.get(self.api.conversation_key, b"").startswith(b"["):
            members[self.api.conversation_key] = array_of(policy.history.as_made(conversation, setup))
        self.body = object_of(members)
        """What to send next."""

    @property
    def holds_answer(self) -> bool:
        result = self._output.result if self._output else None
        return result is not None and (result.reshaped or not self._policy.passes)

    def settled(self, text: bytes) -> bytes | None:
        """A whole reply in the application's terms; None if the model must be asked again."""
        try:
            members = members_of(text)
        except ValueError:
            return text
        echoes = {key: value for key, value in self.setup.echoes.items() if key in members}
        reply = json.loads(object_of({key: value for key, value in members.items() if key not in echoes}))
        if not self.settle(reply):
            return None
        return object_of(members_of(to_bytes(reply)) | echoes) if echoes or self._has_changed_reply else text

    def settle(self, reply: Object, is_whole: bool = True) -> bool:
        """Turns a reply into the application's terms, in place. False if the model must be asked again instead."""
        self._usage = _summed(self._usage, reply.get(self.api.usage_key) or {})
        self._first_id = self._first_id or reply.get("id")
        turns = [turn if is_whole else turn._replace(stop="cut-off", detail=_ENDED) for turn in self.api.turns(reply)]
        judgements = [self._judged(turn, is_whole) for turn in turns]
        for turn, judgement in zip(turns, judgements, strict=True):
            if (error := judgement.error) and not self._policy.passes:
                is_hopeless = not is_whole or (isinstance(error, InvalidOutput) and error.reason == "cut-off")
                if is_hopeless or self.attempts > self._policy.retries:
                    raise error
                self._ask_again(reply, turn, judgement)
                return False
        for turn, judgement in zip(turns, judgements, strict=True):
            self._restore(turn, judgement)
        if self._usage:
            reply[self.api.usage_key] = self._usage
        self._policy.threads.keep(reply.get("id"), self._first_id, self.setup.kept)
        return True

    def restore_echoes(self, reply: Object) -> None:
        reply |= {key: json.loads(value) for key, value in self.setup.echoes.items() if key in reply}

    def restore_references(self, items: list[Json]) -> None:
        """A search by the provider gives the names or the definitions of prepared tools."""
        if not (items and (self.setup.own_names or self.api.repeats_declarations)):
            return
        rename(items, self.api.reference_places, self.setup.own_names)
        for _, entry in find(items, self.api.declaration_places, "*"):
            for member in values(entry, *(f"{group} *" for group in self.api.groups)) or [entry]:
                tool = read_tool(member)
                for ready in self._prepared.outgoing.by_sent_name.get(tool.name, [])[:1] if tool else ():
                    member |= copy(ready.tool.entry)

    def _judged(self, turn: Turn, is_whole: bool) -> _Judgement:
        if entries := [entry for _, entry in find(turn.items, self.api.call_places, "*")]:
            last = entries[-1] if turn.stop else None
            return _Judgement([self._judged_call(entry, entry is last, is_whole) for entry in entries])
        if self._output is None or turn.stop == "refusal" or not (turn.answer or turn.stop):
            return _Judgement([])
        try:
            require_finished(turn)
            value = self._output.restore(turn.text).value
        except InvalidOutput as error:
            return _Judgement([], error)
        if self._output.output.is_bare_text:
            return _Judgement([], value)
        return _Judgement([], None if _is_same(turn.text, value) else to_compact_text(value))

    def _judged_call(self, entry: Object, may_be_cut: bool, is_whole: bool) -> _JudgedCall:
        made = read_call(entry)
        if not is_whole or (may_be_cut and (is_fragment(entry) or not self.api.is_surely_whole(made.arguments))):
            return _JudgedCall(
                entry, made, InvalidArguments([_CUT_OFF if is_whole else _ENDED_IN_CALL], made.name, made.id)
            )
        try:
            return _JudgedCall(entry, made, self._prepared.restore_whole(entry, made))
        except InvalidArguments as error:
            return _JudgedCall(entry, made, error)

    def _ask_again(self, reply: Object, turn: Turn, judgement: _Judgement) -> None:
        request = json.loads(self.body)
        said = self.api.resendable(turn, request)
        verdicts = [
            Verdict(entry, _NOT_RUN if isinstance(each, Call) else str(each)) for entry, _, each in judgement.calls
        ]
        rebuke = self.api.rebuke(verdicts) if verdicts else [self.api.user_item(str(judgement.answer))]
        self._corrections += [*said, *rebuke]
        self.body = to_bytes(self.api.continued(request, reply.get("id"), said, rebuke))
        self.attempts += 1
        self._has_changed_reply = True

    def _restore(self, turn: Turn, judgement: _Judgement) -> None:
        is_altered = isinstance(judgement.answer, str) and judgement.answer != turn.text
        said = copy(self.api.resendable(turn, json.loads(self.body))) if self._corrections or is_altered else []
        for entry, made, outcome in judgement.calls:
            name, arguments = outcome[1:3] if isinstance(outcome, Call) else self._as_far_as_it_fits(made)
            if name != made.name or not _is_same(made.arguments, arguments):
                entry |= respelt(entry, name, arguments)
                self._has_changed_reply = True
            self._policy.history.keep_call(self.api, made._replace(name=name, arguments=arguments), made)
        for index, (holder, key) in enumerate(turn.answer if is_altered else ()):
            holder[key] = "" if index else judgement.answer
            self._has_changed_reply = True
        self.restore_references(turn.items)
        if said:
            self._policy.history.keep_turn(self.api, self._conversation, turn.items, self._corrections, said)

    def _as_far_as_it_fits(self, made: Call) -> tuple[str, Json]:
        """An invalid call in the tool's own shape, so that a framework finds its true faults."""
        named = self._prepared.outgoing.by_sent_name.get(made.name)
        if not named:
            return made.name, made.arguments
        read = named[0].result.read(made.arguments)
        return named[0].tool.name, read.arguments if read.is_decoded else made.arguments


def _is_same(sent: Json, value: Json) -> bool:
    if isinstance(sent, str) and sent is not value:
        try:
            sent = from_text(sent)
        except ValueError:
            return False
    return identity(sent) == identity(value)


def _summed(earlier: Json, later: Json) -> Json:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _summed(earlier.get(key), value) for key, value in later.items()}
    return earlier + later if is_number(earlier) and is_number(later) else earlier if later is None else later
