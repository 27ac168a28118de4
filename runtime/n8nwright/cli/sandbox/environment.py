"""Build the environment variables of a sandbox's n8n process."""

import re

from n8nwright.cli.sandbox.installation import Installation
from n8nwright.cli.sandbox.ports import LOOPBACK
from n8nwright.common import nodejs

# No other variable is inherited: DB_TYPE or an N8N_ setting in the user's shell may be meant for their real n8n.
_INHERITED_VARIABLES = re.compile(
    r"PATH|HOME|USER|LANG|LC_\w+|TZ|TMPDIR|TE?MP|(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)"
    r"|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|(LOCAL)?APPDATA",
    re.IGNORECASE,
)

_LOOPBACK_SETTINGS = {
    "N8N_LISTEN_ADDRESS": LOOPBACK,
    "N8N_RUNNERS_BROKER_LISTEN_ADDRESS": LOOPBACK,
    "N8N_HOST": LOOPBACK,
    "N8N_SECURE_COOKIE": "false",
}

_OUTBOUND_FEATURE_FLAGS = (
    "N8N_DIAGNOSTICS_ENABLED",
    "N8N_DYNAMIC_BANNERS_ENABLED",
    "N8N_LICENSE_AUTO_RENEW_ENABLED",
    "N8N_MCP_COMMUNITY_NODE_DISCOVERY_ENABLED",
    "N8N_PERSONALIZATION_ENABLED",
    "N8N_TEMPLATES_ENABLED",
    "N8N_VERIFIED_PACKAGES_ENABLED",
    "N8N_VERSION_NOTIFICATIONS_ENABLED",
    "N8N_VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED",
)


def build_n8n_environment(installation: Installation) -> dict[str, str]:
    """Return an environment in which `installation` listens only on loopback and does not contact n8n's servers."""
    user_environment = nodejs.build_node_environment(installation.node_home)
    environment = {name: value for name, value in user_environment.items() if _INHERITED_VARIABLES.fullmatch(name)}
    # This module fetches a list from n8n's servers. A release without it refuses to start if it is named.
    if (installation.package / "dist" / "modules" / "mcp-registry").exists():
        environment["N8N_DISABLED_MODULES"] = "mcp-registry"
    return environment | _LOOPBACK_SETTINGS | dict.fromkeys(_OUTBOUND_FEATURE_FLAGS, "false")
