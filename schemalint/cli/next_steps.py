"""What to do after a check."""

import shlex
from collections import Counter

from schemalint.checks.malformed import NotChecked
from schemalint.cli.inputs import Inputs
from schemalint.findings import RANK, Finding
from schemalint.reports.run import Run


def next_steps(run: Run, inputs: Inputs) -> list[str]:
    """One for the largest of the gravest causes, and one for most of what was not checked."""
    faults = [finding for finding in run.findings if finding.severity != "note" and finding.rule != NotChecked.name]
    sizes = Counter((finding.rule, finding.keyword) for finding in faults)
    worst = max(
        faults, key=lambda finding: (RANK[finding.severity], sizes[finding.rule, finding.keyword]), default=None
    )
    reported = {finding.file for finding in run.findings if finding.rule == NotChecked.name}
    ways = Counter(each.how_to_check for each in run.unchecked if each.file in reported)
    commands = [way for way, _ in ways.most_common() if way.startswith("schemalint ")]
    return ([_step_for(worst, run, inputs)] if worst else []) + commands[:1]


def _step_for(finding: Finding, run: Run, inputs: Inputs) -> str:
    source = run.sources.get(finding.server or finding.file or "")
    model = next(iter(run.targets[finding.target]), finding.target)
    if source is None or finding.outcome == "malformed" or (finding.tool is None and not finding.pointer):
        return f"schemalint explain {finding.rule}"
    if source.name.startswith("mcp:") or source.is_server:
        return f"schemalint proxy -m {shlex.quote(model)} -- COMMAND, in place of the server's own command"
    if source.is_code or not source.text:
        return "client = schemalint.wrap(client), in the code that sends these tools"
    needs_reshaping = (
        finding.outcome == "rejected" and inputs.config.catalog.resolve(finding.target.split("+")).is_strict
    )
    options = ["--strict"] * bool(inputs.strict) + ["--reshape"] * needs_reshaping
    return shlex.join(
        ["schemalint", "transform", "-" if source.name == "<stdin>" else source.name, "-m", model, *options]
    )
