// The table of claims, with its search and filters.

const filters = byId("claim-filters");

/** For each filter, the values that a claim has. */
const FACETS = {
  status: (claim) => [claim.status],
  reason: (claim) => claim.labels,
  property: (claim) => [claim.property],
  origin: (claim) => [claim.origin],
};

let matchingClaims = [];

const claimPager = new Pager(byId("claim-pager"), {
  size: 50,
  noun: "claim",
  draw(page) {
    const none = element("tr", element("td.quiet", { colSpan: 7 }, "No claim matches."));
    fill(byId("claim-rows"), page.length > 0 ? page.map(claimRow) : none);
  },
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
    element("div.clamped.quote", { dir: "auto" }, claim.quote),
    claim.labels.map((label) => element("bdi.label", spaced(label))),
    link,
  ];
  return element("tr", { onclick }, cells.map((cell) => element("td", cell)));
}

function searchText(claim) {
  const { id, status, subject, property, value, quote, sourceId, request, origin, labels, packed } = claim;
  const fields = texts(packed.fields?.flat());
  return folded([id, status, subject, property, value, quote, sourceId, request, origin, ...labels, ...fields].join("\n"));
}

function filterClaims() {
  const query = filters.elements.search.value.trim();
  const matches = matcher(query);
  const chosen = Object.keys(FACETS).map((name) => [FACETS[name], filters.elements[name].value]).filter(([, value]) => value);
  matchingClaims = claims.filter(
    (claim) =>
      chosen.every(([valuesOf, value]) => valuesOf(claim).includes(value)) &&
      (!query || matches((claim.searchText ??= searchText(claim)))),
  );
  claimPager.show(matchingClaims);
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

/** A link from a chart sets the filters. The plain link to the view keeps them. */
function showClaims(parameters) {
  if (parameters.size > 0) filters.reset();
  else if (byId("claim-rows").hasChildNodes()) return;
  if (filters.elements.status.length === 1) Object.keys(FACETS).forEach(addChoices);
  for (const name of Object.keys(FACETS).filter((name) => parameters.has(name))) {
    const [select, value] = [filters.elements[name], parameters.get(name)];
    // A chart also counts the claims that the page leaves out.
    if (![...select.options].some((option) => option.value === value)) addChoice(name, value, 0);
    select.value = value;
  }
  filterClaims();
}

filters.oninput = filterClaims;
filters.onsubmit = (event) => event.preventDefault();
byId("clear-filters").onclick = () => {
  filters.reset();
  filterClaims();
};
byId("claim-rows").addEventListener("keydown", (event) => {
  const row = event.target.closest("tr");
  const neighbour = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key];
  if (!neighbour) return;
  event.preventDefault();
  neighbour.querySelector("button").focus();
});
