// A sample of accepted claims, checked in the review and saved as the file that `groundrules certify` reads.

const sampled = new Map(data.sample.map((row) => [row.claim, row]));
const checkName = ({ drawn_from: draw, row }) => `sample:${draw}:${row}`;

/** What the reviewer has said of a row, or else what its sheet said. */
const checkOf = (row) => store.values.get(checkName(row)) ?? { correct: row.correct, reason: row.reason, isSaved: true };
const isChecked = (row) => checkOf(row).correct !== null;
const isSampleSaved = () => data.sample.every((row) => checkOf(row).isSaved);
const noteCheck = (row, changes) => store.set(checkName(row), { ...checkOf(row), isSaved: false, ...changes });

function sampleWord(claim) {
  const row = sampled.get(claim.id);
  return row && (isChecked(row) ? (checkOf(row).correct ? "right" : "wrong") : "to check");
}

/** The first claim after the one in view that has no answer, from the start again if need be. */
function nextSampled() {
  const at = sampled.get(review.item?.id)?.row ?? 0;
  return claimsById.get([...data.sample.slice(at), ...data.sample].find((row) => !isChecked(row))?.claim);
}

function goToNextSampled() {
  if (nextSampled()) return change({ claim: nextSampled().id, document: "", gap: "" }, { replace: true });
  refresh();
  tell("accepted", "Every claim of the sample is answered. Save it.");
}

function checkSampled(claim, correct) {
  if (!sampled.has(claim.id)) return;
  noteCheck(sampled.get(claim.id), { correct });
  goToNextSampled();
}

function sampleActions(claim) {
  const row = sampled.get(claim.id);
  if (!row) return element("span.quiet", "This value is not in the sample.");
  const reason = element("input", { type: "text", dir: "auto", value: checkOf(row).reason });
  reason.oninput = () => {
    noteCheck(row, { reason: reason.value });
    refresh();
  };
  return [action(".accepted", "A", "Right", () => judge(true)), action(".refused", "R", "Wrong", () => judge(false)), element("label.field", "Reason", reason)];
}

function sampleSheet() {
  const columns = Object.keys(data.sample[0]);
  const cells = (row) => {
    const { correct, reason } = checkOf(row);
    const filled = { ...row, reason, correct: correct === null ? "" : correct ? "yes" : "no" };
    return columns.map((column) => onOneLine(String(filled[column] ?? "")));
  };
  return sheetOf([columns, ...data.sample.map(cells)]);
}

function saveSample() {
  store.read();
  const [copy, open] = [download("sample.csv", sampleSheet()), data.sample.filter((row) => !isChecked(row)).length];
  data.sample.forEach((row) => noteCheck(row, { isSaved: true }));
  tell(
    "unknown",
    element("p", element("strong", "Check that sample.csv arrived."), " A browser can refuse a download, and this page cannot tell."),
    element("p", open > 0 ? `It gives no certificate yet, with ${counted(open, "claim")} unanswered. Once it is whole, this does:` : "This gives its certificate:"),
    element("pre", byId("save-sample").dataset.command),
    copy,
  );
  refresh();
}

/** What is on the page already stays, since it is the later work. */
function takeChecks(rows) {
  const counts = { loaded: 0, differing: 0, foreign: 0 };
  for (const { row: number, correct: typed, reason, drawn_from: draw } of rows.filter(({ correct }) => correct)) {
    const [row, correct] = [data.sample[number - 1], { yes: true, true: true, no: false, false: false }[typed.toLowerCase()]];
    if (row?.drawn_from !== draw || typeof correct !== "boolean") counts.foreign++;
    else if (isChecked(row) && checkOf(row).correct !== correct) counts.differing++;
    else noteCheck(row, { correct, reason: checkOf(row).reason || reason }), counts.loaded++;
  }
  return counts;
}

live(byId("sample-count"), (count) => {
  count.textContent = `${grouped(data.sample.filter(isChecked).length)} of ${grouped(data.sample.length)} answered${isSampleSaved() ? "" : ", not saved yet"}`;
});
byId("save-sample").onclick = saveSample;
loads(byId("load-sample"), byId("sample-file"), ["row", "correct", "reason", "drawn_from"], takeChecks);
addEventListener("beforeunload", (event) => isSampleSaved() || event.preventDefault());
