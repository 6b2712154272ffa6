"""The manual stays true: generated pages, links, examples and shell recipes."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ideas import numbered, write_idea, write_table

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(ROOT / "man" / "generate.py"))


def test_the_reference_and_man_pages_are_current(generator):
    files = generator["files"]()
    stale = [p.name for p, text in files.items() if not p.exists() or p.read_text("utf-8") != text]
    assert not stale, "Run: python man/generate.py"
    assert set((ROOT / "man").rglob("*.1")) <= files.keys()


def test_every_command_has_an_example(generator):
    leaves = [ctx for ctx in generator["contexts"]() if not hasattr(ctx.command, "list_commands")]
    assert [c.command_path for c in leaves if c.command_path not in c.command.help] == []


def test_every_example_uses_options_that_exist(generator):
    commands = {ctx.command_path: ctx for ctx in generator["contexts"]()}
    wrong = []
    for page in PAGES:
        for line in re.findall(r"(?m)^ *(patentriage [a-z].*)$", page.read_text("utf-8")):
            if " - " not in line and page.name != "README.md":
                line = re.split(r" [|#\\]|  ", line)[0]
                path = max((p for p in commands if f"{line} ".startswith(f"{p} ")), key=len)
                ctx = commands[path]
                known = {o for p in ctx.command.get_params(ctx) for o in p.opts + p.secondary_opts}
                given = {word for word in shlex.split(line) if re.fullmatch("--?[a-z-]+", word)}
                wrong += [f"{page.name}: {path} {option}" for option in given - known]
    assert wrong == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.fixture
def recipe(cli):
    """Runs the code under a heading of docs/shell.md."""
    cli("models", "fetch")
    write_table("portfolio.csv", numbered(12))

    def run(heading, then=""):
        text = (ROOT / "docs" / "shell.md").read_text("utf-8")
        code = re.search(rf"(?s)## [^\n]*{heading}.*?```\w+\n(.*?)```", text)[1]
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        command = ["bash", "-o", "pipefail", "-c", code + then]
        return subprocess.check_output(command, env=os.environ | {"PATH": path}, text=True)

    if not shutil.which("bash"):
        pytest.skip("needs bash")
    return run


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
def test_the_jq_recipe(recipe):
    risks = [float(line.split("\t")[0]) for line in recipe("jq").splitlines()]
    assert len(risks) == 10 and risks == sorted(risks, reverse=True)


def test_the_xargs_recipe_on_first_use(recipe, monkeypatch):
    monkeypatch.setenv("PATENTRIAGE_HOME", "new-home")
    Path("disclosures").mkdir()
    names = [write_idea(f"disclosures/idea {n}.txt") for n in range(3)]
    recipe("xargs")
    assert len({json.loads(Path(f"{name}.json").read_text())[0]["risk"] for name in names}) == 1


def test_the_cron_recipe(recipe):
    recipe("cron")
    [written] = Path().glob("screened-*.csv")
    assert len(written.read_text("utf-8").splitlines()) == 13


def test_completion(recipe):
    ask = "COMP_WORDS=(patentriage eqe dea); COMP_CWORD=2; _patentriage_completion patentriage\n"
    assert recipe("Completion", then=f'{ask}echo "${{COMPREPLY[@]}}"') == "deadline\n"
