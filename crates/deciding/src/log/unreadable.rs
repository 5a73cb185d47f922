//! The sources whose text is not at hand, or not all of it.

use words::{counted, natural_order};

use super::Log;
use super::members::excerpt;
use crate::firsts::Firsts;

/// Each with its cause.
pub struct Unreadable {
    absent: Firsts<String>,
    partly_read: Firsts<String>,
}

impl Unreadable {
    pub fn in_log(log: &Log) -> Self {
        let read = log.sources.iter().filter(|source| source.text.document().is_none());
        let absent =
            read.chain(log.quoted_documents()).filter_map(|it| Some((it.id, it.text.as_ref().err()?)));
        let mut absent = Vec::from_iter(absent.map(|(id, cause)| (log.text(id), cause)));
        absent.sort_by(|a, b| natural_order(a.0, b.0));
        let partly_read = log.quoted_documents().filter_map(|it| Some((log.text(it.id), it.text.unread()?)));
        Self {
            absent: Firsts::of(absent.into_iter(), |(id, cause)| (id, cause.clone())),
            partly_read: Firsts::of(partly_read, |it| it),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.absent.add(other.absent);
        self.partly_read.add(other.partly_read);
    }

    /// `log` is the whole one.
    pub fn warnings(&self, log: &Log) -> Vec<String> {
        let unfound = log.unfound_sources.first().map(|(id, cause)| (id.as_str(), cause));
        let absent = self.absent.first().or(unfound).map(|(id, cause)| {
            match (excerpt(id), self.absent.count + log.unfound_sources.len()) {
                (id, 1) => format!("the text of the source `{id}` is not at hand: {cause}"),
                (id, count) => {
                    format!("the texts of {} are not at hand; for `{id}`, {cause}", counted(count, "source"))
                }
            }
        });
        let partly_read =
            self.partly_read.first().map(|(id, unread)| match (excerpt(id), self.partly_read.count) {
                (id, 1) => format!("the source `{id}` was not read in full: {unread}"),
                (id, count) => {
                    format!("{} were not read in full; in `{id}`, {unread}", counted(count, "source"))
                }
            });
        absent.into_iter().chain(partly_read).collect()
    }
}
