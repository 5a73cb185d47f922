// The review: one document beside its records, and the way from one doubt to the next.

/** So many documents around the one in view are offered by name. */
const MOST_CHOICES = 500;

const review = {
  /** The document in view, its place among all, and the claim or the gap that is chosen in it. */
  shown: undefined, place: undefined, item: undefined,
  /** The claims that the arrows step through, if the reader came from a list. */
  list: [],
  isPicking: false,
  /** Keys wait while the server is asked, so that none answers what the reviewer has not seen. */
  isBusy: false,
};

const isSampling = () => address.view === "sample" && data.sample.length > 0;
const isInReview = () => ["review", "sample", ""].includes(address.view);
const isOpenDoubt = (stop) => stop.packed?.doubt && !pendingOf(stop);
const doubtsIn = (one) => (data.served ? one.doubts : one.claims.filter(isOpenDoubt).length);

function openClaim(claim, list = []) {
  review.list = list;
  change({ claim: claim.id, document: "", gap: "" });
  byId("panel").focus();
}

/** A button that opens `claim`. */
const claimLink = (claim, list) => Object.assign(button(".link", () => openClaim(claim, list), isolated(claim.id)), { claims: [claim] });

/** Chooses a claim or a gap of the document in view. */
function select(stop) {
  const gaps = stopsOf(review.shown).filter(({ isGap }) => isGap);
  change({ document: review.place + 1, claim: stop?.id, gap: gaps.indexOf(stop) + 1 }, { replace: true });
}

const openDocument = (place) => documents[place] && change({ document: place + 1, claim: "", gap: "" });

function showReview() {
  if (documents.length === 0) return void fill(document.querySelector(".desk"), element("p.card", "The log has no claims to review."));
  byId("sample-bar").hidden = !isSampling();
  const wanted = address.claim ?? (isSampling() && !address.document ? nextSampled()?.id : undefined);
  const first = () => Math.max(documents.findIndex((one) => doubtsIn(one) + one.gaps > 0), 0);
  const place = claimsById.get(wanted)?.packed.document ?? (documents[address.document - 1] ? address.document - 1 : first());
  if (place === review.place) return showItem(review.shown, place, wanted);
  if (!data.served) return showItem(documents[place], place, wanted);
  const asked = address;
  whileBusy(() => fetchDocument(place).then((fresh) => asked === address && showItem(fresh, place, wanted), (error) => tell("refused", isolated(error.message))));
}

async function whileBusy(work) {
  review.isBusy = document.querySelector(".desk").ariaBusy = true;
  try {
    return await work();
  } finally {
    review.isBusy = document.querySelector(".desk").ariaBusy = false;
  }
}

function showItem(shown, place, id) {
  const [stops, isNew] = [stopsOf(shown), shown !== review.shown];
  const named = shown.claims.find((claim) => claim.id === id) ?? stops.filter(({ isGap }) => isGap)[address.gap - 1];
  if (place !== review.place) paper.page = 1;
  Object.assign(review, { shown, place, item: named ?? stops.find((stop) => isOpenDoubt(stop) || stop.isGap) ?? stops[0] });
  if (address.view === "claims") review.list = matchingClaims;
  setPicking(false);
  listDocuments();
  drawPanel(review);
  drawRecords(review, isNew);
  turnToItem();
  const [list, at] = listInView();
  byId("panel-place").textContent = at < 0 ? "" : `${grouped(at + 1)} of ${grouped(list.length)}`;
  byId("leave-review").hidden = isInReview();
  refresh();
}

/** The focus goes to the claim that was read last, which need not be the one that was opened. */
function leftReview() {
  const isItsButton = (one) => review.item && one.claims?.some(({ id }) => id === review.item.id);
  [...document.querySelectorAll("[data-view]:not([hidden]) button")].find(isItsButton)?.focus();
  Object.assign(review, { item: undefined, list: [] });
}

function listDocuments() {
  const start = Math.max(review.place - MOST_CHOICES / 2, 0);
  const option = (one, at) => {
    const [place, doubts] = [start + at, doubtsIn(one)];
    return element("option", { value: place, selected: place === review.place }, `${place + 1}. ${one.source || "no source"}${doubts > 0 ? ` (${counted(doubts, "doubt")})` : ""}`);
  };
  fill(byId("documents"), documents.slice(start, start + MOST_CHOICES).map(option));
}

