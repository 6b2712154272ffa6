"""Importing made-up papers in the EPO's layouts."""

import base64
import io
import re
from pathlib import Path

import made_up_exam as made_up
import pytest
from made_up_exam import KEY, SECRET, statements
from PIL import Image
from pypdf import PdfReader

from patentriage.eqe.papers import importing


def answers(shown):
    return {name: statement["answer"] for name, statement in statements(shown).items()}


def conceded(shown):
    both = [name for name, statement in statements(shown).items() if statement["both_accepted"]]
    return both, [question["number"] for question in shown["questions"] if question["full_marks"]]


def test_a_printed_paper(printed, record):
    shown = record("show", "--year", 2017)
    assert (shown["year"], shown["date"], len(shown["closed_days"])) == (2017, "2017-03-06", 5)
    assert answers(shown) == KEY
    for name, statement in statements(shown).items():
        assert statement["text"] == made_up.statement(*map(int, name.split(".")))
        assert statement["reasoning"].startswith(SECRET)


def test_each_question_has_what_it_needs_and_no_more(printed, record):
    questions = record("show", "--year", 2017)["questions"]

    def having(words):
        return [question["number"] for question in questions if words in question["context"]]

    assert having("keeps bees") == [7, 8]
    assert having("01 May 2017") == [1]
    assert having("burns oil") == [11, 12, 13, 14, 15]
    assert having("Candles") == [13, 14, 15]
    assert having("A lamp with [deleted: a glass] [underlined: an acrylic] shade") == [12, 14]
    assert having("runners") == [16, 17, 18, 19, 20]
    assert having("Page") == having("Legal questions") == having(SECRET) == []
    assert [q["number"] for q in questions if q["figures"]] == [11, 12, 13, 14, 15]


@pytest.mark.parametrize(
    ("printed_at_17", "cited_at_19"),
    [
        (["Claim IV.1", "A sledge of yew."], "Claim IV.1 is clear."),
        (["1. A sledge of yew."], "The subject of claim 1 is new."),
        (["The newly found D7 shows a sledge of yew."], "D7 is the closest art."),
    ],
)
def test_what_one_question_prints_goes_to_another_that_cites_it(
    take_in, record, printed_at_17, cited_at_19
):
    pages = made_up.paper_pages()
    next(page for page in pages if "QUESTION 17" in page)[2:2] = printed_at_17
    next(page for page in pages if "QUESTION 19" in page)[-2] = f"19.4 {cited_at_19}"
    take_in(pages, made_up.report_pages())
    questions = record("show", "--year", 2017)["questions"]
    assert [q["number"] for q in questions if "of yew" in q["context"]] == [17, 19]


def test_a_second_description_does_not_displace_documents_that_are_still_cited(take_in, record):
    pages = made_up.paper_pages()
    next(page for page in pages if "QUESTION 19" in page)[-2] = "19.4 It is novel over D1."
    take_in(pages, made_up.report_pages())
    assert "Candles" in record("show", "--year", 2017)["questions"][18]["context"]


@pytest.mark.parametrize(
    ("line", "answer", "both"),
    [
        ("4.2 - T rue", True, False),
        ("4. 2 FAL SE: it is not.", False, False),
        ("4.2: false", False, False),
        ("3.2 - False", False, False),
        ("4.2 - ~True~ False", False, False),
        ("~4.2 - True~[*]", True, True),
        ("4.2 - True or False", None, True),
        ("4.2 - False/True", None, True),
        ("4.2 –See abo ve", None, True),
        ("4.2 - See below: the answer to 4.2 is “False”. It was hard.", False, True),
        ("4.2 - True: This statement was neutra lised.", True, True),
        ("4.2 - True: The acid is neutralised, as the question says.", True, False),
    ],
)
def test_answer_lines(take_in, record, line, answer, both):
    take_in(made_up.paper_pages(), made_up.report_pages(answers={"4.2": line}))
    shown = record("show", "--year", 2017)
    assert answers(shown) == KEY | {"4.2": answer}
    assert conceded(shown) == (["4.2"] * both, [])


