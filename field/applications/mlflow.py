"""MLflow, a single-page application in React that tracks experiments and models, from PyPI. It has no accounts."""

import json
from collections.abc import Mapping
from typing import Any

from field import database, pypi
from field.application import Application
from field.processes import Command

# `mlflow server` starts this in a process of its own, which could look up other hosts. The assistant is taken
# out, as a stray click on it would call a model's server or run a program.
START = """
import uvicorn
from mlflow.server.assistant.api import assistant_router
assistant_router.routes.clear()
uvicorn.run("mlflow.server.fastapi_app:app", host="127.0.0.1", port=int(sys.argv[1]), loop="asyncio")
"""
# Each run has its status, its parameters and its metrics.
EXPERIMENTS: dict[str, dict[str, tuple[str, dict[str, str], dict[str, float]]]] = {
    "Passenger forecast": {
        "baseline": ("FINISHED", {"depth": "3", "optimizer": "sgd"}, {"accuracy": 0.71, "loss": 0.62}),
        "with-weather": ("FINISHED", {"depth": "6", "optimizer": "adam"}, {"accuracy": 0.88, "loss": 0.31}),
        "with-holidays": ("FINISHED", {"depth": "8", "optimizer": "adam"}, {"accuracy": 0.84, "loss": 0.38}),
        "too-deep": ("FAILED", {"depth": "40", "optimizer": "sgd"}, {"accuracy": 0.52, "loss": 1.9}),
    },
    "Fuel use": {"first-try": ("FINISHED", {"depth": "4"}, {"accuracy": 0.66})},
    "Old trials": {},
}
# Each has its description and the run of each version.
MODELS: dict[str, tuple[str, list[str]]] = {
    "delay-predictor": ("Says how late a ferry will be", ["baseline", "with-weather", "with-holidays"]),
    "ticket-pricer": ("Suggests a fare", ["first-try"]),
    "gull-counter": ("Counts birds on the pier", []),
}
MARCH_2026 = 1_772_355_600_000
HOUR = 3_600_000


class MLflow(Application):
    version = "3.18.0"
    database_file = "mlflow.db"
    bookkeeping = r"""
        alembic_version | latest_metrics | jobs
        | \w+\.(creation_time | last_updated?_time | deleted_time)
    """

    def install(self) -> None:
        pypi.install(self.program, f"mlflow=={self.version}")

    def server(self) -> tuple[Command, dict[str, Any]]:
        environment = {
            "PATH": str(self.program / "bin"),
            "HOME": str(self.data),
            "_MLFLOW_SERVER_FILE_STORE": f"sqlite:///{self.sqlite}",
            "_MLFLOW_SERVER_REGISTRY_STORE": f"sqlite:///{self.sqlite}",
            "_MLFLOW_SERVER_ARTIFACT_ROOT": "mlflow-artifacts:/",
            "_MLFLOW_SERVER_ARTIFACT_DESTINATION": str(self.data / "artifacts"),
            "_MLFLOW_SERVER_SERVE_ARTIFACTS": "true",
            "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
            "MLFLOW_DISABLE_TELEMETRY": "true",
            "MLFLOW_MODEL_CATALOG_URI": "",
        }
        return pypi.python(self.program, START, str(self.port)), {"cwd": self.data, "env": environment}

    def sign_in(self) -> None:
        pass

    def api(self, method: str, path: str, body: Any = None) -> Any:
        """Ids of runs are random, so `run` in a body gives one by its name."""
        if body and "run" in body:
            body = dict(body)
            body["run_id"] = run_id(self, body.pop("run"))
        return json.loads(self.request(method, f"/api/2.0/mlflow{path}", body))

    def seed(self) -> None:
        for name, runs in EXPERIMENTS.items():
            add_experiment(self, name, runs)
        for name, model in MODELS.items():
            add_model(self, name, *model)
        self.api("POST", "/registered-models/alias", {"name": "delay-predictor", "alias": "champion", "version": "2"})


def run_id(mlflow: Application, name: str) -> str:
    runs = database.query(mlflow.sqlite, "SELECT run_uuid, name FROM runs")
    return next(str(run["run_uuid"]) for run in runs if run["name"] == name)


def add_experiment(
    mlflow: Application, name: str, runs: Mapping[str, tuple[str, dict[str, str], dict[str, float]]]
) -> None:
    kind = {"key": "mlflow.experimentKind", "value": "custom_model_development"}
    experiment = mlflow.api("POST", "/experiments/create", {"name": name, "tags": [kind]})
    for number, (run_name, (status, parameters, metrics)) in enumerate(runs.items(), 1):
        start = MARCH_2026 + number * HOUR
        run = {**experiment, "run_name": run_name, "start_time": start, "user_id": "ada"}
        made = {"run_id": mlflow.api("POST", "/runs/create", run)["run"]["info"]["run_id"]}
        batch = {
            "params": [{"key": key, "value": value} for key, value in parameters.items()],
            "metrics": [{"key": key, "value": value, "timestamp": start} for key, value in metrics.items()],
        }
        mlflow.api("POST", "/runs/log-batch", made | batch)
        mlflow.api("POST", "/runs/update", {**made, "status": status, "end_time": start + number * 90_000})


def add_model(mlflow: Application, name: str, description: str, runs: list[str]) -> None:
    mlflow.api("POST", "/registered-models/create", {"name": name, "description": description})
    for run in runs:
        source = f"runs:/{run_id(mlflow, run)}/model"
        mlflow.api("POST", "/model-versions/create", {"name": name, "source": source, "run": run})
