"""Describe the triggers that a tool can fire: their URL paths and the items that they output."""

import json
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal
from urllib.parse import quote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from n8nwright.common.connection import get_endpoint_prefix
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node, Workflow

TriggerKind = Literal["webhook", "form", "chat", "schedule", "manual", "mcp"]

WEBHOOK = f"{BASE}webhook"
FORM_TRIGGER = f"{BASE}formTrigger"
RESPOND = f"{BASE}respondToWebhook"
CHAT_TRIGGER = f"{LANGCHAIN}chatTrigger"
_KIND_BY_NODE_TYPE: dict[str, TriggerKind] = {
    WEBHOOK: "webhook",
    FORM_TRIGGER: "form",
    CHAT_TRIGGER: "chat",
    f"{BASE}scheduleTrigger": "schedule",
    f"{BASE}manualTrigger": "manual",
    f"{LANGCHAIN}mcpTrigger": "mcp",
}
# The field of execute_workflow's `inputs` that each kind takes.
INPUT_FIELDS: dict[TriggerKind, str] = {"webhook": "webhookData", "form": "formData", "chat": "chatInput"}


@dataclass(frozen=True)
class Trigger:
    """A trigger node, with the ID and time zone of its workflow."""

    kind: TriggerKind
    node: Node
    workflow_id: str
    timezone: str | None = None

    @property
    def name(self) -> str:
        """Return the node's name."""
        return str(self.node["name"])

    @property
    def parameters(self) -> JsonObject:
        """Return the node's parameters."""
        return self.node.get("parameters") or {}

    @property
    def methods(self) -> list[str]:
        """Return the HTTP methods that the trigger accepts."""
        if self.kind != "webhook":
            return ["POST"]
        method = self.parameters.get("httpMethod") or (
            ["GET", "POST"] if self.parameters.get("multipleMethods") else "GET"
        )
        return method if isinstance(method, list) else [method]

    @property
    def has_authentication(self) -> bool:
        """Return whether a request to the trigger must be authenticated."""
        return bool(self.parameters.get("authentication", "none") != "none")

    @property
    def prefix(self) -> list[str]:
        """Return the leading `segments` that all triggers of this kind share."""
        is_legacy_form = self.kind == "form" and self.node["typeVersion"] < 2
        return get_endpoint_prefix(self.kind if self.kind in {"form", "mcp"} and not is_legacy_form else "webhook")

    @property
    def segments(self) -> list[str] | None:
        """Return the unencoded segments of the production URL path, or None if it is absent or computed."""
        node_path, webhook_id = self._get_node_path(), self.node.get("webhookId")
        if node_path is None or is_expression(node_path):
            return None
        if not webhook_id:
            node_path = f"{self.workflow_id}/{quote(self.name.lower())}/{node_path}"
        elif self.kind == "chat" or node_path.startswith(":") or "/:" in node_path:
            node_path = f"{webhook_id}/{node_path}"
        segments = [*self.prefix, *(node_path or str(webhook_id)).strip("/").split("/")]
        return None if {".", ".."} & set(segments) else segments

    def build_path(self, values: dict[str, str] | None = None) -> str | None:
        """Return the encoded URL path with `values` in place of its `:name` segments, or None if it is unknown."""
        if (segments := self.segments) is None:
            return None
        substituted = (
            (values or {}).get(segment[1:], segment) if segment.startswith(":") else segment for segment in segments
        )
        return "".join(
            "/" + (quote(segment, safe=":@") if segment.strip(".") else "%2E" * len(segment)) for segment in substituted
        )

    def has_url(self) -> bool:
        """Return whether n8n serves a URL for it, including one whose path is an expression."""
        return self._get_node_path() is not None

    def _get_node_path(self) -> str | None:
        node_path = str(self.parameters.get("path") or "").strip().strip("/")
        is_first_version = self.node["typeVersion"] < 2
        match self.kind:
            case "webhook":
                return node_path
            case "form":
                return (
                    f"{node_path}/n8n-form"
                    if is_first_version
                    else node_path or (self.parameters.get("options") or {}).get("path", "")
                )
            case "chat":
                return "chat" if self.parameters.get("public") else None
            case "mcp":
                return f"{node_path}/sse" if is_first_version else node_path
        return None

    @property
    def form_fields(self) -> list[JsonObject]:
        """Return the form's fields in order, each with the `key` under which the workflow receives its value."""
        uses_field_names = self.node["typeVersion"] >= 2.4
        return [
            {
                **field,
                "key": (uses_field_names and field.get("fieldName"))
                or field.get("fieldLabel")
                or field.get("fieldName", ""),
            }
            for field in (self.parameters.get("formFields") or {}).get("values") or ()
        ]

    def build_output_item(self, inputs: JsonObject) -> JsonObject:
        """Return the item that the trigger would output for `inputs`, for an execution that bypasses its URL."""
        now = datetime.now(UTC)
        match self.kind:
            case "webhook":
                request = inputs.get("webhookData", {})
                headers = {name.lower(): value for name, value in request.get("headers", {}).items()}
                return {"headers": headers, **{key: request.get(key, {}) for key in ("params", "query", "body")}}
            case "form":
                return {
                    **inputs.get("formData", {}),
                    "submittedAt": now.isoformat(timespec="milliseconds"),
                    "formMode": "test",
                }
            case "chat":
                return {
                    "sessionId": inputs.get("sessionId") or uuid.uuid4().hex,
                    "action": "sendMessage",
                    "chatInput": inputs.get("chatInput", ""),
                }
            case "schedule":
                with suppress(ZoneInfoNotFoundError, ValueError):
                    now = now.astimezone(ZoneInfo(self.timezone or "UTC"))
                return build_schedule_item(now)
        return {}

    def format_summary(self, base_url: str) -> str:
        """Return one line with the trigger's kind, name, URL below `base_url`, authentication and inputs."""
        details = [f"{self.kind} '{self.name}'"]
        if path := self.build_path():
            details.append(f"{'/'.join(self.methods)} {base_url}{path}")
        if self.has_authentication:
            details.append(f"with {self.parameters['authentication']}")
        if self.kind == "form":
            fields = {field["key"]: field.get("fieldType", "text") for field in self.form_fields}
            details.append(f"takes inputs.formData {json.dumps(fields, ensure_ascii=False)}")
        elif self.kind in INPUT_FIELDS:
            details.append(f"takes inputs.{INPUT_FIELDS[self.kind]}")
        else:
            details.append(
                {"manual": "runs in manual mode only", "mcp": "serves MCP clients"}.get(self.kind, "takes no inputs")
            )
        return ", ".join(details)


