"""The official marks and the measures, from answer sheets."""

from pathlib import Path

import made_up_exam as made_up
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_exam import KEY, write_sheet

from patentriage.eqe.papers import library
from patentriage.eqe.scoring.measures import measure
from patentriage.eqe.scoring.sitting import Given, Sitting
from patentriage.stats.proportions import guessing_band, holm, sign_test, wilson_interval


def wrong(*names):
    return KEY | {name: not KEY[name] for name in names}


def test_marks_fall_by_the_official_scale(printed, record):
    for count, marks in enumerate([100, 98, 96, 95, 95]):
        sheet = write_sheet(wrong(*(f"3.{k + 1}" for k in range(count))))
        result = record("score", "--year", 2017, sheet)
        assert (result["marks"], result["accuracy"]) == (marks, pytest.approx(1 - count / 80))


def test_seventy_passes(printed, record):
    for lost, passed in ((15, True), (16, False)):
        sheet = write_sheet(wrong(*(f"{n + 1}.1" for n in range(lost))))
        assert record("score", "--year", 2017, sheet)["passed"] is passed


@pytest.mark.parametrize(("year", "marks"), [(2019, 98), (2021, 95)])
def test_from_2021_a_blank_voids_its_question(take_in, record, year, marks):
    take_in(made_up.paper_pages(year), made_up.report_pages(year))
    result = record("score", "--year", year, write_sheet(KEY | {"3.1": None}))
    assert (result["marks"], result["unanswered"], result["accuracy"]) == (marks, 1, 79 / 80)


def test_concessions_give_marks_but_not_accuracy(take_in, record):
    remarks = {1: ["Both answers to 1.1 are accepted."], 2: ["All get full marks for question 2."]}
    take_in(made_up.paper_pages(), made_up.report_pages(remarks=remarks))
    result = record("score", "--year", 2017, write_sheet(wrong("1.1", "2.1", "2.2")))
    assert (result["marks"], result["free_marks"], result["statements"]) == (100, 5, 79)
    assert result["accuracy"] == pytest.approx(77 / 79)


def test_a_sheet_as_a_spreadsheet_saves_it(cli, record):
    Path("a.csv").write_text("Mock\nStatement;Answer\n1,1;WAHR\n\n1.20;f\n01.3; False \n1.4;-\n")
    result = record("score", "--year", "sample", "a.csv")
    assert (result["marks"], result["unanswered"]) == (3, 17)
    assert "Unanswered: 1.4 2.1" in cli("eqe", "score", "--year", "sample", "a.csv").stdout


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("9.1,true", 'no statement "9.1"'),
        ("1.1,ture", '"ture"'),
        ("1.1,T\n1.1,F", "another answer"),
        ("", "no answers"),
    ],
)
def test_a_faulty_sheet(cli, rows, message):
    Path("a.csv").write_text(f"statement,answer\n{rows}\n")
    assert message in cli("eqe", "score", "--year", "sample", "a.csv", status=2).stderr


def test_the_examiners_own_words_overlap_fully(record):
    rows = [f'{s.id},{s.answer},"{s.reasoning}"' for s in library.load("sample").statements]
    Path("a.csv").write_text("\n".join(["statement,answer,justification", *rows]))
    result = record("score", "--year", "sample", "a.csv")
    assert [result[metric] for metric in ("bleu", "rouge1", "rougeL")] == pytest.approx([1, 1, 1])


@given(st.lists(st.sampled_from([True, False, None]), min_size=20, max_size=20))
def test_measures_agree_with_scikit_learn(said):
    metrics = pytest.importorskip("sklearn.metrics")
    paper = library.load("sample")
    answers = {s.id: Given(answer) for s, answer in zip(paper.statements, said, strict=True)}
    sitting = Sitting(paper, paper.questions, answers)
    key = [statement.answer for statement in paper.statements]
    expected = metrics.precision_recall_fscore_support(
        key, list(map(bool, said)), average="binary", zero_division=0
    )
    once, thrice = measure([sitting]), measure([sitting] * 3)
    assert [once.precision or 0, once.recall, once.f1] == pytest.approx(expected[:3])
    assert (thrice.interval, thrice.marks) == (once.interval, once.marks)


def test_known_statistics():
    assert wilson_interval(0.8, 40) == pytest.approx((0.6524, 0.8950), abs=1e-4)
    assert guessing_band(0.5, 100) == (0.4, 0.6)
    assert (sign_test(6, 0), sign_test(0, 0)) == (pytest.approx(2 / 64), 1)
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
