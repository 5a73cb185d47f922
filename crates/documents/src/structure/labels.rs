//! The words that say what stands at a place.

use std::ops::Range;

use super::{Line, Role, Ruler, Structure, is_figure, is_sentence, overlap};

/// How many bytes before a place its clause may begin, and after it end.
const LONGEST_CLAUSE: usize = 120;
/// How many lines of a block, such as an address, one label may stand above.
const TALLEST_BLOCK: usize = 5;
const LONGEST_LIST: usize = 100;
const MOST_HEADINGS: usize = 4;

/// Words that may name what stands at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label<'a> {
    /// How they stand to the place.
    pub kind: LabelKind,
    /// Without a colon or leaders at their end.
    pub words: &'a str,
}

/// How a label stands to its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LabelKind {
    /// Before a colon, alone above it, or the name of its element.
    Pair,
    /// At the start of its row.
    Row,
    /// Before it in its clause.
    Before,
    /// Right after it in its clause, as a unit is.
    After,
    /// At the top of its column.
    Column,
    /// Above the lines that it is one of.
    Block,
    /// A section, a heading, or the name of an outer element.
    Heading,
}

impl LabelKind {
    /// As outputs spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pair => "pair",
            Self::Row => "row",
            Self::Before => "before",
            Self::After => "after",
            Self::Column => "column",
            Self::Block => "block",
            Self::Heading => "heading",
        }
    }
}

