import pytest
from hypothesis import given
from hypothesis import strategies as st
from ideas import BATTERY, PEDAL

from patentriage.errors import UserError
from patentriage.evidence.chart.clauses import quotes
from patentriage.evidence.chart.features import features_of, split_features
from patentriage.evidence.search_terms import search_terms
from patentriage.intake.idea import Idea, Passage, tidy

PARTS = ["a steel drum", "a motor that turns the drum", "the drum has spiral ribs"]
PIECES = [
    *PARTS,
    "; ",
    ", and ",
    ". ",
    " wherein ",
    ": ",
    " (12)",
    "e.g. ",
    " ",
    '"',
    "3.5",
    "(a) ",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=80).map("".join).map(tidy)


@pytest.mark.parametrize(
    "form",
    [
        "1. An apparatus comprising: {}; and {}, wherein {}.",
        "12. A device, comprising: (a) {}; (b) {}; wherein {}",
        "A system comprising: • {} • {} • {}",
        "An apparatus comprising: {}, and {}, characterised in that {}.",
        "ABSTRACT: {}; {}; {}.",
    ],
)
def test_the_layout_of_a_claim_does_not_change_its_features(form):
    assert split_features(form.format(*PARTS)) == PARTS


@pytest.mark.parametrize(
    "feature",
    [
        "Receiving, by a server, a request for a parking space",
        "A spring lies between a steel plate and a rubber pad",
        "The alloy of U.S. Pat. No. 123 has 3.5 wt. % of a metal, e.g. Nickel",
        "A wall divides the tank into: a wet side",
        "A polymer chain has n units, wherein n is 2",
    ],
)
def test_one_feature_stays_whole(feature):
    assert split_features(f"{feature}.") == [feature]


def test_a_dependent_claim_inherits_from_its_own_line_alone():
    claims = [
        "(Canceled)",
        f"A mixer for concrete, comprising: {PARTS[0]}; and {PARTS[1]}.",
        "The mixer of claim 2, wherein the motor is hydraulic.",
        f"A mixer according to claim 2 or 3, wherein {PARTS[2]}.",
        "The mixer as claimed in Claim 4, further comprising a folding chute.",
        "The mixer of claim 6, wherein it refers to itself.",
    ]
    idea = Idea("x", passages=tuple(Passage(f"claim {n}", c) for n, c in enumerate(claims, 1)))
    assert features_of(idea, None) == ("claim 2", ["A mixer for concrete", *PARTS[:2]])
    assert features_of(idea, 5)[1] == ["A mixer for concrete", *PARTS, "a folding chute"]
    assert features_of(idea, 6)[1]
    with pytest.raises(UserError, match="no claim 9"):
        features_of(idea, 9)


def test_a_pasted_claim_is_called_a_claim():
    idea = Idea("x", abstract=f"7. An apparatus comprising: {'; '.join(PARTS)}.")
    assert features_of(idea, None) == ("claim 7", PARTS)


@given(TEXTS.filter(bool))
def test_features_and_quotes_are_word_for_word(text):
    features = split_features(text)
    assert features and all(feature and feature in text for feature in features)
    assert "".join(quotes(text)).replace(" ", "") == text.replace(" ", "")


def test_the_subjects_plural_does_not_satisfy_the_rest_of_a_query():
    abstract = "The gas distributors have an air inlet. The gas distributors have a separator."
    subject, rest = search_terms("Gas distributor", abstract).query.split(" AND ")
    assert "distributor" in subject and "distributor" not in rest


def test_search_terms_are_the_telling_phrases():
    terms = search_terms(*PEDAL)
    assert {"adjustable pedal", "position sensor", "throttle controller"} <= set(terms.phrases)
    assert search_terms(*BATTERY).query.startswith('"lithium battery" AND ("ceramic separator" OR')
    assert search_terms(PEDAL[0].upper(), PEDAL[1]) == terms


@given(TEXTS, TEXTS)
def test_a_query_is_well_formed(title, abstract):
    query = search_terms(title, abstract).query
    assert query.count('"') % 2 == 0 and query.count("(") == query.count(")") <= 1
    assert not query.startswith(" ")
