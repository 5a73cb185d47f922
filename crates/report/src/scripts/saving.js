// The reviewer's name, and the ways in which answers leave the browser and come back.

const unsaved = () => entries().filter(([, entry]) => (!entry.isSaved && (saysSomething(entry) || !data.served)) || !(store.isKept || data.served));

/** It shows under the bar, which is always in view. */
function tell(tone, ...words) {
  fill(byId("save-notice"), element(`div.notice.${tone}`, button(".link", () => fill(byId("save-notice")), "Dismiss"), words));
}

live(byId("reviewer"), (input) => showValue(input, store.values.get("reviewer")));
live(byId("storage-notice"), (notice) => (notice.hidden = store.isKept || data.served));
live(byId("answer-count"), (count) => {
  const all = entries().map(([, entry]) => entry);
  const [answered, corrections] = [all.filter((entry) => entry.answer).length, all.filter(corrects).length];
  const parts = data.served ? [] : [counted(answered, "answer"), corrections > 0 && counted(corrections, "correction")];
  const state = all.some((entry) => !entry.isSaved) && unsaved().length > 0 ? "not saved yet" : server.hasChanged && "All answers are saved";
  count.textContent = [...parts, state].filter(Boolean).join(", ");
  byId("save-answers").disabled = byId("forget-answers").disabled = all.length === 0;
  byId("save-answers").hidden = data.served && unsaved().length === 0;
});

byId("reviewer").oninput = ({ target }) => store.set("reviewer", target.value);
byId("reviewer").onchange = signUnsigned;

/** Answers that came before any name get the first one. */
function signUnsigned() {
  for (const [name] of entries().filter(([, entry]) => !entry.reviewer && reviewer())) enter(name, {});
  refresh();
}

/** Starts the download of a sheet, and gives its text to copy in case that fails. */
function download(name, sheet) {
  // Without the mark at the start, Excel reads the file in the system's code page.
  const href = URL.createObjectURL(new Blob(["\ufeff", sheet], { type: "text/csv;charset=utf-8" }));
  element("a", { href, download: name }).click();
  return element("details", element("summary", "No file? Copy its text"), element("textarea", { readOnly: true, rows: 6, value: sheet, ariaLabel: `The text of ${name}` }));
}

/** A page never learns whether a download arrived, so it does not say so, and the answers stay. */
function saveAnswers() {
  store.read();
  signUnsigned();
  const [name, all] = [byId("save-answers").dataset.sheet, entries()];
  const copy = download(name, answerSheet());
  all.forEach(([own, entry]) => store.set(own, { ...entry, isSaved: true }));
  const bare = all.filter(([, entry]) => !saysSomething(entry)).length;
  tell(
    "unknown",
    element("p", element("strong", `Check that ${name} arrived,`), ` with ${counted(all.length, "row")}. A browser can refuse a download, and this page cannot tell.`),
    all.some(([, entry]) => !entry.reviewer) && element("p", "The file does not say who you are. Enter your name, and save again."),
    bare > 0 && element("p", `It has ${counted(bare, "reason")} without an answer, which cannot be recorded.`),
    element("p", "Whoever made this report then runs:"),
    element("pre", byId("answer-command").textContent),
    copy,
  );
  refresh();
}

byId("save-answers").onclick = () => (data.served ? send(unsaved().map(([name]) => name)) : saveAnswers());

/** What is on the page already stays, since it is the later work. */
function takeRows(rows) {
  const counts = { loaded: 0, differing: 0, foreign: 0 };
  const loosely = (answer) => spaced(answer).toLowerCase();
  for (const { id: written, ...entry } of rows.filter((row) => !isBlank(row))) {
    const [id, claim, typed] = [written.toLowerCase(), claimsById.get(entry.claim), entry.answer];
    const [name, allowed] = [claim?.review === id ? correctionName(claim) : id, askable.has(id) ? ["", ...askable.get(id).allowed] : []];
    entry.answer = allowed.find((one) => one === typed) ?? allowed.find((one) => loosely(one) === loosely(typed));
    const own = isBlank(entryOf(name)) ? [] : ENTRY_COLUMNS.map((column) => [column, entryOf(name)[column].trim()]).filter(([, value]) => value);
    if (entry.answer === undefined) counts.foreign++;
    else if (own.some(([column, value]) => entry[column] && entry[column] !== value)) counts.differing++;
    else enter(name, { ...entry, ...Object.fromEntries(own) }), counts.loaded++;
  }
  return counts;
}

/** Has a button load a file. `take` gets its rows, and counts what became of them. */
function loads(control, input, columns, take) {
  control.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    try {
      const { loaded, differing, foreign } = take(readSheet(new Uint8Array(await file.arrayBuffer()), columns));
      tell(
        differing + foreign > 0 ? "unknown" : "neutral",
        `Loaded ${counted(loaded, "row")} of `, isolated(file.name), ".",
        differing > 0 && ` Left out ${counted(differing, "row")} that this page has another answer or name for.`,
        foreign > 0 && ` Left out ${counted(foreign, "row")} whose question or answer this report does not have.`,
      );
    } catch (error) {
      tell("refused", "Nothing was loaded from ", isolated(file.name), ". ", error.message);
    }
    input.value = "";
    refresh();
  };
}

loads(byId("load-answers"), byId("answer-file"), ["id", ...ENTRY_COLUMNS], takeRows);

byId("forget-answers").onclick = () => {
  if (!confirm("Remove your answers to this report from this browser? A saved file keeps them, and a sample stays.")) return;
  entries().forEach(([name]) => store.remove(name));
  fill(byId("save-notice"));
  refresh();
};

addEventListener("beforeunload", (event) => {
  if (unsaved().length > 0) event.preventDefault();
});
