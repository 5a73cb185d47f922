//! What this product adds to the rule language: the built-in relations and the packs.

use datalog::check::{Dialect, Program, RelationId, TextFunction};
use strum::EnumString;

use super::proposals::PREVENTS;

/// The rules that apply where none are named.
pub const STANDARD_PACK: &str = "std.grounded";

pub const DIALECT: Dialect = Dialect {
    prelude: include_str!("../../../../rules/builtins.dl"),
    reserved: &["accept", "refuse", "hold", "outcome", "quote_match", "value_match", "is_current"],
    computed: &[
        ("verdict", &["accept", "refuse", "hold"]),
        ("refusal", &["refuse"]),
        ("cue_in_scope", &["cue_phrase", "cue_spelling"]),
    ],
    packs: &[
        ("std.agreement", include_str!("../../../../rules/agreement.dl")),
        ("std.appeals", include_str!("../../../../rules/appeals.dl")),
        ("std.cautious", include_str!("../../../../rules/cautious.dl")),
        ("std.completion", include_str!("../../../../rules/completion.dl")),
        ("std.corrections", include_str!("../../../../rules/corrections.dl")),
        ("std.cues", include_str!("../../../../rules/cues.dl")),
        ("std.cues.english", include_str!("../../../../rules/cues/english.dl")),
        ("std.cues.french", include_str!("../../../../rules/cues/french.dl")),
        ("std.cues.german", include_str!("../../../../rules/cues/german.dl")),
        ("std.cues.spanish", include_str!("../../../../rules/cues/spanish.dl")),
        ("std.extract", include_str!("../../../../rules/extract.dl")),
        ("std.feedback", include_str!("../../../../rules/feedback.dl")),
        ("std.fields", include_str!("../../../../rules/fields.dl")),
        (STANDARD_PACK, include_str!("../../../../rules/grounded.dl")),
        ("std.judges", include_str!("../../../../rules/judges.dl")),
        ("std.memory", include_str!("../../../../rules/memory.dl")),
        ("std.records", include_str!("../../../../rules/records.dl")),
        ("std.scans", include_str!("../../../../rules/scans.dl")),
        ("std.sums", include_str!("../../../../rules/sums.dl")),
        ("std.values", include_str!("../../../../rules/values.dl")),
        ("std.verbatim", include_str!("../../../../rules/verbatim.dl")),
        ("std.vocabulary", include_str!("../../../../rules/vocabulary.dl")),
    ],
    functions: &[
        TextFunction { name: "meaning", compute: evidence::meaning },
        TextFunction { name: "shape", compute: |text| <&str>::from(evidence::shape(text)).to_owned() },
    ],
    keywords: &["call", "fallback", "guard", "advisory", "derived"],
    clauses: &[
        ("call", "tool"),
        ("call", "expects"),
        ("question", "tool"),
        ("question", "asks"),
        ("question", "shows"),
        ("guard", PREVENTS),
    ],
};

/// The inputs and questions of `rules/builtins.dl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum BuiltIn {
    Verdict,
    Refusal,
    Source,
    SourceText,
    SourceTime,
    SourceField,
    Request,
    ListsInputs,
    Shown,
    RequestField,
    RequestArg,
    Receipt,
    ReceiptField,
    Reply,
    ReplyField,
    ReplyFault,
    BadItem,
    Claim,
    CorrectionOf,
    Leaf,
    Within,
    RowMatch,
    Searched,
    ClaimField,
    Proposal,
    Unquoted,
    HiddenQuote,
    Recognized,
    QuoteSpan,
    QuoteContext,
    RepeatedQuote,
    CueInScope,
    NearMiss,
    ValueReading,
    ValueDoubt,
    BracketedValue,
    ValueLabel,
    ValueBox,
    ValueChoice,
    FigureReading,
    SourceConvention,
    TableScale,
    NamedScale,
    FieldLabel,
    OtherValue,
    PickedBy,
    ValueShape,
    CommonAmount,
    LongerValue,
    TotalRow,
    FormAnswer,
    FailedCheck,
    WrongPage,
    LeftOut,
    Outcome,
    QuoteMatch,
    CurrentMatch,
    MissKind,
    ValueMatch,
    SpellingMatch,
    IsCurrent,
}

impl BuiltIn {
    /// For each relation of a program, the built-in that it is.
    pub fn by_relation(program: &Program) -> Vec<Option<Self>> {
        let built_in = program.relations.iter().map(|relation| (relation.is_built_in, &relation.name));
        built_in.map(|(is_built_in, name)| name.parse().ok().filter(|_| is_built_in)).collect()
    }
}

// The prelude is declared before any other file, and starts with these three.
pub const ACCEPT: RelationId = 0;
pub const REFUSE: RelationId = 1;
pub const HOLD: RelationId = 2;
pub const HEADS: [RelationId; 3] = [ACCEPT, REFUSE, HOLD];
