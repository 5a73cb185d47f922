// Writes the answers as the CSV file that `groundrules answer` reads, and reads such a file back.

const ENTRY_COLUMNS = Object.keys(BLANK);

const isFormula = (string) => /^[=+\-@＝＋－＠]/.test(string) && !/^-\d+(\.\d+)?$/.test(string);

/** What a spreadsheet could take for a formula gets a `'` in front, which `answer` takes off again. */
const sheetCell = (string) => `"${isFormula(string) ? "'" : ""}${string.replaceAll('"', '""')}"`;
const unmarked = (cell) => (cell.startsWith("'") && isFormula(cell.slice(1)) ? cell.slice(1) : cell);

/** By id: all that a row can be about. The review of any claim takes a correction. */
function askable() {
  const reviews = claims.map((claim) => [claim.review, { words: `The ${claim.property} of ${claim.subject}: “${claim.value}”`, allowed: ["approved", "rejected"] }]);
  return new Map([...reviews, ...questions.map((question) => [question.id, question])]);
}

/** A reason without an answer is kept too, so that nothing typed is lost. */
function answerSheet() {
  const about = askable();
  const rows = entries().toSorted().map(([id, entry]) => {
    const words = visible(about.get(id)?.words ?? "").replace(/\s+/g, " ");
    return [id, words, ...ENTRY_COLUMNS.map((name) => entry[name]), reviewer()];
  });
  const lines = [["id", "question", ...ENTRY_COLUMNS, "reviewer"], ...rows].map((row) => row.map((cell) => sheetCell(cell.trim())));
  return lines.map((cells) => `${cells.join(",")}\r\n`).join("");
}

/** The rows of a text with this delimiter, as lists of cells. */
function cellsOf(all, delimiter) {
  const cell = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|([^${delimiter}\r\n]*))(${delimiter}|\r\n?|\n|$)`, "gy");
  const rows = [[]];
  for (const [, quoted, bare, end] of all.matchAll(cell)) {
    rows.at(-1).push(unmarked((quoted?.replaceAll('""', '"') ?? bare).trim()));
    if (end !== delimiter) rows.push([]);
  }
  return rows;
}

/** The filled rows of a file, as a spreadsheet may have saved it again. It throws a sentence for the reviewer. */
function readSheet(bytes) {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)];
  const all = new TextDecoder(encoding).decode(bytes);
  for (const delimiter of ",;\t") {
    const rows = cellsOf(all, delimiter);
    const header = rows.map((row) => row.map((cell) => cell.toLowerCase())).find((row) => row.includes("id") && row.includes("answer"));
    if (!header) continue;
    const named = (row) => Object.fromEntries(["id", "reviewer", ...ENTRY_COLUMNS].map((name) => [name, row[header.indexOf(name)] ?? ""]));
    const filled = rows.map(named).filter((row) => row.id.toLowerCase() !== "id" && !isBlank(row));
    if (JSON.stringify(filled).includes("\ufffd")) throw new Error("It is not UTF-8. Save it as “CSV UTF-8”.");
    return filled;
  }
  throw new Error("It is no CSV file with the columns “id” and “answer”.");
}
