"""Citation figures in scored runs, and runs that have the law and its tools."""

import json
from pathlib import Path

import made_up_exam as made_up
import made_up_law
import pytest
from made_up_exam import KEY, SECRET, candidate

CITING = candidate(lambda call, name: KEY[name], "See Art. 54(2) EPC and Article 999 EPC.")


@pytest.fixture
def law(cli):
    cli("eqe", "law", "import", made_up_law.write(Path("law.csv")))


def test_a_scored_run_reports_its_citations(law, take_in, run, server, cli, record):
    take_in(made_up.report_pages(remarks={1: ["It follows from Art. 54(3) and Art. 56 EPC."]}))
    server.script = CITING
    result = run("--question", 1)
    cited = result["citations"]
    assert (cited["exist"], cited["invented"], cited["recall"], cited["checked"]) == (
        1,
        1,
        0.5,
        True,
    )
    assert record("score", result["runs"][0])["citations"] == cited
    assert "Invented: Art. 999 EPC (2017 Q1)" in cli("eqe", "score", result["runs"][0]).stdout

    run("--part", "legal", "--regime", "ten")
    assert "10 of 20" in cli("eqe", "report", "-o", "page.html").stdout
    assert "Art. 999 EPC (2017 Q1, 2017 Q2, 2017 Q3, ...)" in Path("page.html").read_text()


def test_without_the_law_no_count_of_inventions_is_shown(run, server, cli):
    server.script = CITING
    result = run("--question", 1)
    assert result["citations"]["checked"] is False
    assert "eqe law import" in " ".join(cli("eqe", "score", result["runs"][0]).stdout.split())
    grounded = ["--year", 2017, *server.options(), "--grounded"]
    assert "eqe law import" in cli("eqe", "run", *grounded, status=2).stderr
    assert len(server.calls) == 1


def test_grounded_against_plain(law, take_in, run, server, cli, record):
    pages = made_up.paper_pages()
    pages[1][-2:-1] = ["1.4 The period for opposition expires on 7 March 2017."]
    pages[2][-2:-1] = ["2.4 The ladder is novel."]
    take_in(pages)

    def script(call):
        grounded = "search_law" in call.user
        if grounded and "Result:" not in call.user:
            return '{"tool": "deadline", "from": "2017-03-01", "period": "2m"}'
        return candidate(lambda call, name: KEY[name] != (name == "1.4" and not grounded))(call)

    server.script = script
    run("--regime", "ten")
    result = run("--regime", "ten", "--part", "legal", "--grounded")
    assert result["accuracy"] == 1 and result["cautions"]
    assert not any(SECRET in call.user for call in server.calls)
    assert "nine months after" in server.calls[-1].user
    (reply,) = Path(result["runs"][0]).glob("replies/*")
    (call,) = json.loads(reply.read_text())["tool_calls"]
    assert "8 May 2017" in call["result"]  # this paper's calendar closes 1 to 5 May
    assert run("--regime", "ten", "--part", "legal", "--grounded") == result
    assert len(server.calls) == 4

    (found,) = record("report")["experiments"]
    tallies = {kind: (d["statements"], d["wins"], d["p"]) for kind, d in found["by_kind"].items()}
    assert tallies == {
        "deadlines": (1, 1, 1),
        "novelty and inventive step": (1, 0, 1),
        "other": (38, 0, 1),
    }
    assert "not shown" in cli("eqe", "report").stdout
