//! A rectangle of an image at any angle, and its pixels.

use image::RgbImage;

#[derive(Clone, Copy, Debug)]
pub struct Strip {
    pub centre: [f32; 2],
    /// Clockwise, in radians.
    pub angle: f32,
    pub width: f32,
    pub height: f32,
}

impl Strip {
    /// The smallest one at this angle that has all of an image.
    pub fn around(image: &RgbImage, angle: f32) -> Self {
        let (width, height) = (image.width() as f32, image.height() as f32);
        let (sin, cos) = (angle.sin().abs(), angle.cos().abs());
        Self {
            centre: [width / 2.0, height / 2.0],
            angle,
            width: width * cos + height * sin,
            height: width * sin + height * cos,
        }
    }

    /// The point that lies so far along it and so far down from its centre.
    pub fn at(&self, along: f32, down: f32) -> [f32; 2] {
        let (sin, cos) = self.angle.sin_cos();
        [self.centre[0] + along * cos - down * sin, self.centre[1] + along * sin + down * cos]
    }

    pub fn upside_down(self) -> Self {
        Self { angle: self.angle + std::f32::consts::PI, ..self }
    }

    /// Its pixels in rows of `stride`, as the models take them: a plane each of blue, green and red, from -1 to 1.
    pub fn planes(&self, image: &RgbImage, [width, height]: [usize; 2], stride: usize) -> Vec<f32> {
        let step = [self.width / width as f32, self.height / height as f32];
        // Where it shrinks, a pixel is the mean of several, or thin strokes would be lost.
        let samples = (step[0].max(step[1]) - 0.3).ceil().clamp(1.0, 4.0) as usize;
        let [across, down] = step.map(|step| step / samples as f32);
        let first = self.at((across - self.width) / 2.0, (down - self.height) / 2.0);
        let (sin, cos) = self.angle.sin_cos();
        let mut planes = vec![0.0; 3 * stride * height];
        for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
            let mut sum = [0.0; 3];
            for sample in 0..samples * samples {
                let u = (x * samples + sample % samples) as f32 * across;
                let v = (y * samples + sample / samples) as f32 * down;
                let colour =
                    between_pixels(image, first[0] + u * cos - v * sin, first[1] + u * sin + v * cos);
                sum = [sum[0] + colour[0], sum[1] + colour[1], sum[2] + colour[2]];
            }
            for (plane, sum) in sum.into_iter().rev().enumerate() {
                planes[(plane * height + y) * stride + x] = sum / (samples * samples) as f32 / 127.5 - 1.0;
            }
        }
        planes
    }
}

/// Beyond the image, its edge goes on.
fn between_pixels(image: &RgbImage, x: f32, y: f32) -> [f32; 3] {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let (x, y) = ((x - 0.5).clamp(0.0, (width - 1) as f32), (y - 0.5).clamp(0.0, (height - 1) as f32));
    let (left, top) = (x as usize, y as usize);
    let (right, bottom) = ((left + 1).min(width - 1), (top + 1).min(height - 1));
    let (pixels, _) = image.as_raw().as_chunks::<3>();
    let [a, b, c, d] =
        [(top, left), (top, right), (bottom, left), (bottom, right)].map(|(y, x)| pixels[y * width + x]);
    let mix = |one: f32, other: f32, share: f32| one + (other - one) * share;
    let row = |one: u8, other: u8| mix(one.into(), other.into(), x - left as f32);
    [0, 1, 2].map(|part| mix(row(a[part], b[part]), row(c[part], d[part]), y - top as f32))
}
