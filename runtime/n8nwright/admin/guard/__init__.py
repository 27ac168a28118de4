"""Permission rules for hosts: one policy, and one module per host that writes it in the host's format."""

# Set in the shell of a host whose rules cannot match every way to start n8nwright. n8nwright then enforces the denial
# itself.
GUARD_VARIABLE = "N8NWRIGHT_GUARDED"
# These commands change nothing in n8n and print no secrets, so the host's own shell rules suffice.
UNRESTRICTED_COMMANDS = {"check", "completion", "doctor", "profiles", "tools"}
# These need approval. All remaining commands, including future ones, are denied: they could bypass or undo the tool
# rules.
APPROVAL_COMMANDS = {"demo", "sandbox"}
DENIAL_HINT = "Use the n8nwright MCP tools, or ask the user to run this."