impl<'a> Structure<'a> {
    /// The labels of a place, the nearest first.
    pub fn labels(&self, place: Range<usize>) -> Vec<Label<'a>> {
        let Some(cell) = self.cell_at(place.start) else { return Vec::new() };
        let mut labels = Vec::with_capacity(4);
        let mut add = |kind: LabelKind, words: &'a str| {
            let words = words.trim_matches(|c: char| {
                c.is_whitespace() || !c.is_ascii_alphanumeric() && ":：=.,;_*|([-–—$£€¥".contains(c)
            });
            let is_label = words.contains(|c: char| {
                c.is_alphabetic() || matches!(c, '#' | '%') || kind == LabelKind::Column && c.is_numeric()
            });
            labels.extend(
                (is_label && labels.iter().all(|label: &Label| label.words != words))
                    .then_some(Label { kind, words }),
            );
            is_label
        };
        let mut elements = self.elements_at(place.start).map(|(_, name)| name);
        let is_named = elements.next().is_some_and(|name| add(LabelKind::Pair, name));
        let is_paired = self.in_cell(cell, place.start, &mut add) || is_named;
        let has_row_label = !is_paired && self.in_row(cell, &mut add);
        let (kind, after) = self.clause_after(cell, place.end);
        add(kind, after);
        let has_header =
            self.headers(cell).filter(|&header| add(LabelKind::Column, self.words(header))).count() > 0;
        if !has_header && !is_named {
            self.above(cell, is_paired || has_row_label, &mut add);
        }
        let headings = std::iter::successors(self.lines[self.cells[cell].line].heading, |&line| {
            self.lines[line].heading
        });
        let headings = headings.map(|line| self.words(self.lines[line].cells[0]));
        elements
            .take(MOST_HEADINGS)
            .chain(headings.take(MOST_HEADINGS))
            .for_each(|words| _ = add(LabelKind::Heading, words));
        labels
    }

    /// What an entry is listed under: the words before a colon in its line, or else the nearest lead-in or heading
    /// above. A sentence has none.
    pub fn title(&self, byte: usize) -> Option<&'a str> {
        let cell = self.cell_at(byte)?;
        let own = self.cells[cell].line;
        let start =
            self.line_bytes(own).start.max(self.text.ceil_char_boundary(byte.saturating_sub(LONGEST_CLAUSE)));
        let before = self.text.get(start..byte).unwrap_or_default();
        if let Some((label, _)) = before.rsplit_once(": ").or(before.rsplit_once(":\t")) {
            return Some(last_clause(label));
        }
        let is_entry = !is_sentence(self.words(cell)) && !self.words(cell).ends_with('.');
        let is_title = |line: &&Line| {
            matches!(line.role, Role::Heading(_))
                || line.cells.len() == 1 && self.cells[line.cells[0]].has_colon
        };
        let above =
            self.lines[..own].iter().rev().take(if is_entry { LONGEST_LIST } else { 0 }).find(is_title);
        above.map(|line| self.words(line.cells[0]))
    }

    /// The cells that head a cell's columns, the lowest first.
    pub fn headers(&self, cell: usize) -> impl Iterator<Item = usize> {
        let (own, line) = (&self.cells[cell], &self.lines[self.cells[cell].line]);
        let table = line.table.filter(|_| line.role == Role::Row).map(|table| &self.tables[table]);
        let columns = table.map_or(&[][..], |table| &table.headers[own.columns.clone()]);
        // Words across many columns are under none of them.
        let headed = || columns.iter().filter(|headers| !headers.is_empty());
        let first = headed().next().map_or(&[][..], |headers| headers);
        first.iter().copied().filter(move |header| headed().all(|headers| headers.contains(header)))
    }

    /// Whether the cell has a label of its own for the place.
    fn in_cell(&self, cell: usize, start: usize, add: &mut impl FnMut(LabelKind, &'a str) -> bool) -> bool {
        let own = self.cells[cell].bytes.clone();
        let from = self
            .clause_start(cell)
            .max(self.text.ceil_char_boundary(start.saturating_sub(LONGEST_CLAUSE)))
            .min(start);
        let before = &self.text[from..start];
        let near = before
            .trim_end_matches(|c: char| c.is_whitespace() || matches!(c, '$' | '£' | '€' | '¥' | '(' | '#'));
        if let Some(label) = near.strip_suffix([':', '：', '=']) {
            return add(LabelKind::Pair, last_clause(label.trim_end()));
        }
        let clause = last_clause(before);
        let pair = clause.contains(':').then(|| clause.rsplit_once(": ")).flatten();
        let (label, clause) = pair.map_or((None, clause), |(label, rest)| (Some(label), rest));
        let words = &self.text[own];
        let is_entry = !is_sentence(words)
            && !clause.split(' ').any(|word| ["is", "was", "are", "were", "of", "be"].contains(&word));
        let is_pair = is_entry
            && label.is_none()
            && from == self.cells[cell].bytes.start
            && self.lines[self.cells[cell].line].role != Role::Row;
        add(if is_pair { LabelKind::Row } else { LabelKind::Before }, clause);
        label.is_some_and(|label| add(if is_entry { LabelKind::Pair } else { LabelKind::Before }, label))
    }

    /// A sentence may have begun in the line before.
    fn clause_start(&self, cell: usize) -> usize {
        let is_alone = |cell: usize| self.lines[self.cells[cell].line].cells.len() == 1;
        let wraps = |&earlier: &usize| {
            let gap = &self.text[self.cells[earlier].bytes.end..self.cells[cell].bytes.start];
            let words = self.words(earlier);
            let is_open = words.len() > 40 && words.ends_with(|c: char| c.is_lowercase() || c == ',');
            is_open
                && is_alone(earlier)
                && is_alone(cell)
                && gap.bytes().filter(|&byte| byte == b'\n').count() == 1
                && self.elements.is_empty()
        };
        self.cells[cell.checked_sub(1).filter(wraps).unwrap_or(cell)].bytes.start
    }

    /// The few words after a place, up to the end of their clause. A contract pairs a name with its role that way.
    fn clause_after(&self, cell: usize, end: usize) -> (LabelKind, &'a str) {
        let reach = self.text.floor_char_boundary(end + LONGEST_CLAUSE).min(self.cells[cell].bytes.end);
        let after = self.text.get(end..reach).unwrap_or_default();
        // On a contract's cover, the role has a line of its own.
        let next =
            || Some(self.words(cell + 1)).filter(|_| after.len() < 2).filter(|next| next.starts_with("as "));
        if let Some(role) = (cell + 1 < self.cells.len()).then(next).flatten() {
            return (LabelKind::Pair, role.split([',', ';']).next().unwrap_or(role));
        }
        // As in `Elm Inc., a Delaware corporation (the "Tenant")`.
        let described =
            [", a ", ", an "].iter().any(|link| after.starts_with(link)).then(|| after.find(" ("));
        let described = described.flatten().filter(|&at| !after[..at].contains(" and ")).unwrap_or(0);
        let role =
            [", as ", " (the ", " (“", " (\""].iter().find_map(|link| after[described..].strip_prefix(link));
        let after = role.unwrap_or(after);
        let plain = after.bytes().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b' ').count();
        let stop =
            after[plain..].find(|c: char| c.is_numeric() || matches!(c, ',' | ';' | '.' | ':' | '(' | ')'));
        let words = &after[..stop.map_or(after.len(), |stop| plain + stop)];
        // They are the label of the next value.
        if after[words.len()..].starts_with(':') {
            return (LabelKind::After, "");
        }
        let (kind, count) = if role.is_some() { (LabelKind::Pair, 4) } else { (LabelKind::After, 2) };
        let end =
            (1..words.len()).filter(|&at| words.as_bytes()[at] == b' ').nth(count - 1).unwrap_or(words.len());
        (kind, words[..end].trim_matches(['"', '“', '”']))
    }

    /// The words to the left, past any figures. In a table with headers, also those at the start of the row.
    fn in_row(&self, cell: usize, add: &mut impl FnMut(LabelKind, &'a str) -> bool) -> bool {
        const MOST_CELLS: usize = 64;
        let line = self.cells[cell].line;
        let cells = &self.lines[line].cells;
        let left = &cells[..cells.iter().position(|&other| other == cell).unwrap_or(0)];
        // A currency's code and a mark for a note are no words.
        let is_label = |cell: usize| {
            let words = self.words(cell);
            let is_code = words.len() <= 3
                && left.first() != Some(&cell)
                && left.last() == Some(&cell)
                && !self.cells[cell].has_colon
                && !words.contains(char::is_lowercase)
                && self.lines[line].cells.len() == 3;
            !is_figure(words) && !is_code && words.contains(|c: char| c.is_alphabetic() || c == '#')
        };
        let nearest = left.iter().rev().take(MOST_CELLS).copied().find(|&cell| is_label(cell));
        let is_pair = nearest.is_some_and(|nearest| self.cells[nearest].has_colon);
        // In `Fax: 123⇥Birch Ltd` the first cell is a pair of its own.
        let is_taken = |cell: usize| !self.cells[cell].has_colon && self.words(cell).contains(": ");
        let has_headers = self.headers(cell).next().is_some();
        let first = left
            .first()
            .copied()
            .filter(|&first| has_headers && !is_pair && Some(first) != nearest && is_label(first));
        let spanning = self
            .cells_spanning(line)
            .filter(|&tall| self.cells[tall].extent[1] <= self.cells[cell].extent[0]);
        let kind = if is_pair { LabelKind::Pair } else { LabelKind::Row };
        let labels = nearest.into_iter().chain(first).chain(spanning).filter(|&cell| !is_taken(cell));
        labels.filter(|&label| add(kind, self.words(label))).count() > 0
    }

    /// The short lines above a cell, as far as they are of one block.
    fn above(&self, cell: usize, mut has_label: bool, add: &mut impl FnMut(LabelKind, &'a str) -> bool) {
        let (mut line, extent) = (self.cells[cell].line, self.cells[cell].extent);
        has_label |= is_sentence(self.words(cell));
        for _ in 0..TALLEST_BLOCK {
            let Some(above) = self.line_above(line, extent) else { return };
            let (own, other) = (&self.lines[line], &self.lines[above]);
            let is_over =
                |&&upper: &&usize| own.ruler != other.ruler || overlap(self.cells[upper].extent, extent) > 0;
            let Some(&upper) = other.cells.iter().find(is_over) else { return };
            let (words, has_colon) = (self.words(upper), self.cells[upper].has_colon);
            let is_far = match own.ruler {
                Ruler::Points { .. } => {
                    own.height[0] - other.height[1] > 2 * (other.height[1] - other.height[0])
                }
                _ => {
                    own.follows_gap && !has_colon && !matches!(other.role, Role::Heading(_))
                        || above + 1 < line && own.ruler == Ruler::Characters
                }
            };
            // In a table without headers, a row is no label of the next.
            let is_row = || {
                let mut figures = other.cells.iter().filter(|&&cell| is_figure(self.words(cell)));
                own.table.is_some()
                    && own.table == other.table
                    && own.cells.len() == other.cells.len()
                    && figures.nth(1).is_some()
            };
            if is_far || is_sentence(words) || words.starts_with("as ") || is_row() {
                return;
            }
            let has_value = other.cells.last() != Some(&upper)
                && (has_colon || other.cells.len() == 2)
                && !other.cells.iter().all(|&cell| self.cells[cell].has_colon)
                || words.trim_end_matches(':').contains(':')
                || words.rsplit_once(' ').is_some_and(|(_, last)| last.len() > 4 && is_figure(last));
            if !has_value && !is_figure(words) {
                add(if has_label { LabelKind::Block } else { LabelKind::Pair }, words);
                if has_colon {
                    return;
                }
            }
            (line, has_label) = (above, true);
        }
    }
}

/// What follows the last full stop, semicolon, comma or figure. A share, as in `Tax 19% `, belongs to its label.
fn last_clause(text: &str) -> &str {
    // Words of plain letters end no clause.
    let plain =
        text.bytes().rev().take_while(|byte| byte.is_ascii_alphabetic() || matches!(byte, b' ' | b'\n'));
    let plain = &text.as_bytes()[text.len() - plain.count()..];
    let mut length = plain.iter().position(u8::is_ascii_whitespace).map_or(0, |gap| plain.len() - gap - 1);
    let mut words = text[..text.len() - length].split_inclusive(char::is_whitespace).rev().peekable();
    while let Some(word) = words.next() {
        let bare = word.trim_end();
        let is_spaced = bare.len() < word.len();
        let rest = &text[text.len() - length..];
        let is_abbreviation = bare.len() <= 6
            && (bare.starts_with(char::is_uppercase) || !rest.starts_with(char::is_uppercase))
            || text.len() < 32;
        // In `Invoice 47110 of`, the date is still the invoice's.
        let is_code = || {
            bare.len() > 4
                && !bare.contains([',', '.'])
                && (1..=6).contains(&rest.len())
                && rest.starts_with(char::is_lowercase)
        };
        let is_year = || bare.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
        let is_value = bare.contains(char::is_numeric)
            && !is_year()
            && !is_code()
            && is_figure(bare)
            && !bare.contains('%')
            && words.peek().is_some()
            && !rest.starts_with('%');
        if is_spaced
            && (bare.ends_with([',', ';', '?', '!']) || bare.ends_with('.') && !is_abbreviation || is_value)
        {
            break;
        }
        length += word.len();
    }
    let (earlier, clause) = text.split_at(text.len() - length);
    // In `14 men and 23 women`, the men are the fourteen.
    let shared = earlier.trim_end().ends_with(char::is_numeric).then(|| clause.split_once(" and ")).flatten();
    let clause = shared.map_or(clause, |(_, own)| own);
    if clause.is_ascii() {
        clause
    } else {
        clause.rsplit(['。', '，', '；', '、']).next().unwrap_or(clause)
    }
}
