//! Cuts a label or a name into words, so that `dueDate`, "Date due" and "Fälligkeitsdatum" have the same.

use std::hash::BuildHasher;
use std::ops::Range;

use compact_str::CompactString;
use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How much a word tells of a field. "Date" and "number" tell little, and "total" not much more.
pub const WEAK: u8 = 1;
pub const MEDIUM: u8 = 2;
pub const STRONG: u8 = 3;
/// The last words of a longer text are those nearest to its value.
const MOST_WORDS: usize = 40;
const SHORTEST_COMPOUND: usize = 7;
const LONGEST_COMPOUND: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub id: u64,
    pub weight: u8,
    /// It counts in a label only if the name has it too, as a number or "your" does.
    pub is_optional: bool,
}

/// In order, and each once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    pub all: SmallVec<[Word; 6]>,
    /// One bit for each, so that most pairs are seen to share none at a glance.
    bits: u64,
}

impl Words {
    pub fn push(&mut self, word: Word) {
        if self.has(word) {
            self.all.retain(|other| other.id != word.id);
        } else if self.all.len() == MOST_WORDS {
            self.all.remove(0);
        }
        self.bits |= 1 << (word.id % 64);
        self.all.push(word);
    }

    pub fn has(&self, word: Word) -> bool {
        self.bits & 1 << (word.id % 64) != 0 && self.all.iter().any(|other| other.id == word.id)
    }

    pub fn outline(&self) -> Outline {
        Outline(self.bits)
    }

    pub fn may_meet(&self, other: &Self) -> bool {
        self.bits & other.bits != 0
    }

    /// Those that tell more than a little, or else all.
    pub fn telling(&self) -> impl Iterator<Item = Word> {
        let has_any = self.all.iter().any(|word| word.weight > WEAK);
        self.all.iter().copied().filter(move |word| word.weight > WEAK || !has_any)
    }

    pub fn is_within(&self, label: &Self) -> bool {
        self.bits & !label.bits == 0 && self.all.iter().all(|&word| label.has(word))
    }

    /// How closely this name fits a label, from 0 to 100: the share of their weight that the two have in common.
    ///
    /// One must have all telling words of the other. So "Total liabilities" is no label of `total_assets`, and
    /// "Policy number" is none of `policy_date`.
    pub fn fit(&self, label: &Self) -> u8 {
        if !self.may_meet(label) {
            return 0;
        }
        let weight = |words: &mut dyn Iterator<Item = &Word>| {
            words.map(|word| usize::from(word.weight)).sum::<usize>()
        };
        let own_only = || self.all.iter().filter(|&&word| !label.has(word));
        let label_only = || label.all.iter().filter(|&&word| !self.has(word) && !word.is_optional);
        let shared = weight(&mut self.all.iter().filter(|&&word| label.has(word)));
        let is_within = self.telling().all(|word| label.has(word))
            || label.telling().all(|word| word.is_optional || self.has(word));
        let is_kind = |word: &Word| word.weight == WEAK && !word.is_optional;
        let are_of_two_kinds = own_only().any(is_kind) && label_only().any(is_kind);
        let all = 2 * shared + weight(&mut own_only().chain(label_only()));
        if is_within && !are_of_two_kinds && shared > 0 { (200 * shared / all) as u8 } else { 0 }
    }
}

/// Tells at a glance that several labels lack a word of a name.
#[derive(Clone, Copy)]
pub struct Outline(u64);

impl Outline {
    pub fn of<'a>(labels: impl Iterator<Item = &'a Words>) -> Self {
        Self(labels.fold(0, |bits, words| bits | words.bits))
    }

    pub fn may_have(self, name: Self) -> bool {
        name.0 & !self.0 == 0
    }
}

impl FromIterator<Word> for Words {
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Self {
        let mut all = Self::default();
        words.into_iter().for_each(|word| all.push(word));
        all
    }
}

/// What is known of single words.
#[derive(Default)]
pub struct Lexicon {
    /// By the hash of a spelling or of its stem. A filler stands for no word.
    known: HashMap<u64, SmallVec<[Word; 2]>>,
    /// The spellings that a compound may be made of.
    parts: HashSet<u64>,
    /// By their first two bytes, and by their last two: a bit for each length that they have.
    starts: Box<[[u64; 32]; 32]>,
    ends: Box<[[u64; 32]; 32]>,
    /// Of all words that a listed spelling stands for.
    ids: HashSet<u64>,
}

