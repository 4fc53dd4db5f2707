"""What every rule declares."""

from functools import lru_cache
from typing import ClassVar, Literal, NamedTuple

from schemalint.findings import Fault, Path, Severity
from schemalint.targets.facts import Fact
from schemalint.targets.target import Target

Stage = Literal["file", "parse", "written", "node", "late", "rewrite", "schema", "tool", "request"]
WHEN: dict[Stage, str] = {
    "file": "when a file is read",
    "parse": "when a schema is parsed",
    "written": "on each node as it is written",
    "node": "on each node",
    "late": "on each node, after its subschemas",
    "rewrite": "only in a rewrite",
    "schema": "on a whole schema",
    "tool": "on each tool",
    "request": "on a request or a list of tools",
}
_CONSEQUENCES = {
    "rejected": "The request is rejected.",
    "dropped": "It is dropped before the model sees it.",
    "ignored": "It is accepted but not enforced.",
}


class FactKeys(NamedTuple):
    """The keys that a rule reads in its facts, separated by spaces."""

    required: str = ""
    optional: str = ""


class Rule:
    """The docstring of a subclass is the rule's documentation."""

    name: ClassVar[str]
    runs: ClassVar[Stage]
    fact_keys: ClassVar[FactKeys | None] = None
    """None if no fact can name this rule as its `check`."""
    is_universal: ClassVar[bool] = False
    """Whether it reports even for a target that has no fact about it."""
    has_safe_fix: ClassVar[bool] = False
    """Whether `--fix` may write its rewrite back, wherever that loses nothing."""

    @classmethod
    def documentation(cls) -> str:
        return "\n".join(line.strip() for line in (cls.__doc__ or "").splitlines()).strip()

    @classmethod
    def summary(cls) -> str:
        return " ".join(cls.documentation().partition("\n\n")[0].split())

    @classmethod
    def concerns(cls, target: Target) -> bool:
        """Whether the check can find anything for a target. Most cannot, and need not run."""
        return cls.is_universal or bool(target.all(cls.name))

    @classmethod
    def malformed(cls, keyword: str | None, message: str, steps: Path) -> Fault:
        return Fault(cls.name, "error", "malformed", keyword, message, steps)

    @classmethod
    def rewritten(cls, keyword: str | None, message: str, steps: Path = ()) -> Fault:
        return Fault(cls.name, "warning", "rewritten", keyword, message, steps)

    @classmethod
    def by(
        cls,
        fact: Fact,
        keyword: str | None,
        problem: str,
        steps: Path,
        harm: Severity = "warning",
        is_told: bool = False,
    ) -> Fault:
        """`harm` is the severity where the request goes through. `is_told` if `problem` names the outcome."""
        severity, ending = _verdict(fact, harm, is_told)
        return Fault(cls.name, severity, fact.outcome, keyword, problem + ending, steps, fact.source)


@lru_cache(maxsize=1024)
def _verdict(fact: Fact, harm: Severity, is_told: bool) -> tuple[Severity, str]:
    if fact.outcome == "malformed" and not fact.is_weak:
        return "error", " That breaks the provider's rules, and what it does then is not published."
    is_rejected = fact.outcome == "rejected"
    severity: Severity = "error" if is_rejected else harm
    ending = _CONSEQUENCES.get(fact.outcome, "") if is_rejected or not is_told else ""
    if fact.is_weak and fact.source:
        doubt = "The evidence conflicts." if fact.get("conflict") else "The evidence is weak."
        ending = f"{'The request may be rejected.' if is_rejected else ending} {doubt}".lstrip()
    return "warning" if fact.is_weak and severity == "error" else severity, f" {ending}" if ending else ""
