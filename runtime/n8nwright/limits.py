"""Size limits above which input is rejected and replies are truncated."""

MEGABYTE = 1024 * 1024

MAX_CODE_BYTES = 2 * MEGABYTE
MAX_NESTING_DEPTH = 200
MAX_NODES = 2_000
MAX_REQUEST_BYTES = 16 * MEGABYTE
MAX_BUILT_BYTES = 16 * MEGABYTE
# Codex truncates a tool result at about 48,000 bytes, Claude Code diverts it at 50,000, and OpenCode cuts at 51,200.
MAX_REPLY_BYTES = 45_000
# The size of one page of a list or text, which leaves space for the other fields of the reply.
MAX_PAGE_BYTES = MAX_REPLY_BYTES - 4_000
