//! Puts the attempts at one name in order, and gives each an id of its own.
//!
//! Each model has a chain to itself, so that one's success never hides another's failure. So has each
//! document, and each prompt where no times tell which came first.

use data_encoding::HEXLOWER;
use hashbrown::HashSet;
use words::natural_order;

use super::attempt::Attempt;
use super::join::Parts;
use super::{Asked, Joiner};
use crate::import::Format;
use crate::import::emitted::Emitted;
use crate::log::{LogLine, Outcome};

const TWO_TEXTS: &str = "another request with this id shows another text, so neither is known to be current; \
    cut the document out with `[source]` in a `--map`, or read each batch by itself";

/// A request that no attempt has answered.
#[derive(Debug)]
pub struct Again {
    pub name: String,
    pub place: LogLine,
    pub provider: Format,
    /// That of its last attempt.
    pub outcome: Outcome,
    pub line: Option<String>,
}

pub fn parts(
    mut attempts: Vec<Attempt>,
    requests: &[Asked],
    joiner: &Joiner,
    unanswered: &mut Vec<Again>,
) -> Parts {
    let (mut parts, mut ids, is_alone) = (Parts::new(), HashSet::new(), attempts.len() == 1);
    let time = |it: &Attempt| it.at().or_else(|| joiner.batches.start(it.returned?.place.file));
    let is_dated = attempts.iter().all(|attempt| attempt.returned.is_none() || time(attempt).is_some());
    let splits_prompts = !is_dated && attempts.iter().all(|attempt| attempt.knows_prompt);
    // Attempts follow their times. Without a time for each, failures come first, since a retry follows one.
    let order = |it: &Attempt| {
        (
            it.returned.is_none(),
            time(it).filter(|_| is_dated),
            it.is_answered(),
            it.at(),
            it.digest(),
            it.asked.digest,
        )
    };
    attempts.sort_by_cached_key(|it| (chain_of(it, splits_prompts), order(it)));
    let other_text = attempts
        .iter()
        .find(|it| it.asked.provider.is_batch() && !it.revisions().eq(attempts[0].revisions()));
    parts.extend(other_text.map(|it| (it.asked.place, Emitted::Warning(TWO_TEXTS.into()))));
    for chain in attempts.chunk_by(|a, b| chain_of(a, splits_prompts) == chain_of(b, splits_prompts)) {
        let mut retry_of = None;
        for (number, attempt) in (1..).zip(chain) {
            let mut id = attempt.asked.name.text().to_owned();
            if !is_alone {
                id = joiner.unused(format!("{id}~{}", HEXLOWER.encode(&attempt.digest()[..4])));
                while !ids.insert(id.clone()) {
                    id = joiner.unused(id + "~");
                }
            }
            parts.extend(attempt.parts(&id, number, retry_of.as_deref(), joiner));
            retry_of = (!attempt.is_answered()).then_some(id);
        }
        unanswered.extend(again(chain, requests));
    }
    parts
}

fn addressee(asked: &Asked) -> (Format, &str) {
    (asked.provider, &asked.model)
}

fn chain_of<'a>(attempt: &Attempt<'a>, splits_prompts: bool) -> impl Ord + use<'a> {
    let asked = attempt.asked;
    let texts: Vec<_> = attempt.revisions().collect();
    (addressee(asked), texts, splits_prompts.then_some(&asked.prompt))
}

fn again(chain: &[Attempt], requests: &[Asked]) -> Option<Again> {
    let is_answered = |last: &Attempt| {
        chain.iter().any(|it| it.is_answered() && (it.asked.prompt == last.asked.prompt || !it.knows_prompt))
    };
    let last = chain.last().filter(|last| last.returned.is_none() || !is_answered(last))?;
    // Of requests that differ in a number, such as their limit on tokens, this is the larger.
    let alike = requests.iter().filter(|asked| {
        last.returned.is_some()
            && addressee(asked) == addressee(last.asked)
            && (asked.prompt == last.asked.prompt || !last.knows_prompt)
    });
    let line = alike.filter_map(|asked| asked.line.as_ref()).max_by(|a, b| natural_order(a, b));
    Some(Again {
        name: last.asked.name.text().to_owned(),
        place: last.asked.place,
        provider: last.asked.provider,
        outcome: last.outcome,
        line: line.or(last.asked.line.as_ref()).cloned(),
    })
}
