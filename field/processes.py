"""Starts programs, each in a process group of its own, so that it can be stopped with its children."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]


class Fault(Exception):
    """The benchmark cannot go on. The message says why."""


_running: set["subprocess.Popen[str]"] = set()
_lock = threading.Lock()
_closed = threading.Event()


def _stop(process: "subprocess.Popen[str]") -> None:
    # The first signal lets jevhost close its browser. The second ends whatever is left of the group.
    for sign in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, sign)
            process.wait(5)


@contextmanager
def started(command: Command, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with _lock:
        if _closed.is_set():
            raise Fault("interrupted")
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, start_new_session=True, encoding="utf-8", errors="replace", **options
            )
        except FileNotFoundError:
            raise Fault(f"{command[0]} is missing: install it, then run this again") from None
        _running.add(process)
    try:
        yield process
    finally:
        with _lock:
            _running.discard(process)
        _stop(process)


def run(command: Command, **options: Any) -> str:
    """Runs a command that must succeed, and gives its output."""
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as process:
        output = process.communicate()[0]
    if process.returncode:
        raise Fault(f"{command[0]} failed with exit code {process.returncode}:\n{output[-2000:]}")
    return output


def stop_all() -> None:
    """Stops the programs of every thread, and lets no other start."""
    with _lock:
        _closed.set()
        processes = list(_running)
    for process in processes:
        _stop(process)


def run_main(name: str, main: Callable[[], int | None]) -> None:
    """Exits with what `main` gives. A signal to end acts as Ctrl-C does, so that started programs are stopped."""
    for sign in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(sign, signal.default_int_handler)
    try:
        sys.exit(main())
    except Fault as fault:
        sys.exit(f"{name}: {fault}")
    except KeyboardInterrupt:
        sys.exit(130)
