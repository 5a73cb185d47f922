//! Writes an explanation for a person: the verdict, the evidence, what to do, and then the proofs.

use std::fmt;

use anstyle::Style;
use documents::Cause;
use words::page::{BAD, DIM, GOOD, OPEN, Page, STRONG, paint};
use words::{counted, shortened};

use super::Explanation;
use super::near_miss::write_near_miss;
use super::outlook::{Consequence, Prospects, Settlement};
use super::statement::brief_text;
use super::tree::{Application, Folded, Standing, Step};
use crate::log::Caveat;
use crate::policy::Standard;
use crate::verdicts::RULE_FIELD;
use crate::verdicts::passage::Passage;
use crate::{Status, Verdict};

/// Longer values, quotes and passages are cut. The JSON has them whole.
const MOST_CHARACTERS: usize = 600;

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.page().fmt(formatter)
    }
}

impl Explanation<'_> {
    #[doc(hidden)]
    pub fn page(&self) -> Page {
        let mut page = self.without_proofs();
        if let Some(verdict) = &self.verdict {
            self.proofs.iter().for_each(|proof| write_proof(&mut page, proof, verdict));
        }
        page
    }

    /// What is no claim has nothing to show but its proof.
    #[doc(hidden)]
    pub fn without_proofs(&self) -> Page {
        let mut page = Page::default();
        let Some(verdict) = &self.verdict else {
            page.line(0, [paint(STRONG, &self.headline), aside(self.at.as_deref())]);
            for step in &self.proofs {
                page.blank();
                write_step(&mut page, 0, step);
            }
            return page;
        };
        page.line(0, [paint(verdict.status.style().bold(), &self.headline)]);
        write_reasons(&mut page, verdict, &self.proofs);
        page.blank();
        write_claim(&mut page, verdict, self.at.as_deref());
        write_evidence(&mut page, verdict, self.passage.as_ref());
        self.prospects.iter().for_each(|prospects| write_prospects(&mut page, prospects));
        page
    }
}

/// In the document's words, and then in those of each rule that objects.
fn write_reasons(page: &mut Page, verdict: &Verdict, proofs: &[Step]) {
    verdict.remarks.iter().for_each(|remark| page.line(0, [plain(flowed(remark))]));
    let objects = |proof: &&Step| match proof.relation.as_deref() {
        Some("refuse") => proof.truth == Standing::Certain,
        other => other == Some("hold"),
    };
    for proof in proofs.iter().filter(objects) {
        proof.rules.iter().for_each(|rule| write_sentence(page, 0, origin_of(proof, rule)));
    }
}

/// The rule that gives a reason, where `rule` only hands it on.
fn origin_of<'a>(objection: &Step, rule: &'a Application) -> &'a Application {
    let claim_and_reason = |step: &Step| Some(step.row.as_ref()?.get(..2)?.to_vec());
    let holding = rule.conditions.iter().filter(|step| !step.negated && step.truth == Standing::Certain);
    let mut with_reason = holding.filter(|step| claim_and_reason(step) == claim_and_reason(objection));
    with_reason.find_map(|step| step.rules.first()).map_or(rule, |inner| origin_of(objection, inner))
}

fn reason_of(step: &Step) -> &str {
    step.row.iter().flatten().flatten().nth(1).map_or("", String::as_str)
}

impl Status {
    #[doc(hidden)]
    pub fn style(self) -> Style {
        match self {
            Self::Accepted => GOOD,
            Self::Refused => BAD,
            Self::Unknown => OPEN,
        }
    }
}

pub(super) fn plain(text: impl AsRef<str>) -> String {
    paint(Style::new(), text)
}

fn aside(text: Option<&str>) -> String {
    text.map(|text| paint(DIM, format!("  ({text})"))).unwrap_or_default()
}

/// Text of a document on one line.
pub(super) fn flowed(text: &str) -> String {
    let spaced = shortened(text, MOST_CHARACTERS).replace(char::is_whitespace, " ");
    let mut characters: Vec<char> = spaced.chars().collect();
    characters.dedup_by(|a, b| (*a, *b) == (' ', ' '));
    characters.into_iter().collect()
}

fn write_claim(page: &mut Page, verdict: &Verdict, at: Option<&str>) {
    let mut row = |label: &str, text: String| page.line(2, [paint(DIM, format!("{label:<10}")), text]);
    row("subject", plain(flowed(verdict.subject)));
    row("property", plain(flowed(verdict.property)));
    row("value", plain(flowed(verdict.value)));
    row("quote", plain(flowed(verdict.quote)));
    let revision = if verdict.revision.is_empty() {
        String::new()
    } else {
        format!(", revision {}", brief_text(verdict.revision))
    };
    row("source", plain(format!("{}{revision}", flowed(verdict.source))));
    let call = verdict
        .outcome
        .map(|outcome| format!(", request {} ({outcome})", verdict.request))
        .unwrap_or_default();
    row("origin", plain(format!("{}{call}, at {}", verdict.origin, at.unwrap_or_default())));
}

