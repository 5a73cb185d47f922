// Writes the answers as the CSV file that `groundrules answer` reads.

/** What a spreadsheet could take for a formula gets a `'` in front, which `answer` takes off again. */
function sheetCell(string) {
  const isFormula = /^[=+\-@＝＋－＠]/.test(string) && !/^-\d+(\.\d+)?$/.test(string);
  return `"${isFormula ? "'" : ""}${string.replaceAll('"', '""')}"`;
}

/** A reason without an answer is kept too, so that nothing typed is lost. */
function answerSheet() {
  const touched = questions.filter(({ answer, reason }) => answer || reason.trim());
  const rows = touched.map(({ id, words, answer, reason }) => [id, visible(words).replace(/\s+/g, " "), answer, reason]);
  const lines = [["id", "question", "answer", "reason"], ...rows].map((row) => row.map((cell) => sheetCell(cell.trim())));
  // Without the mark at the start, Excel reads the file in the system's code page.
  return `\ufeff${lines.map((cells) => `${cells.join(",")}\r\n`).join("")}`;
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "text/csv;charset=utf-8" }));
  element("a", { href, download: name }).click();
}
