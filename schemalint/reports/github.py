"""Findings as GitHub Actions annotations."""

from collections.abc import Iterator

from schemalint.reports.run import Run, annotation, grouped, printable

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def render(run: Run, shows_notes: bool) -> Iterator[str]:
    for error in run.unreadable:
        yield _command("error", error.cause, file=error.name, line=error.line, col=error.column, title="schemalint")
    for finding, targets in grouped(run.findings, shows_notes):
        line, column = run.position_in_file(finding)
        yield _command(
            _LEVELS[finding.severity],
            annotation(finding, targets),
            file=finding.file,
            line=line,
            col=column,
            title=f"schemalint {finding.rule}",
        )


def _command(level: str, message: str, **properties: object) -> str:
    def escaped(text: str) -> str:
        return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    given = [f"{k}={escaped(str(v)).replace(':', '%3A').replace(',', '%2C')}" for k, v in properties.items() if v]
    return f"::{level} {','.join(given)}::{escaped(message)}"
