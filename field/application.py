"""What each application must provide, and how one is installed, seeded, started and reset."""

import fcntl
import hashlib
import inspect
import json
import os
import shutil
import socket
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any, ClassVar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from field import database
from field.processes import Command, Fault, started

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "jevhost-dev" / "field"
PASSWORD = "harbour-lantern-42"


class Application(ABC):
    version: ClassVar[str]
    # The SQLite file, in the data folder.
    database_file: ClassVar[str]
    # A verbose regular expression for each `TABLE` and `TABLE.COLUMN` that is no record, such as a session or a count.
    bookkeeping: ClassVar[str]
    # Queries for records that no one table holds. Each gives a column `row_id`.
    views: ClassVar[Mapping[str, str]] = {}

    def __init__(self) -> None:
        self.name = type(self).__module__.rpartition(".")[2]
        self.program = CACHE / self.name / "program"
        self.seeded = CACHE / self.name / "seeded"
        self.data = Path()
        self.port = 0
        self.cookies = CookieJar()

    @abstractmethod
    def install(self) -> None:
        """Puts the program in `self.program`."""

    def initialise(self) -> None:  # noqa: B027
        """Makes the database and the first user in the empty `self.data`, unless the server does."""

    @abstractmethod
    def server(self) -> tuple[Command, dict[str, Any]]:
        """The command that serves `self.data` at `self.url`, with its options for `Popen`."""

    @abstractmethod
    def sign_in(self) -> None:
        """Leaves a session in `self.cookies`."""

    @abstractmethod
    def api(self, method: str, path: str, body: Any = None) -> Any:
        """Calls the application's API as the first user."""

    @abstractmethod
    def seed(self) -> None:
        """Adds the records that the tasks start from."""

    def secrets(self) -> dict[str, Any]:
        """Those that its flows may read beside the password, as a configuration gives them."""
        return {}

    def reset(self) -> None:
        """Undoes the last task, while the server runs."""
        database.copy(self.data / "start.sqlite", self.sqlite)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def sqlite(self) -> Path:
        return self.data / self.database_file

    def records(self) -> database.Records:
        return database.read(self.sqlite, self.bookkeeping, self.views)

    def request(self, method: str, path: str, body: Any = None, *, form: bool = False, **headers: str) -> str:
        data = None if body is None else (urlencode(body, doseq=True) if form else json.dumps(body)).encode()
        headers["Content-Type"] = "application/x-www-form-urlencoded" if form else "application/json"
        opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        try:
            with opener.open(Request(self.url + path, data, headers, method=method), timeout=120) as response:
                return str(response.read(), "utf-8")
        except HTTPError as error:
            raise Fault(f"{self.name} answered {method} {path} with {error.code}: {error.read()[:500]!r}") from None

    def cookie(self, name: str) -> str:
        return next((cookie.value or "" for cookie in self.cookies if cookie.name == name), "")

    @contextmanager
    def running(self) -> Iterator[None]:
        """Serves a copy of the seeded data, with the first user signed in."""
        self._prepare()
        with self._new_data():
            shutil.copytree(self.seeded, self.data, dirs_exist_ok=True)
            with self._serving():
                database.copy(self.sqlite, self.data / "start.sqlite")
                yield

    def _prepare(self) -> None:
        self.program.parent.mkdir(parents=True, exist_ok=True)
        source = hashlib.sha256(Path(inspect.getfile(type(self))).read_bytes()).hexdigest()
        with (self.program.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for folder, stamp, make in (self.program, self.version, self.install), (self.seeded, source, self._seed):
                mark = folder / f".made-from-{stamp}"
                if not mark.exists():
                    print(f"field: preparing {self.name} {self.version} in {folder}", file=sys.stderr)
                    shutil.rmtree(folder, ignore_errors=True)
                    make()
                    mark.touch()

    def _seed(self) -> None:
        with self._new_data():
            self.initialise()
            with self._serving():
                self.seed()
            shutil.copytree(self.data, self.seeded)

    @contextmanager
    def _new_data(self) -> Iterator[None]:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.cookies.clear()
        with tempfile.TemporaryDirectory(prefix=f"field-{self.name}-") as folder:
            self.data = Path(folder)
            yield

    @contextmanager
    def _serving(self) -> Iterator[None]:
        command, options = self.server()
        log = self.data / "server.log"
        with log.open("w") as output, started(command, stdout=output, stderr=output, **options) as process:
            deadline = time.monotonic() + 600
            while not self._listens():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise Fault(f"{self.name} did not start:\n{log.read_text(errors='replace')[-2000:]}")
                time.sleep(0.2)
            self.sign_in()
            yield

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
