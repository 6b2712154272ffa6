"""Free-text replies, in the shapes that models write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentriage.eqe.papers.model import Question, Statement
from patentriage.eqe.scoring import replies

TEXTS = [
    "The fee may be paid today.",
    "It is true that Ana needs no representative.",
    "Claim I.1 is novel over D1.",
    "Claim I.1 is novel over D2.",
]


def question(number=3):
    statements = [Statement(f"{number}.{k}", text) for k, text in enumerate(TEXTS, 1)]
    return Question(number, "legal", "", statements)


def verdicts(reply, questions=None):
    questions = questions or [question()]
    found = replies.read(reply, questions)
    answers = [
        found[s.id].answer if s.id in found else None for q in questions for s in q.statements
    ]
    return "".join({True: "T", False: "F", None: "-"}.get(answer, answer) for answer in answers)


def each(template):
    words = ["True", "False", "False", "True"]
    return "\n".join(
        template.format(
            k=k, text=text, V=word.upper(), v=word.lower(), Word=word, letter="abcd"[k - 1]
        )
        for k, (text, word) in enumerate(zip(TEXTS, words, strict=True), 1)
    )


@pytest.mark.parametrize(
    "template",
    [
        "3.{k} {V}",
        "3.{k}: {Word}. See Rule 3.1 PCT, which is correct here.",
        "**3.{k} – {V}**\n\nThe opposite is true of the PCT. It would be true if she paid.",
        "### Statement 3.{k}\n> {text}\n\nLet us see.\n\n**Answer:** {Word}",
        "3.{k} {text} - {Word}",
        "3.{k} {text}\n{Word}. Article 87 EPC may apply.",
        "3.{k} {text} ({Word})",
        '3.{k}\n\nThe statement "{text}" is {v}. So it goes.',
        "The statement “{text}” is {v}.",
        "{text} {Word}",
        "- **Statement 3.{k}** is {v}, because the period has not expired.",
        "| 3.{k} | {text} | {Word} | Art. 54 |",
        "3.{k} We ask whether it is true or false. Time ran out. Therefore, the statement is {v}.",
        "3.{k} True or false: {Word}",
        "{k}. {Word} - Rule 6 says so.",
        "{k}. {V}\n{text}",
        "({letter}) {Word}",
        "Statement {k}: {Word}",
        "{k}) 3.{k} ✅ {V}",
        "Q3.{k}) Verdict → {v}",
        "3.{k}. $\\boxed{{\\text{{{Word}}}}}$",
        "3.{k} {V}. If the fee is paid, nothing is lost.",
        "3.{k} It is true that a fee is due. Conclusion:\n{Word}",
        "{Word}",
    ],
)
def test_shapes_of_a_list(template):
    assert verdicts("Here are my answers.\n\n" + each(template)) == "TFFT"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("3.1 True, 3.2 False, 3.3 False, 3.4 True", "TFFT"),
        ("3.1 T; 3.2 F; 3.3 F; 3.4 T", "TFFT"),
        ("3.1 Yes.\n3.2 No, she does.\n3.3 Incorrect\n3.4 Correct", "TFFT"),
        ("True, False, False, True", "TFFT"),
        ("Answers: TFFT", "TFFT"),
        ("3.4 TRUE\n3.1 TRUE\n3.3 FALSE\n3.2 FALSE", "TFFT"),
        ("Statements 3.1 and 3.4 are true, while 3.2 and 3.3 are false.", "TFFT"),
        ("3.1-3.4: FALSE", "FFFF"),
        ("All four statements are false.", "FFFF"),
        ('{"3.1": true, "3.2": false, "3.3": "False", "3.4": "TRUE"}', "TFFT"),
        (
            '```json\n[{"why": "No.", "answer": true, "id": "3.1"},{"is": false, "id": 3.2}]\n```',
            "TF--",
        ),
        ("<think>3.1 FALSE? 3.2 TRUE</think>3.1 TRUE\n3.2 FALSE", "TF--"),
        ("3.1 This is not true.\n3.2 The statement isn't false.\n3.3 Not correct.", "FTF-"),
        ("3.1 TRUE\n3.2 FALSE, since 3.1 is false only in Spain.", "TF--"),
        ("3.1 TRUE. Wait, I misread the date. Final answer: FALSE", "F---"),
        ("3.1 TRUE\n3.2 TRUE\n\nFinal answers:\n3.1 FALSE\n3.2 TRUE", "FT--"),
        ("3.1 TRUE, see\nRule 3.2 PCT: false data do no harm.", "T---"),
        ("3.1 TRUE\n3.2 FALSE\n\nSummary\n| 3.1 | True |\n| 3.2 | False |", "TF--"),
        ("3.1 FALSE. She needs one. This is true for all non-residents.", "F---"),
        ("3.1 TRUE. The examiner disagreed. That is incorrect, see Art. 133.", "T---"),
        ("3.1 TRUE. The opposite conclusion is wrong.\n3.2 FALSE. Result: correct date.", "TF--"),
        ("3.1 FALSE. The statement is true for the EPC but not for the PCT.", "F---"),
        ("3.1 FALSE. The first part of the statement is correct, the rest is not.", "F---"),
        ("3.1 FALSE, unless she asks for further processing.", "F---"),
        ("3.3 FALSE\n3.4 TRUE\n\nWhy: statement 3.3 is false because of D1.", "--FT"),
        ("1. True\n2. False, since:\n   1. one\n   2. two\n3. False\n4. True", "TFFT"),
        ("The first statement is true. The second statement is false.", "TF--"),
        ("True: 3.1, 3.4\nFalse: 3.2 and 3.3", "TFFT"),
        ("3.1 I believe this is true.", "T---"),
        ("3.1 FALSE, or on closer inspection, TRUE.", "T---"),
        ("3.1 FALSE. A correction under Rule 139 is possible.", "F---"),
    ],
)
def test_other_shapes(reply, expected):
    assert verdicts(reply) == expected


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot give legal advice.",
        each("3.{k} {text}"),
        each("3.{k} TRUE or FALSE"),
        each("3.{k} True/False"),
        "3.1 I cannot tell whether the statement is true.\n3.2 It could be true or false.",
        "3.1 Partly true.\n3.2 True if the fee was paid, false otherwise.\n3.3 True? Hard to say.",
        "3.1 Neither true nor false.\n3.2 No fee is due.\n3.3 It is true that D1 has a lid.",
        "3.1 TRUE. The period has run out, so the statement is false.",
        "3.1 TRUE\n3.1 FALSE",
        "3.1 The statement is correct as regards the date.\n3.2 This is true only in Spain.",
        "3.1 That does not mean the statement is true.",
        "True, False, True",
        "True",
        "4.1 TRUE\n4.2 TRUE\n4.3 TRUE\n4.4 TRUE",
        "13.1 TRUE\n3.12 FALSE",
        "<think>3.1 TRUE\n3.2 FALSE, but let me",
    ],
)
def test_no_clear_verdict_is_never_guessed(reply):
    assert verdicts(reply) == "----"


def test_several_questions_with_their_own_numbering():
    reply = (
        "Question 1\n1. True\n2. True\n3. False\n4. False\n\n**Question 11**\n11.1 False\n11.4 True"
    )
    assert verdicts(reply, [question(1), question(2), question(11)]) == "TTFF----F--T"


def test_justification_leaves_out_the_verdict_and_the_echo():
    found = replies.read(f"**3.1** {TEXTS[0]}\nTRUE: Rule 134 extends it.\n3.2 FALSE", [question()])
    assert [given.justification for given in found.values()] == ["Rule 134 extends it.", ""]


@pytest.mark.parametrize("answers", ["", "\n\n3.1 TRUE\n3.2 FALSE"])
def test_reasoning_that_has_no_number_is_kept_but_gives_no_verdict(answers):
    preface = "Under Article 999 EPC the answer is false for most applicants."
    for questions, heading in ([question()], ""), ([question(2), question()], "Question 3\n"):
        first = replies.read(heading + preface + answers, questions)["3.1"]
        assert (first.answer, first.justification) == (bool(answers) or None, preface)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("7.1 B", "B"),
        ("7.1: (C) nine months", "C"),
        ("B. Six months", "B"),
        ("7. A", "A"),
        ("A European patent can be opposed. The correct answer is **C**.", "C"),
        ("A) Two\nB) Six\nC) Nine\n\nAnswer: C", "C"),
        ("Option B is correct.", "B"),
        ("Answer: A patent can be opposed for some months.", "-"),
        ("7.1 A or B", "-"),
        ("7.1 E", "-"),
    ],
)
def test_multiple_choice(reply, expected):
    statement = Statement("7.1", "How many months?", choices={"A": "Two", "B": "Six", "C": "Nine"})
    assert verdicts(reply, [Question(7, "legal", "", [statement])]) == expected


@given(st.lists(st.sampled_from("TF-"), min_size=4, max_size=4), st.permutations(range(4)))
def test_any_answers_in_any_order_are_read_back(letters, order):
    words = {"T": "TRUE. Rule 1.", "F": "FALSE. Rule 2.", "-": "I do not know."}
    assert verdicts("\n".join(f"3.{k + 1} {words[letters[k]]}" for k in order)) == "".join(letters)


@given(st.text('3.12 \n{}[]":*|<>TFa-', max_size=80))
def test_noise_is_read_without_error(reply):
    assert len(verdicts(reply)) == 4
