"""`check --fix` and `check --diff`."""

import os
import sys

from schemalint.apis.base import Tool
from schemalint.cli import output
from schemalint.cli.baseline import Baseline
from schemalint.cli.findings import check_source
from schemalint.cli.found import Found
from schemalint.cli.inputs import Inputs
from schemalint.engine import safe_fixes
from schemalint.errors import LimitExceeded, UnknownModel
from schemalint.findings import Finding, Path
from schemalint.reports.run import Run, counted, printable
from schemalint.schema.document import parse
from schemalint.schema.pointers import reach, to_pointer
from schemalint.schema.values import Json, identity, show
from schemalint.sources import files
from schemalint.sources.base import Unreadable
from schemalint.sources.inbound import InboundReferences
from schemalint.sources.json_edits import edited
from schemalint.sources.json_text import JsonSource
from schemalint.sources.sifting import sets_in
from schemalint.targets.target import Target


class Fixer:
    def __init__(self, inputs: Inputs, run: Run, endpoint: str | None, baseline: Baseline | None, writes: bool) -> None:
        self._inputs = inputs
        self._run = run
        self._endpoint = endpoint
        self._baseline = baseline
        self._writes = writes
        self._inbound = InboundReferences()

    def fix_and_check(self, locates_notes: bool) -> bool:
        """Returns whether there was anything to fix."""
        has_fixes, findings = False, self._run.findings
        for source in self._inputs.each_source():
            origin, start = source[0].source, len(findings)
            can_edit = isinstance(origin, JsonSource) and os.path.isfile(origin.name)
            try:
                if isinstance(origin, JsonSource) and can_edit and (after := self._fixed(origin, source)):
                    source, has_fixes = self._applied(origin, after, source), True
                check_source(source, self._inputs, self._run, self._endpoint, locates_notes)
                if not can_edit and findings[start:]:
                    findings[start:] = _with_replacements(findings[start:], source, self._inputs)
            except (Unreadable, UnknownModel, LimitExceeded) as error:
                self._inputs.unreadable.append(Unreadable(origin.name, getattr(error, "cause", str(error))))
        return has_fixes

    def _fixed(self, before: JsonSource, source: list[Found]) -> tuple[JsonSource, int] | None:
        """The source as it is afterwards, and how many tools have changed."""
        replacements: list[tuple[int, Path, Json]] = []
        for found, tool, targets in _fixable(source, self._inputs):
            if (fixed := self._fixed_schema(before, found.document, tool, targets)) is not tool.schema:
                replacements.append((found.document, tool.schema_path, fixed))
        if not replacements:
            return None
        after = JsonSource(before.name, edited(before, replacements))
        if any(identity(reach(after.documents[index], path)[1]) != identity(new) for index, path, new in replacements):
            raise Unreadable(before.name, "the fixes could not be written into its text; it is unchanged")
        return after, len(replacements)

    def _fixed_schema(self, source: JsonSource, document: int, tool: Tool, targets: list[Target]) -> Json:
        def is_wanted(finding: Finding) -> bool:
            return self._inputs.config.applied_to(finding._replace(tool=tool.label, file=source.name)) is not None

        def used_from_outside() -> list[Path]:
            return self._inbound.into(source.name, source.documents[document], tool.schema_path)

        def must_stay(definition: Path) -> bool:
            is_used = any(path[: len(definition)] == definition for path in used_from_outside())
            return is_used or source.has_comment(document, tool.schema_path + definition)

        fixed = safe_fixes.fixed(tool.schema, targets, is_wanted, must_stay)
        breaks_a_reference = fixed is not tool.schema and any(reach(fixed, at)[0] != at for at in used_from_outside())
        return tool.schema if breaks_a_reference else fixed

    def _applied(self, before: JsonSource, fixed: tuple[JsonSource, int], source: list[Found]) -> list[Found]:
        """The tools to check: as they are afterwards, unless the fixes are only shown."""
        after, count = fixed
        if not self._writes:
            output.show_diff(before.name, before.text, after.text)
            return source
        documents = {found.document for found in source}
        fixed_sets = [Found(after, *each) for each in sets_in(after, takes_schemas=True) if each[0] in documents]
        files.write_atomically(before.name, files.encoded_like(files.read_bytes(before.name), after.text))
        output.say([f"Fixed {counted(count, 'tool')} in {printable(before.name)}."], sys.stderr)
        if self._baseline and self._baseline.follow(self._findings(source), self._findings(fixed_sets)):
            output.say([f"Updated {printable(self._baseline.path)} for the findings that have moved."], sys.stderr)
        return fixed_sets

    def _findings(self, source: list[Found]) -> list[Finding]:
        check_source(source, self._inputs, run := Run(), self._endpoint, locates_notes=False)
        return run.findings


def _fixable(source: list[Found], inputs: Inputs) -> list[tuple[Found, Tool, list[Target]]]:
    return [
        (found, tool, [found.variant(tool, target, inputs.strict) for target in targets])
        for found in source
        if (targets := inputs.targets_for(found.tools))
        for tool in found.tools.tools
        if isinstance(tool.schema, dict)
    ]


def _with_replacements(findings: list[Finding], source: list[Found], inputs: Inputs) -> list[Finding]:
    """For a source that cannot be edited, each finding that has a safe fix says what to write."""
    advice: dict[tuple[str | None, str, str], str] = {}
    for _, tool, targets in _fixable(source, inputs):
        for path, (rule, new, _) in safe_fixes.replacements(parse(tool.schema), targets).items():
            old = reach(tool.schema, path)[1]
            gone = [f"`{keyword}`" for keyword in old if keyword not in new or new[keyword] != old[keyword]]
            written = show({keyword: value for keyword, value in new.items() if old.get(keyword, old) != value}, 400)
            text = f"Replace {' and '.join(gone)} with: {written}" if gone else f"Add: {written}"
            advice[tool.label, rule, to_pointer(path)] = text
    return [
        finding._replace(
            remedy=finding.remedy
            or advice.get((finding.tool, finding.rule, finding.pointer.removesuffix(f"/{finding.keyword}")))
        )
        for finding in findings
    ]
