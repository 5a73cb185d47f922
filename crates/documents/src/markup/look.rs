//! Tells from an element's styles whether its words show. Where a style might hide them and cannot be worked out,
//! they are in doubt.

use std::rc::Rc;

use hashbrown::HashMap;
use scraper::ElementRef;

use super::css::{Declaration, Sheet};
use super::elements::Element;
use super::flow::{Manner, Sight};
use crate::colour::{self, Colour, PAPER, stands_out};
use crate::scripts::Script;
use crate::symbol_font::SymbolFont;

#[rustfmt::skip]
const PROPERTIES: &[&str] = &[
    "display", "visibility", "content-visibility", "opacity", "color", "text-fill-color", "background",
    "background-color", "background-image", "font", "font-size", "font-family", "zoom", "text-decoration",
    "text-decoration-line", "vertical-align", "white-space", "position", "top", "left", "right", "bottom", "inset",
    "margin", "margin-top", "margin-left", "text-indent", "translate", "transform", "scale", "rotate", "width",
    "height", "max-width", "max-height", "line-height", "overflow", "overflow-x", "overflow-y", "contain", "clip",
    "clip-path", "mask", "mask-image", "filter", "mix-blend-mode", "letter-spacing", "unicode-bidi", "text-security",
    "backface-visibility", "animation", "animation-name", "content",
];

/// What the usual sheets of frameworks hide.
const HIDING_CLASSES: [&str; 9] = [
    "hidden",
    "hide",
    "invisible",
    "d-none",
    "sr-only",
    "visually-hidden",
    "is-hidden",
    "line-through",
    "strike",
];

/// In pixels: type that is smaller cannot be read, and what is moved further is off the screen.
const TINY: f32 = 3.5;
const FAR: f32 = 900.0;

pub fn bears_on_sight(property: &str) -> bool {
    property.starts_with("--") || PROPERTIES.contains(&property.trim_start_matches("-webkit-"))
}

/// How an element's text looks. Its children begin with the same.
#[derive(Clone)]
pub struct Look {
    /// Under the rules that surely hold, and under those that may hold too.
    sure: Style,
    possible: Style,
    pub script: Script,
}

#[derive(Clone)]
struct Style {
    /// No child can undo it.
    sight: Sight,
    /// It takes no room.
    is_removed: bool,
    is_invisible: bool,
    /// Whether the element itself is set as a block, or in its line.
    is_block: Option<bool>,
    /// Nothing where they are not known.
    size: Option<f32>,
    ink: Option<(Colour, f32)>,
    ground: Option<Colour>,
    opacity: f32,
    scale: f32,
    script: Script,
    font: Option<SymbolFont>,
    flows: bool,
    variables: Rc<HashMap<String, String>>,
}

impl Look {
    pub fn of_page(flows: bool) -> Self {
        let (sight, is_removed, is_invisible, is_block, script, font, variables) = Default::default();
        let (size, ink, ground, opacity, scale) = (Some(16.0), Some(([0.0; 3], 1.0)), Some(PAPER), 1.0, 1.0);
        let sure = Style {
            sight,
            is_removed,
            is_invisible,
            is_block,
            size,
            ink,
            ground,
            opacity,
            scale,
            script,
            font,
            flows,
            variables,
        };
        Self { possible: sure.clone(), sure, script }
    }

    pub fn inside(&self, node: ElementRef, sheet: &mut Sheet) -> Self {
        let (mut look, declared) = (self.clone(), sheet.declarations(node));
        look.doubt_if(
            declared.is_none()
                || sheet.has_others && node.value().classes().any(|it| HIDING_CLASSES.contains(&it)),
        );
        let all = [by_default(node), declared.unwrap_or_default()].concat();
        look.sure.apply(all.iter().filter(|it| !it.1).map(|it| &it.0));
        look.possible.apply(all.iter().map(|it| &it.0));
        // One rule that may hold must not undo another that may.
        let hides_alone = |(it, _): &(Declaration, bool)| {
            let mut style = self.sure.clone();
            style.apply([it].into_iter());
            style.sight() > self.sure.sight()
                && !["color", "background", "background-color"].contains(&&*it.0)
        };
        look.doubt_if(all.iter().filter(|it| it.1).any(hides_alone));
        let name = node.value().name();
        look.remove_if(
            Element::named(name) == Some(Element::Unshown)
                || ["ix:header", "ix:hidden", "defs", "desc", "metadata"].contains(&name),
        );
        // A drawing has its own ways to hide words.
        look.doubt_if(name == "svg");
        look
    }

    pub fn doubt_if(&mut self, is_in_doubt: bool) {
        self.possible.sight = self.possible.sight.max(if is_in_doubt { Sight::Doubted } else { Sight::Seen });
    }

