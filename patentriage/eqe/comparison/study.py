"""The figures that the study behind this benchmark published."""

from dataclasses import dataclass

from patentriage.eqe.papers import own
from patentriage.home import SHIPPED

TITLE = (
    "Can Large Language Models Understand As Well As Apply Patent Regulations to Pass a Hands-On "
    "Patent Attorney Test?"
)


@dataclass(frozen=True)
class Published:
    model: str
    years: str  # one, or the span of all twelve
    figures: dict[str, float]


def beside(part: str, years: list[str]) -> list[Published]:
    """What was published for the same part of these years, or of all years together."""
    rows = [row.cells for row in own.table(SHIPPED / "eqe" / "study.csv", ["part", "model"])]
    return [
        Published(
            row["model"],
            row["years"],
            {
                key.replace("rougel", "rougeL"): float(cell)
                for key, cell in list(row.items())[3:]
                if cell
            },
        )
        for row in rows
        if row["part"] == part and (row["years"] in years or "-" in row["years"])
    ]
