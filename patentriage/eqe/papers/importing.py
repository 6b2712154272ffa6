"""Takes files under any names into the library."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from patentriage import __version__, home, storage
from patentriage.eqe.papers import library, own
from patentriage.eqe.papers.parse import sources
from patentriage.eqe.papers.parse.assemble import assemble
from patentriage.eqe.papers.parse.lines import Unreadable
from patentriage.eqe.papers.parse.sources import Kind, Source
from patentriage.errors import UserError

MAX_BYTES = 100_000_000  # the largest paper has under 1 MB
TABLES = (".csv", ".tsv", ".xlsx", ".ods")
UNDATED = "undated"


class Status(StrEnum):
    IMPORTED = "imported"
    UNCHANGED = "unchanged"
    WAITING = "waiting"  # kept until the rest of its year is imported
    SKIPPED = "skipped"  # something else that lay in a folder
    REFUSED = "refused"


@dataclass(frozen=True)
class Outcome:
    name: str  # of the exam, or of a file that belongs to none
    status: Status
    detail: str


def import_paths(paths: Iterable[Path], name: str | None = None) -> Iterator[Outcome]:
    found = []
    for path, was_named in _files(paths):
        try:
            if path.stat().st_size > MAX_BYTES:
                raise Unreadable(f"it is larger than {MAX_BYTES // 10**6} MB")
            if data := sources.content(path.read_bytes()):
                found.append(identify(data))
            elif was_named or path.suffix.lower() in TABLES:
                yield _import_table(path, name or path.stem)
        except (UserError, OSError) as error:
            yield Outcome(path.name, Status.REFUSED if was_named else Status.SKIPPED, str(error))
    yield from import_sources(found)


def _files(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    for path in paths:
        if not path.is_dir():
            yield path, True
            continue
        for inner in sorted(path.rglob("*")):
            if inner.is_file() and not any(
                p.startswith(".") for p in inner.relative_to(path).parts
            ):
                yield inner, False


def _import_table(path: Path, wish: str) -> Outcome:
    name = re.sub(r"\W+", "-", wish.lower()).strip("-")[:60]
    paper = own.read(path, name)
    if name in ("all", library.SAMPLE) or not name.strip("0123456789-"):
        raise UserError(f'"{wish}" cannot name an exam of your own. Give another with --name.')
    library.save(paper)
    counts = f"{len(paper.questions):,} questions, {len(paper.statements):,} statements"
    return Outcome(name, Status.IMPORTED, counts)


def identify(data: bytes) -> Source:
    if known := next((source for source in _kept() if source.data == data), None):
        return known
    source = sources.identify(data)
    if source.year:
        library.check_year(source.year)
    return source


def import_sources(new: list[Source]) -> Iterator[Outcome]:
    kept = _kept()
    papers = [source for source in [*new, *kept] if source.kind is Kind.PAPER]
    by_year: defaultdict[int, set[Source]] = defaultdict(set)
    for source in dict.fromkeys([*new, *(source for source in kept if not source.year)]):
        year = source.year or next((p.year for p in papers if sources.same_exam(source, p)), None)
        if year:
            by_year[year].add(replace(source, year=year))
        elif source in new:
            _keep(source)
            yield Outcome("a report", Status.WAITING, "it gives no year: import its paper too")
    for year, files in sorted(by_year.items()):
        try:
            yield _import_year(year, files, {s.kind: s for s in kept if s.year == year})
        except Unreadable as error:
            yield Outcome(str(year), Status.REFUSED, str(error))


def _import_year(year: int, new: set[Source], kept: dict[Kind, Source]) -> Outcome:
    for kind in Kind:
        if sum(source.kind is kind for source in new) > 1:
            raise Unreadable(f"two different files are its {kind}: import only one of them")
    files = kept | {source.kind: source for source in new}
    digest = _digest(b"".join(files[kind].data for kind in sorted(files)) + __version__.encode())
    if missing := [kind for kind in (Kind.PAPER, Kind.REPORT) if kind not in files]:
        outcome = Outcome(str(year), Status.WAITING, f"import its {' and '.join(missing)} too")
    elif library.is_made_from(str(year), digest):
        outcome = Outcome(str(year), Status.UNCHANGED, "imported before")
    else:
        paper, pdf = assemble(year, files)
        library.save(paper, pdf, digest)
        lack = "; its claims part lacks the description and prior art" * paper.lacks_annexes
        outcome = Outcome(str(year), Status.IMPORTED, f"20 questions, 80 statements{lack}")
    for source in new:  # only now, so that a bad file never replaces a good one
        _keep(source)
    return outcome


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _keep(source: Source) -> None:
    """The files stay, since a year's report or addendum may be imported another day."""
    folder = home.folder("eqe", "sources")
    undated = folder / f"{UNDATED}-{_digest(source.data)[:16]}.{source.kind}"
    undated.unlink(missing_ok=True)
    path = folder / f"{source.year}.{source.kind}" if source.year else undated
    with storage.atomic_file(path) as file:
        file.write(source.data)


def _kept() -> list[Source]:
    folder = home.folder("eqe", "sources")
    return [
        Source(kind, int(path.stem) if path.stem.isdigit() else None, path.read_bytes())
        for kind in Kind
        for path in sorted(folder.glob(f"*.{kind}"))
    ]
