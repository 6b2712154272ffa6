"""The similarity of terms, as a heat map in the terminal."""

from collections.abc import Sequence

from patentriage.eqe.terms.similarity import Similarities
from patentriage.render.console import console
from patentriage.render.eqe.wording import share
from patentriage.render.escape import plain

LABEL, CELL = 20, 5  # widths
BLUE = (12, 74, 140)


def print_terms(maps: Sequence[Similarities]) -> None:
    from rich.text import Text

    screen = console()
    across = max(1, (screen.width - LABEL) // CELL)
    for found in maps:
        screen.print(plain(f"Similarity of terms: {found.llm}"), style="bold")
        screen.print(plain(f"Cosines, from {found.method}."))
        for start in range(0, len(found.terms), across):
            columns = range(len(found.terms))[start : start + across]
            screen.print(" " * LABEL + "".join(f"{n + 1:>{CELL}}" for n in columns))
            for n, (term, row) in enumerate(zip(found.terms, found.similarity, strict=True), 1):
                label = f"{n:>2} {plain(term)}"[: LABEL - 1].ljust(LABEL)
                screen.print(Text.assemble(label, *(_cell(row[column]) for column in columns)))
        means = ", ".join(f"{name} {share(mean)}" for name, mean in found.means.items())
        screen.print(f"Mean: {means}.", end="\n\n")


def _cell(cosine: float) -> tuple[str, str]:
    shade = ",".join(str(round(255 + (full - 255) * max(cosine, 0))) for full in BLUE)
    text = f"{round(cosine, 2) or 0:.2f}".replace("0.", ".").rjust(CELL)
    return text, f"{'#ffffff' if cosine > 0.6 else '#000000'} on rgb({shade})"