    pub fn remove_if(&mut self, is_removed: bool) {
        [&mut self.sure, &mut self.possible].into_iter().for_each(|style| style.is_removed |= is_removed);
    }

    pub fn is_removed(&self) -> bool {
        self.sure.is_removed && self.possible.is_removed
    }

    pub fn element(&self, name: &str) -> Element {
        match (Element::named(name).unwrap_or(Element::Inline), self.sure.is_block) {
            _ if self.is_removed() => Element::Inline,
            (Element::Break, _) if name != "br" && name != "hr" => Element::Inline,
            (Element::Inline, Some(true)) => Element::Block,
            (Element::Block | Element::Item, Some(false)) => Element::Inline,
            (element, _) => element,
        }
    }

    pub fn manner(&self) -> Manner {
        let Style { script, font, flows, .. } = self.sure;
        let sight =
            if self.sure.sight() == self.possible.sight() { self.sure.sight() } else { Sight::Doubted };
        Manner { sight, script: if self.script == Script::Level { script } else { self.script }, font, flows }
    }
}

/// What a browser's own sheet and the old attributes say.
fn by_default(node: ElementRef) -> Vec<(Declaration, bool)> {
    let name = node.value().name();
    let by_name = match name {
        "del" | "s" | "strike" => Some(("text-decoration", "line-through")),
        "sup" | "sub" => Some(("vertical-align", if name == "sup" { "super" } else { "sub" })),
        "pre" | "textarea" => Some(("white-space", "pre")),
        "td" | "th" => Some(("white-space", "normal")),
        "a" if node.attr("href").is_some() => Some(("color", "#00e")),
        "dialog" if node.attr("open").is_none() => Some(("display", "none")),
        _ => None,
    };
    let is_font = |_: &&str| name == "font";
    let attributes = [
        ("color", node.attr("color").filter(is_font).or(node.attr("text").filter(|_| name == "body"))),
        ("font-family", node.attr("face").filter(is_font)),
        (
            "background-color",
            node.attr("bgcolor")
                .filter(|_| ["body", "table", "tbody", "thead", "tr", "td", "th"].contains(&name)),
        ),
        ("background-image", node.attr("background").map(|_| "url()")),
        ("display", node.attr("hidden").or(node.attr("popover")).map(|_| "none")),
    ];
    let given = attributes.into_iter().filter_map(|(property, value)| Some((property, value?)));
    by_name
        .into_iter()
        .chain(given)
        .map(|(property, value)| ((property.into(), value.to_lowercase(), false), false))
        .collect()
}

impl Style {
    fn sight(&self) -> Sight {
        let is_tiny = self.size.map(|size| size * self.scale < TINY);
        let blends_in = match (self.ink, self.ground) {
            (Some((_, opacity)), _) if opacity * self.opacity < 0.1 => Some(true),
            (Some((ink, opacity)), Some(ground)) => Some(!stands_out(ink, ground, opacity * self.opacity)),
            // Dark words on a picture are the usual case.
            (Some((ink, _)), None) => stands_out(ink, PAPER, 1.0).then_some(false),
            (None, _) => None,
        };
        let sight = |is_hidden: Option<bool>| {
            is_hidden.map_or(Sight::Doubted, |it| if it { Sight::Hidden } else { Sight::Seen })
        };
        [Some(self.is_removed || self.is_invisible), is_tiny, blends_in]
            .map(sight)
            .into_iter()
            .fold(self.sight, Sight::max)
    }

