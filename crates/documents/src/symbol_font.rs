//! The fonts whose glyphs are signs, though a file calls them letters or private characters.

const SYMBOL: [&str; 2] = [
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-£¥®°±³´·¸¹»¬¢²",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−≤∞→°±≥×•÷≠≈←′″",
];
const WINGDINGS: [&str; 2] = ["opqr¨¡mxýþûü§·ØlnvŸ", "☐☐☐☐☐○○☒☒☑✗✓•••••••"];
const WINGDINGS_2: [&str; 2] = ["£*0OPQRSTV", "☐☐☐✗✓☒☑☒☒☒"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolFont {
    Symbol,
    Wingdings,
    Wingdings2,
    /// None of its signs is known.
    Other,
}

impl SymbolFont {
    /// By a font's family, or by its name in a PDF.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.rsplit('+').next()?.to_ascii_lowercase().replace([' ', '-', '"', '\''], "");
        Some(match name.trim_end_matches("regular").trim_end_matches("mt") {
            "symbol" => Self::Symbol,
            "wingdings" => Self::Wingdings,
            "wingdings2" => Self::Wingdings2,
            "wingdings3" | "webdings" | "marlett" | "mtextra" => Self::Other,
            _ => return None,
        })
    }

    /// What it shows for a character. One that is not known becomes U+FFFD.
    pub fn shows(self, written: char) -> char {
        let code = match written {
            '\u{f020}'..='\u{f0ff}' | '\0'..='\u{ff}' => char::from(written as u8),
            _ => return written,
        };
        let [codes, signs] = match self {
            _ if code.is_whitespace() => return code,
            Self::Symbol if "!#%&()+,./0123456789:;<=>?[]_{|}*~".contains(code) => return code,
            Self::Symbol if "×÷µ".contains(written) => return written,
            Self::Symbol => SYMBOL,
            Self::Wingdings => WINGDINGS,
            Self::Wingdings2 => WINGDINGS_2,
            Self::Other => ["", ""],
        };
        codes
            .chars()
            .zip(signs.chars())
            .find(|pair| pair.0 == code)
            .map_or(char::REPLACEMENT_CHARACTER, |pair| pair.1)
    }
}
