//! Whether ink shows on its ground.

/// Red, green and blue, from 0 to 1.
pub type Colour = [f32; 3];

pub const PAPER: Colour = [1.0; 3];

/// Whether the two differ by a tenth in some part.
pub fn stands_out(ink: Colour, ground: Colour, opacity: f32) -> bool {
    ink.iter().zip(ground).any(|(ink, ground)| (ink - ground).abs() * opacity >= 0.1)
}

/// A colour as CSS writes it, or bare hexadecimal digits, with its opacity.
pub fn parse(written: &str) -> Option<(Colour, f32)> {
    csscolorparser::parse(written).ok().map(|it| ([it.r, it.g, it.b], it.a))
}

/// What shows of a colour on a ground.
pub fn over(ground: Colour, (ink, opacity): (Colour, f32)) -> Colour {
    [0, 1, 2].map(|part| ground[part] + (ink[part] - ground[part]) * opacity)
}
