// The panel that tells all about one claim, and steps through the list that it was opened from.

const panel = byId("panel");
const browsed = { claim: undefined, list: [] };

function openClaim(claim, list = [claim]) {
  browsed.list = list;
  change({ claim: claim.id });
}

/** A button that opens `claim`. */
const claimLink = (claim, list) => Object.assign(button(".link", () => openClaim(claim, list), isolated(claim.id)), { claims: [claim] });

/** Shows the claim that the address names, or closes. */
function showPanel(claim) {
  const last = browsed.claim;
  if (claim === last) return;
  browsed.claim = claim;
  if (!claim) return closePanel(last);
  if (address.view === "claims" && matchingClaims.includes(claim)) browsed.list = matchingClaims;
  else if (!browsed.list.includes(claim)) browsed.list = [claim];
  const [place, count] = [browsed.list.indexOf(claim), browsed.list.length];
  byId("panel-place").textContent = `${grouped(place + 1)} of ${grouped(count)}`;
  [byId("panel-previous").ariaDisabled, byId("panel-next").ariaDisabled] = [place === 0, place === count - 1];
  const keepsFocus = panel.open && !byId("panel-body").contains(document.activeElement);
  fill(byId("panel-body"), describeClaim(claim));
  if (!panel.open) panel.showModal();
  if (!keepsFocus) byId("panel-close").focus();
  panel.scrollTop = 0;
}

/** The focus goes to the claim that was read last, which need not be the one that opened the panel. */
function closePanel(last) {
  panel.close();
  const isItsButton = (one) => one.claims?.includes(last);
  if (!isItsButton(document.activeElement)) [...document.querySelectorAll("[data-view]:not([hidden]) button")].find(isItsButton)?.focus();
}

/** The table behind the panel turns its pages along. */
function browse(step) {
  const place = browsed.list.indexOf(browsed.claim) + step;
  const page = browsed.list === matchingClaims ? claimPager.pageOf(place) : address.page;
  if (browsed.list[place]) change({ claim: browsed.list[place].id, page }, { replace: true });
}

function describeClaim(claim) {
  const trees = element("div.proofs", proofs(claim));
  const inSource = claim.source && element("a", { href: hashOf({ view: "sources", quote: claim.id }) }, "Show in the source");
  return [
    element("p.verdict", statusBadge(claim.status), claim.labels.map((label) => element("bdi.label", spaced(label)))),
    element("h2.clamped", { id: "panel-title" }, element("span.quiet", isolated(spaced(claim.property)), ": "), valueOf(claim)),
    claim.subject && element("p.quiet", "About ", isolated(claim.subject)),
    claim.origin !== "model" && element("p.notice.neutral", ORIGINS[claim.origin]),
    element("div.heading", element("h3", "Evidence"), inSource),
    evidence(claim),
    claim.status === "unknown" && [element("h3", "What would settle it"), prospects(claim)],
    correctionForm(claim, { withReason: true }),
    element("div.heading", element("h3", "Proof"), claim.packed.roots && button(".link", () => unfoldAll(trees), "Unfold all")),
    trees,
    claim.packed.roots && element("p.remark", "✓ marks a condition that is met, ✕ one that is not, and ? one that is open."),
    element("h3", "Record"),
    record(claim),
  ];
}

function prospects(claim) {
  const ask = (question) => element("a", { href: `#questions?id=${question.id}` }, isolated(question.words));
  const ways = [...claim.questions.map(ask), ...texts(claim.packed.remedies).map(isolated)];
  if (ways.length === 0) return element("p", "No question on this page does. The proof shows what is missing.");
  return element("ul", ways.map((way) => element("li", way)));
}

function record(claim) {
  const [start, end] = claim.packed.span ?? [];
  const rows = [
    ["Claim", claim.id],
    ["Value", claim.value],
    ["Quote", claim.quote],
    ["Source", claim.sourceId],
    ["Revision", claim.revision],
    ["Characters", end && `${start}–${end}`],
    ["Origin", claim.origin],
    ["Request", claim.request && `${claim.request} (${claim.outcome})`],
    ["Line", claim.line],
    ...(claim.packed.fields ?? []).map(texts),
  ];
  const row = ([name, value]) => value && [element("dt", isolated(name)), element("dd", isolated(value))];
  return element("dl.record", rows.map(row));
}

const leavePanel = () => change({ claim: "" });

byId("panel-previous").onclick = () => browse(-1);
byId("panel-next").onclick = () => browse(1);
byId("panel-close").onclick = leavePanel;
panel.oncancel = leavePanel;

// The backdrop has the dialog itself as its target. So has the click that ends a selection out there.
let isPressedOutside = false;
panel.onpointerdown = ({ target }) => {
  isPressedOutside = target === panel;
};
panel.onclick = ({ target }) => {
  if (target === panel && isPressedOutside) leavePanel();
};
panel.onkeydown = ({ key, target, altKey, shiftKey, metaKey }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && !altKey && !shiftKey && !metaKey && !target.matches("input")) browse(step);
};
