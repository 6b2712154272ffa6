"""How well `eqe law check` reads the examiners' own reasoning.

python -m eval_suite.benchmarks.law_citations
"""

import re
import tomllib
from collections import Counter
from pathlib import Path

from eval_suite.benchmarks.law_data import imported_texts, real_papers, reasoning
from patentriage.eqe.law.checking import Verdict, check
from patentriage.eqe.law.library import Law
from patentriage.eqe.law.model import Instrument, Place
from patentriage.eqe.law.outline import outline, ranks
from patentriage.eqe.papers.model import Paper

LABELS = Path(__file__).parent / "data" / "cited.toml"
FORMS = {
    "A": "Art. {} EPC",
    "R": "Rule {} EPC",
    "PA": "Art. {} PCT",
    "PR": "Rule {} PCT",
    "F": "Art. {} RFees",
}


def labelled() -> dict[tuple[str, int], set[str]]:
    def spelt(label: str) -> str:
        short = re.fullmatch(r"([A-Z]+)(\d.*)", label)
        return FORMS[short[1]].format(short[2]) if short else label

    return {
        (year, int(number)): set(map(spelt, labels.split("; ")))
        for year, questions in tomllib.loads(LABELS.read_text(encoding="utf-8")).items()
        for number, labels in questions.items()
    }


def found_in_sample(papers: dict[str, Paper], law: Law) -> tuple[int, list[str], list[str]]:
    """How many citations are labelled, those that were missed, and those found besides."""
    total, missed, extra = 0, [], []
    for (year, number), expected in labelled().items():
        findings = check(reasoning(papers[year].questions[number - 1]), law)
        found = {f.citation for f in findings if f.place or re.match(r"\w \d+/", f.citation)}
        total += len(expected)
        missed += [f"{year}/{number}: {citation}" for citation in sorted(expected - found)]
        extra += [f"{year}/{number}: {citation}" for citation in sorted(found - expected)]
    return total, missed, extra


def verdicts(papers: dict[str, Paper], law: Law, dated: bool) -> tuple[Counter[str], list[str]]:
    """Over all the reasoning, a provision once a question. Also those that are called invented."""
    counts: Counter[str] = Counter()
    invented = []
    for paper in papers.values():
        for question in paper.questions:
            findings = check(reasoning(question), law, paper.date if dated else None)
            for finding in {f.citation: f for f in findings if f.place}.values():
                counts[finding.verdict] += 1
                if finding.verdict is Verdict.INVENTED:
                    invented.append(f"{paper.name}/{question.number}: {finding.written}")
    return counts, invented


def made_up(law: Law, beyond: int) -> list[str]:
    """For each Article and Rule, a paragraph that lies this far beyond its last."""
    cited = []
    for instrument in set(Instrument) - {Instrument.GUIDELINES, Instrument.FEES}:
        for number in law.of(instrument)[0].provisions:
            whole = Place(instrument, number)
            parts = (part for _, text in law.versions(whole) for part in outline(whole, text.text))
            last = max((ranks(part.labels[0]).get("number", 0) for part in parts), default=0)
            cited.append(str(Place(instrument, number, (str(last + beyond),))))
    return cited


def main() -> None:
    papers, law = real_papers(), imported_texts()
    total, missed, extra = found_in_sample(papers, law)
    print(f"Found {total - len(missed)} of {total} labelled citations. Missed: {missed}")
    print(f"Found besides: {extra}")
    for dated in (True, False):
        counts, invented = verdicts(papers, law, dated)
        shown = ", ".join(f"{n} {verdict}" for verdict, n in counts.items())
        print(f"{'With' if dated else 'Without'} the paper's date: {counts.total()}; {shown}")
        print(f"  Called invented: {invented}")
    for beyond in (1, 3):
        for day in (None, "2015-02-23"):
            counts = Counter(f.verdict for f in check("\n".join(made_up(law, beyond)), law, day))
            shown = ", ".join(f"{n} {verdict}" for verdict, n in counts.items())
            print(f"Made up, {beyond} beyond the last paragraph, on {day or 'no day'}: {shown}")


if __name__ == "__main__":
    main()
