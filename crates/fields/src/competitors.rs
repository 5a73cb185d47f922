//! Holds a place against the other values that stand at labels of its field.

use std::cell::LazyCell;

use documents::{Label, LabelKind};
use evidence::{Shape, ValueLevel, figures, match_value, meaning};

use crate::naming::{Asker, Labelled, Naming};
use crate::record::{Leaf, Record};
use crate::slots::Slot;
use crate::standing::{Names, Standing};
use crate::survey::{MOST_PICKERS, MOST_READ, SLACK, Survey, TIGHT};
use crate::vocabulary::Kind;

impl<'a> Survey<'a> {
    /// The label of a place, and the other values that stand at labels of the field.
    pub(crate) fn standing<'q>(&'q self, asker: &Asker<'q>, leaf: &Leaf, place: Labelled<'q>) -> Standing {
        let naming = asker.naming(&place);
        let label = Some(naming).filter(|it| it.names != Names::Nothing || leaf.is_searched);
        let mut standing = Standing { label: label.and_then(Naming::to_label), ..Standing::default() };
        let others = self.competitors(asker, leaf, &place, &naming);
        let Some((other, other_naming)) = others.iter().max_by_key(|(_, naming)| naming.closeness) else {
            return Standing {
                amounts: self.amounts(asker, naming.names != Names::Rival && leaf.is_searched),
                ..standing
            };
        };
        standing.other = Some(other.to_other(self.structure.text(), other_naming));
        let alike = others
            .iter()
            .filter(|(_, other)| other.closeness + SLACK >= naming.closeness)
            .map(|(slot, _)| &slot.place);
        standing.picked_by =
            (naming.names == Names::Own).then(|| picker(asker.record, leaf, &place, alike)).flatten();
        Standing { amounts: self.amounts(asker, naming.names != Names::Rival), ..standing }
    }

    fn competitors<'q>(
        &'q self,
        asker: &Asker<'q>,
        leaf: &Leaf,
        place: &Labelled,
        naming: &Naming,
    ) -> Vec<(&'q Slot<'a>, Naming<'q>)> {
        let (text, is_flat) = (self.structure.text(), leaf.path.is_empty() && !leaf.is_searched);
        let is_code = self.vocabulary.kind(asker.field) == Some(Kind::Code);
        // A name has parts, and a list has other members. But what stands under another title is neither.
        let has_peers = matches!(leaf.path.last(), Some(crate::Step::Index(_)))
            || asker.shape == Shape::Words && naming.names == Names::Own && !is_code;
        let is_named =
            naming.names == Names::Own && naming.label.is_some_and(|label| label.kind < LabelKind::Block);
        if has_peers && (is_named || asker.shape != Shape::Words || !self.has_other_title(asker, place)) {
            return Vec::new();
        }
        let mut others = self.slots(leaf.is_searched || naming.names == Names::Rival).at_own_labels(asker);
        if others.is_empty() {
            return others;
        }
        let own = figures(text, place.bytes.clone())
            .pop()
            .map_or_else(|| meaning(leaf.value), |figure| figure.meaning);
        let line = |place: &Labelled| self.structure.cells()[place.cell].line;
        others.retain(|(slot, other)| {
            let kind = other.label.map(|label| label.kind);
            let is_stated = matches!(kind, Some(LabelKind::Pair | LabelKind::Row));
            let is_same = || match slot.shape {
                Shape::Words => {
                    match_value(leaf.value, &text[slot.place.bytes.clone()]) != ValueLevel::Absent
                }
                _ => slot.meaning == own,
            };
            // Flat claims of one property may be about many things, each with a line of its own.
            let counts = match naming.names {
                _ if other.is_loose && !naming.is_loose => false,
                _ if slot.shape == Shape::Words
                    && (other.closeness < TIGHT
                        || self.vocabulary.lexicon.knows_all(&text[slot.place.bytes.clone()])) =>
                {
                    false
                }
                Names::Own if is_code && slot.shape == Shape::Words => {
                    other.closeness >= naming.closeness + SLACK
                        && text[slot.place.bytes.clone()].contains(char::is_numeric)
                }
                Names::Own if is_code => other.closeness >= naming.closeness,
                Names::Own => !is_flat || is_stated && line(&slot.place) == line(place),
                Names::Nothing if is_flat => is_stated && other.closeness >= TIGHT,
                _ => slot.shape != Shape::Words || is_stated || kind == Some(LabelKind::Block),
            };
            counts && slot.competes_with(text, &place.bytes) && !is_same()
        });
        others.truncate(if is_flat && naming.names == Names::Nothing && others.len() > 1 {
            0
        } else {
            usize::MAX
        });
        others
    }

    fn has_other_title(&self, asker: &Asker, place: &Labelled) -> bool {
        self.structure.title(place.bytes.start).is_some_and(|words| {
            let title = [Label { kind: LabelKind::Pair, words }];
            !asker.may_name(&Labelled::with(&title, self.structure, self.vocabulary, place.bytes.clone()))
        })
    }

    fn amounts(&self, asker: &Asker, are_wanted: bool) -> Vec<(String, String)> {
        if !are_wanted
            || asker.shape != Shape::Number
            || self.vocabulary.kind(asker.field) != Some(Kind::Amount)
        {
            return Vec::new();
        }
        self.amounts.get_or_init(|| self.slots(true).common_amounts(self.structure, self.vocabulary)).clone()
    }
}

/// The value of a leaf that the labels of `place` have, if each competitor has fewer of the record's values in its own.
fn picker<'p>(
    record: &Record,
    leaf: &Leaf,
    place: &Labelled,
    competitors: impl Iterator<Item = &'p Labelled<'p>>,
) -> Option<String> {
    let members =
        record.members.iter().enumerate().filter(|&(at, member)| {
            at != leaf.member && member.field.list.is_none() && member.value.len() > 1
        });
    let mut values = Vec::new();
    for (_, member) in members.take(MOST_PICKERS) {
        values.push(member.value.to_owned());
        values.extend(
            (member.shape() == Some(Shape::Date)).then(|| meaning(member.value).chars().take(4).collect()),
        );
    }
    let has = |place: &Labelled, value: &str| {
        let mut labels = place.labels.iter().filter(|(label, _)| {
            matches!(label.kind, LabelKind::Column | LabelKind::Row | LabelKind::Heading)
        });
        labels.any(|(label, _)| match_value(value, label.words) != ValueLevel::Absent)
    };
    let sides = LazyCell::new(|| values.iter().partition::<Vec<_>, _>(|value| has(place, value)));
    let mut picker = None;
    for competitor in competitors.take(MOST_READ) {
        let (own, others) = &*sides;
        picker = Some(
            *own.iter()
                .find(|value| !has(competitor, value))
                .filter(|_| !others.iter().any(|value| has(competitor, value)))?,
        );
    }
    picker.cloned()
}
