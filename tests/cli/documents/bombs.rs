//! A small file that unpacks to gigabytes costs only its own claims, however it is packed.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use super::files::xlsx;
use crate::support::{Project, Run, lines};

const CATALOG: &[u8] = b"1 0 <</Type/Catalog/Pages 2 0 R>>";
/// RC4 with 40 bits and an empty password, and the key that this gives object 4.
const ENCRYPTION: &str = "/ID[(id)(id)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(oooooooooooooooooooooooooooooooo)\
    /U<4b8d152bd247508415c974c378fb41d8aa695269e0df492f90ec44b49adfe0d7>>>";
const KEY: [u8; 10] = [226, 23, 146, 214, 103, 2, 5, 13, 182, 207];

/// The catalog and so many mebibytes of spaces. After a flush, the same packed bytes can stand for the same again.
fn flate(mebibytes: usize) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    let [catalog, first, next] = [CATALOG, &[b' '; 1 << 20], &[b' '; 1 << 20]].map(|part| {
        packer.write_all(part).and_then(|()| packer.flush()).unwrap();
        std::mem::take(packer.get_mut())
    });
    [catalog, first, next.repeat(mebibytes)].concat()
}

fn rc4(data: &[u8]) -> Vec<u8> {
    let (mut state, mut j) = (Vec::from_iter(0..=u8::MAX), 0);
    for i in 0..256 {
        j = (j + usize::from(state[i]) + usize::from(KEY[i % KEY.len()])) % 256;
        state.swap(i, j);
    }
    j = 0;
    let masked = |(at, byte): (usize, &u8)| {
        let i = (at + 1) % 256;
        j = (j + usize::from(state[i])) % 256;
        state.swap(i, j);
        byte ^ state[usize::from(state[i].wrapping_add(state[j]))]
    };
    data.iter().enumerate().map(masked).collect()
}

/// Its catalog is in the first of these streams.
fn pdf(holders: &[(&str, &[u8])], trailer: &str) -> Vec<u8> {
    let stream = |keys: &str, data: &[u8]| {
        [format!("<</Length {}{keys}>>stream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
    };
    let pages =
        [b"<</Type/Pages/Count 1/Kids[3 0 R]>>".to_vec(), b"<</Type/Page/MediaBox[0 0 9 9]>>".to_vec()];
    let holders = holders.iter().map(|(keys, data)| stream(&format!("/N 1/First 4{keys}"), data));
    let (mut file, mut table) = (b"%PDF-1.5\n".to_vec(), b"\0\0\0\0\0\x02\0\0\0\x04".to_vec());
    for (body, number) in pages.into_iter().chain(holders).zip(2..) {
        table.extend([1].into_iter().chain((file.len() as u32).to_be_bytes()));
        file.extend([format!("{number} 0 obj").as_bytes(), &body, b"\nendobj\n"].concat());
    }
    let keys = format!("/Type/XRef/W[1 4 0]/Size {}/Root 1 0 R{trailer}", table.len() / 5);
    let end = format!("\nendobj\nstartxref\n{}\n%%EOF", file.len());
    [file, b"99 0 obj".to_vec(), stream(&keys, &table), end.into_bytes()].concat()
}

/// What is said of the file, in a batch whose other claim is judged under a cap of 3 GiB.
#[track_caller]
fn judged(pdf: Vec<u8>) -> Run {
    let claim = |source| json!({"type": "claim", "id": source, "property": "p", "value": 5, "quote": "is 5", "source": source});
    let project = Project::new().file("log.jsonl", lines(&[claim("a"), claim("b")]));
    let project = project.file("sources/a.pdf", pdf).file("sources/b.txt", "It is 5.");
    let mut command =
        project.in_shell("ulimit -v 3145728; exec \"$0\" eval log.jsonl --sources sources --threads 2");
    Run::of(&mut command, b"").exits(0).prints(&["1 accepted"])
}

#[test]
fn no_packing_hides_a_bomb() {
    let (bomb, part) = (flate(3500), flate(100));
    let hex = Vec::from_iter(bomb.iter().flat_map(|byte| format!("{byte:02x}").into_bytes()));
    let mut twice = ZlibEncoder::new(Vec::new(), Compression::fast());
    twice.write_all(&bomb).unwrap();
    let holder = "/Type/ObjStm/Filter/FlateDecode";
    for file in [
        pdf(&[(holder, &bomb)], ""),
        pdf(&[("/Subtype/Image/Filter/Fl#61teDecode", &bomb)], ""),
        pdf(&[("/Type/ObjStm/Filter[/ASCIIHexDecode/FlateDecode]", &hex)], ""),
        pdf(&[("/Type/ObjStm/Filter[/FlateDecode/FlateDecode]", &twice.finish().unwrap())], ""),
        pdf(&[("/Type/ObjStm/Filter/RunLengthDecode", &b"\x81 ".repeat(1_100_000))], ""),
        pdf(&[("/Type/ObjStm/Filter/LZWDecode", &lzw())], ""),
        pdf(&[(holder, &rc4(&bomb))], ENCRYPTION),
        pdf(&[(holder, &part[..]); 35], ""),
    ] {
        judged(file).says(&["`a`", "unpacks past the limit"]);
    }
}

#[test]
fn the_other_formats_keep_their_limits() {
    let cells = "<c><v>1</v></c>".repeat(1000);
    let part = "--b\nContent-Type: text/plain\n\nx\n";
    let mail = format!(
        "From: a@example.org\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n{}--b--",
        part.repeat(300)
    );
    judged(xlsx(&format!("<row>{cells}</row>").repeat(2001), "")).says(&["2 million cells"]);
    judged(mail.into()).says(&["200 parts"]);
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>7</v></c></row>"#;
    judged(xlsx(far, "")).prints(&["1 refused"]);
}

#[test]
fn an_encrypted_file_within_the_limits_still_opens() {
    let padded = [flate(1), vec![0; 200_000]].concat();
    judged(pdf(&[("/Type/ObjStm/Filter/FlateDecode", &rc4(&padded))], ENCRYPTION)).says(&["has no text"]);
}

/// Each code stands for one space more than the last, until the table is full and starts again.
fn lzw() -> Vec<u8> {
    let width = |code: usize| (code + 1).ilog2() as usize + 1;
    let growing: String = (258..4090).map(|code| format!("{code:0width$b}", width = width(code))).collect();
    let bits = format!("{:09b}", 256) + &format!("{:09b}{growing}{:012b}", 32, 256).repeat(500);
    bits.as_bytes().chunks(8).map(|byte| byte.iter().fold(0, |sum, bit| sum << 1 | bit & 1)).collect()
}
