// The list of sources, and the one that is being read.

let shownSource;

const sourcePager = new Pager(byId("source-pager"), {
  size: 12,
  noun: "source",
  draw: (page) => fill(byId("source-list"), page.map(sourceEntry)),
});

const textPager = new Pager(byId("text-pager"), {
  size: 1,
  noun: "part",
  quiet: true,
  draw: ([part]) => fill(byId("source-text"), markedText(part)),
});

const missPager = new Pager(byId("miss-pager"), {
  size: 10,
  noun: "claim",
  quiet: true,
  draw: (page) => fill(byId("miss-list"), page.map((claim) => miss(claim, page))),
});

function sourceEntry(source) {
  const byStatus = Map.groupBy(source.claims, (claim) => claim.status);
  const counts = STATUSES.filter((status) => byStatus.has(status)).map(
    (status) => `${grouped(byStatus.get(status).length)} ${status}`,
  );
  const name = element("strong", isolated(source.id), source.stale && " (outdated)");
  const entry = button(".entry", () => showSource(source), name, element("span.quiet", counts.join(" · ") || "no claims"));
  return element("li", Object.assign(entry, { source, ariaCurrent: source === shownSource }));
}

function showSource(source, offset = 0) {
  shownSource = source;
  for (const entry of byId("source-list").querySelectorAll("button")) entry.ariaCurrent = entry.source === source;
  fill(
    byId("source-head"),
    element("h2", isolated(source.id)),
    element("p.quiet", isolated(source.kind), ", revision ", isolated(source.revision)),
    source.stale && element("p.notice.unknown", "A later revision has replaced this one."),
    source.fault && element("p.notice.refused", "The text is not at hand: ", isolated(source.fault)),
    source.partial && element("p.notice.unknown", "Only the passages around its quotes are in this report."),
  );
  const parts = partsOf(source);
  textPager.show(parts, parts.findLastIndex((part) => part.start <= offset));
  const misses = source.claims.filter((claim) => !claim.packed.span || isNearMiss(claim));
  byId("misses").hidden = misses.length === 0;
  fill(byId("miss-count"), `${counted(misses.length, "claim")} without a match in this text`);
  missPager.show(misses);
}

function miss(claim, list) {
  const heading = element("p", statusBadge(claim.status), " ", isolated(spaced(claim.property)), ": ", valueOf(claim));
  const why = element("p.quiet", findings(claim).filter(Boolean).join(" "), " ", claim.quote && element("q", isolated(claim.quote)));
  return element("div.miss", element("div.heading", heading, claimLink(claim, list)), isNearMiss(claim) ? differences(claim) : why);
}

/** Gives the sign of the claim that the link names, if it names one. */
function showSources(parameters) {
  const claim = claims[parameters.get("claim")];
  const source = claim?.source ?? (shownSource ? undefined : (sources.find((one) => one.claims.length > 0) ?? sources[0]));
  if (sources.length === 0) fill(byId("source-card"), "The log has no sources.");
  if (!source) return undefined;
  byId("source-search").value = "";
  sourcePager.show(sources, sources.indexOf(source));
  showSource(source, claim?.mark?.[0]);
  return [...byId("source-text").querySelectorAll(".sign")].find((one) => one.claims.includes(claim));
}

byId("source-search").oninput = ({ target }) => {
  const matches = matcher(target.value);
  sourcePager.show(sources.filter((source) => matches(folded(`${source.id} ${source.kind}`))));
};
