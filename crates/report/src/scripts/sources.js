// The list of sources, and the one that is being read.

/** The source that is read, the places of the search in it, and the search that the list shows. */
const reading = { source: undefined, found: [], current: undefined, search: undefined, listed: [] };

const sourcePager = new Pager("sources", {
  size: 12,
  noun: "source",
  draw: (page) => fill(byId("source-list"), page.map(sourceEntry)),
});

const textPager = new Pager("text", {
  size: 1,
  noun: "part",
  quiet: true,
  draw: ([part]) => fill(byId("source-text"), markedText(part, reading.found, reading.current)),
  turn: (part) => change({ ...addressOfSource(reading.source), part, place: address.place }),
});

const placePager = new Pager("places", {
  size: 1,
  noun: "place",
  turn: (place) => change({ ...addressOfSource(reading.source), place }, { replace: true })?.scrollIntoView({ block: "center" }),
});

const missPager = new Pager("misses", {
  size: 10,
  noun: "claim",
  quiet: true,
  draw: (page) => fill(byId("miss-list"), page.map((claim) => miss(claim, page))),
});

function addressOfSource({ id, revision }) {
  const isOnly = sources.filter((other) => other.id === id).length === 1;
  return { source: id, revision: isOnly ? "" : revision, quote: "", part: "", place: "" };
}

function sourceEntry(source) {
  const byStatus = Map.groupBy(source.claims, (claim) => claim.status);
  const counts = STATUSES.filter((status) => byStatus.has(status)).map((status) => `${grouped(byStatus.get(status).length)} ${status}`);
  const places = foldedPlaces(source, wordsOf(reading.search)).length;
  const entry = button(
    ".entry",
    () => change(addressOfSource(source))?.scrollIntoView({ block: "center" }),
    element("strong", isolated(source.id), source.stale && " (outdated)"),
    element("span.quiet", counts.join(" · ") || "no claims", places > 0 && ` · found in ${counted(places, "place")}`),
  );
  return element("li", Object.assign(entry, { source, ariaCurrent: source === reading.source }));
}

/** Those whose name has every word, and those whose text has the phrase. */
function sourcesWith(words) {
  return sources.filter((source) => hasAll(folded(`${source.id} ${source.kind}`), words) || foldedPlaces(source, words).length > 0);
}

/** The list is drawn anew only if it must be, since that takes the focus from it. */
function listSources(isNewSearch) {
  const entries = [...byId("source-list").querySelectorAll("button")];
  for (const entry of entries) entry.ariaCurrent = entry.source === reading.source;
  if (!isNewSearch && entries.some((entry) => entry.source === reading.source)) return;
  sourcePager.showPage(reading.listed, sourcePager.pageOf(reading.listed.indexOf(reading.source)));
}

function showHead(source) {
  fill(
    byId("source-head"),
    element("h2", isolated(source.id)),
    element("p.quiet", isolated(source.kind), ", revision ", isolated(source.revision)),
    source.stale && element("p.notice.unknown", "A later revision has replaced this one."),
    source.fault && element("p.notice.refused", "The text is not at hand: ", isolated(source.fault)),
    source.partial && element("p.notice.unknown", "Only the passages around its quotes are in this report."),
  );
  const misses = source.claims.filter((claim) => !claim.packed.span || isNearMiss(claim));
  byId("misses").hidden = misses.length === 0;
  fill(byId("miss-count"), `${counted(misses.length, "claim")} without a match in this text`);
  missPager.showPage(misses);
}

function miss(claim, list) {
  const heading = element("p", statusBadge(claim.status), " ", isolated(spaced(claim.property)), ": ", valueOf(claim));
  const why = element("p.quiet", findings(claim).filter(Boolean).join(" "), " ", claim.quote && element("q", isolated(claim.quote)));
  return element("div.miss", element("div.heading", heading, claimLink(claim, list)), isNearMiss(claim) ? differences(claim) : why);
}

/** Gives the sign of the quote that the address names, or else the place of its search. */
views.set("sources", () => {
  if (sources.length === 0) return void fill(byId("source-card"), "The log has no sources.");
  const [search, claim] = [address.search ?? "", claimsById.get(address.quote)];
  const [words, isNewSearch] = [wordsOf(search), search !== reading.search];
  showValue(byId("source-search"), search);
  if (isNewSearch) [reading.search, reading.listed] = [search, sourcesWith(words)];
  const named = sources.find(({ id, revision }) => id === address.source && revision === (address.revision ?? revision));
  const first = reading.listed.find((one) => words.length > 0 || one.claims.length > 0) ?? sources[0];
  const source = claim?.source ?? named ?? first;
  if (source !== reading.source) showHead(source);
  const found = placesIn(source, words);
  Object.assign(reading, { source, found, current: found[address.place - 1] ?? found[0] });
  listSources(isNewSearch);
  placePager.showPage(found, found.indexOf(reading.current) + 1);
  byId("places").hidden = found.length === 0;
  const [parts, offset] = [partsOf(source), (claim?.pieces[0] ?? reading.current)?.[0] ?? 0];
  textPager.showPage(parts, address.part ?? parts.findLastIndex((part) => part.start <= offset) + 1);
  const sign = [...byId("source-text").querySelectorAll(".sign")].find((one) => one.claims.includes(claim));
  return sign ?? byId("source-text").querySelector(".current");
});

byId("source-search").oninput = ({ target }) => {
  go({ view: "sources", search: target.value }, { replace: Boolean(address.search) });
};
