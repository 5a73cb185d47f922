//! As much of CSS as tells whether text shows, and whether it is raised.

use hashbrown::HashMap;

use super::tokens::Tag;
use crate::colour::{Colour, PAPER, from_hex, stands_out};
use crate::scripts::Script;

/// How an element's text looks. Its children begin with the same.
#[derive(Clone, Copy)]
pub struct Look {
    /// No child can undo it: it is not displayed, off the screen, transparent or struck out.
    pub is_gone: bool,
    is_invisible: bool,
    is_tiny: bool,
    /// Nothing where they are not known.
    ink: Option<Colour>,
    ground: Option<Colour>,
    pub script: Script,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            is_gone: false,
            is_invisible: false,
            is_tiny: false,
            ink: None,
            ground: Some(PAPER),
            script: Script::Level,
        }
    }
}

impl Look {
    pub fn is_hidden(&self) -> bool {
        let blends_in = self.ink.zip(self.ground).is_some_and(|(ink, ground)| !stands_out(ink, ground, 1.0));
        self.is_gone || self.is_invisible || self.is_tiny || blends_in
    }

    /// The look inside `tag`.
    pub fn inside(mut self, tag: &Tag, sheet: &Sheet) -> Self {
        let by_name = match &*tag.name {
            "del" | "s" | "strike" => "text-decoration:line-through",
            "sup" => "vertical-align:super",
            "sub" => "vertical-align:sub",
            _ => "",
        };
        let lower = |name| tag.get(name).unwrap_or_default().to_ascii_lowercase();
        let inline = format!("color:{};background:{};{}", lower("color"), lower("bgcolor"), lower("style"));
        let mut own: HashMap<&str, &str> = HashMap::new();
        let declarations = [by_name]
            .into_iter()
            .chain(sheet.rules_for(tag))
            .chain([&*inline])
            .flat_map(|all| all.split(';'));
        for (name, value) in declarations.filter_map(|declaration| declaration.split_once(':')) {
            let value = value.trim().trim_end_matches("!important").trim_end();
            own.extend((!value.is_empty()).then_some((name.trim(), value)));
        }
        self.is_gone |= tag.get("hidden").is_some();
        let is = |name: &str, value: &str| own.get(name) == Some(&value);
        for (&name, &value) in &own {
            let size = pixels(value);
            match name {
                "display" => self.is_gone |= value == "none",
                "visibility" => self.is_invisible = matches!(value, "hidden" | "collapse"),
                "opacity" => self.is_gone |= value.parse().is_ok_and(|opacity: f32| opacity < 0.1),
                "font-size" => self.is_tiny = size.is_some_and(|size| size < 3.5),
                "color" if value == "transparent" => self.is_gone = true,
                "color" if value != "inherit" => self.ink = colour(value),
                "text-decoration" | "text-decoration-line" => self.is_gone |= value.contains("line-through"),
                "top"
                    if is("position", "relative") && size.is_some_and(|top| (-12.0..-1.5).contains(&top)) =>
                {
                    self.script = Script::Raised;
                }
                "left" | "top" | "right" | "text-indent" | "margin-left" | "margin-top" => {
                    self.is_gone |= size.is_some_and(|size| size < -900.0);
                }
                "height" | "width" | "max-height" | "max-width" if is("overflow", "hidden") => {
                    self.is_gone |= size.is_some_and(|size| size <= 1.0);
                }
                "vertical-align" if value == "super" => self.script = Script::Raised,
                "vertical-align" if value == "sub" => self.script = Script::Lowered,
                _ => {}
            }
        }
        let ground =
            ["background-image", "background-color", "background"].iter().find_map(|name| own.get(name));
        if let Some(value) = ground.filter(|value| !matches!(**value, "none" | "transparent" | "inherit")) {
            self.ground = colour(value);
        }
        self
    }
}

fn pixels(length: &str) -> Option<f32> {
    let (number, unit) =
        length.split_at(length.find(|c: char| c.is_alphabetic() || c == '%').unwrap_or(length.len()));
    let scale = match unit {
        "" | "px" => 1.0,
        "pt" => 4.0 / 3.0,
        "em" | "rem" => 16.0,
        "%" => 0.16,
        _ => return None,
    };
    number.parse().ok().map(|number: f32| number * scale)
}

fn colour(value: &str) -> Option<Colour> {
    if let Some(parts) = value.strip_prefix("rgb(").or(value.strip_prefix("rgba(")) {
        let mut parts = parts.split([',', ' ', ')']).filter_map(|part| part.parse::<f32>().ok());
        let colour = [parts.next()?, parts.next()?, parts.next()?].map(|part| part / 255.0);
        let opacity = parts.next().unwrap_or(1.0);
        return Some(colour.map(|part| 1.0 - (1.0 - part) * opacity));
    }
    match value {
        "white" | "snow" | "ivory" | "whitesmoke" | "ghostwhite" => Some(PAPER),
        "black" => Some([0.0; 3]),
        _ => from_hex(value.strip_prefix('#')?),
    }
}

/// The rules of a page's own style sheets whose selector is one name, class or id.
#[derive(Default)]
pub struct Sheet(HashMap<String, String>);

impl Sheet {
    /// The most bytes kept for one selector, since each element that it selects reads them all.
    const LONGEST: usize = 4096;

    pub fn add(&mut self, css: &str) {
        let uncommented = css
            .split("/*")
            .enumerate()
            .map(|(at, part)| if at == 0 { part } else { part.split_once("*/").map_or("", |it| it.1) });
        let css = uncommented.collect::<String>().replace("<!--", "");
        let (mut depth, mut selectors) = (0_usize, "");
        for part in css.split_inclusive(['{', '}']) {
            if let Some(before) = part.strip_suffix('{') {
                // What lies inside `@media` and the like holds only sometimes.
                selectors = if depth == 0 { before.rsplit(';').next().unwrap_or(before) } else { "" };
                depth += 1;
            } else if let Some(declarations) = part.strip_suffix('}') {
                for selector in
                    std::mem::take(&mut selectors).split(',').map(str::trim).filter(|it| !it.is_empty())
                {
                    let all = self.0.entry_ref(selector).or_default();
                    if all.len() + declarations.len() < Self::LONGEST {
                        all.push_str(&format!("{};", declarations.to_ascii_lowercase()));
                    }
                }
                depth = depth.saturating_sub(1);
            }
        }
    }

    /// From the least specific to the most.
    fn rules_for(&self, tag: &Tag) -> impl Iterator<Item = &str> {
        let mut selectors = Vec::new();
        if !self.0.is_empty() {
            let classes =
                tag.get("class").unwrap_or_default().split_whitespace().map(|class| format!(".{class}"));
            selectors.push(tag.name.clone());
            for own in classes.chain(tag.get("id").map(|id| format!("#{id}"))) {
                selectors.extend([own.clone(), format!("{}{own}", tag.name)]);
            }
        }
        selectors.into_iter().filter_map(|selector| self.0.get(&selector)).map(String::as_str)
    }
}
