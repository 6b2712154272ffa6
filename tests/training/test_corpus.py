"""Labels, splits and leakage, through `corpus build` and `corpus import`."""

import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import planted
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_uspto import Filing, usual_filings

from model_export.corpus import hupd, splits
from model_export.corpus.office_actions import first_103_rejection
from model_export.corpus.table import families

# A history, and its status under the rules study, any-103 and not-granted.
HISTORIES = [
    (Filing(1, "ACCEPTED"), "GRANTED", "NO_103", "GRANTED"),
    (Filing(2, "ACCEPTED", ("102",)), "GRANTED", "NO_103", "GRANTED"),
    (Filing(3, "CONT-ACCEPTED", ("112",)), "GRANTED", "NO_103", "GRANTED"),
    (Filing(4, "ACCEPTED", ("112", "103")), None, "REJECTED_103", "GRANTED"),
    (Filing(5, "ACCEPTED", closed="2019-01-01"), None, None, "GRANTED"),
    (Filing(6, "REJECTED", ("103", "103")), "REJECTED_103", "REJECTED_103", "NOT_GRANTED"),
    (Filing(7, "CONT-REJECTED", ("103 112",)), "REJECTED_103", "REJECTED_103", "NOT_GRANTED"),
    (Filing(8, "REJECTED", ("103", "102")), None, "REJECTED_103", "NOT_GRANTED"),
    (Filing(9, "REJECTED", ("102",)), None, "NO_103", "NOT_GRANTED"),
    (Filing(10, "REJECTED"), None, None, "NOT_GRANTED"),
    (Filing(11, "PENDING", ("103",), closed=None), None, "REJECTED_103", None),
    (Filing(12, "CONT-PENDING", ("102",), closed=None), None, None, None),
    (Filing(13, "ACCEPTED", abstract="Too short."), None, None, None),
]


@pytest.fixture
def build(cli, sources):
    def run(filings, *options):
        oard = sources.publish(filings)
        command = ["corpus", "build", "--oard", oard, "-o", "corpus.parquet", "--format", "json"]
        summary = json.loads(cli(*command, *options).stdout)
        assert summary["read"] == summary["rows"] + sum(summary["dropped"].values())
        return pd.read_parquet("corpus.parquet").set_index("id"), summary

    return run


@pytest.mark.parametrize(("column", "labels"), [(1, "study"), (2, "any-103"), (3, "not-granted")])
def test_each_label_rule(build, monkeypatch, column, labels):
    monkeypatch.setattr("model_export.corpus.shaping.balance", lambda corpus, seed: corpus)
    options = ["--labels", labels, "--years", "2014", "--split", "random"]
    rows, _ = build([history[0] for history in HISTORIES], *options)
    expected = {f"{case[0].number:08}": case[column] for case in HISTORIES if case[column]}
    assert rows["status"].to_dict() == expected


def test_relatives_never_straddle_splits(build):
    filings = usual_filings(100)
    parent, rejected = filings[0].text(), filings[1].text()
    later = {"filed": "2015-06-01"}
    filings += [
        Filing(1, "ACCEPTED", abstract=parent[2].upper(), **later),
        Filing(2, "ACCEPTED", title=parent[1], inventor=parent[3], **later),
        Filing(3, "ACCEPTED", abstract=rejected[2], **later),
        *(Filing(n, "ACCEPTED", title="Twin", inventor="Same") for n in range(10, 20)),
    ]
    rows, summary = build(filings)
    assert summary["dropped"] | {"surplus of the commoner outcome": 0} == {
        "one abstract with both outcomes": 2,
        "a repeated abstract": 1,
        "a test row with an earlier relative": 1,
        "surplus of the commoner outcome": 0,
    }
    assert (rows.groupby("family")["split"].nunique() == 1).all()
    assert (rows["split"] == "test").equals(rows["filing_date"] >= "2015")
    assert list(summary["splits"]) == ["train", "validation", "test"]
    assert all(split["GRANTED"] == split["REJECTED_103"] for split in summary["splits"].values())


def test_a_size_reads_only_what_it_needs_and_gives_the_same_rows_again(build, home):
    rows, summary = build(usual_filings(2000), "--size", 200)
    assert rows["filing_date"].str[:4].value_counts().to_dict() == {"2014": 160, "2015": 40}
    assert summary["read"] < 250
    assert (home / "downloads" / "2014.tar.gz.part").stat().st_size <= 1 << 16
    Path("corpus.parquet").unlink()
    assert build(usual_filings(2000), "--size", 200)[0].equals(rows)


