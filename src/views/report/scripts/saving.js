// The reviewer's name, and the ways in which answers leave the browser and come back.

const hasUnsavedAnswers = () => entries().length > 0 && (store.values.get("changed") || !store.isKept);

/** It shows in the bar, which is always in view. */
function tell(tone, ...words) {
  const dismiss = () => {
    fill(byId("save-notice"));
    byId("save-answers").focus();
  };
  fill(byId("save-notice"), element(`div.notice.${tone}`, button(".link", dismiss, "Dismiss"), words));
}

const shellWord = (word) => (/^[\p{L}\p{N}_.@+-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

live(byId("reviewer"), (input) => showValue(input, store.values.get("reviewer")));
live(byId("storage-notice"), (notice) => (notice.hidden = store.isKept));
live(byId("signature"), (flag) => fill(flag, reviewer() && ` --by${reviewer().startsWith("-") ? "=" : " "}${shellWord(reviewer())}`));
live(byId("answer-count"), (count) => {
  const all = entries().map(([, entry]) => entry);
  const answered = questions.filter(({ id }) => entryOf(id).answer || corrects(entryOf(id))).length;
  const corrections = all.filter(corrects).length;
  const parts = [
    `${grouped(answered)} of ${grouped(questions.length)} answered`,
    corrections > 0 && counted(corrections, "correction"),
    all.length > 0 && store.values.get("changed") && "not saved yet",
  ];
  count.textContent = parts.filter(Boolean).join(", ");
  byId("save-answers").disabled = byId("forget-answers").disabled = all.length === 0;
});

byId("reviewer").oninput = ({ target }) => {
  store.set("reviewer", target.value);
  store.set("changed", true);
  refresh();
};

/** Starts the download of a sheet, and gives its text to copy in case that fails. */
function download(name, sheet) {
  // Without the mark at the start, Excel reads the file in the system's code page.
  const href = URL.createObjectURL(new Blob(["\ufeff", sheet], { type: "text/csv;charset=utf-8" }));
  element("a", { href, download: name }).click();
  return element("details", element("summary", "No file? Copy its text"), element("textarea", { readOnly: true, rows: 6, value: sheet, ariaLabel: `The text of ${name}` }));
}

/** A page never learns whether a download arrived, so it does not say so, and the answers stay. */
byId("save-answers").onclick = () => {
  store.read();
  const copy = download("answers.csv", answerSheet());
  store.set("changed", false);
  const bare = entries().filter(([, entry]) => !entry.answer && !corrects(entry)).length;
  tell(
    "unknown",
    element("p", element("strong", "Check that answers.csv arrived,"), ` with ${counted(entries().length, "row")}. A browser can refuse a download, and this page cannot tell.`),
    !reviewer() && element("p", "The file does not say who you are. Enter your name, and save again."),
    bare > 0 && element("p", `It has ${counted(bare, "reason")} without an answer, which cannot be recorded.`),
    copy,
  );
  refresh();
};

/** What is on the page already stays, since it is the later work. */
function takeRows(rows) {
  const [name, other] = new Set([reviewer(), ...rows.map((row) => row.reviewer)].filter(Boolean));
  if (other) throw new Error(`The answers of ${name} and of ${other} must not be mixed.`);
  if (name) store.set("reviewer", name);
  const [about, counts] = [askable(), { loaded: 0, differing: 0, foreign: 0 }];
  const loosely = (answer) => spaced(answer).toLowerCase();
  for (const row of rows) {
    const [id, entry] = [row.id.toLowerCase(), Object.fromEntries(ENTRY_COLUMNS.map((column) => [column, row[column]]))];
    const allowed = about.has(id) ? ["", ...about.get(id).allowed] : [];
    entry.answer = allowed.find((one) => one === row.answer) ?? allowed.find((one) => loosely(one) === loosely(row.answer));
    const own = ENTRY_COLUMNS.map((column) => [column, entryOf(id)[column].trim()]).filter(([, value]) => value);
    if (entry.answer === undefined) counts.foreign++;
    else if (own.some(([column, value]) => entry[column] && entry[column] !== value)) counts.differing++;
    else enter(id, { ...entry, ...Object.fromEntries(own) }), counts.loaded++;
  }
  return counts;
}

byId("load-answers").onclick = () => byId("answer-file").click();
byId("answer-file").onchange = async ({ target }) => {
  const [file] = target.files;
  try {
    const { loaded, differing, foreign } = takeRows(readSheet(new Uint8Array(await file.arrayBuffer())));
    tell(
      differing + foreign > 0 ? "unknown" : "neutral",
      `Loaded ${counted(loaded, "row")} of `, isolated(file.name), ".",
      differing > 0 && ` Left out ${counted(differing, "row")} that you have answered otherwise on this page.`,
      foreign > 0 && ` Left out ${counted(foreign, "row")} whose question or answer this report does not have.`,
    );
  } catch (error) {
    tell("refused", "Nothing was loaded from ", isolated(file.name), ". ", error.message);
  }
  target.value = "";
  refresh();
};

byId("forget-answers").onclick = () => {
  if (!confirm("Remove your answers to this report from this browser? A saved file keeps them.")) return;
  store.clear();
  fill(byId("save-notice"));
  refresh();
};

addEventListener("beforeunload", (event) => {
  if (hasUnsavedAnswers()) event.preventDefault();
});
