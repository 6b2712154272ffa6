import csv
import io
import json
import textwrap
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ideas import BATTERY, PEDAL, TEAPOT, write_idea, write_table

from patentriage.intake.decoding import decode
from patentriage.intake.idea import why_unscorable
from patentriage.intake.inputs import Inputs
from patentriage.intake.tables import read_rows

TITLE, ABSTRACT = BATTERY
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def read(name):
    return [(idea.title, idea.abstract) for idea in Inputs([name])]


@pytest.mark.parametrize(
    "layout",
    [
        "{t}\n{a}",
        "\n\n{t}\r\n\r\n{a}\r\n",
        "{t}\r{w}",
        "Title: {t}\nAbstract: {a}",
        "TITLE:\n{t}\n\nABSTRACT\n\n{w}",
        "Title: {t} Abstract: {a}",
        "Title: {t}\nInventor: A. Person\nAbstract: {a}",
        "Abstract: {a}\nTitle: {t}",
        "Title: {t}\n{a}",
        "{t}\nAbstract: {a}",
        "# {t}\n\n## Abstract\n{a}",
        "**Title:** {t}\n**Abstract:** {a}",
        "[TITLE] {t} [ABSTRACT] {a}",
    ],
)
def test_text_layouts(layout):
    text = layout.format(t=TITLE, a=ABSTRACT, w=textwrap.fill(ABSTRACT, 40))
    Path("idea.txt").write_bytes(text.encode())
    assert read("idea.txt") == [BATTERY]


@pytest.mark.parametrize("width", [40, 60, 72, 1000])
def test_prose_has_no_title_however_it_is_wrapped(width):
    prose = f"{PEDAL[1]} It stores the author, title, abstract, and date of a manual."
    Path("idea.txt").write_text(textwrap.fill(prose, width))
    assert read("idea.txt") == [("", prose)]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_tables_as_spreadsheets_save_them(encoding, delimiter):
    rows = [["", ""], [" ABSTRACT ", "Title"], BATTERY[::-1], ["", ""], [], PEDAL[::-1]]
    for name in ("t.csv", "t.txt"):
        write_table(name, rows, ["Our ideas, 2027", ""], encoding=encoding, delimiter=delimiter)
        assert read(name) == [BATTERY, PEDAL]


def test_a_table_copied_from_a_chat_or_typed_in_wide_letters():
    table = Path(write_table("t.csv", [BATTERY], ["ｔｉｔｌｅ", "abstract"]))
    table.write_text(f"```csv\n{table.read_text('utf-8')}```\n", "utf-8")
    assert read("t.csv") == [BATTERY]


@pytest.mark.parametrize(
    "text",
    [
        "A mutant gamma aminobutyric acid receptor in a mammalian cell line",
        "A minimum vacuum apparatus in a continuous serum medium system",
    ],
)
def test_short_technical_english_is_english(cli, text):
    cli("screen", "-", "--evidence", "none", input=text)


@given(st.text("aZ 9,é°µ“”–€\n", min_size=1), st.sampled_from(ENCODINGS))
def test_any_western_text_decodes(text, encoding):
    text = text.replace("é", "é ")  # "é°°" in Windows-1252 happens to be valid UTF-8
    assert decode(text.encode(encoding)) == text


@given(
    st.lists(st.tuples(*[st.text('a ,;"\n\t|=').map(lambda s: f"x{s}x")] * 2)),
    st.sampled_from(",;\t|"),
)
def test_any_table_reads_back(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("title", "abstract"), *rows])
    file.seek(0)
    found = list(read_rows(file, "table", ["title"]))
    assert [tuple(row.cells.values()) for row in found] == rows
    assert not any(row.fault for row in found)


def test_broken_quoting_is_named_not_misread():
    Path("t.csv").write_text('title,abstract\nA,one, two\nB,"open\nC,"swallowed" text\nD,fine\n')
    faults = [(idea.id, idea.fault) for idea in Inputs(["t.csv"])]
    assert faults[0][0] == "t.csv:2" and "more cells" in faults[0][1]
    assert "lines 3-4" in faults[1][1]
    assert faults[2] == ("t.csv:5", None)


def test_every_container_gives_the_same_record(screen):
    row = {"ID": 7, "Title": TITLE, "Abstract": ABSTRACT}
    write_table("a.csv", [row.values()], row)
    Path("a.jsonl").write_text(json.dumps(row) + "\n\n")
    Path("a.json").write_text(json.dumps([row], indent=2))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), "a.parquet")
    names = ["a.csv", "a.jsonl", "a.json", "a.parquet"]
    records = screen(*names) + [screen("-", input=Path(name).read_bytes())[0] for name in names]
    assert len(records) == 8 and records[0]["id"] == "7"
    assert all(record == records[0] for record in records)


def test_a_folder_is_read_in_order_and_says_what_it_skips(cli):
    Path("ideas/more").mkdir(parents=True)
    for name in ("b.txt", "a.TXT", "more/c.txt", ".hidden.txt", "photo.jpg"):
        write_idea(f"ideas/{name}", TEAPOT)
    result = cli("screen", "ideas", "--format", "json")
    assert [Path(row["id"]).name for row in json.loads(result.stdout)] == [
        "a.TXT",
        "b.txt",
        "c.txt",
    ]
    assert "photo.jpg" in result.stderr


def test_a_bad_json_line_costs_only_itself(screen):
    good = json.dumps({"title": TITLE, "abstract": ABSTRACT})
    Path("a.jsonl").write_text("\n".join([good, "{oops", "[1]", '{"abstract": [1]}', good]))
    assert [bool(r["error"]) for r in screen("a.jsonl", status=1)] == [
        False,
        True,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \n", "empty"),
        ("a.txt", bytes(range(256)) * 4, "not plain text"),
        ("a.txt", rb"{\rtf1 " + PEDAL[1].encode(), "not plain text"),
        ("a.txt", b"A title\nOnly seven words stand in this abstract", "too short"),
        ("a.txt", b"Pump\nAbstract not available for this document in our database", "no abstract"),
        (
            "a.txt",
            "Eine Vorrichtung zum Bremsen eines Fahrrads mit einem Hebel für Kinder".encode(),
            "English",
        ),
        ("a.txt", b"Un dispositivo de frenado para bicicleta con palanca y cable", "English"),
        ("a.txt", "一种自行车制动装置，包括制动杆和与所述制动杆连接的制动线。".encode(), "English"),
        ("a.csv", b"name,summary\na,b\n", "title, abstract"),
        ("a.csv", b"title,abstract\n", "no rows"),
        ("a.csv", b"title,abstract,Abstract\na,b,c\n", "more than one"),
        ("a.parquet", b"PAR1 cut short", "Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_input_gets_its_cause_and_no_score(cli, name, content, cause):
    Path(name).write_bytes(content)
    result = cli("screen", name, "--format", "json", status=2)
    assert cause in result.stderr
    assert json.loads(result.stdout)[0]["risk"] is None


def test_eight_words_are_enough(screen):
    [record] = screen("-", input="Foldable drone frame made of carbon fibre tubes")
    assert 0 < record["risk"] < 1 and "8 words" in record["notes"][0]


def test_a_file_over_the_limit_is_refused(cli):
    with Path("huge.csv").open("wb") as file:
        file.truncate(600_000_000)
    assert "500 MB" in cli("screen", "huge.csv", status=2).stderr


def test_no_real_abstract_is_refused(shared_data):
    ideas = list(Inputs([str(shared_data / "patents" / "outcomes.parquet")]))
    assert len(ideas) == 6731
    assert not any(map(why_unscorable, ideas))
