"""Blind rating: a workbook goes out, is filled in with another library, and comes back."""

import zipfile
from pathlib import Path

import openpyxl
import pytest
from made_up_exam import KEY, SECRET, candidate

from patentriage.eqe.ratings.summary import alpha

HEADER = "Code;Completeness;Clarity;Consistency;Correctness;Overall\n"


@pytest.fixture
def exported(run, server, cli):
    """Two models, one right and one wrong throughout, on ten questions."""
    options = ["--part", "legal", "--regime", "ten"]
    server.script = candidate(lambda call, name: KEY[name], "=As Claude, I am sure of the kettle.")
    run(*options, provider="openai", model="good-7b")
    server.script = candidate(lambda call, name: not KEY[name], "Says poor-1b, who guesses.")
    run(*options, provider="openai", model="poor-1b")
    cli("eqe", "run", "--year", 2017, "--llm", "random")
    cli("eqe", "rate", "export")
    return answers("ratings.xlsx")


def answers(path):
    """Whether each code, in the workbook's order, is an answer of the good model."""
    rows = openpyxl.load_workbook(path)["Answers"].iter_rows(min_row=2, values_only=True)
    return {code: "sure" in answer for code, _, answer, *_ in rows if answer}


def fill_in(name, score):
    book = openpyxl.load_workbook("ratings.xlsx")
    for row in book["Answers"].iter_rows():
        for cell in row[4:] if str(row[3].value).startswith("Your scores") else []:
            cell.value = score(row[0].value)
    book.save(name)
    return name


def test_the_workbook_gives_no_model_away(exported, cli):
    with zipfile.ZipFile("ratings.xlsx") as book:
        content = "".join(book.read(name).decode() for name in book.namelist())
    assert not any(word in content for word in ("good-7b", "poor-1b", "Claude", "openai", "<f>"))
    assert SECRET in content and "keeps bees" in content and "As [model], I am" in content
    assert len(exported) == 20

    orders = set()
    for name in ("a.xlsx", "b.xlsx", "c.xlsx", "d.xlsx"):
        cli("eqe", "rate", "export", "-o", name)
        orders.add(tuple(answers(name).values()))
        assert answers(name) == exported
    assert len(orders) > 1

    cli("eqe", "rate", "export", "--questions", 3, "-o", "few.xlsx")
    assert len(answers("few.xlsx")) == 6
    assert "exists" in cli("eqe", "rate", "export", status=2).stderr


def test_scores_agreement_and_correlation(exported, record, cli):
    anna = fill_in("anna.xlsx", lambda code: 10 if exported[code] else 1)
    alone = record("rate", "import", anna)
    assert alone["agreement"]["overall"] is None

    bruno = fill_in("bruno.xlsx", lambda code: 7 if exported[code] else None)
    found = record("rate", "import", anna, bruno)
    good, poor = found["standings"]
    assert good["llm"].startswith("openai/good-7b") and found["raters"] == ["anna", "bruno"]
    assert (good["score"], good["accuracy"]) == (pytest.approx((1 + 6 / 9) / 2), 1)
    assert (poor["score"], poor["by_exam"], found["rated_twice"]) == (0, {"2017": 0}, 10)
    assert found["agreement"]["clarity"] == pytest.approx(-0.9)
    assert found["correlations"]["accuracy"]["rho"] == pytest.approx(1)
    assert found["correlations"]["rouge1"]["rho"] > 0.5

    assert record("report")["ratings"] == found
    assert "Blind ratings" in cli("eqe", "report", "-o", "page.html").stdout
    assert "Krippendorff" in Path("page.html").read_text()


def test_scores_as_people_type_them_and_their_faults(exported, record, cli):
    code = next(iter(exported))

    def returned(rows, *options, status=0):
        Path("carl.csv").write_text(HEADER + rows)
        return cli("eqe", "rate", "import", "carl.csv", *options, status=status).stderr

    assert 'row 2, clarity: "11"' in returned(f"{code};1;11", status=2)
    assert "not the code" in returned("BBBBBB;1", status=2)
    assert "another score" in returned(f"{code};1\n{code};2", status=2)
    assert "no scores" in returned(f"{code};;-", status=2)
    returned(f"{code.lower()};5,5;10/10\n{code};;; 1 ")
    assert "--replace" in returned(f"{code};9", status=2)
    (standing,) = record("report")["ratings"]["standings"]
    assert standing["criteria"] == {"completeness": 0.5, "clarity": 1, "consistency": 0}
    returned(f"{code};10", "--replace")
    assert record("report")["ratings"]["standings"][0]["criteria"] == {"completeness": 1}


def test_baselines_leave_nothing_to_rate(cli):
    cli("eqe", "run", "--year", "sample", "--llm", "random")
    assert "no finished run" in cli("eqe", "rate", "export", status=2).stderr


def test_alpha_on_krippendorffs_own_example():
    units = [
        "111",
        "2232",
        "3333",
        "3333",
        "2222",
        "1234",
        "4444",
        "1121",
        "2222",
        "555",
        "11",
        "3",
    ]
    assert alpha([list(map(int, unit)) for unit in units]) == pytest.approx(0.849, abs=5e-4)
