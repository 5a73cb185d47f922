//! The formatting that bears on what a reader sees, and the styles that hand it down.

use hashbrown::HashMap;

use crate::Error;
use crate::colour::{Colour, PAPER, stands_out};
use crate::office::xml::{Element, Step, walk};
use crate::scripts::Script;
use crate::symbol_font::SymbolFont;

/// The ids under which the file's defaults are kept, and its style for a paragraph that names none.
pub const DEFAULTS: &str = " defaults";
pub const USUAL: &str = " usual";

/// What a style, a paragraph or a run sets. All else it takes from what is around it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Format {
    is_vanished: Option<bool>,
    is_struck: Option<bool>,
    is_tiny: Option<bool>,
    /// The inner nothing is the automatic colour, which always shows, or a ground that is not known.
    ink: Option<Option<Colour>>,
    pub ground: Option<Option<Colour>>,
    pub script: Option<Script>,
    pub font: Option<Option<SymbolFont>>,
    /// Of a heading, from 0.
    pub outline: Option<usize>,
    pub list: Option<usize>,
    pub level: Option<usize>,
}

impl Format {
    /// Takes note of a property, if it is one that matters.
    pub fn set(&mut self, property: &Element) {
        match property.name() {
            "vanish" => self.is_vanished = Some(property.is_on()),
            "strike" | "dstrike" => self.is_struck = Some(property.is_on() || self.is_struck == Some(true)),
            // In halves of a point.
            "sz" => self.is_tiny = property.number().map(|size| size <= 5),
            "color" => self.ink = Some(from_hex(&property.value())),
            // A pattern lays its own colour over the fill.
            "shd" => {
                let colour = |name| property.get(name).and_then(|digits| from_hex(&digits));
                self.ground = match &*property.value() {
                    "nil" => self.ground,
                    "" | "clear" => colour("fill").map(Some).or(self.ground),
                    "solid" => Some(colour("color").or(Some([0.0; 3]))),
                    _ => Some(None),
                }
            }
            "rFonts" => self.font = property.get("ascii").map(|name| SymbolFont::named(&name)).or(self.font),
            "outlineLvl" => self.outline = property.number(),
            // In halves of a point.
            "position" => match property.value().parse() {
                Ok(5..) => self.script = Some(Script::Raised),
                Ok(..=-5) => self.script = Some(Script::Lowered),
                _ => {}
            },
            "w" => {
                self.is_tiny =
                    property.number().filter(|&percent| percent < 15).map(|_| true).or(self.is_tiny)
            }
            "highlight" => match &*property.value() {
                "none" => {}
                "white" => self.ground = Some(Some(PAPER)),
                "black" => {
                    (self.ground, self.ink) = (Some(Some([0.0; 3])), self.ink.or(Some(Some([0.0; 3]))))
                }
                _ => self.ground = Some(None),
            },
            "vertAlign" => {
                self.script = Some(match &*property.value() {
                    "superscript" => Script::Raised,
                    "subscript" => Script::Lowered,
                    _ => Script::Level,
                });
            }
            "numId" => self.list = property.number(),
            "ilvl" => self.level = property.number(),
            _ => {}
        }
    }

    pub fn over(self, outer: Self) -> Self {
        Self {
            is_vanished: self.is_vanished.or(outer.is_vanished),
            is_struck: self.is_struck.or(outer.is_struck),
            is_tiny: self.is_tiny.or(outer.is_tiny),
            ink: self.ink.or(outer.ink),
            ground: self.ground.or(outer.ground),
            script: self.script.or(outer.script),
            font: self.font.or(outer.font),
            outline: self.outline.or(outer.outline),
            list: self.list.or(outer.list),
            level: self.level.or(outer.level),
        }
    }

    pub fn is_hidden(self) -> bool {
        let colours = self.ink.flatten().zip(self.ground.unwrap_or(Some(PAPER)));
        [self.is_vanished, self.is_struck, self.is_tiny].contains(&Some(true))
            || colours.is_some_and(|(ink, ground)| !stands_out(ink, ground, 1.0))
    }
}

pub fn from_hex(digits: &str) -> Option<Colour> {
    crate::colour::parse(digits).map(|colour| colour.0)
}

/// By id: what each style sets, and the style that it is based on.
pub struct Styles(HashMap<String, (Format, String)>);

impl Styles {
    pub fn read(xml: &str) -> Result<Self, Error> {
        let mut styles: Vec<(String, (Format, String))> = Vec::new();
        walk(xml, |step, _| {
            let Step::Start(element) = step else { return Ok(true) };
            match (element.name(), styles.last_mut()) {
                ("docDefaults", _) => styles.push((DEFAULTS.into(), Default::default())),
                ("style", _) => {
                    let id = element.get("styleId").unwrap_or_default();
                    if element.get("default").is_some_and(|it| it != "0")
                        && element.get("type").as_deref() == Some("paragraph")
                    {
                        styles.push((USUAL.into(), (Format::default(), id.clone())));
                    }
                    styles.push((id, Default::default()));
                }
                ("name", Some((_, (format, _)))) => {
                    let level = element
                        .value()
                        .to_lowercase()
                        .strip_prefix("heading ")
                        .and_then(|it| it.parse::<usize>().ok());
                    format.outline = level.map(|level| level.saturating_sub(1));
                }
                ("basedOn", Some((_, (_, base)))) => *base = element.value(),
                // Which cells of a table it shades is not worked out, so their ground is not known.
                ("tblStylePr", Some((_, (format, _)))) => format.ground = Some(None),
                (_, Some((_, (format, _)))) => format.set(element),
                _ => {}
            }
            Ok(!matches!(element.name(), "tblStylePr" | "rPrChange" | "pPrChange" | "latentStyles"))
        })?;
        Ok(Self(styles.into_iter().collect()))
    }

    pub fn get(&self, id: &str) -> Format {
        const LONGEST_CHAIN: usize = 32;
        let chain = std::iter::successors(self.0.get(id), |(_, base)| self.0.get(base)).take(LONGEST_CHAIN);
        chain.fold(Format::default(), |own, &(base, _)| own.over(base))
    }
}
