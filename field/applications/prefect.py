"""Prefect, a single-page application in React that schedules workflows, from PyPI. It has no accounts."""

import json
import os
from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import quote

from field import database, pypi
from field.application import Application
from field.processes import Command

# Without its background services, it writes only when it is asked to.
START = """
import uvicorn
from prefect.server.api.server import create_app
uvicorn.run(create_app(webserver_only=True), host="127.0.0.1", port=int(sys.argv[1]), loop="asyncio")
"""
POOLS = {
    "office-server": ("The machine in the harbour office", 4),
    "night-shift": ("Long jobs after closing time", 2),
    "old-laptop": ("No longer in use", None),
}
# Each has its flow, its work pool, its tags and its schedule.
DEPLOYMENTS = {
    "hourly-bookings": ("import-bookings", "office-server", ["sales"], "0 * * * *"),
    "monthly-invoices": ("send-invoices", "night-shift", ["finance"], "0 2 1 * *"),
    "morning-tides": ("tide-forecast", "office-server", ["weather"], "0 6 * * *"),
}
VARIABLES = {"harbour_name": "Askholm", "max_passengers": 240, "vat_percent": 25, "old_fax_number": "555 0100"}
LIMITS = {"booking-database": 5, "mail-server": 2, "weather-service": 10}


class Prefect(Application):
    version = "3.9.1"
    database_file = "prefect.db"
    bookkeeping = r"""
        alembic_version | configuration | csrf_token | events | event_resources | \w+_fts\w* | flow_run_state
        | automation_(bucket | event_follower | related_resource)
        # The view `queue` stands for this.
        | work_queue
        | \w+\.(created | updated | updated_by | last_polled | status | last_status_event_id | last_transitioned_\w+)
    """
    views: ClassVar[Mapping[str, str]] = {
        "queue": """
            SELECT queue.rowid AS row_id, queue.name, queue.description, queue.is_paused, queue.concurrency_limit,
                priority, pool.name AS pool
            FROM work_queue AS queue LEFT JOIN work_pool AS pool ON pool.id = work_pool_id""",
    }

    def install(self) -> None:
        pypi.install(self.program, f"prefect=={self.version}")

    def server(self) -> tuple[Command, dict[str, Any]]:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.data),
            "PREFECT_HOME": str(self.data),
            "PREFECT_UI_API_URL": f"{self.url}/api",
            "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
            "DO_NOT_TRACK": "1",
        }
        return pypi.python(self.program, START, str(self.port)), {"cwd": self.data, "env": environment}

    def sign_in(self) -> None:
        pass

    def api(self, method: str, path: str, body: Any = None) -> Any:
        """Ids are random, so `TABLE:NAME` in a path stands for the id of that record. A schedule's name is its cron."""
        parts = [id_of(self, *part.split(":")) if ":" in part else quote(part) for part in path.split("/")]
        return json.loads(self.request(method, "/api" + "/".join(parts), body) or "null")

    def seed(self) -> None:
        for name, (description, limit) in POOLS.items():
            add_pool(self, name, description, limit)
        for name, deployment in DEPLOYMENTS.items():
            add_deployment(self, name, *deployment)
        for name, value in VARIABLES.items():
            self.api("POST", "/variables/", {"name": name, "value": value})
        for name, limit in LIMITS.items():
            self.api("POST", "/v2/concurrency_limits/", {"name": name, "limit": limit})


def id_of(prefect: Application, table: str, name: str) -> str:
    column = "json_extract(schedule, '$.cron')" if table == "deployment_schedule" else "name"
    rows = database.query(prefect.sqlite, f"SELECT id, {column} AS name FROM {table}")
    return next(str(row["id"]) for row in rows if row["name"] == name)


def add_pool(prefect: Application, name: str, description: str, limit: int | None) -> None:
    kinds = prefect.api("GET", "/collections/views/aggregate-worker-metadata")
    template = kinds["prefect"]["process"]["default_base_job_configuration"]
    pool = {"name": name, "description": description, "concurrency_limit": limit}
    prefect.api("POST", "/work_pools/", {**pool, "type": "process", "base_job_template": template})


def add_deployment(prefect: Application, name: str, flow: str, pool: str, tags: list[str], cron: str) -> None:
    deployment = {"name": name, "work_pool_name": pool, "tags": tags, "entrypoint": "flows.py:main"}
    schedules = [{"schedule": {"cron": cron, "timezone": "UTC"}}] if cron else []
    flow_id = prefect.api("POST", "/flows/", {"name": flow})["id"]
    prefect.api("POST", "/deployments/", {**deployment, "flow_id": flow_id, "schedules": schedules})
