"""The search for counterexamples, and the test of the laws."""

import time
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from typing import Any, NamedTuple, Unpack

from schemalint.engine.lint import findings_in, view_of
from schemalint.engine.transformed import Transformed, one_schema
from schemalint.errors import InvalidArguments, InvalidInput
from schemalint.findings import Finding
from schemalint.options import Given, Options, options_from
from schemalint.schema.document import Document, parse
from schemalint.schema.keywords import nodes
from schemalint.schema.pointers import to_accessor
from schemalint.schema.references import Files
from schemalint.schema.validation import is_valid, problems
from schemalint.schema.values import Json, copy, identity, show, to_text
from schemalint.targets.catalog import BUILT_IN, Model
from schemalint.targets.target import Target
from schemalint.verifying.causes import cause_of
from schemalint.verifying.mutations import shrunk, stray_keys, wrong_values

_FULLNESS = (1.0, 0.0, 0.5, 1.0, 0.3)
_PER_SLICE = 4


class Counterexample(NamedTuple):
    """A call that the model's view of a schema allows and the tool refuses."""

    arguments: Json
    fault: str
    """Why the tool refuses it."""
    cause: Finding | None


class Verification(NamedTuple):
    target: str
    tried: int
    """Valid calls that were generated and put through the laws."""
    as_sent: Counterexample | None
    transformed: Counterexample | None
    broken_laws: list[str]
    is_rejected: bool
    """As sent, the request fails, so the model has no view."""

    @property
    def status(self) -> str:
        """`passed`, `failed`, or `not verified` if no valid call could be generated."""
        return "failed" if self.broken_laws else "passed" if self.tried else "not verified"


def verify(
    schema: Json,
    model: Model,
    *,
    seed: int = 0,
    calls: int = 20,
    seconds: float = 5,
    **options: Unpack[Given],
) -> Verification:
    """Look for calls that slip through, as sent and after `transform`, and test the laws on about `calls` calls.

    The same seed gives the same result, unless `seconds` runs out first or your program imports more in between.
    """
    return verify_for(BUILT_IN.resolve(model), schema, options_from(options), seed, calls, seconds)


