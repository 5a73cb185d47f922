"""Seeded documents, compared with what Chromium, LibreOffice and PDFium show. Nothing that they hide supports a claim.

Each program turns its document into a PDF, and a line counts as seen if PDFium draws something in its box.
`GROUNDRULES` names the binary, if it is not the debug build.
"""

import json
import os
import random
import subprocess
from pathlib import Path

import docx
import openpyxl
import pypdfium2
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
from openpyxl.styles import Font, PatternFill
from reportlab.pdfgen.canvas import Canvas

BINARY = os.environ.get("GROUNDRULES", Path(__file__).parents[2] / "target/debug/groundrules")
SEEDS = range(4)
LINES = [f"Parcel {number} arrived" for number in range(7001, 7041)]
COLOURS = ["000000", "FFFFFF", "000080", "FEFEFE", "C00000"]

DECLARATIONS = [
    *("display:none", "display:block", "visibility:hidden", "visibility:visible", "opacity:0", "opacity:0%"),
    *(
        "opacity:.9",
        "color:white",
        "color:hsl(0 0% 100%)",
        "color:rgb(0 0 128)",
        "color:transparent",
        "color:#222",
    ),
    *("background:navy", "background-color:#fff", "background:currentcolor", "font-size:0", "font-size:14px"),
    *(
        "height:0;overflow:hidden",
        "position:absolute;left:-9999px",
        "text-indent:-999em",
        "transform:scale(0)",
    ),
    *(
        "clip-path:inset(50%)",
        "filter:opacity(0)",
        "-webkit-text-fill-color:#fff",
        "content-visibility:hidden",
    ),
    *(
        "--ink:#fff;color:var(--ink)",
        "color:color-mix(in srgb,#fff,#fff)",
        "scale:0",
        "max-width:0;overflow:clip",
    ),
    *("font-weight:bold", "margin:2px", "padding-left:1em", "letter-spacing:.2px", "font-style:italic") * 5,
]
SELECTORS = ["#p{0}", "#d{0} p", "#d{0}>p:first-child", "[id=p{0}]", "div:has(>#p{0})", "#d{0}", ":is(#p{0})"]


def seen_in(pdf):
    """The lines that show, in the order of the pages and from the top."""
    places = []
    for number, page in enumerate(pypdfium2.PdfDocument(pdf)):
        text, picture = page.get_textpage(), page.render(scale=2).to_pil().convert("RGB")
        for line in LINES:
            if found := text.search(line.split()[1]).get_next():
                left, bottom, right, top = text.get_charbox(found[0] + 1)
                box = [
                    2 * side for side in (left, page.get_height() - top, right, page.get_height() - bottom)
                ]
                is_on_page = min(box) >= 0 and box[2] <= picture.width and box[3] - box[1] > 3
                if is_on_page and max(high - low for low, high in picture.crop(box).getextrema()) > 20:
                    places.append((number, -top, line))
    return [line for *_, line in sorted(places)]


def compare(source, pdf):
    claims = [
        {"type": "claim", "id": it, "property": "p", "source": source.name, "value": it, "quote": it}
        for it in LINES
    ]
    log = source.with_name("log.jsonl")
    log.write_text("".join(json.dumps(claim) + "\n" for claim in claims))
    command = [BINARY, "eval", log, "--sources", source.parent, "--format", "jsonl"]
    verdicts = [
        json.loads(it) for it in subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    ]
    places = sorted((it["match"]["start"], it["value"]) for it in verdicts if it["status"] == "accepted")
    accepted, seen = [line for _, line in places], seen_in(pdf)
    assert 5 < len(seen) < len(LINES)
    assert accepted == [line for line in seen if line in accepted]
    assert len(accepted) >= 0.7 * len(seen)


def through_libreoffice(source):
    profile, out = source.parent / "profile", source.parent / "out"
    command = [
        "soffice",
        f"-env:UserInstallation={profile.as_uri()}",
        "--convert-to",
        "pdf",
        "--outdir",
        out,
        source,
    ]
    subprocess.run(command, capture_output=True, check=True)
    return out / f"{source.stem}.pdf"


