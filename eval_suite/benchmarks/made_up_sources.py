"""Writes made-up applications in the file formats of HUPD and OARD."""

import gzip
import json
import tarfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from model_export.corpus.hupd import METADATA

OARD = "office_actions.csv.zip"


def write_metadata(folder: Path, filings: pd.DataFrame) -> None:
    """`filings` has the columns number, filed, decision, closed and art_unit."""
    closed = pd.to_datetime(filings["closed"])
    columns = {
        "application_number": filings["number"].astype(str),
        "filing_date": pd.to_datetime(filings["filed"]),
        "examiner_art_unit": filings["art_unit"],
        "appl_status_date": closed,
        "patent_issue_date": closed.where(filings["decision"].str.endswith("ACCEPTED")),
        "decision": "PENDING",  # the published column is often out of date
        "decision_as_of_2020": filings["decision"],
    }
    pd.DataFrame(columns).to_feather(folder / METADATA)


def write_archive(folder: Path, year: int, texts: Iterable[tuple[int, str, str, str]]) -> None:
    """`texts` gives each application's number, title, abstract and inventor."""
    (folder / "data").mkdir(exist_ok=True)
    # Headers and padding are written directly, since TarFile keeps every header in memory.
    with gzip.open(folder / "data" / f"{year}.tar.gz", "wb", compresslevel=1) as archive:
        for number, title, abstract, inventor in texts:
            fields = {
                "application_number": str(number),
                "title": title.upper(),
                "decision": "PENDING",
                "main_cpc_label": "F16K100",
                "inventor_list": [{"inventor_name_last": inventor, "inventor_name_first": "Ada"}],
                "abstract": abstract,
            }
            content = json.dumps(fields).encode()
            member = tarfile.TarInfo(f"{year}/{number}.json")
            member.size = len(content)
            padding = bytes(-len(content) % tarfile.BLOCKSIZE)
            archive.write(member.tobuf(tarfile.GNU_FORMAT) + content + padding)
        archive.write(bytes(2 * tarfile.BLOCKSIZE))


def write_actions(folder: Path, actions: pd.DataFrame) -> None:
    """`actions` has a row for each office action: app_id, rejection_102 and rejection_103."""
    actions = actions.assign(document_cd="CTNF", mail_dt="2016-03-01")
    actions.to_csv(folder / OARD, index=False, compression={"method": "zip", "compresslevel": 1})
