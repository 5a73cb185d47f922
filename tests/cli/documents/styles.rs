//! What the styles of a page hide.

use super::judge;

fn page(sheet: &str, body: &str) -> String {
    format!("<!doctype html><html><head><style>{sheet}</style></head><body>{body}</body></html>")
}

#[test]
fn a_style_hides_however_it_is_written() {
    for style in [
        "color:hsl(0,0%,100%)",
        "color:#00000000",
        "opacity:0%",
        "transform:scale(0)",
        "color:navy;background:navy",
        "DISPLAY : NONE !important",
    ] {
        judge(
            "a.html",
            page("", &format!(r#"<p style="{style}">Fee 900</p><p>Fee 950</p>"#)),
            &[("Fee 900", "900", "quote_is_hidden"), ("Fee 950", "950", "accepted")],
        );
    }
}

#[test]
fn the_cascade_decides() {
    for (sheet, status) in [
        (".price .old{text-decoration:line-through}", "quote_is_hidden"),
        (".old{display:block} div>b{display:none}", "accepted"),
        ("b{display:block} b{display:none}", "quote_is_hidden"),
        ("b{font-weight:900;color:#333;margin:2px}", "accepted"),
        ("@media (max-width:600px){b{display:none}}", "unknown"),
        ("b{clip-path:circle(1%)}", "unknown"),
    ] {
        judge(
            "a.html",
            page(sheet, "<div class=price><b class=old>Fee 900</b></div>"),
            &[("Fee 900", "900", status)],
        );
    }
}

#[test]
fn a_list_shows_only_its_chosen_option() {
    let body = "Plan: <select><option>Gold</option><option selected>Basic</option></select>";
    judge(
        "a.html",
        page("", body),
        &[("Gold", "Gold", "quote_is_hidden"), ("Plan: Basic", "Basic", "accepted")],
    );
}

#[test]
fn a_sign_in_a_cell_of_its_own_belongs_to_its_figure() {
    let row = "<table><tr><td>Net</td><td>$</td><td>(1,250</td><td>)</td></tr></table>";
    judge(
        "a.html",
        page("", row),
        &[("Net $ (1,250)", "-1250", "accepted"), ("Net $ (1,250)", "1250", "refused")],
    );
}
