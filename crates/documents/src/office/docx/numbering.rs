//! The numbers that Word puts before paragraphs. A reader sees `4.2 (b)`, though the text does not hold it.

use hashbrown::HashMap;

use crate::Error;
use crate::office::xml::{Step, walk};

const LEVELS: usize = 9;

#[derive(Clone, Default)]
struct Level {
    start: usize,
    format: String,
    /// As in `%1.%2`.
    pattern: String,
    /// It writes the numbers of all levels in digits.
    is_legal: bool,
}

#[derive(Clone, Default)]
struct Scheme {
    levels: [Level; LEVELS],
    counts: [Option<usize>; LEVELS],
}

#[derive(Default)]
struct List {
    scheme: String,
    /// The numbers at which it starts anew, until it has.
    restarts: [Option<usize>; LEVELS],
}

#[derive(Default)]
pub struct Numbering {
    /// Lists that share a scheme count on from one another.
    schemes: HashMap<String, Scheme>,
    lists: HashMap<usize, List>,
}

impl Numbering {
    pub fn read(xml: &str) -> Result<Self, Error> {
        const MOST_LISTS: usize = 50_000;
        let mut all = Self::default();
        let (mut scheme, mut list, mut level) = (String::new(), 0, 0);
        walk(xml, |step, outer| {
            let Step::Start(element) = step else { return Ok(true) };
            let number =
                |name| element.get(name).and_then(|number| number.parse::<usize>().ok()).unwrap_or(0);
            match (element.name(), outer) {
                ("abstractNum", _) => scheme = element.get("abstractNumId").unwrap_or_default(),
                ("num", _) => list = number("numId"),
                ("lvl", "lvlOverride") => return Ok(false),
                ("lvl" | "lvlOverride", _) => level = number("ilvl").min(LEVELS - 1),
                ("abstractNumId", "num") => all.lists.entry(list).or_default().scheme = element.value(),
                ("startOverride", _) => all.lists.entry(list).or_default().restarts[level] = element.number(),
                (name, "lvl") => {
                    let level = &mut all.schemes.entry_ref(&scheme).or_default().levels[level];
                    match name {
                        "start" => level.start = element.number().unwrap_or(1),
                        "numFmt" => level.format = element.value(),
                        "lvlText" => level.pattern = element.value().chars().take(100).collect(),
                        "isLgl" => level.is_legal = element.is_on(),
                        _ => {}
                    }
                }
                _ => {}
            }
            Ok(all.schemes.len().max(all.lists.len()) < MOST_LISTS)
        })?;
        Ok(all)
    }

    /// Counts a paragraph, and returns what stands before it. A bullet is nothing that anyone quotes.
    pub fn next(&mut self, list: usize, level: usize) -> Option<String> {
        let list = self.lists.get_mut(&list)?;
        let Scheme { levels, counts } = self.schemes.get_mut(&list.scheme)?;
        let own = levels.get(level)?;
        let counted = counts[level].map_or(own.start, |count| count.saturating_add(1));
        counts[level] = Some(list.restarts[level].take().unwrap_or(counted));
        counts[level + 1..].fill(None);
        let mut label = own.pattern.clone();
        for (at, (outer, count)) in levels.iter().zip(&*counts).enumerate().take(level + 1) {
            let format = if own.is_legal && at < level { "decimal" } else { &outer.format };
            label = label.replace(&format!("%{}", at + 1), &spell(count.unwrap_or(outer.start), format));
        }
        (own.format != "bullet" && !label.is_empty()).then_some(label)
    }
}

fn spell(number: usize, format: &str) -> String {
    let letters = || char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat((number - 1) / 26 + 1);
    match format {
        "none" => String::new(),
        _ if !(1..1000).contains(&number) => number.to_string(),
        "lowerLetter" => letters(),
        "upperLetter" => letters().to_uppercase(),
        "lowerRoman" => roman(number),
        "upperRoman" => roman(number).to_uppercase(),
        "decimalZero" => format!("{number:02}"),
        _ => number.to_string(),
    }
}

pub fn roman(number: usize) -> String {
    const DIGITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let digit = |value: usize, [one, five, ten]: [char; 3]| {
        DIGITS[value % 10].chars().map(move |c| {
            if c == 'i' {
                one
            } else if c == 'v' {
                five
            } else {
                ten
            }
        })
    };
    digit(number / 100, ['c', 'd', 'm'])
        .chain(digit(number / 10, ['x', 'l', 'c']))
        .chain(digit(number, ['i', 'v', 'x']))
        .collect()
}
