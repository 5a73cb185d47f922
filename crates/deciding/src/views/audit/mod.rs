//! Measures where rules, model and people disagree. It reads an [`Evaluation`], and changes no verdict.
//!
//! Each file takes one measure over a `scope`: the whole log, or the requests of one prompt or model.
//! The [`Audit`] serializes as JSON, and its `table` is what a person reads.

mod chances;
mod fields;
mod people;
mod rate;
mod receipts;
mod refusals;
mod rules;
mod scope;
mod stages;
mod table;
mod text;

use serde::Serialize;

use crate::verdicts::GroupBy;
use crate::{Error, Evaluation};
use chances::Chance;
use scope::Scope;
pub use table::Table;

/// Of a longer list of cases, the rest is only counted.
const MOST_EXAMPLES: usize = 20;

/// Where rules, model and people disagree. It displays as the text of `audit`, and serializes as the output of `audit --format json`.
#[derive(Debug, Serialize)]
pub struct Audit {
    /// Over the whole log.
    #[serde(flatten)]
    findings: Findings,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Comparison>,
}

/// All measures over one scope. `rules` has the same entries, in the same order, in every scope.
#[derive(Debug, Serialize)]
pub struct Findings {
    /// The claims that were judged, advisories aside.
    pub claims: usize,
    pub requests: usize,
    pub rules: Vec<rules::RuleRecord>,
    pub unread_fields: Vec<fields::UnreadField>,
    pub not_in_reply: Vec<receipts::Suspects>,
    pub stages: Vec<stages::Stage>,
    pub unread_sources: Cases,
    pub without_receipt: Vec<receipts::Suspects>,
    pub refusals: Vec<refusals::Refusal>,
    pub by_people: Vec<people::Intervention>,
}

/// Prompts or models side by side.
#[derive(Debug, Serialize)]
pub struct Comparison {
    pub field: &'static str,
    /// How many inputs every group was asked about. If there are none, each group has all of its own.
    pub shared_inputs: usize,
    /// The requests for claims that are in no group, since they have other inputs or name no group.
    pub requests_left_out: usize,
    pub groups: Vec<Group>,
}

#[derive(Debug, Serialize)]
pub struct Group {
    pub name: String,
    /// What a person knows a prompt by, where its name is a hash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(flatten)]
    pub findings: Findings,
}

/// How often something was found, and the first few ids.
#[derive(Debug, Default, Serialize)]
pub struct Cases {
    pub count: usize,
    pub examples: Vec<String>,
}

impl Audit {
    pub(crate) fn of(evaluation: &Evaluation, by: Option<GroupBy>) -> Result<Self, Error> {
        let chances = chances::find(evaluation);
        let compare = |by: GroupBy| {
            let split = scope::split(evaluation, by)?;
            let groups = split.groups.into_iter().map(|(name, scope)| Group {
                name,
                label: scope.prompt_label().filter(|_| by == GroupBy::Prompt),
                findings: Findings::of(&scope, &chances),
            });
            Ok(Comparison {
                field: by.into(),
                shared_inputs: split.shared_inputs,
                requests_left_out: split.requests_left_out,
                groups: groups.collect(),
            })
        };
        Ok(Self {
            findings: Findings::of(&Scope::whole(evaluation), &chances),
            by: by.map(compare).transpose()?,
        })
    }
}

impl Findings {
    fn of(scope: &Scope, chances: &[Chance]) -> Self {
        Self {
            claims: scope.claims().count(),
            requests: scope.requests().count(),
            rules: rules::records(scope, chances),
            unread_fields: fields::unread(scope),
            not_in_reply: receipts::not_in_reply(scope),
            stages: stages::by_tool(scope),
            unread_sources: stages::unread_sources(scope),
            without_receipt: receipts::without_receipt(scope),
            refusals: refusals::by_reason(scope),
            by_people: people::interventions(scope),
        }
    }
}

impl Cases {
    fn add(&mut self, id: &str) {
        self.count += 1;
        if self.examples.len() < MOST_EXAMPLES && !self.examples.iter().any(|known| known == id) {
            self.examples.push(id.to_owned());
        }
    }
}
