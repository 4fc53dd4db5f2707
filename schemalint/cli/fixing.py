"""`check --fix` and `check --diff`."""

import os
import sys

from schemalint.apis.base import Tool
from schemalint.apis.discovery import schema_set, search
from schemalint.cli import output
from schemalint.cli.inputs import Found, Inputs
from schemalint.engine import safe_fixes
from schemalint.findings import Finding, Path
from schemalint.reports.run import counted, printable
from schemalint.schema.document import parse
from schemalint.schema.pointers import reach, to_pointer
from schemalint.schema.values import Json, identity, show
from schemalint.sources import files
from schemalint.sources.base import Unreadable
from schemalint.sources.json_edits import edited
from schemalint.sources.json_text import JsonSource
from schemalint.targets.target import Target


def _fixable(source: list[Found], inputs: Inputs) -> list[tuple[Found, Tool, list[Target]]]:
    return [
        (found, tool, [found.variant(tool, target) for target in targets])
        for found in source
        if (targets := inputs.targets_for(found.tools))
        for tool in found.tools.tools
        if isinstance(tool.schema, dict)
    ]


def can_edit(source: list[Found]) -> bool:
    return isinstance(source[0].source, JsonSource) and os.path.isfile(source[0].source.name)


def fix(source: list[Found], inputs: Inputs, writes: bool) -> tuple[list[Found], bool]:
    """The source as it is afterwards, and whether there was anything to fix."""
    before = source[0].source
    assert isinstance(before, JsonSource)
    replacements: list[tuple[int, Path, Json]] = []
    for found, tool, targets in _fixable(source, inputs):

        def is_wanted(finding: Finding, tool: Tool = tool) -> bool:
            return inputs.config.applied_to(finding._replace(tool=tool.label, file=before.name)) is not None

        if (fixed := safe_fixes.fixed(tool.schema, targets, is_wanted)) is not tool.schema:
            replacements.append((found.document, tool.schema_path, fixed))
    if not replacements:
        return source, False
    after = JsonSource(before.name, edited(before, replacements))
    if any(identity(reach(after.documents[index], path)[1]) != identity(new) for index, path, new in replacements):
        raise Unreadable(before.name, "the fixes could not be written into its text; it is unchanged")
    if not writes:
        output.show_diff(before.name, before.text, after.text)
        return source, True
    files.write_atomically(before.name, files.encoded_like(files.read_bytes(before.name), after.text))
    output.say([f"Fixed {counted(len(replacements), 'tool')} in {printable(before.name)}."], sys.stderr)
    documents = {found.document: after.documents[found.document] for found in source}
    return [Found(after, i, each) for i, doc in documents.items() for each in search(doc) or [schema_set(doc)]], True


def with_replacements(findings: list[Finding], source: list[Found], inputs: Inputs) -> list[Finding]:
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
            remedy=advice.get((finding.tool, finding.rule, finding.pointer.removesuffix(f"/{finding.keyword}")))
        )
        for finding in findings
    ]
