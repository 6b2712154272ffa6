import json
from pathlib import Path

import numpy as np
import pytest
from ideas import BATTERY, PEDAL, TEAPOT, write_table

from patentriage.evidence import index as searching
from patentriage.evidence import keywords, sketch
from patentriage.evidence.index import Index
from patentriage.evidence.record import Record
from patentriage.evidence.writer import creating, extending
from patentriage.runtime.encoder import Encoded


@pytest.fixture
def search(cli):
    def run(rows, text, *args, header=("id", "title", "abstract", "description")):
        if not Path("ours").exists():
            cli("index", "build", write_table("rows.csv", rows, header), "-o", "ours")
        found = cli("index", "search", text, "--index", "ours", "--format", "json", *args)
        return json.loads(found.stdout)

    return run


def test_words_of_a_description_count_unless_the_search_is_dense(search):
    rows = [("b", *BATTERY), ("t", *TEAPOT), ("p", *PEDAL, "Its spring is a zirconia electrolyte.")]
    assert search(rows, "Zirconia electrolytes")[0]["id"] == "p"
    dense = search(rows, "Zirconia electrolytes", "--search", "dense")
    assert dense[0]["id"] == "b"
    assert dense == sorted(dense, key=lambda row: -row["similarity"])


@pytest.mark.parametrize("text", ["the of and", "' OR 1=1; --", "電池"])
def test_any_words_can_be_searched_for(search, text):
    assert len(search([("b", *BATTERY), ("t", "A", "")], text)) == 2


def test_a_family_shares_one_row(search):
    rows = [
        ("EP1000001A1", *PEDAL, "77"),
        ("EP1000001B1", "Pedal", "A pedal with a sensor.", "N/A"),
        ("US7000001B2", "Foot control", PEDAL[1].replace("pedal", "pedal (12)"), ""),
        ("JP2001000001A", "Pedal device", "A pedal that slides.", "77"),
        ("t", *TEAPOT, "N/A"),
    ]
    first, second = search(rows, PEDAL[1], header=("id", "title", "abstract", "family"))
    assert {first["id"], *first["duplicates"]} == {row[0] for row in rows[:4]}
    assert second["id"] == "t"


class Planted:
    """Gives the record titled N the Nth of 3,000 vectors, which lie in clusters as texts do."""

    random = np.random.default_rng(0)
    vectors = random.normal(size=(30, 384))[np.arange(3000) % 30] + random.normal(size=(3000, 384))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    def embed(self, texts):
        return Encoded(self.vectors[[int(text.split()[0]) for text in texts]], [*map(len, texts)])


def test_an_index_that_grows_large_is_sketched_and_finds_the_same(monkeypatch):
    monkeypatch.setattr(sketch, "FROM_RECORDS", 2000)
    monkeypatch.setattr(searching, "SHORTLIST", 200)
    monkeypatch.setattr(keywords, "MOST_POSTINGS", 1)
    outcomes = ["GRANTED", None, None, None, None, None, "REJECTED_103"]
    records = [Record(str(n), str(n), f"common word{n}", outcomes[n % 7]) for n in range(2990)]
    with creating(Path("big"), private=True) as writer:
        writer.add(records[:1500], Planted())
    assert not Index(Path("big")).manifest.sketched
    with extending(Path("big"), private=True) as writer:
        writer.add(records[1500:], Planted())
    index, queries = Index(Path("big")), Planted.vectors[2990:]
    assert index.manifest.sketched and len([*Path("big").glob("*.faiss")]) == 2

    exact = np.argsort(-queries @ Planted.vectors[:2990].T)
    for rows, found, both in zip(
        exact, index.natural(queries, 10), index.balanced(queries, 2), strict=True
    ):
        assert [match.row for match in found] == list(rows[:10])
        assert {match.row for match in both} == {rows[rows % 7 == side][0] for side in (0, 6)}
    [[match]] = index.natural(queries[:1], 1, ["common word1220"])
    assert match.record.id == "1220"
