//! HTML and Markdown keep their text, and matching looks through the markup.

use super::judge;

#[test]
fn a_quote_is_found_as_the_page_shows_it_and_keeps_the_offsets_of_the_file() {
    let page = "<html><body><p>Thé fee is <b>900</b>\n  euros<sup><a href=\"#n\">[1]</a></sup>, due in <a href=\"may.html\">May</a>.</p>\
                <table><tr><td><p>Beds</p></td>\n<td>2</td><td>450</td></tr></table><p>10<sup>6</sup> cells, <i>un</i>safe</p>";
    let verdicts = judge(
        "a.html",
        page,
        &[
            ("fee is 900 euros, due in May.", "900", "accepted"),
            ("Beds 2 450", "450", "accepted"),
            ("<a href=\"may.html\">May</a>", "may.html", "accepted"),
            ("Beds 2 450", "2450", "value_not_in_quote"),
            ("106 cells", "106", "quote_not_found"),
            ("safe", "safe", "quote_is_fragment"),
        ],
    );
    let [start, end] = ["start", "end"].map(|end| verdicts[0]["match"][end].as_u64().unwrap() as usize);
    let passage: String = page.chars().take(end).skip(start).collect();
    assert!(passage.starts_with("fee is <b>") && passage.ends_with("May</a>."), "{passage}");
    assert_eq!(verdicts[2]["match"]["quote"], "exact");
}

#[test]
fn hidden_html_supports_nothing() {
    let ways = [
        "<!-- Holds a PhD -->",
        "<script>say('Holds a PhD')</script>",
        "<div hidden><p>Holds a <b>PhD</b></p></div>",
        "<p style='DISPLAY: none !important'>Holds a PhD</p>",
        "<p style='color:#fff'>Holds a PhD</p>",
        "<p style='font-size:1px'>Holds a PhD</p>",
        "<p style='position:absolute;left:-9999px'>Holds a PhD</p>",
        "<style>.quiet { visibility: hidden }</style><p class='a quiet'>Holds a PhD</p>",
        "<img src='a.png' alt='Holds a PhD'>",
        "<del>Holds a PhD</del>",
        "~~Holds a PhD~~",
        "[//]: # (Holds a PhD)",
    ];
    for way in ways {
        let cases = [("Holds a PhD", "PhD", "quote_is_hidden"), ("Knows SQL.", "SQL", "accepted")];
        judge("cv.md", format!("Skills\n\n{way}\n\nKnows SQL."), &cases);
    }
    let link = r#"<a href="ghent.html" title="PhD">Ghent</a>"#;
    judge("cv.html", link, &[(link, "Ghent", "accepted"), (link, "PhD", "value_not_in_quote")]);
    let shown = "<div style='background:#024;font-size:0'><p style='color:white;font-size:12px'>Holds a PhD</p></div>";
    judge("cv.html", format!("<!-- Holds a PhD -->{shown}"), &[("Holds a PhD", "PhD", "accepted")]);
}

#[test]
fn the_marks_of_markdown_are_looked_through() {
    let text = "# Terms\nSee [the *terms*](t.html), set `max_rows` and the file\\_name.[^1] Done.\n\n\
                > The fee is due within\n> 30 days.\n\nArm | Relapse\n--- | ---\nDrug | 27 (5%)\n\nUse `<script>` with `</script>`.";
    judge(
        "a.md",
        text,
        &[
            ("See the terms, set max_rows and the file_name. Done.", "max_rows", "accepted"),
            ("The fee is due within 30 days.", "30 days", "accepted"),
            ("Arm Relapse Drug 27 (5%)", "27", "accepted"),
            ("Drug | 27 (5%)", "27", "accepted"),
            ("Use <script> with", "Use", "accepted"),
        ],
    );
}

#[test]
fn signs_in_plain_text_are_no_markup() {
    let text = "If a <b and c> d, stop. The dose was\n> 5 mg. See 4[b](2) or ~3 to 6~ more. The <script> tag runs code.";
    judge(
        "a.txt",
        text,
        &[
            ("If a d, stop", "stop", "quote_not_found"),
            ("The dose was 5 mg", "5 mg", "quote_not_found"),
            ("See 4b or", "See", "quote_not_found"),
            ("3 to 6", "3 to 6", "accepted"),
            ("tag runs code", "code", "accepted"),
        ],
    );
}
