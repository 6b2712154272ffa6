import calendar
import csv
import json
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentriage.eqe.deadlines import closures
from patentriage.eqe.deadlines.notation import read_date, read_period
from patentriage.eqe.deadlines.typed import deadline
from patentriage.eqe.papers import library
from patentriage.eqe.papers.model import ClosedDay, Paper
from patentriage.errors import UserError

DAYS = st.dates(date(2008, 1, 1), date(2040, 12, 31))
MONTH_ENDS = DAYS.map(lambda day: day.replace(day=calendar.monthrange(day.year, day.month)[1]))
LATE_IN_THE_MONTH = st.builds(lambda end, n: end - timedelta(n), MONTH_ENDS, st.integers(0, 3))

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


@pytest.fixture
def work_out(cli):
    def run(start, period, *more):
        command = ["eqe", "deadline", "--from", start, "--period", period, *more]
        return json.loads(cli(*command, "--format", "json").stdout)

    return run


def test_the_guidelines_worked_examples(work_out, shared_data):
    with (shared_data / "law" / "deadline_cases.csv").open() as file:
        cases = list(csv.DictReader(file))
    assert len(cases) == 28
    for case in cases:
        more = [
            "--kind",
            case["kind"],
            *["--notified"] * (case["rule_regime"] != "no_notification"),
        ]
        more += ["--received", case["received_date"]] * bool(case["received_date"])
        for day in case["closed_days_assumed"].split()[1:]:
            more += ["--closed", day]
        found = work_out(case["event_date"], case["period"], *more)
        assert found["date"] == case["expected_date"], case["id"]


def test_the_examiners_deadlines_by_each_papers_own_calendar(work_out, real_papers):
    for paper in real_papers.values():
        library.save(paper)
    for row in EXAMINERS.strip().splitlines():
        paper, _, start, period, how, expected = row.split()
        more = OPTIONS.get(how, ["--kind", how]) + ["--year", paper] * paper.isdigit()
        assert work_out(start, period, *more)["date"] == expected, row


@pytest.mark.parametrize(
    ("start", "period", "more", "expected"),
    [
        ("2023-10-31", "2m", ["--notified"], "2024-01-10"),
        ("2023-11-01", "3m", ["--notified"], "2024-02-01"),
        ("2023-01-02", "2m", ["--received", "2023-01-09"], "2023-03-13"),
        ("2023-01-02", "2m", ["--received", "2023-01-16"], "2023-03-16"),
        ("2024-09-12", "4m", ["--received", "2024-09-19"], "2025-01-13"),
        ("2024-09-12", "4m", ["--received", "2024-09-21"], "2025-01-14"),
        ("2022-12-02", "2m", ["--received", "2022-12-12", "--regime", "PCT"], "2023-02-06"),
        ("2025-03-10", "10d", ["--kind", "resumption"], "2025-05-09"),
        ("2025-02-28", "6m", ["--kind", "renewal-grace"], "2025-09-01"),
        ("2025-10-24", "2m", [], "2026-01-02"),
        ("2025-03-03", "2w", ["--closed", "2025-03-17, 2025-03-18"], "2025-03-19"),
    ],
)
def test_notification_late_receipt_and_closures(work_out, start, period, more, expected):
    assert work_out(start, period, *more)["date"] == expected


def test_each_step_names_its_rule(work_out, cli):
    found = work_out("2015-01-15", "4m", "--notified")
    assert found["certain"]
    assert [(step["date"], step["rule"]) for step in found["steps"][1:]] == [
        ("2015-01-25", "Rule 126(2) EPC"),
        ("2015-05-25", "Rule 131(4) EPC"),
        ("2015-05-25", "Rule 134(1) EPC"),
        ("2015-05-26", "Rule 134(1) EPC"),
    ]
    shown = cli("eqe", "deadline", "--from", "28.02.2016", "--period", "1m").stdout
    assert shown.startswith("Monday 28 March 2016: NOT CERTAIN")
    assert "Tuesday 29 March 2016" in " ".join(shown.split())


@pytest.mark.parametrize(
    ("start", "more", "doubt"),
    [
        ("2024-02-12", [], "2024 are not confirmed"),
        ("2027-10-27", [], "2028 are not confirmed"),
        ("2020-02-14", [], "pandemic"),
        ("2025-03-05", ["--regime", "pct"], "another office"),
        ("2025-03-12", ["--regime", "pct", "--office", "other"], "not known"),
        ("2025-03-01", ["--kind", "resumption"], "also be read"),
    ],
)
def test_what_is_not_confirmed_is_not_certain(work_out, start, more, doubt):
    found = work_out(start, "2m", *more)
    assert not found["certain"]
    assert doubt in " ".join(found["doubts"])


