//! Tells which field the labels of a place name. The nearest label that names any field decides, and the closest name
//! wins it.

use std::ops::Range;

use documents::{Label, LabelKind, Structure};
use evidence::Shape;

use crate::record::Record;
use crate::slots::LONGEST_ENTRY;
use crate::standing::{FieldLabel, Names};
use crate::vocabulary::{Common, Field, Kind, Vocabulary};
use crate::words::{Outline, WEAK, Word, Words};

/// A name of a common field is a little further off than a field's own.
const COMMON: u8 = 95;
/// Two fields may both be named by a label that fits as closely as this.
const SHARED: u8 = 90;
const CLOSE: u8 = 75;
const DESCRIBED: u8 = 50;
const LOOSEST: u8 = 25;
/// A heading must be little more than the name.
const HEADING: u8 = 80;
const PROSE: u8 = 40;
/// The label of what stands in the head or the foot of the first page.
const LETTERHEAD: &str = "letterhead";
/// A record with more fields is a table in disguise, whose keys are values.
const MOST_RIVALS: usize = 400;

/// A place with the words of its labels.
pub struct Labelled<'a> {
    pub bytes: Range<usize>,
    pub cell: usize,
    pub labels: Vec<(Label<'a>, Words)>,
    /// Of all those words.
    outline: Outline,
}

/// What the labels of a place say of one field.
#[derive(Clone, Copy)]
pub struct Naming<'a> {
    pub names: Names,
    pub label: Option<Label<'a>>,
    pub field: &'a str,
    pub closeness: u8,
    /// The label has only a part of the field's name.
    pub is_loose: bool,
}

/// A field in its record.
#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub structure: &'a Structure<'a>,
    pub vocabulary: &'a Vocabulary,
    pub record: &'a Record<'a>,
    pub field: &'a Field,
    pub shape: Shape,
    /// The place is in an element's own row, whose first cells are values and no labels.
    pub is_in_row: bool,
}

impl<'a> Labelled<'a> {
    pub fn of(structure: &Structure<'a>, vocabulary: &Vocabulary, bytes: Range<usize>) -> Self {
        Self::with(&structure.labels(bytes.clone()), structure, vocabulary, bytes)
    }

