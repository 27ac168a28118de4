"""Validate `settings.timezone`. n8n saves any string there, and then fails to start the workflow's schedules."""

import re
import zoneinfo
from collections.abc import Iterator
from functools import cache

from n8nwright.common.json_values import format_value_preview
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.registry import graph_rule
from n8nwright.domain.workflow.findings import Finding

# The scheduler resolves a zone with Luxon, which also accepts fixed offsets, the host's zone and ICU's legacy ids.
# The Schedule Trigger formats its output and counts intervals with Moment Timezone, which accepts IANA names only.
_LUXON_ONLY_TIMEZONE = re.compile(
    r"utc[+-][0-9]{1,2}(?::?[0-9]{2})?|[+-](?:[01][0-9]|2[0-3])(?::?[0-5][0-9])?|local|system"
    r"|(?:ac|ae|ag|ar|as|be|bs|ca|cn|cs|ct|ea|ec|ie|is|js|mi|ne|ns|pl|pn|pr|ps|ss|vs)t"
    r"|systemv/(?:(?:ast4(?:adt)?|est5(?:edt)?|cst6(?:cdt)?|mst7(?:mdt)?|pst8(?:pdt)?|yst9(?:ydt)?)|hst10)",
    re.IGNORECASE,
)


@cache
def _load_timezones() -> dict[str, str]:
    """Return the IANA names by their lowercase form, because n8n ignores their case."""
    return {name.lower(): name for name in zoneinfo.available_timezones() - {"Factory", "localtime"}}


def check_timezone(timezone: object) -> Finding | None:
    """Return the finding for a value of `settings.timezone`, or None if n8n fully supports the value."""
    if not timezone or (name := str(timezone).lower()) == "default":
        return None
    timezones = _load_timezones()
    # A system without a time zone database has no names to compare with.
    if not timezones or name in timezones:
        return None
    hint = format_suggestion(str(timezone)[:100], timezones.values()) or " Use one such as Europe/Berlin, or DEFAULT."
    message = f"settings.timezone {format_value_preview(timezone)} is not an IANA time zone"
    if isinstance(timezone, str) and _LUXON_ONLY_TIMEZONE.fullmatch(timezone):
        return Finding("nonstandard_timezone", "warning", f"{message}, so only parts of n8n support it.{hint}")
    return Finding("invalid_timezone", "error", f"{message}, so n8n cannot start schedules or compute $now.{hint}")


@graph_rule
def check_workflow_timezone(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report a `settings.timezone` that n8n cannot use."""
    settings = graph.workflow.get("settings") if isinstance(graph.workflow, dict) else None
    if isinstance(settings, dict) and (finding := check_timezone(settings.get("timezone"))):
        yield finding
