"""A site that remembers what it was sent, apart for each folder of its URLs. It is also a judge that says yes.

`FOLDER/received` lists the writes as `NAME BODY`, and `/judged` gives all that the judge was sent. A write to `lost` is
taken, and its connection closed with no answer.
"""

import html
import json
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

PAGES = Path(__file__).parent / "pages"


class Shop(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.received: dict[str, list[str]] = defaultdict(list)
        self.judged = ""
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    # Chromium sends a write again only on a connection that it has used before.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Shop

    def do_GET(self) -> None:
        folder, _, name = self.path.rpartition("/")
        page = PAGES / f"{name}.html"
        if page.is_file():
            self.answer(page.read_text().replace("{{other}}", f"http://localhost:{self.server.server_port}{folder}"))
        elif name == "report.csv":
            self.answer("total\n42\n", "text/csv")
        else:
            facts = {"received": self.server.received[folder], "judged": self.server.judged}
            self.answer(json.dumps(facts.get(name, self.headers["Cookie"])), "application/json")

    def do_POST(self) -> None:
        folder, _, name = self.path.rpartition("/")
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        if '"questions"' in body:
            return self.judge(body)
        self.server.received[folder].append(f"{name} {body}".strip())
        if name == "lost":
            self.close_connection = True
        else:
            coupon = html.escape(dict(parse_qsl(body)).get("coupon", ""))
            self.answer(f"<title>Thank you</title><p role=status>Your order has been placed.<p>Coupon: {coupon}")

    def judge(self, body: str) -> None:
        self.server.judged += body
        answers = {}
        for name, question in json.loads(body)["questions"].items():
            options = list(question.get("criteria") or {}) if question["type"] == "choice" else []
            shares = {option: float(option == options[-1]) for option in options}
            choice = options and {"type": "choice", "choice": options[-1], "probabilities": shares}
            answers[name] = choice or {"type": "noul", "noul": 1}
        self.answer(json.dumps({"model": "yes", "answers": answers}), "application/json")

    def answer(self, text: str, kind: str = "text/html") -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass
