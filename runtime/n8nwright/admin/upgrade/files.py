"""Upgrade the workflows in JSON files, in place."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from n8nwright.admin import workflow_files
from n8nwright.admin.backup.model import matches_name_patterns
from n8nwright.admin.backup.sources import parse_json
from n8nwright.admin.upgrade.report import UpgradeReport
from n8nwright.domain.migrations.upgrade import SkippedNode, upgrade_nodes
from n8nwright.domain.sdk.program import read_program
from n8nwright.domain.workflow.findings import raise_on_errors
from n8nwright.domain.workflow.removals import find_removals
from n8nwright.errors import N8nwrightError


def upgrade_files(arguments: Sequence[Path], patterns: Sequence[str]) -> Iterator[UpgradeReport]:
    """Upgrade the workflows that match `patterns` in the files and directories `arguments`, and report each."""
    paths = dict.fromkeys(
        path
        for argument in arguments
        for path in (workflow_files.iter_workflow_files(argument) if argument.is_dir() else [argument])
    )
    if not paths:
        raise N8nwrightError(f"No workflow file is in {', '.join(map(str, arguments))}.")
    match_count, has_failure = 0, False
    for path in paths:
        try:
            is_code = path.suffix.lower() in workflow_files.CODE_SUFFIXES
            reports = (_inspect_code_file if is_code else _upgrade_json_file)(path, patterns)
        except (N8nwrightError, OSError, UnicodeDecodeError) as error:
            has_failure = True
            yield UpgradeReport(str(path), path.name, "failed", details=str(error).splitlines())
        else:
            match_count += len(reports)
            yield from (report for report in reports if report.upgraded or report.skipped)
    if not (match_count or has_failure):
        raise N8nwrightError(f"No workflow name in these files matches {', '.join(patterns)}.")


def _upgrade_json_file(path: Path, patterns: Sequence[str]) -> list[UpgradeReport]:
    content = workflow_files.read_limited_file(path)
    document, reports = parse_json(path, content), []
    for workflow in workflow_files.extract_workflows(document):
        try:
            if not matches_name_patterns(name := str(workflow.get("name") or path.stem), patterns):
                continue
            result = upgrade_nodes(workflow)
        except (AttributeError, LookupError, TypeError, RecursionError) as error:
            raise N8nwrightError("It is not a well-formed workflow. `n8nwright check` names the cause.") from error
        reports.append(report := UpgradeReport(str(path), name, "manual", result.upgraded, result.skipped))
        if result.upgraded:
            workflow["nodes"] = result.workflow["nodes"]
            report.verdict, report.details = "rewritten", ["Test it: a file has no executions to replay."]
    if any(report.upgraded for report in reports):
        encoding = json.detect_encoding(content)
        workflow_files.rewrite_file(path, content.decode(encoding), encoding, document)
    return reports


def _inspect_code_file(path: Path, patterns: Sequence[str]) -> list[UpgradeReport]:
    """Report the removed nodes of an SDK program. Regenerating it would lose its comments and structure."""
    program = read_program(workflow_files.decode_text(workflow_files.read_limited_file(path)))
    raise_on_errors(program.findings, "It is not valid SDK code:")
    assert program.workflow is not None
    if not matches_name_patterns(name := program.workflow.get("name") or path.stem, patterns):
        return []
    skipped = [
        SkippedNode(removal.node_name, f"SDK code is not rewritten. {removal.message}")
        for removal in find_removals(program.workflow)
    ]
    return [UpgradeReport(str(path), name, skipped=skipped)]
