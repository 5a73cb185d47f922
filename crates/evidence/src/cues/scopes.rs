//! Works out how far each cue reaches.
//!
//! Cues of one group that reach alike share a *lane*, in which only the nearest one matters. A backward lane is
//! a forward one over the mirrored text, so one sweep serves both.

use std::collections::BTreeMap;
use std::ops::Range;

use super::words::{Shape, Token};
use super::{CueRole, Hit};
use crate::sentence::{self, REACH};

/// The scopes of the cues in one text.
pub struct Scopes {
    tokens: Vec<Token>,
    lanes: Vec<Lane>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Forward,
    Backward,
}

/// What stops the cues of a lane, beside the end of their sentence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    /// A phrase that ends scopes, or the bracket around the cue.
    Clause,
    /// A limit of their own, a word or two on.
    Limit,
    Nothing,
}

/// An occurrence of a cue. Its places count tokens in the way of its lane.
#[derive(Clone, Copy)]
struct Cue {
    phrase: usize,
    start: usize,
    end: usize,
    limit: usize,
}

/// At one place, they happen in this order.
enum Event {
    SentenceEnds,
    ScopeEnds,
    BracketCloses,
    BracketOpens,
    Cue(Cue),
}

struct Lane {
    way: Way,
    /// From each of these places on, the cue in force.
    changes: Vec<(usize, Option<Cue>)>,
}

impl Scopes {
    pub(super) fn new(text: &str, tokens: Vec<Token>, hits: &[Hit]) -> Self {
        let mut scopes = Self { tokens, lanes: Vec::new() };
        let cues = scopes.cues_by_lane(hits);
        if cues.is_empty() {
            return scopes;
        }
        let first_from = |byte| scopes.tokens.partition_point(|token| (token.bytes.start as usize) < byte);
        let sentence_ends: Vec<usize> = sentence::sentence_ends(text).map(first_from).collect();
        for ((group, way, stop), mut events) in cues {
            let ends = sentence_ends.iter().map(|&at| (scopes.along(way, at..at).start, Event::SentenceEnds));
            events.extend(ends);
            if stop == Stop::Clause {
                events.extend(scopes.clause_events(hits, group, way));
            }
            scopes.lanes.push(Lane::swept(way, events));
        }
        scopes
    }

    /// The cues that reach these bytes of the text from outside them, each as its place in the list of phrases.
    /// Of those that reach alike, it gives the nearest.
    pub fn over(&self, place: Range<usize>) -> impl Iterator<Item = usize> {
        let first = self.tokens.partition_point(|token| token.bytes.end as usize <= place.start);
        let end = self.tokens.partition_point(|token| (token.bytes.start as usize) < place.end);
        self.lanes.iter().filter_map(move |lane| {
            let at = self.along(lane.way, first..end).start;
            let cue = lane.changes[..lane.changes.partition_point(|&(from, _)| from <= at)].last()?.1?;
            let bytes = &self.token(lane.way, cue.start)?.bytes;
            let gap = place.start.saturating_sub(bytes.end as usize)
                + (bytes.start as usize).saturating_sub(place.end);
            ((cue.end..cue.limit).contains(&at) && gap <= REACH).then_some(cue.phrase)
        })
    }

    fn along(&self, way: Way, tokens: Range<usize>) -> Range<usize> {
        match way {
            Way::Forward => tokens,
            Way::Backward => self.tokens.len() - tokens.end..self.tokens.len() - tokens.start,
        }
    }

    fn token(&self, way: Way, at: usize) -> Option<&Token> {
        (at < self.tokens.len()).then(|| &self.tokens[self.along(way, at..at + 1).start])
    }

