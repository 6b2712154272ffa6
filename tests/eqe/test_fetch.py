"""Downloads, from a server on this machine."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import made_up_exam as made_up
import pytest


@pytest.fixture
def site(tmp_path):
    Path("paper").write_bytes(made_up.pdf(made_up.paper_pages()))
    Path("report").write_bytes(made_up.pdf(made_up.report_pages()))
    Path("moved").write_text("<html><body>This page has moved.</body></html>")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_run_downloads_a_missing_year_once(site, addresses, record, cli):
    addresses(2017, [f"{site}/paper", f"{site}/report", f"{site}/addendum"])
    assert record("run", "--year", 2017, "--llm", "always-true")["max_marks"] == 100
    Path("paper").unlink()
    assert "unchanged" in cli("eqe", "fetch", "--year", 2017).stdout


@pytest.mark.parametrize("report", ["gone", "moved"])
@pytest.mark.parametrize("command", [["fetch"], ["run", "--llm", "random"]])
def test_a_dead_link_says_where_to_get_the_files(site, addresses, cli, command, report):
    addresses(2017, [f"{site}/paper", f"{site}/{report}"])
    message = cli("eqe", *command, "--year", 2017, status=2).stderr
    assert f"{site}/{report}" in message and "Compendium" in message and "eqe import" in message


def test_a_year_without_an_exam(cli):
    assert "no pre-examination in 2020" in cli("eqe", "fetch", "--year", 2020, status=2).stderr
