//! Gives each line the heading that it stands under.

use super::{Role, Structure, is_figure, is_sentence};

/// The level of a heading that no format states.
const INFERRED: u8 = 7;

pub fn link(structure: &mut Structure, infers: bool) {
    // The open headings, the highest first; and the last section, with its table.
    let (mut open, mut section) = (Vec::<(u8, usize)>::new(), None);
    for at in 0..structure.lines.len() {
        if infers && looks_like_heading(structure, at) {
            structure.lines[at].role = Role::Heading(INFERRED);
        }
        let line = &mut structure.lines[at];
        if let Role::Heading(level) = line.role {
            open.truncate(open.partition_point(|&(outer, _)| outer < level));
        }
        let own_section = section.filter(|&(table, _)| line.table == table && line.role == Role::Row);
        line.heading = own_section.map(|(_, line)| line).or(open.last().map(|&(_, line)| line));
        match line.role {
            Role::Heading(level) => open.push((level, at)),
            Role::Section => section = Some((line.table, at)),
            _ => {}
        }
    }
}

/// A few words after a gap, which neither end a sentence nor go on in the next line.
fn looks_like_heading(structure: &Structure, at: usize) -> bool {
    let (line, next) = (&structure.lines[at], structure.lines.get(at + 1));
    let is_title = |words: &str| {
        !is_sentence(words)
            && !is_figure(words)
            && !words.starts_with(char::is_lowercase)
            && !words.ends_with(['.', ',', ';', '。', '!', '?'])
            && !words.contains(": ")
            && words.contains(char::is_alphabetic)
    };
    line.role == Role::Text
        && line.follows_gap
        && structure.only_words(at).is_some_and(is_title)
        && next.is_some_and(|next| !structure.words(next.cells[0]).starts_with(char::is_lowercase))
}
