"""Scans and photos, read with the models."""

import base64
import json
import re
import struct
import zlib
from email.message import EmailMessage

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from conftest import MODELS, RECORD, ROOT, receipt

ACCEPTED = ["accepted"] * 4


@pytest.mark.parametrize("degrees", [0, 5, 90, 180, -110])
def test_a_page_is_read_however_it_is_turned(project, degrees):
    page = receipt().rotate(degrees, Image.BICUBIC, expand=True, fillcolor="white")
    page.save(project.folder / "r.png")
    verdicts = project.check("r.png")
    assert [verdict["status"] for verdict in verdicts] == ACCEPTED

    mark = Image.new("L", (600, 420))
    ImageDraw.Draw(mark).rectangle((474, 234, 540, 258), 255)
    shown = [side * 600 / min(page.size) for side in mark.rotate(degrees, expand=True).getbbox()]
    assert verdicts[3]["match"]["box"] == pytest.approx(shown, abs=16)


def test_boxes_follow_the_turn_that_a_camera_noted(project):
    exif = Image.Exif()
    exif[274] = 6
    receipt().rotate(90, expand=True).save(project.folder / "r.jpg", exif=exif)
    assert project.check("r.jpg")[3]["match"]["box"] == pytest.approx([677, 334, 771, 369], abs=16)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("fax.tif", "1", {"compression": "group3", "tiffinfo": {266: 2}}),
        ("fax.tif", "1", {"compression": "group3", "tiffinfo": {292: 5}}),
        ("fax.tif", "1", {"compression": "group4"}),
        ("scan.tif", "1", {"compression": "packbits"}),
        ("scan.tif", "YCbCr", {"compression": "jpeg"}),
        ("scan.tif", "CMYK", {"compression": "tiff_lzw"}),
        ("scan.jpg", "CMYK", {"progressive": True}),
        ("scan.pdf", "1", {}),
    ],
)
def test_the_ways_in_which_scanners_save(project, name, mode, options):
    receipt().resize((1200, 840), Image.BICUBIC).convert(mode, dither=Image.Dither.NONE).save(
        project.folder / name, **options
    )
    assert project.statuses(name) == ACCEPTED


def test_ink_on_a_clear_ground_and_a_fax_with_tall_pixels(project):
    ink = Image.new("RGBA", (600, 420), "black")
    ink.putalpha(receipt().convert("L").point(lambda grey: 255 - grey))
    ink.save(project.folder / "clear.png")
    receipt().resize((1200, 420)).save(project.folder / "fax.tif", dpi=(200, 100))
    assert project.statuses("clear.png") == project.statuses("fax.tif") == ACCEPTED


def test_a_difference_is_unknown_with_both_readings(project):
    receipt().save(project.folder / "r.png")
    [verdict] = project.check("r.png", {"total": 20.65})
    assert (verdict["status"], verdict["remarks"]) == ("unknown", ["OCR reads '20.55' on page 1."])
    assert verdict["match"]["box"] == project.check("r.png")[3]["match"]["box"]


def test_a_dense_page_is_read_column_by_column(project):
    page = Image.new("L", (1654, 2339), "white")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(24)
    for column, party in enumerate(["tenant", "owner"]):
        for line in range(12):
            words = f"and the {party} shall keep room {100 * column + line + 11} clean and free of any damage"
            pen.text((110 + 740 * column, 200 + 30 * line), words, "black", font)
    page.save(project.folder / "lease.png")
    quote = "room 14 clean and free of any damage and the tenant shall keep room 15"
    assert project.statuses("lease.png", {"room": {"value": 15, "quote": quote}}) == ["accepted"]


def test_only_the_pages_that_a_claim_needs_are_read_and_each_once(project):
    pdf = Canvas(str(project.folder / "claim.pdf"), pagesize=(600, 420))
    pdf.drawString(40, 300, "Employee: Ada Okafor")
    pdf.showPage()
    for page in (receipt(), receipt().rotate(1)):
        pdf.drawImage(ImageReader(page), 0, 0)
        pdf.showPage()
    pdf.save()
    assert project.statuses("claim.pdf", {"employee": "Ada Okafor"}) == ["accepted"]
    assert project.pages_read() == 0

    cited = {"total": {"value": 20.55, "quote": "Total 20.55", "page": 2}}
    assert project.statuses("claim.pdf", cited) == ["accepted"]
    [kept] = project.folder.glob("cache/groundrules/ocr/*.json")
    assert kept.stat().st_mode & 0o077 == 0
    kept.write_text(kept.read_text().replace("Cash", "Kept"))
    assert project.statuses("claim.pdf", {"note": {"value": 50, "quote": "Kept 50.00"}}) == ["accepted"]
    assert project.pages_read() == 2


