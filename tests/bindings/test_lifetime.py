"""No port is opened, and nothing outlives a test process that is killed."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from shop import Shop
from support import TIMEOUT, Project

LISTENING = "0A"


def until(holds: Callable[[], object], fault: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT / 5
    while not holds():
        assert time.monotonic() < deadline, fault()
        time.sleep(0.1)


def read(path: Path) -> str:
    """A process may end at any moment, and a system may have no IPv6."""
    with contextlib.suppress(OSError):
        return path.read_text(errors="replace")
    return ""


def command_of(process: int) -> str:
    """Empty once it has ended."""
    return read(Path(f"/proc/{process}/cmdline"))


def family_of(process: int) -> list[int]:
    stats = {int(file.parent.name): read(file) for file in Path("/proc").glob("[0-9]*/stat")}
    parents = {child: int(stat.rpartition(")")[2].split()[1]) for child, stat in stats.items() if stat}
    family = [process]
    for member in family:
        family.extend(child for child, parent in parents.items() if parent == member)
    return family


def listens(process: int) -> bool:
    rows = [line.split() for kind in ["tcp", "tcp6"] for line in read(Path(f"/proc/net/{kind}")).splitlines()]
    sockets = {f"socket:[{row[9]}]" for row in rows if row[3] == LISTENING}
    for file in Path(f"/proc/{process}/fd").glob("*"):
        with contextlib.suppress(OSError):
            if os.readlink(file) in sockets:
                return True
    return False


def kill_during_a_call(user: Project, shop: Shop, *command: str) -> None:
    with subprocess.Popen(command, cwd=user.folder, env=user.environment) as test:
        try:
            until(lambda: shop.received[""] or test.poll() is not None, lambda: "it never booked")
            family = family_of(test.pid)
            assert sum(command_of(member).endswith("jevhost\0bridge\0") for member in family) == 1
            assert listens(os.getpid()), "the shop's port should have been seen"
            assert [command_of(member) for member in family if listens(member)] == []
        finally:
            test.kill()
    until(lambda: not any(map(command_of, family)), lambda: list(map(command_of, family)))


def test_a_killed_playwright_test_leaves_nothing(node: Project, shop: Shop) -> None:
    node.write(
        "waiting.spec.ts",
        """import { test } from "jevhost/playwright";
        test("waits", async ({ page, jev }) => {
          await page.goto("/desk");
          await jev.steps("[{click: Book the desk}, {wait: {text: Never}, timeout: 1h}]");
        });""",
    )
    kill_during_a_call(node, shop, "node", "node_modules/@playwright/test/cli.js", "test")


def test_a_killed_pytest_leaves_nothing(python: Project, shop: Shop) -> None:
    steps = "[{click: Book the desk}, {wait: {text: Never}, timeout: 1h}]"
    python.write("test_waiting.py", f'def test_it(page, jev):\n    page.goto("/desk")\n    jev.steps("{steps}")\n')
    kill_during_a_call(python, shop, sys.executable, "-m", "pytest", "-p", "no:playwright-asyncio")
