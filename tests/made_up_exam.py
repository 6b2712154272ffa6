"""An invented pre-examination, set in each of the layouts that the EPO has used.

A page is a list of lines. In a line, ~these words~ are struck out and _these_ are underlined.
"""

import io
import re
from pathlib import Path

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

DRAWING = object()
SECRET = "Only the examiners know"
THINGS = (  # noqa: SIM905
    "kettle ladder pump brush clamp funnel hinge magnet nozzle oven "
    "piston quilt razor saddle tripod umbrella valve whistle yoke zip"
).split()
VERBS = ["is heavy", "can be folded flat", "needs no battery at all", "floats in cold water"]
KEY = {f"{n}.{k}": (n + k) % 3 == 0 for n in range(1, 21) for k in range(1, 5)}


def statement(n, k):
    return f"The {THINGS[n - 1]} of the applicant {VERBS[k - 1]}, as every {THINGS[n - 1]} does."


def pdf(pages):
    writer = PdfWriter()
    font = {
        "/Type": "/Font",
        "/Subtype": "/Type1",
        "/BaseFont": "/Courier",
        "/Encoding": "/WinAnsiEncoding",
    }
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        courier = DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})
        fonts = DictionaryObject({NameObject("/F"): courier})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = ContentStream(None, None)
        stream.set_data(
            "\n".join(_draw(line, 800 - 14 * i) for i, line in enumerate(lines)).encode("cp1252")
        )
        page.replace_contents(stream)
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()


def _draw(line, y):
    if line is DRAWING:
        return " ".join(f"{100 + 9 * i} 100 m 300 {150 + 9 * i} l S" for i in range(9))
    x = 30 + 6 * (len(line) - len(line.lstrip()))
    text, rules = "", ""
    for piece in re.split(r"(~.*?~|_.*?_)", line.strip()):
        if rise := {"~": 2.5, "_": -1.5}.get(piece[:1]):
            piece = piece[1:-1]
            rules += f" {x + 6 * len(text)} {y + rise} {6 * len(piece)} 0.6 re f"
        text += piece
    escaped = re.sub(r"([()])", r"\\\1", text)
    return f"BT /F 10 Tf {x} {y} Td ({escaped}) Tj ET{rules}"


def _statements(n):
    return [f"{n}.{k} {statement(n, k)}" for k in range(1, 5)]


def paper_pages(year=2017):
    preambles = {
        1: [f"Today, 6 March {year}, Ada files EP-A."],
        7: ["For questions 7 and 8 consider this:", "Bo keeps bees in Graz."],
        12: ["II. A lamp with ~a glass~ _an acrylic_ shade."],
        14: ["Claim II is now refused."],
    }
    before = {
        11: [
            ["Description of the application", "[001] A lamp burns oil."],
            ["Drawings", "12", DRAWING],
        ],
        13: [["Document D1", "[001] Candles are old."]],
        16: [["Description of a second application", "[001] A sledge has runners."]],
    }
    pages = []
    for n in range(1, 21):
        pages += before.get(n, [])
        asking = [f"For each of the statements {n}.1 – {n}.4, say if it is true or false:"]
        page = [f"QUESTION {n}", *preambles.get(n, []), *asking, *_statements(n)]
        if n == 5:  # its last statement is split by the page break
            pages += [[*page[:-1], "5.4 The clamp of the applicant floats in cold water, as"]]
            page = ["    every clamp does."]
        pages.append(page)
    closed = [f"Feiertag - Holiday - Fête 0{day}.05.{year} x x x" for day in range(1, 6)]
    pages.append(["Annex 1", *closed])
    footed = [
        ["Legal questions", *p, f"{year}/PE/EN Page {i} of 30"] for i, p in enumerate(pages, 1)
    ]
    return [[f"EUROPEAN QUALIFYING EXAMINATION {year}", "Pre-examination"], *footed]


