"""Render the findings, the dependency diagrams and the inventory as one page with no script or external resource."""

from collections import Counter, defaultdict
from datetime import datetime
from importlib.resources import files
from string.templatelib import Template

from n8nwright import __version__
from n8nwright.admin.audit_report.diagram import render_diagrams
from n8nwright.admin.audit_report.markup import render_markup
from n8nwright.domain.audit.model import CHECKS, CheckName, WorkflowRecord
from n8nwright.domain.audit.references import Target
from n8nwright.services.audit.run import AffectedWorkflow, AuditResult

# Longer lists start collapsed.
_MAX_EXPANDED_WORKFLOWS = 25


def render_report(result: AuditResult, instance_url: str, n8n_version: str | None, created_at: datetime) -> str:
    """Return the HTML document for `result`."""
    style = Template(files(__package__).joinpath("report.css").read_text(encoding="utf-8"))
    published_count = sum(record.is_published for record in result.records)
    summary_rows = [
        t'<tr><td><a href="#{check}">{CHECKS[check].title}</a></td><td>{len(affected)}</td>'
        t"<td>{sum(workflow.is_live for workflow in affected)}</td><td>{CHECKS[check].fix}</td></tr>"
        for check, affected in result.affected_by_check.items()
    ]
    return render_markup(t"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Audit of {instance_url}</title><style>{style}</style>
<svg width="0" height="0" aria-hidden="true"><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6"
markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z" fill="context-stroke"/></marker></svg>
<h1>Audit of {instance_url}</h1>
<p class="muted">Workflows: {len(result.records)}, of which {published_count} published.
n8n {n8n_version or "(unknown)"}. Written on {created_at.strftime("%Y-%m-%d %H:%M %Z")}
by n8nwright {__version__}.</p>
<nav><a href="#findings">Findings</a><a href="#dependencies">Dependencies</a><a href="#inventory">Inventory</a></nav>
{[t'<p class="note">{note}</p>' for note in result.notes]}
<h2 id="findings">Findings</h2>
{_render_table(["Check, most harmful first", "Workflows", "In production", "Remedy"], summary_rows)}
{[_render_check(check, affected) for check, affected in result.affected_by_check.items()]}
<h2 id="dependencies">Dependencies</h2>
<p class="muted">An arrow points to a sub-workflow or a data table, and a dashed one to an error workflow. A red one
cannot work. Targets that an expression chooses at run time are not shown.</p>
{render_diagrams(result) or t"<p>None.</p>"}
<h2 id="inventory">Inventory</h2>
{_render_inventory(result)}
</html>
""")


def _render_table(headings: list[str], rows: list[Template]) -> Template:
    if not rows:
        return t"<p>None.</p>"
    return t'<div class="scroll"><table><tr>{[t"<th>{heading}</th>" for heading in headings]}</tr>{rows}</table></div>'


def _render_link(record: WorkflowRecord) -> Template:
    return t'<a href="#workflow-{record.id}"><bdi>{record.name}</bdi></a>'


def _render_check(check: CheckName, affected: list[AffectedWorkflow]) -> Template:
    rows = [
        t"<tr><td>{'' if index else _render_link(workflow.record)}</td><td>{finding.node_name or ''}</td>"
        t"<td>{finding.detail}</td><td>{'published' if finding.is_live else 'draft'}</td></tr>\n"
        for workflow in affected
        for index, finding in enumerate(workflow.findings)
    ]
    state = "open" if len(affected) <= _MAX_EXPANDED_WORKFLOWS else ""
    return (
        t'<details class="check" {state}><summary>{CHECKS[check].title} ({len(affected)})</summary>'
        t'<div id="{check}">{_render_table(["Workflow", "Node", "Finding", "Version"], rows)}</div></details>'
    )


def _render_inventory(result: AuditResult) -> Template:
    finding_counts: Counter[str] = Counter()
    for workflow in (workflow for affected in result.affected_by_check.values() for workflow in affected):
        finding_counts[workflow.record.id] += len(workflow.findings)
    users_by_target: dict[Target, list[WorkflowRecord]] = defaultdict(list)
    workflow_rows = []
    for record in result.records:
        targets = dict.fromkeys(result.inventory.resolve_dependency(record, use) for use in record.dependencies)
        for target in targets:
            if target.kind != "workflow":
                users_by_target[target].append(record)
        calls = [
            t"<div>{name}</div>"
            for name in dict.fromkeys(target.name for target in targets if target.kind == "workflow")
        ]
        state = "published" if record.is_published else "unpublished"
        workflow_rows.append(
            t'<tr id="workflow-{record.id}"><td><bdi>{record.name}</bdi><div class="muted">{record.id}</div></td>'
            t"<td>{state}</td><td>{', '.join(record.trigger_types)}</td>"
            t'<td>{record.node_count}</td><td>{calls}</td><td class="date">{record.updated_at[:10]}</td>'
            t"<td>{finding_counts[record.id] or ''}</td></tr>\n"
        )
    resource_rows = [
        t'<tr><td><bdi>{target.name}</bdi><div class="muted">{target.id} {target.problem}</div></td>'
        t"<td>{target.kind}</td><td>{[t'<div>{_render_link(user)}</div>' for user in users]}</td></tr>\n"
        for target, users in sorted(users_by_target.items(), key=lambda entry: (entry[0].kind, entry[0].name))
    ]
    headings = ["Workflow", "State", "Triggers", "Nodes", "Calls", "Updated", "Findings"]
    return (
        t"<h3>Workflows</h3>{_render_table(headings, workflow_rows)}<h3>Credentials and data tables in use</h3>"
        t"{_render_table(['Name', 'Kind', 'Used by'], resource_rows)}"
    )
