//! Reads hOCR and ALTO, which have an element for each page, line and word.

use scraper::{ElementRef, Html};

use super::saved::Scans;
use super::{Scan, Word};
use crate::Error;
use crate::limits::{DEPTH, ELEMENTS};
use crate::office::xml::{Element, Step, walk};

pub fn of_alto(xml: &str) -> Result<Scans, Error> {
    let (mut pages, mut per_inch) = (Vec::<Scan>::new(), None);
    let number = |element: &Element, name: &str| element.get(name)?.trim().parse::<f32>().ok();
    let area = |element: &Element| {
        let [left, top, width, height] =
            ["HPOS", "VPOS", "WIDTH", "HEIGHT"].map(|name| number(element, name));
        Some([left?, top?, left? + width?, top? + height?])
    };
    // What a word without a box of its own has instead.
    let mut line_area = [0.0; 4];
    walk(xml, |step, outer| {
        match (step, pages.last_mut().map(|page| &mut page.lines)) {
            (Step::Text(unit), _) if outer == "MeasurementUnit" => per_inch = units_to_an_inch(unit.trim()),
            (Step::Start(page), _) if page.name() == "Page" => {
                let size = ["WIDTH", "HEIGHT"].map(|name| number(page, name).unwrap_or_default());
                pages.push(Scan { size, lines: Vec::new() });
            }
            (Step::Start(line), Some(lines)) if line.name() == "TextLine" => {
                line_area = area(line).unwrap_or_default();
                lines.push(Vec::new());
            }
            (Step::Start(word), Some(lines)) => {
                let Some(line) = lines.last_mut() else { return Ok(true) };
                let text = word.get("CONTENT").unwrap_or_default();
                match (word.name(), area(word), line.last_mut()) {
                    ("HYP", _, Some(last)) => last.text.push('-'),
                    ("String", None, Some(last)) => last.text += &format!(" {text}"),
                    ("String", area, _) => {
                        line.push(Word::level(
                            text,
                            area.unwrap_or(line_area),
                            number(word, "WC").unwrap_or(1.0),
                        ));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(true)
    })?;
    let in_points = |page: Scan| match per_inch {
        Some(units) if page.size[0] > 0.0 => page.scaled(72.0 / units),
        _ => page.in_picture_points(),
    };
    Ok((1..).zip(pages.into_iter().map(in_points)).collect())
}

fn units_to_an_inch(unit: &str) -> Option<f32> {
    match unit {
        "mm10" => Some(254.0),
        "inch1200" => Some(1200.0),
        _ => None,
    }
}

pub fn of_hocr(html: &str) -> Result<Scans, Error> {
    // The parser takes the square of the depth.
    let count = |tag: &str| html.matches(tag).count();
    if count("<") > 4 * ELEMENTS
        || count("<div") + count("<span") > count("</div") + count("</span") + count("/>") + DEPTH
    {
        return Err(Error::Broken);
    }
    let (html, mut pages, mut last_line) = (Html::parse_document(html), Vec::<Scan>::new(), None);
    for element in html.root_element().descendent_elements() {
        let Some(area) = property::<4>(element, "bbox") else { continue };
        let has_class = |names: &[&str]| element.value().classes().any(|class| names.contains(&class));
        let has_parts = || element.child_elements().any(|part| property::<4>(part, "bbox").is_some());
        if has_class(&["ocr_page"]) {
            pages.push(Scan { size: [area[2], area[3]], lines: Vec::new() });
        } else if let Some(page) = pages.last_mut()
            && (has_class(&["ocrx_word", "ocr_word"])
                || has_class(&["ocr_line", "ocrx_line"]) && !has_parts())
        {
            let is_word = has_class(&["ocrx_word", "ocr_word"]);
            let line = element.parent().and_then(ElementRef::wrap).filter(|_| is_word).unwrap_or(element);
            if last_line.replace(line.id()) != Some(line.id()) {
                page.lines.push(Vec::new());
            }
            let text = String::from_iter(element.text().map(|part| if is_word { part.trim() } else { part }));
            let confidence = property(element, "x_wconf").map_or(1.0, |[percent]| percent / 100.0);
            let [left, top, right, bottom] = area;
            let mut corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
            // It counts against the clock.
            let quarters = property(line, "textangle").map_or(0, |[degrees]| (degrees / 90.0).round() as i32);
            corners.rotate_right(quarters.rem_euclid(4) as usize);
            page.lines
                .last_mut()
                .into_iter()
                .for_each(|line| line.push(Word::inside(text.clone(), corners, confidence)));
        }
    }
    Ok((1..).zip(pages.into_iter().map(Scan::in_picture_points)).collect())
}

/// The numbers after a name in an element's title, such as `bbox 10 20 30 40; x_wconf 96`.
fn property<const N: usize>(element: ElementRef, name: &str) -> Option<[f32; N]> {
    let numbers =
        element.attr("title")?.split(';').find_map(|it| it.trim().strip_prefix(name)?.strip_prefix(' '))?;
    Vec::from_iter(numbers.split_whitespace().filter_map(|number| number.parse().ok())).try_into().ok()
}
