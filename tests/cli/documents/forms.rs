//! Forms, annotations, and the parts of a PDF that are not read.

use super::files::{drawn, pdf, stream};
use super::judge;

fn form(keys: &str, field: &str, look: &str) -> String {
    let labels =
        drawn(&[(72, 700, "Income:"), (72, 680, "Town:"), (72, 660, "The old fee of 900 euros is void.")]);
    let widget = format!(
        "<</Subtype/Widget/Rect[160 696 320 714]{field}{}>>",
        if look.is_empty() { "" } else { "/AP<</N 11 0 R>>" }
    );
    let look = stream("/Subtype/Form/BBox[0 0 160 18]", look);
    pdf(&labels, &format!("/AcroForm<</Fields[10 0 R]{keys}>>"), "/Annots[10 0 R]", &[&widget, &look])
}

#[test]
fn a_fields_value_stands_at_its_label_with_or_without_a_look() {
    let comb = drawn(&[(7, 4, "5"), (27, 4, "2"), (47, 4, "0")]);
    for (field, look) in [("", &*drawn(&[(2, 4, "520")])), ("", ""), ("/Ff 16777216", &comb)] {
        let cases = [
            ("Income: 520", "520", "accepted"),
            ("is void. 520", "520", "refused"),
            ("Income: 5", "5", "refused"),
        ];
        let verdicts = judge("a.pdf", form("", &format!("/FT/Tx/V(520){field}"), look), &cases);
        assert_eq!(verdicts[0]["match"]["labels"][0], "Income");
    }
}

#[test]
fn an_old_look_supports_nothing() {
    let old = drawn(&[(2, 4, "480")]);
    judge(
        "a.pdf",
        form("/NeedAppearances true", "/FT/Tx/V(520)", &old),
        &[("480", "480", "quote_is_hidden"), ("520", "520", "accepted")],
    );
    judge("a.pdf", form("", "/FT/Tx/V(520)", &old), &[("480", "480", "unknown"), ("520", "520", "unknown")]);
}

#[test]
fn an_option_counts_only_if_it_is_ticked() {
    let tick = |state, y| format!("<</Subtype/Widget/FT/Btn/AS/{state}/Rect[72 {y} 84 {}]>>", y + 12);
    let labels = drawn(&[(90, 700, "Married"), (90, 680, "Single")]);
    let boxes = pdf(&labels, "", &format!("/Annots[{}{}]", tick("Off", 698), tick("Yes", 678)), &[]);
    let html = "<html><body><input type=radio> Married <input type=radio checked> Single</body></html>";
    for (name, content) in [
        ("a.pdf", &*boxes),
        ("a.html", html),
        ("a.txt", "Status: Married ☐ Single ☒"),
        ("a.txt", "[ ] Married\n[x] Single"),
        ("a.txt", "□ Married ■ Single"),
    ] {
        let verdicts =
            judge(name, content, &[("Married", "Married", "unknown"), ("Single", "Single", "accepted")]);
        assert_eq!(verdicts[0]["holds"][0], "not_ticked", "{content}");
    }
    judge("a.txt", "○ Married\n○ Single", &[("Married", "Married", "accepted")]);
}

#[test]
fn annotations_add_and_strike_without_a_look() {
    let text =
        drawn(&[(72, 700, "The fee is"), (130, 700, "900"), (72, 680, "Term:"), (72, 660, "Code 4471")]);
    let notes = "/Annots[<</Subtype/StrikeOut/Rect[129 697 150 710]>><</Subtype/Redact/Rect[70 657 150 670]>>\
                 <</Subtype/FreeText/Rect[110 676 300 692]/Contents(24 months)>>]";
    judge(
        "a.pdf",
        pdf(&text, "", notes, &[]),
        &[
            ("900", "900", "quote_is_hidden"),
            ("Term: 24 months", "24", "accepted"),
            ("4471", "4471", "unknown"),
        ],
    );
}

#[test]
fn what_may_be_in_a_part_that_is_not_read_is_unknown() {
    let text = drawn(&[(72, 700, "The rent of the flat is 900 euros a month.")]);
    let picture = format!("{text} q 400 0 0 300 72 300 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q");
    for (file, cause) in [
        (pdf(&text, "/AcroForm<</XFA[]>>", "", &[]), "unread_part"),
        (pdf(&text, "/Names<</EmbeddedFiles<</Names[(a.xml)<<>>]>>>>", "", &[]), "unread_part"),
        (pdf(&picture, "", "", &[]), "picture"),
    ] {
        let verdicts =
            judge("a.pdf", file, &[("Deposit 1,800", "1800", "unknown"), ("900 euros", "900", "accepted")]);
        assert_eq!(verdicts[0]["needs"][0]["cause"], cause);
    }
    judge(
        "a.pdf",
        pdf(&picture, "", "", &[]),
        &[("The rent of the flat is 950 euros", "950", "quote_not_found")],
    );
}

#[test]
fn letter_spaced_digits_and_overprinted_words_read_as_they_show() {
    let spaced = "BT /F 10 Tf 5 Tc 72 700 Td (66,300) Tj ET BT 200 700 Td (560) Tj ET 0 Tc";
    judge(
        "a.pdf",
        pdf(spaced, "", "", &[]),
        &[("66,300", "66300", "accepted"), ("560", "560", "accepted"), ("0", "0", "refused")],
    );
    let run = |x: f32, text| {
        [0.0, 0.2, 0.3].map(|shift| format!("BT /F 14 Tf {} 700 Td ({text}) Tj ET\n", x + shift)).concat()
    };
    judge(
        "a.pdf",
        pdf(&(run(72.0, "Filed: ") + &run(110.0, "27")), "", "", &[]),
        &[("Filed: 27", "27", "accepted")],
    );
}

#[test]
fn a_line_from_the_right_keeps_each_number_with_its_word() {
    let letters = "1 begincodespacerange <00> <ff> endcodespacerange 2 beginbfrange <20> <39> <0020> <61> <7a> <05d0> endbfrange";
    let font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 10 0 R>>>>>>";
    // Drawn from the left, as it shows.
    let line = pdf(&drawn(&[(72, 700, "3400 fed 1,200 cba")]), "", font, &[&stream("", letters)]);
    judge("a.pdf", line, &[("אבג 1,200 דהו 3400", "3400", "accepted"), ("דהו 1,200", "1200", "refused")]);
}

#[test]
fn a_glyph_is_what_its_outline_shows() {
    // The font draws Symbol's minus and mu, and calls them 2 and m.
    let names =
        "1 begincodespacerange <00> <ff> endcodespacerange 2 beginbfchar <2d> <0032> <6d> <006d> endbfchar";
    let fonts = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>\
                 /S<</Type/Font/Subtype/Type1/BaseFont/Symbol/ToUnicode 10 0 R>>>>>>";
    let text = "BT /F 11 Tf 72 700 Td (At ) Tj /S 11 Tf (-) Tj /F 11 Tf (15 give 50 ) Tj /S 11 Tf (m) Tj /F 11 Tf (g) Tj ET";
    let cases = [
        ("At -15 give 50 µg", "-15", "accepted"),
        ("At 215", "215", "refused"),
        ("50 mg", "50 mg", "refused"),
    ];
    judge("a.pdf", pdf(text, "", fonts, &[&stream("", names)]), &cases);
}
