"""The real papers and legal texts, for the benchmarks of `eqe law`."""

from pathlib import Path

from eval_suite.benchmarks.harness import real_data
from patentriage.eqe.law import library as law_library
from patentriage.eqe.law.importing import import_files
from patentriage.eqe.law.library import Law
from patentriage.eqe.papers import importing, library
from patentriage.eqe.papers.model import Paper, Question


def law_files(data: Path) -> list[Path]:
    return [
        path for name in ("epc", "pct", "guidelines") for path in sorted(data.glob(f"law/{name}/*"))
    ]


def imported_texts(data: Path | None = None) -> Law:
    """They are imported into the tool's home, unless they are there already."""
    there = {edition.file for edition in law_library.load(required=False).editions}
    if missing := [path for path in law_files(data or real_data()) if path.name not in there]:
        import_files(missing)
    return law_library.load()


def real_papers(data: Path | None = None) -> dict[str, Paper]:
    """They are imported into the tool's home, unless they are there already."""
    outcomes = importing.import_paths([(data or real_data()) / "eqe" / "pre"])
    return {outcome.name: library.load(outcome.name) for outcome in outcomes}


def reasoning(question: Question) -> str:
    """Until 2018, the four statements of a legal question share one text."""
    return "\n\n".join(dict.fromkeys(statement.reasoning for statement in question.statements))
