//! Sets a score out for a person.

use std::collections::BTreeMap;
use std::fmt;

use words::page::{DIM, Page, STRONG, paint};
use words::{counted, percent, shortened};

use super::score::{Score, Split};
use crate::Verdict;

/// Of a longer list, the rest is counted. The JSON has all of it.
const MOST_LISTED: usize = 10;
const NAME_WIDTH: usize = 34;

impl fmt::Display for Score<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        page(self).fmt(formatter)
    }
}

fn page(score: &Score) -> Page {
    let mut page = Page::default();
    for (name, part, whole, of) in [
        ("Wrong accepts", score.wrong_accepts, score.accepted.with_gold(), "accepted with gold"),
        ("Wrong refusals", score.wrong_refusals, score.refused.with_gold(), "refused with gold"),
        ("Review load", score.review_load, score.claims.total(), "in all"),
    ] {
        let share = if whole == 0 { String::new() } else { format!(" ({})", percent(part, whole)) };
        page.line(0, [paint(STRONG, format!("{name:<16}{part}")), format!(" of {whole} {of}{share}")]);
    }
    page.blank();
    page.line(0, [paint(DIM, format!("{:NAME_WIDTH$} {:>7} {:>7} {:>7}", "", "right", "wrong", "no gold"))]);
    write_split(&mut page, "accepted", score.accepted);
    write_split(&mut page, "refused", score.refused);
    for (reason, &split) in &score.reasons {
        write_split(&mut page, &format!("  {reason}"), split);
        let alone = score.sole_reasons.get(reason).copied().unwrap_or_default();
        if alone.total() < split.total() {
            write_split(&mut page, "    for this alone", alone);
        }
    }
    write_split(&mut page, "unknown", score.unknown);
    write_splits(&mut page, "held", &score.holds);
    write_splits(&mut page, "needs", &score.needs);
    if score.advisories.total() > 0 {
        write_split(&mut page, "advisories, counted apart", score.advisories);
    }
    for (heading, claims) in
        [("Wrongly accepted", &score.wrongly_accepted), ("Wrongly refused", &score.wrongly_refused)]
    {
        let describe = |verdict: &Verdict| {
            let said = [verdict.subject, verdict.property, verdict.value].map(|part| shortened(part, 60));
            format!("{}  {}  {}", verdict.claim, said.join(", "), verdict.reasons.join(", "))
                .trim_end()
                .to_owned()
        };
        write_list(&mut page, heading, claims.iter().map(describe));
    }
    let gold = &score.gold;
    for (heading, rows) in [
        ("Gold that matches no claim", &gold.unmatched_rows),
        ("Gold for an id whose claim now says something else", &gold.outdated_rows),
    ] {
        write_list(&mut page, heading, rows.iter().map(|row| format!("line {}: {}", row.line, row.about)));
    }
    page.blank();
    let reading =
        gold.label_column.map_or("as true values".to_owned(), |column| format!("with labels in `{column}`"));
    let fates = [(gold.unmatched, "unmatched"), (gold.outdated, "outdated"), (gold.unlabelled, "unlabelled")];
    let fates: String = fates
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, fate)| format!(", {count} {fate}"))
        .collect();
    page.text(
        0,
        format!("Read {} {reading}: {} matched{fates}.", counted(gold.rows, "gold row"), gold.matched),
    );
    page
}

fn write_split(page: &mut Page, name: &str, Split { right, wrong, without_gold }: Split) {
    page.text(0, format!("{:NAME_WIDTH$} {right:>7} {wrong:>7} {without_gold:>7}", shortened(name, 80)));
}

fn write_splits(page: &mut Page, prefix: &str, splits: &BTreeMap<&str, Split>) {
    splits.iter().for_each(|(name, &split)| write_split(page, &format!("  {prefix}: {name}"), split));
}

fn write_list(page: &mut Page, heading: &str, lines: impl ExactSizeIterator<Item = String>) {
    if lines.len() > 0 {
        page.blank();
        page.line(0, [paint(STRONG, heading)]);
        page.some(2, lines, MOST_LISTED);
    }
}
