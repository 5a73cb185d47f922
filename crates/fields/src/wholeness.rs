//! Tells whether a name or a code is only a part of what the document has.

use std::ops::Range;

use evidence::{Place, Shape, shape};

use crate::record::Record;
use crate::standing::{Cut, Found, RowMatch};
use crate::survey::Survey;
use crate::vocabulary::Field;

/// The places of all values of a record.
#[derive(Default)]
pub struct Taken(Vec<Range<usize>>);

impl Taken {
    pub fn of<'p>(places: impl Iterator<Item = &'p Place>) -> Self {
        let mut all = Vec::from_iter(places.map(|place| place.bytes.clone()));
        all.sort_unstable_by_key(|bytes| bytes.start);
        all.dedup_by(|next, last| {
            (next.start <= last.end).then(|| last.end = last.end.max(next.end)).is_some()
        });
        Self(all)
    }

    /// Whether one has any of these bytes.
    pub fn has(&self, bytes: &Range<usize>) -> bool {
        self.0
            .get(self.0.partition_point(|taken| taken.end <= bytes.start))
            .is_some_and(|taken| taken.start < bytes.end)
    }
}

impl Survey<'_> {
    /// Marks the words in a list that are only the start of their cell.
    pub(crate) fn cut_cells(&self, record: &Record, found: &mut Found, taken: &Taken) {
        let (text, mut counts) = (self.structure.text(), vec![[0_usize; 2]; record.members.len()]);
        let mut partial = Vec::new();
        for (at, (leaf, found)) in record.leaves.iter().zip(&found.leaves).enumerate() {
            let Some((place, _)) =
                found.as_ref().filter(|(place, it)| it.row == Some(RowMatch::Own) && !place.is_alias)
            else {
                continue;
            };
            let Some(cell) =
                self.structure.cell_at(place.bytes.end - 1).map(|cell| &self.structure.cells()[cell])
            else {
                continue;
            };
            let rest = place.bytes.end..cell.bytes.end.max(place.bytes.end);
            let words = &text[rest.clone()];
            let goes_on = words.strip_prefix(' ').is_some_and(|words| words.starts_with(char::is_alphabetic))
                && !self.structure.is_edge(rest.start);
            counts[leaf.member][usize::from(words.contains(char::is_alphanumeric))] += 1;
            if goes_on && leaf.is_searched && !taken.has(&rest) && shape(leaf.value) == Shape::Words {
                partial.push((at, place.bytes.start..rest.end));
            }
        }
        for (at, whole) in partial {
            let [wholes, parts] = counts[record.leaves[at].member];
            if let Some((_, standing)) = found.leaves[at].as_mut().filter(|_| wholes > parts) {
                standing.cut = Some((text[whole].to_owned(), Cut::Cell));
            }
        }
    }

    /// The longer name, and what makes it longer. A quote vouches for where a value ends, so that only a legal form
    /// counts without `taken`.
    pub(crate) fn cut(
        &self,
        field: &Field,
        place: Range<usize>,
        taken: Option<&Taken>,
    ) -> Option<(String, Cut)> {
        let bytes_at = |byte: usize| Some(&self.structure.cells()[self.structure.cell_at(byte)?].bytes);
        let (text, cell) =
            (self.structure.text(), bytes_at(place.start)?.start..bytes_at(place.end.checked_sub(1)?)?.end);
        let value = text.get(place.clone())?;
        let (before, after) = (
            text.get(cell.start..place.start).unwrap_or_default(),
            text.get(place.end..cell.end).unwrap_or_default(),
        );
        let with = |bytes: Range<usize>, cut| {
            Some((
                text[bytes.start.min(place.start)..bytes.end.max(place.end)].trim_end_matches(',').to_owned(),
                cut,
            ))
        };
        let word_after = |gap: &str| {
            let word = after.strip_prefix(gap)?.split([' ', '(']).next()?;
            Some(place.end + gap.len()..place.end + gap.len() + word.len())
        };
        let is_name = |word: &str| {
            word.starts_with(char::is_uppercase)
                && word.chars().nth(1).is_some()
                && !word.contains(char::is_numeric)
        };
        let last_word = || value.rsplit(' ').next().unwrap_or(value);
        let is_named =
            value.starts_with(|c: char| !c.is_lowercase()) && last_word().starts_with(char::is_uppercase);
        let is_legal_form = |word: &Range<usize>| {
            self.vocabulary.is_legal_form(&text[word.clone()]) && !self.structure.is_edge(place.end)
        };
        if let Some(form) =
            [" ", ", ", " & "].into_iter().filter(|_| is_named).filter_map(word_after).find(is_legal_form)
        {
            return with(form, Cut::LegalForm);
        }
        let taken = taken?;
        let is_free = |bytes: &Range<usize>| !taken.has(bytes);
        let code_after = after.strip_prefix(['-', '/']).map(|rest| {
            rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()).len()
        });
        let code_before = before
            .strip_suffix(['-', '/'])
            .map(|rest| rest.len() - rest.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let codes = [
            code_after.map(|length| place.end + 1..place.end + 1 + length),
            code_before.map(|length| place.start - 1 - length..place.start - 1),
        ];
        let is_in_address = before.ends_with('@') || before.ends_with("www.") || after.starts_with('@');
        if is_in_address && !value.contains(['.', '@']) {
            let rest = |words: Option<&str>| words.map_or(0, str::len);
            return with(
                place.start - rest(before.rsplit(' ').next())..place.end + rest(after.split(' ').next()),
                Cut::Code,
            );
        }
        let is_code = value.contains(char::is_numeric) && !value.contains(' ');
        if let Some(rest) = codes
            .into_iter()
            .flatten()
            .find(|rest| is_code && text[rest.clone()].contains(char::is_numeric) && is_free(rest))
        {
            return with(rest, Cut::Code);
        }
        let word_before = before
            .strip_suffix(' ')
            .and_then(|before| before.rsplit(' ').next())
            .map(|word| place.start - 1 - word.len()..place.start - 1);
        let is_label = |word: &str| {
            let words = self.vocabulary.lexicon.words(word);
            let common = field.common.iter().flat_map(|&common| &self.vocabulary.common[common].names);
            word.ends_with(':')
                || words.all.is_empty()
                || field.names.iter().chain(common).any(|name| words.all.iter().any(|&word| name.has(word)))
        };
        let goes_on = |word: &Range<usize>| {
            is_name(&text[word.clone()]) && is_free(word) && !is_label(&text[word.clone()])
        };
        let next = word_after(" ").filter(|_| {
            is_named
                && !self.structure.is_edge(place.end)
                && !self.vocabulary.is_legal_form(last_word())
                && !value.ends_with([',', '.'])
        });
        // A sentence begins with a capital too.
        let is_inside = |word: &Range<usize>| {
            !text[word.clone()].ends_with(|c: char| !c.is_alphabetic())
                && (cell.len() < 80
                    || !text[..word.start].trim_end().ends_with('.') && word.start > cell.start)
        };
        let last = word_before.filter(|word| {
            is_name(value.split(' ').next().unwrap_or(value))
                && !self.structure.is_edge(place.start)
                && is_inside(word)
        });
        with(next.into_iter().chain(last).find(goes_on)?, Cut::Word)
    }
}
