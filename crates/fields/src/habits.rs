//! What a document shows of how it writes the figure at a place: its decimal mark, its order of dates, its scale.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use documents::{LabelKind, Role};
use evidence::{
    Convention, Language, Mark, Shape, ValueMatch, lone_mark, open_orders, shape, shown_mark, shown_orders,
    stated_scales, ways,
};
use hashbrown::HashMap;

use crate::record::{Leaf, Record};
use crate::survey::Survey;

/// Labels of figures that no table's scale applies to.
const UNSCALED: [&str; 8] = [
    "per share",
    "per common share",
    "per unit",
    "je aktie",
    "pro aktie",
    "par action",
    "por acción",
    "per aandeel",
];

/// What a value depends on, beyond the figure at its place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The ways in which the figure gives the value: under which decimal mark, if that matters, and times which power of ten.
    pub ways: Vec<(Option<Mark>, i8)>,
    /// The marks or the orders that the document leaves open, each with the text that ruled out the others.
    pub open: Vec<(&'static str, String)>,
    /// What the document says that the figure is counted in.
    pub scales: Vec<Scale>,
    /// The power of ten that the field, or a leaf beside it, says that the value is counted in.
    pub own_scale: Option<i8>,
}

/// A scale that a document states.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    /// Of ten.
    pub power: i8,
    /// Those that state it.
    pub words: String,
    /// They are the table's own, and make no exception that could be meant for this figure.
    pub is_sure: bool,
}

type Orders = Option<(Vec<Convention>, String)>;
type DecimalMark = Option<(Mark, String)>;

/// Each is kept by table, or under `None` for the whole document.
#[derive(Default)]
pub struct Habits {
    marks: RefCell<HashMap<Option<usize>, DecimalMark>>,
    orders: RefCell<HashMap<(Option<usize>, char), Orders>>,
    language: OnceCell<Language>,
    /// The cells that state a scale, with its powers.
    statements: OnceCell<HashMap<usize, Vec<i8>>>,
    /// Those outside tables that may speak for all that follows, in order.
    general: OnceCell<Vec<usize>>,
    /// By table: the cells that state a scale for all its columns.
    captions: RefCell<HashMap<usize, Option<usize>>>,
}

