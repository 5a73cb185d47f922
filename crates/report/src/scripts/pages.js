// Draws one page of a document: its picture, or else its words where they stand, with a box around each value.

/** A box is given for a run of words, so a part of one is found by the usual widths of its letters. */
const measuring = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: "10px sans-serif" });
const widthOf = (words) => measuring.measureText(words).width;

function partOfRun([left, top, right, bottom], words, [start, end]) {
  if (right - left < bottom - top || /[\u0590-\u08ff]/.test(words)) return [left, top, right, bottom];
  const at = (offset) => left + ((right - left) * widthOf(words.slice(0, offset))) / widthOf(words);
  return [at(start), top, at(end), bottom];
}

/** Without a picture, a page is as large as its words and their margin. */
function sizeOfWords(runs) {
  const most = (side, least) => runs.reduce((far, { area }) => Math.max(far, area[side] + 40), least);
  return [most(2, 300), most(3, 200)];
}

function drawPage(shown, page, marks) {
  const { layout, pictures } = shown;
  const runs = layout.runs.filter(([, [own]]) => own === page).map(([range, [, area]]) => ({ words: layout.text.slice(...range), area }));
  if (data.served && !(page in pictures)) loadPicture(shown, page);
  const [width, height] = pictures[page]?.size ?? sizeOfWords(runs);
  const placed = (made, [left, top, right, bottom]) => {
    const [across, down] = [(points) => `${(100 * points) / width}%`, (points) => `${(100 * points) / height}%`];
    Object.assign(made.style, { left: across(left), top: down(top), width: across(right - left), height: down(bottom - top) });
    return made;
  };
  const written = ({ words, area: [left, top, right, bottom] }) => {
    const isUpright = right - left >= bottom - top || words.length < 3;
    const [long, high] = isUpright ? [right - left, bottom - top] : [bottom - top, right - left];
    const made = placed(element(isUpright ? "span.words" : "span.words.turned", { dir: "auto" }, prose(words)), [left, top, right, bottom]);
    made.style.fontSize = `${(100 * Math.min(high, (10 * long) / widthOf(words))) / width}cqw`;
    return made;
  };
  const spot = (classes, title, onclick, area) => placed(Object.assign(button(classes, onclick), { tabIndex: -1, title: visible(title), ariaLabel: title }), area);
  const targets = runs.flatMap((run) =>
    targetsIn(run.words).map(({ words, range }) => spot(".target", words, () => pick(words), partOfRun(run.area, run.words, range))),
  );
  const boxes = marks.flatMap(({ spot: { boxes = [] }, classes, title, onclick }) =>
    boxes.filter(([own]) => own === page).map(([, area]) => spot(`.box${classes}`, title, onclick, area)),
  );
  const face = pictures[page] ? element("img", { src: pictures[page].url, alt: `Page ${page}` }) : runs.map(written);
  const sheet = element("div.sheet", face, targets, boxes);
  sheet.style.aspectRatio = `${width} / ${height}`;
  return [pictures[page] === null || (!data.served && !pictures[page]) ? element("p.remark", "This page has no picture here, so its words are drawn as they were read.") : "", sheet];
}

async function loadPicture(shown, page) {
  const { pictures } = shown;
  pictures[page] = undefined;
  pictures[page] = await fetchPicture(shown, page).catch(() => null);
  if (review.shown?.pictures !== pictures || paper.page !== page) return;
  drawPaper();
  scrollToMark();
}
