//! What each element of HTML does to the text around it, before any style.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Inline,
    Block,
    /// A block that stands right under the line before, which may speak of it.
    Item,
    Heading(u8),
    Table,
    Row,
    Cell,
    /// A block that keeps its lines.
    Preformatted,
    /// It has no content, and parts words.
    Break,
    /// Its content is not shown.
    Unshown,
}

impl Element {
    /// Nothing for a name that HTML does not have.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "a" | "abbr" | "b" | "bdi" | "bdo" | "big" | "cite" | "code" | "del" | "dfn" | "em" | "font"
            | "i" | "ins" | "kbd" | "label" | "mark" | "nobr" | "q" | "s" | "samp" | "small" | "span"
            | "strike" | "strong" | "sub" | "sup" | "time" | "tt" | "u" | "var" | "ruby" | "select"
            | "option" | "optgroup" | "area" | "base" | "col" | "link" | "meta" | "wbr" | "tbody"
            | "tfoot" | "thead" | "colgroup" | "math" | "mrow" | "mi" | "mn" | "mo" | "mfrac" | "msup"
            | "msub" | "mtext" | "semantics" => Self::Inline,
            _ if name.starts_with("ix:") => Self::Inline,
            "dd" | "li" => Self::Item,
            "address" | "article" | "aside" | "blockquote" | "body" | "button" | "caption" | "center"
            | "details" | "dialog" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure"
            | "footer" | "form" | "head" | "header" | "html" | "legend" | "main" | "nav" | "ol" | "p"
            | "section" | "summary" | "title" | "ul" => Self::Block,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::Heading(name.as_bytes()[1] - b'0'),
            "table" => Self::Table,
            "tr" => Self::Row,
            "td" | "th" => Self::Cell,
            "pre" | "textarea" => Self::Preformatted,
            "br" | "hr" | "img" | "input" => Self::Break,
            "iframe" | "noscript" | "script" | "style" | "template" | "noembed" | "noframes" | "datalist"
            | "canvas" | "video" | "audio" | "object" | "rp" | "rt" | "annotation" | "annotation-xml"
            | "mphantom" | "progress" | "meter" => Self::Unshown,
            _ => return None,
        })
    }
}
