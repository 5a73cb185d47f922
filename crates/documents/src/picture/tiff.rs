//! Decodes a page of a TIFF in grey. `image` reads only a file's first page, and neither faxes nor scanners' JPEG.

use std::io::Cursor;

use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::GrayImage;
use image::metadata::Orientation;
use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{Decoded, check_size};
use crate::map::Cause;

type Page<'a> = Decoder<Cursor<&'a [u8]>>;

const T4_OPTIONS: Tag = Tag::Unknown(292);

impl From<TiffError> for Cause {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::LimitsExceeded => Self::PageTooComplex,
            TiffError::UnsupportedError(_) => Self::UnreadPart,
            _ => Self::BrokenPage,
        }
    }
}

pub fn decode(bytes: &[u8], index: usize) -> Result<Decoded, Cause> {
    let mut page = Decoder::new(Cursor::new(bytes))?;
    page.seek_to_image(index)?;
    let (width, height) = page.dimensions()?;
    check_size((width, height))?;
    let greys = match number(&mut page, Tag::Compression) {
        compression @ 2..=4 => of_fax(&mut page, bytes, compression)?,
        _ => of_samples(&mut page)?,
    };
    let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match page.get_tag(tag) {
        Ok(Value::Rational(dots @ 1.., inches @ 1..)) => Some(dots as f32 / inches as f32),
        _ => None,
    });
    Ok(Decoded {
        image: GrayImage::from_raw(width, height, greys).ok_or(Cause::BrokenPage)?.into(),
        orientation: Orientation::from_exif(number(&mut page, Tag::Orientation) as u8)
            .unwrap_or(Orientation::NoTransforms),
        stretch: across.zip(down).map_or(1.0, |(across, down)| (across / down).clamp(0.25, 4.0)),
    })
}

fn number(page: &mut Page, tag: Tag) -> u32 {
    page.get_tag_unsigned(tag).unwrap_or_default()
}

fn of_samples(page: &mut Page) -> Result<Vec<u8>, Cause> {
    let (width, colours) = (page.dimensions()?.0 as usize, page.colortype()?);
    let samples = match page.read_image()? {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => samples.into_iter().map(|sample| (sample >> 8) as u8).collect(),
        _ => return Err(Cause::UnreadPart),
    };
    let ink = |parts: &[u8]| 255 - parts.iter().map(|&part| usize::from(part)).sum::<usize>() / parts.len();
    let grey = |pixel: &[u8]| match colours {
        ColorType::RGB(_) => 255 - ink(pixel),
        ColorType::RGBA(_) => 255 - ink(&pixel[..3]) * usize::from(pixel[3]) / 255,
        ColorType::CMYK(_) => ink(&pixel[..3]) * ink(&pixel[3..]) / 255,
        _ => pixel[0].into(),
    };
    Ok(match colours {
        ColorType::Gray(bits @ (1 | 2 | 4)) => {
            let (bits, white) = (usize::from(bits), (1 << bits) - 1);
            let at = move |row: &[u8], x: usize| {
                ((row[x * bits / 8] >> (8 - bits - x * bits % 8)) & white) * (255 / white)
            };
            samples
                .chunks_exact((width * bits).div_ceil(8))
                .flat_map(|row| (0..width).map(move |x| at(row, x)))
                .collect()
        }
        // Where each colour has a plane of its own, the first is enough.
        _ if number(page, Tag::PlanarConfiguration) == 2 => samples,
        _ => samples.chunks_exact(colours.num_samples().into()).map(|pixel| grey(pixel) as u8).collect(),
    })
}

struct FaxRows {
    greys: Vec<u8>,
    width: u32,
    /// That of a run which the code calls white.
    paper: u8,
}

impl hayro_ccitt::Decoder for FaxRows {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.greys.len();
        for (&end, grey) in
            changes.iter().chain([&self.width]).zip([self.paper, !self.paper].into_iter().cycle())
        {
            self.greys.resize(start + end.min(self.width) as usize, grey);
        }
    }
}

fn of_fax(page: &mut Page, bytes: &[u8], compression: u32) -> Result<Vec<u8>, Cause> {
    let (width, height) = page.dimensions()?;
    let encoding = match (compression, number(page, T4_OPTIONS) & 1) {
        (4, _) => EncodingMode::Group4,
        (3, 1) => EncodingMode::Group3_2D,
        _ => EncodingMode::Group3_1D,
    };
    let paper = if number(page, Tag::PhotometricInterpretation) == 1 { 0 } else { 255 };
    let rows = Some(number(page, Tag::RowsPerStrip)).filter(|&rows| rows > 0).unwrap_or(height);
    let is_reversed = number(page, Tag::FillOrder) == 2;
    let strips =
        page.get_tag_u64_vec(Tag::StripOffsets)?.into_iter().zip(page.get_tag_u64_vec(Tag::StripByteCounts)?);
    let (mut all, mut unspent) = (FaxRows { greys: Vec::new(), width, paper }, bytes.len());
    for ((offset, length), top) in strips.zip((0..height).step_by(rows as usize)) {
        // Strips that share their bytes could ask for the square of the file's size.
        let strip =
            bytes.get(offset as usize..).unwrap_or_default().iter().take(unspent.min(length as usize));
        let strip = Vec::from_iter(strip.map(|&byte| if is_reversed { byte.reverse_bits() } else { byte }));
        unspent -= strip.len();
        let rows = rows.min(height - top);
        let settings = DecodeSettings {
            columns: width,
            rows,
            end_of_block: false,
            end_of_line: compression == 3,
            rows_are_byte_aligned: compression == 2,
            encoding,
            strict: false,
            cancel: None,
        };
        hayro_ccitt::decode(&strip, &mut all, &settings).map_err(|_| Cause::BrokenPage)?;
        all.greys.resize((top + rows) as usize * width as usize, 255);
    }
    Ok(all.greys)
}
