"""Records tasks on real applications, replays each flow on fresh data with no judge, and asks the database."""

import argparse
import os
import shutil
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from field import processes, report, tasks
from field.__main__ import load
from field.application import PASSWORD, Application
from field.jevhost import Jevhost
from field.outcome import Outcome, Run, judge
from field.processes import Fault
from field.recording.window import Recording, record
from field.tasks import Task

FOLDER = Path(__file__).resolve().parent
LEAST_SHARE = 0.95


@dataclass
class Result:
    recording: Recording
    has_password: bool
    replay: Outcome


def arguments(known: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/field-record", description=__doc__)
    parser.add_argument("applications", nargs="*", metavar="APPLICATION", help=f"default: {', '.join(known)}")
    parser.add_argument("--output", type=Path, metavar="FOLDER", help="keep the flows and jevhost's results here")
    options = parser.parse_args()
    for name in set(options.applications) - set(known):
        parser.error(f"{name} is not one of {', '.join(known)}")
    return options


def measure(application: Application, jevhost: Jevhost) -> Result:
    plan = tomllib.loads((FOLDER / f"{application.name}.toml").read_text("utf-8"))
    writes = [write for task in tasks.read(application.name) if task.name in plan["tasks"] for write in task.writes]
    # An `exact` task starts signed out.
    task = Task(jevhost.scratch / f"exact-recorded-{application.name}.yaml", writes)

    before = application.records()
    actions = plan["actions"].replace("${password}", PASSWORD)
    recording = record(jevhost, application.url + plan["start"], task.flow, actions)
    text = task.flow.read_text("utf-8")
    shutil.copy(task.flow, jevhost.output / f"{application.name}.yaml")
    by_hand = judge(application, task, before, Run(0))
    if not by_hand.done:
        raise Fault("\n".join(["the actions did not do their tasks:", *report.details(application.name, by_hand)]))

    application.reset()
    os.environ.update(dict.fromkeys(recording.variables, PASSWORD))
    before = application.records()
    return Result(recording, PASSWORD in text, judge(application, task, before, jevhost.run(application, task)))


def row(label: str, results: list[Result]) -> str:
    steps, targets, selectors = (
        sum(getattr(it.recording, name) for it in results) for name in ("steps", "targets", "selectors")
    )
    share = f"{targets - selectors} ({1 - selectors / targets:.1%})"
    passwords, replayed = sum(it.has_password for it in results), sum(it.replay.done for it in results)
    return f"{label:<13}{steps:>7}{targets:>9}{share:>14}{passwords:>21}{f'{replayed} of {len(results)}':>10}"


def main() -> int:
    known = sorted(file.stem for file in FOLDER.glob("*.toml"))
    options = arguments(known)
    results = {}
    with tempfile.TemporaryDirectory(prefix="field-") as scratch:
        output = (options.output or Path(scratch) / "output").resolve()
        output.mkdir(parents=True, exist_ok=True)
        jevhost = Jevhost.prepare(["--judge", "none"], Path(scratch), output)
        for application in map(load, options.applications or known):
            with application.running():
                results[application.name] = measure(application, jevhost)
    for name, result in results.items():
        if not result.replay.done:
            print(*report.details(name, result.replay), sep="\n")
    every = list(results.values())
    print(f"{'':<13}{'steps':>7}{'targets':>9}{'sentences':>14}{'files with password':>21}{'replayed':>10}")
    print(*(row(name, [result]) for name, result in results.items()), row("all", every), sep="\n")
    share = 1 - sum(it.recording.selectors for it in every) / sum(it.recording.targets for it in every)
    return int(share < LEAST_SHARE or any(it.has_password or not it.replay.done for it in every))


if __name__ == "__main__":
    processes.run_main("field-record", main)
