//! Sets a diff out for a person: by transition, and then by cause.

use std::fmt;

use anstyle::Style;
use words::page::{DIM, Page, STRONG, paint};
use words::{counted, shortened};

use super::diff::{Change, Diff, Saved};

impl fmt::Display for Diff {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        page(self).fmt(formatter)
    }
}

fn page(diff: &Diff) -> Page {
    let mut page = Page::default();
    page.line(
        0,
        [paint(
            STRONG,
            format!("{} changed, {} did not", counted(diff.changes.len(), "claim"), diff.unchanged),
        )],
    );
    if !diff.changes.is_empty() {
        page.text(
            0,
            format!("{} newly accepted, {} no longer accepted", diff.newly_accepted, diff.no_longer_accepted),
        );
    }
    let mut changes = diff.changes.iter();
    for transition in &diff.transitions {
        page.blank();
        let heading =
            format!("{} → {}: {}", transition.from, transition.to, counted(transition.claims, "claim"));
        page.line(0, [paint(STRONG, heading)]);
        let mut by_cause: Vec<(String, &Change)> =
            changes.by_ref().take(transition.claims).map(|change| (cause(change), change)).collect();
        by_cause.sort_by(|a, b| a.0.cmp(&b.0));
        for group in by_cause.chunk_by(|a, b| a.0 == b.0) {
            page.text(2, format!("{} ({})", group[0].0, group.len()));
            group.iter().for_each(|(_, change)| write_change(&mut page, change));
        }
    }
    page
}

fn cause(change: &Change) -> String {
    let phrase =
        |words: &str, names: Vec<&str>| (!names.is_empty()).then(|| format!("{words} {}", names.join(", ")));
    let phrases = [
        change.old.is_none().then(|| "new".to_owned()),
        change.new.is_none().then(|| "gone".to_owned()),
        phrase("another", change.changed.clone()),
        phrase("no longer", change.lost().collect()),
        phrase("now", change.gained().collect()),
        phrase("no longer needs", needs_only(&change.old, &change.new)),
        phrase("now needs", needs_only(&change.new, &change.old)),
    ];
    let phrases: Vec<String> = phrases.into_iter().flatten().collect();
    if phrases.is_empty() { "no other difference".to_owned() } else { phrases.join("; ") }
}

fn needs_only<'a>(side: &'a Option<Saved>, other: &Option<Saved>) -> Vec<&'a str> {
    let is_shared = |need: &String| other.iter().any(|other| other.needs.contains(need));
    side.iter().flat_map(|side| &side.needs).filter(|need| !is_shared(need)).map(String::as_str).collect()
}

fn write_change(page: &mut Page, change: &Change) {
    let part = |side: Option<&Saved>, name| {
        shortened(side.and_then(|side| side.get(name)).unwrap_or_default(), 80).into_owned()
    };
    let (old, new) = (change.old.as_ref(), change.new.as_ref());
    let said = ["subject", "property", "value"].map(|name| part(new.or(old), name));
    let said = said.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ");
    page.line(4, [paint(Style::new(), &change.claim), paint(DIM, format!("  {said}").trim_end())]);
    for name in &change.changed {
        page.text(6, format!("{name}: `{}` → `{}`", part(old, name), part(new, name)));
    }
}
