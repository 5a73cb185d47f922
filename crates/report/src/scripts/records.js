// The record's side of the review. An object is a form, and a list of flat objects a table.

/** Of a document's claims that are in no record, only so many are drawn around the one in view. */
const MOST_LISTED = 200;

const innerOf = ({ members, elements }) => elements ?? members?.map(([, inner]) => inner) ?? [];
const leavesOf = (node) => (node.leaf ? [node.leaf] : innerOf(node).flatMap(leavesOf));
const holdsRows = (node) => innerOf(node).some((inner) => holdsRows(inner) || (node.elements && (inner.members || inner.elements)));

/** What a reviewer steps through: each record's values and what it lacks, and then the other claims. */
function stopsOf(shown) {
  if (shown.stops) return shown.stops;
  const inRecords = shown.records.flatMap(({ tree, gaps }) => [...leavesOf(tree).map(({ claim }) => claim).filter(Boolean), ...gaps]);
  const listed = new Set(inRecords);
  shown.others = shown.claims.filter((claim) => !listed.has(claim) && !claim.packed.displaced);
  return (shown.stops = [...inRecords, ...shown.others]);
}

/** What the reviewer has said of a claim, and the verdicts do not show yet. */
function pendingOf(claim) {
  if (data.served) return undefined;
  const names = [correctionName(claim), claim.review, ...claim.questions.map(({ id }) => id)];
  return names.map(entryOf).find(saysSomething);
}

const pendingWords = (entry) => entry && (entry.correction.trim() ? ["→ ", isolated(entry.correction)] : corrects(entry) ? "corrected" : isolated(entry.answer));

function leafButton({ value, status, claim, fault }) {
  const why = status !== "accepted" && element("span.why", fault ?? (claim?.labels.map(spaced).join(", ") || status));
  const parts = [element("bdi.clamped", value), claim?.origin === "person" && element("span.why", "corrected"), why];
  if (!claim) return element(`span.leaf.${status}`, { title: status }, parts);
  const pending = live(element("span.pending"), (made) => fill(made, isSampling() ? sampleWord(claim) : pendingWords(pendingOf(claim))));
  return Object.assign(button(`.leaf.${status}`, () => select(claim), parts, pending), { stop: claim, title: status });
}

/** The cells of a list's element, by the names that lead to each. */
const cellsIn = (node, name = "") =>
  node.members?.length > 0 ? node.members.flatMap(([step, inner]) => cellsIn(inner, name ? `${name} › ${step}` : step)) : [[name, node]];

function recordTable(elements) {
  const rows = elements.map((row) => new Map(cellsIn(row)));
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const head = element("tr", columns.map((name) => element("th", { scope: "col" }, name.split(" › ").map((step) => element("div", isolated(spaced(step)))))));
  const body = rows.map((row) => element("tr", columns.map((name) => element("td", row.has(name) && recordNode(row.get(name))))));
  return element("table.rows", element("thead", head), element("tbody", body));
}

function recordNode(node) {
  const { leaf, members, elements } = node;
  if (leaf) return leafButton(leaf);
  if (innerOf(node).length === 0) return element("span.leaf.quiet", members ? "{ }" : elements ? "[ ]" : "null");
  if (members) return element("dl.form", members.map(([name, inner]) => [element("dt", isolated(spaced(name))), element("dd", recordNode(inner))]));
  // A table inside a table would have no room.
  if (elements.every((inner) => inner.members) && !elements.some(holdsRows)) return element("div.scrolls", recordTable(elements));
  return element("ol.form", elements.map((inner) => element("li", recordNode(inner))));
}

function recordCard({ request, subject, outcome, tree, faults, gaps }, _, all) {
  const missed = (gap) => Object.assign(button(".leaf.missed", () => select(gap), element("bdi.clamped", gap.text.replaceAll("\t", " · ")), element("span.why", "left out of ", isolated(gap.list || "the list"))), { stop: gap });
  return element(
    "article",
    all.length > 1 && element("h2", isolated(subject), " ", element("bdi.remark", request)),
    outcome === "truncated" && element("p.notice.unknown", "The reply was cut off, so this record lacks its end."),
    faults.map((fault) => element("p.notice.refused", isolated(fault))),
    recordNode(tree),
    gaps.map((gap) => element("div", missed(gap))),
  );
}

function otherClaims({ others, records }, item) {
  const start = MOST_LISTED * Math.floor(Math.max(others.indexOf(item), 0) / MOST_LISTED);
  const listed = others.slice(start, start + MOST_LISTED);
  const row = (claim) => [element("dt", isolated(spaced(claim.property))), element("dd", leafButton({ ...claim, claim }))];
  const group = ([subject, own]) => element("article", element("h2", isolated(subject), records.length > 0 && element("span.remark", " in no record")), element("dl.form", own.map(row)));
  const step = (words, claim) => claim && button(".link", () => select(claim), words);
  return [step("Earlier claims", others[start - 1]), [...Map.groupBy(listed, (claim) => claim.subject)].map(group), step("Later claims", others[start + MOST_LISTED])];
}

/** It is drawn anew only if it must be, since that takes the focus from it. */
function drawRecords({ shown, item }, isNew) {
  const pane = byId("records");
  const own = () => [...pane.querySelectorAll("button")].find(({ stop }) => stop && stop === item);
  const hadFocus = pane.contains(document.activeElement);
  if (isNew || !own()) fill(pane, stopsOf(shown) && shown.records.map(recordCard), otherClaims(shown, item));
  pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!own()) return;
  own().ariaCurrent = "true";
  if (hadFocus) own().focus({ preventScroll: true });
  for (const frame of [own().closest(".scrolls"), pane].filter(Boolean)) bringIntoView(own(), frame);
}
