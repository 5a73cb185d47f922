//! What only the layout knows: furniture, rows, raised glyphs and hidden text.

use serde_json::json;

use super::files::{drawn, pdf, stream};
use super::{fixture, judge};
use crate::support::Project;

#[test]
fn a_quote_passes_over_furniture_and_the_verdict_lists_it() {
    let verdicts = judge(
        "paper.pdf",
        fixture("paper.pdf"),
        &[
            ("were left until the first week of May", "May", "accepted"),
            ("is non-refundable once the season has begun", "non-refundable", "accepted"),
            ("Pruning was paid for by the parish.", "parish", "accepted"),
            ("the parish is not obliged to pick it", "not obliged", "accepted"),
        ],
    );
    assert_eq!(verdicts[0]["match"]["passed_over"], json!(["¹Pruning was paid for by the parish."]));
    assert_eq!(verdicts[0]["match"]["quote"], "normalized");
    assert!(
        verdicts[1]["match"]["passed_over"][2]
            .as_str()
            .unwrap()
            .starts_with("Table 1. Trees and their yield")
    );
    assert_eq!(verdicts[2]["match"]["quote"], "exact");
    assert_eq!(verdicts.iter().map(|it| it["match"]["page"].clone()).collect::<Vec<_>>(), [1, 1, 1, 2]);
}

#[test]
fn the_body_is_never_passed_over() {
    judge(
        "paper.pdf",
        fixture("paper.pdf"),
        &[
            ("Trees and their yield refundable once", "yield", "quote_not_found"),
            ("the parish is obliged to pick it", "obliged", "quote_not_found"),
            ("refundable once the season has begun", "season", "quote_is_fragment"),
            ("pick it for that grower. The wardens walked", "grower", "quote_not_found"),
        ],
    );
    judge(
        "pleading.pdf",
        fixture("pleading.pdf"),
        &[
            ("2 a deposit of 2,400 euros", "2", "value_not_in_quote"),
            ("the tenant shall be charged for the repair", "charged", "quote_not_found"),
            ("and paid a deposit of 2,400 euros, which the landlord has kept", "2400", "accepted"),
            ("and paid 2 a deposit of 2,400 euros, which the landlord has kept", "2400", "accepted"),
        ],
    );
}

#[test]
fn a_row_reads_as_a_row_in_any_order_of_drawing() {
    judge(
        "paper.pdf",
        fixture("paper.pdf"),
        &[
            ("Quinces 9 2.8", "2.8", "accepted"),
            ("Baskets 85 170", "85", "accepted"),
            ("July 64 8.5", "64", "accepted"),
            ("Trees lost to canker or blight 17 2.2", "17", "accepted"),
            ("Trees newly planted 40 (12%) 5.2", "40", "accepted"),
            ("Baskets 85 170", "85170", "value_not_in_quote"),
            ("Baskets 31 620", "31", "refused"),
        ],
    );
}

#[test]
fn a_raised_glyph_stays_raised() {
    judge(
        "paper.pdf",
        fixture("paper.pdf"),
        &[
            ("Frost was rare. The trees gave", "rare", "accepted"),
            ("Frost was rare.12 The trees gave", "rare", "accepted"),
            ("Plums 27 4.1 b Quinces", "4.1", "accepted"),
            ("about 25 kg/m 2 and shed", "25 kg/m 2", "accepted"),
            ("about 25 kg/m2 and shed 10^6 grains", "25", "accepted"),
            ("The CO2 level did not change", "CO2 level did not change", "accepted"),
            ("shed 10 6 grains", "6", "value_not_in_quote"),
            ("shed 10 6 grains", "6 grains", "value_not_in_quote"),
            ("shed 10 6 grains", "106", "value_not_in_quote"),
            ("shed 106 grains", "106", "quote_not_found"),
            ("shed 10 grains", "10", "quote_not_found"),
            ("about 25 kg/m and shed", "25", "quote_not_found"),
        ],
    );
}

