//! A record in the shape that `--records` writes, with what became of each leaf.

use deciding::files::Json;
use deciding::records::{Tree, pointer_to};
use deciding::{Evaluation, Status};
use hashbrown::HashMap;
use serde::Serialize;

use crate::layout::{Paper, Spot};
use crate::pool::{Text, Texts};

#[derive(Serialize)]
pub struct Record {
    request: Text,
    subject: Text,
    outcome: &'static str,
    tree: Node,
    /// What its schema wants and it lacks.
    faults: Vec<Text>,
    pub gaps: Vec<Gap>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Node {
    Members(Vec<(Text, Node)>),
    Elements(Vec<Node>),
    /// It is whole without its claim, for which the page may have no room.
    Leaf {
        value: Text,
        status: Status,
        claim: Option<usize>,
        fault: Option<Text>,
    },
    Empty,
}

/// What the document has and the record lacks.
#[derive(Serialize)]
pub struct Gap {
    list: Text,
    text: Text,
    pub spot: Spot,
}

/// What is known of one record.
pub struct Reply<'a> {
    pub row: deciding::Record<'a>,
    pub tree: &'a Tree,
    /// The positions of the claims that stand at its leaves.
    pub claims: Vec<usize>,
    /// The cause of each bad item, by its number in the reply.
    pub faults: HashMap<usize, &'a str>,
}

impl Reply<'_> {
    /// `place_of` gives a claim's place among those that the page holds.
    pub fn describe(
        mut self,
        evaluation: &Evaluation,
        paper: Option<&Paper>,
        place_of: impl Fn(usize) -> Option<usize>,
        texts: &mut Texts,
    ) -> Record {
        let (log, mut leaves) = (evaluation.log(), HashMap::new());
        for (number, leaf) in self.tree.leaves().unwrap_or_default().into_iter().enumerate() {
            if let Some(fault) = self.faults.remove(&number) {
                let (value, fault) = (texts.add(&leaf.value.to_text()), Some(texts.add(fault)));
                leaves.insert(
                    leaf.path.pointer(),
                    Node::Leaf { value, status: Status::Refused, claim: None, fault },
                );
            }
        }
        for &position in &self.claims {
            let (claim, status) = (&log.claims[position], evaluation.status(position));
            let leaf = Node::Leaf {
                value: texts.add(log.text(claim.value)),
                status,
                claim: place_of(position),
                fault: None,
            };
            leaves.insert(log.text(claim.path).to_owned(), leaf);
        }
        let mut faults = Vec::from_iter(self.faults);
        faults.sort_unstable();
        let gap = |it: &deciding::LeftOut| Gap {
            list: texts.add(&it.list),
            text: texts.add(&it.text),
            spot: paper.map(|paper| paper.measured_spot(&it.bytes)).unwrap_or_default(),
        };
        Record {
            gaps: self.row.left_out.iter().map(gap).collect(),
            request: texts.add(self.row.request),
            subject: texts.add(self.row.subject),
            outcome: self.row.outcome,
            tree: node(&self.row.values, "", &mut leaves, texts),
            faults: texts.add_all(faults.into_iter().map(|(_, cause)| cause)),
        }
    }
}

fn node(json: &Json, path: &str, leaves: &mut HashMap<String, Node>, texts: &mut Texts) -> Node {
    let mut inner =
        |step: &str, json: &Json| (texts.add(step), node(json, &pointer_to(path, step), leaves, texts));
    match json {
        Json::Object(members) => {
            Node::Members(members.iter().map(|(name, member)| inner(name, member)).collect())
        }
        Json::List(elements) => Node::Elements(
            elements.iter().enumerate().map(|(index, it)| inner(&index.to_string(), it).1).collect(),
        ),
        _ => leaves.remove(path).unwrap_or(Node::Empty),
    }
}
