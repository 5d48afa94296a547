"""Fits the weights of host/local/src/pick/score.rs to the targets of labelled pages, and prints them."""

import argparse
import itertools
import json
import re
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

# Code decides the other kinds, or their names say nothing of the answer.
KINDS = ("paraphrase", "intent", "icon", "absent")
# A wrong click costs more than none, so every score is lowered by this much.
CAUTION = 0.3
DECAY = 0.2
# A selector for what lies around a control does not give that control's name.
CONTAINERS = ("navigation", "form", "group", "listitem", "main", "row", "cell", "card", "region", "heading", "list")

# Clicks change nothing, and F9 puts the number of the next case in the address, which the log gives.
STILL = b"""<script>
for (const type of ["mousedown", "click"])
  addEventListener(type, (event) => (event.preventDefault(), event.stopPropagation()), true);
addEventListener("keydown", () => history.replaceState(null, "", `/${Number(location.pathname.slice(1)) + 1}`));
</script>"""

# The features of each scored name, and whether it is the right control's.
Example = tuple[Tensor, Tensor]


def run(binary: str, cases: list[tuple[Path, dict[str, Any]]]) -> list[Example]:
    class Pages(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(cases[int(self.path[1:])][0].read_bytes() + STILL if self.path[1:].isdigit() else b"")

        def log_message(self, format: str, *args: Any) -> None:
            pass

    def steps(case: dict[str, Any]) -> list[dict[str, Any]]:
        # The hover only makes the result say what the right control is called.
        tried = [{"hover": f"css={case['is'] or 'html'}"}, {"click": case["say"]}]
        return [*({**step, "timeout": "300ms", "optional": True} for step in tried), {"press": "F9"}]

    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for _, group in itertools.groupby(range(len(cases)), lambda number: cases[number][0]):
            numbers = list(group)
            url = f"http://127.0.0.1:{server.server_port}/{numbers[0]}"
            flow = {
                "name": str(numbers[0]),
                "url": url,
                "steps": [step for it in numbers for step in steps(cases[it][1])],
            }
            Path(folder, f"{numbers[0]:04}.yaml").write_text(json.dumps(flow, ensure_ascii=False), "utf-8")
        command = [binary, "run", folder, "--json", "--judge", "local", "--lock", "off", "-vv"]
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        server.shutdown()
    flows = json.loads(ran.stdout)["flows"]
    first_steps = {number: step for it in flows for number, step in enumerate(it["steps"][::3], int(it["name"]))}
    examples = []
    for number, block in re.findall(r"picking on \S+/(\d+)\n(.*?)(?=picking on|\Z)", ran.stderr, re.DOTALL):
        scored = [json.loads(line) for line in re.findall(r"scored (\{.*\})", block)]
        has_target = bool(cases[int(number)][1]["is"])
        right = "".join(it.get("chosen", "") for it in first_steps[int(number)]["decisions"][:1] if has_target)
        own = re.split(r'(?<=["\])]) in ', right)[0]
        if scored and bool(right) == has_target and own.partition(" ")[0] not in CONTAINERS:
            is_right = [json.dumps(it["control"], ensure_ascii=False) in own for it in scored]
            examples.append((torch.tensor([it["features"] for it in scored]), torch.tensor(is_right)))
    return examples


def fit(examples: list[Example]) -> Tensor:
    """The right control's best name competes with the wrong ones, and with "none of these", whose score is 0."""
    weights, none = torch.zeros(examples[0][0].shape[1], requires_grad=True), torch.zeros(1)
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def error(scores: Tensor, is_right: Tensor) -> Tensor:
        best = [scores[is_right].max()[None]] if is_right.any() else []
        return -torch.cat([*best, none, scores[~is_right]]).log_softmax(0)[0]

    def loss() -> Tensor:
        optimiser.zero_grad()
        errors = torch.stack([error(features @ weights, is_right) for features, is_right in examples])
        total = errors.sum() + DECAY * weights[1:].square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return torch.cat([weights[:1] - CAUTION, weights[1:]]).detach()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a built jevhost")
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="as for scripts/eval")
    options = parser.parse_args()
    files = [file for folder in options.folders for file in sorted(folder.glob("*.json"))]
    cases = [(file.with_suffix(".html"), it) for file in files for it in json.loads(file.read_bytes())["targets"]]
    examples = run(options.binary, [(page, case) for page, case in cases if case["kind"] in KINDS])
    print(f"{len(examples)} questions:", [round(weight, 2) for weight in fit(examples).tolist()])


if __name__ == "__main__":
    main()
