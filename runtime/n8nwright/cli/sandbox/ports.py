"""Find an available TCP port on the loopback interface."""

import random
import socket

from n8nwright.common.nodejs import ProgressCallback
from n8nwright.errors import N8nwrightError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 5678
ANY_FREE_PORT = 0
# Below the ephemeral range, from which the system could assign the port to another program while n8n starts.
_CANDIDATE_PORTS = range(20_000, 32_768)


def find_free_port() -> int:
    """Return a random loopback port that is currently available."""
    return next(
        port for port in random.sample(_CANDIDATE_PORTS, len(_CANDIDATE_PORTS)) if not _get_unavailable_reason(port)
    )


def choose_port(requested_port: int | None, previous_port: int, progress: ProgressCallback) -> int:
    """Return `requested_port`, or raise `N8nwrightError` if it is unavailable.

    For `ANY_FREE_PORT`, return a free port. For `None`, return `previous_port` if it is free, otherwise another.
    """
    if requested_port == ANY_FREE_PORT:
        return find_free_port()
    if requested_port:
        if reason := _get_unavailable_reason(requested_port):
            raise N8nwrightError(
                f"Port {requested_port} {reason}. Give another --port, or leave it out to get a free one."
            )
        return requested_port
    if reason := _get_unavailable_reason(previous_port):
        port = find_free_port()
        progress(f"Port {previous_port} {reason}, so the sandbox takes {port}")
        return port
    return previous_port


def _get_unavailable_reason(port: int) -> str | None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except PermissionError:
        return "cannot be bound by this user"
    except OSError:
        return "is taken"
    # macOS and Windows allow binding to loopback while another program listens on all addresses, which would intercept
    # its connections.
    with socket.socket() as probe:
        probe.settimeout(0.2)
        return "is taken" if probe.connect_ex((LOOPBACK, port)) == 0 else None
