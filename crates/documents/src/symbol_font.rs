//! The font Symbol, whose glyphs Word writes as private characters.

const CODES: &[u8] = b"abcdefghiklmnopqrstuwxyzDFGLPQSWXY-\xa3\xa5\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb";
const SIGNS: &str = "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ−≤∞→°±≥×•÷≠≈";

/// What it shows for a code, if that is one of its common signs.
pub fn sign(code: u8) -> Option<char> {
    match code {
        b' ' | b'%' | b'(' | b')' | b'+' | b',' | b'.'..=b'?' | b'[' | b']' => Some(code.into()),
        _ => CODES.iter().zip(SIGNS.chars()).find(|&(&known, _)| known == code).map(|(_, sign)| sign),
    }
}
