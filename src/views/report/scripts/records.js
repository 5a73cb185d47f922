// Shows each record in its own shape: an object as a form, and a list of flat objects as a table.

/** The claims that are leaves, by their request. */
const records = [...Map.groupBy(claims.filter((claim) => "path" in claim.packed), (claim) => claim.request).values()];

const recordPager = new Pager("records", {
  size: 5,
  noun: "record",
  draw: (page) => fill(byId("record-list"), page.map(recordCard)),
  turn: (page) => change({ page }),
});

/** A node is a claim, or a map from each step of a path to the node there. */
function treeOf(leaves) {
  const root = new Map();
  for (const leaf of leaves) {
    const steps = text(leaf.packed.path).split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const name = steps.pop();
    const inner = (node, step) => (node.get(step) instanceof Map ? node : node.set(step, new Map())).get(step);
    steps.reduce(inner, root).set(name, leaf);
  }
  return root;
}

const isList = (node) => node instanceof Map && [...node.keys()].every((step) => /^\d+$/.test(step));
const holdsRows = (node) => node instanceof Map && [...node.values()].some((inner) => holdsRows(inner) || (isList(node) && inner instanceof Map));

/** The cells of a list's element, by the names that lead to each. */
const cellsIn = (node, name = "") =>
  node instanceof Map && !(name && isList(node))
    ? [...node].flatMap(([step, inner]) => cellsIn(inner, `${name} ${spaced(step)}`.trim()))
    : [[name, node]];

function leafButton(claim, leaves) {
  const why = claim.status !== "accepted" && element("span.why", claim.labels.map(spaced).join(", ") || claim.status);
  const shown = button(`.leaf.${claim.status}`, () => openClaim(claim, leaves), element("bdi.clamped", claim.value), why);
  return Object.assign(shown, { claims: [claim], title: claim.status });
}

function recordTable(list, leaves) {
  const rows = [...list.values()].map((row) => new Map(cellsIn(row)));
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const head = element("tr", columns.map((name) => element("th", { scope: "col" }, isolated(name))));
  const body = rows.map((row) => element("tr", columns.map((name) => element("td", row.has(name) && recordNode(row.get(name), leaves)))));
  return element("div.scrolls", element("table.rows", element("thead", head), element("tbody", body)));
}

function recordNode(node, leaves) {
  if (!(node instanceof Map)) return leafButton(node, leaves);
  const inner = [...node.values()];
  if (!isList(node)) {
    return element("dl.record", [...node].map(([name, value]) => [element("dt", isolated(spaced(name))), element("dd", recordNode(value, leaves))]));
  }
  if (holdsRows(node) && !inner.some(holdsRows)) return recordTable(node, leaves);
  return element("ul.record", inner.map((value) => element("li", recordNode(value, leaves))));
}

function recordCard(leaves) {
  const [{ request, sourceId, outcome }] = leaves;
  const byStatus = Map.groupBy(leaves, (claim) => claim.status);
  const counts = STATUSES.filter((status) => byStatus.has(status)).map((status) => `${grouped(byStatus.get(status).length)} ${status}`);
  return element(
    "article.card",
    element("h2", isolated(sourceId || request)),
    element("p.quiet", counts.join(" · "), " · request ", isolated(request)),
    outcome === "truncated" && element("p.notice.unknown", "The reply was cut off, so this record lacks its end."),
    recordNode(treeOf(leaves), leaves),
  );
}

views.set("records", () => {
  byId("record-filter").value = address.show ?? "";
  byId("record-filter").onchange = ({ target }) => change({ show: target.value, page: "" });
  const hasGaps = (leaves) => leaves.some((claim) => claim.status !== "accepted");
  recordPager.showPage(address.show === "gaps" ? records.filter(hasGaps) : records, address.page);
});
