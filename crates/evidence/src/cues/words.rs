//! Cuts the normalized form of a text into words and marks, and numbers those that a phrase has.

use std::ops::Range;

use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::chars::{is_letter, is_mark, split_run};
use crate::fold::Folded;
use crate::spacing::WRAP;
use crate::span::narrow;

/// In a phrase, it stands for any number.
pub const ANY_NUMBER: &str = "#";

pub type Word = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Letters,
    Number,
    Hyphen,
    Opening,
    Closing,
    Other,
}

pub struct Token {
    /// Its bytes in the original text.
    pub bytes: Range<u32>,
    /// `None` if no phrase has it.
    pub word: Option<Word>,
    pub shape: Shape,
}

impl Token {
    pub fn is_hyphen(&self) -> bool {
        self.shape == Shape::Hyphen
    }
}

/// The words of all phrases, in lower case, in each spelling that a text may have.
#[derive(Default)]
pub struct Vocabulary(HashMap<String, Word>);

impl Vocabulary {
    /// The words of a phrase, each with its length. People leave accents out, so "podría" is also spelt "podria"; but "sí" is no "si".
    pub fn learn(&mut self, phrase: &str) -> Vec<(Word, usize)> {
        let plain = Folded::new(phrase).plain.replace(WRAP, "");
        let learn = |piece: Range<usize>| {
            let spelt = plain[piece].to_lowercase();
            let bare: String = spelt.replace('ß', "ss").chars().map(without_accent).collect();
            let unused = narrow(self.0.len());
            let word = *self.0.entry(bare).or_insert(unused);
            let umlauts = [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('ß', "ss")];
            let written_out = umlauts.iter().fold(spelt.clone(), |text, &(one, two)| text.replace(one, two));
            self.0.entry(written_out).or_insert(word);
            let length = spelt.len();
            (*self.0.entry(spelt).or_insert(word), length)
        };
        pieces(&plain).map(learn).collect()
    }

    /// Each spelling of these words.
    pub fn spellings(&self, is_wanted: impl Fn(Word) -> bool) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |&(_, &word)| is_wanted(word)).map(|(spelt, _)| spelt.as_str())
    }

    pub fn read(&self, text: &str) -> Vec<Token> {
        let (folded, mut lowered) = (Folded::new(text), String::new());
        let mut token = |piece: Range<usize>| {
            let spelt = &folded.plain[piece.clone()];
            lower(spelt, &mut lowered);
            let (shape, bytes) = (shape_of(spelt), folded.trace(piece).bytes);
            let word =
                self.0.get(&lowered).or_else(|| self.0.get(ANY_NUMBER).filter(|_| shape == Shape::Number));
            Token { bytes: narrow(bytes.start)..narrow(bytes.end), word: word.copied(), shape }
        };
        let mut tokens = Vec::new();
        for piece in pieces(&folded.plain) {
            let whole = token(piece.clone());
            // A hyphen at a line's end is inside "de-nies", and between the words of "symptom-free".
            match folded.plain[piece.clone()].find(WRAP).filter(|_| whole.word.is_none()) {
                Some(at) => {
                    let wrap = piece.start + at..piece.start + at + WRAP.len_utf8();
                    tokens.extend([piece.start..wrap.start, wrap.end..piece.end].map(&mut token));
                }
                None => tokens.push(whole),
            }
        }
        tokens
    }
}

/// A word is cased letters and then digits. Any other letter stands alone, since its script may join a cue
/// to its neighbours; so a space counts only between two of those.
fn pieces(plain: &str) -> impl Iterator<Item = Range<usize>> {
    let joins = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit();
    let stands_alone = move |c: char| is_letter(c) && !joins(c);
    let mut at = 0;
    std::iter::from_fn(move || {
        if let Some(rest) = plain[at..].strip_prefix(' ') {
            at += usize::from(!(plain[..at].ends_with(stands_alone) && rest.starts_with(stands_alone)));
        }
        let (start, first) = (at, plain[at..].chars().next()?);
        at += match joins(first) {
            // The normalized form has no space after a number, so "day 3 no fever" has "3no".
            true => {
                let (letters, rest) =
                    split_run(&plain[at..], |c| !c.is_ascii_digit() && (joins(c) || is_mark(c) || c == WRAP));
                letters.len() + split_run(rest, |c| c.is_ascii_digit()).0.len()
            }
            false => first.len_utf8(),
        };
        Some(start..at)
    })
}

fn lower(spelt: &str, lowered: &mut String) {
    if spelt.is_ascii() {
        spelt.clone_into(lowered);
        lowered.make_ascii_lowercase();
    } else {
        *lowered = spelt.replace(WRAP, "").to_lowercase();
    }
}

/// Beyond Latin, a mark makes another letter.
fn without_accent(c: char) -> char {
    if c <= 'ɏ' { c.nfd().next().unwrap_or(c) } else { c }
}

fn shape_of(spelt: &str) -> Shape {
    match spelt {
        "-" => Shape::Hyphen,
        "(" | "[" => Shape::Opening,
        ")" | "]" => Shape::Closing,
        _ if spelt.bytes().all(|byte| byte.is_ascii_digit()) => Shape::Number,
        _ if spelt.starts_with(char::is_alphanumeric) => Shape::Letters,
        _ => Shape::Other,
    }
}