    /// The declarations come from the weakest to the strongest.
    fn apply<'d>(&mut self, declarations: impl Iterator<Item = &'d Declaration> + Clone) {
        for (name, value, _) in declarations.clone().filter(|it| it.0.starts_with("--")).take(1000) {
            let value = self.resolved(value);
            Rc::make_mut(&mut self.variables).insert(name.clone(), value);
        }
        let mut own: HashMap<&str, String> = HashMap::new();
        for (name, value, _) in declarations.filter(|it| !it.0.starts_with("--")) {
            let value = self.resolved(value);
            match name.trim_start_matches("-webkit-") {
                name if ["inherit", "unset", "revert"].contains(&&*value) => _ = own.remove(name),
                "color" if value == "initial" => _ = own.insert("color", "black".into()),
                name if value == "initial" => {
                    _ = own.insert(name, if name == "font-size" { "16px" } else { "none" }.into())
                }
                "background" => {
                    own.extend([("background-image", "none".into()), ("background-color", value)])
                }
                "font" => {
                    let is_size = |part: &&str| {
                        part.starts_with(['0', '.'])
                            || part.starts_with(char::is_numeric) && part.parse::<f32>().is_err()
                    };
                    let size = value.split([' ', '/']).find(is_size).unwrap_or("medium");
                    let family =
                        value.split_once(size).and_then(|it| it.1.split_once(' ')).map_or("", |it| it.1);
                    own.extend([("font-size", size.into()), ("font-family", family.into())]);
                }
                "vertical-align"
                    if value.ends_with("top")
                        && own.get("vertical-align").is_some_and(|it| it == "super") => {}
                "animation-name" => _ = own.insert("animation", value),
                "text-decoration-line" => _ = own.insert("text-decoration", value),
                name => _ = own.insert(name, value),
            }
        }
        self.is_block = None;
        let outer_size = self.size;
        self.set_type(&own);
        self.set_colours(&own);
        let sights = own.iter().map(|(name, value)| self.hides(name, value, &own, outer_size)).max();
        self.sight = self.sight.max(sights.unwrap_or_default());
        // An animation may end anywhere.
        if own.get("animation").is_some_and(|it| it != "none") {
            (self.sight, self.opacity) = (self.sight.max(Sight::Doubted), 1.0);
        }
    }

    /// With each `var()` filled in, as far as that goes.
    fn resolved(&self, value: &str) -> String {
        let mut value = value.to_owned();
        for _ in 0..8 {
            let Some((before, rest)) = value.rsplit_once("var(").filter(|_| value.len() < 4096) else {
                break;
            };
            let mut depth = 1;
            let end = rest.find(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth == 0
            });
            let (inside, after) = rest.split_at(end.unwrap_or(rest.len()));
            let (name, fallback) = inside.split_once(',').unwrap_or((inside, "unknown"));
            value = [
                before,
                self.variables.get(name.trim()).map_or(fallback.trim(), |it| it),
                after.get(1..).unwrap_or_default(),
            ]
            .concat();
        }
        value
    }

    fn set_type(&mut self, own: &HashMap<&str, String>) {
        if let Some(size) = own.get("font-size") {
            let is_keyword = ["small", "medium", "large"].iter().any(|word| size.contains(word));
            let computed =
                size.starts_with("clamp(") || size.starts_with("calc(") && !size.contains(['-', '*', '/']);
            let first = size.split(['(', ',', ' ']).nth(1).filter(|_| computed).unwrap_or(size);
            self.size = if is_keyword {
                self.size.map(|it| it.max(TINY * f32::from(!size.ends_with("er"))))
            } else {
                pixels(first, self.size)
            };
        }
        if let Some(family) = own.get("font-family") {
            self.font = family.split(',').next().and_then(SymbolFont::named);
        }
        self.flows = own.get("white-space").map_or(self.flows, |it| !it.starts_with("pre"));
        let rise = own.get("top").and_then(|top| pixels(top, self.size)).map(|top| -top);
        let rise = rise
            .or_else(|| pixels(own.get("bottom")?, self.size))
            .filter(|_| own.get("position").is_some_and(|it| it == "relative"));
        let align = own.get("vertical-align").map_or("", String::as_str);
        self.script = match (align, rise.or_else(|| pixels(align, self.size))) {
            ("super", _) | (_, Some(1.5..12.0)) => Script::Raised,
            ("sub", _) => Script::Lowered,
            _ => self.script,
        };
    }

    fn set_colours(&mut self, own: &HashMap<&str, String>) {
        if let Some(ink) = own.get("text-fill-color").or(own.get("color")).filter(|it| *it != "currentcolor")
        {
            self.ink = colour::parse(ink)
                .or(["windowtext", "canvastext", "auto"].contains(&&**ink).then_some(([0.0; 3], 1.0)));
        }
        if let Some(ground) = own.get("background-color").filter(|it| *it != "none") {
            let parts = || ground.split(' ').filter(|part| !part.starts_with(char::is_numeric));
            let own = if ground == "currentcolor" {
                self.ink
            } else {
                colour::parse(ground).or_else(|| parts().find_map(colour::parse))
            };
            self.ground =
                own.and_then(
                    |own| if own.1 < 1.0 { Some(colour::over(self.ground?, own)) } else { Some(own.0) },
                );
        }
        let image = ["background-image", "background-color"]
            .iter()
            .filter_map(|name| own.get(name))
            .find(|it| it.contains("url(") || it.contains("gradient("));
        self.ground = self.ground.filter(|_| image.is_none());
    }

    /// What one property does to the sight of the words, apart from their type and their colours.
    fn hides(&mut self, name: &str, value: &str, own: &HashMap<&str, String>, size: Option<f32>) -> Sight {
        let hidden_if = |is_hidden: bool| if is_hidden { Sight::Hidden } else { Sight::Seen };
        let doubted_if = |is_in_doubt: bool| if is_in_doubt { Sight::Doubted } else { Sight::Seen };
        let has = |name: &str, word: &str| own.get(name).is_some_and(|value| value.contains(word));
        let clips = ["overflow", "overflow-x", "overflow-y"]
            .iter()
            .any(|name| own.contains_key(name) && !has(name, "visible"))
            || has("contain", "paint")
            || has("contain", "strict");
        let lengths = || value.split([' ', ',', '(', ')']).filter_map(|part| pixels(part, size));
        let is_computed = value.contains("calc(") || value.contains("unknown");
        match name {
            _ if value == "none" && name != "display" => return Sight::Seen,
            "display" => {
                self.is_removed |= value == "none";
                self.is_block = Some(!value.starts_with("inline") && value != "contents")
                    .filter(|_| value != "inline-block");
                return doubted_if(is_computed || value.starts_with("table-column"));
            }
            "visibility" => self.is_invisible = value != "visible",
            "opacity" | "zoom" | "scale" => {
                let shares = value.split(' ').map(share).collect::<Option<Vec<f32>>>();
                let Some(least) = shares.and_then(|all| all.into_iter().reduce(f32::min)) else {
                    return doubted_if(value != "normal");
                };
                *(if name == "opacity" { &mut self.opacity } else { &mut self.scale }) *= least.min(1.0);
            }
            "transform" | "filter" => {
                let calls = value.split_terminator(')').filter_map(|call| call.split_once('('));
                let call = |(function, arguments): (&str, &str)| match function.trim() {
                    "scale" | "scalex" | "scaley" => {
                        self.hides("scale", &arguments.replace(", ", " ").replace(',', " "), own, size)
                    }
                    "opacity" => self.hides("opacity", arguments, own, size),
                    "translate" | "translatex" | "translatey" | "translate3d" | "translatez" => {
                        self.hides("translate", arguments, own, size)
                    }
                    "rotate" | "grayscale" | "drop-shadow" => Sight::Seen,
                    "matrix" => {
                        let parts = Vec::from_iter(arguments.split(',').filter_map(share));
                        doubted_if(
                            !matches!(parts[..], [a, b, c, d, x, y] if (a * d - b * c).abs() > 0.01 && x.abs().max(y.abs()) < FAR),
                        )
                    }
                    _ => Sight::Doubted,
                };
                return calls.map(call).max().unwrap_or(Sight::Doubted);
            }
            "top" | "left" | "right" | "bottom" | "inset"
                if !own.contains_key("position") || has("position", "static") => {}
            "top" | "left" | "right" | "bottom" | "inset" | "margin" | "margin-top" | "margin-left"
            | "text-indent" | "translate" => {
                let is_pushed_out = lengths().any(|it| it > 5.0 * FAR)
                    && (name != "top" || has("position", "fixed"))
                    || name == "text-indent" && clips && lengths().any(|it| it > 0.0);
                let is_far = value.contains("-100") || is_computed && value.contains("-9") || is_pushed_out;
                let is_backwards = lengths().any(|it| it < -FAR) && !["right", "bottom"].contains(&name);
                return hidden_if(is_backwards)
                    .max(doubted_if(is_far || lengths().any(|it| it < -FAR / 6.0)));
            }
            "width" | "height" | "max-width" | "max-height" | "line-height"
                if clips && !value.ends_with('%') || value == "0%" =>
            {
                let length = if name == "line-height" { share(value).map(|it| it * 16.0) } else { None };
                return hidden_if(clips && length.or(pixels(value, size)).is_some_and(|it| it <= 1.0));
            }
            "text-decoration" => return hidden_if(value.contains("line-through")),
            "content-visibility" => return hidden_if(value == "hidden"),
            "letter-spacing" => return doubted_if(lengths().any(|it| it < -0.3 * size.unwrap_or(16.0))),
            "clip" => return doubted_if(value != "auto"),
            "rotate" => return doubted_if(value.contains(['x', 'y'])),
            "mix-blend-mode" => return doubted_if(value != "normal"),
            "unicode-bidi" => return doubted_if(value.contains("override")),
            "content" => return doubted_if(value.is_empty() || value.contains("url(")),
            "clip-path" | "mask" | "mask-image" | "text-security" => return Sight::Doubted,
            _ => {}
        }
        Sight::Seen
    }
}

/// `0.5` or `50%`.
fn share(value: &str) -> Option<f32> {
    let value = value.trim();
    value
        .strip_suffix('%')
        .map_or(value.parse().ok(), |percent| percent.parse().ok().map(|it: f32| it / 100.0))
}

/// `size` is that of the type around it.
fn pixels(length: &str, size: Option<f32>) -> Option<f32> {
    let number = length.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
    let scale = match &length[number.len()..] {
        "" | "px" => 1.0,
        "pt" => 4.0 / 3.0,
        "pc" | "rem" => 16.0,
        "in" => 96.0,
        "cm" => 37.8,
        "mm" => 3.78,
        "vw" | "vh" | "vmin" | "vmax" => 10.0,
        "em" => size?,
        "ex" | "ch" => size? / 2.0,
        "%" => size? / 100.0,
        _ => return None,
    };
    number.parse().ok().map(|number: f32| number * scale)
}