def list_triggers(workflow: Workflow) -> list[Trigger]:
    """Return the enabled triggers of `workflow`, in node order."""
    zone = (workflow.get("settings") or {}).get("timezone")
    return [
        Trigger(_KIND_BY_NODE_TYPE[node["type"]], node, workflow.get("id", ""), zone)
        for node in workflow["nodes"]
        if node["type"] in _KIND_BY_NODE_TYPE and not node.get("disabled")
    ]


def build_schedule_item(now: datetime) -> JsonObject:
    """Return the JSON that a Schedule Trigger outputs at the time `now`."""
    ordinal_suffix = "th" if 11 <= now.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(now.day % 10, "th")
    time_text = f"{now.hour % 12 or 12}:{now:%M:%S} {'am' if now.hour < 12 else 'pm'}"
    timestamp = now.isoformat(timespec="milliseconds")
    formats = {
        "Day of week": "%A",
        "Year": "%Y",
        "Month": "%B",
        "Day of month": "%d",
        "Hour": "%H",
        "Minute": "%M",
        "Second": "%S",
    }
    return {
        "timestamp": timestamp,
        "Readable date": f"{now:%B} {now.day}{ordinal_suffix} {now.year}, {time_text}",
        "Readable time": time_text,
        **{key: now.strftime(pattern) for key, pattern in formats.items()},
        "Timezone": f"{now.tzinfo} (UTC{timestamp[-6:]})",
    }
