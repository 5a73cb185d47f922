//! What each element of HTML does to the text around it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Inline,
    Block,
    Cell,
    Row,
    /// A table or a part of one, whose white space does not show.
    Table,
    /// A block that keeps its lines.
    Preformatted,
    /// It has no content, and parts words.
    Break,
    /// It has no content, and parts nothing.
    Void,
    /// Its content is not shown.
    Unshown,
}

impl Element {
    /// Nothing for a name that HTML does not have.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "a" | "abbr" | "b" | "bdi" | "bdo" | "big" | "cite" | "code" | "del" | "dfn" | "em" | "font"
            | "i" | "ins" | "kbd" | "label" | "mark" | "nobr" | "q" | "s" | "samp" | "small" | "span"
            | "strike" | "strong" | "sub" | "sup" | "time" | "tt" | "u" | "var" => Self::Inline,
            "address" | "article" | "aside" | "blockquote" | "body" | "button" | "caption" | "center"
            | "dd" | "details" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer"
            | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "head" | "header" | "html" | "legend"
            | "li" | "main" | "nav" | "ol" | "option" | "p" | "section" | "select" | "summary" | "title"
            | "ul" => Self::Block,
            "td" | "th" => Self::Cell,
            "tr" => Self::Row,
            "table" | "tbody" | "tfoot" | "thead" | "colgroup" => Self::Table,
            "pre" | "textarea" => Self::Preformatted,
            "br" | "hr" | "img" | "input" => Self::Break,
            "area" | "base" | "col" | "link" | "meta" | "wbr" => Self::Void,
            "iframe" | "noscript" | "script" | "style" | "template" => Self::Unshown,
            _ => return None,
        })
    }
}

/// Whether the start of `next` ends an `open` element that was left without its end tag.
pub fn is_ended_by(open: &str, next: &str) -> bool {
    match open {
        "p" => !matches!(
            Element::named(next),
            None | Some(Element::Inline | Element::Break | Element::Void | Element::Unshown)
        ),
        "td" | "th" => matches!(next, "td" | "th" | "tr"),
        "dd" | "dt" => matches!(next, "dd" | "dt"),
        "li" | "tr" | "option" => open == next,
        _ => false,
    }
}
