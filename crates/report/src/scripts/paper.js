// The document's side of the review: its pages, its zoom, and what is marked on it.

const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3, 4];

/** What a click can take for the right value, by the kind of the value that it corrects. */
const FIGURES = /(?<![\p{L}\d])[-−]?\p{Sc}?\d+(?:[.,'’\u00a0\u202f]\d+)*/gu;
const DATES = /\d{1,4}[./-]\d{1,2}[./-]\d{2,4}|\d{1,2}\.? (?:de )?\p{L}{3,}\.?,? (?:de )?\d{4}|\p{L}{3,}\.? \d{1,2}\p{L}{0,2},? \d{4}/gu;
const PHRASES = /[^\s:](?:(?!\s\s|[\t\n\f]|\s?:(?:\s|$)|\s$).)*/gu;
const LONGEST_PHRASE = 120;

const paper = { page: 1, zoom: 1 };

const pagePager = new Pager("pages", {
  size: 1,
  noun: "page",
  quiet: true,
  turn(page) {
    paper.page = page;
    drawPaper();
    byId("paper").scrollTop = 0;
  },
});

const isPaged = ({ layout }) => Boolean(layout?.runs);
const pageCount = (one) => (isPaged(one) ? one.layout.pages : one.layout ? (one.parts ??= partsOf(one.layout)).length : 1);

/** The page on which a spot starts. */
function pageOf(one, spot) {
  if (isPaged(one)) return spot?.boxes?.[0][0];
  return spot?.ranges && pageCount(one) && one.parts.findLastIndex(({ start }) => start <= spot.ranges[0][0]) + 1;
}

/** Later ones lie over earlier ones. */
function marksOf({ shown, item }) {
  const rank = (stop) => (stop === item ? 3 : stop.isGap ? 0 : stop.status === "accepted" ? 1 : 2);
  const marks = [...new Set([...stopsOf(shown), item])].filter((stop) => stop?.spot).toSorted((a, b) => rank(a) - rank(b)).map((stop) => ({
    spot: stop.spot,
    classes: `.${stop.isGap ? "missed" : stop.status}${stop === item ? ".current" : ""}`,
    title: stop.isGap ? "Left out of the record" : `${stop.status}: ${spaced(stop.property)} ${stop.value}`,
    onclick: () => select(stop),
  }));
  const [value, spot] = item?.packed?.rival ?? [];
  const rival = spot && { spot, classes: ".rival", title: "This stands at the field's label", onclick: () => pick(item.text(value)) };
  return [...marks, rival].filter(Boolean);
}

/** The ranges of `text` that could be the right value of the claim in view. */
function targetsIn(text, offset = 0) {
  const { item } = review;
  if (!item?.review || isSampling()) return [];
  const pattern = /^-?\d+(\.\d+)?$/.test(item.value) ? FIGURES : /^\d{4}-\d\d-\d\d$/.test(item.value) ? DATES : PHRASES;
  const found = [...text.matchAll(pattern)].filter(([words]) => words.length <= LONGEST_PHRASE);
  return found.map(({ 0: words, index }) => ({ words, range: [offset + index, offset + index + words.length] }));
}

function drawPaper() {
  const { shown } = review;
  pagePager.showPage(Array.from({ length: pageCount(shown) }), paper.page);
  const fault = shown.claims[0]?.source?.fault;
  const absent = () => element("p.notice.unknown", fault ? ["The text is not at hand: ", isolated(fault)] : "This report does not have the document.");
  fill(byId("paper"), !shown.layout ? absent() : (isPaged(shown) ? drawPage : drawFlow)(shown, paper.page, marksOf(review)));
  byId("paper").style.setProperty("--zoom", paper.zoom);
}

/** Turns to the page of the item in view, and brings its box into the middle unless it is well in sight. */
function turnToItem() {
  const { shown, item } = review;
  paper.page = pageOf(shown, item?.spot) ?? pageOf(shown, item?.packed?.rival?.[1]) ?? paper.page;
  drawPaper();
  scrollToMark();
}

function scrollToMark() {
  const [pane, mark] = [byId("paper"), byId("paper").querySelector(".current") ?? byId("paper").querySelector(".rival")];
  if (mark) bringIntoView(mark, pane);
}

/** Only the pane scrolls, and only along an axis on which it must. */
function bringIntoView(inner, pane) {
  const [own, frame, margin] = [inner.getBoundingClientRect(), pane.getBoundingClientRect(), 24];
  const shift = (from, to) => (own[from] >= frame[from] + margin && own[to] <= frame[to] - margin ? 0 : Math.min(own[from] - frame[from] - margin, (own[from] + own[to] - frame[from] - frame[to]) / 2));
  pane.scrollBy(shift("left", "right"), shift("top", "bottom"));
}

function zoomBy(step) {
  paper.zoom = ZOOMS[ZOOMS.indexOf(paper.zoom) + step] ?? paper.zoom;
  byId("paper").style.setProperty("--zoom", paper.zoom);
  scrollToMark();
}

byId("zoom-out").onclick = () => zoomBy(-1);
byId("zoom-in").onclick = () => zoomBy(1);
