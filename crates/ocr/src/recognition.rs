//! Reads one line. For each step along it, the model gives the chance of each character, and of none.

use documents::Word;
use image::RgbImage;

use crate::models::Models;
use crate::strip::Strip;

/// Of a line as the model takes it, and of one step.
const HEIGHT: usize = 48;
const STEP: usize = 8;
const LONGEST: usize = 4000;
/// The share of a strip's height that its letters take.
const LETTERS: f32 = 0.78;
/// The model leaves out many spaces, so this chance of one is enough, and much less where there is room for one.
const SPACE: f32 = 0.25;
/// So is this much room between two characters, in steps, beside what they take.
const WIDE_GAP: f32 = 3.5;

/// The likeliest two classes of a step, each with its chance, and the chance of a space.
struct Step {
    best: [(usize, f32); 2],
    space: f32,
}

struct Letter {
    class: usize,
    /// Its first step and its last.
    steps: [usize; 2],
    chance: f32,
}

pub fn words(models: &Models, image: &RgbImage, line: Strip) -> Option<Vec<Word>> {
    let width = ((HEIGHT as f32 * line.width / line.height) as usize).clamp(2 * STEP, LONGEST);
    let stride = (width + 2 * STEP).next_multiple_of(STEP);
    let planes = line.planes(image, [width, HEIGHT], stride);
    let chances = models.run::<3>(&models.recognizer, [stride, HEIGHT], planes)?;
    let steps = Vec::from_iter(chances.chunks_exact(models.characters.len()).map(Step::of));
    let letters = letters(&steps, models.characters.len() - 1);
    let middle = |letter: &Letter| (letter.steps[0] + letter.steps[1] + 1) as f32 / 2.0;
    let mut pitches = Vec::from_iter(letters.windows(2).map(|pair| middle(&pair[1]) - middle(&pair[0])));
    pitches.sort_by(f32::total_cmp);
    let pitch = pitches.get(pitches.len() / 2).map_or(2.5, |pitch| pitch.clamp(1.5, 6.0));
    let between = |a: &Letter, b: &Letter| &steps[a.steps[1] + 1..b.steps[0]];
    let are_joined = |a: &Letter, b: &Letter| {
        let gap = middle(b) - middle(a);
        let enough = if gap > 1.3 * pitch { SPACE / 12.0 } else { SPACE };
        between(a, b).iter().all(|step| step.space < enough) && gap < pitch + WIDE_GAP
    };
    let word = |letters: &[Letter]| {
        let (first, last) = (&letters[0], &letters[letters.len() - 1]);
        // A point or a minus that was nearly read counts against the word that lacks it.
        let around = &steps[first.steps[0].saturating_sub(3)..steps.len().min(last.steps[1] + 3)];
        let is_new =
            |class: usize| class + 1 < models.characters.len() && letters.iter().all(|it| it.class != class);
        let gaps =
            around.iter().filter(|it| it.best[0].0 == 0 && is_new(it.best[1].0)).map(|it| 1.0 - it.best[1].1);
        let at = |step: f32| {
            line.at((step * STEP as f32 / width as f32).clamp(0.0, 1.0) * line.width - line.width / 2.0, 0.0)
        };
        Word {
            text: letters.iter().map(|letter| &*models.characters[letter.class]).collect(),
            ends: [at(middle(first) - pitch / 2.0), at(middle(last) + pitch / 2.0)],
            height: LETTERS * line.height,
            confidence: letters.iter().map(|letter| letter.chance).chain(gaps).fold(1.0, f32::min),
        }
    };
    Some(letters.chunk_by(are_joined).map(word).collect())
}

impl Step {
    fn of(chances: &[f32]) -> Self {
        let mut best = [(0, 0.0); 2];
        for (class, &chance) in chances.iter().enumerate() {
            if chance > best[1].1 {
                best =
                    if chance > best[0].1 { [(class, chance), best[0]] } else { [best[0], (class, chance)] };
            }
        }
        Self { best, space: chances[chances.len() - 1] }
    }
}

/// Steps in a row that have the same class are one letter.
fn letters(steps: &[Step], space: usize) -> Vec<Letter> {
    let (mut letters, mut start) = (Vec::new(), 0);
    for run in steps.chunk_by(|a, b| a.best[0].0 == b.best[0].0) {
        let (class, chance) = (run[0].best[0].0, run.iter().map(|step| step.best[0].1).fold(0.0, f32::max));
        if class != 0 && class != space {
            letters.push(Letter { class, steps: [start, start + run.len() - 1], chance });
        }
        start += run.len();
    }
    letters
}
