"""Which of a target's facts hold for an output schema."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from schemalint.apis.outputs import Output
from schemalint.checks.rule import FactKeys, Rule
from schemalint.findings import Fault, Finding
from schemalint.targets.catalog import BUILT_IN
from schemalint.targets.facts import Fact
from schemalint.targets.target import Target


class OutputRules(Rule):
    """The target's rules on a tool's parameters hold for output schemas too."""

    name = "output-rules"
    runs = "schema"
    fact_keys = FactKeys(optional="root passed_whole")


class UnknownOutput(Rule):
    """Nothing is known of what the target does with an output schema.

    The schema is only checked for being well formed, and `prepare` sends it as it is.
    `restore_output` still validates the answer.
    """

    name = "unknown-output"
    runs = "request"

    @classmethod
    def faults(cls, output: Output, variant: Target) -> Iterable[Fault]:
        for member in variant.members or [variant]:
            if not member.all(OutputRules.name):
                message = f"Nothing is known of how {member.name} treats an output schema, so only its form is checked."
                yield Fault(cls.name, "warning", "ignored", None, message, output.schema_path)


@lru_cache(maxsize=256)
def rules_for(target: Target, is_result: bool) -> Target:
    """A tool's result is read by an MCP client, whichever the model."""
    members = [rules_for(member, is_result) for member in target.members]
    own = () if members else _holding(BUILT_IN.resolve("mcp") if is_result else target)
    facts = [*own, *dict.fromkeys(fact for member in members for fact in member.facts)]
    settings = target.settings | {"members": members, "outputs": True}
    settings["protobuf"] = target.is_protobuf and not is_result
    return Target(target.name, facts, settings, target.variant)


def _holding(target: Target) -> Iterator[Fact]:
    statements = target.all(OutputRules.name)
    yield from statements
    if not statements or statements[0].get("passed_whole"):
        return
    root = statements[0].get("root", "object")
    for fact in target.facts:
        is_about_root = fact.check == "root-type" or fact.get("at") == ["root"]
        if fact not in statements and (root == "object" or not is_about_root):
            yield fact
        elif fact.check == "root-type" and root == "doubtful":
            yield fact.doubted(statements[0])


def what_matters(findings: list[Finding], output: Output) -> list[Finding]:
    """Without what the vendor's SDK sees to when it is given a class."""
    mended = output.api.sdk_mends if output.is_for_sdk else ()
    return [finding for finding in findings if finding.rule not in mended]
