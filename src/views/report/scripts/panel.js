// The panel that tells all about one claim, and steps through the list that it was opened from.

const panel = byId("panel");
const browsed = { list: [], place: 0 };

function openClaim(claim, list = [claim]) {
  browsed.list = list;
  browse(list.indexOf(claim));
  panel.showModal();
  byId("panel-close").focus();
}

/** A button that opens `claim`. */
const claimLink = (claim, list) => button(".link", () => openClaim(claim, list), isolated(claim.id));

function browse(place) {
  const { list } = browsed;
  if (place < 0 || place >= list.length) return;
  browsed.place = place;
  byId("panel-place").textContent = `${grouped(place + 1)} of ${grouped(list.length)}`;
  byId("panel-previous").ariaDisabled = place === 0;
  byId("panel-next").ariaDisabled = place === list.length - 1;
  const hadFocus = byId("panel-body").contains(document.activeElement);
  fill(byId("panel-body"), describeClaim(list[place]));
  if (hadFocus) byId("panel-close").focus();
  panel.scrollTop = 0;
}

function describeClaim(claim) {
  const trees = element("div.proofs", proofs(claim));
  const inSource = claim.source && element("a", { href: `#sources?claim=${claims.indexOf(claim)}` }, "Show in the source");
  return [
    element("p.verdict", statusBadge(claim.status), claim.labels.map((label) => element("bdi.label", spaced(label)))),
    element("h2", { id: "panel-title" }, element("span.quiet", isolated(spaced(claim.property)), ": "), valueOf(claim)),
    claim.subject && element("p.quiet", "About ", isolated(claim.subject)),
    claim.origin !== "model" && element("p.notice.neutral", ORIGINS[claim.origin]),
    element("div.heading", element("h3", "Evidence"), inSource),
    evidence(claim),
    claim.status === "unknown" && [element("h3", "What would settle it"), prospects(claim)],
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

byId("panel-previous").onclick = () => browse(browsed.place - 1);
byId("panel-next").onclick = () => browse(browsed.place + 1);
byId("panel-close").onclick = () => panel.close();
panel.addEventListener("click", ({ target }) => {
  // A click on the backdrop has the dialog itself as its target.
  if (target === panel || target.closest("a")) panel.close();
});
panel.addEventListener("keydown", ({ key, altKey, shiftKey, metaKey }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && !altKey && !shiftKey && !metaKey) browse(browsed.place + step);
});
