"""Made-up inventions for tests."""

import csv
from pathlib import Path

PEDAL = (
    "Adjustable pedal with a position sensor",
    "A vehicle pedal slides on a guide so that drivers of any height can reach it, and an "
    "electronic sensor on its fixed pivot tells the throttle controller how far it is pressed.",
)
BATTERY = (
    "Lithium battery with a ceramic separator",
    "A rechargeable lithium battery has a porous ceramic separator, 15 µm thick, whose “shutdown” "
    "coating melts at 130 °C and stops the flow of ions before the cell can overheat.",
)
TEAPOT = (
    "Teapot that lifts its own leaves",
    "A teapot has a basket for the leaves and a clockwork timer in the lid, which raises the "
    "basket out of the water when the tea has brewed for as long as the drinker has chosen.",
)


def write_idea(name, idea=PEDAL):
    Path(name).write_text("\n".join(idea), "utf-8")
    return name


def write_table(name, rows, header=("id", "title", "abstract", "status"), **dialect):
    with Path(name).open("w", encoding=dialect.pop("encoding", "utf-8"), newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return name


def numbered(count):
    """Rows that all differ."""
    return [
        (f"n{n}", f"Teapot {n}", f"It has {n} spouts and a lid with a timer.") for n in range(count)
    ]
