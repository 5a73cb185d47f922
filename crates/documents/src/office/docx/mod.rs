//! Reads a DOCX: its body, and then its notes, headers and footers, which are furniture.
//!
//! A DOCX has no pages until a program lays it out. They are counted by the breaks that it states, among them
//! those that Word notes as it saves.

mod body;
mod fields;
mod numbering;
mod styles;

use self::body::{Body, Met, Shared};
use self::numbering::Numbering;
use self::styles::Styles;
use super::Package;
use crate::map::{Cause, Unread};
use crate::writer::Writer;
use crate::{Document, Error};

pub fn read(package: &mut Package, main: &str) -> Result<Document, Error> {
    let mut shared = Shared {
        styles: Styles::read(&package.part("word/styles.xml")?)?,
        numbering: Numbering::read(&package.part("word/numbering.xml")?)?,
        stored: fields::stored_values(package)?,
        met: Met::default(),
    };
    let mut writer = Writer::default();
    Body::new(&mut writer, &mut shared).read(&package.part(main)?)?;
    if shared.met.has_pictures && writer.text().trim().is_empty() {
        writer.document.map.unread.push(Unread { page: 1, cause: Cause::ScannedPage });
    }
    // A header for the first page or for even ones stays in the file after it is switched off.
    let (settings, targets) = (package.part("word/settings.xml")?, package.relations(main)?);
    let is_on = |kind: &str| kind != "even" || fields::is_switched_on(&settings, "evenAndOddHeaders");
    let margins = std::mem::take(&mut shared.met.margins);
    let shown = Vec::from_iter(margins.iter().filter(|it| is_on(&it.0)).filter_map(|it| targets.get(&it.1)));
    for name in ["word/footnotes", "word/endnotes", "word/header", "word/footer"]
        .map(|kind| package.named(kind))
        .concat()
    {
        let mut part = Writer::default();
        Body::new(&mut part, &mut shared).read(&package.part(&name)?)?;
        if !name.contains("notes") && !shown.contains(&&name) {
            part.hide(0);
        }
        writer.push_furniture(part);
        writer.check_size()?;
    }
    shared.met.unread.into_iter().for_each(|cause| writer.leave_unread(cause));
    Ok(writer.document)
}
