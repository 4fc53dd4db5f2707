"""What a measurement means: a target file, and where it differs from another target."""

import json
from collections.abc import Iterable, Iterator
from datetime import date

from schemalint.apis.base import Api
from schemalint.live.probe.endpoint import Endpoint
from schemalint.live.probe.measuring import LOST, Result
from schemalint.live.probe.trials import OTHER_FORMAT, TRIALS, Specimen, Trial
from schemalint.requests.check import check
from schemalint.schema.values import Object, unused_name
from schemalint.targets.target import Target

Results = list[tuple[Trial, Result]]
_MERGED = {"unsupported-keyword": "", "unsupported-format": "-formats", "unsupported-pattern": "-patterns"}


def target_file(results: Results, endpoint: Endpoint, counts_tokens: bool) -> str:
    header = {
        "format": 2,
        "title": f"{endpoint.model} at {endpoint.address}, as probed without strict mode",
        "models": [endpoint.model],
        "envelope": endpoint.api.name,
    }
    where = _toml(f"schemalint probe of {endpoint.model} at {endpoint.address}")
    lines = [*_gaps(results, counts_tokens), *_assignments(header)]
    lines += ["", "[sources]", f"probe = {{ where = {where}, checked = {date.today()} }}"]
    for id, fact in _facts(results).items():
        lines += ["", f"[facts.{id}]", *_assignments(fact | {"grade": "reported", "source": "probe"})]
    return "".join(f"{line}\n" for line in lines)


def _gaps(results: Results, counts_tokens: bool) -> Iterator[str]:
    if len(results) < len(TRIALS):
        yield f"# Partial: only {len(results)} of {len(TRIALS)} features were tried."
    if not counts_tokens:
        yield "# Unknown: what is dropped. The endpoint's count of input tokens is missing or unsteady."
    yield from (f"# Unknown: {trial.label}" for trial, result in results if result == "unknown")


def _facts(results: Results) -> dict[str, Object]:
    facts: dict[str, Object] = {}
    for trial, outcome in results:
        if outcome not in LOST:
            continue
        (_, rule), *others = trial.fact.items()
        if rule in _MERGED and len(others) == 1 and isinstance(others[0][1], list):
            key, values = others[0]
            facts.setdefault(outcome + _MERGED[rule], {"check": rule, "outcome": outcome, key: []})[key] += values
        else:
            facts[unused_name(rule, facts)] = {"check": rule, "outcome": outcome} | trial.fact
    tried = [trial.fact["keywords"][0] for trial in TRIALS if trial.fact["check"] == "unsupported-format"]
    for fact in facts.values():
        if OTHER_FORMAT in fact.get("keywords", ()):  # which stands for all that were not tried
            lost = fact.pop("keywords")
            fact["only"] = [name for name in tried if name not in lost]
    return facts


def _assignments(table: Object) -> Iterable[str]:
    return (f"{key} = {_toml(value)}" for key, value in table.items())


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def differences(results: Results, api: Api, target: Target) -> Iterator[str]:
    for trial, result in results:
        expected = _expected(trial, api, target)
        agreeing = {
            "rejected": ("rejected",),
            "dropped": ("dropped", "accepted"),
            "not enforced": ("dropped", "kept", "accepted"),
            "kept": ("kept", "accepted"),
        }
        if result not in (*agreeing[expected], "unknown", "moot"):
            yield f"{trial.label}: {result} here, but {expected} by the facts of {target.name}"


def _expected(trial: Trial, api: Api, target: Target) -> str:
    def losses(specimen: Specimen) -> set[tuple[str, str, str]]:
        tool = api.declaration(specimen.name, specimen.description, specimen.schema)
        return {(each.outcome, each.rule, each.pointer) for each in check([tool], target)}

    outcomes = {outcome for outcome, _, _ in losses(trial.specimen) - losses(trial.control)}
    lost = next((outcome for outcome in LOST if outcome in outcomes), None)
    return lost or ("not enforced" if outcomes & {"ignored", "misread"} else "kept")