@pytest.mark.parametrize("seed", SEEDS)
def test_html_against_chromium(seed, tmp_path):
    pick, rules, body = random.Random(seed).choice, [], []
    for number, line in enumerate(LINES):
        rules.append(
            f"{pick(SELECTORS).format(number)}{{{pick(DECLARATIONS)}{pick(['', '', '!important'])}}}"
        )
        body.append(f'<div id=d{number}><p id=p{number} style="{pick(DECLARATIONS)}">{line}</p></div>')
    source, pdf = tmp_path / "a.html", tmp_path / "shown.pdf"
    sheet = "*{print-color-adjust:exact}" + "".join(rules)
    source.write_text(
        f"<!doctype html><html><head><style>{sheet}</style></head><body>{''.join(body)}</body></html>"
    )
    flags = [
        "--headless",
        "--no-sandbox",
        f"--user-data-dir={tmp_path / 'profile'}",
        "--disable-background-networking",
    ]
    subprocess.run(
        ["chromium", *flags, f"--print-to-pdf={pdf}", source.as_uri()], capture_output=True, check=True
    )
    compare(source, pdf)


@pytest.mark.parametrize("seed", SEEDS)
def test_docx_against_libreoffice(seed, tmp_path):
    pick, document = random.Random(seed).choice, docx.Document()
    document.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Pale", WD_STYLE_TYPE.PARAGRAPH).font.color.rgb = RGBColor(255, 255, 255)
    for line in LINES:
        paragraph = pick(
            [document.add_paragraph, lambda: document.add_table(1, 1).cell(0, 0).paragraphs[0]]
        )()
        paragraph.style = pick(["Normal", "Normal", "Pale"])
        run = paragraph.add_run(line, pick([None] * 6 + ["Gone"]))
        run.font.hidden = pick([None] * 6 + [True, False])
        if colour := pick([None, None, *COLOURS]):
            run.font.color.rgb = RGBColor.from_string(colour)
        if ground := pick([None] * 5 + COLOURS):
            holder = pick([run._r.get_or_add_rPr, paragraph._p.get_or_add_pPr])()
            holder.append(parse_xml(f'<w:shd {nsdecls("w")} w:val="clear" w:fill="{ground}"/>'))
    document.save(tmp_path / "a.docx")
    compare(tmp_path / "a.docx", through_libreoffice(tmp_path / "a.docx"))


@pytest.mark.parametrize("seed", SEEDS)
def test_xlsx_against_libreoffice(seed, tmp_path):
    pick, book = random.Random(seed).choice, openpyxl.Workbook()
    sheets = [book.active, book.create_sheet("Old")]
    sheets[1].sheet_state = pick(["hidden", "veryHidden"])
    for row, line in enumerate(LINES, 1):
        sheet = pick(sheets[:1] * 8 + sheets)
        sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].hidden = 40, True
        cell = sheet.cell(row, pick([1] * 9 + [2]), line)
        cell.font, cell.number_format = (
            Font(color=pick(COLOURS + ["000000"] * 5)),
            pick(["General"] * 9 + [";;;"]),
        )
        cell.fill = PatternFill("solid", fgColor=pick(COLOURS + ["FFFFFF"] * 8))
        sheet.row_dimensions[row].hidden = pick([False] * 9 + [True])
    book.save(tmp_path / "a.xlsx")
    compare(tmp_path / "a.xlsx", through_libreoffice(tmp_path / "a.xlsx"))


@pytest.mark.parametrize("seed", SEEDS)
def test_pdf_against_pdfium(seed, tmp_path):
    pick, page = random.Random(seed).choice, Canvas(str(tmp_path / "a.pdf"))

    def panel(y):
        page.setFillColor("#" + pick(COLOURS), alpha=1)
        page.rect(60, y - 4, 300, 17, stroke=0, fill=1)

    for number, line in enumerate(LINES):
        y = 790 - 18 * number
        page.saveState()
        if pick([False, False, True]):
            panel(y)
        page.setFillColor("#" + pick(COLOURS + ["000000"] * 4), alpha=pick([1] * 8 + [0.6, 0]))
        if pick([False] * 9 + [True]):
            clip = page.beginPath()
            clip.rect(0, 0, 20, 20)
            page.clipPath(clip, stroke=0)
        text = page.beginText(pick([72] * 9 + [-900]), y)
        text.setFont("Helvetica", pick([11] * 9 + [0.5]))
        text.setTextRenderMode(pick([0] * 9 + [3]))
        text.textOut(line)
        page.drawText(text)
        if pick([False] * 9 + [True]):
            panel(y)
        page.restoreState()
    page.save()
    compare(tmp_path / "a.pdf", tmp_path / "a.pdf")
