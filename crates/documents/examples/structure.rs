//! Prints each line of a file with its role, and each cell with its headers: `cargo run --example structure FILE`.

use groundrules_documents::{Document, Format, Map, Structure, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).ok_or("name a file")?;
    let bytes = std::fs::read(&name)?;
    let Document { text, map } = match Format::of(&bytes) {
        Some(format) => format.read(&bytes)?,
        None => String::from_utf8(bytes).map(|text| Document { map: Map::of_markup(&text, &name), text })?,
    };
    let view = View::unnumbered(&text, &map);
    let structure = Structure::of(&view, &map);
    for line in structure.lines() {
        let cell = |&cell: &usize| {
            let headers = structure.headers(cell).map(|header| format!(" ‹{}›", structure.words(header)));
            structure.words(cell).to_owned() + &String::from_iter(headers)
        };
        let table = line.table.map(|table| table.to_string()).unwrap_or_default();
        println!("{:?}{table}\t{}", line.role, Vec::from_iter(line.cells.iter().map(cell)).join(" | "));
    }
    Ok(())
}
