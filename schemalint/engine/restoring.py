"""From what a model sent to a valid call, or to what the model must be told."""

from typing import NamedTuple

from schemalint.codecs.base import Notes
from schemalint.engine.attempt import Attempt
from schemalint.errors import InvalidArguments, LimitExceeded
from schemalint.findings import Path
from schemalint.schema.mending import Repairs, mended
from schemalint.schema.pointers import to_accessor
from schemalint.schema.validation import problems
from schemalint.schema.values import MAX_DEPTH, Json, from_text, is_json, to_plain


class Restored(NamedTuple):
    arguments: Json
    """In the tool's own shape."""
    repairs: list[str]
    faults: list[str]
    is_decoded: bool = True
    """False if the faults are such that `arguments` is not all that the model sent."""

    def accepted(self) -> Json:
        if self.faults:
            raise InvalidArguments(self.faults)
        return self.arguments


def restored(arguments: Json, rewrite: Attempt, takes_object: bool) -> Restored:
    try:
        sent = from_text(arguments.strip() or "{}") if takes_object and type(arguments) is str else to_plain(arguments)
        if not is_json(sent):
            return _unreadable("holds something that is not JSON data, such as NaN or a number too large")
    except ValueError as error:
        return _unreadable(f"not valid JSON: {error}")
    except TypeError:
        return _unreadable("not JSON data")
    except (LimitExceeded, RecursionError):
        return _unreadable(_TOO_DEEP)
    try:
        as_sent = _judged(sent, rewrite, takes_object, mends=False)
        return (
            _judged(sent, rewrite, takes_object, mends=True) if as_sent.faults and rewrite.options.repair else as_sent
        )
    except (LimitExceeded, RecursionError):
        return _unreadable(_TOO_DEEP)
    except TimeoutError:
        return _unreadable("a string takes too long to match its pattern; send a simpler one")


_TOO_DEEP = f"nested too deeply; the limit is {MAX_DEPTH} levels"


def _unreadable(reason: str) -> Restored:
    return Restored(None, [], told([((), reason)]), is_decoded=False)


def _judged(sent: Json, rewrite: Attempt, takes_object: bool, mends: bool) -> Restored:
    document, codec = rewrite.document, rewrite.codec
    repairs: Repairs = []
    if mends and takes_object and sent is None:
        sent, repairs = {}, [((), "read null as {}")]
    elif mends and (codec or not isinstance(sent, dict)):
        # A slip can hide a reshaped value from its codec, so these are first mended in the model's terms.
        sent, repairs = mended(sent, rewrite.sent_document)
    if takes_object and not isinstance(sent, dict):
        return _unreadable("must be a JSON object")
    notes = Notes()
    value = codec.decode(sent, (), notes) if codec else sent
    if mends:
        value, further = mended(value, document)
        repairs += [(codec.locate(value, path) if codec else path, text) for path, text in further]
    faults = list(notes.mistakes)
    for path, spelling in notes.respellings:
        if rewrite.options.repair:
            repairs.append((path, f"read as {spelling}"))
        else:
            faults.append((path, f"expected {spelling}"))
    for problem in problems(value, document.root, document.definitions, rewrite.options.formats):
        path = codec.locate(value, problem.path) if codec else problem.path
        if not any(path[: len(known)] == known or known[: len(path)] == path for known, _ in notes.mistakes):
            faults.append((path, problem.message))
    return Restored(value, told(repairs), told(faults), not notes.mistakes)


def told(remarks: list[tuple[Path, str]]) -> list[str]:
    return [f"{to_accessor(path) or 'arguments'}: {text}" for path, text in remarks] if remarks else []
