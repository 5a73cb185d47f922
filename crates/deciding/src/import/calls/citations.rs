//! Anthropic's Citations. Each is a claim: its value is what the model wrote, its quote the cited text.

use super::sources::Shown;
use crate::files::Json;
use crate::log::members::whole_number;
use crate::log::reply::{Item, Reading, Statement, Wrappings, check_item_count};

const PROPERTY: &str = "citation";

/// The field that says whether the cited text is where the citation puts it.
pub const POSITION: &str = "cited_position";
pub const WRONG: &str = "wrong";

/// The last block of a reply that `is_cut` is not whole.
pub fn read<'a>(blocks: &'a [Json], is_cut: bool, shown: &[Shown]) -> Reading<'a> {
    let whole = &blocks[..blocks.len().saturating_sub(is_cut.into())];
    let cited =
        || whole.iter().flat_map(|block| block.get("citations").elements().iter().map(move |it| (block, it)));
    let items =
        || cited().map(|(block, citation)| item(block.get("text").text().trim(), citation, shown)).collect();
    Reading::new(check_item_count(cited().count()).map(|()| items()), Wrappings::default())
}

fn item<'a>(statement: &'a str, citation: &'a Json, shown: &[Shown]) -> Item<'a> {
    if statement.is_empty() {
        return Item::Bad("the citation belongs to no text".into());
    }
    let number = |name: &str| whole_number(citation.get(name).text()).map(|number| number as usize);
    let is_cited = |each: &&Shown| match each.document {
        Some(document) => document.cited_as.is_some_and(|(member, at)| number(member) == Some(at)),
        None => citation.has("document_index"),
    };
    let quote = citation.get("cited_text").text();
    let mut claim = Statement {
        property: PROPERTY.into(),
        value: statement.into(),
        quote: quote.into(),
        ..Statement::default()
    };
    let Some(source) = shown.iter().find(is_cited) else {
        let index =
            [citation.get("document_index").text(), citation.get("search_result_index").text()].concat();
        let url = citation.get("url").scalar();
        claim.source = url.map_or_else(|| format!("document {index} of the conversation").into(), Into::into);
        return Item::Claim(claim);
    };
    claim.source = source.id.clone().into();
    if let Some(slice) = source.text().and_then(|text| slice(text, source, &number)) {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let right = slice.filter(|(_, slice)| squeezed(slice) == squeezed(quote));
        claim.fields.push((POSITION.into(), right.map_or(WRONG, |_| "right").into()));
        claim.start = right.map(|(start, _)| start as u32);
        // The provider runs blocks together, where the source has a line break between them.
        if let Some((_, slice)) = right.filter(|_| citation.has("start_block_index")) {
            claim.quote = slice.to_owned().into();
        }
    }
    claim.fields.extend(citation.get("start_page_number").scalar().map(|page| ("page".into(), page.into())));
    Item::Claim(claim)
}

/// The start and the text of what a citation points at, if that is inside the text; `None` for pages.
fn slice<'t>(
    text: &'t str,
    source: &Shown,
    number: &impl Fn(&str) -> Option<usize>,
) -> Option<Option<(usize, &'t str)>> {
    if let (Some(start), Some(end)) = (number("start_char_index"), number("end_char_index")) {
        let byte = |at| text.char_indices().map(|(byte, _)| byte).chain([text.len()]).nth(at);
        return Some(byte(start).zip(byte(end)).and_then(|(from, to)| Some((start, text.get(from..to)?))));
    }
    let blocks = source.document?.blocks.get(number("start_block_index")?..number("end_block_index")?);
    let ends = blocks.and_then(|blocks| blocks.first().zip(blocks.last()));
    Some(ends.map(|(first, last)| (text[..first.start].chars().count(), &text[first.start..last.end])))
}
