"""The base class of benchmark jobs, and the meter that records their tool calls."""

import json
from contextlib import suppress

from benchmarks import other_servers
from n8nwright.common.truncation import get_json_size


class Job:
    """A task with its setup, one script per server, and a check of the result.

    A script may use only the information that the job's docstring gives to the agent. Everything else must come from a
    reply. A script is None for a server that cannot do the task.
    """

    title = ""
    # The maximum ratio of n8nwright's reply bytes to the smaller total of the other two servers.
    max_byte_ratio = 0.5
    # The maximum calls and reply bytes, for a job whose target does not depend on the other servers.
    fixed_target = None

    def __init__(self, instance):
        self.instance = instance

    def prepare(self):
        """Set up the state that each script starts from."""

    async def run_on_n8nwright(self, meter):
        """Perform the task on n8nwright through `meter`, and return the result."""
        raise NotImplementedError

    async def run_on_built_in(self, meter):
        """Perform the task on n8n's built-in server through `meter`, and return the result."""
        raise NotImplementedError

    async def run_on_n8n_mcp(self, meter):
        """Perform the task on n8n-mcp through `meter`, and return the result."""
        raise NotImplementedError

    def is_correct(self, result):
        """Return whether `result`, or the state of the instance, is the expected one."""
        raise NotImplementedError


class Meter:
    """A callable that calls a tool, records the call, and returns the reply, parsed if it is JSON.

    Only the reply text is counted, not its structured copy.
    """

    def __init__(self, client):
        self._client = client
        self.log = []

    async def __call__(self, tool, /, **arguments):
        result = await self._client.call_tool(tool, arguments)
        text = other_servers.get_reply_text(result)
        if result.is_error:
            raise RuntimeError(f"{tool} failed: {text[:1000]}")
        self.log.append((tool, arguments, text))
        with suppress(ValueError):
            return json.loads(text)
        return text

    def clear_log(self):
        """Discard the recorded calls, so that setup calls are not counted."""
        self.log.clear()

    @property
    def call_count(self):
        """Return the number of recorded calls."""
        return len(self.log)

    @property
    def bytes_sent(self):
        """Return the total size of the recorded arguments."""
        return sum(get_json_size(arguments) for _, arguments, _ in self.log)

    @property
    def bytes_received(self):
        """Return the total size of the recorded reply texts."""
        return sum(len(text.encode()) for *_, text in self.log)
