// A sample of accepted claims as a form, and as the file that `groundrules certify` reads.

const SAMPLE_CHOICES = [["right", true], ["wrong", false]];

/** What the reviewer has said of a row, or else what its sheet said. */
const checkOf = ({ claim, correct, reason }) => store.values.get(`sample:${claim}`) ?? { correct, reason };
const isChecked = (row) => checkOf(row).correct !== null;

function noteCheck(row, changes) {
  store.set(`sample:${row.claim}`, { ...checkOf(row), ...changes });
  store.set("sample_changed", true);
  refresh();
}

function sampleCard(row) {
  const [id, claim] = [`sample-${row.row}`, claimsById.get(row.claim)];
  const option = ([label, correct]) => {
    const radio = element("input", { type: "radio", name: id, onchange: () => noteCheck(row, { correct }) });
    return element("label.choice", live(radio, () => (radio.checked = checkOf(row).correct === correct)), isolated(label));
  };
  const reason = element("input", { type: "text", dir: "auto", oninput: () => noteCheck(row, { reason: reason.value }) });
  const [, before, quote, after] = row.passage.match(/^(.*?)«(.*)»(.*)$/s) ?? [];
  return element(
    "fieldset.card.question",
    { id },
    element("legend", `${row.row}. The `, isolated(row.property), " of ", isolated(row.subject), " is ", element("q", isolated(row.value))),
    quote ? element("blockquote.passage", before, element("mark.accepted", quote), after) : element("p", "A rule computed it, so it has no passage."),
    element("div.choices", SAMPLE_CHOICES.map(option), element("label.field", "Reason", live(reason, () => showValue(reason, checkOf(row).reason)))),
    element("p.quiet", "From ", isolated(row.source || "no source"), row.page && `, page ${row.page}`, claim && [" ", claimLink(claim)]),
  );
}

function sampleSheet() {
  const columns = Object.keys(data.sample[0]);
  const cells = (row) => {
    const { correct, reason } = checkOf(row);
    const filled = { ...row, reason, correct: correct === null ? "" : correct ? "yes" : "no" };
    return columns.map((column) => String(filled[column] ?? "").trim());
  };
  return [columns, ...data.sample.map(cells)].map((row) => `${row.map(sheetCell).join(",")}\r\n`).join("");
}

function saveSample() {
  store.read();
  const [sheet, open] = [sampleSheet(), data.sample.filter((row) => !isChecked(row)).length];
  const copy = download("sample.csv", sheet);
  store.set("sample_changed", false);
  const notice = element(
    "div.notice.unknown",
    element("p", element("strong", "Check that sample.csv arrived."), " A browser can refuse a download, and this page cannot tell."),
    open > 0 && element("p", `It gives no certificate yet, with ${counted(open, "claim")} unanswered.`),
    copy,
  );
  fill(byId("sample-notice"), notice).scrollIntoView({ block: "nearest" });
  refresh();
}

if (data.sample.length > 0) {
  const pager = new Pager("sample", {
    size: 20,
    noun: "claim",
    quiet: true,
    draw: (page) => fill(byId("sample-list"), page.map(sampleCard)),
    turn: (page) => change({ page, row: "" }),
  });
  views.set("sample", () => {
    pager.showPage(data.sample, address.row ? pager.pageOf(address.row - 1) : address.page);
    return byId(`sample-${address.row}`)?.querySelector("input");
  });
  live(byId("sample-count"), (count) => {
    const checked = data.sample.filter(isChecked).length;
    const unsaved = store.values.get("sample_changed") ? ", not saved yet" : "";
    count.textContent = `${grouped(checked)} of ${grouped(data.sample.length)} answered${unsaved}`;
    byId("next-unchecked").disabled = checked === data.sample.length;
  });
  byId("next-unchecked").onclick = () => {
    const { row } = data.sample.find((one) => !isChecked(one));
    arriveAt(change({ row }) ?? byId(`sample-${row}`).querySelector("input"));
  };
  byId("save-sample").onclick = saveSample;
  addEventListener("beforeunload", (event) => store.values.get("sample_changed") && event.preventDefault());
}
