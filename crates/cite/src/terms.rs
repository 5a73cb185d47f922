//! Turns text into the terms that are ranked. Only the search sees them; a passage is never changed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use bm25::{Embedding, TokenEmbedder, TokenEmbedding, Tokenizer};
use evidence::{is_hangul, is_invisible, is_unspaced};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// Words that make a query a question, and say nothing of its topic.
const FILLERS: &str = "a an and are as at be by can did do does for from how i in is it many much my of on or \
    that the there this to was we were what when where which who why with";

/// The terms of a query.
pub struct Terms {
    wanted: BTreeSet<String>,
    /// By byte: whether a wanted term starts with it. Other words need no stem.
    initials: [bool; 256],
    stemmer: Stemmer,
}

impl Terms {
    /// `None` if it has no words.
    pub fn of_query(query: &str) -> Option<Self> {
        let (query, stemmer) = (fold(query), Stemmer::create(Algorithm::English));
        let (fillers, topics): (Vec<_>, Vec<_>) =
            words(&query).into_iter().partition(|word| FILLERS.split(' ').any(|filler| filler == *word));
        let words = if topics.is_empty() { fillers } else { topics };
        let wanted: BTreeSet<String> = words.into_iter().map(|word| stem(&stemmer, word).into()).collect();
        let mut initials = [false; 256];
        wanted
            .iter()
            .filter_map(|term| term.bytes().next())
            .for_each(|byte| initials[usize::from(byte)] = true);
        (!wanted.is_empty()).then_some(Self { wanted, initials, stemmer })
    }

    /// Each term once, so that repeating a word in a query changes nothing.
    pub fn embedding(&self) -> Embedding<String> {
        Embedding(self.wanted.iter().map(|term| TokenEmbedding { index: term.clone(), value: 1.0 }).collect())
    }

    fn term(&self, word: &str) -> Option<String> {
        word.bytes().next().filter(|&byte| self.initials[usize::from(byte)])?;
        self.wanted.get(&*stem(&self.stemmer, word)).cloned()
    }
}

impl Tokenizer for &Terms {
    /// Any word that is not wanted is an empty token: it only adds to the passage's length.
    fn tokenize(&self, text: &str) -> Vec<String> {
        words(&fold(text)).into_iter().map(|word| self.term(word).unwrap_or_default()).collect()
    }
}

/// Terms stand for themselves, since the library's hashes could collide.
impl TokenEmbedder for Terms {
    type EmbeddingSpace = String;

    fn embed(token: &str) -> String {
        token.to_owned()
    }
}

fn stem<'a>(stemmer: &Stemmer, word: &'a str) -> Cow<'a, str> {
    if word.is_ascii() { stemmer.stem(word) } else { word.into() }
}

/// Without letter case, accents, optional vowel signs, ligatures, full-width forms and invisible characters.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent = |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{5b0}'..='\u{5bd}' | '\u{64b}'..='\u{652}');
    let letters = text.nfkd().flat_map(char::to_lowercase).filter(|&c| !is_accent(c) && !is_invisible(c));
    letters.nfc().collect::<String>().replace('ß', "ss").replace('ς', "σ")
}

/// Where spaces do not set words apart, each pair of neighbouring letters stands for a word.
fn words(text: &str) -> Vec<&str> {
    let is_paired =
        |c: char| (is_unspaced(c) || is_hangul(c)) && !"、。〈〉《》「」『』【】〔〕・".contains(c);
    let (mut words, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (spaced, after) = rest.split_at(rest.find(is_paired).unwrap_or(rest.len()));
        let (run, after) = after.split_at(after.find(|c| !is_paired(c)).unwrap_or(after.len()));
        // Unicode's rules keep `l'accord`, `net_amount` and `end.Next` whole, but people look for their parts.
        let parts = spaced.unicode_words().flat_map(|word| {
            let is_number = word.starts_with(char::is_numeric);
            word.split(move |c| matches!(c, '\'' | '’' | '_' | ':') || (c == '.' && !is_number))
        });
        words.extend(parts.filter(|part| !part.is_empty()));
        push_pairs(run, &mut words);
        rest = after;
    }
    words
}

/// A Chinese character, or a letter on its own, is a word too.
fn push_pairs<'a>(run: &'a str, words: &mut Vec<&'a str>) {
    let is_han = |c: char| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..);
    let letters: Vec<(usize, &str)> = run.grapheme_indices(true).collect();
    let singles = letters.iter().map(|&(_, letter)| letter);
    words.extend(singles.filter(|letter| letters.len() == 1 || letter.starts_with(is_han)));
    words.extend(letters.windows(2).map(|pair| &run[pair[0].0..pair[1].0 + pair[1].1.len()]));
}
