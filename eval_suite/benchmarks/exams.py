"""Times the import of each real paper, and a run of all of them against a slow local server."""

import os
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

import click

from eval_suite.benchmarks.escalation import LATENCY, SlowServer
from eval_suite.benchmarks.harness import PATENTRIAGE, real_data, time_process


@click.command()
@click.option("--serial/--no-serial", default=True, help="Also time one call at a time.")
def main(serial: bool) -> None:
    papers = real_data() / "eqe" / "pre"
    with tempfile.TemporaryDirectory() as scratch, SlowServer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # A new home has no stored reply, and keeps these calls out of the user's audit log.
        os.environ["PATENTRIAGE_HOME"] = str(Path(scratch, "home"))

        def timed(name: str, arguments: Sequence[object]) -> None:
            server.arrivals.clear()
            before = sum(os.times()[2:4])  # of child processes
            timing = time_process([*PATENTRIAGE, "eqe", *arguments], Path(scratch, "out"))
            cpu = sum(os.times()[2:4]) - before
            print(
                f"| {name} | {timing.seconds:.1f} s | {cpu:.1f} s | {timing.peak_mb:.0f} MB "
                f"| {len(server.arrivals)} |",
                flush=True,
            )

        print("| Command | Wall | CPU | Memory | Calls |")
        for year in sorted({path.name[:4] for path in papers.iterdir()}):
            timed(f"Import {year}", ["import", *papers.glob(f"{year}_*")])
        timed("Import all again", ["import", papers])

        run = ["run", "--year", "all", "--base-url", f"http://127.0.0.1:{server.server_port}"]
        fast = [*run, "--llm", "anthropic/claude-opus-5-5"]
        timed(f"All years, {LATENCY} s a call", fast)
        timed("The same again", fast)
        if serial:
            timed("One call at a time", [*run, "--llm", "anthropic/other", "--concurrency", 1])
        timed("Report", ["report"])
        server.shutdown()


if __name__ == "__main__":
    main()
