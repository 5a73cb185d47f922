//! Tells how an absent quote differs from the passages that it comes nearest to.

use evidence::{Change, NearMiss, WordCounts};
use words::counted;
use words::page::{BAD, DIM, GOOD, Page, paint};

use super::text::{flowed, plain};

/// Of longer skipped text, this many words are shown at each end.
const SKIPPED_ENDS: usize = 10;

pub fn write_near_miss(page: &mut Page, near: &NearMiss) {
    let WordCounts { words, shared, changed, invented, skipped } = near.counts;
    let deeds = [("skips", skipped), ("changes", changed), ("invents", invented)];
    let mut deeds: Vec<String> = (deeds.into_iter().filter(|&(_, count)| count > 0))
        .map(|(deed, count)| format!("{deed} {}", counted(count as usize, "word")))
        .collect();
    if near.pieces.windows(2).any(|pair| pair[1].start < pair[0].end) {
        deeds.push("changes their order".to_owned());
    }
    let deeds = if deeds.is_empty() { "changes only marks".to_owned() } else { deeds.join(" and ") };
    page.line(
        0,
        [plain(format!(
            "The source has {shared} of its {words} words. The quote {deeds} ([-source-], {{+quote+}}):"
        ))],
    );
    let runs = near.words.iter().enumerate().map(|(index, (change, run))| {
        let (words, is_spaced) =
            (flowed(run.trim_start()), run.starts_with(' ') || *change == Change::Skipped);
        let shown = match change {
            Change::Same => plain(words),
            Change::OnlyInSource => paint(BAD, format!("[-{words}-]")),
            Change::OnlyInQuote => paint(GOOD, format!("{{+{words}+}}")),
            Change::Skipped if run.is_empty() => paint(DIM, "[goes back]"),
            Change::Skipped => paint(DIM, format!("[skipped: {}]", flowed(&ends_of(run)))),
        };
        format!("{}{shown}", if is_spaced && index > 0 { " " } else { "" })
    });
    page.line(2, [runs.collect::<String>()]);
}

fn ends_of(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    match words.len().checked_sub(SKIPPED_ENDS).filter(|&tail| tail > 2 * SKIPPED_ENDS) {
        Some(tail) => format!("{} … {}", words[..SKIPPED_ENDS].join(" "), words[tail..].join(" ")),
        None => words.join(" "),
    }
}
