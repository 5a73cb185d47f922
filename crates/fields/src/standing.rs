//! What is found out.

use std::ops::Range;

use evidence::{Place, Shape};
use strum::IntoStaticStr;

/// How a value's place stands to its field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// The label that names a field most closely, or else the nearest one.
    pub label: Option<FieldLabel>,
    /// The strongest competitor.
    pub other: Option<OtherValue>,
    /// The value of another leaf that stands in the labels of this place, and not in those of its competitors.
    pub picked_by: Option<String>,
    /// For a value that was searched for outside any list. A long run of digits is a code, and so words.
    pub shape: Option<Shape>,
    /// The document has no other of that shape.
    pub is_only: bool,
    /// The numbers at the labels of common fields, for an amount that its label alone does not settle.
    pub amounts: Vec<(String, String)>,
    /// The longer name or code that the value is a part of.
    pub cut: Option<(String, Cut)>,
    /// For a leaf of a list's element.
    pub row: Option<RowMatch>,
    /// The label of its element's row, if that is a total's.
    pub total: Option<String>,
    /// For a boolean, what the document answers at its label.
    pub answer: Option<bool>,
}

/// A label of a value's place.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldLabel {
    /// As the document has them.
    pub words: String,
    /// Whose it is.
    pub names: Names,
    /// The property or the common field that it names.
    pub field: String,
    /// From 0 to 100, or a little more where the labels around it agree. Words in prose get less than 60.
    pub closeness: u8,
}

/// Which field a label names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Names {
    /// Another one.
    Rival,
    /// None, or two alike.
    Nothing,
    /// The value's own.
    Own,
}

/// Another value of the same type, which stands at a label of the field.
#[derive(Clone, Debug, PartialEq)]
pub struct OtherValue {
    /// As the document has it.
    pub value: String,
    /// The same.
    pub label: String,
    /// That of the label.
    pub closeness: u8,
    /// Where it stands.
    pub bytes: Range<usize>,
}

/// What makes a name or a code longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Cut {
    /// Such as "Ltd".
    LegalForm,
    /// A word with a capital that is no label, and no other value of the record.
    Word,
    /// More letters or digits, joined by a dash or a slash.
    Code,
    /// The rest of its cell, where most elements of its list give that field's cell whole.
    Cell,
}

/// How a leaf of a list's element stands to the element's other leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum RowMatch {
    /// In their row or passage, or in a heading over it.
    Own,
    /// Somewhere else, or in a column where the other elements do not have it.
    Apart,
    /// Only in the rows of other elements.
    Other,
}

/// What a search found for one record.
#[derive(Debug, Default)]
pub struct Found {
    /// By leaf. A boolean's place is that of its answer.
    pub leaves: Vec<Option<(Place, Standing)>>,
    /// In the order of the document.
    pub left_out: Vec<LeftOut>,
    /// In the order of the record.
    pub unfilled: Vec<Unfilled>,
}

/// A row of the document that a list lacks.
#[derive(Clone, Debug)]
pub struct LeftOut {
    /// The number of a leaf whose element is the nearest in that list.
    pub beside: usize,
    /// With a tab between its cells.
    pub text: String,
    /// Counted from 1.
    pub page: u32,
    /// Where it stands.
    pub bytes: Range<usize>,
}

/// A field that is null, though its label has a value.
#[derive(Clone, Debug)]
pub struct Unfilled {
    /// Its number among the blanks.
    pub blank: usize,
    /// The label and its value.
    pub text: String,
    /// Counted from 1.
    pub page: u32,
    /// Where it stands.
    pub bytes: Range<usize>,
}
