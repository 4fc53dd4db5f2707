"""Everything that schemalint raises."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from schemalint.findings import Finding


class SchemalintError(Exception):
    """The base of every error that schemalint raises."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Under `wrap`, an error may also be of an SDK's class, in a mix that cannot be imported."""
        kind = next(each for each in type(self).__mro__ if len(each.__bases__) == 1)
        return kind, self.args, vars(self)


class UnknownModel(SchemalintError):
    """No target has this name, or the model's host is needed to choose one."""


class ConflictingTargets(SchemalintError):
    """No schema can satisfy all the models at once."""


class InvalidTarget(SchemalintError):
    """A target file cannot be read."""


class InvalidInput(SchemalintError):
    """A request, file, option or configuration cannot be used as given."""


class LimitExceeded(SchemalintError):
    """The input is past a documented limit of size or nesting."""


class InvalidSchema(SchemalintError):
    """A schema or tool has faults with no evident repair; `findings` lists them."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)

    @classmethod
    def of(cls, findings: Sequence[Finding]) -> Self:
        return cls("\n".join(map(str, findings)), findings)


class InvalidArguments(SchemalintError):
    """A call breaks the tool's schema. The text is fit to send back as the tool's result."""

    def __init__(self, faults: Sequence[str], name: str | None = None, id: str | None = None) -> None:
        super().__init__(faults, name, id)
        self.faults = list(faults)
        self.name = name
        self.id = id

    def __str__(self) -> str:
        heading = f"Invalid call to {self.name}:" if self.name else "Invalid arguments:"
        return "\n".join([heading, *(f"- {fault}" for fault in self.faults), "Correct this and call again."])


class InvalidOutput(InvalidArguments):
    """An answer cannot be used. `reason` says whether it is invalid, a refusal or cut off."""

    def __init__(self, faults: Sequence[str], reason: Literal["invalid", "refusal", "cut-off"] = "invalid") -> None:
        super().__init__(faults)
        self.args = (faults, reason)
        self.reason = reason

    def __str__(self) -> str:
        if self.reason == "invalid":
            return "\n".join(
                ["Invalid answer:", *(f"- {fault}" for fault in self.faults), "Correct this and answer again."]
            )
        heading = "The model refused to answer" if self.reason == "refusal" else "The answer was cut off"
        return ": ".join(filter(None, [heading, *self.faults]))


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the choices nearest to `word`, with a leading space; or nothing."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:200], list(choices), n=3, cutoff=0.55)
    return f" Did you mean {' or '.join(nearest)}?" if nearest else ""