/** What the arrows step through, and where the reader is in that. */
function listInView() {
  const at = isInReview() ? -1 : review.list.findIndex(({ id }) => id === review.item?.id);
  return at >= 0 ? [review.list, at] : [stopsOf(review.shown), stopsOf(review.shown).indexOf(review.item)];
}

/** The table that the reader came from turns its pages along. */
function browse(step) {
  const [list, at] = listInView();
  if (!list[at + step]) return;
  if (list !== review.list) return select(list[at + step]);
  change({ claim: list[at + step].id, document: "", page: list === matchingClaims ? claimPager.pageOf(at + step) : address.page }, { replace: true });
}

/** No answer closes a gap, so those are shown only on the way forward. */
function goToNextDoubt(after = stopsOf(review.shown).indexOf(review.item)) {
  if (isSampling()) return goToNextSampled();
  const stops = stopsOf(review.shown);
  const later = stops.slice(after + 1).find((stop) => isOpenDoubt(stop) || stop.isGap);
  if (later) return select(later);
  const ahead = documents.findIndex((one, place) => place > review.place && doubtsIn(one) + one.gaps > 0);
  const place = ahead >= 0 ? ahead : documents.findIndex((one) => doubtsIn(one) > 0);
  if (place === review.place) return select(stops.find(isOpenDoubt));
  if (place >= 0) return openDocument(place);
  select(stops[after]);
  tell("accepted", data.served ? "No doubt is left, and every answer is saved." : "No doubt is left. Save your answers.");
}

/** Enters answers about the claim in view, has them recorded if there is a server, and goes on. */
async function settle(answers, { stays = false } = {}) {
  if (review.isBusy) return;
  if (data.served && !reviewer()) return askForName();
  const { place, item, shown } = review;
  const [at, names] = [stopsOf(shown).indexOf(item), answers.map(([name]) => name)];
  answers.forEach(([name, changes]) => enter(name, changes));
  if (data.served) {
    const sent = await whileBusy(() => send(names, place));
    // From here on the verdicts speak, or else the notice does.
    names.forEach((name) => store.remove(name));
    if (!sent || review.place !== place) return refresh();
    // A label may settle the claims of any document.
    if (names.includes(item.naming?.id)) return location.reload();
    review.shown = Object.assign(sent.fresh, { pictures: shown.pictures });
    review.item = stopsOf(review.shown)[at] ?? review.shown.claims.find(({ id }) => id === item.id);
    drawRecords(review, true);
    if (stays || sent.hasWarned) return select(review.item);
  }
  if (stays) refresh();
  else goToNextDoubt(at);
}

const leaveReview = () => isInReview() || change({ claim: "", document: "", gap: "" });

const REVIEW_KEYS = {
  a: () => judge(true),
  r: () => judge(false),
  c: () => startCorrecting(),
  n: () => goToNextDoubt(),
  ArrowLeft: () => browse(-1),
  ArrowRight: () => browse(1),
  PageUp: () => pagePager.step(-1),
  PageDown: () => pagePager.step(1),
  "-": () => zoomBy(-1),
  "+": () => zoomBy(1),
  Escape: leaveReview,
};

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey, repeat } = event;
  if (!review.shown || byId("paper").closest("[hidden]") || ctrlKey || metaKey || altKey) return;
  if (key === "Escape" && review.isPicking) return setPicking(false);
  if (key === "Enter" && target.matches("#reviewer, #panel input, #actions input")) return byId("panel").focus();
  const act = REVIEW_KEYS[key.length === 1 ? key.toLowerCase() : key];
  if (!act || target.matches("input, select, textarea") || (shiftKey && key.length > 1)) return;
  event.preventDefault();
  // A key that is held down would answer what nobody has read.
  if (!review.isBusy && !(repeat && key.length === 1)) act();
});

live(byId("doubt-count"), (count) => {
  const left = documents.reduce((sum, one) => sum + doubtsIn(one), 0);
  count.textContent = isSampling() ? "" : `${counted(left, "doubt")} left`;
});

byId("documents").onchange = ({ target }) => {
  openDocument(Number(target.value));
  byId("panel").focus();
};
byId("previous-document").onclick = () => openDocument(review.place - 1);
byId("next-document").onclick = () => openDocument(review.place + 1);
byId("next-doubt").onclick = () => goToNextDoubt();
byId("leave-review").onclick = leaveReview;