impl Lexicon {
    /// Gives each of these words a weight, or none for a filler.
    pub fn weigh(&mut self, words: &str, weight: Option<u8>, is_optional: bool) {
        each_spelling(words, |spelling| {
            let word = weight.map(|weight| Word { id: hash(stem(spelling)), weight, is_optional });
            self.learn(spelling, word.into_iter().collect());
        });
    }

    /// Lets these words stand for themselves, though others with their stem may not.
    pub fn keep(&mut self, words: &str) {
        each_spelling(words, |spelling| {
            let word = Word { id: hash(stem(spelling)), weight: STRONG, is_optional: false };
            if !self.known.contains_key(&hash(spelling)) {
                self.learn(spelling, [word].into_iter().collect());
            }
        });
    }

    /// Makes each of `others` stand for `words`.
    pub fn equate(&mut self, words: &str, others: &str) {
        let same: SmallVec<_> = self.words(words).all.into_iter().collect();
        each_spelling(others, |spelling| self.learn(spelling, same.clone()));
    }

    fn learn(&mut self, spelling: &str, words: SmallVec<[Word; 2]>) {
        if !words.is_empty() {
            self.parts.insert(hash(spelling));
            let [[first, second], [last_but_one, last]] = outer_pairs(spelling);
            self.starts[first][second] |= 1 << (spelling.len() % 64);
            self.ends[last_but_one][last] |= 1 << (spelling.len() % 64);
        }
        self.ids.extend(words.iter().map(|word| word.id));
        // A filler stands only for itself: "den" is one, and "dens" is not.
        if !words.is_empty() && spelling.len() > 4 {
            self.known.entry(hash(stem(spelling))).or_insert_with(|| words.clone());
        }
        self.known.insert(hash(spelling), words);
    }

    pub fn words(&self, text: &str) -> Words {
        let mut words = Words { all: SmallVec::with_capacity(MOST_WORDS.min(text.len() / 5)), bits: 0 };
        each_spelling(text, |spelling| {
            if let Some(known) = self.known.get(&hash(spelling)) {
                return known.iter().for_each(|&word| words.push(word));
            }
            let id = hash(stem(spelling));
            match self.split(spelling, 0).filter(|_| !self.parts.contains(&id)) {
                Some(parts) => parts.into_iter().for_each(|part| self.push(part, &mut words)),
                None => self.push_stem(id, spelling, &mut words),
            }
        });
        words
    }

    /// Whether a text has only words that are listed, as a label does and a value seldom.
    pub fn knows_all(&self, text: &str) -> bool {
        self.words(text).all.iter().all(|word| self.ids.contains(&word.id))
    }

    fn push(&self, spelling: &str, words: &mut Words) {
        match self.known.get(&hash(spelling)) {
            Some(known) => known.iter().for_each(|&word| words.push(word)),
            None => self.push_stem(hash(stem(spelling)), spelling, words),
        }
    }

    fn push_stem(&self, id: u64, spelling: &str, words: &mut Words) {
        match self.known.get(&id).filter(|known| !known.is_empty()) {
            Some(known) => known.iter().for_each(|&word| words.push(word)),
            None => {
                words.push(Word { id, weight: STRONG, is_optional: spelling.starts_with(char::is_numeric) })
            }
        }
    }

    /// The parts of a compound. One may be unknown, and then the other must be long: "candidate" is no date.
    #[inline]
    fn split<'w>(&self, word: &'w str, depth: usize) -> Option<SmallVec<[&'w str; 3]>> {
        let is_part = |part: &str| self.parts.contains(&hash(part));
        if !(SHORTEST_COMPOUND..LONGEST_COMPOUND).contains(&word.len()) || !word.is_ascii() || depth > 2 {
            return None;
        }
        let [[first, second], [last_but_one, last]] = outer_pairs(word);
        let mut tails =
            longest_first(self.ends[last_but_one][last], 2..word.len() - 2).map(|length| word.len() - length);
        let Some(at) = tails.find(|&at| is_part(&word[at..]) && (word.len() - at > 2 || &word[at..] == "nr"))
        else {
            let mut heads = longest_first(self.starts[first][second], 6..word.len() - 5);
            let at = heads.find(|&at| depth == 0 && is_part(&word[..at]))?;
            return Some(SmallVec::from_iter([&word[..at], &word[at..]]));
        };
        let (head, tail) = word.split_at(at);
        let heads =
            [Some(head), head.strip_suffix(['s', 'n']), head.strip_suffix("en")].into_iter().flatten();
        let known = heads
            .clone()
            .find(|head| head.len() > 2 && is_part(head))
            .map(|head| SmallVec::from_iter([head]));
        let mut parts = known.or_else(|| heads.clone().find_map(|head| self.split(head, depth + 1)));
        parts = parts.or_else(|| (tail.len() > 4 && head.len() > 3).then(|| SmallVec::from_iter([head])));
        parts.map(|mut parts| {
            parts.push(tail);
            parts
        })
    }
}

