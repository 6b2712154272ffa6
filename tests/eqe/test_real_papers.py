"""The EPO's own papers, against a key that was derived from the reports apart from this parser."""

import json
import re

import pytest
from loopback import Loopback
from made_up_exam import candidate, statements, write_sheet
from pypdf import PdfReader

from patentriage.eqe.papers import library
from patentriage.eqe.runs import prompts
from patentriage.eqe.runs.setup import Setup, Syllabus

ALWAYS_FALSE = {
    2012: 32,
    2013: 29,
    2014: 42,
    2015: 23,
    2016: 29,
    2018: 42,
    2021: 48,
    2022: 48,
    2023: 40,
}
# A question, and the label of something that it needs and that is printed apart from it.
NEEDS = {
    2012: (15, "\nIV. "),
    2013: (20, "\nVI. "),
    2014: (20, "\nIV.4 "),
    2015: (8, "questions 7 and 8"),
    2016: (19, "\nII.5 "),
    2018: (15, "\nIII.4 "),
    2021: (20, "Document D2"),
    2022: (20, "\nII.9. "),
    2023: (14, "\nI.2. "),
}


@pytest.mark.parametrize("year", ALWAYS_FALSE)
def test_a_real_paper(year, shared_data, cli, record, home):
    folder = shared_data / "eqe"
    key = json.loads((folder / "keys.json").read_text())["years"][str(year)]
    cli("eqe", "import", *folder.glob(f"pre/{year}_[pr]*"))

    shown = record("show", "--year", year)
    parsed = statements(shown)
    assert {name: s["answer"] for name, s in parsed.items()} == key["answers"]
    assert [name for name, s in parsed.items() if s["both_accepted"]] == key["both_accepted"]
    assert [q["number"] for q in shown["questions"] if q["full_marks"]] == key[
        "full_marks_questions"
    ]
    assert shown["pass_mark"] == key["pass_mark"] and shown["date"].startswith(str(year))
    assert all(s["text"] and s["reasoning"] for s in parsed.values())
    number, needed = NEEDS[year]
    assert needed in shown["questions"][number - 1]["context"]

    perfect = write_sheet({name: bool(answer) for name, answer in key["answers"].items()})
    assert record("score", "--year", year, perfect)["marks"] == 100
    assert record("run", "--year", year, "--llm", "always-false")["marks"] == ALWAYS_FALSE[year]

    paper = library.load(str(year))
    sent = "\n".join(p.text for p in prompts.build(paper, Syllabus(()), Setup("any/model"), False))
    assert bool(re.search(r"\[deleted: (?!\.\.\.)", sent)) == (year in (2012, 2013, 2018, 2023))
    if paper.pdf == "annexes":
        sent += "".join(
            page.extract_text() for page in PdfReader(home / f"eqe/papers/{year}.pdf").pages
        )
    assert not re.search(r"(TRUE|FALSE|WAHR|VRAI) ?[:–]|Aussage|revendication", sent)
    assert not [s.id for s in paper.statements if s.reasoning[-120:] in sent]


def test_2015_in_every_regime_through_the_anthropic_sdk(shared_data, cli, record):
    key = json.loads((shared_data / "eqe/keys.json").read_text())["years"]["2015"]["answers"]
    cli("eqe", "import", *shared_data.glob("eqe/pre/2015_*"))
    for regime, calls, with_pdf in ("question", 20, 10), ("ten", 2, 1), ("paper", 1, 1):
        with Loopback(candidate(lambda call, name: key[name])) as server:
            result = record("run", "--year", 2015, "--regime", regime, *server.options())
        assert (result["marks"], result["accuracy"], result["unseen_figures"]) == (100, 1, False)
        contents = [call.body["messages"][0]["content"] for call in server.calls]
        assert (len(contents), sum(isinstance(c, list) for c in contents)) == (calls, with_pdf)
