//! Reads a page that may lean, lie on its side or stand on its head.

use std::f32::consts::PI;

use documents::{Cause, Scan, Word};
use image::RgbImage;
use rayon::prelude::*;

use crate::models::Models;
use crate::strip::Strip;
use crate::{detection, recognition};

/// Lines that lean more, in radians, are found better once the page is upright.
const LEANS: f32 = 0.14;
/// So many long lines tell which way is up.
const TRIED: usize = 8;
/// Where nearly all their words have this confidence, the other way is not tried.
const CLEAR: f32 = 0.9;

/// In pixels.
pub fn read(models: &Models, image: &RgbImage) -> Result<Scan, Cause> {
    let read_all = |lines: &[Strip]| -> Result<Vec<Vec<Word>>, Cause> {
        let read = |&line: &Strip| recognition::words(models, image, line).ok_or(Cause::BrokenPage);
        models.threads.run(|| lines.par_iter().with_max_len(1).map(read).collect())
    };
    let flipped = |lines: &[Strip]| Vec::from_iter(lines.iter().map(|line| line.upside_down()));
    let (mut lines, mut angle) = detection::lines(models, image, Strip::around(image, 0.0))?;
    let is_across = |line: &Strip, angle: f32| (line.angle - angle).cos().abs() < 0.7;
    lines.sort_by(|a, b| {
        is_across(a, angle)
            .cmp(&is_across(b, angle))
            .then((b.width / b.height).total_cmp(&(a.width / a.height)))
    });
    // The longest are often rules of stars or dashes, which read alike both ways.
    let skipped = lines.iter().filter(|line| !is_across(line, angle)).count() / 6;
    lines.rotate_left(skipped);
    let tried = &lines[..lines.len().min(TRIED)];
    let mut read = read_all(tried)?;
    let is_clear = read.iter().flatten().filter(|word| word.confidence < CLEAR).count() * 8
        < read.iter().flatten().count();
    if !is_clear && legibility(&read_all(&flipped(tried))?) > 1.2 * legibility(&read) {
        angle += PI;
    }
    if angle.abs() > LEANS {
        (lines, read) = (detection::lines(models, image, Strip::around(image, angle))?.0, Vec::new());
    }
    read.extend(read_all(&lines[read.len()..])?);
    // A note in the margin may run up or down.
    for (&line, words) in lines.iter().zip(&mut read).filter(|(line, _)| is_across(line, angle)) {
        let other = read_all(&[line.upside_down()])?;
        if legibility(&other) > legibility(std::slice::from_ref(words)) {
            *words = other.concat();
        }
    }
    read.retain(|words| !words.is_empty());
    Ok(Scan { size: [image.width() as f32, image.height() as f32], lines: read })
}

/// How many letters and digits were read, each by its word's confidence.
fn legibility(lines: &[Vec<Word>]) -> f32 {
    let letters = |word: &Word| word.text.chars().filter(|c| c.is_alphanumeric()).count() as f32;
    lines.iter().flatten().map(|word| letters(word) * word.confidence.powi(3)).sum()
}
