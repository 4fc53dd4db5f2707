"""`schemalint probe`."""

import os
import signal
import sys
from collections import Counter
from contextlib import suppress

import click

from schemalint.apis.formats import APIS
from schemalint.cli import output
from schemalint.errors import InvalidInput, UnknownModel
from schemalint.live.probe import conclusions
from schemalint.live.probe.endpoint import MAX_REQUESTS, Endpoint, Stopped
from schemalint.live.probe.measuring import Measurement, usual_requests
from schemalint.live.probe.trials import TRIALS
from schemalint.reports.run import counted, printable
from schemalint.targets.catalog import BUILT_IN
from schemalint.targets.target import Target

_ENDPOINTS = [name for name, api in APIS.items() if api.brief_options]


@click.command()
@click.argument("model")
@click.option("--url", required=True, metavar="BASE_URL", help="As an SDK takes it, such as https://example.com/v1.")
@click.option("--endpoint", "api", type=click.Choice(_ENDPOINTS), default="chat", show_default=True)
@click.option("--key-env", metavar="NAME", help="The variable that holds the key. Without it, no key is sent.")
@click.option("--yes", is_flag=True, help="Send the requests without asking.")
@click.option("-o", "--output", "destination", metavar="TARGET.toml", help="[default: standard output]")
def probe(model: str, url: str, api: str, key_env: str | None, yes: bool, destination: str | None) -> None:
    """Measure what an endpoint rejects and drops, and write that as a target file.

    For a model that schemalint knows, it exits with 1 if the endpoint differs from the built-in facts.
    """
    endpoint = Endpoint(APIS[api], url, BUILT_IN.id_at_host(model), _key(key_env))
    if destination and (os.path.isdir(destination) or not os.access(os.path.dirname(destination) or ".", os.W_OK)):
        raise InvalidInput(f"{destination}: cannot be written.")
    _tell(
        f"This sends about {usual_requests()} small requests, and never more than {MAX_REQUESTS}, "
        f"to {endpoint.model} at {endpoint.address}."
    )
    if not yes:
        _ask()
    measurement = Measurement(endpoint)
    try:
        _measure(measurement)
    finally:
        if results := list(measurement.results()):
            _write(conclusions.target_file(results, endpoint, measurement.counts_tokens), results, destination)
    _summarise(results, measurement, endpoint)
    if known := _known(model, endpoint):
        differences = list(conclusions.differences(results, endpoint.api, known))
        _tell(*differences, f"{counted(len(differences), 'difference')} from the built-in target {known.name}.")
        sys.exit(bool(differences))


def _key(variable: str | None) -> str | None:
    key = os.environ.get(variable, "").strip() if variable else None
    if key is not None and not (key and key.isascii() and key.isprintable()):
        # The name is not repeated, since it may be the key itself.
        raise InvalidInput("--key-env takes the name of a variable. That one is not set, or does not hold a key.")
    return key


def _ask() -> None:
    with suppress(click.Abort):
        if click.confirm("Go on?", err=True):
            return
    raise InvalidInput("Nothing was sent. To go on without being asked, pass --yes.")


def _measure(measurement: Measurement) -> None:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        measurement.calibrate()
        for trial in output.progress(TRIALS, "features"):
            measurement.run(trial)
        measurement.confirm()
    except KeyboardInterrupt:
        raise Stopped("Interrupted.") from None
    finally:
        signal.signal(signal.SIGTERM, before)


def _write(text: str, results: conclusions.Results, destination: str | None) -> None:
    if destination and len(results) < len(TRIALS) and os.path.exists(destination):
        destination = f"{destination.removesuffix('.toml')}-partial.toml"  # the one that is there may know more
    output.deliver(text, destination, ())
    if destination:
        name = os.path.basename(destination).removesuffix(".toml")
        _tell(f"Wrote {destination}. List it under `targets` in your configuration, and name it with -m {name}.")


def _summarise(results: conclusions.Results, measurement: Measurement, endpoint: Endpoint) -> None:
    counts = Counter(result for _, result in results if result != "moot")
    _tell(f"{endpoint.sent} requests: {', '.join(f'{count} {result}' for result, count in counts.most_common())}.")
    if not measurement.counts_tokens:
        _tell("What is dropped is unknown: the endpoint's count of input tokens is missing or unsteady.")


def _known(model: str, endpoint: Endpoint) -> Target | None:
    host = BUILT_IN.host_at(endpoint.address)
    with suppress(UnknownModel):
        target = BUILT_IN.resolve(f"{host}/{endpoint.model}" if host else model)
        return target if target.facts else None
    return None


def _tell(*lines: str) -> None:
    output.say(map(printable, lines), sys.stderr)
