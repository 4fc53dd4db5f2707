"""The results of `verify`, as text and as versioned JSON."""

from collections.abc import Iterator

from schemalint.reports.run import counted, printable
from schemalint.schema.values import Object, to_text
from schemalint.verifying import Verification


def as_json(verification: Verification) -> Object:
    entry: Object = {
        "target": verification.target,
        "status": verification.status,
        "tried": verification.tried,
        "rejected": verification.is_rejected,
        "broken_laws": verification.broken_laws,
    }
    for key, example in (("as_sent", verification.as_sent), ("transformed", verification.transformed)):
        entry[key] = example.arguments if example else None
        entry[f"{key}_fault"] = example.fault if example else None
        entry[f"{key}_cause"] = example.cause.as_json() if example and example.cause else None
    return entry


def lines_of(verification: Verification) -> Iterator[str]:
    """What was found, one statement a line, with the detail of each indented."""
    for label, example in (("As sent", verification.as_sent), ("After transform", verification.transformed)):
        if example:
            yield printable(f"{label}, the model may send {to_text(example.arguments)}")
            yield printable(f"  refused: {example.fault}")
            if example.cause:
                yield printable(f"  cause: {example.cause.rule} at {example.cause.pointer or 'the root'}")
        elif label == "As sent" and verification.is_rejected:
            yield "As sent, the request is rejected."
        elif verification.tried:
            yield f"{label}, no counterexample was found."
    yield from map(printable, verification.broken_laws)
    if not verification.tried:
        yield "Not verified: no valid call could be generated."
    elif not verification.broken_laws:
        yield f"Reachable and Guarded held on {counted(verification.tried, 'generated call')}."
