"""Times escalation through the Anthropic SDK, against a slow server on this machine."""

import json
import os
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click

from eval_suite.benchmarks.harness import PATENTRIAGE, read, time_process, write_ideas
from patentriage.evidence.casebook import find_index
from patentriage.triage.model import find_model

VERDICT = {"label": "GRANTED", "confidence": "LOW", "reasoning": "A fixed reply.", "cites": []}
MESSAGE = {"content": [{"type": "text", "text": json.dumps(VERDICT)}], "stop_reason": "end_turn"}
LATENCY = 1


class SlowServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), SlowModel)
        self.arrivals: list[float] = []


class SlowModel(BaseHTTPRequestHandler):
    server: SlowServer

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.arrivals.append(time.perf_counter())
        time.sleep(LATENCY)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(MESSAGE).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@click.command()
@click.option("--ideas", "count", default=200, help="Ideas, all of which are escalated.")
@click.option("--serial/--no-serial", default=True, help="Also time one call at a time.")
def main(count: int, serial: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch, SlowServer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        ideas, output = Path(scratch, "in.jsonl"), Path(scratch, "out.jsonl")
        write_ideas(ideas, count)
        screen = [*PATENTRIAGE, "screen", ideas, "--threshold", 1, "--format", "jsonl"]
        screen += ["--model", find_model("starter"), "--index", find_index("casebook")]
        screen += ["--llm", "anthropic/claude-opus-5-5"]
        screen += ["--base-url", f"http://127.0.0.1:{server.server_port}"]
        runs = {"Scoring alone": ["--no-escalate"], "Default": ["--escalate"]}
        if serial:
            runs["One at a time"] = ["--escalate", "--concurrency", "1"]

        print("| Run | Time | Calls | Escalated | First call after |")
        for name, options in runs.items():
            # A new home has no cached reply, and keeps these calls out of the user's audit log.
            os.environ["PATENTRIAGE_HOME"] = str(Path(scratch, name))
            time_process([*PATENTRIAGE, "models", "fetch"], output)
            server.arrivals.clear()
            start = time.perf_counter()
            seconds = time_process([*screen, *options], output).seconds
            escalated = sum(record["route"] == "escalated" for record in read(output))
            first = f"{min(server.arrivals) - start:.1f} s" if server.arrivals else "-"
            cells = (name, f"{seconds:.1f} s", len(server.arrivals), escalated, first)
            print("|", " | ".join(map(str, cells)), "|", flush=True)
        server.shutdown()


if __name__ == "__main__":
    main()