#[test]
fn what_a_reader_cannot_see_supports_nothing() {
    let ways = ["White", "Tiny", "Outside", "Unpainted", "Covered", "Clipped", "Black", "Pictured", "Struck"];
    let quotes = ways.map(|way| format!("{way}: holds a doctorate"));
    let mut cases: Vec<_> = quotes.iter().map(|quote| (&**quote, "doctorate", "quote_is_hidden")).collect();
    cases.extend(
        ["Speaks Welsh", "Drives a forklift", "Lives in Ghent"].map(|quote| (quote, quote, "accepted")),
    );
    assert_eq!(judge("cv.pdf", fixture("cv.pdf"), &cases)[0]["match"]["hidden"], true);
}

#[test]
fn a_search_for_a_value_finds_no_page_number_and_no_hidden_text() {
    let check = |name: &str, record: &str| {
        let project = Project::new().file(name, fixture(name)).file("record.json", record);
        let verdicts = project.verdicts(&["record.json", "--against", name]);
        verdicts.values().map(|verdict| verdict["status"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(check("pleading.pdf", r#"{"deposit": 2400, "rooms": 4}"#), ["accepted", "refused"]);
    assert_eq!(check("cv.pdf", r#"{"skill": "SQL", "degree": "doctorate"}"#), ["accepted", "refused"]);
    assert_eq!(check("scan.pdf", r#"{"rent": 900, "deposit": 1800}"#), ["accepted", "unknown"]);
}

#[test]
fn a_docx_reads_as_word_shows_it() {
    let verdicts = judge(
        "lease.docx",
        fixture("lease.docx"),
        &[
            ("Parking space 2 450", "450", "accepted"),
            ("1(a) The rent is 950 euros a month.", "950", "accepted"),
            ("euros a month. The flat has 64 m2 of floor", "64", "accepted"),
            ("Pets are allowed in the flat & the yard.", "allowed", "accepted"),
            ("One cat or one dog.", "cat", "accepted"),
            ("Parking space 2 450", "2450", "value_not_in_quote"),
            ("The rent is 900 euros", "900", "quote_not_found"),
            ("Vanished: the tenant may sublet", "sublet", "quote_is_hidden"),
            ("White: the tenant may sublet", "sublet", "quote_is_hidden"),
            ("Styled: the tenant may sublet", "sublet", "quote_is_hidden"),
            ("Struck: the tenant may sublet", "sublet", "quote_is_hidden"),
        ],
    );
    assert_eq!([&verdicts[0]["match"]["page"], &verdicts[1]["match"]["page"]], [2, 1]);
    assert_eq!(verdicts[1]["match"]["passed_over"], json!(["900"]));
}

#[test]
fn rows_that_leave_out_their_label_stay_rows_beside_totals_that_stand_further_apart() {
    let rows: [(u32, &[&str]); 5] = [
        (700, &["Birch", "06/19", "Leeds", "26.00"]),
        (687, &["", "06/22", "York", "42.00"]),
        (674, &["", "06/25", "Hull", "56.00"]),
        (650, &["Subtotal", "", "", "124.00"]),
        (626, &["Total", "", "", "124.00"]),
    ];
    let cells =
        |(y, texts): (u32, &'static [&str])| texts.iter().zip(1..).map(move |(&it, n)| (100 * n, y, it));
    judge(
        "trips.pdf",
        pdf(&drawn(&Vec::from_iter(rows.into_iter().flat_map(cells))), "", "", &[]),
        &[
            ("Birch 06/19 Leeds 26.00", "26.00", "accepted"),
            ("06/22 York 42.00", "42.00", "accepted"),
            ("Hull 26.00", "26.00", "quote_not_found"),
        ],
    );
}

#[test]
fn a_number_stays_whole_though_its_digits_are_drawn_from_the_right() {
    let font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 10 0 R>>>>>>";
    let letters = "1 begincodespacerange <00> <ff> endcodespacerange \
                   2 beginbfrange <30> <39> <0030> <61> <7a> <05d0> endbfrange";
    // Each glyph is 6.6 points wide.
    let runs = "BT /F 11 Tf 400 700 Td (ds) Tj -19.8 0 Td (00) Tj -6.6 0 Td (1) Tj -19.8 0 Td (yo) Tj ET";
    judge(
        "rates.pdf",
        pdf(runs, "", font, &[&stream("", letters)]),
        &[("עד 100", "100", "accepted"), ("00", "00", "quote_is_fragment")],
    );
}
