"""Settings, `doctor`, and getting the models onto a machine."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from ideas import write_idea


def test_flag_beats_variable_beats_file_beats_default(cli, screen, monkeypatch):
    def shown(*flags):
        return len(screen(write_idea("idea.txt"), *flags)[0]["evidence"])

    assert shown() == 3
    cli("config", "set", "k", 4)
    assert shown() == 4
    monkeypatch.setenv("PATENTRIAGE_K", "5")
    assert (shown(), shown("-k", 6)) == (5, 6)
    listed = json.loads(cli("config", "--format", "json").stdout)["settings"]
    assert listed["k"] == {"value": 5, "source": "PATENTRIAGE_K"}


def test_settings_keep_comments_and_refuse_nonsense(cli, home):
    file = home / "config.toml"
    file.write_text("# firm policy\nevidence = 'NONE'\n")
    cli("config", "set", "threshold", 0.7)
    assert "# firm policy" in file.read_text()
    assert cli("config", "get", "evidence").stdout == "none\n"
    for value in ("nan", "0.2", "high"):
        assert "threshold" in cli("config", "set", "threshold", value, status=2).stderr
    file.write_text("evidense = 'none'\n")
    assert "evidense" in cli("screen", write_idea("idea.txt"), status=2).stderr


def test_a_stored_index_works_from_any_folder(cli, screen, monkeypatch):
    cli("index", "build", write_idea("idea.txt"), "-o", "ours")
    cli("config", "set", "index", "ours")
    monkeypatch.chdir("ours")
    assert len(screen("../idea.txt")[0]["evidence"]) == 1


def test_without_the_hub_the_models_come_as_a_folder(cli, screen):
    [expected] = screen(write_idea("idea.txt"))
    cli("models", "pack", "stick")
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))  # never listens
        environment = os.environ | {
            "PATENTRIAGE_HOME": "elsewhere",
            "HF_HUB_CACHE": "empty-cache",
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "HF_HUB_OFFLINE": "1",
        }

        def offline(*args):
            command = [sys.executable, "-m", "patentriage", *args]
            return subprocess.run(command, env=environment, capture_output=True, text=True)

        refused = offline("screen", "idea.txt")
        assert refused.returncode == 2 and "models pack" in refused.stderr
        assert offline("models", "install", "stick").returncode == 0
        [record] = json.loads(offline("screen", "idea.txt", "--format", "json").stdout)
    assert record == expected

    next(Path("stick").glob("starter*/tokenizer.json")).write_text("{")
    assert "damaged" in cli("models", "install", "stick", status=2).stderr


def test_doctor_finds_damage_and_its_fix_mends_it(cli, monkeypatch):
    monkeypatch.setenv("PATENTRIAGE_HOME", "own")
    assert "models fetch" in cli("doctor").stdout
    cli("models", "fetch")
    next(Path("own").glob("built-in/starter-*/int8/weights.bin")).write_bytes(b"cut")
    assert "float32 is used" in cli("screen", write_idea("idea.txt")).stderr
    next(Path("own").glob("built-in/starter-*/weights.bin")).write_bytes(b"cut")
    assert "fetch --force" in cli("screen", "idea.txt", status=2).stderr
    findings = json.loads(cli("doctor", "--format", "json", status=1).stdout)
    [problem] = [finding for finding in findings if finding["status"] == "problem"]
    cli(*problem["fix"].split()[1:])
    assert "CPUExecutionProvider" in cli("doctor").stdout
