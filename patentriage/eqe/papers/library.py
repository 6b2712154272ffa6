"""The imported papers. Each is parsed once, and then read from the tool's home."""

import re
from pathlib import Path

from patentriage import home, storage
from patentriage.eqe.papers import facts, own
from patentriage.eqe.papers.model import Paper
from patentriage.errors import UserError

FORMAT_VERSION = 1
SAMPLE = "sample"


def folder() -> Path:
    return home.folder("eqe", "papers")


def names() -> list[str]:
    """The years in order, then the user's own exams."""
    return sorted(
        (path.stem for path in folder().glob("*.json")), key=lambda n: (not is_year(n), n)
    )


def is_year(name: str) -> bool:
    return name.isascii() and name.isdigit()


def save(paper: Paper, pdf: bytes | None = None, made_from: str = "") -> None:
    if pdf:
        with storage.atomic_file(folder() / f"{paper.name}.pdf") as file:
            file.write(pdf)
    write(folder() / f"{paper.name}.json", paper, made_from)


def write(path: Path, paper: Paper, made_from: str = "") -> None:
    storage.write_document(path, {"made_from": made_from, "paper": paper.to_dict()}, FORMAT_VERSION)


def read(path: Path) -> Paper:
    with storage.reading(path, FORMAT_VERSION, "Delete it, and import the paper again.") as stored:
        return Paper.from_dict(stored["paper"])


def is_made_from(name: str, digest: str) -> bool:
    path = folder() / f"{name}.json"
    return path.exists() and storage.read_document(path, FORMAT_VERSION).get("made_from") == digest


def load(name: str) -> Paper:
    if name == SAMPLE:
        return own.read(home.SHIPPED / "eqe" / "sample.csv", SAMPLE)
    if name in names():
        return read(folder() / f"{name}.json")
    if is_year(name):
        check_year(int(name))
        raise UserError(
            f"The {name} paper is not imported. Run: patentriage eqe fetch --year {name}, or give "
            "the paper and its examiners' report to: patentriage eqe import"
        )
    raise UserError(f"There is no exam named {name}. There are: {', '.join([*names(), SAMPLE])}.")


def load_pdf(paper: Paper) -> bytes | None:
    return (folder() / f"{paper.name}.pdf").read_bytes() if paper.pdf else None


def check_year(year: int) -> None:
    if year not in facts.by_year():
        raise UserError(
            f"There was no pre-examination in {year}. It ran from 2012 to 2024, except in 2020."
        )


def expand(wishes: tuple[str, ...]) -> list[str]:
    """Names from "2015", "2012-2016", "2015,sample" or "all", which is every imported year."""
    years = list(map(str, facts.by_year()))
    chosen = []
    for wish in filter(None, re.split(r"[,\s]+", " ".join(wishes).lower())):
        if wish == "all":
            chosen += list(filter(is_year, names())) or years
        elif span := re.fullmatch(r"(\d{4})[\u2013-](\d{4})", wish):
            chosen += [year for year in years if span[1] <= year <= span[2]] or [wish]
        else:
            chosen.append(wish)
    if not chosen:
        raise UserError("--year needs a year or the name of an exam.")
    return list(dict.fromkeys(chosen))