    /// `written` are the labels of the place.
    pub fn with(
        written: &[Label<'a>],
        structure: &Structure<'a>,
        vocabulary: &Vocabulary,
        bytes: Range<usize>,
    ) -> Self {
        let cell = structure.cell_at(bytes.start).unwrap_or(0);
        let mut labels = Vec::with_capacity(written.len());
        for &label in written {
            labels.push((label, vocabulary.lexicon.words(label.words)));
            // "Buyer/Recipient" is two labels.
            if label.words.len() < 48 && label.words.bytes().any(|byte| byte == b'/') {
                let parts =
                    label.words.split('/').filter(|part| part.len() > 3 && !part.contains(char::is_numeric));
                labels.extend(parts.map(|part| (label, vocabulary.lexicon.words(part))));
            }
        }
        let line = structure.cells().get(cell).map(|cell| &structure.lines()[cell.line]);
        if line.is_some_and(|line| line.role == documents::Role::Furniture && line.page == 1) {
            labels.push((
                Label { kind: LabelKind::Block, words: LETTERHEAD },
                vocabulary.lexicon.words(LETTERHEAD),
            ));
        }
        // A header may be broken over several lines.
        let own =
            || structure.headers(cell).take_while(|&header| structure.cells()[header].columns.len() == 1);
        if own().nth(1).is_some() {
            let whole = Words::from_iter(
                own().flat_map(|header| vocabulary.lexicon.words(structure.words(header)).all),
            );
            let is_part = |label: &Label| {
                label.kind == LabelKind::Column
                    && own().any(|header| structure.words(header).contains(label.words))
            };
            labels
                .iter_mut()
                .filter(|(label, _)| is_part(label))
                .for_each(|(_, words)| *words = whole.clone());
        }
        Self { cell, bytes, outline: Outline::of(labels.iter().map(|(_, words)| words)), labels }
    }

    /// The "to" after a date is that of the next one.
    fn has_word(&self, kinds: &[LabelKind], word: Word) -> bool {
        self.labels.iter().any(|(label, words)| {
            kinds.contains(&label.kind)
                && words.has(word)
                && (label.kind != LabelKind::After || word.weight > WEAK)
        })
    }

    /// How closely the label at `at` fits a name. The other labels may have the words that it lacks. A common field's
    /// short names are all listed, so each must be there whole: "Invoice" is no "invoice total".
    #[inline]
    fn fit(&self, at: usize, name: &Words, is_own: bool) -> u8 {
        let may_fit = name.may_meet(&self.labels[at].1) && (is_own || self.outline.may_have(name.outline()));
        if may_fit { self.measure_fit(at, name, is_own) } else { 0 }
    }

    fn measure_fit(&self, at: usize, name: &Words, is_own: bool) -> u8 {
        let (label, words) = &self.labels[at];
        let fit_of = |words: &Words| if is_own || name.is_within(words) { name.fit(words) } else { 0 };
        let completed = |kinds: &[LabelKind]| {
            let is_beside = |word: &Word| !words.has(*word) && self.has_word(kinds, *word);
            let found = || name.all.iter().copied().filter(is_beside);
            let is_whole = name.telling().all(|word| words.has(word) || is_beside(&word))
                && name.all.iter().any(|&word| words.has(word))
                && found().next().is_some();
            is_whole.then(|| Words::from_iter(found().chain(words.all.iter().copied())))
        };
        let fit = match label.kind {
            LabelKind::Before => {
                let whole = completed(&[LabelKind::After]);
                let clause = whole.as_ref().unwrap_or(words);
                return if is_own || name.is_within(clause) { in_prose(name, clause) } else { 0 };
            }
            LabelKind::After => {
                return if name.telling().all(|word| words.has(word))
                    && name.has(words.all[0])
                    && fit_of(words) > 0
                {
                    PROSE + 3
                } else {
                    0
                };
            }
            LabelKind::Block | LabelKind::Heading => {
                return Some(fit_of(words)).filter(|&fit| fit >= HEADING).map_or(0, |fit| fit - 30);
            }
            _ => fit_of(words),
        };
        let across = completed(&[LabelKind::Column, LabelKind::Row, LabelKind::After])
            .map_or(0, |whole| fit_of(&whole));
        let under = completed(&[LabelKind::Block, LabelKind::Heading])
            .filter(|_| is_own)
            .map_or(0, |whole| name.fit(&whole));
        let fit = fit.max(if across > 0 { across + 5 } else { 0 }).max(under.saturating_sub(10));
        if fit < LOOSEST { 0 } else { fit }
    }

    fn fit_to_common(&self, at: usize, common: &Common) -> u8 {
        let names =
            common.outlines.iter().zip(&common.names).filter(|(name, _)| self.outline.may_have(**name));
        let fit = names.map(|(_, name)| self.fit(at, name, false)).max().unwrap_or(0);
        (u16::from(fit) * u16::from(COMMON) / 100) as u8
    }

    pub fn fit_to_field(&self, at: usize, field: &Field, vocabulary: &Vocabulary) -> u8 {
        let (label, words) = &self.labels[at];
        let own = field
            .names
            .iter()
            .enumerate()
            .map(|(number, name)| {
                self.fit(at, name, number > 0 && *name != field.names[0] || field.common.is_none())
            })
            .max()
            .unwrap_or(0);
        let common = field.common.map_or(0, |common| self.fit_to_common(at, &vocabulary.common[common]));
        let is_described = matches!(label.kind, LabelKind::Pair | LabelKind::Row | LabelKind::Column)
            && words.all.iter().any(|word| word.weight > WEAK && !word.is_optional)
            && words.telling().all(|word| field.description.has(word));
        let fit = own.max(common).max(if is_described { DESCRIBED } else { 0 });
        // `intervention.events` stands under "Intervention".
        let is_in_context =
            || field.context.telling().any(|word| self.labels.iter().any(|(_, words)| words.has(word)));
        if fit > 0 && is_in_context() { fit + 6 } else { fit }
    }

    /// Whether a label that fits a field so closely has a name of it whole, or nearly. "Policy type" only has a word
    /// of `policy_number`.
    fn has_name(&self, at: usize, fit: u8, field: &Field, vocabulary: &Vocabulary) -> bool {
        let common = field.common.iter().flat_map(|&common| &vocabulary.common[common].names);
        fit >= CLOSE
            || fit > 0 && field.names.iter().chain(common).any(|name| name.is_within(&self.labels[at].1))
    }

    /// The common amounts that the nearest label names most closely.
    pub fn common_amounts(&self, vocabulary: &Vocabulary) -> Vec<usize> {
        let nearest = || {
            (0..self.labels.len()).filter(|&at| {
                self.labels[at].0.kind <= LabelKind::Before && !self.labels[at].1.all.is_empty()
            })
        };
        let columns = (0..self.labels.len()).filter(|&at| self.labels[at].0.kind == LabelKind::Column);
        let named = |at: usize| {
            let amounts = vocabulary
                .common
                .iter()
                .enumerate()
                .filter(|(_, common)| matches!(common.kind, Kind::Amount | Kind::Code));
            let fits =
                Vec::from_iter(amounts.map(|(number, common)| (self.fit_to_common(at, common), number)));
            let best = fits.iter().map(|fit| fit.0).max().filter(|&best| best >= PROSE)?;
            Some(fits.into_iter().filter(|fit| fit.0 == best).map(|fit| fit.1).collect())
        };
        nearest()
            .take(1)
            .chain(columns.take(1).filter(|_| nearest().next().is_none()))
            .find_map(named)
            .unwrap_or_default()
    }
}

/// Whether a place is a percentage.
pub fn is_share(text: &str, bytes: &Range<usize>) -> bool {
    text[bytes.clone()].ends_with('%') || text[bytes.end..].trim_start_matches([' ', ')']).starts_with('%')
}

/// A clause must have the name whole, and the nearer to its end the better.
fn in_prose(name: &Words, clause: &Words) -> u8 {
    let distance = clause.all.iter().rev().position(|&word| name.has(word)).unwrap_or(usize::MAX);
    let weight: u8 = name.all.iter().filter(|&&word| clause.has(word)).map(|word| word.weight).sum();
    let reach = if weight > WEAK { 6 } else { 1 };
    if name.telling().all(|word| clause.has(word)) && distance < reach {
        PROSE + weight.min(9) + 8 - 2 * distance.min(4) as u8
    } else {
        0
    }
}

impl<'a> Asker<'a> {
    pub fn label(&self, bytes: Range<usize>) -> Labelled<'a> {
        Labelled::of(self.structure, self.vocabulary, bytes)
    }

