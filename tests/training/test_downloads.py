"""What `corpus build` does when a service misbehaves."""

from pathlib import Path

import pandas as pd
import pytest
from made_up_uspto import GROUND, KEY, OARD, Sources, usual_filings

from model_export.corpus import download
from model_export.corpus.hupd import METADATA

BUILD = ("corpus", "build", "-o", "corpus.parquet")
ARCHIVE = "2014.tar.gz"


@pytest.fixture(autouse=True)
def published(sources, monkeypatch):
    monkeypatch.setenv("USPTO_API_KEY", KEY)
    sources.publish(usual_filings(10))


def rows():
    return pd.read_parquet("corpus.parquet")


@pytest.mark.parametrize("name", [ARCHIVE, METADATA])
@pytest.mark.parametrize("faults", [["cut", "cut"], ["cut", "no ranges"], [429, 503, "cut"]])
def test_a_cut_download_goes_on_from_its_last_byte(cli, sources, name, faults):
    sources.faults[name] += faults
    cli(*BUILD)
    assert len(rows()) == 20
    assert sources.asked_for(name)[-1]["Range"]


def test_a_later_run_goes_on_from_where_the_service_failed(cli, sources):
    sources.faults["2015.tar.gz"] += ["cut", *[500] * (download.TRIES - 1)]
    assert "Run the same command again" in cli(*BUILD, status=2).stderr
    assert not Path("corpus.parquet").exists()
    sources.requests.clear()
    cli(*BUILD)
    assert [(name, "Range" in headers) for name, headers in sources.requests] == [
        ("2015.tar.gz", True)
    ]
    assert len(rows()) == 20


@pytest.mark.parametrize(
    ("name", "fault", "message"),
    [
        (ARCHIVE, 404, f"{ARCHIVE} answered HTTP 404"),
        (METADATA, "login page", "a web page, not data"),
        ("PTOFFACT", 403, "refused the key"),
        (OARD, 429, "20 times a year"),
        ("records", 404, "records answered HTTP 404"),
    ],
)
def test_a_refusal_is_explained_and_not_repeated(cli, sources, name, fault, message):
    sources.faults[name].append(fault)
    result = cli(*BUILD, "--oa-text", status=2)
    assert message in result.stderr
    assert KEY not in result.output
    assert len(sources.asked_for(name)) == 1


@pytest.mark.parametrize("name", [f"data/{ARCHIVE}", METADATA, OARD])
def test_a_damaged_file_is_never_used_nor_kept(cli, sources, name):
    file = sources.folder / name
    whole = file.read_bytes()
    file.write_bytes(whole[:-30])
    assert "is damaged" in cli(*BUILD, status=2).stderr
    file.write_bytes(whole)
    cli(*BUILD)
    assert len(rows()) == 20


def test_the_key_goes_to_the_portal_alone(cli, sources, monkeypatch):
    with Sources(sources.folder) as elsewhere:
        sources.store = elsewhere
        monkeypatch.setenv("PATENTRIAGE_HUPD_URL", elsewhere.url)
        cli(*BUILD)
    assert elsewhere.asked_for(OARD)
    assert not any("X-API-KEY" in headers for _, headers in elsewhere.requests)


def test_office_action_text_is_paged_and_asked_for_once(cli, sources):
    notices = [{"legacyDocumentCodeIdentifier": ["NOA"], "bodyText": ["Allowed."]}] * 25
    sources.records["14000001"][:0] = notices
    del sources.records["14000003"]  # the portal says "no match" with a 404
    sources.faults["records"] += [429, 413]
    cli(*BUILD, "--oa-text")
    texts = rows().query("oa_text != ''").set_index("id")["oa_text"].to_dict()
    assert texts == {f"1400000{n}": GROUND for n in (1, 5, 7, 9)}
    sources.requests.clear()
    cli("corpus", "build", "-o", "again.parquet", "--oa-text")
    assert not sources.requests


def test_a_429_is_waited_out_as_the_portal_asks(cli, sources, monkeypatch):
    waits = []
    monkeypatch.setattr(download, "PAUSE_SECONDS", 5)
    monkeypatch.setattr("time.sleep", waits.append)
    sources.faults["PTOFFACT"] += [429, 429]
    cli(*BUILD)
    assert [wait for wait in waits if wait >= 1] == [5, 10]


def test_a_wrong_file_for_oard_is_named_and_left_alone(cli):
    Path("rejections.csv").write_text("app_id,action_type\n14000001,103\n")
    result = cli(*BUILD, "--oard", "rejections.csv", status=2)
    assert "rejections.csv is not a whole office_actions.csv" in result.stderr
    assert Path("rejections.csv").exists()