    fn cues_by_lane(&self, hits: &[Hit]) -> BTreeMap<(usize, Way, Stop), Vec<(usize, Event)>> {
        let look_alikes: Vec<&Hit> =
            hits.iter().filter(|hit| hit.phrase.role == CueRole::LookAlike).collect();
        let longest = look_alikes.iter().map(|hit| hit.end - hit.start).max().unwrap_or(0);
        let around = |hit: &Hit| {
            let earlier = &look_alikes[..look_alikes.partition_point(|other| other.start <= hit.start)];
            let mut near = earlier.iter().rev().take_while(|other| other.start + longest >= hit.end);
            near.find(|other| other.end >= hit.end && other.end - other.start > hit.end - hit.start)
        };
        let mut lanes = BTreeMap::<_, Vec<_>>::new();
        for hit in hits {
            let (ways, stop): (&[Way], _) = match hit.phrase.role {
                CueRole::Forward => (&[Way::Forward], Stop::Clause),
                CueRole::Backward => (&[Way::Backward], Stop::Clause),
                CueRole::Next => (&[Way::Forward], Stop::Limit),
                CueRole::Previous => (&[Way::Backward], Stop::Limit),
                CueRole::Sentence => (&[Way::Forward, Way::Backward], Stop::Nothing),
                CueRole::EndsForward | CueRole::EndsBackward | CueRole::LookAlike => continue,
            };
            for &way in ways {
                let Range { start, end } = self.along(way, hit.start..hit.end);
                let has = |at: usize, shape| self.token(way, at).is_some_and(|token| token.shape == shape);
                let (stop, limit) = match (stop, around(hit)) {
                    (Stop::Nothing, _) | (Stop::Clause, None) => (stop, usize::MAX),
                    // "Without contrast" still denies the contrast, but "No. 5" does not deny the five.
                    (_, Some(phrase)) => {
                        let last = self.along(way, phrase.start..phrase.end).end;
                        (Stop::Limit, (end..last).find(|&at| has(at, Shape::Number)).unwrap_or(last))
                    }
                    (Stop::Limit, None) => {
                        let next = end + usize::from(has(end, Shape::Hyphen));
                        (stop, next + usize::from(has(next, Shape::Letters) || has(next, Shape::Number)))
                    }
                };
                let cue = Cue { phrase: hit.phrase.index, start, end, limit };
                lanes.entry((hit.phrase.group, way, stop)).or_default().push((start, Event::Cue(cue)));
            }
        }
        lanes
    }

    fn clause_events(&self, hits: &[Hit], group: usize, way: Way) -> impl Iterator<Item = (usize, Event)> {
        let (role, opening) = match way {
            Way::Forward => (CueRole::EndsForward, Shape::Opening),
            Way::Backward => (CueRole::EndsBackward, Shape::Closing),
        };
        let ends = hits.iter().filter(move |hit| (hit.phrase.role, hit.phrase.group) == (role, group));
        let brackets = self
            .tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| matches!(token.shape, Shape::Opening | Shape::Closing));
        let bracket = move |(at, token): (usize, &Token)| {
            let event = if token.shape == opening { Event::BracketOpens } else { Event::BracketCloses };
            (self.along(way, at..at + 1).start, event)
        };
        ends.map(move |hit| (self.along(way, hit.start..hit.end).start, Event::ScopeEnds))
            .chain(brackets.map(bracket))
    }
}

impl Event {
    /// Of two cues that start together, the shorter comes last and so is in force.
    fn order(&self) -> usize {
        match self {
            Self::SentenceEnds => 0,
            Self::ScopeEnds => 1,
            Self::BracketCloses | Self::BracketOpens => 2,
            Self::Cue(cue) => usize::MAX - cue.end,
        }
    }
}

impl Lane {
    fn swept(way: Way, mut events: Vec<(usize, Event)>) -> Self {
        events.sort_by_key(|(at, event)| (*at, event.order()));
        let (mut in_force, mut outside) = (None::<Cue>, Vec::<Option<Cue>>::new());
        let mut changes = Vec::new();
        for here in events.chunk_by(|a, b| a.0 == b.0) {
            let (at, mut starting) = (here[0].0, None);
            for (_, event) in here {
                let is_inside_cue = in_force.is_some_and(|cue| at < cue.end);
                match *event {
                    Event::SentenceEnds | Event::ScopeEnds if is_inside_cue => {}
                    Event::SentenceEnds => (in_force, outside) = (None, Vec::new()),
                    Event::ScopeEnds => in_force = outside.last().copied().flatten(),
                    Event::BracketOpens => outside.push(in_force),
                    Event::BracketCloses => {
                        // "(possible) pneumonia" and "pneumonia (since ruled out)" speak of what is outside.
                        let gets_out = in_force.is_some_and(|cue| way == Way::Backward || at <= cue.end);
                        in_force = outside.pop().filter(|_| !gets_out).unwrap_or(in_force);
                    }
                    Event::Cue(cue) => {
                        // In "no fever, no cough", the first has nothing to say of "no cough".
                        in_force = in_force.filter(|earlier| earlier.phrase != cue.phrase);
                        starting = Some(cue);
                    }
                }
            }
            changes.push((at, in_force));
            if starting.is_some() {
                in_force = starting;
                changes.push((at + 1, in_force));
            }
        }
        Self { way, changes }
    }
}
