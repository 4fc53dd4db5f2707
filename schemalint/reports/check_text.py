"""Findings for a terminal."""

from collections import Counter
from collections.abc import Callable, Iterator

from schemalint.findings import RANK, Finding
from schemalint.reports.run import Run, counted, grouped, printable, tools_and_outputs
from schemalint.sources.base import Source

Paint = Callable[[str, str], str]
"""Gives text a role: a severity, `fine`, `strong` or `faint`."""


def render(run: Run, shows_notes: bool, next_step: str | None, width: int, paint: Paint) -> Iterator[str]:
    for finding, targets in grouped(run.findings, shows_notes):
        repeats = run.repeats.get((finding.file, finding.tool))
        subject = [
            printable(finding.tool or ""),
            f"({repeats} times)" if repeats else "",
            printable(finding.pointer),
        ]
        heading = paint(f"{finding.severity}[{finding.rule}]", finding.severity)
        yield f"{heading} {paint(' '.join(filter(None, subject)), 'strong')}"
        yield from wrapped(printable(" ".join(filter(None, [finding.message, finding.remedy]))), width, "  ")
        yield f"  {paint('-->', 'faint')} {place_of(finding)}  {paint(', '.join(targets), 'faint')}"
        if finding.line and finding.file in run.sources:
            yield from _excerpt(run.sources[finding.file], finding, width, paint)
        yield ""
    yield from _verdicts(run, shows_notes, width, paint)
    if next_step:
        yield f"Next: {printable(next_step)}"


def place_of(finding: Finding) -> str:
    position = f":{finding.line}:{finding.column}" if finding.line else ""
    return printable(finding.file or "").replace("::", ":\\:") + position


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    lines, room = [], max(width - len(indent), 20)
    while len(text) > room and (cut := text.rfind(" ", 1, room + 1)) > 0:
        lines.append(text[:cut])
        text = text[cut + 1 :]
    # A line that starts with :: is a command to GitHub's runner.
    return [indent + ("\\" + line if line.lstrip().startswith("::") else line) for line in (*lines, text)]


def _excerpt(source: Source, finding: Finding, width: int, paint: Paint) -> Iterator[str]:
    line, column = finding.line or 1, (finding.column or 1) - 1
    number = f"{line:>4}"
    room = max(width - len(number) - 4, 20)
    start = max(column - room // 3, 0)
    before = printable(source.excerpt(line, start, column).replace("\t", " ").lstrip())
    rest = printable(source.excerpt(line, column, column + room).replace("\t", " "))[: room - len(before)]
    key = rest.partition(":")[0]
    yield f"{paint(f'{number} |', 'faint')} {before}{rest}"
    marks = "^" * (len(key) if 0 < len(key) < len(rest) and key[0] not in "{[" else 1)
    yield f"{paint(' ' * len(number) + ' |', 'faint')} {' ' * _cells(before)}{paint(marks, finding.severity)}"


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def _verdicts(run: Run, shows_notes: bool, width: int, paint: Paint) -> Iterator[str]:
    tallies = [
        (run.skipped_files, "file", "without tools skipped"),
        (len(run.unreadable), "file", "could not be checked"),
        (run.ignored, "finding", "ignored"),
        (run.in_baseline, "finding", "in the baseline"),
    ]
    asides = [f"{counted(number, noun)} {what}" for number, noun, what in tallies if number]
    if not shows_notes and any(finding.severity == "note" for finding in run.findings):
        asides.append("--notes lists the notes")
    scope = f"Checked {tools_and_outputs(run.tools, run.outputs)} in {counted(len(run.sources), 'file')}"
    scope += f" for {' and '.join(run.reasons)}" if run.reasons else ""
    yield from wrapped("; ".join([scope, *asides]) + ".", width)
    counts: Counter[tuple[str, str]] = Counter((finding.target, finding.severity) for finding in run.findings)
    failing = Counter(key[0] for key in {(f.target, f.file, f.tool) for f in run.findings if f.severity == "error"})
    for target, models in run.targets.items():
        found = [severity for severity in reversed(RANK) if counts[target, severity]]
        parts = [counted(counts[target, severity], severity) for severity in found]
        if failing[target]:
            parts[0] += f" in {counted(failing[target], 'tool')}"
        is_fine = found in ([], ["note"])
        names = [printable(model) for model in models if model != target]
        label = f"{target} ({', '.join(names)})" if names else target
        verdict = paint(", ".join(["fine", *parts] if is_fine else parts), "fine" if is_fine else found[0])
        yield f"{paint(label, 'strong')}: {verdict}"
