"""Findings for a terminal."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from schemalint.checks.malformed import NotChecked
from schemalint.findings import RANK, Finding
from schemalint.reports.run import Group, Run, Unchecked, counted, grouped, printable, tools_and_outputs
from schemalint.sources.base import Source

Paint = Callable[[str, str], str]
"""Gives text a role: a severity, `fine`, `strong` or `faint`."""


_IN_FULL = 3
"""A cause with more findings than this is printed once."""
_NO_FACTS = "only what is malformed was looked for, since this host's rules are unknown"
_PLACES, _FILES = 3, 30


def render(
    run: Run, shows_notes: bool, shows_all: bool, next_steps: list[str], width: int, paint: Paint
) -> Iterator[str]:
    causes: dict[object, list[Group]] = {}
    for group in grouped(run.findings, shows_notes):
        if group.finding.rule != NotChecked.name or group.finding.severity == "note" or shows_all:
            causes.setdefault((*group.finding[:2], group.finding.keyword, *group.targets), []).append(group)
    for groups in sorted(causes.values(), key=lambda each: (-RANK[each[0].finding.severity], -_tools_in(each))):
        is_brief = len(groups) > _IN_FULL and not shows_all
        for group in groups[:1] if is_brief else groups:
            yield from _in_full(group, run, width, paint)
            yield from _further_places(groups, paint) if is_brief else ()
            yield ""
    yield from _unchecked(run, paint) if not shows_all else ()
    yield from _verdicts(run, shows_notes, shows_all, width, paint)
    yield from (f"Next: {printable(step)}" for step in next_steps)


def _tools_in(groups: list[Group]) -> int:
    return len({(finding.file, finding.tool) for finding, _ in groups})


def _in_full(group: Group, run: Run, width: int, paint: Paint) -> Iterator[str]:
    finding, targets = group
    repeats = run.repeats.get((finding.file, finding.tool))
    subject = [printable(finding.tool or ""), f"({repeats} times)" if repeats else "", printable(finding.pointer)]
    heading = paint(f"{finding.severity}[{finding.rule}]", finding.severity)
    yield f"{heading} {paint(' '.join(filter(None, subject)), 'strong')}"
    yield from wrapped(printable(" ".join(filter(None, [finding.message, finding.remedy]))), width, "  ")
    yield f"  {paint('-->', 'faint')} {place_of(finding)}  {paint(', '.join(targets), 'faint')}"
    if finding.line and (source := run.source_of(finding)):
        yield from _excerpt(source, finding, width, paint)


def _further_places(groups: list[Group], paint: Paint) -> Iterator[str]:
    """Of other tools, where there are enough."""
    others = [finding for finding, _ in groups[1:]]
    by_tool = {(finding.file, finding.tool): finding for finding in others if finding.tool != groups[0].finding.tool}
    yield paint(f"  {counted(len(groups), 'place')} in {counted(_tools_in(groups), 'tool')}, also at:", "strong")
    for finding in list(by_tool.values())[:_PLACES] if len(by_tool) >= _PLACES else others[:_PLACES]:
        yield f"    {place_of(finding)}  {printable(' '.join(filter(None, [finding.tool, finding.pointer])))}"


def _unchecked(run: Run, paint: Paint) -> Iterator[str]:
    """By the way to check them, and then by file. What is ignored or in the baseline is only counted."""
    severities = {f.file: f.severity for f in run.findings if f.rule == NotChecked.name and f.severity != "note"}
    ways: dict[str, dict[str, list[Unchecked]]] = {}
    for each in run.unchecked:
        if each.file in severities:
            ways.setdefault(each.how_to_check, {}).setdefault(each.file, []).append(each)
    for way, files in sorted(ways.items(), key=lambda each: -sum(map(len, each[1].values()))):
        severity, count = severities[next(iter(files))], sum(map(len, files.values()))
        yield f"{paint(f'{severity}[{NotChecked.name}]', severity)} {counted(count, 'tool')} made at run time"
        for file, tools in list(files.items())[:_FILES]:
            names = [tool.name or "(computed name)" for tool in tools[:_PLACES]] + ["..."] * (len(tools) > _PLACES)
            several = f"{len(tools)} tools: " if tools[1:] else ""
            place = _place(file, tools[0].cell, tools[0].line)
            yield f"  {place}  {several}{printable(', '.join(dict.fromkeys(names)))}"
        yield from [f"  and {counted(len(files) - _FILES, 'more file')}"] * (len(files) > _FILES)
        yield from (f"  To check: {printable(way)}", "")


def place_of(finding: Finding) -> str:
    return _place(finding.file or "", finding.cell, finding.line, finding.column)


def _place(file: str, cell: int | None, *position: int | None) -> str:
    steps = filter(None, [cell and f"cell {cell}", *position])
    return ":".join([printable(file).replace("::", ":\\:"), *map(str, steps)])


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    lines, room = [], max(width - len(indent), 20)
    while len(text) > room and (cut := text.rfind(" ", 1, room + 1)) > 0:
        lines.append(text[:cut])
        text = text[cut + 1 :]
    # A line that starts with :: is a command to GitHub's runner.
    return [indent + ("\\" + line if line.lstrip().startswith("::") else line) for line in (*lines, text)]


def _excerpt(source: Source, finding: Finding, width: int, paint: Paint) -> Iterator[str]:
    line, column = source.line_in_text(finding), (finding.column or 1) - 1
    number = f"{finding.line:>4}"
    room = max(width - len(number) - 4, 20)
    start = max(column - room // 3, 0)
    before = printable(source.excerpt(line, start, column).replace("\t", " ").lstrip())
    rest = printable(source.excerpt(line, column, column + room).replace("\t", " "))[: room - len(before)]
    key = rest.partition(":")[0] if rest[:1] in "\"'" or not source.is_code else re.split(r"\W", rest)[0]
    yield f"{paint(f'{number} |', 'faint')} {before}{rest}"
    marks = "^" * (len(key) if 0 < len(key) < len(rest) and key[0] not in "{[" else 1)
    yield f"{paint(' ' * len(number) + ' |', 'faint')} {' ' * _cells(before)}{paint(marks, finding.severity)}"


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def _verdicts(run: Run, shows_notes: bool, shows_all: bool, width: int, paint: Paint) -> Iterator[str]:
    tallies = [
        (run.skipped_files, "file", "without tools skipped"),
        (run.skipped_tests, "test file", "skipped"),
        (len(run.unreadable), "file", "could not be checked"),
        (run.ignored, "finding", "ignored"),
        (run.in_baseline, "finding", "in the baseline"),
    ]
    asides = [f"{counted(number, noun)} {what}" for number, noun, what in tallies if number]
    if not shows_notes and any(finding.severity == "note" for finding in run.findings):
        asides.append("--notes lists the notes")
    if not shows_all and any(
        count > _IN_FULL
        for count in Counter((f[:3], f.keyword) for f in run.findings if shows_notes or f.severity != "note").values()
    ):
        asides.append("--all lists every place")
    tools, outputs = run.tools - run.partly_read[0], run.outputs - run.partly_read[1]
    gaps = [f"{counted(len(run.unchecked), 'tool')} not checked"] * bool(run.unchecked)
    gaps += [f"{counted(len(run.unreadable), 'file')} not read"] * bool(run.unreadable)
    scope = f"Checked {tools_and_outputs(tools, outputs)} in {counted(len(run.sources), 'file')}"
    scope += f" for {' and '.join(run.reasons)}" if run.reasons else ""
    yield from wrapped("; ".join([scope, *gaps[: bool(run.unchecked)], *asides]) + ".", width)
    counts: Counter[tuple[str, str]] = Counter(
        (f.target, f.severity) for f in run.findings if f.rule != NotChecked.name or f.severity == "error"
    )
    failing = Counter(key[0] for key in {(f.target, f.file, f.tool) for f in run.findings if f.severity == "error"})
    for target, models in run.targets.items():
        found = [severity for severity in reversed(RANK) if counts[target, severity]]
        parts = [counted(counts[target, severity], severity) for severity in found]
        if failing[target]:
            parts[0] += f" in {counted(failing[target], 'tool')}"
        is_fine = found in ([], ["note"])
        names = [printable(model) for model in models if model != target]
        label = f"{target} ({', '.join(names)})" if names else target
        lead = [f"no fault in {tools_and_outputs(tools, outputs)}" if tools + outputs else "nothing checked"] * is_fine
        limits = gaps + [_NO_FACTS] * (target in run.without_facts)
        lead = lead if limits else ["fine"] * is_fine
        verdict = paint(", ".join(lead + parts), found[0] if not is_fine else "warning" if limits else "fine")
        yield f"{paint(label, 'strong')}: {'; '.join([verdict, *limits])}"
