//! Reads CSV and TSV, so that `Saw,2,450` has a 2 and a 450.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::map::{Map, Shown, StatedCell, bytes};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How much of a text tells its delimiter.
const HEAD_BYTES: usize = 1 << 14;

/// A text without the name of a table must show it: a header of names, and as many cells in each row.
pub fn read(text: &str, name: &str) -> Option<Map> {
    let is_named = [".csv", ".tsv"].iter().any(|end| name.to_lowercase().ends_with(end));
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let first = head.split(['\r', '\n']).next()?;
    let may_be_header = |delimiter: &u8| {
        let mut names = first.split(char::from(*delimiter)).map(|name| name.trim_matches('"'));
        let is_name = |name: &str| !name.starts_with(|c: char| c == ' ' || c.is_numeric()) && name.len() < 60;
        b",;".contains(delimiter) && first.as_bytes().contains(delimiter) && names.all(is_name)
    };
    let fit = |delimiter: u8| {
        let is_filled =
            |row: &&Vec<Range<usize>>| row.iter().any(|cell| !head[cell.clone()].trim().is_empty());
        let mut widths = Vec::from_iter(rows(head, delimiter).iter().filter(is_filled).map(Vec::len));
        widths.truncate(widths.len() - usize::from(head.len() < text.len() && widths.len() > 1));
        let usual = widths.get(widths.len() / 2).copied().filter(|&usual| usual > 1)?;
        let alike = widths.iter().filter(|&&width| width == usual).count();
        (is_named || alike == widths.len() && alike > 1 && alike * usual > 4).then_some((
            alike,
            delimiter != b',',
            delimiter,
        ))
    };
    let (.., delimiter) =
        DELIMITERS.into_iter().filter(|it| is_named || may_be_header(it)).filter_map(fit).max()?;

    let (mut found, mut cells) = (Map { is_delimited: true, ..Map::default() }, Vec::new());
    for row in rows(text, delimiter) {
        for (column, place) in row.iter().enumerate() {
            if column > 0 && delimiter != b'\t' {
                found.replace(row[column - 1].end..place.start, Shown::Char('\t'));
            }
            let own = &text[place.clone()];
            let is_quoted = own.len() > 1 && own.starts_with('"') && own.ends_with('"');
            let inside = if is_quoted { place.start + 1..place.end - 1 } else { place.clone() };
            if is_quoted {
                [place.start, inside.end]
                    .into_iter()
                    .for_each(|at| found.replace(at..at + 1, Shown::Nothing));
                let own = &text[inside.clone()];
                own.match_indices("\"\"").for_each(|(at, _)| {
                    found.replace(inside.start + at..inside.start + at + 1, Shown::Nothing)
                });
                let breaks = own.match_indices(['\n', '\r', '\t']).map(|(at, _)| inside.start + at);
                breaks.for_each(|at| found.replace(at..at + 1, Shown::Char(' ')));
            }
            cells.extend(
                (!text[inside.clone()].trim().is_empty())
                    .then(|| StatedCell(bytes(inside), column as u32, [1, 1], false)),
            );
        }
    }
    found.tables.push(cells);
    Some(found)
}

/// The bytes of each cell, with its quotation marks.
fn rows(text: &str, delimiter: u8) -> Vec<Vec<Range<usize>>> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let (mut rows, mut row, mut scratch) = (Vec::new(), Vec::new(), [0; 256]);
    let (mut start, mut at) = (0, 0);
    loop {
        let (result, read, _) = reader.read_field(&text.as_bytes()[at..], &mut scratch);
        at += read;
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::End => return rows,
            ReadFieldResult::Field { record_end } => {
                let end = at - usize::from(read > 0);
                let breaks = text.as_bytes()[start..end]
                    .iter()
                    .take_while(|it| row.is_empty() && b"\r\n".contains(it));
                row.push(start + breaks.count()..end);
                rows.extend(record_end.then(|| std::mem::take(&mut row)));
            }
        }
        start = at;
    }
}
