"""`schemalint check`."""

import sys
from typing import Any

import click

from schemalint.apis.formats import ENVELOPES
from schemalint.cli import output
from schemalint.cli.findings import check_source
from schemalint.cli.inputs import Inputs
from schemalint.cli.options import input_options
from schemalint.errors import InvalidInput, LimitExceeded, UnknownModel
from schemalint.findings import RANK
from schemalint.reports.run import Run, counted
from schemalint.sources.base import Unreadable


@click.command()
@input_options
@click.option("--format", "style", type=click.Choice(["text", "json", "sarif", "github"]), default="text")
@click.option("--fail-on", type=click.Choice(["error", "warning", "note"]), help="[default: error]")
@click.option("--notes", is_flag=True, help="List the notes too, instead of only counting them.")
@click.option("--endpoint", type=click.Choice(ENVELOPES), help="The endpoint that the tools are sent to.")
@click.option("--discover", is_flag=True, help="Skip named files that hold no tool, as in a folder.")
@click.option("--fix", is_flag=True, help="Apply the rewrites that lose nothing to JSON files, in place.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and exit 1 if anything.")
@click.option("--baseline", metavar="FILE", help="Report only the findings that this file does not list.")
@click.option("--update-baseline", is_flag=True, help="Write the present findings to the baseline.")
def check(
    style: str,
    fail_on: str | None,
    notes: bool,
    endpoint: str | None,
    fix: bool,
    diff: bool,
    baseline: str | None,
    update_baseline: bool,
    **given: Any,
) -> None:
    """Say what each model would reject, drop or misread.

    PATH is a file, a folder, or - for standard input.
    """
    inputs, run = Inputs(**given), Run()
    fail_on = fail_on or inputs.config.fail_on
    notes = notes or fail_on == "note"
    if diff and style != "text":
        raise InvalidInput("--diff prints a diff, so it cannot be combined with --format.")
    has_fixes = _check_all(inputs, run, endpoint, notes or style == "json", fix or diff, writes=not diff)
    run.unreadable, run.skipped_files = inputs.unreadable, inputs.skipped
    if baseline or inputs.config.baseline or update_baseline:
        _apply_baseline(baseline or inputs.config.baseline, update_baseline, inputs, run)
    if run.sources or style != "text" or given["discover"]:
        _print(run, style, notes, inputs, sys.stderr if diff else sys.stdout)
    if inputs.servers:
        output.say(inputs.servers.advice(run), sys.stdout if style == "text" and not diff else sys.stderr)
    inputs.finish(len(run.sources))
    sys.exit(int((diff and has_fixes) or any(RANK[f.severity] >= RANK[fail_on] for f in run.findings)))


def _check_all(inputs: Inputs, run: Run, endpoint: str | None, locates_notes: bool, fixes: bool, writes: bool) -> bool:
    has_fixes = False
    for source in inputs.each_source():
        if not fixes:
            check_source(source, inputs, run, endpoint, locates_notes)
            continue
        from schemalint.cli import fixing

        try:
            start, can_edit = len(run.findings), fixing.can_edit(source)
            if can_edit:
                source, is_fixed = fixing.fix(source, inputs, writes)
                has_fixes |= is_fixed
            check_source(source, inputs, run, endpoint, locates_notes)
            if not can_edit and run.findings[start:]:
                run.findings[start:] = fixing.with_replacements(run.findings[start:], source, inputs)
        except (Unreadable, UnknownModel, LimitExceeded) as error:
            inputs.unreadable.append(Unreadable(source[0].source.name, getattr(error, "cause", str(error))))
    return has_fixes


def _apply_baseline(path: str | None, updates: bool, inputs: Inputs, run: Run) -> None:
    from schemalint.cli.baseline import Baseline

    if path is None:
        raise InvalidInput("--update-baseline needs --baseline FILE, or `baseline` in the configuration.")
    baseline = Baseline(path, updates, {name: each.former_name for name, each in run.sources.items()})
    if updates:
        checked = {*run.sources, *inputs.names} - {error.name for error in run.unreadable}
        baseline.update(run.findings, checked, run.targets)
        output.say([f"Wrote {counted(len(run.findings), 'finding')} to {path}."], sys.stderr)
    new = baseline.new_among(run.findings)
    run.findings, run.in_baseline = new, len(run.findings) - len(new)


def _print(run: Run, style: str, notes: bool, inputs: Inputs, stream: Any) -> None:
    if style == "json":
        from schemalint.reports import check_json

        output.deliver(output.json_text(check_json.render(run), None if len(run.findings) > 1000 else 2), None, ())
    elif style == "sarif":
        from schemalint.reports import sarif

        output.deliver(output.json_text(sarif.render(run, notes), None if len(run.findings) > 1000 else 2), None, ())
    elif style == "github":
        from schemalint.reports import github

        output.say(github.render(run, notes))
    else:
        from schemalint.reports import check_text

        output.say(
            check_text.render(run, notes, _next_step(run, inputs), output.width(), output.painter(stream)), stream
        )


def _next_step(run: Run, inputs: Inputs) -> str | None:
    worst = max(run.findings, key=lambda finding: RANK[finding.severity], default=None)
    if worst is None or worst.severity == "note":
        return None
    import shlex

    source = run.sources[worst.file or ""]
    if (
        worst.outcome == "malformed"
        or not source.text
        or source.name.endswith(".py")
        or (worst.tool is None and not worst.pointer)
    ):
        return f"schemalint explain {worst.rule}"
    model = next(iter(run.targets[worst.target]), worst.target)
    path = "-" if source.name == "<stdin>" else source.name
    needs_reshaping = worst.outcome == "rejected" and inputs.config.catalog.resolve(worst.target.split("+")).is_strict
    return shlex.join(["schemalint", "transform", path, "-m", model, *(["--reshape"] if needs_reshaping else [])])
