//! A page's own style sheets: cssparser reads them, and selectors tells which elements a rule is for.

use std::rc::Rc;

use cssparser::{Delimiter, ParseError, Parser, Token};
use hashbrown::HashMap;
use scraper::selector::Simple;
use scraper::{ElementRef, Html};
use selectors::matching::{self, MatchingContext, SelectorCaches};
use selectors::parser::{Component, ParseRelative, Selector, SelectorList};

use super::look::bears_on_sight;
use crate::limits::SELECTOR_TRIES;

/// Rules and blocks nest no deeper in any real sheet.
const DEEPEST: usize = 16;

/// A property in lower case, its value, and whether it is `!important`.
pub type Declaration = (String, String, bool);

struct Rule {
    selector: Selector<Simple>,
    declarations: Rc<[Declaration]>,
    /// It holds only on some screens or at some times, or its selector was not fully understood.
    is_unsure: bool,
}

#[derive(Default)]
pub struct Sheet {
    rules: Vec<Rule>,
    /// The rules by a class, an id or a name that their elements must have, or else by nothing.
    by_key: HashMap<String, Vec<usize>>,
    /// Whether the page has a sheet in another file.
    pub has_others: bool,
    tries: usize,
    caches: SelectorCaches,
}

impl Sheet {
    pub fn of<'t>(page: &Html, text_of: impl Fn(ElementRef) -> Option<&'t str>) -> Self {
        let mut sheet = Self::default();
        for node in page.root_element().descendent_elements() {
            match (node.value().name(), medium(node.attr("media").unwrap_or_default())) {
                ("style", Some(is_unsure)) => {
                    sheet.add(&mut Parser::new(text_of(node).unwrap_or_default()), "", is_unsure, 0)
                }
                ("link", Some(_)) => {
                    sheet.has_others |= node.attr("rel").is_some_and(|it| it.contains("stylesheet"))
                }
                _ => {}
            }
        }
        sheet
    }

    /// Reads the inside of a sheet, an at-rule or a rule, and gives the declarations that stand directly in it.
    fn read(&mut self, input: &mut Parser, outer: &str, is_unsure: bool, depth: usize) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        while !input.is_exhausted() {
            let head = uncommented(input, Delimiter::Semicolon | Delimiter::CurlyBracketBlock);
            if !matches!(input.next(), Ok(Token::CurlyBracketBlock)) {
                self.has_others |= head.starts_with("@import");
                declarations.extend(declaration(&head));
                continue;
            }
            let (selectors, condition) = match head.to_lowercase().strip_prefix('@') {
                Some(rule) if let Some(query) = rule.strip_prefix("media") => {
                    (outer.to_owned(), medium(query))
                }
                Some(rule) => (
                    outer.to_owned(),
                    (!rule.contains("keyframes") && !rule.starts_with("page")).then_some(true),
                ),
                None if outer.is_empty() => (head, Some(false)),
                None if head.contains('&') => (head.replace('&', &format!(":is({outer})")), Some(false)),
                None => (format!(":is({outer}) {head}"), Some(false)),
            };
            self.tries += if depth > DEEPEST || selectors.len() > 1 << 16 { SELECTOR_TRIES + 1 } else { 0 };
            if let Some(is_conditional) = condition.filter(|_| self.tries <= SELECTOR_TRIES) {
                _ = input.parse_nested_block(|inside| {
                    self.add(inside, &selectors, is_unsure || is_conditional, depth + 1);
                    Ok::<_, ParseError<()>>(())
                });
            }
        }
        declarations
    }

    fn add(&mut self, input: &mut Parser, selectors: &str, is_unsure: bool, depth: usize) {
        let declarations: Rc<[Declaration]> = self.read(input, selectors, is_unsure, depth).into();
        let mut list = Parser::new(if declarations.is_empty() { "" } else { selectors });
        while !list.is_exhausted() {
            let written = uncommented(&mut list, Delimiter::Comma);
            _ = list.next();
            let Some((selector, is_vague)) = selector(&written, &declarations) else { continue };
            let key = selector.iter().find_map(|part| match part {
                Component::Class(name) | Component::ID(name) => Some(name.0.to_lowercase()),
                _ => None,
            });
            let name = || {
                selector.iter().find_map(|part| {
                    if let Component::LocalName(it) = part { Some(it.lower_name.0.to_string()) } else { None }
                })
            };
            self.by_key.entry(key.or_else(name).unwrap_or_default()).or_default().push(self.rules.len());
            let is_generated = written.ends_with(":before") || written.ends_with(":after");
            let declarations = if is_generated {
                [("content".into(), String::new(), false)].into()
            } else {
                Rc::clone(&declarations)
            };
            self.rules.push(Rule { selector, declarations, is_unsure: is_unsure || is_vague });
        }
    }

    /// The declarations for an element from the weakest to the strongest, each with whether it is unsure.
    /// `None` once the page is past its limit.
    pub fn declarations(&mut self, node: ElementRef) -> Option<Vec<(Declaration, bool)>> {
        let names = node.value().classes().chain(node.value().id()).chain([node.value().name(), ""]);
        let listed =
            names.filter(|_| !self.rules.is_empty()).filter_map(|name| self.by_key.get(&name.to_lowercase()));
        let mut rules: Vec<usize> =
            listed.flatten().copied().take(SELECTOR_TRIES.saturating_sub(self.tries) + 1).collect();
        self.tries += rules
            .iter()
            .map(|&at| self.rules[at].selector.len().pow(2) + self.rules[at].declarations.len())
            .sum::<usize>();
        (self.tries <= SELECTOR_TRIES).then_some(())?;
        let mut context = MatchingContext::new(
            matching::MatchingMode::Normal,
            None,
            &mut self.caches,
            matching::QuirksMode::NoQuirks,
            matching::NeedsSelectorFlags::No,
            matching::MatchingForInvalidation::No,
        );
        rules
            .retain(|&at| matching::matches_selector(&self.rules[at].selector, 0, None, &node, &mut context));
        rules.sort_by_key(|&at| (self.rules[at].selector.specificity(), at));
        let of_rules = rules
            .iter()
            .map(|&at| &self.rules[at])
            .flat_map(|rule| rule.declarations.iter().map(|it| (it.clone(), rule.is_unsure)));
        let own =
            node.attr("style").map(|style| Self::default().read(&mut Parser::new(style), "", false, DEEPEST));
        let mut all = Vec::from_iter(of_rules.chain(own.into_iter().flatten().map(|it| (it, false))));
        all.sort_by_key(|((.., is_important), _)| *is_important);
        Some(all)
    }
}

