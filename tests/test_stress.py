"""Full disks, damaged stores and oversized input: nothing is lost, and the cause is named."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import made_up_law
import pytest
from ideas import numbered, write_idea, write_table
from loopback import Loopback, verdict

from patentriage.triage.model import find_model

resource = pytest.importorskip("resource")
SAMPLE_RUN = ["eqe", "run", "--year", "sample", "--llm", "always-true"]


def limited(limit, size, *args):
    return subprocess.run(
        [sys.executable, "-B", "-m", "patentriage", *args],
        preexec_fn=lambda: resource.setrlimit(limit, (size, size)),
        capture_output=True,
        text=True,
    )


def contents(folder):
    files = (Path(root, name) for root, _, names in os.walk(folder) for name in names)
    return {path: path.read_bytes() for path in files if path.stat().st_size}


@pytest.mark.parametrize(
    "command",
    [
        *(["screen", "few.csv", "-o", f"old.{kind}"] for kind in ("csv", "xlsx", "docx")),
        ["index", "add", "few.csv", "--index", "ours"],
        ["index", "build", "few.csv", "-o", "new"],
        ["config", "set", "k", "5"],
        ["models", "pack", "stick"],
        ["eqe", "law", "import", "law.csv"],
        SAMPLE_RUN,
    ],
    ids=" ".join,
)
def test_a_full_disk_loses_nothing_and_the_same_command_then_works(cli, command):
    cli("models", "fetch")
    cli("index", "build", write_idea("idea.txt"), "-o", "ours")
    cli("config", "set", "evidence", "natural")
    write_table("few.csv", numbered(3))
    made_up_law.write(Path("law.csv"))
    for kind in ("csv", "xlsx", "docx"):
        Path(f"old.{kind}").write_text("earlier results")
    before = contents(".")

    result = limited(resource.RLIMIT_FSIZE, 30, *command)
    assert result.returncode == 2 and "Traceback" not in result.stderr, result.stderr
    assert "File too large" in result.stderr or "disk" in result.stderr
    assert contents(".") == before
    cli(*command)


def test_a_full_disk_on_first_use_leaves_no_half_made_model(cli, monkeypatch):
    cli("models", "fetch")
    monkeypatch.setenv("PATENTRIAGE_HOME", "new-home")
    result = limited(resource.RLIMIT_FSIZE, 5_000_000, "screen", write_idea("idea.txt"))
    assert result.returncode == 2 and "File too large" in result.stderr
    assert not contents("new-home")


DAMAGE = {
    "missing": lambda data: None,
    "cut short": lambda data: data[: len(data) // 2],
    "hollow": lambda data: b'{"format_version": 1}',
}


def survives_damage(cli, files, *command):
    """Each file is damaged in turn. A command that does not notice must not have needed it."""
    expected = cli(*command).stdout
    assert files
    for path in files:
        whole = path.read_bytes()
        for name, damage in DAMAGE.items():
            path.unlink(missing_ok=True)
            if (data := damage(whole)) is not None:
                path.write_bytes(data)
            result = cli(*command, status=None)
            if result.exit_code:
                assert result.stderr.strip(), (path, name)
            else:
                assert result.stdout == expected, (path, name)
        path.write_bytes(whole)


def test_a_damaged_model(cli):
    shutil.copytree(find_model("starter"), "model", ignore=shutil.ignore_patterns("int8"))
    files = [path for path in Path("model").iterdir() if path.suffix != ".md"]
    screen = ["screen", write_idea("idea.txt"), "--model", "model", "--evidence", "none"]
    survives_damage(cli, files, *screen)


def test_weights_that_would_load_but_are_wrong_are_refused(cli):
    shutil.copytree(find_model("starter"), "model", ignore=shutil.ignore_patterns("int8"))
    screen = ["screen", write_idea("idea.txt"), "--model", "model", "--evidence", "none"]
    cli(*screen)
    with Path("model/weights.bin").open("r+b") as weights:
        weights.seek(-100_000, os.SEEK_END)
        weights.write(bytes(4096))
    assert "checksum" in cli(*screen, status=2).stderr


def test_a_damaged_index(cli):
    cli("index", "build", write_table("few.csv", numbered(3)), "-o", "ours")
    survives_damage(cli, list(contents("ours")), "index", "search", "pedal", "--index", "ours")


def test_a_damaged_run(cli, home):
    cli(*SAMPLE_RUN)
    [run] = home.glob("eqe/runs/*")
    files = [run / "run.json", run / "paper.json", next(run.glob("replies/*"))]
    survives_damage(cli, files, "eqe", "score", run, "--format", "json")


def test_damaged_law(cli, home):
    cli("eqe", "law", "import", made_up_law.write(Path("law.csv")))
    edition = next(home.glob("eqe/law/*.json"))
    edition.write_text('{"format_version": 1}')
    assert edition.name in cli("eqe", "law", "check", "Art. 54 EPC", status=2).stderr


def test_a_damaged_reply_is_named_and_not_bought_again_unasked(cli, home):
    with Loopback(verdict()) as server:
        screen = ["screen", write_idea("idea.txt"), "--evidence", "none", "--threshold", 1]
        screen += ["--escalate", *server.options("openai")]
        cli(*screen)
        [reply] = home.glob("confidential/replies/*/*.json")
        reply.write_text('{"format_version": 1}')
        assert reply.name in cli(*screen, status=1).stderr
        assert len(server.calls) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.parametrize("name", ["huge.txt", "huge.csv", "huge.docx", "long.txt"])
def test_oversized_input_is_refused_within_a_memory_cap(cli, name):
    cli("models", "fetch")
    if name == "huge.docx":
        with (
            zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("word/document.xml", "w") as member,
        ):
            for _ in range(101):
                member.write(bytes(10**7))
    elif name == "long.txt":
        Path(name).write_text("A title\n" + "a long word " * 10**7)
    else:
        with Path(name).open("wb") as file:
            file.truncate(10**10)  # sparse
    result = limited(resource.RLIMIT_DATA, 1_500_000_000, "screen", name, "--evidence", "none")
    assert result.returncode == 2 and "limit" in result.stderr, result.stderr