fn write_evidence(page: &mut Page, verdict: &Verdict, passage: Option<&Passage>) {
    let found = &verdict.evidence;
    let has_cause = |cause: &str| verdict.needs.iter().any(|need| need.cause == cause);
    let is_partly_read = Cause::ALL.iter().any(|cause| has_cause(cause.name()));
    page.blank();
    let sought =
        if found.searched { "There is no quote, so the value was looked for. It" } else { "The quote" };
    let finding = match (found.quote, passage) {
        (None, _) if has_cause(Cause::DoubtfulText.name()) => {
            format!("{sought} may be in text that a reader does not see, or sees otherwise.")
        }
        (None, _) if is_partly_read => {
            format!("{sought} may be in a part of the source that could not be read.")
        }
        (None, _) if has_cause(Caveat::PartialSource.into()) => {
            format!("{sought} is not in the source, but the model may have been shown more than that.")
        }
        (None, _) if has_cause(Caveat::EchoedReply.into()) => {
            "The source may only repeat what the model said earlier.".to_owned()
        }
        (None, _) => "The text of the source is not at hand.".to_owned(),
        _ if verdict.origin == "derived" && verdict.value.is_empty() && verdict.status == Status::Unknown => {
            "Its value stays blank until the claims behind it are settled.".to_owned()
        }
        _ if verdict.origin == "derived" => "It needs no quote: its proof is its evidence.".to_owned(),
        (Some("empty"), _) => "There is no quote.".to_owned(),
        (_, None) => format!("{sought} is not in the source, and no passage comes near it."),
        (_, Some(hidden)) if found.hidden => {
            format!("{sought} is only in text that a reader cannot see, at {}–{}:", hidden.start, hidden.end)
        }
        (Some("absent"), Some(near)) if near.pieces.len() > 1 => {
            let places: Vec<String> =
                near.pieces.iter().map(|[start, end]| format!("{start}–{end}")).collect();
            let places = shortened(&places.join(", "), MOST_CHARACTERS).to_string();
            format!("The quote is not in the source. It joins {} passages, at {places}.", near.pieces.len())
        }
        (Some("absent"), Some(near)) => {
            format!("{sought} is not in the source. The nearest passage is at {}–{}:", near.start, near.end)
        }
        (Some(level), Some(passage)) => {
            let times = if found.count > 1 {
                format!(", one of {}", counted(found.count as usize, "place"))
            } else {
                String::new()
            };
            let how = if level == "fragment" {
                "only inside a longer word or number".to_owned()
            } else {
                format!("in the source ({level})")
            };
            format!("{sought} is {how}, at {}–{}{times}:", passage.start, passage.end)
        }
    };
    page.line(0, [plain(finding), aside(passage.map(Passage::place).as_deref())]);
    passage
        .into_iter()
        .filter(|passage| passage.pieces.len() < 2)
        .for_each(|passage| write_passage(page, passage));
    passage
        .and_then(|passage| passage.near.as_ref())
        .into_iter()
        .for_each(|near| write_near_miss(page, near));
    if !found.labels.is_empty() {
        page.line(2, [paint(DIM, "labels: "), plain(flowed(&found.labels.join(" · ")))]);
    }
    if let Some(cited) = found.wrong_page {
        page.text(2, format!("The model cites page {cited}, where it does not stand."));
    }
    for skipped in &found.left_out {
        page.line(2, [paint(DIM, "left out: "), plain(flowed(skipped))]);
    }
    for skipped in &found.passed_over {
        page.line(2, [paint(DIM, "passed over: "), plain(flowed(skipped))]);
    }
    match found.current {
        Some("exact" | "normalized" | "recased") => {
            page.line(0, [plain("The passage survives in the current revision.")])
        }
        Some(level) => {
            page.line(0, [plain(format!("The passage does not survive in the current revision ({level})."))])
        }
        None => {}
    }
}

fn write_passage(page: &mut Page, passage: &Passage) {
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    page.line(
        2,
        [
            plain(format!("{}{}", cut(passage.is_cut.0), flowed(passage.before.trim_start()))),
            paint(STRONG, format!("«{}»", flowed(passage.text))),
            plain(format!("{}{}", flowed(passage.after.trim_end()), cut(passage.is_cut.1))),
        ],
    );
}