def report_pages(year=2017, answers=None, remarks=None):
    """Prose on the whole question, then four answer lines."""
    pages = [[f"Examiners' report pre-examination {year}"]]
    for n in range(1, 21):
        ids = [f"{n}.{k}" for k in range(1, 5)]
        lines = [(answers or {}).get(name, f"{name} – {KEY[name]}") for name in ids]
        reasons = [f"{SECRET} about the {THINGS[n - 1]}.", *(remarks or {}).get(n, [])]
        pages.append([f"Question {n}", *reasons, *lines])
    return pages


def repeating_report_pages(year=None, translated=False):
    """Each statement again, then its answer. Without a year, it has no title either."""
    pages = [[f"Examiners' Report Pre-examination {year}"]] if year else []
    for n in range(1, 21):
        page = [f"Question {n}"]
        for k, line in enumerate(_statements(n), 1):
            true = KEY[f"{n}.{k}"]
            page += [line, f"{str(true).upper()}: {SECRET} reason {k}."]
            if translated:
                page += [
                    f"{'WAHR' if true else 'FALSCH'}: Geheim.",
                    f"{'VRAI' if true else 'FAUX'} : Secret.",
                ]
        pages.append(page)
    return pages


def annex_pages(year=2024):
    def annex(part, code, cover, *pages):
        title = [f"EUROPEAN QUALIFYING EXAMINATION {year}", "Pre-examination", f"{cover} {part}"]
        return [[*page, f"{year}/P{part}/{code}/{i}"] for i, page in enumerate([title, *pages])]

    return [
        *annex(
            3,
            "DE",
            "Dokumente für Teil",
            ["Beschreibung der Anmeldung", "[001] Die Lampe ist alt."],
        ),
        *annex(
            3,
            "EN",
            "Documents for part",
            ["Description of the application", "[001] A lamp burns oil."],
            ["Drawings", DRAWING],
        ),
        *annex(
            4,
            "EN",
            "Documents for part",
            ["Description of the invention", "[001] A sledge has runners."],
        ),
    ]


def html(year=2024, order=range(1, 21), amended="a <s>glass</s> <u>steel</u> shade"):
    blocks = []
    for number, n in enumerate(order, 1):
        link = f"<p><a href='#'>Prior-Art_Part{3 if n < 16 else 4}.pdf</a></p>" * (n > 10)
        options = "".join(
            f"<div><strong>Option {k}:</strong> <p>Die Anmeldung wird nicht zurückgenommen.</p>"
            f"<p lang='de-DE'><span>{statement(n, k)[:6]}</span>{statement(n, k)[6:]}</p>"
            "<p>La demande de brevet est réputée retirée.</p></div>"
            for k in range(1, 5)
        )
        blocks.append(
            f"<div><div>Question {number}</div>"
            "<div><h4>German</h4><p>Heute wird eine Lampe angemeldet.</p></div>"
            f"<div><h4>English</h4><p>Today, 15 March {year}, the lamp has {amended}.</p></div>"
            "<div><h4>French</h4><p>Aujourd'hui, la demande est déposée.</p></div>"
            f"<div><strong>Instructions:</strong> {link}"
            "<p>Geben Sie an, ob die Aussage wahr ist:</p>"
            "<p>Say whether each of these is true:</p><p>Indiquez si l'affirmation est vraie :</p>"
            f"</div>{options}</div>"
        )
    return (
        f"<html><body><h1>EQE {year} - Pre-Examination</h1>{''.join(blocks)}</body></html>".encode()
    )


def statements(shown):
    return {s["id"]: s for question in shown["questions"] for s in question["statements"]}


def asked(call):
    """The statements that a call to the loopback server puts."""
    ids, spans = list(KEY), re.findall(r"(\d+\.1) to (\d+\.4)", call.user.rpartition("each of")[2])
    return [name for first, last in spans for name in ids[ids.index(first) : ids.index(last) + 1]]


def candidate(answer, reason="I know about the kettle."):
    """A script for that server, from a function of the call and the statement."""
    return lambda call: "\n".join(f"**{n} {answer(call, n)}** {reason}" for n in asked(call))


expert = candidate(lambda call, name: KEY[name])


def write_sheet(answers, name="answers.csv"):
    rows = (f"{name},{'' if answer is None else answer}\n" for name, answer in answers.items())
    Path(name).write_text("statement,answer\n" + "".join(rows))
    return name
