//! The names of fields: their own, those that they are told, and those of the common fields that they are.

use hashbrown::{HashMap, HashSet};
use strum::EnumString;

use crate::words::{Lexicon, MEDIUM, Outline, WEAK, Words, each_spelling};

/// The rows of the tables of `std.fields`.
#[derive(Default)]
pub struct Tables<'a> {
    /// A kind, and words of that kind.
    pub word_kind: Vec<Vec<&'a str>>,
    /// Words, and others that each mean the same.
    pub same_word: Vec<Vec<&'a str>>,
    /// A field, its kind, and its names with commas between them.
    pub common_field: Vec<Vec<&'a str>>,
    /// A property, and one of its names.
    pub label: Vec<Vec<&'a str>>,
    /// A property, and what it means.
    pub description: Vec<Vec<&'a str>>,
}

/// Common fields of one kind are one another's rivals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Amount,
    Date,
    Party,
    Code,
    /// A field of a list's elements.
    Column,
}

pub struct Common {
    pub field: Box<str>,
    pub kind: Kind,
    pub names: Vec<Words>,
    /// By name. Each label is held against all of them, so they stand close together.
    pub outlines: Vec<Outline>,
}

/// All that is known of names before any record is seen.
#[derive(Default)]
pub struct Vocabulary {
    pub(crate) lexicon: Lexicon,
    pub(crate) common: Vec<Common>,
    /// The fields that `label` names.
    pub(crate) listed: Vec<Field>,
    /// The words that `word_kind` calls "total".
    pub(crate) totals: Words,
    legal_forms: HashSet<String>,
    /// By spelling: whether it says yes.
    answers: HashMap<String, bool>,
    /// By property, or `*`.
    told: HashMap<String, Vec<(Told, String)>>,
}

/// What a text is to its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Told {
    /// A name.
    Name,
    /// A sentence about it.
    Description,
}

/// A field, ready to be compared with labels.
#[derive(Debug, Default)]
pub struct Field {
    pub(crate) property: Box<str>,
    /// What the properties of its list start with. Outside any list it is `None`.
    pub(crate) list: Option<Box<str>>,
    pub(crate) names: Vec<Words>,
    pub(crate) description: Words,
    /// The names of the objects around it, inside its element.
    pub(crate) context: Words,
    pub(crate) common: Option<usize>,
    /// The power of ten that its name or its description says its values are counted in.
    pub(crate) scale: Option<i8>,
    /// Its name says that it may be a percentage.
    pub(crate) is_rate: bool,
}

impl Vocabulary {
    /// Prepares the tables.
    pub fn new(tables: &Tables) -> Self {
        let mut all = Self::default();
        for row in &tables.word_kind {
            match row[0] {
                "filler" => all.lexicon.weigh(row[1], None, false),
                kind @ ("weak" | "optional") => all.lexicon.weigh(row[1], Some(WEAK), kind == "optional"),
                "total" => all.lexicon.weigh(row[1], Some(MEDIUM), false),
                "legal_form" => all.legal_forms.extend(row[1].split_whitespace().map(bare)),
                answer => {
                    all.answers.extend(row[1].split_whitespace().map(|word| (bare(word), answer == "yes")))
                }
            }
        }
        // Phrases go last, since they are made of the words.
        let (phrases, words): (Vec<_>, Vec<_>) =
            tables.same_word.iter().partition(|row| row[0].contains(' '));
        words.iter().for_each(|row| all.lexicon.keep(row[0]));
        words.into_iter().chain(phrases).for_each(|row| all.lexicon.equate(row[0], row[1]));
        all.totals = tables
            .word_kind
            .iter()
            .filter(|row| row[0] == "total")
            .flat_map(|row| all.lexicon.words(row[1]).all)
            .collect();
        for row in &tables.common_field {
            let Ok(kind) = row[1].parse() else { continue };
            if all.common.last().is_none_or(|last| (&*last.field, last.kind) != (row[0], kind)) {
                all.common.push(Common {
                    field: row[0].into(),
                    kind,
                    names: Vec::new(),
                    outlines: Vec::new(),
                });
            }
            let names =
                row[2].split(',').map(|name| all.lexicon.words(name)).filter(|name| !name.all.is_empty());
            let last = all.common.len() - 1;
            let Common { names: known, outlines, .. } = &mut all.common[last];
            known.extend(names.inspect(|name| outlines.push(name.outline())));
        }
        for (told, rows) in [(Told::Name, &tables.label), (Told::Description, &tables.description)] {
            rows.iter()
                .for_each(|row| all.told.entry_ref(row[0]).or_default().push((told, row[1].to_owned())));
        }
        let mut listed =
            Vec::from_iter(tables.label.iter().map(|row| row[0]).filter(|&property| property != "*"));
        listed.dedup();
        all.listed = listed
            .into_iter()
            .map(|property| all.field(&Vec::from_iter(property.split('.')), None, &[]))
            .collect();
        all
    }

