"""Applies the EPC's and the PCT's Rules on periods, and notes each step and each doubt."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from patentriage.eqe.deadlines.case import Case, Deadline, Kind, Step
from patentriage.eqe.deadlines.closures import Calendar, usual_holiday
from patentriage.eqe.deadlines.notation import Period, spell

TEN_DAYS_ENDED = date(2023, 11, 1)
SIX_MONTHS_EARLY_BEGAN = date(2018, 4, 1)
PANDEMIC = date(2020, 3, 15), date(2020, 6, 2)  # first day affected, and the day extended to
SAFEGUARD_DAYS = 7

_COUNTING = {
    "epc": {"years": "131(3)", "months": "131(4)", "weeks": "131(5)", "days": "131(2)"},
    "pct": {"years": "80.1", "months": "80.2", "weeks": "80.3", "days": "80.3"},
}


def calculate(case: Case, calendar: Calendar) -> Deadline:
    working = _Working(case, calendar)
    day = {
        Kind.PERIOD: working.period,
        Kind.DEEMED_DELIVERY: working.deemed_delivery,
        Kind.RENEWAL_DUE: working.renewal_due,
        Kind.RENEWAL_EARLIEST: working.renewal_earliest,
        Kind.RENEWAL_GRACE: working.renewal_grace,
        Kind.RESUMPTION: working.resumption,
    }[case.kind]()
    if day.year not in calendar.complete and not working.doubts:
        working.doubts.append(
            f"The closure days of {day.year} are not confirmed. They do not move this kind of date."
        )
    return Deadline(day, working.steps, working.doubts)


def _month_end(day: date, months_later: int) -> date:
    return day + relativedelta(months=months_later, day=31)


class _Working:
    def __init__(self, case: Case, calendar: Calendar) -> None:
        self.case = case
        self.calendar = calendar
        self.pct = case.regime == "pct"
        self.steps: list[Step] = []
        self.doubts: list[str] = []

    def step(self, day: date, text: str, rule: str = "") -> date:
        self.steps.append(Step(day, text, rule and f"Rule {rule} {self.case.regime.upper()}"))
        return day

    def period(self) -> date:
        case, period = self.case, self.case.period
        if case.notified or case.received:
            event = self.deemed_delivery()
        else:
            event = self.step(case.start, "The event. Counting starts on the next day.")
        end = event + relativedelta(months=period.in_months, days=period.in_days)
        unit = [unit for unit, count in vars(period).items() if count][-1]
        short = period.in_months and end.day != event.day
        note = f": the month has no day {event.day}, so its last day" if short else ""
        self.step(end, f"Plus {period}{note}.", _COUNTING[case.regime][unit])
        if case.received and not self.has_ten_days:
            end = self.late_receipt(end, (case.received - case.start).days)
        return self.extend(end)

    @property
    def has_ten_days(self) -> bool:
        return (
            not self.pct and min(self.case.start, self.case.exam_day or date.max) < TEN_DAYS_ENDED
        )

    def deemed_delivery(self) -> date:
        dated, received = self.case.start, self.case.received
        if self.pct:
            return self.step(dated, "The document's own date counts. No ten days.", "80.6")
        if not self.has_ten_days:
            text = "Deemed delivered on the date it bears, as from 1 November 2023."
            return self.step(dated, text, "126(2)")
        self.step(dated, "The date of the document.")
        text = "Deemed delivered on the tenth day, open or closed, as before 1 November 2023."
        tenth = self.step(dated + timedelta(10), text, "126(2)")
        if received and received > tenth:
            return self.step(received, "It arrived later, so the day of arrival counts.", "126(2)")
        return tenth

    def late_receipt(self, end: date, delay: int) -> date:
        excess = max(0, delay - SAFEGUARD_DAYS)
        effect = f"plus the {Period(days=excess)} beyond seven" if excess else "nothing is added"
        text = f"Received after {Period(days=delay)}: {effect}."
        if excess:
            text += " This holds once the late receipt is established."
        return self.step(end + timedelta(excess), text, "80.6" if self.pct else "126(2)")

    def renewal_due(self) -> date:
        months = self.case.period.in_months
        self.step(self.case.start, "The date of filing.")
        text = (
            f"The fee for year {months // 12 + 1} falls due, at the end of the month of the "
            "anniversary. A closed day does not move a due date."
        )
        due = self.step(_month_end(self.case.start, months), text, "51(1)")
        if (last := self.extend(due)) != due:
            self.step(last, "The last day for paying without the additional fee.")
        return due

    def renewal_earliest(self) -> date:
        period = self.case.period
        self.step(self.case.start, "The fee falls due.")
        first = _month_end(self.case.start, -period.in_months)
        fee = "the third-year fee" if period.in_months == 6 else "a fee after the third year's"
        if period.in_months == 6 and first < SIX_MONTHS_EARLY_BEGAN:
            self.doubts.append("Before 1 April 2018, no fee could be paid six months early.")
        return self.step(first, f"Less {period}: the first day for paying {fee}.", "51(1)")

    def renewal_grace(self) -> date:
        self.step(self.case.start, "The fee falls due, in the month of the anniversary.", "51(1)")
        text = "Plus 6 months, from month end to month end (J 4/91), with the additional fee."
        return self.extend(self.step(_month_end(self.case.start, 6), text, "51(2)"))

    def resumption(self) -> date:
        period = self.case.period
        text = "The stayed proceedings resume. This day is the first of the time left."
        eve = end = self.step(self.case.start, text, "14(4)") - timedelta(1)
        if days := period.in_days:
            end = self.step(end + timedelta(days), f"First the {Period(days=days)}.", "14(4)")
        if months := period.in_months:
            text = f"Plus {Period(months=months)}."
            end = self.step(end + relativedelta(months=months), text, "14(4)")
        if end < (least := eve + relativedelta(months=2)):
            end = self.step(least, "The time left is never less than two months.", "14(4)")
        if self.case.start.day == 1 and end.day == eve.day and end != _month_end(end, 0):
            self.doubts.append(
                "Whole months that start on the 1st can also be read as ending with the month, on "
                f"{spell(_month_end(end, 0))}. The earlier reading is shown."
            )
        return self.extend(end)

    def extend(self, end: date) -> date:
        """Past the days that are known to be closed. A day that is only likely to be is a doubt."""
        calendar, rule = self.calendar, "80.5" if self.pct else "134(1)"
        last = calendar.next_open(end)
        skipped = [end + timedelta(n) for n in range((last - end).days)]
        for day in skipped:
            self.step(day, f"Closed: {calendar.why_closed(day)}.", rule)
        if source := calendar.complete.get(last.year):
            self.step(last, f"All EPO filing offices are open: {source}.", rule)
        else:
            self.step(last, "Not known to be closed.", rule)
            self.doubts.append(self.unconfirmed(last))

        holidays = [day for day in skipped if day.weekday() < 5]
        if self.pct and holidays and not self.case.office and last.year not in calendar.exam_years:
            self.doubts.append(
                "This holds at the EPO. At another office, such as the International Bureau, the "
                f"period may end on {spell(holidays[0])}. Name the office."
            )
        if PANDEMIC[0] <= end < PANDEMIC[1] and end.year not in calendar.exam_years:
            self.doubts.append(
                "In the pandemic, the EPO extended periods that ended from 15 March 2020 to "
                "2 June 2020 (Rule 134(2) EPC). That is not applied here: check its notices."
            )
        return last

    def unconfirmed(self, last: date) -> str:
        if self.case.office == "other":
            return "That office's closure days are not known. If it is closed, the date is later."
        doubt = f"The EPO's closure days of {last.year} are not confirmed."
        if holiday := usual_holiday(last):
            likely = spell(self.calendar.next_open(last, guessing=True))
            return f"{doubt} It is usually closed for {holiday}, which would give {likely}."
        return f"{doubt} If it is closed on {spell(last)}, the date is later."
