"""Writes or checks the generated files of both bindings. Start it with scripts/build-bindings."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import python
import steps
import typescript

BINDINGS = Path(__file__).resolve().parent.parent


def formatted(path: str, source: str) -> str:
    command = ["ruff", "format", "--no-cache", "--stdin-filename", str(BINDINGS / path)]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def generate(binary: str) -> dict[str, str]:
    flow = json.loads(subprocess.check_output([binary, "schema", "flow"]))
    protocol = json.loads(subprocess.check_output([binary, "bridge", "--schema"]))
    methods, definitions = steps.methods(flow, protocol), steps.definitions(flow, protocol)
    sources = python.files(protocol["version"], definitions, methods)
    paths = ["python/jevhost/types.py", "python/jevhost/_steps.py"]
    return {
        "node/src/generated/types.ts": typescript.types(protocol["version"], definitions, methods),
        "node/src/generated/steps.ts": typescript.steps(methods),
        **{path: formatted(path, source) for path, source in zip(paths, sources, strict=True)},
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("binary")
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    for name, text in generate(arguments.binary).items():
        path = BINDINGS / name
        if not arguments.check:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"host/bindings/{name} is older than the Rust types: run scripts/build-bindings.")


if __name__ == "__main__":
    main()