    /// The field at these names of a record. The first `to_list` lead to its element, if it is in a list.
    pub fn field(&self, names: &[&str], to_list: Option<usize>, told: &[(Told, &str)]) -> Field {
        let property = names.join(".");
        let (own, around) = names.split_last().map_or(("", &[][..]), |(own, around)| (own, around));
        let scale = |word: &str| {
            [(3, "k thousand thousands"), (6, "m mm mn mio million millions"), (9, "bn billion billions")]
                .iter()
                .find(|it| it.1.split(' ').any(|it| it == word))
                .map(|it| it.0)
        };
        let (mut spellings, mut scales) = (Vec::new(), Vec::new());
        each_spelling(own, |word| spellings.push(word.to_owned()));
        scales.extend(spellings.iter().skip(1).filter_map(|word| scale(word)));
        spellings.retain(|word| scales.is_empty() || scale(word).is_none());
        let mut field = Field {
            list: to_list.map(|length| names[..length].join(".").into()),
            names: vec![self.lexicon.words(&spellings.join(" "))],
            context: self.lexicon.words(&around.get(to_list.unwrap_or(0)..).unwrap_or_default().join(" ")),
            ..Field::default()
        };
        let listed = [&*property, "*"].into_iter().filter_map(|property| self.told.get(property)).flatten();
        for (told, text) in listed.map(|(told, text)| (*told, text.as_str())).chain(told.iter().copied()) {
            scales.extend(evidence::stated_scales(text));
            match told {
                Told::Name => field.names.push(self.lexicon.words(text)),
                Told::Description => {
                    self.lexicon
                        .words(text)
                        .all
                        .into_iter()
                        .rev()
                        .for_each(|word| field.description.push(word));
                    field.names.extend(quoted(text).map(|name| self.lexicon.words(name)));
                }
            }
        }
        // `seller.name` is the seller's name.
        let nearest = around.last().filter(|_| !field.context.all.is_empty());
        let with_context =
            nearest.map(|around| self.lexicon.words(&format!("{around} {}", spellings.join(" "))));
        let is_vague = field.names[0].all.iter().all(|word| word.weight == WEAK);
        let common = |name: &Words| self.common_named(name, to_list.is_some());
        field.common = with_context
            .as_ref()
            .and_then(common)
            .or_else(|| common(&field.names[0]).filter(|_| !is_vague || nearest.is_none()));
        field.names.extend(with_context);
        field.names.retain(|name| !name.all.is_empty());
        let is_rate = self
            .lexicon
            .words("%")
            .is_within(&field.names.iter().flat_map(|name| name.all.clone()).collect());
        Field { property: property.into(), is_rate, scale: scales.first().copied(), ..field }
    }

    /// The common field that has a name with just these telling words.
    fn common_named(&self, own: &Words, is_in_list: bool) -> Option<usize> {
        let is_same = |name: &&Words| {
            name.may_meet(own)
                && name.telling().all(|word| own.has(word))
                && own.telling().all(|word| name.has(word))
        };
        let fit = |(at, common): (usize, &Common)| {
            let (rank, name) = common
                .names
                .iter()
                .enumerate()
                .filter(|(_, name)| is_same(name))
                .max_by_key(|&(rank, name)| (name.fit(own), usize::MAX - rank))?;
            let is_called_so = self.lexicon.words(&common.field) == *own;
            Some((name.fit(own), is_called_so, usize::MAX - rank, at)).filter(|fit| fit.0 > 0)
        };
        self.common
            .iter()
            .enumerate()
            .filter(|(_, common)| (common.kind == Kind::Column) == is_in_list)
            .filter_map(fit)
            .max()
            .map(|(.., at)| at)
    }

    pub(crate) fn kind(&self, field: &Field) -> Option<Kind> {
        field.common.map(|common| self.common[common].kind)
    }

    /// The name of the common field that this is.
    pub fn common_name(&self, field: &Field) -> Option<&str> {
        field.common.map(|common| &*self.common[common].field)
    }

    pub(crate) fn is_legal_form(&self, word: &str) -> bool {
        word.len() < 16 && word.contains(char::is_uppercase) && self.legal_forms.contains(&bare(word))
    }

    /// Whether a word says yes or no, if it says either.
    pub(crate) fn answer(&self, word: &str) -> Option<bool> {
        self.answers.get(&bare(word.get(..word.len().min(16))?)).copied()
    }

    /// Whether a label begins or ends as that of a total does.
    pub(crate) fn is_total(&self, label: &Words) -> bool {
        let telling = || label.all.iter().filter(|word| word.weight > WEAK && !word.is_optional);
        telling()
            .next()
            .into_iter()
            .chain(telling().next_back().filter(|_| telling().count() <= 3))
            .any(|&word| self.totals.has(word))
    }
}

fn bare(word: &str) -> String {
    word.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The labels that a description cites, as in "From the line 'Betrag'".
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let is_denied = |at: usize| {
        ["not ", "e.g", "such as", "example", "like ", "exclud", "unlike"]
            .iter()
            .any(|word| text[..at].to_lowercase().contains(word))
    };
    let starts = text.match_indices(['\'', '"', '“', '‘', '„', '「']).filter(move |&(at, _)| {
        !text[..at].ends_with(|c: char| c.is_alphanumeric() || ".:)".contains(c)) && !is_denied(at)
    });
    starts.take(8).filter_map(|(at, mark)| {
        text[at + mark.len()..].split_once(['\'', '"', '”', '’', '“', '」']).map(|(name, _)| name)
    })
}