    /// Whether any label of a place fits the field at all, which is quicker to tell than whose it is.
    pub fn may_name(&self, place: &Labelled) -> bool {
        (0..place.labels.len()).any(|at| place.fit_to_field(at, self.field, self.vocabulary) > 0)
    }

    pub fn naming(&self, place: &Labelled<'a>) -> Naming<'a> {
        use LabelKind::{After, Before, Block, Column, Heading, Pair, Row};
        let tiers: &[&[LabelKind]] = match (self.is_in_row, self.shape) {
            (true, _) => &[&[Pair], &[Column], &[Before, After]],
            (false, Shape::Words) => &[&[Pair, Row], &[Column], &[Block], &[Before, After], &[Heading]],
            (false, _) => &[&[Pair, Row, Before, After], &[Column]],
        };
        let is_amount = self.vocabulary.kind(self.field) == Some(Kind::Amount) && !self.field.is_rate;
        let tiers = if is_amount && is_share(self.structure.text(), &place.bytes) { &[] } else { tiers };
        let naming = tiers.iter().find_map(|kinds| {
            let mut labels = (0..place.labels.len()).filter(|&at| kinds.contains(&place.labels[at].0.kind));
            match kinds {
                [Block | Heading] => labels.find_map(|at| self.contest(place, std::iter::once(at))),
                _ => self.contest(place, labels),
            }
        });
        let nearest = || Naming {
            names: Names::Nothing,
            label: place.labels.first().map(|label| label.0),
            field: "",
            closeness: 0,
            is_loose: false,
        };
        self.as_total(place).or(naming).unwrap_or_else(nearest)
    }

    /// Outside a list, a field that is named by a column is that column's total.
    fn as_total(&self, place: &Labelled<'a>) -> Option<Naming<'a>> {
        let (label, words) = place
            .labels
            .first()
            .filter(|(label, _)| label.kind <= LabelKind::Row && self.field.list.is_none())?;
        let is_bare_total =
            words.telling().all(|word| self.vocabulary.totals.has(word)) && !words.all.is_empty();
        let is_own_column = |at: usize| {
            let (column, words) = &place.labels[at];
            column.kind == LabelKind::Column
                && !self.vocabulary.is_total(words)
                && words.all.iter().any(|word| word.weight > WEAK)
                && self.field.names.iter().any(|name| name.fit(words) >= HEADING)
        };
        (is_bare_total && (0..place.labels.len()).any(is_own_column)).then_some(Naming {
            names: Names::Own,
            label: Some(*label),
            field: &self.field.property,
            closeness: 100,
            is_loose: false,
        })
    }

    /// `None` if none of these labels names any field.
    fn contest(&self, place: &Labelled<'a>, labels: impl Iterator<Item = usize>) -> Option<Naming<'a>> {
        let (mut own, mut rival) = ((0, 0), (0, 0, ""));
        for at in labels {
            let fit = place.fit_to_field(at, self.field, self.vocabulary);
            own = if fit > own.0 { (fit, at) } else { own };
            for (fit, name) in self.rivals(place, at) {
                rival = if fit > rival.0 { (fit, at, name) } else { rival };
            }
        }
        let is_shared_header = |at: usize| {
            let lowest = self
                .structure
                .headers(place.cell)
                .next()
                .filter(|&it| self.structure.cells()[it].columns.len() > 1);
            lowest.is_some_and(|header| self.structure.words(header).contains(place.labels[at].0.words))
        };
        let (names, closeness, at, field) = match (own, rival) {
            ((0, _), (0, ..)) => return None,
            // "Supplier Ltd" is a name, and no label.
            ((fit, _), (other, ..))
                if self.vocabulary.kind(self.field) == Some(Kind::Party)
                    && fit.max(other) < 70
                    && place.labels[own.1.max(rival.1)].0.kind <= LabelKind::Row =>
            {
                return None;
            }
            // Two headers that have run together do not tell which is whose.
            ((fit @ 1.., at), (_, other, _)) if at == other && self.is_in_row && is_shared_header(at) => {
                (Names::Own, fit, at, &*self.field.property)
            }
            ((fit, at), (other, ..)) if fit > other || fit == other && fit >= SHARED => {
                (Names::Own, fit, at, &*self.field.property)
            }
            ((fit, at), (other, ..)) if fit == other => (Names::Nothing, 0, at, ""),
            (_, (fit, at, name)) => (Names::Rival, fit, at, name),
        };
        // One of many values in a column is no more the field's than the others.
        let is_one_of_many = !self.is_in_row
            && self.field.list.is_none()
            && place.labels[at].0.kind == LabelKind::Column
            && self.has_many_rows(place);
        Some(Naming {
            names,
            label: Some(place.labels[at].0),
            field,
            closeness: if is_one_of_many || names == Names::Rival && self.is_askew(place) {
                closeness.min(60)
            } else {
                closeness
            },
            is_loose: names == Names::Own && !place.has_name(at, closeness, self.field, self.vocabulary),
        })
    }

    /// Whether one header stands over two cells of a place's row, so that the others may be off too.
    fn is_askew(&self, place: &Labelled) -> bool {
        let cells = &self.structure.lines()[self.structure.cells()[place.cell].line].cells;
        let header = |cell: usize| self.structure.headers(cell).next();
        self.is_in_row
            && cells
                .windows(2)
                .take(MOST_RIVALS)
                .any(|pair| header(pair[0]).is_some() && header(pair[0]) == header(pair[1]))
    }

    fn has_many_rows(&self, place: &Labelled) -> bool {
        let table = self.structure.lines()[self.structure.cells()[place.cell].line].table;
        let lines = table.map_or(&[][..], |table| &self.structure.tables()[table].lines);
        lines
            .iter()
            .filter(|&&line| self.structure.lines()[line].role == documents::Role::Row)
            .nth(1)
            .is_some()
    }

    /// The other fields that the label at `at` fits, each with how closely.
    fn rivals(&self, place: &Labelled, at: usize) -> impl Iterator<Item = (u8, &'a str)> {
        let (kind, label) = (self.vocabulary.kind(self.field), place.labels[at].0);
        let cell = &self.structure.cells()[place.cell].bytes;
        let before = self.structure.text().get(cell.start..place.bytes.start).unwrap_or_default();
        let after = self.structure.text().get(place.bytes.end..cell.end).unwrap_or_default();
        let after = &after[..after.floor_char_boundary(LONGEST_ENTRY)];
        let has_words =
            |text: &str| text.split(' ').any(|word| word.len() > 3 && word.contains(char::is_alphabetic));
        // A label is that of a whole value, and not of the town at its end or of the size in its middle.
        let is_its_value = match (label.kind, self.shape) {
            (LabelKind::After | LabelKind::Heading, _) | (LabelKind::Before, Shape::Words) => false,
            (LabelKind::Block, _) => kind == Some(Kind::Party),
            // A contract gives a party its role after its name.
            (LabelKind::Pair, _) if kind == Some(Kind::Party) && after.contains(label.words) => true,
            // It is the label of two things.
            (_, Shape::Words)
                if kind != Some(Kind::Party)
                    && ["/", "&", " and ", " AND "].iter().any(|it| label.words.contains(it)) =>
            {
                false
            }
            (LabelKind::Column, Shape::Words) => *cell == place.bytes,
            (LabelKind::Column, _) => !has_words(before),
            (_, Shape::Words) => !before.rsplit([':', '=']).next().is_some_and(|near| {
                has_words(near) && !near.trim().trim_end_matches('.').ends_with(label.words)
            }),
            _ => true,
        };
        let Self { vocabulary, field, shape, .. } = *self;
        let limit = if is_its_value { MOST_RIVALS } else { 0 };
        // The name under the title "Invoice" is not its number.
        let is_name = kind == Some(Kind::Party)
            && !self.structure.text()[place.bytes.clone()].contains(char::is_numeric);
        let may_be = move |other: Option<Kind>| !is_name || other != Some(Kind::Code);
        let is_rival = move |other: &Field| {
            other.property != field.property
                && may_be(vocabulary.kind(other))
                && (label.kind != LabelKind::Block || vocabulary.kind(other) == kind)
        };
        let members = self
            .record
            .members
            .iter()
            .take(limit)
            .filter(move |member| member.field.list == field.list && is_rival(member.field));
        let members = members.map(move |member| (place.fit_to_field(at, member.field, vocabulary), member));
        let members = members.filter(move |(fit, member)| {
            place.has_name(at, *fit, member.field, vocabulary)
                && member.shape().is_none_or(|other| other == shape)
        });
        let is_of_list = move |other: &&Field| {
            other.property.rsplit_once('.').map(|it| it.0) == field.property.rsplit_once('.').map(|it| it.0)
        };
        let listed =
            vocabulary.listed.iter().take(limit).filter(is_of_list).filter(move |other| is_rival(other));
        let listed = listed.map(move |other| (place.fit_to_field(at, other, vocabulary), &*other.property));
        let common = vocabulary.common.iter().enumerate().take(limit).filter(move |&(number, common)| {
            (Some(common.kind) == kind
                || matches!(kind, Some(Kind::Amount | Kind::Party)) && common.kind == Kind::Code)
                && may_be(Some(common.kind))
                && Some(number) != field.common
        });
        let common = common.map(move |(_, common)| (place.fit_to_common(at, common), &*common.field));
        members.map(|(fit, member)| (fit, &*member.field.property)).chain(listed).chain(common)
    }
}

impl Naming<'_> {
    pub fn to_label(self) -> Option<FieldLabel> {
        let Self { names, label, field, closeness, .. } = self;
        Some(FieldLabel { words: label?.words.to_owned(), names, field: field.to_owned(), closeness })
    }

    pub fn own_closeness(&self) -> u8 {
        if self.names == Names::Own { self.closeness } else { 0 }
    }
}
