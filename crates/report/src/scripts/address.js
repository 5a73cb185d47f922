// The address holds all that is in view, as in `#claims?status=refused&page=2&claim=r1%230`. A control only
// changes the address, and the page is drawn from it. So Back, a reload and a shared link all return there.

/** By name, what draws a view from the address. It may give an element to focus. */
const views = new Map();

function addressOf(hash) {
  const [, view, query] = hash.match(/^#?([^?]*)(.*)/s);
  return { ...Object.fromEntries(new URLSearchParams(query)), view };
}

function hashOf({ view, ...parameters }) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#${view}${query.size > 0 ? `?${query}` : ""}`;
}

let address = addressOf(location.hash);
let [drawnHash, catchingUp] = [];

/** With `replace`, Back does not stop at the address that is left. */
function go(next, { replace = false } = {}) {
  const isStep = !replace && hashOf(next) !== hashOf(address);
  address = addressOf(hashOf(next));
  writeAddress(isStep ? "pushState" : "replaceState");
  // A browser refuses changes that come as fast as a held key.
  clearTimeout(catchingUp);
  catchingUp = setTimeout(writeAddress, 2000, "replaceState");
  return draw();
}

const change = (changes, options) => go({ ...address, ...changes }, options);

function writeAddress(method) {
  try {
    history[method]("visited", "", hashOf(address));
  } catch {
    // The page goes on from `address`.
  }
}

/** Draws the view if anything but its open claim has changed, and gives the element that the view points to. */
function draw() {
  const links = [...document.querySelectorAll("nav a")];
  const own = links.find((link) => addressOf(link.hash).view === address.view) ?? links[0];
  const name = addressOf(own.hash).view;
  // A claim is shown in the review, whichever view it was opened from.
  const isReview = ["review", "sample"].includes(name) || claimsById.has(address.claim) || address.document;
  const hash = hashOf({ ...address, claim: "", document: "", gap: "", view: name });
  if (server.hasChanged && !isReview && name !== "questions") location.reload();
  for (const section of document.querySelectorAll("[data-view]")) section.hidden = section.dataset.view !== (isReview ? "review" : name);
  let target;
  if (hash !== drawnHash) {
    drawnHash = hash;
    for (const link of links) link.ariaCurrent = link === own ? "page" : null;
    target = views.get(name)?.();
  }
  // A view's own link leads back to where the reader left it.
  own.setAttribute("href", name === address.view && !views.has(name) ? hashOf(address) : hash);
  if (isReview) return showReview();
  leftReview();
  return target;
}

/** Puts the reader at the element, or else at the top of the view. */
function arriveAt(target) {
  if (target) {
    target.focus({ focusVisible: true });
    target.scrollIntoView({ block: "center" });
  } else {
    document.querySelector("[data-view]:not([hidden]) h1").focus();
    scrollTo(0, 0);
  }
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  drawnHash = undefined;
  arriveAt(go(addressOf(link.getAttribute("href"))));
});

addEventListener("popstate", ({ state }) => {
  const target = go(addressOf(location.hash), { replace: true });
  // Where the reader has been before, the browser restores how far they had scrolled.
  if (!state) arriveAt(target);
});
