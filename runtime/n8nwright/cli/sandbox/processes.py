"""Find and terminate the process that a sandbox started, and never any other."""

from contextlib import suppress

import psutil

from n8nwright.common.polling import PollingTimeoutError, wait_until_blocking

RUN_ID_VARIABLE = "N8NWRIGHT_SANDBOX_RUN"
# n8n gives running executions 30 s to finish.
_SHUTDOWN_TIMEOUT_SECONDS = 35


def find_process(pid: int, run_id: str) -> psutil.Process | None:
    """Return the process `pid` if its environment contains `run_id`.

    Return `None` if it has exited or its PID was reused.
    """
    with suppress(psutil.Error):
        if pid > 0 and (process := psutil.Process(pid)).environ().get(RUN_ID_VARIABLE) == run_id:
            return process
    return None


def is_alive(process: psutil.Process) -> bool:
    """Return whether any thread of `process` is still running."""
    with suppress(psutil.NoSuchProcess):
        # The status is zombie once the main thread has exited, while other threads may still hold the port.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    return False


def is_listening(process: psutil.Process, port: int) -> bool:
    """Return whether `process` listens on the TCP port `port`."""
    with suppress(psutil.Error):
        sockets = process.net_connections("tcp")
        return any(
            connection.status == psutil.CONN_LISTEN and connection.laddr[1:] == (port,) for connection in sockets
        )
    return False


def terminate_process(process: psutil.Process, *, force: bool) -> None:
    """Terminate `process` and its task runners, skipping the graceful shutdown if `force`.

    Before each signal, psutil checks that the PID has not been reused.
    """
    process_tree = [process]
    with suppress(psutil.NoSuchProcess):
        process_tree += process.children(recursive=True)
        if not force:
            process.terminate()
            _wait_for_exit([process], _SHUTDOWN_TIMEOUT_SECONDS)
    for member in process_tree:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    _wait_for_exit(process_tree, _SHUTDOWN_TIMEOUT_SECONDS)


def _wait_for_exit(processes: list[psutil.Process], timeout_seconds: float) -> None:
    # psutil's own wait never returns for a zombie that is not our child, as in a container with no init.
    with suppress(PollingTimeoutError):
        wait_until_blocking(lambda: not any(map(is_alive, processes)), timeout_seconds, interval_seconds=0.05)
