"""Tables of outcomes as firms keep them."""

import json
from pathlib import Path

import planted
import pyarrow.parquet as pq
import pytest

from model_export.corpus.table import read_corpus


@pytest.fixture
def with_column(table):
    def write(column, *cells):
        rows = zip(planted.outcomes(len(cells)), cells, strict=True)
        return table([(*row, cell) for row, cell in rows], column)

    return write


def test_statuses_as_the_uspto_words_them(table):
    statuses = {
        "Patented Case": "GRANTED",
        "Patent Expired Due to NonPayment of Maintenance Fees Under 37 CFR 1.362": "GRANTED",
        "Abandoned -- Failure to Respond to an Office Action": "NOT_GRANTED",
        "Expressly Abandoned -- During Examination": "NOT_GRANTED",
        "Rejected §103": "REJECTED_103",
        "Final Rejection Mailed": None,
    }
    rows = [(*planted.invention(n, None), status) for n, status in enumerate(statuses)]
    path = Path(table([(n, *row) for n, row in enumerate(rows)]))
    path.write_bytes(path.read_bytes().replace(b"status", b"Application Status"))
    corpus = read_corpus(path)
    assert corpus.rows["status"].tolist() == [*statuses.values()][:-1]
    assert corpus.dropped == {"status FINAL_REJECTION_MAILED": 1}


@pytest.mark.parametrize(
    "cells",
    [
        ("14/03/2015", "1/2/15"),
        ("14 03 2015", "01 02 2015"),
        ("14. 3. 2015", "1. 2. 2015"),
        ("3/14/15 0:00", "2/1/2015 0:00"),
        ("20150314.0", "20150201.0"),
        ("14-Mar-15", "February 1, 2015"),
    ],
)
def test_date_spellings(with_column, cells):
    rows = read_corpus(Path(with_column("filing_date", *cells, ""))).rows
    assert rows["filing_date"].tolist() == ["2015-03-14", "2015-02-01", ""]


@pytest.mark.parametrize("cell", ["31/02/2015", "March 4"])
def test_a_date_that_is_none_is_named(cli, with_column, cell):
    result = cli("corpus", "info", with_column("filing_date", "14/03/2015", cell), status=2)
    assert f'"{cell}" is not a date' in result.stderr


def test_letter_case_parts_no_family_and_a_placeholder_makes_none(with_column):
    rows = read_corpus(Path(with_column("family", "Fam-1", "FAM-1", "0", "0", "-1", "-1"))).rows
    assert rows["family"][0] == rows["family"][1] and rows["family"].nunique() == 5


def test_letter_case_parts_no_source(with_column):
    assert read_corpus(Path(with_column("source", "Lens", "LENS"))).rows["source"].nunique() == 1


def test_unusable_tables_name_the_cause(cli, table, with_column):
    def refusal(name, *options):
        return cli("corpus", "import", name, "-o", "out.parquet", *options, status=2).stderr

    assert "2 (status WON)" in refusal(table([(*row[:3], "won") for row in planted.outcomes(2)]))
    assert "empty, as in 1 row" in refusal(with_column("split", "train", ""))
    same_day = with_column("filing_date", "2015-01-01", "2015-01-01")
    assert "no earlier row" in refusal(same_day, "--split", "time")
    Path("other.csv").write_text("name,text,status\na,b,GRANTED\n")
    message = refusal("other.csv")
    assert "other.csv" in message and "title, abstract, status" in message and "--" not in message


def test_a_table_with_one_outcome_is_marked(cli, table):
    assert "only one outcome" in cli("corpus", "info", table(planted.outcomes(6)[::2])).stdout


def test_a_corpus_that_was_edited_or_damaged(cli, table):
    cli("corpus", "import", table(planted.outcomes(6)), "-o", "ours.parquet")
    stored = pq.read_table("ours.parquet")
    pq.write_table(stored.drop_columns("family"), "edited.parquet")
    assert (
        json.loads(cli("corpus", "info", "edited.parquet", "--format", "json").stdout)["rows"] == 6
    )
    pq.write_table(stored.replace_schema_metadata({"patentriage": "{"}), "damaged.parquet")
    assert "damaged.parquet is damaged" in cli("corpus", "info", "damaged.parquet", status=2).stderr