def verify_for(
    target: Target,
    schema: Json,
    options: Options,
    seed: int,
    calls: int,
    seconds: float,
    protobuf: bool = False,
    files: Files | None = None,
) -> Verification:
    try:
        from schemalint.verifying.sampling import Sampler
    except ImportError:
        raise InvalidInput(
            "`verify` needs hypothesis-jsonschema. Install it, or schemalint-llm with its `verify` extra."
        ) from None
    trial = _Trial(
        target, one_schema(schema), options, protobuf or target.is_protobuf, files, time.monotonic() + seconds
    )
    originals, wires = Sampler(trial.document, seed), Sampler(trial.wire, seed)
    slices = max(calls // _PER_SLICE, 1)
    for number, fullness in enumerate(islice(cycle(_FULLNESS), 4 * slices)):
        if trial.is_late() or (number >= slices and trial.valid and not trial.expects_counterexample()):
            break
        trial.take(originals.draw(_PER_SLICE, fullness))
    if not trial.is_late():
        trial.take_from_model(wires.draw(2 * _PER_SLICE, 0.7))
    return trial.verdict()


class _Trial:
    def __init__(
        self, target: Target, schema: Json, options: Options, protobuf: bool, files: Files | None, deadline: float
    ) -> None:
        self._target = target
        self._deadline = deadline
        self.document = parse(schema, protobuf, files)
        self._result = Transformed(self.document, target, options)
        self._findings = findings_in(self.document, target)
        self._is_rejected = any(f.severity == "error" and f.outcome == "rejected" for f in self._findings)
        self.wire = parse(self._result.schema, target.is_protobuf)
        self._view = parse(view_of(self.document, target), protobuf, files)
        self._null_by_default = {
            name
            for part in (self.document.root, *self.document.definitions.values())
            for node in nodes(part)
            for name, child in node.get("properties", {}).items()
            if isinstance(child, dict) and child.get("default", 0) is None
        }
        self.valid: dict[object, Json] = {}
        self._broken: list[str] = []
        self._as_sent: Json = None
        self._transformed: Json = None

    def is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def expects_counterexample(self) -> bool:
        hides = any(finding.severity == "error" for finding in self._findings)
        return hides and self._as_sent is None and not self._is_rejected

    def take(self, calls: Iterable[Json]) -> None:
        for index, call in enumerate(calls):
            if identity(call) in self.valid or (is_valid := _accepts(self.document, call)) is None:
                continue
            if is_valid:
                self.valid[identity(call)] = call
                self._test_reachable(call)
                if index == 0 or len(self.valid) == 1:
                    self._search(wrong_values(call))
            else:
                self._search([call])

    def take_from_model(self, sent: Iterable[Json]) -> None:
        for wire in sent:
            if _accepts(self.wire, wire) and self._slips_through_wire(wire) and self._transformed is None:
                self._transformed = wire

    def verdict(self) -> Verification:
        for call in islice(self.valid.values(), 1):
            self._search(stray_keys(call))
        as_sent = transformed = None
        if self._as_sent is not None:
            call = self._smallest(self._as_sent, self._slips_through_view, lambda call: call)
            as_sent = self._explained(call, call, self._findings)
        if self._transformed is not None:
            wire = self._smallest(
                self._transformed,
                lambda w: bool(_accepts(self.wire, w)) and self._slips_through_wire(w),
                self._result.decode,
            )
            lost = [change for change in self._result.changes if change.severity != "note"] or self._result.changes
            transformed = self._explained(wire, self._result.decode(wire), lost)
        broken = list(dict.fromkeys(self._broken))[:5]
        return Verification(self._target.name, len(self.valid), as_sent, transformed, broken, self._is_rejected)

    def _search(self, calls: Iterable[Json]) -> None:
        for call in calls:
            wants_view = self._as_sent is None and not self._is_rejected and self._findings
            wants_wire = self._transformed is None and not self._result.exact
            if self.is_late() or not (wants_view or wants_wire):
                return
            if _accepts(self.document, call) is False:
                if wants_view and _accepts(self._view, call):
                    self._as_sent = call
                if wants_wire:
                    self.take_from_model([self._result.encode(call)])

    def _slips_through_view(self, call: Json) -> bool:
        return _accepts(self.document, call) is False and bool(_accepts(self._view, call))

    def _slips_through_wire(self, wire: Json) -> bool:
        try:
            restored = self._result.restore(wire)
        except InvalidArguments:
            if self._result.exact:
                self._broken.append(f"Honest: the result claims to be exact, yet it allows {show(wire, 300)}")
            return True
        if _accepts(self.document, restored) is False:
            self._broken.append(f"Guarded: restore let {show(wire, 300)} through")
        return False

    def _test_reachable(self, call: Json) -> None:
        wire = self._result.encode(call)
        try:
            holds = _accepts(self.wire, wire) is not False and self._same(self._result.restore(wire), call)
        except InvalidArguments:
            holds = False
        if not holds:
            self._broken.append(f"Reachable: {show(call, 300)} cannot be made")

    def _same(self, a: Json, b: Json) -> bool:
        if isinstance(a, dict) and isinstance(b, dict):
            return all(
                self._same(a[key], b[key])
                if key in a and key in b
                else key in self._null_by_default and (a | b)[key] is None
                for key in a | b
            )
        if isinstance(a, list) and isinstance(b, list):
            return len(a) == len(b) and all(map(self._same, a, b))
        return identity(a) == identity(b)

    def _smallest(self, call: Json, slips: Callable[[Json], bool], decoded: Callable[[Json], Json]) -> Json:
        """Smaller, with the same fault and no new one."""

        def faults(each: Json) -> set[Any]:
            return {(problem.path, problem.keyword) for problem in _problems(self.document, decoded(each))}

        known = faults(call)
        return shrunk(copy(call), lambda each: not self.is_late() and slips(each) and faults(each) <= known)

    def _explained(self, shown: Json, call: Json, findings: list[Finding]) -> Counterexample:
        for problem in _problems(self.document, call)[:1]:
            fault = f"{to_accessor(problem.path) or 'arguments'}: {problem.message}"
            return Counterexample(shown, fault, cause_of(problem, self.document, findings))
        return Counterexample(shown, f"{to_text(shown)[:80]} cannot be restored", findings[0] if findings else None)


def _accepts(document: Document, value: Json) -> bool | None:
    """None if a pattern took too long to tell."""
    try:
        return is_valid(value, document.root, document.definitions)
    except (TimeoutError, RecursionError):
        return None


def _problems(document: Document, value: Json) -> list[Any]:
    return [] if _accepts(document, value) is not False else problems(value, document.root, document.definitions)
