"""Limit the rate of unauthenticated requests, for each client address."""

import ipaddress
import math
import time
from collections import Counter

from starlette.requests import Request

_WINDOW_SECONDS = 60


class RateLimiter:
    """A fixed-window request counter of one replica."""

    def __init__(self, max_request_count: int) -> None:
        """Allow `max_request_count` requests from each address in `_WINDOW_SECONDS`."""
        self._max_request_count = max_request_count
        self._counts_by_address: Counter[str] = Counter()
        self._window_ends_at = 0.0

    def count_request(self, request: Request) -> int:
        """Count `request`, and return 0 if it is within the limit, or else the seconds until the limit resets."""
        now = time.monotonic()
        if now >= self._window_ends_at:
            self._counts_by_address.clear()
            self._window_ends_at = now + _WINDOW_SECONDS
        address = _get_address(request)
        if self._counts_by_address[address] >= self._max_request_count:
            return math.ceil(self._window_ends_at - now)
        self._counts_by_address[address] += 1
        return 0

    def discount_request(self, request: Request) -> None:
        """Undo the count of `request`, which succeeded."""
        self._counts_by_address -= Counter([_get_address(request)])


def _get_address(request: Request) -> str:
    """Return the client's IPv4 address, or its IPv6 network, since one subscriber has a whole /64."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
