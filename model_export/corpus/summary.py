"""What a corpus holds, and what was dropped on the way to it."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from model_export.corpus.splits import leaking
from model_export.corpus.store import Origin, origin_of
from model_export.corpus.table import SPLITS, read_corpus, target_of
from patentriage.errors import UserError
from patentriage.evidence.record import ADVERSE
from patentriage.render.console import console, table
from patentriage.render.escape import plain

FACTS = ["status", "split", "family", "filing_date"]
ONE_SIDED = "It has only one outcome, and training and testing need both."


def summarise(path: Path) -> dict[str, Any]:
    if origin := origin_of(path):  # already clean, and maybe too large to read for its texts
        try:
            rows = pd.read_parquet(path, columns=FACTS)
        except (pa.ArrowException, OSError) as error:
            raise UserError(f"{path} is damaged.") from error
    else:
        corpus = read_corpus(path)
        rows = corpus.rows
        origin = Origin("", len(rows) + sum(corpus.dropped.values()), corpus.dropped, [])
    dates = rows["filing_date"][rows["filing_date"] != ""]
    counts = pd.crosstab(rows["split"], rows["status"])
    one_sided = rows["status"].isin(ADVERSE).nunique() < 2
    return {
        "path": str(path),
        "target": target_of(set(rows["status"])).name,
        "read": origin.read,
        "dropped": origin.dropped,
        "rows": len(rows),
        "families": rows["family"].nunique(),
        "filed": [dates.min(), dates.max()] if len(dates) else None,
        "splits": {
            name or "all": counts.loc[name].to_dict()
            for name in (*SPLITS, "")
            if name in counts.index
        },
        "leaking": int(leaking(rows).sum()),
        "notes": origin.notes + [ONE_SIDED] * one_sided,
        "about": origin.about,
    }


def show(summary: dict[str, Any], screen: Any = None) -> None:
    screen = screen or console()
    filed = ", filed {} to {}".format(*summary["filed"]) if summary["filed"] else ""
    steps = [
        (f"{summary['read']:>10,}", "read"),
        *((f"{-count:>10,}", reason) for reason, count in summary["dropped"].items()),
        (f"{summary['rows']:>10,}", f"kept, in {summary['families']:,} families{filed}"),
    ]
    statuses = list(next(iter(summary["splits"].values())))
    splits = [(name, *(f"{n:,}" for n in row.values())) for name, row in summary["splits"].items()]
    screen.print(table(["", ""], steps), "", table(["Split", *statuses], splits), "")
    for note in summary["notes"]:
        screen.print(plain(note))
    if summary["leaking"]:
        screen.print(f"{summary['leaking']:,} held-out rows have a relative in an earlier split.")
    screen.print(plain(f"{summary['path']} is a corpus for the target {summary['target']}."))
