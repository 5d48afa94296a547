"""A user's folder, in which the packages are installed and no Rust is on the PATH."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUITES = Path(__file__).parent / "suites"
# Generous, for a heavily loaded machine.
TIMEOUT = 600


@dataclass
class Project:
    folder: Path
    environment: dict[str, str]

    def run(self, *command: str | Path, code: int = 0, **variables: str) -> str:
        """Gives stdout and stderr together."""
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT,
        )
        assert done.returncode == code, done.stdout
        return done.stdout

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def copy(self, name: str, to: str | None = None) -> None:
        shutil.copy(SUITES / name, self.folder / (to or name))


def example(language: str, words: str) -> str:
    """The one example of the guide that is in this language and has these words."""
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs/playwright.md").read_text())
    [found] = [block for block in blocks if words in block]
    return str(found)