impl Survey<'_> {
    /// `None` for a value that depends on nothing. `found` is its match at `place`.
    pub fn reading(
        &self,
        record: &Record,
        leaf: &Leaf,
        place: Range<usize>,
        found: ValueMatch,
    ) -> Option<Reading> {
        let written =
            self.structure.text().get(place.clone()).filter(|written| written.contains(char::is_numeric))?;
        let cell = self.structure.cell_at(place.start)?;
        if found
            .readings()
            .any(|reading| matches!(reading, Convention::Dmy | Convention::Mdy | Convention::Ymd))
        {
            let (orders, example) = self.orders(cell, written);
            return Some(Reading {
                open: orders.into_iter().map(|order| (order.into(), example.clone())).collect(),
                ..Reading::default()
            });
        }
        // A text that copies the figure says nothing of what number that is.
        let is_copy = found.shift == 0
            && lone_mark(leaf.value) == lone_mark(written)
            && leaf.value.trim().parse::<f64>().is_err();
        // A comma and a dash stand for no cents.
        let ends = [",-", ",–"];
        let is_whole = ends.iter().any(|end| written.contains(end));
        let by_dash = ends.iter().any(|end| self.structure.text()[place.end..].starts_with(end));
        let is_open = !is_copy && !is_whole && lone_mark(written).is_some();
        let scales = Some(self.scales(cell, &place))
            .filter(|scales| !scales.is_empty() && shape(leaf.value) == Shape::Number)
            .unwrap_or_default();
        if !is_open && found.shift == 0 && scales.is_empty() {
            return None;
        }
        let ways = if is_copy || is_whole {
            vec![(None, found.shift)]
        } else {
            ways(written, found.shift).collect()
        };
        let open = match is_open
            .then(|| if by_dash { Some((Mark::Comma, String::new())) } else { self.mark(cell, place) })
        {
            None => Vec::new(),
            Some(Some((mark, example))) => vec![(mark.into(), example)],
            Some(None) => [Mark::Point, Mark::Comma].map(|mark| (mark.into(), String::new())).into(),
        };
        let own_scale = (!scales.is_empty())
            .then(|| record.field(leaf).scale.or_else(|| scale_beside(record, leaf)))
            .flatten();
        Some(Reading { ways, open, scales, own_scale })
    }

    /// Whether a place has a value under the habits that the document or a table gives it. It only tells where to look.
    pub(crate) fn is_likely(
        &self,
        record: &Record,
        leaf: &Leaf,
        place: Range<usize>,
        found: ValueMatch,
    ) -> bool {
        let Some(Reading { ways, open, scales, .. }) = self.reading(record, leaf, place, found) else {
            return found.place().is_some();
        };
        let is_open = |name: &str| open.iter().any(|(open, _)| *open == name);
        let is_scale = |power: i8| {
            if scales.is_empty() {
                power == 0
            } else {
                power == 0 || scales.iter().any(|scale| scale.power >= power)
            }
        };
        match record.date_orders {
            _ if !ways.is_empty() => ways
                .iter()
                .any(|&(mark, power)| mark.is_none_or(|mark| is_open(mark.into())) && is_scale(power)),
            [] => found.readings().any(|order| is_open(order.into())),
            orders => found.readings().any(|order| orders.contains(&order)),
        }
    }

    fn table_of(&self, cell: usize) -> Option<usize> {
        self.structure.lines()[self.structure.cells()[cell].line].table
    }

    /// Asks `shown` about the text of a table, or of the document.
    fn in_text<T>(
        &self,
        table: Option<usize>,
        shown: impl Fn(&str) -> Option<(T, Range<usize>)>,
    ) -> Option<(T, String)> {
        let own = table.map(|table| {
            Vec::from_iter(
                self.structure.tables()[table].lines.iter().map(|&line| self.structure.line_text(line)),
            )
            .join("\n")
        });
        let text = own.as_deref().unwrap_or(self.structure.text());
        shown(text).map(|(habit, example)| (habit, text[example].to_owned()))
    }

    fn shown_mark(&self, table: Option<usize>) -> Option<(Mark, String)> {
        self.habits.marks.borrow_mut().entry(table).or_insert_with(|| self.in_text(table, shown_mark)).clone()
    }

    fn mark(&self, cell: usize, place: Range<usize>) -> Option<(Mark, String)> {
        let text = self.structure.text();
        let by_language = || {
            Some((self.habits.language.get_or_init(|| Language::of(text)).mark(text, place)?, String::new()))
        };
        self.table_of(cell)
            .and_then(|table| self.shown_mark(Some(table)))
            .or_else(|| self.shown_mark(None))
            .or_else(by_language)
    }

    fn orders(&self, cell: usize, written: &str) -> (Vec<Convention>, String) {
        let own = open_orders(written);
        let separator = written
            .chars()
            .find(|c| "/.-".contains(*c))
            .filter(|_| !written.contains(char::is_alphabetic) || written.contains(':'));
        let shown = |table: Option<usize>| {
            let separator = separator?;
            let mut known = self.habits.orders.borrow_mut();
            known
                .entry((table, separator))
                .or_insert_with(|| self.in_text(table, |text| shown_orders(text, separator)))
                .clone()
        };
        // No country that writes a decimal comma has the month first.
        let by_mark = || {
            self.shown_mark(None)
                .filter(|(mark, _)| *mark == Mark::Comma)
                .map(|(_, example)| (vec![Convention::Dmy, Convention::Ymd], example))
        };
        let (mut orders, mut example) = (own, String::new());
        for (shown, by) in [self.table_of(cell).and_then(|table| shown(Some(table))), shown(None), by_mark()]
            .into_iter()
            .flatten()
        {
            let both = Vec::from_iter(orders.iter().copied().filter(|order| shown.contains(order)));
            if !both.is_empty() && both.len() < orders.len() {
                (orders, example) = (both, by);
            }
        }
        (orders, example)
    }

    fn statements(&self) -> &HashMap<usize, Vec<i8>> {
        self.habits.statements.get_or_init(|| {
            let cells =
                (0..self.structure.cells().len()).filter(|&cell| self.structure.words(cell).len() < 200);
            cells
                .map(|cell| (cell, stated_scales(self.structure.words(cell))))
                .filter(|(_, powers)| !powers.is_empty())
                .collect()
        })
    }

    pub(crate) fn is_scaled(&self, byte: usize) -> bool {
        self.structure.cell_at(byte).is_some_and(|cell| self.statement(cell).is_some())
    }

    /// The cell that states the scale of a figure, and whether it is one of the figure's table.
    fn statement(&self, cell: usize) -> Option<(usize, bool)> {
        let (structure, line) = (self.structure, &self.structure.lines()[self.structure.cells()[cell].line]);
        let table = line.table.filter(|_| {
            line.role == Role::Row && structure.words(cell).len() < 24 && !self.statements().is_empty()
        })?;
        let states = |cell: &usize| self.statements().contains_key(cell);
        let section = line
            .heading
            .filter(|&above| structure.lines()[above].role == Role::Section)
            .map(|above| structure.lines()[above].cells[0]);
        let own = line.cells[..1]
            .iter()
            .copied()
            .filter(|&first| first != cell)
            .chain(structure.headers(cell))
            .chain(section)
            .find(states);
        let of_table = || {
            *self.habits.captions.borrow_mut().entry(table).or_insert_with(|| {
                let parts =
                    [table, structure.tables()[table].first_part].map(|part| &structure.tables()[part]);
                let heads = parts.iter().flat_map(|part| {
                    part.lines.iter().take_while(|&&line| structure.lines()[line].role != Role::Row)
                });
                let lines = heads
                    .chain(parts.iter().flat_map(|part| &part.caption))
                    .chain(&parts[0].notes)
                    .map(|&line| &structure.lines()[line]);
                let is_for_all = |line: &&documents::Line| {
                    line.cells.len() == 1 || structure.cells()[line.cells[0]].columns.start == 0
                };
                lines.filter(is_for_all).map(|line| line.cells[0]).find(states)
            })
        };
        let general = || {
            let cells = self.habits.general.get_or_init(|| {
                let is_general = |&cell: &usize| {
                    structure.words(cell).starts_with('(')
                        || structure.words(cell).to_lowercase().contains("amounts")
                };
                let mut cells = Vec::from_iter(self.statements().keys().copied().filter(is_general));
                cells.sort_unstable();
                cells
            });
            cells[..cells.partition_point(|&other| other < cell)].last().copied()
        };
        own.or_else(of_table).map(|cell| (cell, true)).or_else(|| Some((general()?, false)))
    }

    fn scales(&self, cell: usize, place: &Range<usize>) -> Vec<Scale> {
        let Some((statement, is_own)) = self.statement(cell) else { return Vec::new() };
        let (figure, words) = (self.structure.words(cell), self.structure.words(statement));
        let labels = Vec::from_iter(
            self.structure
                .labels(place.clone())
                .into_iter()
                .map(|label| (label.kind, label.words.to_lowercase())),
        );
        let has_cents = figure
            .trim_end_matches([')', ' '])
            .rsplit_once(['.', ','])
            .is_some_and(|(_, cents)| cents.len() == 2);
        let is_unscaled = |(kind, label): &(LabelKind, String)| {
            let is_per_share = UNSCALED.iter().any(|words| label.contains(words))
                && !label.contains("except")
                || label.split(' ').any(|word| word == "eps");
            is_per_share && (has_cents || *kind == LabelKind::Row && !label.contains('$'))
                || *kind == LabelKind::Column && label.contains('%')
        };
        let is_year = figure.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
        if figure.contains(|c: char| c == '%' || c.is_lowercase())
            || is_year
            || labels.iter().any(is_unscaled)
        {
            return Vec::new();
        }
        let exceptions = words
            .to_lowercase()
            .split_once("except")
            .map(|(_, rest)| rest.replace("per share", ""))
            .unwrap_or_default();
        let excepted = exceptions
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| word.len() > 3 && !["data", "amounts", "values", "information"].contains(word));
        let is_named = |word: &str| {
            labels.iter().any(|(_, label)| {
                label.split(' ').any(|own| own.strip_suffix('s') == Some(word.trim_end_matches('s')))
            })
        };
        let powers = &self.statements()[&statement];
        let is_sure = is_own && powers.len() == 1 && !{ excepted }.any(is_named);
        powers.iter().map(|&power| Scale { power, words: words.to_owned(), is_sure }).collect()
    }
}

/// The scale that a leaf such as `"unit": "USD millions"` or `"scale": 1000` gives the values beside it.
fn scale_beside(record: &Record, leaf: &Leaf) -> Option<i8> {
    const MOST_MEMBERS: usize = 100;
    let mut members = record
        .members
        .iter()
        .take(MOST_MEMBERS)
        .filter(|member| member.field.list.is_none() || member.field.list == record.field(leaf).list);
    members.find_map(|member| {
        let is_factor = ["scale", "unit", "units", "multiplier"]
            .iter()
            .any(|name| member.field.property.to_lowercase().ends_with(name));
        let factor = [(3, "1000"), (6, "1000000"), (9, "1000000000")]
            .iter()
            .find(|it| is_factor && it.1 == member.value)
            .map(|it| it.0);
        factor.or_else(|| stated_scales(member.value.get(..member.value.len().min(60))?).first().copied())
    })
}