def test_the_published_formats_are_read(cli, sources, shared_data):
    """Specimens of each file, with the few values that they must share made to agree."""
    specimens = shared_data / "patents" / "specimens"
    shutil.copy(specimens / "hupd" / "metadata_head.feather", sources.folder / hupd.METADATA)
    fields = json.loads((specimens / "hupd" / "14112715.json").read_bytes())
    (sources.folder / "data").mkdir()
    Path("2016").mkdir()
    for number in (13144833, 13261748):
        title, abstract = planted.invention(number, None)
        changed = {"application_number": str(number), "title": title, "abstract": abstract}
        Path(f"2016/{number}.json").write_text(json.dumps(fields | changed))
    with tarfile.open(sources.folder / "data" / "2016.tar.gz", "w:gz") as archive:
        archive.add("2016")
    actions = (specimens / "oard" / "office_actions.csv").read_text()
    with zipfile.ZipFile("csv.zip", "w") as bundle:
        bundle.write(specimens / "oard" / "citations.csv", "citations.csv")
        bundle.writestr("office_actions.csv", actions.replace("14150981", "13144833"))

    options = ["--oard", "csv.zip", "--years", 2016, "--split", "random"]
    cli("corpus", "build", *options, "-o", "corpus.parquet")
    columns = ["id", "status", "filing_date", "art_unit", "main_cpc"]
    assert pd.read_parquet("corpus.parquet")[columns].to_numpy().tolist() == [
        ["13144833", "REJECTED_103", "2016-01-22", "1613", "A61B5128"],
        ["13261748", "GRANTED", "2016-01-20", "2637", "A61B5128"],
    ]


def test_the_103_ground_is_found_in_real_office_actions(shared_data):
    actions = pd.read_parquet(shared_data / "patents" / "office_actions.parquet")
    whole = actions[actions["oa_text_kind"] == "full"]["oa_text"]
    records = ({"legacyDocumentCodeIdentifier": ["CTNF"], "bodyText": [text]} for text in whole)
    found = [text for record in records if (text := first_103_rejection([record]))]
    assert len(found) == 10  # of 11
    assert all("103" in text[:300] and "is a quotation" not in text[:300] for text in found)

    portal = shared_data / "patents" / "specimens" / "odp"
    others = json.loads((portal / "oa_text_search.json").read_bytes())["response"]["docs"]
    others.append(json.loads((portal / "oa_text_record_with_sections.json").read_bytes()))
    assert first_103_rejection(others) == ""


def test_not_granted_labels_are_offered_but_never_chosen(cli, sources):
    sources.publish(usual_filings(4))
    refusal = cli("corpus", "build", "-o", "corpus.parquet", status=2)
    assert "--labels not-granted" in refusal.stderr
    assert not sources.requests
    built = cli("corpus", "build", "-o", "corpus.parquet", "--labels", "not-granted")
    assert "target not_granted" in built.stdout
    assert "CC BY-NC-SA" in built.stderr


def test_a_firms_table_is_cleaned_and_split_by_time(cli, table):
    rows = [
        (*row, f"28/{n % 12 + 1}/{2000 + n // 10}") for n, row in enumerate(planted.outcomes(100))
    ]
    rows += [("x", *planted.invention(500, None), "pending", ""), ("y", *rows[0][1:])]
    command = ["corpus", "import", table(rows, "Filing Date"), "--split", "time"]
    cli(*command, "-o", "corpus.parquet")
    summary = json.loads(cli("corpus", "info", "corpus.parquet", "--format", "json").stdout)
    assert summary["dropped"] == {"status PENDING": 1, "a repeated abstract": 1}
    dates = pd.read_parquet("corpus.parquet").groupby("split")["filing_date"]
    assert dates.min()["test"] > dates.max()[["train", "validation"]].max()
    assert "already exists" in cli(*command, "-o", "corpus.parquet", status=2).stderr


def test_a_word_for_unknown_is_no_family_and_no_date(cli, table):
    name = table([(*row, "N/A", "-") for row in planted.outcomes(4)], "family", "filing_date")
    summary = json.loads(cli("corpus", "info", name, "--format", "json").stdout)
    assert (summary["families"], summary["filed"]) == (4, None)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("filing_date", "01/02/2014", "day or the month"),
        ("filing_date", "soon", "not a date"),
        ("split", "holdout", "A split is one of"),
    ],
)
def test_an_ambiguous_table_is_refused(cli, table, column, cell, message):
    name = table([(*row, cell) for row in planted.outcomes(4)], column)
    assert message in cli("corpus", "info", name, status=2).stderr


@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 400)), min_size=1, max_size=200))
def test_no_split_parts_a_family_or_a_text(pairs):
    rows = pd.DataFrame([(f"f{a}", f"t{b}", a % 2 == 0) for a, b in pairs])
    rows.columns = ["stated", "text", "adverse"]
    rows["family"] = families(rows["stated"], rows["text"])
    rows["split"] = splits.at_random(rows, seed=1)
    assert rows.groupby("stated")["split"].nunique().max() == 1
    assert rows.groupby("text")["split"].nunique().max() == 1
