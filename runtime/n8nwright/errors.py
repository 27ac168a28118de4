"""The exceptions whose messages are shown to a user or an agent.

N8nwrightError               the cause and the next step; a tool error, or exit code 1 on the command line
├── LimitExceededError       input exceeds a size limit
├── NotConfiguredError       no n8n instance is configured
├── LoginRequiredError       the operation is available only in n8n's editor API
├── StoredFileError          a local record cannot be read or written
├── TransportError           no usable response from n8n
│   └── UnknownOutcomeError  a write was sent, and its response was lost
└── ApiError                 n8n responded with an error status
"""

from pathlib import Path


class N8nwrightError(Exception):
    """The base of all expected errors. Its message is shown verbatim, so it names the cause and the next step."""


class LimitExceededError(N8nwrightError):
    """The input exceeds a size or nesting limit."""

    def __init__(self, message: str, *, limit: float) -> None:
        """Store `limit`, in bytes for a size and in seconds for a duration."""
        super().__init__(message)
        self.limit = limit


class NotConfiguredError(N8nwrightError):
    """No n8n instance is configured."""

    def __init__(self, reason: str = "No n8n is configured") -> None:
        """Build the message from `reason`, which names the missing setting."""
        super().__init__(
            f"{reason}. Set N8N_URL and N8N_API_KEY (n8n: Settings > n8n API) in this server's environment, or run "
            "`n8nwright login`, and restart the server. `n8nwright sandbox` starts a local n8n to try."
        )
        self.reason = reason


class LoginRequiredError(N8nwrightError):
    """The operation requires the editor login, which is not configured."""

    def __init__(self, reason: str) -> None:
        """Build the message from `reason`, which explains why the API key is not sufficient."""
        super().__init__(
            f"This needs the editor login: {reason}. Set N8N_EMAIL and N8N_PASSWORD for this server, or add them with "
            "`n8nwright login`."
        )
        self.reason = reason


class StoredFileError(N8nwrightError):
    """The record file at `path` cannot be read or written."""

    def __init__(self, path: Path, reason: str) -> None:
        """Build the message from `path` and `reason`."""
        super().__init__(f"The file {path} {reason}")
        self.path = path


class TransportError(N8nwrightError):
    """No usable response was received from n8n."""

    def __init__(self, message: str, *, response_status: int | None = None) -> None:
        """Store `response_status`, the HTTP status of an unusable response, if it is known."""
        super().__init__(message)
        self.response_status = response_status


class UnknownOutcomeError(TransportError):
    """A write request was sent and its response was lost, so it may have taken effect."""

    def __init__(self, message: str, *, response_status: int | None = None, execution_id: str | None = None) -> None:
        """Store `execution_id` if the write is known to have started that execution."""
        super().__init__(message, response_status=response_status)
        self.execution_id = execution_id


class ApiError(N8nwrightError):
    """n8n responded with an HTTP error status."""

    def __init__(self, message: str, status: int, detail: str = "") -> None:
        """Store the HTTP `status`, and `detail`, the error text of the response body."""
        super().__init__(message)
        self.status = status
        self.detail = detail
