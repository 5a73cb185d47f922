//! Finds the lines of text. The model marks the core of each, and a line is that core grown by a margin.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use documents::Cause;
use image::RgbImage;

use crate::models::Models;
use crate::strip::Strip;

/// The model's work grows with these. They keep type of 6 points apart on a page of A4.
const MOST_PIXELS: f32 = 1_900_000.0;
const LEAST_SIDE: f32 = 640.0;
const LONGEST_SIDE: f32 = 6400.0;
/// The model's makers give these: the score of a pixel in a core, that of a whole core, and how far a core grows.
const IN_CORE: f32 = 0.3;
const WHOLE_CORE: f32 = 0.5;
const GROWTH: f32 = 1.6;
/// A page with more is noise, and stays unread.
const MOST_LINES: usize = 4000;

type Core = Vec<[f32; 2]>;

/// The lines in `view`, and the angle of most of them. Nothing shows here whether one is upside down.
pub fn lines(models: &Models, image: &RgbImage, view: Strip) -> Result<(Vec<Strip>, f32), Cause> {
    let (short, long) = (view.width.min(view.height), view.width.max(view.height));
    let scale = (LEAST_SIDE / short)
        .clamp(1.0, 3.0)
        .min((MOST_PIXELS / (short * long)).sqrt())
        .min(LONGEST_SIDE / long);
    // Its sides are multiples of 32, so the view grows a little.
    let size = [view.width, view.height].map(|side| ((side * scale) as usize).div_ceil(32).max(1) * 32);
    let view = Strip { width: size[0] as f32 / scale, height: size[1] as f32 / scale, ..view };
    let scores = models
        .run::<4>(&models.detector, size, view.planes(image, size, size[0]))
        .ok_or(Cause::BrokenPage)?;
    let cores = Some(cores(scores, size[0]))
        .filter(|cores| cores.len() <= MOST_LINES)
        .ok_or(Cause::PageTooComplex)?;
    let own = Vec::from_iter(cores.iter().map(|core| around(core, direction(core))));
    let usual = usual_angle(&own);
    let line = |(core, own): (&Core, Strip)| {
        // A short word shows no direction.
        let turn = (own.angle - usual + FRAC_PI_4).rem_euclid(PI) - FRAC_PI_4;
        let line = around(core, if own.width > 3.5 * own.height { usual + turn } else { usual });
        let margin = 2.0 * GROWTH * line.width * line.height / (2.0 * (line.width + line.height));
        Strip {
            centre: view
                .at(line.centre[0] / scale - view.width / 2.0, line.centre[1] / scale - view.height / 2.0),
            angle: view.angle + line.angle,
            width: (line.width + margin) / scale,
            height: (line.height + margin) / scale,
        }
    };
    Ok((cores.iter().zip(own).map(line).collect(), view.angle + usual))
}

/// The pixels of each patch that hangs together.
fn cores(mut scores: Vec<f32>, width: usize) -> Vec<Core> {
    let mut cores = Vec::new();
    for start in 0..scores.len() {
        if scores[start] <= IN_CORE {
            continue;
        }
        let (mut members, mut sum, mut next) = (vec![start], std::mem::take(&mut scores[start]), 0);
        while let Some(&at) = members.get(next) {
            let (left, right) =
                ((at % width > 0).then(|| at - 1), (at % width + 1 < width).then_some(at + 1));
            for beside in [left, right, at.checked_sub(width), Some(at + width)].into_iter().flatten() {
                if scores.get(beside).is_some_and(|&score| score > IN_CORE) {
                    sum += std::mem::take(&mut scores[beside]);
                    members.push(beside);
                }
            }
            next += 1;
        }
        if members.len() >= 6 && sum > WHOLE_CORE * members.len() as f32 {
            cores.push(
                members.iter().map(|at| [(at % width) as f32 + 0.5, (at / width) as f32 + 0.5]).collect(),
            );
        }
    }
    cores
}

/// That in which its pixels spread most.
fn direction(core: &Core) -> f32 {
    let mean = |of: &dyn Fn(&[f32; 2]) -> f32| {
        (core.iter().map(|it| f64::from(of(it))).sum::<f64>() / core.len() as f64) as f32
    };
    let (x, y) = (mean(&|it| it[0]), mean(&|it| it[1]));
    let spread = mean(&|it| (it[0] - x).powi(2) - (it[1] - y).powi(2));
    (2.0 * mean(&|it| (it[0] - x) * (it[1] - y))).atan2(spread) / 2.0
}

fn around(core: &Core, angle: f32) -> Strip {
    let (sin, cos) = angle.sin_cos();
    let extent = |of: &dyn Fn(&[f32; 2]) -> f32| {
        let (least, most) =
            core.iter().map(of).fold((f32::MAX, f32::MIN), |(least, most), it| (least.min(it), most.max(it)));
        (least.midpoint(most), most - least + 1.0)
    };
    let ((along, width), (down, height)) =
        (extent(&|it| it[0] * cos + it[1] * sin), extent(&|it| it[1] * cos - it[0] * sin));
    Strip { centre: [along * cos - down * sin, along * sin + down * cos], angle, width, height }
}

/// The median of the long lines, from -45 to 135 degrees.
fn usual_angle(lines: &[Strip]) -> f32 {
    let long = || lines.iter().filter(|line| line.width > 3.5 * line.height);
    let sum = |of: fn(f32) -> f32| long().map(|line| line.width * of(2.0 * line.angle)).sum::<f32>();
    let roughly = sum(f32::sin).atan2(sum(f32::cos) + f32::EPSILON) / 2.0;
    let mut turns =
        Vec::from_iter(long().map(|line| (line.angle - roughly + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2));
    turns.sort_by(f32::total_cmp);
    (roughly + turns.get(turns.len() / 2).unwrap_or(&0.0) + FRAC_PI_4).rem_euclid(PI) - FRAC_PI_4
}
