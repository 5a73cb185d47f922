//! Writes the pages as one text, and notes in the map where each piece came from.

use super::Page;
use super::blocks::is_unfinished;
use super::direction::{as_read, is_right_to_left, runs_leftwards};
use super::piece::Piece;
use super::rows::Row;
use crate::map::{PageBox, Unread, bytes};
use crate::scripts::Script;
use crate::writer::Writer;
use crate::{Document, Error};

/// Parts two lines of one cell after a hyphen, which may or may not belong to its word. The row stays one line.
const WRAP: &str = "\u{2028}";

pub fn write(pages: &[Page]) -> Result<Document, Error> {
    let mut writer = Writer::default();
    for (page, number) in pages.iter().zip(1..) {
        if number > 1 {
            writer.push("\x0c");
        }
        let start = writer.at();
        write_page(&mut writer, page);
        if page.has_text_layer {
            writer.recognize(start);
            writer.document.map.read_by = "a text layer".into();
        }
        let bytes = bytes(start..writer.at());
        writer.document.map.turns.extend(page.turn.map(|turn| (bytes, turn)));
        writer.document.map.unread.extend(page.unread.map(|cause| Unread { page: number, cause }));
        writer.check_size()?;
    }
    Ok(writer.document)
}

fn write_page(writer: &mut Writer, page: &Page) {
    let mut numbers: Vec<&Piece> = page.line_numbers.iter().collect();
    let mut start = writer.at();
    for (at, block) in page.blocks.iter().enumerate() {
        for row in page.rows_of(block) {
            let own =
                numbers.iter().position(|number| number.is_level_with(row.first()) && !block.is_furniture);
            if let Some(at) = own {
                write_aside(writer, numbers.remove(at), "\t");
            }
            write_row(writer, row);
        }
        let last = &page.rows[block.rows.end - 1];
        let is_in_table = last.is_tabular() && page.rows.get(block.rows.end).is_some_and(Row::is_tabular);
        if !is_in_table && (block.is_furniture || !is_unfinished(last.last())) {
            writer.push("\n");
        }
        if block.is_float && page.blocks.get(at + 1).is_some_and(|next| next.is_float) {
            continue;
        }
        if block.is_furniture {
            writer.furnish(start);
        }
        start = writer.at();
    }
    numbers.into_iter().for_each(|number| write_aside(writer, number, "\n"));
    let start = writer.at();
    for piece in &page.hidden {
        write_piece(writer, piece);
        writer.push("\n");
    }
    writer.hide(start);
}

fn write_aside(writer: &mut Writer, piece: &Piece, end: &str) {
    let start = writer.at();
    write_piece(writer, piece);
    writer.push(end);
    writer.furnish(start);
}

fn write_row(writer: &mut Writer, row: &Row) {
    let mut cells = Vec::from_iter(&row.cells);
    if row.pieces().any(|piece| !piece.text.is_ascii())
        && runs_leftwards(row.pieces().flat_map(|piece| piece.text.chars()))
    {
        cells.reverse();
    }
    for (column, cell) in cells.iter().enumerate() {
        for (line, piece) in cell.iter().enumerate() {
            writer.push(match (column, line) {
                (0, 0) => "",
                // Accounts set the currency at the left edge of its cell.
                (_, 0) if cells[column - 1][0].is_currency() => " ",
                (_, 0)
                    if matches!(piece.text.as_str(), "%" | ")")
                        && writer.text().ends_with(char::is_numeric) =>
                {
                    " "
                }
                (_, 0) => "\t",
                _ if writer.text().ends_with(['-', '‐']) => WRAP,
                _ => " ",
            });
            write_piece(writer, piece);
        }
    }
    writer.push("\n");
}

fn write_piece(writer: &mut Writer, piece: &Piece) {
    let start = writer.at();
    if let Some(unsure) = &piece.unsure {
        writer.push_script(&piece.text, Script::Level);
        writer.recognize(start);
        writer
            .document
            .map
            .unsure
            .extend(unsure.iter().map(|word| bytes(start + word.start..start + word.end)));
    } else if !piece.text.is_ascii() && piece.text.contains(is_right_to_left) {
        writer.push(&as_read(&piece.text));
    } else {
        piece.runs().for_each(|(text, script)| writer.push_script(text, script));
    }
    if piece.is_doubted {
        writer.doubt(start);
    }
    let bounds = piece.bounds().expand();
    let place = PageBox(
        bytes(start..writer.at()),
        [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|side| side as i32),
    );
    writer.document.map.boxes.push(place);
}
