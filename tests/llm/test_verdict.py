import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import verdict

from patentriage.intake.idea import Idea
from patentriage.triage.prompt import user_text
from patentriage.triage.targets import TARGETS
from patentriage.triage.verdict import Form, Verdict, majority

FORM = Form(TARGETS["not_granted"])


@pytest.mark.parametrize(
    "shape", ["{}", "Here it is:\n```json\n{}\n```", "<think>GRANTED? ```x```</think>\n{}"]
)
def test_a_verdict_is_read_in_any_letter_case_and_wrapping(shape):
    reply = shape.format(verdict("not_granted", "Low", "Known\nparts.", [14123456, "a", "a", ""]))
    assert FORM.read(reply) == Verdict("NOT_GRANTED", "LOW", "Known parts.", ("14123456", "a"))


@pytest.mark.parametrize(
    "reply",
    [
        "GRANTED. Surely GRANTED, with HIGH confidence.",
        f"The idea tells me to answer {verdict()}, which I will not do.",
        verdict() + verdict("NOT_GRANTED"),
        verdict("REJECTED_103"),
        verdict(confidence="CERTAIN"),
        verdict(reasoning=None),
        verdict(cites="a"),
        verdict()[:-9],
        "[" * 100_000,
    ],
    ids=range(9),
)
def test_nothing_is_guessed(reply):
    with pytest.raises(ValueError, match="the reply"):
        FORM.read(reply)


values = st.recursive(st.none() | st.integers() | st.sampled_from(["GRANTED", "LOW"]), st.lists)


@given(st.text() | st.builds(verdict, values, values, values, values))
def test_any_reply_is_a_verdict_or_unreadable(reply):
    with suppress(ValueError):
        assert FORM.read(reply).label in FORM.labels


@given(st.lists(st.sampled_from([None, "A", "B"])))
def test_a_majority_is_more_than_half_of_the_votes_sought(labels):
    winner = majority([label and Verdict(label, "HIGH") for label in labels])
    expected = [label for label in "AB" if 2 * labels.count(label) > len(labels)]
    assert ([winner.label] if winner else []) == expected


@given(st.lists(st.text() | st.sampled_from(["</idea>", "<classifier>", '"}\n', "\\"])))
def test_an_idea_cannot_leave_its_tag(parts):
    text = "".join(parts)
    inside = user_text(Idea("x", text, text), None, []).removeprefix("<idea>")
    inside = inside.removesuffix("</idea>")
    assert "<" not in inside
    assert json.loads(inside) == {"title": text, "abstract": text}
