// Shows the part of the page on which a quote stands, with a box around each of its lines.

/** How many of the screen's pixels a point of the page takes, if there is room. */
const PIXELS_A_POINT = 1.5;

function picture(claim, { image, page, area: [left, top, right, bottom], boxes }) {
  const [width, height] = [right - left, bottom - top];
  const share = (part, whole) => `${(100 * part) / whole}%`;
  const marks = boxes.map(([from, high, to, low]) => {
    const mark = element("span.box");
    const sides = { left: share(from - left, width), top: share(high - top, height) };
    Object.assign(mark.style, sides, { width: share(to - from, width), height: share(low - high, height) });
    return mark;
  });
  const alt = `A part of page ${page}, with ${isNearMiss(claim) ? "the nearest passage" : "the quote"} boxed`;
  const size = { width: width * PIXELS_A_POINT, height: height * PIXELS_A_POINT };
  const drawn = element("img", { src: `data:image/png;base64,${data.images[image]}`, alt, ...size });
  // A wide row scrolls, since it could not be read any smaller.
  drawn.style.minWidth = `${width}px`;
  const scroller = element("div.scroller", { tabIndex: 0 }, element("div.sheet", drawn, marks));
  return element("figure.picture", scroller, element("figcaption.quiet", placeOf(claim, page)));
}

function placeOf({ packed }, page) {
  return [packed.document && isolated(text(packed.document)), page && `${packed.document ? ", page" : "Page"} ${page}`];
}

/** The pictures of a claim, or else the file and the page to look in. */
function whereItStands(claim) {
  const { pictures, document, page } = claim.packed;
  if (pictures) return pictures.map((one) => picture(claim, one));
  return (document || page) && element("p.quiet", placeOf(claim, page));
}
