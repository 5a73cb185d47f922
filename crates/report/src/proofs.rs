//! Stores the proofs of many claims in little room.
//!
//! Most proofs differ only in their ids, values and line numbers. So each quoted text and each number
//! becomes a numbered blank, and a claim keeps just what fills its blanks. What remains is shared.

use deciding::Evaluation;
use deciding::views::explain::{
    Application, Builder, DEFAULT_DEPTH, Folded, Samples, Standing, Step, claim_proofs, proof_heading,
};
use hashbrown::HashMap;
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::omissions::{DISTINCT_PROOF_STEPS, Omissions, PROOF_STEPS};
use crate::pool::{Text, Texts};

/// The limits are looked at after each batch, whose size must not depend on the threads.
const BATCH: usize = 128;
const CLAIMS_FOR_A_BUILDER: usize = 32;
/// A step copies its row, which may hold a whole source. So many bytes count as one more step.
const BYTES_FOR_A_STEP: usize = 4096;
/// So do this many matches of an aggregate.
const MATCHES_FOR_A_STEP: usize = 8;

#[derive(Serialize)]
pub struct Proof {
    /// Places among the nodes.
    roots: Vec<usize>,
    fills: Vec<Text>,
}

/// A step, or a rule with its conditions. `T` is a text, and `C` a child.
#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Node<T, C> {
    /// Its texts have blanks.
    Step {
        statement: T,
        truth: Standing,
        negated: bool,
        note: T,
        at: T,
        folded: Option<Folded>,
        children: Vec<C>,
    },
    Rule {
        says: T,
        at: T,
        children: Vec<C>,
    },
}

struct Tree(Node<String, Tree>);

/// Each distinct subtree once. It serializes as a list.
#[derive(Default)]
pub struct Nodes(HashMap<Node<Text, usize>, usize>);

/// Takes the particulars out of one claim's proofs.
#[derive(Default)]
struct Blanks {
    fills: Vec<String>,
    numbers: HashMap<String, usize>,
    steps: usize,
}

/// One for each chosen claim, as far as the limits go.
pub fn share(
    evaluation: &Evaluation,
    chosen: &[usize],
    texts: &mut Texts,
    omissions: &mut Omissions,
) -> (Nodes, Vec<Proof>) {
    let (verdict_of, samples) = (evaluation.verdict_maker(), Samples::default());
    let build = |positions: &[usize]| {
        let mut builder = Builder::new(evaluation.database(), DEFAULT_DEPTH).sharing(&samples);
        let of_claim = |&position: &usize| {
            let (verdict, mut blanks) = (verdict_of(position), Blanks::default());
            let proofs = claim_proofs(evaluation, position, &mut builder);
            let roots = proofs.iter().map(|proof| {
                // On the page a heading stands alone, and leads into no line below it.
                blanks.step(proof_heading(proof, &verdict).trim_end_matches(", and"), proof)
            });
            (roots.collect::<Vec<Tree>>(), blanks)
        };
        positions.iter().map(of_claim).collect::<Vec<_>>()
    };
    let (mut nodes, mut proofs, mut steps) = (Nodes::default(), Vec::new(), 0);
    for batch in chosen.chunks(BATCH) {
        if steps + samples.matches() / MATCHES_FOR_A_STEP > PROOF_STEPS
            || nodes.0.len() > DISTINCT_PROOF_STEPS
        {
            break;
        }
        for (roots, blanks) in batch.par_chunks(CLAIMS_FOR_A_BUILDER).flat_map_iter(build).collect::<Vec<_>>()
        {
            steps += blanks.steps;
            proofs.push(Proof { roots: nodes.add_all(roots, texts), fills: texts.add_all(blanks.fills) });
        }
    }
    omissions.proofs = chosen.len() - proofs.len();
    (nodes, proofs)
}

impl Blanks {
    fn step(&mut self, statement: &str, step: &Step) -> Tree {
        let bytes: usize = step.row.iter().flatten().flatten().map(String::len).sum();
        self.steps += 1 + bytes / BYTES_FOR_A_STEP;
        let [statement, note, at] = [Some(statement), step.note.as_deref(), step.at.as_deref()]
            .map(|text| self.blank_out(text.unwrap_or_default()));
        let mut children: Vec<Tree> = step.rules.iter().map(|rule| self.rule(rule)).collect();
        children.extend(self.steps_of(&step.members));
        Tree(Node::Step {
            statement,
            truth: step.truth,
            negated: step.negated,
            note,
            at,
            folded: step.folded,
            children,
        })
    }

    fn rule(&mut self, rule: &Application) -> Tree {
        let (says, at) = (rule.says.clone().unwrap_or_default(), rule.at.clone());
        Tree(Node::Rule { says, at, children: self.steps_of(&rule.conditions) })
    }

    fn steps_of(&mut self, steps: &[Step]) -> Vec<Tree> {
        steps.iter().map(|step| self.step(&step.statement, step)).collect()
    }

    /// No other digit remains, so every run of digits in the result is the number of a blank.
    fn blank_out(&mut self, mut text: &str) -> String {
        let mut blanked = String::new();
        while let Some(start) = text.bytes().position(starts_particular) {
            let (particular, rest) = text[start..].split_at(particular_length(&text[start..]));
            let number = *self.numbers.entry_ref(particular).or_insert_with(|| {
                self.fills.push(particular.to_owned());
                self.fills.len() - 1
            });
            blanked += &text[..start];
            blanked += &number.to_string();
            text = rest;
        }
        blanked + text
    }
}

fn starts_particular(byte: u8) -> bool {
    byte == b'"' || byte.is_ascii_digit()
}

/// The bytes of the digits and quoted texts that `text` starts with.
fn particular_length(text: &str) -> usize {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_outside = |byte: u8| {
        let is_outside = !is_quoted && !starts_particular(byte);
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_outside
    };
    text.bytes().position(is_outside).unwrap_or(text.len())
}

impl Nodes {
    fn add_all(&mut self, trees: Vec<Tree>, texts: &mut Texts) -> Vec<usize> {
        trees.into_iter().map(|tree| self.add(tree, texts)).collect()
    }

    fn add(&mut self, Tree(node): Tree, texts: &mut Texts) -> usize {
        let node = match node {
            Node::Step { statement, truth, negated, note, at, folded, children } => {
                // A cut could leave half of a blank's number.
                let [statement, note, at] = [statement, note, at].map(|text| texts.add_whole(&text));
                Node::Step {
                    statement,
                    truth,
                    negated,
                    note,
                    at,
                    folded,
                    children: self.add_all(children, texts),
                }
            }
            Node::Rule { says, at, children } => Node::Rule {
                says: texts.add(&says),
                at: texts.add(&at),
                children: self.add_all(children, texts),
            },
        };
        let unused = self.0.len();
        *self.0.entry(node).or_insert(unused)
    }
}

impl Serialize for Nodes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut nodes: Vec<_> = self.0.iter().collect();
        nodes.sort_unstable_by_key(|&(_, number)| number);
        serializer.collect_seq(nodes.into_iter().map(|(node, _)| node))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn filling_the_blanks_gives_the_text_back(text in r#"["\\01aé ,]{0,24}"#) {
            let mut blanks = Blanks::default();
            let blanked = blanks.blank_out(&text);
            let runs = blanked.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
            let filled: String = runs
                .map(|run| str::from_utf8(run).unwrap())
                .map(|run| run.parse().map_or(run, |number: usize| &blanks.fills[number]))
                .collect();
            prop_assert_eq!(filled, text);
        }
    }
}
