"""Findings as GitHub Actions annotations."""

from __future__ import annotations

from collections.abc import Iterator

from schemalint.reports.run import Run, grouped, printable

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def render(run: Run, shows_notes: bool) -> Iterator[str]:
    for error in run.unreadable:
        yield _command("error", error.cause, file=error.name, line=error.line, col=error.column, title="schemalint")
    for finding, targets in grouped(f for f in run.findings if shows_notes or f.severity != "note"):
        subject = " ".join(filter(None, [finding.tool, finding.pointer]))
        message = f"{subject + ': ' if subject else ''}{finding.message} ({', '.join(targets)})"
        title = f"schemalint {finding.rule}"
        yield _command(
            _LEVELS[finding.severity],
            message,
            file=finding.file,
            line=finding.line,
            col=finding.column,
            title=title,
        )


def _command(level: str, message: str, **properties: object) -> str:
    def escaped(text: str) -> str:
        return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    given = [f"{k}={escaped(str(v)).replace(':', '%3A').replace(',', '%2C')}" for k, v in properties.items() if v]
    return f"::{level} {','.join(given)}::{escaped(message)}"