def test_a_picture_inside_a_page_is_read_and_its_own_text_stays_sure(project):
    pdf = Canvas(str(project.folder / "report.pdf"))
    for line in range(8):
        pdf.drawString(60, 780 - 16 * line, f"On day {line + 1} the traveller stayed at the old harbour inn.")
    pdf.drawImage(ImageReader(receipt()), 60, 300, 300, 210)
    pdf.save()
    altered = {"value": 19, "quote": "On day 19 the traveller stayed at the old harbour inn"}
    assert project.statuses("report.pdf", {**RECORD, "day": altered}) == [*ACCEPTED, "refused"]


def test_pages_of_a_tiff_a_mail_and_a_request(project):
    Image.new("RGB", (600, 420), "white").save(
        project.folder / "two.tif", save_all=True, append_images=[receipt()]
    )
    assert {(it["status"], it["match"]["page"]) for it in project.check("two.tif")} == {("accepted", 2)}

    photo = (project.folder / "two.tif").read_bytes()
    mail = EmailMessage()
    mail["From"] = "a@example.org"
    mail.set_content("See the receipt.")
    mail.add_attachment(photo, "image", "tiff", filename="r.tif")
    (project.folder / "m.eml").write_bytes(bytes(mail))
    assert project.statuses("m.eml") == ACCEPTED

    image = {
        "type": "image_url",
        "image_url": {"url": "data:image/tiff;base64," + base64.b64encode(photo).decode()},
    }
    reply = json.dumps([{"property": "total", "value": 20.55, "quote": "Total 20.55"}])
    choice = {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
    batch = [
        {
            "custom_id": "r",
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": {"messages": [{"role": "user", "content": [image]}]},
        },
        {"custom_id": "r", "response": {"status_code": 200, "body": {"choices": [choice]}}},
    ]
    (project.folder / "batch.jsonl").write_text("\n".join(map(json.dumps, batch)))
    assert [it["status"] for it in project.verdicts("batch.jsonl", "--ocr", MODELS)] == ["accepted"]


def test_an_import_replays_without_the_models_or_the_file(project):
    receipt().save(project.folder / "r.png")
    before = project.check("r.png", {**RECORD, "cash": 60})
    project.run("import", "record.json", "--against", "r.png", "--ocr", MODELS, "-o", "log.jsonl")
    (project.folder / "r.png").unlink()
    assert "090f04abcd9d9a74" in (project.folder / "log.jsonl").read_text()
    assert project.verdicts("log.jsonl") == before


def test_a_ledger_gets_the_reading_of_a_file_that_it_had_without(project):
    receipt().save(project.folder / "r.png")
    claim = {
        "type": "claim",
        "id": "c",
        "property": "total",
        "value": 20.55,
        "quote": "Total 20.55",
        "source": "r.png",
    }
    (project.folder / "claims.jsonl").write_text(json.dumps(claim))
    project.run("run", "ledger.jsonl", "--add", "r.png")
    project.run("run", "ledger.jsonl", "--add", "r.png", "--ocr", MODELS)
    assert [it["status"] for it in project.verdicts("ledger.jsonl", "claims.jsonl")] == ["accepted"]


def test_a_page_with_more_lines_than_the_limit_is_too_complex(project):
    page = Image.new("L", (1700, 1700), 255)
    for n in range(65 * 65):
        ImageDraw.Draw(page).text((n % 65 * 26 + 4, n // 65 * 26 + 4), "8", 0, ImageFont.load_default(14))
    page.save(project.folder / "r.png")
    assert {need["cause"] for need in project.check("r.png")[3]["needs"]} == {"page_too_complex"}


def test_a_bad_picture_costs_only_its_own_claims(project):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    sources = project.folder / "sources"
    sources.mkdir()
    receipt().save(sources / "good.png")
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 60_000, 60_000, 8, 6, 0, 0, 0))
    (sources / "bomb.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(bytes(1 << 24)))
    )
    (sources / "cut.png").write_bytes((sources / "good.png").read_bytes()[:900])
    dot = Image.new("1", (8, 8))
    dot.save(sources / "long.tif", save_all=True, append_images=[dot] * 500)
    Image.new("L", (1, 60_000)).save(sources / "thin.png")
    claim = {"type": "claim", "property": "total", "value": 20.55, "quote": "Total 20.55"}
    names = ["bomb", "cut", "good", "long", "thin"]
    (project.folder / "log.jsonl").write_text(
        "\n".join(json.dumps({**claim, "id": it, "source": it}) for it in names)
    )

    flags = ["--sources", "sources", "--ocr", MODELS, "--threads", "2"]
    verdicts = project.verdicts("log.jsonl", *flags, before="ulimit -v 3145728;")
    causes = [need["cause"] for verdict in verdicts for need in verdict["needs"]]
    assert causes == ["page_too_complex", "broken_page", "page_too_complex", "unanswered"]
    assert verdicts[2]["status"] == "accepted"


def test_the_readmes_photo(project):
    line, shown = re.search(
        r"groundrules (.*) --ocr ocr\n```\s+```text\n([^`]*)\.\.\.", (ROOT / "README.md").read_text()
    ).groups()
    (project.folder / "examples").symlink_to(ROOT / "examples")
    assert project.run(*line.split(), "--ocr", MODELS).stdout.startswith(shown)
