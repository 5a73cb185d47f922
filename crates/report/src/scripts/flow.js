// Draws a part of a document that has no pages: its text, with its tables as tables.

function drawFlow({ layout: { text, tables }, parts }, page, marks) {
  const { start, end } = parts[page - 1];
  const ranges = marks.flatMap((mark) => (mark.spot.ranges ?? []).map((range) => ({ ...mark, range })));
  const near = ranges.filter(({ range }) => range[0] < end && range[1] > start);
  const marked = (from, to) => markedRange(text, [from, to], near);

  const rowsOf = (table) => table.map((row) => ({ ...row, table, from: Math.min(...row.cells.map(([at]) => at)), to: Math.max(...row.cells.map(([, at]) => at)) }));
  const rows = tables.filter((table) => table.at(-1).cells[0][0] >= start && table[0].cells[0][0] < end).flatMap(rowsOf);
  const blocks = [];
  let [done, table, body] = [start];
  const addText = (to) => {
    if (!text.slice(done, to).trim()) return;
    blocks.push(element("div.document", marked(done + text.slice(done, to).match(/^\s*\n|^/)[0].length, done + text.slice(done, to).trimEnd().length)));
    table = undefined;
  };
  for (const row of rows.filter(({ from }) => from >= start && from < end).toSorted((a, b) => a.from - b.from)) {
    // The rules and bars of a table in plain text are no text between its rows.
    if (/[\p{L}\p{N}]/u.test(text.slice(done, row.from))) addText(row.from);
    if (row.table !== table) {
      const heads = row.table.filter((head) => head.header && head.cells[0][0] < start);
      [table, body] = [row.table, element("tbody", heads.map((head) => flowRow(head, marked)))];
      blocks.push(element("table.cells", body));
    }
    body.append(flowRow(row, marked));
    done = Math.max(done, row.to);
  }
  addText(end);
  return element("div.flow", blocks);
}

/** An empty cell is there only as a gap between the columns of the others. */
function flowRow({ header, cells }, marked) {
  let next = 0;
  const cell = ([from, to, column, span]) => {
    const skipped = span > 0 && column > next && element("td", { colSpan: column - next });
    next = Math.max(next, span > 0 ? column : 0) + Math.max(span, 1);
    return [skipped, element(header ? "th" : "td", { colSpan: Math.max(span, 1), dir: "auto" }, marked(from, to))];
  };
  return element("tr", cells.map(cell));
}

/** Marks and targets may overlap, so the text is cut at both ends of each. */
function markedRange(text, [from, to], marks) {
  const [own, targets] = [marks.filter(({ range }) => range[0] < to && range[1] > from), targetsIn(text.slice(from, to), from)];
  const ends = [...own, ...targets].flatMap(({ range }) => range).filter((at) => at > from && at < to);
  const cuts = [...new Set([from, to, ...ends])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const covers = ({ range }) => range[0] < end && range[1] > cuts[index];
    const [mark, target, words] = [own.findLast(covers), targets.find(covers), prose(text.slice(cuts[index], end))];
    const onclick = () => getSelection().isCollapsed && (target && (review.isPicking || !mark) ? pick(target.words) : mark.onclick());
    if (!mark && !target) return words;
    return element(`${mark ? `mark${mark.classes}` : "span"}${target ? ".target" : ""}`, { onclick, title: visible(mark?.title ?? "") }, words);
  });
}
