//! Whether ink shows on its ground.

/// Red, green and blue, from 0 to 1.
pub type Colour = [f32; 3];

pub const PAPER: Colour = [1.0; 3];

/// Whether the two differ by a tenth in some part.
pub fn stands_out(ink: Colour, ground: Colour, opacity: f32) -> bool {
    ink.iter().zip(ground).any(|(ink, ground)| (ink - ground).abs() * opacity >= 0.1)
}

/// `fff` or `ffffff`.
pub fn from_hex(digits: &str) -> Option<Colour> {
    let width = [1, 2].into_iter().find(|width| digits.len() == 3 * width)?;
    let most = if width == 1 { 15.0 } else { 255.0 };
    let part = |at: usize| {
        Some(f32::from(u8::from_str_radix(digits.get(at * width..(at + 1) * width)?, 16).ok()?) / most)
    };
    Some([part(0)?, part(1)?, part(2)?])
}