/// The low bits of a word's first two bytes, and of its last two.
#[inline]
fn outer_pairs(word: &str) -> [[usize; 2]; 2] {
    let pairs = [word.as_bytes().first_chunk(), word.as_bytes().last_chunk()];
    pairs.map(|pair| pair.copied().unwrap_or([0; 2]).map(|byte| usize::from(byte % 32)))
}

/// The lengths whose bits are set, as far as they are wanted.
#[inline]
fn longest_first(lengths: u64, wanted: Range<usize>) -> impl Iterator<Item = usize> {
    let mut lengths = lengths & u64::MAX << wanted.start & !(u64::MAX << wanted.end);
    std::iter::from_fn(move || {
        lengths.checked_ilog2().inspect(|length| lengths ^= 1 << length).map(|it| it as usize)
    })
}

/// Calls `take` with each word in lower case and without accents. `dueDate` has two, and so has `Q3`.
pub fn each_spelling(text: &str, mut take: impl FnMut(&str)) {
    let (mut spelling, mut last, mut chars) = (CompactString::default(), ' ', text.chars());
    let mut flush = |spelling: &mut CompactString, plain: &str| {
        let word = if plain.is_empty() { spelling.as_str() } else { plain };
        if !word.is_empty() {
            take(word);
        }
        spelling.clear();
    };
    loop {
        // Most words are plain letters between gaps, of which only the first may be a capital.
        let text_on = chars.as_str().as_bytes();
        if matches!(last, ' ' | '\n') && text_on.first().is_some_and(u8::is_ascii_alphabetic) {
            let length = 1 + text_on[1..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
            if let None | Some(b' ' | b'\n') = text_on.get(length) {
                let (word, rest) = chars.as_str().split_at(length);
                if text_on[0].is_ascii_lowercase() {
                    flush(&mut spelling, word);
                } else {
                    spelling.push_str(word);
                    spelling.make_ascii_lowercase();
                    flush(&mut spelling, "");
                }
                chars = rest.chars();
                last = chars.next().unwrap_or(last);
                continue;
            }
        }
        let Some(c) = chars.next() else { break };
        let is_hump = c.is_uppercase()
            && (last.is_lowercase()
                || last.is_uppercase()
                    && spelling.len() > 1
                    && chars.clone().next().is_some_and(|next| next.is_lowercase() && next != 's'));
        // `MwSt` and `USt` are one word each.
        let is_hump = is_hump
            && (spelling.len() > 2
                || last.is_lowercase()
                    && chars.clone().take(2).filter(|next| next.is_lowercase()).count() != 1);
        if !c.is_alphanumeric() && (c.is_ascii() || !is_combining_mark(c))
            || is_hump
            || c.is_numeric() != last.is_numeric()
        {
            flush(&mut spelling, "");
        }
        match c {
            _ if c.is_ascii_alphanumeric() => spelling.push(c.to_ascii_lowercase()),
            // The rate in "Tax 19%" says nothing of its field.
            '%' | '#'
                if !(last.is_numeric() || c == '%' && last == ' ' && text.contains(char::is_numeric)) =>
            {
                spelling.push(c);
                flush(&mut spelling, "");
            }
            'ß' => spelling.push_str("ss"),
            _ if c.is_alphanumeric() => {
                spelling.extend(c.to_lowercase().nfkd().filter(|&c| !('\u{300}'..='\u{36f}').contains(&c)))
            }
            _ => {}
        }
        last = c;
    }
    flush(&mut spelling, "");
}

/// Without an ending of English, so that `issued` is "issue".
fn stem(word: &str) -> &str {
    let bare = match word.as_bytes() {
        [.., b's', b's'] => word.len(),
        [_, _, _, .., b'i', b'e', b's'] | [_, _, _, .., b'i', b'n', b'g'] => word.len() - 3,
        [_, _, _, .., b'e', b'd'] => word.len() - 2,
        [_, _, _, .., b's'] => word.len() - 1,
        _ => word.len(),
    };
    &word[..bare - usize::from(matches!(word.as_bytes()[..bare], [_, _, _, .., b'e' | b'y']))]
}

#[inline]
fn hash(word: &str) -> u64 {
    FixedState::default().hash_one(word)
}
