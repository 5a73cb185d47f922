// The table of claims, with its search and filters.

const filters = byId("claim-filters");

/** For each filter, the values that a claim has. */
const FACETS = {
  status: (claim) => [claim.status],
  reason: (claim) => claim.labels,
  property: (claim) => [claim.property],
  origin: (claim) => [claim.origin],
};
const FILTERS = ["search", ...Object.keys(FACETS)];

let [matchingClaims, appliedFilters] = [[], undefined];

const claimPager = new Pager("claims", {
  size: 50,
  noun: "claim",
  draw(page) {
    const inSources = address.search && element("a", { href: hashOf({ view: "sources", search: address.search }) }, "Search the sources’ text");
    const none = element("tr", element("td.quiet", { colSpan: 7 }, "No claim matches. ", inSources));
    fill(byId("claim-rows"), page.length > 0 ? page.map(claimRow) : none);
  },
  turn: (page) => change({ page }),
});

function claimRow(claim) {
  const link = claimLink(claim, matchingClaims);
  const onclick = ({ target }) => {
    if (link.contains(target) || !getSelection().isCollapsed) return;
    link.focus({ preventScroll: true });
    link.click();
  };
  const cells = [
    statusBadge(claim.status),
    isolated(claim.subject),
    isolated(spaced(claim.property)),
    [element("div.clamped", valueOf(claim)[0]), originBadge(claim)],
    [element("div.clamped.quote", { dir: "auto" }, claim.quote), matchingDetails(claim)],
    claim.labels.map((label) => element("bdi.label", spaced(label))),
    link,
  ];
  return element("tr", { onclick }, cells.map((cell) => element("td", cell)));
}

const rowText = ({ id, status, subject, property, value, quote, origin, labels, upheldBy }) =>
  folded([id, status, subject, property, value, quote, origin === "model" ? "" : origin, upheldBy && `upheld by ${upheldBy}`, ...labels].join("\n"));

/** What is searched too, though a row has no column for it. */
const detailsOf = (claim) => [["source", claim.sourceId], ["request", claim.request], ...fieldsOf(claim)];

/** A row shows the details that it was found by, so that no match is a riddle. */
function matchingDetails(claim) {
  const missing = wordsOf(address.search ?? "").filter((word) => !rowText(claim).includes(word));
  const found = detailsOf(claim).filter(([, value]) => missing.some((word) => folded(value).includes(word)));
  return found.map(([name, value]) => element("div.clamped.remark", isolated(name), ": ", isolated(value)));
}

function filtered() {
  const words = wordsOf(address.search ?? "");
  const chosen = Object.keys(FACETS).filter((name) => address[name]);
  const searchText = (claim) => (claim.searchText ??= [rowText(claim), ...detailsOf(claim).map(([, value]) => folded(value))].join("\n"));
  return claims.filter(
    (claim) => chosen.every((name) => FACETS[name](claim).includes(address[name])) && (words.length === 0 || hasAll(searchText(claim), words)),
  );
}

function addChoices(name) {
  const counts = new Map(name === "status" ? STATUSES.map((status) => [status, 0]) : []);
  for (const value of claims.flatMap(FACETS[name])) counts.set(value, (counts.get(value) ?? 0) + 1);
  const values = name === "status" ? STATUSES : [...counts.keys()].sort();
  for (const value of values) addChoice(name, value, counts.get(value));
}

function addChoice(name, value, count) {
  filters.elements[name].append(element("option", { value }, `${spaced(value)} (${grouped(count)})`));
}

views.set("claims", () => {
  if (appliedFilters === undefined) Object.keys(FACETS).forEach(addChoices);
  for (const name of FILTERS) {
    const [control, value] = [filters.elements[name], address[name] ?? ""];
    // A chart also counts the claims that the page leaves out.
    if (control.options && ![...control.options].some((option) => option.value === value)) addChoice(name, value, 0);
    showValue(control, value);
  }
  const wanted = JSON.stringify(FILTERS.map((name) => address[name]));
  if (wanted !== appliedFilters) [matchingClaims, appliedFilters] = [filtered(), wanted];
  claimPager.showPage(matchingClaims, address.page);
});

// Back undoes a whole search, and not each of its letters.
filters.oninput = ({ target: { name, value } }) => {
  change({ [name]: value, page: "" }, { replace: name === "search" && Boolean(address.search) });
};
filters.onsubmit = (event) => event.preventDefault();
byId("clear-filters").onclick = () => go({ view: "claims" });

byId("claim-rows").onkeydown = (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  const rows = () => [...byId("claim-rows").children];
  const neighbour = rows()[rows().indexOf(event.target.closest("tr")) + step] ?? (claimPager.step(step) ? rows().at(step > 0 ? 0 : -1) : undefined);
  if (!neighbour) return;
  event.preventDefault();
  neighbour.querySelector("button").focus();
};