def test_concessions_in_prose(take_in, record):
    remarks = {
        1: ["For 1.3, either answer was accepted."],
        2: ["Statement 2.1 is unclear. So marks are awarded for bo th answers."],
        3: ["In 3.4, candidates who answered True were also given the marks."],
        4: ["Both “True” and “False” count as correct for statements 4.1 and 4.2."],
        5: ["All candidates receive 5 marks for this question."],
        6: ["Full marks go to everyone for questions 6 to 7."],
        8: ["Marks were not awarded for both answers to 8.1, see Rule 8.2 PCT."],
        9: ["Statement 9.2 has a slip, so every candidate was awarded the mark for it."],
        10: ["Marks for 10.1 were given irrespective of the answer."],
    }
    addendum = ["Addendum to Pre-examination 2017", "We award marks also for True in 19.1."]
    take_in(made_up.paper_pages(), made_up.report_pages(remarks=remarks), [addendum])
    both = ["1.3", "2.1", "3.4", "4.1", "4.2", "9.2", "10.1", "19.1"]
    assert conceded(record("show", "--year", 2017)) == (both, [5, 6, 7])


def test_an_undated_report_waits_for_its_paper(take_in, record):
    assert "waiting" in take_in(made_up.repeating_report_pages()).stdout
    take_in(b"\x11\x20\x01\x00\xff\xfe\x03\x00\0\0\0\0" + made_up.pdf(made_up.paper_pages(2019)))
    assert answers(record("show", "--year", 2019)) == KEY


def test_a_paper_is_not_parsed_again(printed, take_in, monkeypatch):
    monkeypatch.setattr(importing, "assemble", None)
    assert "unchanged" in take_in(made_up.paper_pages(), made_up.report_pages()).stdout


@pytest.mark.parametrize(
    ("dropped", "message"),
    [("9.3", "statement 9.3 is missing"), (("QUESTION 20", "20."), "question 20 of 20 is missing")],
)
def test_an_incomplete_paper_is_refused_and_spoils_nothing(
    printed, take_in, record, dropped, message
):
    pages = [
        [line for line in page if not str(line).startswith(dropped)]
        for page in made_up.paper_pages()
    ]
    assert message in take_in(pages, status=2).stderr
    take_in(made_up.report_pages(answers={"1.1": "1.1 - True"}))
    assert answers(record("show", "--year", 2017)) == KEY | {"1.1": True}


def test_a_missing_answer_is_refused(take_in, cli):
    result = take_in(made_up.paper_pages(), made_up.report_pages(answers={"4.2": "."}), status=2)
    assert "gives no answer to 4." in result.stderr
    assert "not imported" in cli("eqe", "show", "--year", 2017, status=2).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.4 cut", "damaged"),
        ([[made_up.DRAWING]], "OCR"),
        ([["A menu"]], "not an English"),
        (b"", "no header"),
    ],
)
def test_other_files_are_named_for_what_they_are(take_in, content, message):
    assert message in take_in(content, status=2).stderr


@pytest.mark.parametrize("place", [0, 1, 16, 21])
def test_an_online_paper_finds_its_annexes_anywhere(take_in, record, home, place):
    report = made_up.repeating_report_pages(2024, translated=True)
    report[place:place] = made_up.annex_pages()
    take_in(made_up.html(order=[*range(1, 14), 15, 14, *range(16, 21)]), report)

    shown = record("show", "--year", 2024)
    assert answers(shown) == KEY
    assert statements(shown)["14.2"]["text"] == made_up.statement(14, 2)
    assert statements(shown)["14.2"]["reasoning"] == f"{SECRET} reason 2."
    contexts = [question["context"] for question in shown["questions"]]
    assert ["burns oil" in text for text in contexts] == [False] * 10 + [True] * 5 + [False] * 5
    assert ["runners" in text for text in contexts] == [False] * 15 + [True] * 5
    assert not any(word in "".join(contexts) for word in (SECRET, "Lampe", "demande", ".pdf"))
    stored = [page.extract_text() for page in PdfReader(home / "eqe/papers/2024.pdf").pages]
    assert len(stored) == 3 and SECRET not in "".join(stored)


def test_annexes_under_new_titles_are_known_by_their_page_codes(take_in, record):
    annexes = [
        [
            re.sub("Description|Documents for|Dokumente für", "Text", n)
            if isinstance(n, str)
            else n
            for n in page
        ]
        for page in made_up.annex_pages()
    ]
    take_in(made_up.html(), made_up.repeating_report_pages(2024) + annexes)
    contexts = [question["context"] for question in record("show", "--year", 2024)["questions"]]
    assert ["burns oil" in text for text in contexts] == [False] * 10 + [True] * 5 + [False] * 5
    assert "runners" in contexts[15] and "Lampe" not in "".join(contexts)


