"""The real legal texts, against what the examiners cite and work out."""

import pytest

from eval_suite.benchmarks import law_citations, law_data, law_search
from patentriage.eqe.law.checking import Verdict, check

# Dates that the examiners work out: paper and question, from, period, options, and their result.
EXAMINERS = """
2012 2  2011-04-06 12m -                2012-04-10
2012 2  2011-04-06 16m -                2012-08-06
2012 8  2011-06-22 9m  -                2012-03-22
2012 10 2011-11-23 0d  deemed_delivery  2011-12-03
2012 10 2011-11-23 2m  notified         2012-02-03
2012 10 2012-02-04 2m  -                2012-04-04
2013 2  2011-04-08 2y  renewal_due      2013-04-30
2013 3  2013-02-11 2m  notified         2013-04-22
2013 3  2013-02-11 1m  pct              2013-03-11
2013 4  2012-02-29 12m -                2013-02-28
2013 4  2012-02-29 16m -                2013-07-01
2013 7  2012-05-16 9m  -                2013-02-18
2014 2  2013-12-06 4m  -                2014-04-07
2014 3  2013-01-11 12m -                2014-01-13
2014 4  2013-10-16 6m  -                2014-04-16
2014 5  2011-03-15 3y  renewal_due      2014-03-31
2014 6  2013-12-10 2m  notified         2014-02-20
2014 8  2013-06-26 9m  -                2014-03-26
2015 2  2015-01-15 0d  deemed_delivery  2015-01-25
2015 2  2015-01-15 4m  notified         2015-05-26
2015 3  2015-01-16 1m  pct              2015-02-16
2015 3  2014-02-21 12m pct              2015-02-23
2015 4  2014-06-18 9m  -                2015-03-18
2015 5  2012-08-02 31m -                2015-03-02
2015 5  2012-08-02 2y  renewal_due      2014-08-31
2016 3  2015-12-21 0d  deemed_delivery  2015-12-31
2016 3  2015-12-21 2m  notified         2016-02-29
2016 3  2015-12-21 4m  notified         2016-05-02
2016 6  2015-11-25 9m  -                2016-08-25
2016 7  2015-02-20 12m -                2016-02-22
2016 9  2013-07-30 2y  renewal_due      2015-07-31
2016 9  2015-07-31 6m  renewal_grace    2016-02-01
2016 10 2016-02-28 1m  -                2016-03-29
2018 2  2018-02-22 2m  notified         2018-05-04
2018 4  2017-10-22 4m  notified         2018-03-01
2018 5  2016-07-10 2y  renewal_due      2018-07-31
2018 5  2015-07-29 31m -                2018-02-28
2018 9  2017-12-06 4m  notified         2018-04-16
2018 9  2017-12-06 2m  notified         2018-02-16
2021 1  2017-09-07 2y  renewal_due      2019-09-30
2021 1  2017-09-07 3y  renewal_due      2020-09-30
2021 1  2017-09-07 4y  renewal_due      2021-09-30
2021 1  2021-02-05 4m  -                2021-06-07
2021 2  2020-02-06 12m pct              2021-02-08
2021 2  2020-02-06 16m pct              2021-06-07
2021 4  2020-02-27 31m -                2022-09-27
2023 2  2023-02-22 2m  notified         2023-05-04
2023 5  2021-01-29 31m -                2023-08-29
2023 5  2021-01-29 30m pct              2023-07-31
2023 5  2022-01-31 31m -                2024-09-02
2023 6  2022-12-08 4m  -                2023-04-11
2023 9  2023-01-20 6m  -                2023-07-20
D    -  2023-01-03 2m  notified         2023-03-13
D    -  2021-07-09 12m pct              2022-07-11
D    -  2022-07-12 3m  pct              2022-10-12
D    -  2021-07-09 22m pct              2023-05-09
D    -  2021-07-09 26m pct              2023-09-11
D    -  2022-12-19 2m  notified         2023-02-28
D    -  2022-12-09 2m  pct              2023-02-09
D    -  2023-03-06 2m  -                2023-05-08
D    -  2022-09-30 6m  renewal_grace    2023-03-31
EPAC -  2019-08-23 3y  renewal_due      2022-08-31
EPAC -  2022-08-31 6m  renewal_grace    2023-02-28
EPAC -  2022-09-26 4m  -                2023-01-26
EPAC -  2021-05-24 2m  pct              2021-07-26
EPAC -  2020-05-22 31m -                2022-12-22
EPAC -  2022-12-22 1m  -                2023-01-23
EPAC -  2022-12-05 2m  pct              2023-02-06
EPAC -  2023-01-04 2m  pct              2023-03-06
EPAC -  2022-12-12 1m  -                2023-01-12
EPAC -  2022-12-12 2m  -                2023-02-13
EPAC -  2023-04-12 6m  -                2023-10-12
"""
OPTIONS = {"-": [], "notified": ["--notified"], "pct": ["--regime", "pct", "--notified"]}


