//! Requests and results that have not yet met. In a large batch, their texts wait in the spool.

use std::borrow::Cow;
use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::pairing::stem;
use super::{Asked, Name, Response, Returned};
use crate::import::Format;
use crate::log::spool::{Spool, Spooled};

#[derive(Default)]
pub struct Calls {
    pub asked: Vec<Asked>,
    pub returned: Vec<Returned>,
}

/// For each long text of a call, in order, where it is while the call has an empty one.
pub type Away = Vec<Option<Spooled>>;

/// The text of a message.
#[derive(Clone, Copy)]
pub struct Whereabouts<'a>(&'a str, Option<&'a Spooled>);

impl<'a> Whereabouts<'a> {
    pub fn text(self) -> Result<Cow<'a, str>, String> {
        self.1.map_or(Ok(self.0.into()), |away| Ok(String::from(away.read()?).into()))
    }
}

impl Calls {
    pub fn add_asked(&mut self, mut asked: Asked, spool: Option<&mut Spool>) {
        spool.into_iter().for_each(|spool| asked.long_texts().put_away(spool));
        self.asked.push(asked);
    }

    pub fn add_returned(&mut self, mut returned: Returned, spool: Option<&mut Spool>) {
        spool.into_iter().for_each(|spool| returned.long_texts().for_each(|texts| texts.put_away(spool)));
        self.returned.push(returned);
    }

    /// Gives all calls their texts back.
    pub fn fetch(&mut self) -> Result<(), String> {
        let of_requests = self.asked.iter_mut().map(Asked::long_texts);
        of_requests
            .chain(self.returned.iter_mut().flat_map(Returned::long_texts))
            .try_for_each(LongTexts::fetch)
    }

    /// The documents that are all the text of a message.
    pub fn messages(&self) -> impl Iterator<Item = Whereabouts<'_>> {
        let asked = self.asked.iter().chain(self.returned.iter().filter_map(|it| it.echo.as_ref()));
        asked.flat_map(|asked| {
            let texts =
                asked.documents.iter().filter_map(|it| Some((it.is_message, it.text.as_deref().ok()?)));
            let messages = texts.enumerate().filter(|(_, (is_message, _))| *is_message);
            messages.map(|(at, (_, text))| Whereabouts(text, asked.away.get(at).and_then(Option::as_ref)))
        })
    }

    pub fn has_batch(&self) -> bool {
        self.asked
            .iter()
            .map(|it| it.provider)
            .chain(self.returned.iter().map(|it| it.provider))
            .any(Format::is_batch)
    }

    /// The calls of each name. A single response gets the name of the only single request, or of the
    /// one whose file is named like its own.
    pub fn by_name(self, files: &[String]) -> impl Iterator<Item = Self> + Send + use<> {
        let mut singles: HashMap<Option<Vec<String>>, Option<Name>> = HashMap::new();
        let mut groups: BTreeMap<Name, Self> = BTreeMap::new();
        for asked in self.asked {
            if matches!(asked.name, Name::MadeUp(_)) {
                for key in [None, Some(stem(&files[asked.place.file as usize]))] {
                    let only = singles.entry(key).or_insert_with(|| Some(asked.name.clone()));
                    only.take_if(|only| *only != asked.name);
                }
            }
            push_tightly(&mut groups.entry(asked.name.clone()).or_default().asked, asked);
        }
        for mut returned in self.returned {
            if returned.name == Name::Unknown {
                let keys = [Some(stem(&files[returned.place.file as usize])), None];
                returned.name =
                    keys.iter().find_map(|key| singles.get(key)?.clone()).unwrap_or(Name::Unknown);
            }
            push_tightly(&mut groups.entry(returned.name.clone()).or_default().returned, returned);
        }
        groups.into_values()
    }
}

/// Most names have one request and one result, and a list would make room for four.
fn push_tightly<T>(list: &mut Vec<T>, item: T) {
    list.reserve_exact(usize::from(list.is_empty()));
    list.push(item);
}

struct LongTexts<'a>(Vec<&'a mut String>, &'a mut Away);

impl LongTexts<'_> {
    fn put_away(self, spool: &mut Spool) {
        *self.1 = self.0.into_iter().map(|text| spool.put(text).inspect(|_| *text = String::new())).collect();
    }

    fn fetch(self) -> Result<(), String> {
        let mut away =
            self.0.into_iter().zip(std::mem::take(self.1)).filter_map(|(text, away)| Some((text, away?)));
        away.try_for_each(|(text, away)| away.read().map(|read| *text = read.into()))
    }
}

impl Asked {
    /// Its documents come first.
    fn long_texts(&mut self) -> LongTexts<'_> {
        let documents = self.documents.iter_mut().filter_map(|document| document.text.as_mut().ok());
        LongTexts(
            documents.chain(self.other_messages.iter_mut().map(|(_, text)| text)).collect(),
            &mut self.away,
        )
    }
}

impl Returned {
    fn long_texts(&mut self) -> impl Iterator<Item = LongTexts<'_>> {
        let Response { text, calls, away, .. } = &mut self.response;
        self.echo
            .iter_mut()
            .map(Asked::long_texts)
            .chain([LongTexts([text].into_iter().chain(calls).collect(), away)])
    }
}
