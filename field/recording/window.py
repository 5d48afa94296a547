"""Runs `jevhost record` in a Chromium on a display of its own, and works that with the mouse and keyboard."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from field.jevhost import ROOT, STAY_LOCAL, Jevhost
from field.processes import Fault, started

SECONDS_FOR_A_RECORDING = 900
SCREEN = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x960x24", "-nolisten", "tcp"]
# With the last of these it does not offer to keep a password, which would cover a part of the page.
FLAGS = ["--no-sandbox", "--no-first-run", "--disable-background-networking", "--password-store=basic"]
FLAGS += ["--window-size=1280,900", "--remote-debugging-port=0", "--test-type", "--enable-automation"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@dataclass
class Recording:
    """What jevhost says of the flow that it has written."""

    steps: int
    targets: int
    selectors: int
    variables: list[str]


@contextmanager
def _window(browser: str | Path) -> Iterator[tuple[dict[str, str], str]]:
    """Gives the environment for its display, and its debugging port."""
    with started(SCREEN, **PIPES) as screen, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        assert screen.stdout
        environment = {**os.environ, "NO_COLOR": "1", "DISPLAY": f":{screen.stdout.readline().strip()}"}
        command = [browser, *FLAGS, *STAY_LOCAL, f"--user-data-dir={profile}", "about:blank"]
        with started(command, env=environment, stderr=subprocess.PIPE) as chromium:
            assert chromium.stderr
            ports = (re.search(r"listening on ws://[\d.]+:(\d+)", line) for line in chromium.stderr)
            if not (port := next(filter(None, ports), None)):
                raise Fault("Chromium did not start")
            yield environment, port[1]


def record(jevhost: Jevhost, url: str, flow: Path, actions: str) -> Recording:
    binary, browser = jevhost.command[0], jevhost.command[jevhost.command.index("--browser") + 1]
    with _window(browser) as (environment, port):
        command = [binary, "record", url, "--output", flow, "--cdp", f"http://127.0.0.1:{port}", "--json"]
        with started(command, env=environment, cwd=flow.parent, **PIPES) as recorder:
            assert recorder.stderr
            if not (first := recorder.stderr.readline()).startswith("Recording"):
                raise Fault(f"jevhost did not start to record:\n{first}{recorder.stderr.read()}")
            person = subprocess.run(
                ["node", ROOT / "fixtures" / "person.mjs", port],
                input=f"{actions}\ntoolbar Finish",
                env=environment,
                capture_output=True,
                encoding="utf-8",
                timeout=SECONDS_FOR_A_RECORDING,
                check=False,
            )
            if person.returncode:
                raise Fault(f"{person.stderr}\nThe flow so far:\n{flow.read_text('utf-8') if flow.exists() else ''}")
            result, log = recorder.communicate(timeout=SECONDS_FOR_A_RECORDING)
    if recorder.returncode:
        raise Fault(f"jevhost record failed with exit code {recorder.returncode}:\n{log}")
    said = json.loads(result)
    return Recording(said["steps"], said["targets"], said["selectors"], said["variables"])