/// `None` for another medium than the screen, and else whether the query has conditions.
fn medium(query: &str) -> Option<bool> {
    let query = query.trim().to_lowercase();
    let is_screen = |one: &str| matches!(one.trim().trim_start_matches("only "), "" | "all" | "screen");
    (query != "print").then(|| !query.split(',').any(is_screen))
}

/// All that stands before the next of `ends`.
fn uncommented(input: &mut Parser, ends: cssparser::Delimiters) -> String {
    let mut text = String::new();
    _ = input.parse_until_before(ends, |part| {
        let mut start = part.position();
        while let Ok(token) = part.next_including_whitespace_and_comments().cloned() {
            if matches!(
                token,
                Token::Function(_)
                    | Token::ParenthesisBlock
                    | Token::SquareBracketBlock
                    | Token::CurlyBracketBlock
            ) {
                _ = part.parse_nested_block(|_| Ok::<_, ParseError<()>>(()));
            }
            text += match &token {
                Token::Comment(_) | Token::CDO | Token::CDC => "",
                Token::Ident(name) if name.chars().all(|c| c.is_alphanumeric() || c == '-') => name,
                _ => part.slice_from(start),
            };
            start = part.position();
        }
        Ok::<_, ParseError<()>>(())
    });
    text.trim().to_owned()
}

fn declaration(written: &str) -> Option<Declaration> {
    let (name, value) = written.split_once(':')?;
    let name = Some(name.trim().to_lowercase()).filter(|name| bears_on_sight(name))?;
    let value = value.to_lowercase();
    let (value, rest) = value.split_once('!').unwrap_or((&value, ""));
    Some((name, value.trim().to_owned(), rest.contains("important")))
}

/// With whether it had to be widened. One for what is no text of the element, or for a passing state, is left out.
fn selector(written: &str, declarations: &[Declaration]) -> Option<(Selector<Simple>, bool)> {
    let parse = |text: &str| {
        let list = SelectorList::parse(&scraper::selector::Parser, &mut Parser::new(text), ParseRelative::No)
            .ok()?;
        list.slice().first().cloned()
    };
    if let Some(whole) = parse(written) {
        return Some((whole, false));
    }
    let (element, pseudo) = written.rsplit_once(':').unwrap_or((written, ""));
    // Words or a sign that a style puts beside an element change what it says.
    let says_more = |(name, value, _): &Declaration| {
        name == "content"
            && value.starts_with(['"', '\''])
            && !value.contains('\\')
            && value.contains(|c: char| c.is_alphanumeric() || "-−(".contains(c))
    };
    let is_left_out = match pseudo {
        "before" | "after" => !declarations.iter().any(says_more),
        "first-line" | "first-letter" => false,
        _ => {
            element.ends_with(':')
                || pseudo.starts_with('-')
                || [":hover", ":focus", ":active"].iter().any(|it| written.contains(it))
                    && !written.contains(":not(")
        }
    };
    // Without its pseudo-classes it is for the same elements, and for some more.
    let (mut wider, mut input) = (String::new(), Parser::new(written));
    let (mut start, mut is_pseudo) = (input.position(), false);
    while let Ok(token) = input.next_including_whitespace().cloned() {
        if matches!(token, Token::Function(_) | Token::SquareBracketBlock) {
            _ = input.parse_nested_block(|_| Ok::<_, ParseError<()>>(()));
        }
        match token {
            Token::Colon if wider.is_empty() || wider.ends_with([' ', '>', '+', '~']) => wider.push('*'),
            _ if is_pseudo || token == Token::Colon => {}
            _ => wider += input.slice_from(start),
        }
        (start, is_pseudo) = (input.position(), token == Token::Colon);
    }
    parse(&wider).filter(|_| !is_left_out).map(|wider| (wider, true))
}
