//! What holds for every source and quote.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;

/// Pieces of text that each trouble one of the rewritings or readers. Bars separate them.
const TROUBLE: &str = " | | |\n|\r\n|\t|\u{a0}|-|-\n|–|—|−|.|...|…|[|]|(|)|,|/|:|'|’|\"|*|**|_|&|&amp;|&#45;|;|<b>|\
    <sup>|\\|+|$|%|0|1|25|000|2024|½|³|٣|５|e|a|n|t|mg|MW|non|free|to|minus|one|half|and|point|thirty|million|March|ß|İ|\
    ς|ﬁ|\u{301}|\u{ad}|\u{200b}|\u{1161}|한|三|十|万|年|月|ｶ|ﾞ|ال|و|ﷺ|👍";

pub fn text(most: usize) -> impl Strategy<Value = String> {
    let trouble = select(TROUBLE.split('|').collect::<Vec<_>>()).prop_map(str::to_owned);
    let piece = prop_oneof![12 => trouble, 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

/// Rows of amounts, with all that may stand around one.
fn figures() -> impl Strategy<Value = String> {
    let pieces = " | | |\t|  |\n|1|2|450|1,200|12.50|1.200|03/04/55|/|-|–|(|)|$|€|Rs.|TEUR|Cr.|K|m|mg|kg|%|<|HER2|five|million|non";
    prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 1..10)
        .prop_map(|pieces| pieces.concat())
}

/// What a model may do to the spacing, the dashes and the case of a quote.
const RESPELLINGS: [(&str, &str); 12] = [
    ("", " "),
    (" ", ""),
    ("\t", " "),
    ("  ", " "),
    ("\n", " "),
    (" ", "\u{a0}"),
    ("-", "–"),
    ("–", "-"),
    ("-", " - "),
    ("/", " / "),
    ("m", "M"),
    ("K", "k"),
];

/// Up to twelve characters of `text`.
fn slice(text: &str, (start, length): (Index, Index)) -> String {
    text.chars().skip(start.index(text.chars().count() + 1)).take(1 + length.index(12)).collect()
}

fn measure(source: &str, text: &str) -> QuoteMatch {
    match_quotes(source, &[Quote { text, near: None }])[0]
}

fn assert_slices(source: &str, span: Span) {
    let by_code_points: String = source.chars().take(span.end as usize).skip(span.start as usize).collect();
    assert!(span.start < span.end);
    assert_eq!(by_code_points, source[span.bytes()]);
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..Default::default() })]

    #[test]
    fn spans_slice_the_original_text(source in text(40), cuts: [(Index, Index); 2], other in text(5)) {
        let [first, second] = cuts.map(|cut| slice(&source, cut));
        for quote in [first.to_uppercase(), format!("{first} ... {second}"), first, other] {
            let found = measure(&source, &quote);
            prop_assert_eq!(found.span.is_some(), found.level <= QuoteLevel::Fragment);
            prop_assert_eq!(found.span.is_some(), found.count > 0);
            if let Some(span) = found.span {
                assert_slices(&source, span);
                prop_assert!(found.level != QuoteLevel::Exact || source[span.bytes()] == *quote.trim());
                let around = sentence(&source, span);
                prop_assert!(source[around].contains(&source[span.bytes()]));
                for gap in left_out(&source, &match_pieces(&source, &[Quote { text: &quote, near: None }])[0].1) {
                    prop_assert!(source[span.bytes()].contains(&source[gap]));
                }
            }
            nearest_passage(&source, &quote).inspect(|miss| assert_slices(&source, miss.span));
        }
    }

    #[test]
    fn a_near_miss_accounts_for_every_word_of_its_quote(
        source in prop::collection::vec("[a-f]|\\.|,", 1..80),
        parts in prop::collection::vec((any::<Index>(), 1..12usize, "[x-z]?"), 1..4),
    ) {
        let part = |(start, length, own): &(Index, usize, String)| {
            source.iter().skip(start.index(source.len())).take(*length).chain([own]).cloned().collect::<Vec<_>>().join(" ")
        };
        let (quote, source) = (parts.iter().map(part).collect::<Vec<_>>().join(" "), source.join(" "));
        if let Some(NearMiss { counts, quoted, pieces, span, .. }) = nearest_passage(&source, &quote) {
            prop_assert_eq!(counts.shared + counts.changed + counts.invented, counts.words);
            let shown: String = quoted.iter().map(|(_, words)| words.as_str()).collect();
            prop_assert!(shown.split(' ').eq(quote.split_whitespace()), "{}", shown);
            prop_assert!(pieces.iter().all(|piece| span.start <= piece.start && piece.end <= span.end));
        }
    }

    #[test]
    fn a_slice_between_ordinary_words_is_exact(before in text(9), quote in text(9), after in text(9)) {
        let quote = format!("some {quote} words");
        prop_assert_eq!(measure(&format!("{before} with {quote} in {after}"), &quote).level, QuoteLevel::Exact);
    }

    #[test]
    fn a_text_holds_itself(text in text(12)) {
        let expected = if is_empty_quote(&text) { ValueLevel::Absent } else { ValueLevel::Exact };
        prop_assert_eq!(match_value(&text, &text), expected);
    }

    #[test]
    fn a_value_is_found_as_a_quote_is(quote in text(20), cut: (Index, Index), other in text(4)) {
        for value in [slice(&quote, cut), other].iter().filter(|value| value.contains(char::is_alphanumeric)) {
            let as_text = !matches!(match_value(value, &quote), ValueLevel::Equivalent | ValueLevel::Absent);
            // As typed: only a quote is then tried again without the marks that a model adds.
            let as_typed = occurrences::Haystack::new(&quote).best(&[value.trim()])[0].level;
            prop_assert_eq!(as_text, as_typed <= QuoteLevel::Recased);
        }
    }

    #[test]
    fn a_match_never_changes_a_digit(source in text(30), cut: (Index, Index), dropped in "[ ,.*_-]") {
        let quote = slice(&source, cut).replace(&dropped, "");
        let found = measure(&source, &quote);
        if let Some(span) = found.span.filter(|_| found.level <= QuoteLevel::Recased) {
            let numbers = |text: &str| -> Vec<String> {
                let plain = glyphs::rewrite(text).0;
                plain.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty()).map(From::from).collect()
            };
            prop_assert_eq!(numbers(&source[span.bytes()]), numbers(&quote));
        }
    }

    #[test]
    fn no_respelling_of_a_quote_makes_a_value_appear(
        source in prop_oneof![text(16), figures()],
        cuts: [(Index, Index); 2],
        changes in prop::collection::vec((any::<Index>(), select(&RESPELLINGS[..])), 1..4),
    ) {
        let mut quote = source.clone();
        for (at, (old, new)) in changes {
            let at = quote.floor_char_boundary(at.index(quote.len() + 1));
            quote = format!("{}{}", &quote[..at], quote[at..].replacen(old, new, 1));
        }
        let found = measure(&source, &quote);
        if let Some(span) = found.span.filter(|_| found.level <= QuoteLevel::Recased) {
            let values = cuts.map(|cut| slice(&quote, cut));
            for value in values.iter().flat_map(|value| [value.clone(), meaning(value)]) {
                let is_accepted = |quote| find_quoted_value(&value, quote, &source, &[span.bytes()]).is_plain();
                prop_assert_eq!(is_accepted(&quote), is_accepted(&source[span.bytes()]));
            }
        }
    }

    #[test]
    fn a_cell_supports_its_own_figure_and_no_other(
        cells in prop::collection::vec(1..1000u32, 2..5),
        gap in select(&["\t", "  ", " \t ", "\u{a0}\u{a0}"][..]),
    ) {
        let cells: Vec<String> = cells.iter().map(u32::to_string).collect();
        let (source, quote) = (format!("Tax{gap}{}", cells.join(gap)), format!("Tax {}", cells.join(" ")));
        let found = measure(&source, &quote);
        let is_accepted = |value: &str| find_quoted_value(value, &quote, &source, &[found.span.unwrap().bytes()]).is_plain();
        prop_assert!(cells.iter().all(|cell| is_accepted(cell)));
        for joined in cells.windows(2).flat_map(|pair| [pair.concat(), pair.join(",")]) {
            prop_assert_eq!(is_accepted(&joined), cells.contains(&joined));
        }
    }

    #[test]
    fn a_value_has_its_place_inside_its_passage(source in prop_oneof![text(16), figures()], cut: (Index, Index)) {
        let value = slice(&source, cut);
        for value in [meaning(&value), format!("-{}", meaning(&value)), value] {
            let found = find_value(&value, &source, 0..source.len());
            prop_assert!(found.place().is_none_or(|place| source.get(place).is_some()));
            prop_assert!(found.level == ValueLevel::Absent || found.place().is_some());
        }
        has_accounting_style(&source);
    }

    #[test]
    fn no_part_of_a_number_is_its_value(number in 1000u64..1 << 40, cut: (Index, Index)) {
        let digits = number.to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let quote = format!("a fee of ${} a year", groups.join(","));
        let part = slice(&digits, cut);
        let expected = if part == digits { ValueLevel::Equivalent } else { ValueLevel::Absent };
        prop_assert_eq!(match_value(&part, &quote), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, failure_persistence: None, ..Default::default() })]

    #[test]
    fn many_quotes_are_measured_as_each_is_alone(
        source in text(200),
        cuts in prop::collection::vec(any::<(Index, Index)>(), 200),
    ) {
        let slices = cuts.into_iter().map(|cut| slice(&source, cut));
        let texts: Vec<String> = slices.flat_map(|text| [text.to_uppercase(), format!("{text}…1"), text]).collect();
        let quotes: Vec<Quote> = texts.iter().map(|text| Quote { text, near: None }).collect();
        let alone: Vec<QuoteMatch> = texts.iter().map(|text| measure(&source, text)).collect();
        prop_assert_eq!(match_quotes(&source, &quotes), alone);
    }

    #[test]
    fn repetition_changes_no_word_limit(unit in text(4), odd in text(3), cut: (Index, Index)) {
        let half = format!("{unit} 1").repeat(4000 / (unit.len() + 2));
        let source = format!("{half}{odd}{half}");
        let quote = slice(&source, cut);
        let mut memo = boundaries::Memo::default();
        for (at, _) in source.match_indices(&quote).filter(|_| !quote.is_empty()) {
            let place = at..at + quote.len();
            prop_assert_eq!(memo.is_whole(&source, place.clone()), boundaries::Memo::default().is_whole(&source, place));
        }
    }
}
