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
from patentriage.eqe.papers.model import ClosedDay, Paper
from patentriage.errors import UserError

DAYS = st.dates(date(2008, 1, 1), date(2040, 12, 31))
MONTH_ENDS = DAYS.map(lambda day: day.replace(day=calendar.monthrange(day.year, day.month)[1]))
LATE_IN_THE_MONTH = st.builds(lambda end, n: end - timedelta(n), MONTH_ENDS, st.integers(0, 3))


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
