"""A server on this machine that stands in for HUPD's files and the USPTO's Open Data Portal."""

import json
import threading
from collections import defaultdict
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import planted

from eval_suite.benchmarks import made_up_sources
from eval_suite.benchmarks.made_up_sources import OARD

KEY = "made-up-key"
NO_MATCH = {"code": "404", "detailedMessage": "No matching records found, refine your search"}
GROUND = "Claims 1-3 are rejected under 35 U.S.C. 103 as obvious over Doe in view of Roe."


@dataclass
class Filing:
    number: int
    decision: str
    actions: tuple = ()  # the grounds of each office action, such as "102 103"
    filed: str = "2014-03-01"
    closed: str | None = "2016-09-01"
    title: str | None = None
    abstract: str | None = None
    inventor: str | None = None

    def text(self):
        title, abstract = planted.invention(self.number, "REJECTED" in self.decision)
        abstract = abstract if self.abstract is None else self.abstract
        return self.number, self.title or title, abstract, self.inventor or f"No{self.number}"


def usual_filings(per_year, years=(2014, 2015)):
    """Half are granted at once. The others are abandoned under §103, as their texts betray."""
    return [
        Filing(
            year % 100 * 1_000_000 + n,
            *(("REJECTED", ("103",)) if n % 2 else ("ACCEPTED", ())),
            filed=f"{year}-03-01",
        )
        for year in years
        for n in range(per_year)
    ]


class Sources(ThreadingHTTPServer):
    """`faults[name]` lists what goes wrong with the next requests for the path that ends so.

    A fault is an HTTP status, "cut", "no ranges" or "login page".
    """

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.folder = folder
        self.store = self  # the server that bulk downloads are redirected to
        self.faults = defaultdict(list)
        self.requests = []  # (last part of the path, headers)
        self.records = {}  # office actions, by application number

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up when they have read enough, or are killed."""

    def publish(self, filings):
        made_up_sources.write_metadata(self.folder, pd.DataFrame(filings).assign(art_unit="3753"))
        for year in {filing.filed[:4] for filing in filings}:
            texts = (filing.text() for filing in filings if filing.filed.startswith(year))
            made_up_sources.write_archive(self.folder, year, texts)
        actions = [
            (filing.number, int("102" in grounds), int("103" in grounds))
            for filing in filings
            for grounds in filing.actions
        ]
        columns = ["app_id", "rejection_102", "rejection_103"]
        made_up_sources.write_actions(self.folder, pd.DataFrame(actions, columns=columns))
        for number, _, under_103 in actions:
            if under_103:
                record = {"legacyDocumentCodeIdentifier": ["CTNF"], "bodyText": [f"Hi. {GROUND}"]}
                self.records[str(number)] = [record]
        return self.folder / OARD

    def asked_for(self, name):
        return [headers for asked, headers in self.requests if asked == name]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        server, path = self.server, urlsplit(self.path).path
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        name = path.rpartition("/")[2]
        server.requests.append((name, self.headers))
        fault = server.faults[name].pop(0) if server.faults[name] else None
        if isinstance(fault, int):
            return self.send(fault, {"code": fault}, {"Retry-After": 0})
        if fault == "login page":
            return self.send(200, b"<html>Log in</html>", {"Content-Type": "text/html"})
        if not path.startswith("/api/v1/"):
            return self.file(server.folder / path[1:], fault)
        if self.headers["X-API-KEY"] != KEY:
            return self.send(403, {"message": "Forbidden"})
        return self.portal(path.removeprefix("/api/v1/"), parse_qs(body))

    do_POST = do_GET

    def portal(self, route, form):
        bulk = f"datasets/products/files/PTOFFACT/2017/{OARD}"
        if route == "datasets/products/PTOFFACT":
            file = {"fileName": OARD, "fileDownloadURI": f"{self.server.url}/api/v1/{bulk}"}
            product = {"productFileBag": {"fileDataBag": [file]}}
            return self.send(200, {"bulkDataProductBag": [product]})
        if route == bulk:
            return self.send(302, b"", {"Location": f"{self.server.store.url}/{OARD}?signature=x"})
        assert (self.command, route) == ("POST", "patent/oa/oa_actions/v1/records")
        number = form["criteria"][0].removeprefix("patentApplicationNumber:")
        if not (records := self.server.records.get(number)):
            return self.send(404, NO_MATCH)
        start, rows = int(form["start"][0]), int(form["rows"][0])
        page = {"numFound": len(records), "start": start, "docs": records[start : start + rows]}
        return self.send(200, {"response": page})

    def file(self, path, fault):
        if not path.exists():
            return self.send(404, b"Entry not found")
        content, status = path.read_bytes(), 200
        if self.headers["Range"] and fault != "no ranges":
            content = content[int(self.headers["Range"].removeprefix("bytes=")[:-1]) :]
            status = 206 if content else 416
        sent = content[: len(content) // 2] if fault == "cut" else content
        return self.send(status, sent, {"Content-Length": len(content)})

    def send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(data)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