def test_a_papers_calendar_replaces_the_real_one():
    days = [ClosedDay(f"2015-03-{day}", "Holiday", []) for day in (16, 17, 18, 19, 20)]
    paper = Paper("2015", [], date="2015-02-23", closed_days=days)
    assert deadline("2015-01-16", "2m", paper=paper).date == date(2015, 3, 23)
    assert deadline("2015-03-05", "2m", paper=paper).date == date(2015, 5, 5)
    assert deadline("2015-03-05", "2m").date == date(2015, 5, 6)
    assert not deadline("2015-03-05", "1y", paper=paper).certain


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        (["03/04/2025", "--period", "2m"], "4 March 2025 or Thursday 3 April 2025"),
        (["2025-03-04"], "length of the period"),
        (["2025-03-04", "--period", "2"], "not a period"),
        (["2025-03-04", "--period", "10d+2m"], "not both"),
        (["2025-03-04", "--period", "99999y"], "more than 30 years"),
        (["2025-03-04", "--period", "2m", "--received", "2025-03-01"], "before the date"),
        (["2025-03-04", "--kind", "renewal_grace"], "last day of a month"),
        (["2025-03-04", "--kind", "renewal_due", "--period", "1y"], "2y for the third"),
        (["2025-03-31", "--kind", "renewal_grace", "--regime", "pct"], "The PCT has no"),
    ],
)
def test_unusable_facts_get_a_message(cli, facts, message):
    assert message in cli("eqe", "deadline", "--from", *facts, status=2).stderr


@pytest.mark.parametrize(
    "typed",
    [
        *("2025-03-04", "2025/3/4", "20250304", "04.03.2025", "4. 3. 2025", " 4 March  2025 "),
        *("March 4th, 2025", "4-MAR-2025", "Tue, 4 Mar 2025", "4. März 2025", "4 mars 2025"),
        *("the 4th of March 2025", "2025\u201103\u201104"),
    ],
)
def test_dates_as_people_type_them(typed):
    assert read_date(typed) == date(2025, 3, 4)


@pytest.mark.parametrize(
    "typed",
    [
        *("4-3-2025", "04.03.25", "March 2025", "4 March", "4 March 25", "31.04.2025", "45720"),
        *("2025-13-01", "Monday 4 March 2025", "29 February 2025", "", "04.03.0025", "03.13.2025"),
    ],
)
def test_a_doubtful_date_is_refused(typed):
    with pytest.raises(UserError):
        read_date(typed)


@pytest.mark.parametrize("typed", ["2m", "2 M", "P2M", "2 months", "two months", "2-month"])
def test_periods_as_people_type_them(typed):
    assert str(read_period(typed)) == "2 months"


@given(DAYS, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%F"]))
def test_a_typed_date_is_never_misread(day, form):
    try:
        assert read_date(day.strftime(form)) == day
    except UserError:
        assert "/" in form and day.day <= 12


@given(LATE_IN_THE_MONTH | DAYS, st.integers(1, 48))
def test_months_end_on_the_same_number_or_the_last_day(start, months):
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    end = date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
    found = deadline(str(start), f"{months}m")
    assert found.steps[1].date == end
    passed = [end + timedelta(n) for n in range((found.date - end).days)]
    assert all(map(closures.epo().why_closed, passed))
    assert found.date >= end and not closures.epo().why_closed(found.date)
    assert not found.certain or found.date.year in (2015, 2020, 2023, 2025, 2026, 2027)


@given(st.sampled_from(range(2008, 2040, 4)), st.integers(1, 20))
def test_years_from_a_leap_day(year, years):
    end = deadline(f"{year}-02-29", f"{years}y").steps[1].date
    assert end == date(year + years, 3, 1) - timedelta(1)


@given(MONTH_ENDS)
def test_the_grace_period_runs_from_month_end_to_month_end(due):
    end = deadline(str(due), kind="renewal_grace").steps[1].date
    assert (end + timedelta(1)).day == 1
    assert (end.month - due.month) % 12 == 6


@given(DAYS, st.integers(0, 40), st.sampled_from(["epc", "pct"]))
def test_late_receipt_never_shortens_a_period(start, delay, regime):
    usual = deadline(str(start), "2m", regime=regime, notified=True).date
    late = deadline(str(start), "2m", regime=regime, received=str(start + timedelta(delay))).date
    assert late >= usual
    assert delay > 7 or late == usual
