"""The pytest plugin: a `jev` fixture beside the `page` of pytest-playwright, or of pytest-playwright-asyncio."""

import hashlib
import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from .._error import JevhostError
from ..types import Options

PASSED = pytest.StashKey[bool]()


def pytest_configure(config: pytest.Config) -> None:
    kind = "asynchronous" if config.pluginmanager.has_plugin("playwright-asyncio") else "synchronous"
    config.pluginmanager.import_plugin(f"{__name__}.{kind}")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.when != "teardown":
        item.stash[PASSED] = report.when == "call" and report.passed
    error = call.excinfo.value if call.excinfo else None
    folder = (getattr(item, "funcargs", None) or {}).get("output_path")
    if folder and isinstance(error, JevhostError) and (files := save_evidence(error, Path(folder))):
        report.sections.append(("jevhost evidence", "\n".join(map(str, files))))


def save_evidence(error: JevhostError, folder: Path) -> list[Path]:
    evidence = {"jevhost-screenshot.png": error.screenshot, "jevhost-snapshot.txt": (error.snapshot or "").encode()}
    files = {folder / name: content for name, content in evidence.items() if content}
    for file, content in files.items():
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return list(files)


def lockfile_of(test: pytest.Item) -> str:
    """Each test has a file of its own, so that workers never write the same one."""
    title = test.nodeid.partition("::")[2]
    words = re.sub(r"[\W_]+", "-", title.lower()).strip("-")[:50]
    return f"{test.path}-locks/{words}-{hashlib.sha256(title.encode()).hexdigest()[:6]}.lock.yaml"


@pytest.fixture
def jev_options() -> Options:
    """What `jevhost.attach` takes. Override this fixture to set it."""
    return {}


@pytest.fixture
def _jev_all_options(
    request: pytest.FixtureRequest, jev_options: Options, browser_context_args: dict[str, Any], output_path: str
) -> Options:
    """It asks for `output_path`, so that a failure's evidence has a place."""
    return {"url": browser_context_args.get("base_url"), "lockfile": lockfile_of(request.node), **jev_options}
