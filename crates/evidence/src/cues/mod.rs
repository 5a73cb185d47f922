//! Finds the cues, such as "denies" or "was ruled out", that reach a place in a text. It knows no word of
//! any language: the caller gives each phrase, and its part.
//!
//! A text is cut into `words` once, and the phrases are found in a tree of their words. One sweep in each
//! direction then notes where each of the `scopes` starts and stops, so a look-up is a binary search,
//! however long the sentence is.

mod scopes;
mod sieve;
mod words;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use strum::EnumString;

pub use scopes::Scopes;
use sieve::Sieve;
use words::{Token, Vocabulary, Word};

/// The part that a phrase plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum CueRole {
    /// A cue for what follows it in its sentence.
    Forward,
    /// A cue for what precedes it.
    Backward,
    /// A cue for the next word.
    Next,
    /// A cue for the word before it.
    Previous,
    /// A cue for its whole sentence, whatever else stands there.
    Sentence,
    /// Ends the scope of a forward cue.
    EndsForward,
    /// Ends the scope of a backward cue.
    EndsBackward,
    /// A shorter cue inside it, of any group, reaches no further than this phrase does.
    LookAlike,
}

/// A phrase to look for. Letter case and typography are free, and `#` stands for any number.
#[derive(Clone, Copy, Debug)]
pub struct CuePhrase<'a> {
    /// Its words.
    pub text: &'a str,
    /// The part that it plays.
    pub role: CueRole,
    /// A phrase ends only the scopes of its own group.
    pub group: usize,
}

/// Phrases, ready to be looked for in any number of texts.
///
/// ```
/// use groundrules_evidence::{CuePhrase, CueRole, Cues};
///
/// let phrase = |text, role| CuePhrase { text, role, group: 0 };
/// let cues = Cues::new(&[phrase("no", CueRole::Forward), phrase("but", CueRole::EndsForward)]);
/// let scopes = cues.scopes("No fever, but a cough.");
/// assert_eq!(scopes.over(3..8).collect::<Vec<_>>(), [0]);
/// assert_eq!(scopes.over(16..21).count(), 0);
/// ```
pub struct Cues {
    vocabulary: Vocabulary,
    /// From a node of the tree and a word to the next node. The root is 0.
    edges: HashMap<(usize, Word), usize>,
    /// By node: the phrases that end there.
    endings: Vec<SmallVec<[Phrase; 2]>>,
    /// No cue is without one of these words.
    keys: Sieve,
}

#[derive(Clone, Copy)]
struct Phrase {
    /// Its place in the caller's list.
    index: usize,
    role: CueRole,
    group: usize,
}

/// A phrase, and the tokens `start..end` that spell it.
#[derive(Clone, Copy)]
struct Hit {
    phrase: Phrase,
    start: usize,
    end: usize,
}

impl Cues {
    /// Prepares the search.
    pub fn new(phrases: &[CuePhrase]) -> Self {
        let (mut vocabulary, mut edges, mut endings) =
            (Vocabulary::default(), HashMap::new(), vec![SmallVec::new()]);
        let (mut keys, mut cues) = (HashSet::new(), Vec::new());
        for (index, &CuePhrase { text, role, group }) in phrases.iter().enumerate() {
            let (mut node, words) = (0, vocabulary.learn(text));
            if !matches!(role, CueRole::EndsForward | CueRole::EndsBackward | CueRole::LookAlike) {
                cues.push(words.clone());
            }
            for (word, _) in words {
                node = *edges.entry((node, word)).or_insert_with(|| {
                    endings.push(SmallVec::new());
                    endings.len() - 1
                });
            }
            endings[node].push(Phrase { index, role, group });
        }
        cues.sort_by_key(Vec::len);
        for words in cues {
            let is_known = words.iter().any(|(word, _)| keys.contains(word));
            keys.extend(
                words.iter().max_by_key(|(_, length)| length).filter(|_| !is_known).map(|(word, _)| *word),
            );
        }
        let keys = Sieve::new(vocabulary.spellings(|word| keys.contains(&word)));
        Self { vocabulary, edges, endings, keys }
    }

    /// False only where `text` surely has no cue, which is far quicker to tell than its scopes.
    pub fn may_be_in(&self, text: &str) -> bool {
        self.keys.may_be_in(text)
    }

    /// The scope of each cue in `text`.
    pub fn scopes(&self, text: &str) -> Scopes {
        let tokens = self.vocabulary.read(text);
        let hits = self.hits(&tokens);
        Scopes::new(text, tokens, &hits)
    }

    /// Every occurrence of a phrase, by start and then by end.
    fn hits(&self, tokens: &[Token]) -> Vec<Hit> {
        let mut hits = Vec::new();
        for start in 0..tokens.len() {
            let mut node = 0;
            for (token, end) in tokens[start..].iter().zip(start + 1..) {
                match token.word.and_then(|word| self.edges.get(&(node, word))) {
                    Some(&next) => node = next,
                    // "ruled-out" is "ruled out".
                    None if node > 0 && token.is_hyphen() && !tokens[end - 2].is_hyphen() => continue,
                    None => break,
                }
                hits.extend(self.endings[node].iter().map(|&phrase| Hit { phrase, start, end }));
            }
        }
        hits
    }
}
