"""Results of other tools' OCR, as Tesseract writes them and as their makers' own libraries build them."""

import json
import subprocess

import pytest
from azure.ai.documentintelligence import models as azure
from botocore.session import get_session
from botocore.validate import validate_parameters
from docling_core.types import doc as docling

from conftest import ROWS, receipt

AMOUNTS = {"subtotal": 18.4, "tax": 2.15, "total": 20.55}
WORDS = [
    (text, left, 100 + 30 * row, left + 12 * len(text), 120 + 30 * row)
    for row, cells in enumerate(ROWS)
    for text, left in zip(cells, (40, 400), strict=True)
]


def assert_is_read(project, name):
    verdicts = project.check(name, {**AMOUNTS, "cash": 60})
    assert [verdict["status"] for verdict in verdicts] == ["accepted"] * 3 + ["unknown"]
    assert verdicts[3]["remarks"] == ["OCR reads '50.00' on page 1."]
    return verdicts[2]["match"]["box"]


@pytest.mark.parametrize(("kind", "name"), [("hocr", "r.hocr"), ("alto", "r.xml"), ("pdf", "r.pdf")])
def test_tesseract(project, kind, name):
    receipt().resize((1200, 840)).save(project.folder / "r.png", dpi=(200, 200))
    subprocess.run(["tesseract", "r.png", "r", "--psm", "6", kind], cwd=project.folder, check=True)
    assert_is_read(project, name)


def test_textract(project):
    blocks = [{"BlockType": "PAGE", "Id": "page", "Page": 1}]
    for text, left, top, right, bottom in WORDS:
        box = {"Left": left / 600, "Top": top / 800, "Width": (right - left) / 600, "Height": 20 / 800}
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        geometry = {"BoundingBox": box, "Polygon": [{"X": x / 600, "Y": y / 800} for x, y in corners]}
        word = {"Text": text, "Confidence": 99.0, "Geometry": geometry, "Page": 1}
        blocks.append(
            {
                "BlockType": "LINE",
                "Id": f"l{text}",
                "Relationships": [{"Type": "CHILD", "Ids": [text]}],
                **word,
            }
        )
        blocks.append({"BlockType": "WORD", "Id": text, **word})
    service = get_session().get_service_model("textract")
    for operation, response in [
        (
            "GetDocumentAnalysis",
            {"DocumentMetadata": {"Pages": 1}, "JobStatus": "SUCCEEDED", "Blocks": blocks},
        ),
        ("AnalyzeExpense", {"DocumentMetadata": {"Pages": 1}, "ExpenseDocuments": [{"Blocks": blocks}]}),
    ]:
        validate_parameters(response, service.operation_model(operation).output_shape)
        (project.folder / "r.json").write_text(json.dumps(response, indent=1))
        assert assert_is_read(project, "r.json") == pytest.approx([400, 160, 460, 180], abs=3)


def test_azure(project):
    words, lines = [], []
    for at, (text, left, top, right, bottom) in enumerate(WORDS):
        polygon = [side / 72 for side in (left, top, right, top, right, bottom, left, bottom)]
        span = azure.DocumentSpan(offset=20 * at, length=len(text))
        words.append(azure.DocumentWord(content=text, polygon=polygon, span=span, confidence=0.99))
        lines.append(azure.DocumentLine(content=text, polygon=polygon, spans=[span]))
    page = azure.DocumentPage(
        page_number=1, width=8.5, height=11, unit="inch", spans=[], words=words, lines=lines
    )
    result = azure.AnalyzeResult(
        api_version="2024-11-30",
        model_id="prebuilt-layout",
        string_index_type="textElements",
        content="",
        pages=[page],
    )
    (project.folder / "r.json").write_text(json.dumps(result.as_dict()))
    assert assert_is_read(project, "r.json") == pytest.approx([400, 160, 460, 180], abs=3)


def test_docling(project):
    def place(top):
        box = docling.BoundingBox(l=40, t=800 - top, r=460, b=780 - top, coord_origin="BOTTOMLEFT")
        return docling.ProvenanceItem(page_no=1, bbox=box, charspan=(0, 0))

    cells = [
        docling.TableCell(
            text=text,
            bbox=docling.BoundingBox(l=left, t=top, r=right, b=bottom),
            start_row_offset_idx=at // 2,
            end_row_offset_idx=at // 2 + 1,
            start_col_offset_idx=at % 2,
            end_col_offset_idx=at % 2 + 1,
        )
        for at, (text, left, top, right, bottom) in enumerate(WORDS)
    ]
    document = docling.DoclingDocument(name="r")
    document.add_page(1, docling.Size(width=600, height=800))
    document.add_heading("Corner Bakery", prov=place(40))
    document.add_table(docling.TableData(table_cells=cells, num_rows=4, num_cols=2), prov=place(100))
    document.add_text("text", "Paid in secret", prov=place(300), content_layer=docling.ContentLayer.INVISIBLE)
    document.save_as_json(project.folder / "r.json")
    assert assert_is_read(project, "r.json") == pytest.approx([400, 160, 460, 180], abs=3)
    record = {"vendor": "Corner Bakery", "note": {"value": "secret", "quote": "Paid in secret"}}
    vendor, note = project.check("r.json", record)
    assert (vendor["match"]["box"], note["reasons"]) == ([39, 40, 461, 60], ["quote_is_hidden"])