fn write_prospects(page: &mut Page, prospects: &Prospects) {
    if !prospects.settle.is_empty() {
        page.blank();
        page.line(0, [paint(STRONG, "What would settle it")]);
    }
    prospects.settle.iter().for_each(|settlement| write_settlement(page, settlement));
    if prospects.can_be_accepted == Some(false) {
        page.blank();
        let needs_input = prospects.settle.iter().any(|settlement| settlement.remedy.is_some());
        page.line(
            0,
            [paint(
                STRONG,
                match (prospects.settle.is_empty(), needs_input) {
                    (true, _) => "No answer can get it accepted: it waits on no open question.",
                    (_, true) => "No answer can get it accepted as the log and the rules stand.",
                    (_, false) => "No answer to these questions can get it accepted.",
                },
            )],
        );
    }
}

fn write_settlement(page: &mut Page, Settlement { need, remedy, answers }: &Settlement) {
    let key: Vec<String> =
        need.key.iter().map(|(_, value)| serde_json::Value::from(brief_text(value)).to_string()).collect();
    page.line(
        2,
        [paint(OPEN, "? "), plain(format!("{}({})", need.question, key.join(", "))), aside(Some(need.cause))],
    );
    remedy.iter().for_each(|remedy| page.line(6, [plain(remedy)]));
    for Consequence { answer, status, is_withdrawn, reasons, holds, needs } in answers {
        let mut labels = [reasons.as_slice(), holds].concat();
        labels.extend((!needs.is_empty()).then(|| format!("needs {}", needs.join(" and "))));
        let labels = if labels.is_empty() { String::new() } else { format!(": {}", labels.join(", ")) };
        let without_status = if *is_withdrawn {
            plain("not proposed as it stands")
        } else {
            paint(BAD, "stopped by an error")
        };
        let outcome = status.map_or(without_status, |status| paint(status.style(), status.to_string()));
        page.line(6, [plain(format!("if \"{answer}\", it is ")), outcome, plain(labels)]);
    }
}

/// What one of a claim's proofs shows.
pub fn proof_heading(proof: &Step, verdict: &Verdict) -> String {
    let status = verdict.status;
    let proposer = verdict.fields.iter().find(|(name, _)| *name == RULE_FIELD).map(|&(_, rule)| rule);
    let label = reason_of(proof);
    match (proof.relation.as_deref(), proof.truth) {
        (Some(rule), truth) if Some(rule) == proposer => {
            let verb = if truth == Standing::Certain { "Proposed" } else { "May yet be proposed" };
            format!("{verb} by `{rule}` ({})", verdict.origin)
        }
        (Some("refuse"), Standing::Certain) => format!("Refused: {label}"),
        (Some("refuse"), _) => format!("May yet be refused: {label}"),
        (Some("hold"), Standing::Certain) => format!("Held: {label}"),
        (Some("hold"), _) => format!("Held for now: {label}"),
        (Some(name), _) if name == Standard::Agreed.name() => "Corroborated".to_owned(),
        (_, Standing::Certain) if status == Status::Accepted => {
            "Accepted, since no rule refuses or holds it, and".to_owned()
        }
        (_, Standing::Certain) => "Otherwise it is admitted".to_owned(),
        (_, Standing::Possible) => "It may yet be admitted".to_owned(),
        (_, Standing::False | Standing::Unreached) => "No rule admits it".to_owned(),
    }
}

fn write_proof(page: &mut Page, proof: &Step, verdict: &Verdict) {
    let heading = proof_heading(proof, verdict);
    page.blank();
    page.line(0, [paint(STRONG, heading), aside(proof.at.as_deref().or(proof.note.as_deref()))]);
    proof.rules.iter().for_each(|rule| write_rule(page, 2, rule));
}

fn write_sentence(page: &mut Page, indent: usize, rule: &Application) {
    match &rule.says {
        Some(says) => page.line(indent, [plain(says), aside(Some(&rule.at))]),
        None => page.line(indent, [plain(format!("By the rule at {}", rule.at))]),
    }
}

fn write_rule(page: &mut Page, indent: usize, rule: &Application) {
    write_sentence(page, indent, rule);
    rule.conditions.iter().for_each(|condition| write_step(page, indent, condition));
}

fn write_step(page: &mut Page, indent: usize, step: &Step) {
    let mark = match step.truth {
        Standing::Certain => paint(GOOD, "✓ "),
        Standing::Possible => paint(OPEN, "? "),
        Standing::False => paint(BAD, "✗ "),
        Standing::Unreached => paint(DIM, "· "),
    };
    let folded = step.folded.map(|folded| match folded {
        Folded::Repeated => "as shown elsewhere",
        Folded::TooDeep => "folded: explain this row to go on",
    });
    let asides: Vec<&str> =
        [step.note.as_deref(), step.at.as_deref(), folded].into_iter().flatten().collect();
    page.line(
        indent,
        [mark, plain(&step.statement), aside(Some(asides.join(", ").as_str()).filter(|all| !all.is_empty()))],
    );
    step.rules.iter().for_each(|rule| write_rule(page, indent + 4, rule));
    step.members.iter().for_each(|member| write_step(page, indent + 4, member));
}
