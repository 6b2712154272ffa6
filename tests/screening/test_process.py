"""What only a process of its own can show: imports, sockets, pipes, kills and neighbours."""

import json
import subprocess
import sys
import time
from pathlib import Path

from ideas import numbered, write_idea, write_table

COMMAND = [sys.executable, "-m", "patentriage"]
WATCHED = """
import atexit, os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(99))
heavy = {"torch", "transformers", "huggingface_hub", "anthropic", "openai", "keyring", "pandas"}
atexit.register(lambda: heavy & set(sys.modules) and os._exit(98))
from patentriage.cli.main import main
main()
"""


def start(*args):
    return subprocess.Popen([*COMMAND, *args], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def kill_once_it_has_saved_progress(process, home):
    while not any(path.stat().st_size > 50_000 for path in home.glob("confidential/*/*.sqlite")):
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.communicate()


def test_a_local_run_opens_no_socket_and_loads_no_heavy_library(cli, monkeypatch):
    cli("models", "fetch")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-consent")
    command = [sys.executable, "-c", WATCHED, "screen", write_idea("idea.txt")]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_a_closed_pipe_ends_quietly(cli):
    cli("models", "fetch")
    with start("screen", write_table("many.csv", numbered(2000)), "--format", "jsonl") as process:
        assert json.loads(process.stdout.readline())["id"] == "n0"
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
        assert process.wait() == 141


def test_a_killed_screening_resumes(cli, home, screen):
    arguments = ["screen", write_table("many.csv", numbered(400)), "-o", "out.jsonl"]
    kill_once_it_has_saved_progress(start(*arguments), home)
    assert not Path("out.jsonl").exists()
    assert "Resuming" in cli(*arguments).stderr
    records = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert len(records) == 400
    assert records[:3] == screen(write_table("few.csv", numbered(3)))
    assert not list(home.glob("confidential/*/*.sqlite"))


def test_a_killed_add_leaves_the_old_index(cli, home):
    cli("index", "build", write_idea("idea.txt"), "-o", "ours")
    arguments = ["index", "add", write_table("many.csv", numbered(400)), "--index", "ours"]
    kill_once_it_has_saved_progress(start(*arguments), home)
    assert "1 applications" in cli("index", "info", "ours").stdout
    assert "holds 401" in cli(*arguments).stdout


def test_adds_at_the_same_time_all_land(cli):
    cli("index", "build", write_idea("idea.txt"), "-o", "ours")
    tables = [write_table(f"{row[0]}.csv", [row]) for row in numbered(3)]
    for process in [start("index", "add", table, "--index", "ours") for table in tables]:
        process.communicate()
    assert "4 applications" in cli("index", "info", "ours").stdout
