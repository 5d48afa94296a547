"""Each package gives a working `jevhost`, with no Rust."""

import json
import shutil
from pathlib import Path

from support import Project


def starts_a_project(user: Project, *jevhost: str | Path) -> None:
    assert not shutil.which("cargo", path=user.environment["PATH"])
    user.run(*jevhost, "init")
    assert "1 passed" in user.run(*jevhost, "run")


def test_the_wheel_runs_the_starter(project: Project, venv: Path) -> None:
    starts_a_project(project, venv / "bin/jevhost")
    project.run(venv / "bin/python", "-m", "jevhost", "validate", "missing.yaml", code=2)


def test_the_npm_packages_run_the_starter_with_no_install_script(project: Project, node_modules: Path) -> None:
    starts_a_project(project, node_modules / ".bin/jevhost")
    project.run(node_modules / ".bin/jevhost", "validate", "missing.yaml", code=2)
    manifests = [json.loads(file.read_text()) for file in node_modules.glob("jevhost*/package.json")]
    assert [manifest.get("scripts") for manifest in manifests] == [None, None]


def test_the_archive_has_completions_and_manual_pages(project: Project, dist: Path) -> None:
    project.run("tar", "-xzf", *dist.glob("*.tar.gz"), "--strip-components", "1")
    assert project.run("bin/jevhost", "--version").startswith("jevhost ")
    (project.folder / "bin/jevhost").unlink()
    loaded = project.run("bash", "-c", "source share/bash-completion/completions/jevhost && complete -p jevhost")
    assert "_jevhost" in loaded
    assert "jevhost\\-run(1)" in (project.folder / "share/man/man1/jevhost.1").read_text()
    assert "\\-\\-lock" in (project.folder / "share/man/man1/jevhost-run.1").read_text()