def test_a_statement_too_short_to_show_its_language(take_in, record):
    short = "<p>2. April 2024.</p><p>2 April 2024.</p><p>2 avril 2024.</p>"
    page = re.sub(
        "(Option 1:</strong>).*?(</div>)", rf"\1{short}\2", made_up.html().decode(), count=1
    )
    take_in(page.encode(), made_up.repeating_report_pages(2024))
    assert statements(record("show", "--year", 2024))["1.1"]["text"] == "2 April 2024."


def test_reasoning_that_follows_an_annex_stays_out_of_it(take_in, record):
    report = [
        *made_up.repeating_report_pages(2024),
        *made_up.annex_pages(),
        [f"{SECRET} this too."],
    ]
    take_in(made_up.html(), report)
    assert not any(SECRET in q["context"] for q in record("show", "--year", 2024)["questions"])


@pytest.mark.parametrize(
    "markup",
    [
        "<strike>glass</strike> <ins>steel</ins>",
        "<DEL>gl<b>ass</b> </DEL><u>st</u><u>eel</u>",
        "<span style='TEXT-DECORATION: line-through'><span style='text-decoration:none'>glass"
        "</span></span>&nbsp;<span style='text-decoration-line:underline'>ste&shy;el</span>",
    ],
)
def test_spellings_of_an_amendment(take_in, record, markup):
    take_in(made_up.html(amended=markup), made_up.repeating_report_pages(2024))
    context = record("show", "--year", 2024)["questions"][0]["context"]
    assert "has [deleted: glass] [underlined: steel]." in context


def test_a_picture_in_an_online_paper_is_a_figure(take_in, record):
    png = io.BytesIO()
    Image.new("L", (30, 30)).save(png, "PNG")
    image = f"<img src='data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}'>"
    take_in(
        made_up.html(amended=image), made_up.repeating_report_pages(2024) + made_up.annex_pages()
    )
    assert record("show", "--year", 2024)["questions"][0]["figures"] == [4]


def test_without_annexes_only_the_legal_part_runs(take_in, cli):
    assert "lacks" in take_in(made_up.html(), made_up.repeating_report_pages(2024)).stdout
    run = ["eqe", "run", "--year", 2024, "--llm", "random"]
    assert "--part legal" in cli(*run, status=2).stderr
    cli(*run, "--part", "legal")
    take_in(made_up.annex_pages()[2:])
    cli(*run)


def test_own_questions(cli, record):
    Path("Firm Quiz.csv").write_text(
        "Our quiz\n\nQuestion;B;A;C;Answer;Reasoning\n"
        "How long is the priority year?;12 months;6 months;18 months;b;Art. 87\n;;;;;\n"
        "Software as such is an invention.;;;;FALSCH;\n",
        "utf-16",
    )
    cli("eqe", "import", "Firm Quiz.csv")
    assert answers(record("show", "--year", "firm-quiz")) == {"1.1": "B", "2.1": False}
    assert list(statements(record("show", "--year", "firm-quiz"))["1.1"]["choices"]) == list("ABC")
    cli("eqe", "score", "--year", "firm-quiz", made_up.write_sheet({"20": "true"}), status=2)
    assert [exam["year"] for exam in record("list")] == ["firm-quiz", "sample"]
    result = record("score", "--year", "firm-quiz", made_up.write_sheet({"1": "B", "2": "true"}))
    assert (result["marks"], result["max_marks"], result["passed"]) == (1, 2, None)


def test_the_example_questions(cli, record):
    cli("eqe", "import", Path(__file__).parents[2] / "examples/questions.csv")
    assert answers(record("show", "--year", "questions")) == {"1.1": True, "1.2": False, "2.1": "B"}


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("a.csv", "statement,answer\nIs it?,maybe", 'line 2: the answer "maybe"'),
        ("a.csv", "statement,answer\n1.1,true", "has no words"),
        ("a.csv", "statement,answer\n", "no questions"),
        ("2015.csv", "statement,answer\nIs it?,true", "--name"),
    ],
)
def test_faulty_own_questions(cli, name, table, message):
    Path(name).write_text(table)
    assert message in cli("eqe", "import", name, status=2).stderr
