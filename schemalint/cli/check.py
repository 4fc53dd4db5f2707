"""`schemalint check`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from schemalint.apis.formats import ENVELOPES
from schemalint.cli import output
from schemalint.cli.findings import check_source, report_spots
from schemalint.cli.inputs import Inputs
from schemalint.cli.options import checking_options, input_options
from schemalint.errors import InvalidInput
from schemalint.findings import RANK
from schemalint.reports.run import Run, counted

if TYPE_CHECKING:
    from schemalint.cli.baseline import Baseline


@click.command()
@input_options
@checking_options
@click.option("--format", "style", type=click.Choice(["text", "json", "sarif", "github"]), default="text")
@click.option("--fail-on", type=click.Choice(["error", "warning", "note"]), help="[default: error]")
@click.option("--all", "shows_all", is_flag=True, help="List every finding, instead of each cause once.")
@click.option("--notes", is_flag=True, help="List the notes too, instead of only counting them.")
@click.option("--endpoint", type=click.Choice(ENVELOPES), help="The endpoint that the tools are sent to.")
@click.option("--discover", is_flag=True, help="Skip named files that hold no tool, as in a folder.")
@click.option("--fix", is_flag=True, help="Apply the rewrites that lose nothing to JSON files, in place.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and exit 1 if anything.")
@click.option(
    "--baseline", "baseline_path", metavar="FILE", help="Report only the findings that this file does not list."
)
@click.option("--update-baseline", is_flag=True, help="Write the present findings to the baseline.")
def check(
    style: str,
    fail_on: str | None,
    shows_all: bool,
    notes: bool,
    endpoint: str | None,
    fix: bool,
    diff: bool,
    baseline_path: str | None,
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
    baseline = _baseline(baseline_path or inputs.config.baseline, update_baseline)
    locates_notes, has_fixes = notes or style == "json", False
    if fix or diff:
        from schemalint.cli.fixing import Fixer

        has_fixes = Fixer(inputs, run, endpoint, baseline, writes=not diff).fix_and_check(locates_notes)
    else:
        for source in inputs.each_source():
            check_source(source, inputs, run, endpoint, locates_notes)
    report_spots(inputs, run)
    run.excerpted |= {source.name: source for source in inputs.registering}
    run.unreadable, run.skipped_files, run.skipped_tests = inputs.unreadable, inputs.skipped, inputs.skipped_tests
    if baseline:
        _apply(baseline, update_baseline, inputs, run)
    if run.sources or run.unchecked or style != "text" or given["discover"]:
        _print(run, style, notes, shows_all, inputs, sys.stderr if diff else sys.stdout)
    if inputs.servers:
        output.say(inputs.servers.advice(run), sys.stdout if style == "text" and not diff else sys.stderr)
    inputs.finish(len(run.sources))
    sys.exit(int((diff and has_fixes) or any(RANK[f.severity] >= RANK[fail_on] for f in run.findings)))


def _baseline(path: str | None, updates: bool) -> "Baseline | None":
    if path is None:
        if updates:
            raise InvalidInput("--update-baseline needs --baseline FILE, or `baseline` in the configuration.")
        return None
    from schemalint.cli.baseline import Baseline

    return Baseline(path, may_be_new=updates)


def _apply(baseline: "Baseline", updates: bool, inputs: Inputs, run: Run) -> None:
    baseline.former_names = {name: source.former_name for name, source in run.sources.items()}
    if updates:
        checked = {*run.sources, *inputs.names} - {error.name for error in run.unreadable}
        baseline.update(run.findings, checked, run.targets)
        output.say([f"Wrote {counted(len(run.findings), 'finding')} to {baseline.path}."], sys.stderr)
    new = baseline.new_among(run.findings)
    run.findings, run.in_baseline = new, len(run.findings) - len(new)


def _print(run: Run, style: str, notes: bool, shows_all: bool, inputs: Inputs, stream: Any) -> None:
    indent = None if len(run.findings) > 1000 else 2
    if style == "json":
        from schemalint.reports import check_json

        output.deliver(output.json_text(check_json.render(run), indent), None, ())
    elif style == "sarif":
        from schemalint.reports import sarif

        output.deliver(output.json_text(sarif.render(run, notes), indent), None, ())
    elif style == "github":
        from schemalint.reports import github

        output.say(github.render(run, notes))
    else:
        from schemalint.cli.next_steps import next_steps
        from schemalint.reports import check_text

        steps = next_steps(run, inputs)
        output.say(check_text.render(run, notes, shows_all, steps, output.width(), output.painter(stream)), stream)
