//! Writes small documents.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// One page. `catalog` and `page` are more keys of those, and `objects` are numbered from 10.
pub fn pdf(content: &str, catalog: &str, page: &str, objects: &[&str]) -> String {
    let fonts = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>";
    let more = objects.iter().zip(10..).map(|(object, number)| format!("{number} 0 obj{object}endobj\n"));
    format!(
        "%PDF-1.7\n1 0 obj<</Type/Catalog/Pages 2 0 R{catalog}>>endobj\n\
         2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]/Resources<<{fonts}>>>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R{page}>>endobj\n\
         4 0 obj{}endobj\n{}trailer<</Root 1 0 R>>\n%%EOF",
        stream("", content),
        String::from_iter(more)
    )
}

pub fn stream(keys: &str, content: &str) -> String {
    format!("<<{keys}/Length {}>>stream\n{content}\nendstream ", content.len())
}

/// Draws each text at its place, in this order.
pub fn drawn(texts: &[(u32, u32, &str)]) -> String {
    texts.iter().map(|(x, y, text)| format!("BT /F 11 Tf {x} {y} Td ({text}) Tj ET\n")).collect()
}

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn relations(targets: &[(&str, &str)]) -> String {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |((kind, target), id): (&(&str, &str), u32)| {
        format!(r#"<Relationship Id="r{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", String::from_iter(targets.iter().zip(1..).map(relation)))
}

pub fn docx(body: &str, header: &str) -> Vec<u8> {
    let names =
        r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:m="m" xmlns:r="r""#;
    zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "word/document.xml")])),
        ("word/_rels/document.xml.rels", &relations(&[("header", "header1.xml")])),
        ("word/document.xml", &format!("<w:document {names}><w:body>{body}</w:body></w:document>")),
        ("word/header1.xml", &format!("<w:hdr {names}>{header}</w:hdr>")),
    ])
}

/// Its second sheet is hidden. Style 1 is a day, and style 2 a percentage.
pub fn xlsx(shown: &str, hidden: &str) -> Vec<u8> {
    let sheets = r#"<sheet name="Stock" r:id="r1"/><sheet name="Old" state="hidden" r:id="r2"/>"#;
    let styles = r#"<numFmts><numFmt numFmtId="164" formatCode="d mmm yyyy"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="10"/></cellXfs>"#;
    zipped(&[
        ("_rels/.rels", &relations(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/_rels/workbook.xml.rels",
            &relations(&[("worksheet", "1.xml"), ("worksheet", "2.xml"), ("styles", "styles.xml")]),
        ),
        ("xl/workbook.xml", &format!(r#"<workbook xmlns:r="r"><sheets>{sheets}</sheets></workbook>"#)),
        ("xl/styles.xml", &format!("<styleSheet>{styles}</styleSheet>")),
        ("xl/1.xml", &format!("<worksheet><sheetData>{shown}</sheetData></worksheet>")),
        ("xl/2.xml", &format!("<worksheet><sheetData>{hidden}</sheetData></worksheet>")),
    ])
}