@pytest.fixture(scope="module")
def imported(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real-law")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATENTRIAGE_HOME", str(folder))
        return folder, law_data.real_papers(shared_data), law_data.imported_texts(shared_data)


@pytest.fixture
def papers(imported, home, monkeypatch):
    monkeypatch.setenv("PATENTRIAGE_HOME", str(imported[0]))
    return imported[1]


@pytest.fixture
def law(imported, papers):
    return imported[2]


def test_every_edition_is_whole_and_dated(law, record):
    assert {(e["text"], e["edition"], e["provisions"]) for e in record("law", "list")} == {
        ("EPC Articles", "2024-04-01", 180),
        ("EPC Articles", "2024-12-16", 180),
        ("EPC Rules", "2023-02-01", 174),
        ("EPC Rules", "2024-12-16", 176),
        ("Rules relating to Fees", "2024-04-01", 15),
        ("Rules relating to Fees", "2024-12-16", 15),
        ("PCT Articles", "2024-07-01", 69),
        ("PCT Articles", None, 69),
        ("PCT Rules", "2024-07-01", 122),
        ("PCT Rules", None, 96),
        ("Guidelines", "2024-03-01", 1774),
    }


def test_the_examiners_deadlines_by_each_papers_own_calendar(papers, record):
    for row in EXAMINERS.strip().splitlines():
        paper, _, start, period, how, expected = row.split()
        more = OPTIONS.get(how, ["--kind", how]) + ["--year", paper] * paper.isdigit()
        assert record("deadline", "--from", start, "--period", period, *more)["date"] == expected, (
            row
        )


def test_the_examiners_citations_are_found_and_are_not_called_invented(papers, law):
    total, missed, extra = law_citations.found_in_sample(papers, law)
    assert total > 250 and len(missed) + len(extra) <= 0.05 * total
    for dated in (True, False):
        counts, invented = law_citations.verdicts(papers, law, dated)
        assert counts[Verdict.EXISTS] > 500 and len(invented) < 0.01 * counts.total()


def test_made_up_paragraphs_are_flagged(law):
    verdicts = [f.verdict for f in check("\n".join(law_citations.made_up(law, 3)), law)]
    assert Verdict.EXISTS not in verdicts
    assert verdicts.count(Verdict.INVENTED) > 0.95 * len(verdicts)


@pytest.mark.parametrize(
    ("day", "ten_days"), [("2015-02-23", True), ("2023-10-31", True), ("2023-11-01", False)]
)
def test_notification_is_quoted_as_it_stood(law, record, day, ten_days):
    [hit] = record("law", "search", "R. 126(2)", "-k", 1, "--on", day)
    assert hit["citation"] == "Rule 126(2) EPC"
    assert ("tenth day" in hit["text"]) == ten_days


def test_search_finds_what_the_examiners_cite(papers, law):
    """Without the embedder, which would take a minute here. The benchmark has both figures."""
    search = law_search.unembedded(law).search
    cases = law_search.held_out(papers, law)
    hits = [law_search.is_hit(c, [hit.place for hit in search(c.text, 10, c.day)]) for c in cases]
    assert len(hits) > 150 and sum(hits) > 0.8 * len(hits)
