//! Sets the audit's table out for a terminal.

use std::fmt;

use anstyle::Style;
use words::page::{DIM, Page, STRONG, paint};
use words::printable;

use super::{Audit, Table};

impl fmt::Display for Audit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        page(&self.table()).fmt(formatter)
    }
}

fn page(table: &Table) -> Page {
    let rows = || table.sections.iter().flat_map(|section| &section.rows).filter(|row| !row.cells.is_empty());
    let length = |text: &str| printable(text).chars().count();
    let label_width = rows().map(|row| 2 * row.depth + length(&row.label)).max().unwrap_or(0);
    let width = |column: usize| {
        let cells = rows().filter_map(|row| row.cells.get(column)).chain(table.headings.get(column));
        cells.map(|cell| length(cell)).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..table.headings.len().max(1)).map(width).collect();
    let line = |label: String, cells: &[String]| {
        let cells = cells.iter().zip(&widths).map(|(cell, &width)| format!("   {cell:width$}"));
        format!("{:label_width$}{}", printable(&label), cells.collect::<String>())
    };
    let mut page = Page::default();
    page.line(0, [paint(STRONG, &table.title)]);
    table.legend.iter().for_each(|line| page.text(2, line));
    for section in &table.sections {
        page.blank();
        page.line(0, [paint(STRONG, section.title)]);
        if !table.headings.is_empty() && !section.rows.is_empty() {
            page.line(2, [paint(DIM, line(String::new(), &table.headings).trim_end())]);
        }
        for row in &section.rows {
            let text = line("  ".repeat(row.depth) + &row.label, &row.cells);
            let examples =
                (!row.examples.is_empty()).then(|| paint(DIM, format!("  ({})", row.examples.join(", "))));
            page.line(2, [paint(Style::new(), text.trim_end())].into_iter().chain(examples));
        }
        section.notes.iter().for_each(|note| page.text(2, note));
    }
    page.blank();
    page.line(
        0,
        [paint(DIM, "A range is a 95% Wilson interval. `groundrules explain` takes the ids in brackets.")],
    );
    page
}
