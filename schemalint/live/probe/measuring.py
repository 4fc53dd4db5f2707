"""Runs the trials, and says what each shows."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from schemalint.live.probe.endpoint import Answer, Endpoint, Stopped
from schemalint.live.probe.trials import GROWING, PLAIN, TRIALS, Specimen, Trial

Result = Literal["rejected", "dropped", "kept", "accepted", "unknown", "moot"]
"""`accepted` leaves open whether it is kept. `moot` if a feature that it needs is lost."""
LOST = ("rejected", "dropped")


class Measurement:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._controls: dict[str, Answer] = {}
        self._results: dict[str, Result] = {}
        self.counts_tokens = False
        """Whether the endpoint's usage is steady, and follows a tool's size."""

    def calibrate(self) -> None:
        self._controls[repr(PLAIN)] = self._endpoint.open()
        counts = [self._control(specimen).tokens or 0 for specimen in GROWING]
        self.counts_tokens = all(0 < fewer < more for fewer, more in pairwise(counts))
        self.confirm()
        self.confirm()

    def confirm(self) -> None:
        """Ask for the plain tool again. It must still pass, and at the same size."""
        answer = self._endpoint.ask(PLAIN)
        if not answer.is_accepted:
            raise Stopped(f"A plain tool no longer passes: status {answer.status}, {answer.text}")
        self.counts_tokens &= answer.tokens == self._control(PLAIN).tokens

    def run(self, trial: Trial) -> None:
        is_moot = trial.needs and self._results.get(trial.needs) in LOST
        self._results[trial.label] = "moot" if is_moot else self._result(trial)

    def results(self) -> Iterator[tuple[Trial, Result]]:
        """Those so far. A count that has turned out to be unsteady takes back what was read from it."""
        for trial in TRIALS:
            if result := self._results.get(trial.label):
                yield trial, "accepted" if result in ("dropped", "kept") and not self.counts_tokens else result

    def _result(self, trial: Trial) -> Result:
        answer = self._endpoint.ask(trial.specimen)
        if not answer.is_accepted:
            is_attributable = answer.is_refused and self._control(trial.control).is_accepted
            self.confirm()  # some hosts answer 400 for a spent balance or a revoked key
            return "rejected" if is_attributable else "unknown"
        if not (self.counts_tokens and answer.tokens):
            return "accepted"
        sizes = []
        if trial.shows_drop:
            sizes.append(self._control(trial.control).tokens)
        if trial.grown and answer.tokens not in sizes:
            sizes.append(self._endpoint.ask(trial.grown).tokens)
        return "dropped" if answer.tokens in sizes else "kept" if any(sizes) else "accepted"

    def _control(self, specimen: Specimen) -> Answer:
        if repr(specimen) not in self._controls:
            self._controls[repr(specimen)] = self._endpoint.ask(specimen)
        return self._controls[repr(specimen)]


def usual_requests() -> int:
    """For an endpoint that takes and keeps everything. A refusal costs one more, and a lost feature fewer."""
    controls = {repr(each) for each in (*GROWING, *(trial.control for trial in TRIALS if trial.shows_drop))}
    return len(controls) + len(TRIALS) + sum(trial.grown is not None for trial in TRIALS) + 3
