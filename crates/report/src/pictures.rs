//! Pictures of whole pages, as far as the limit goes.

use data_encoding::BASE64;
use deciding::log::Source;
use documents::Pictures;
use rayon::prelude::*;
use serde::Serialize;

use crate::omissions::{Omissions, PICTURE_BYTES, spend};

/// The limit is looked at after so many pages, which must not depend on the threads.
const BATCH: usize = 8;

/// One page, for an `img`.
#[derive(Serialize)]
pub struct Picture {
    url: String,
    /// In the points that boxes are measured in.
    size: [f32; 2],
}

impl Picture {
    /// Nothing, where the file is not at hand or the page cannot be drawn.
    pub fn of(source: &Source, page: u32) -> Option<Self> {
        let shown = Pictures::open(&source.text.document()?.bytes().ok()?)?.show(page)?;
        Some(Self {
            url: format!("data:{};base64,{}", shown.media_type, BASE64.encode(&shown.bytes)),
            size: shown.size,
        })
    }
}

/// One entry for each of the first `pages` that have room. Those after the first `needed` have no claim on them.
pub fn draw(pages: &[(&Source, u32)], needed: usize, omissions: &mut Omissions) -> Vec<Option<Picture>> {
    let (mut pictures, mut budget) = (Vec::new(), PICTURE_BYTES);
    let of_batch = |batch: &[(&Source, u32)]| -> Vec<_> {
        batch.par_iter().map(|&(source, page)| Picture::of(source, page)).collect()
    };
    let has_room =
        |picture: &Option<Picture>| picture.as_ref().is_none_or(|it| spend(&mut budget, it.url.len()));
    pictures.extend(pages.chunks(BATCH).flat_map(of_batch).take_while(has_room));
    omissions.pictures = needed.saturating_sub(pictures.len());
    pictures
}
