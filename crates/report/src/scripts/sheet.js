// Writes the CSV files that `--answers` and `certify` read, and reads such files back.

const ENTRY_COLUMNS = Object.keys(BLANK);

const isFormula = (string) => /^[=+\-@＝＋－＠]/.test(string) && !/^-\d+(\.\d+)?$/.test(string);

/** What a spreadsheet could take for a formula gets a `'` in front, which `answer` takes off again. */
const sheetCell = (string) => `"${isFormula(string) ? "'" : ""}${string.replaceAll('"', '""')}"`;
const unmarked = (cell) => (cell.startsWith("'") && isFormula(cell.slice(1)) ? cell.slice(1) : cell);

/** For a cell that is only there to be read. */
const onOneLine = (string) => visible(string).replace(/\s+/g, " ");
const sheetOf = (rows) => rows.map((row) => `${row.map((cell) => sheetCell(cell.trim())).join(",")}\r\n`).join("");

/** A reason without an answer is kept too, so that nothing typed is lost. */
function answerSheet() {
  const row = ([name, entry]) => [idOf(name), onOneLine(askable.get(idOf(name)).words), ...ENTRY_COLUMNS.map((column) => entry[column])];
  return sheetOf([["id", "question", ...ENTRY_COLUMNS], ...entries().toSorted().map(row)]);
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

/**
 * These `columns` of a file's rows, as a spreadsheet may have saved it again. It must have the first two.
 * It throws a sentence for the reviewer.
 */
function readSheet(bytes, columns) {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)];
  const [all, [first, second]] = [new TextDecoder(encoding).decode(bytes), columns];
  for (const delimiter of ",;\t") {
    const rows = cellsOf(all, delimiter);
    const header = rows.map((row) => row.map((cell) => cell.toLowerCase())).find((row) => row.includes(first) && row.includes(second));
    if (!header) continue;
    const named = (row) => Object.fromEntries(columns.map((name) => [name, row[header.indexOf(name)] ?? ""]));
    const filled = rows.map(named).filter((row) => row[first] && row[first].toLowerCase() !== first);
    if (JSON.stringify(filled).includes("\ufffd")) throw new Error("It is not UTF-8. Save it as “CSV UTF-8”.");
    return filled;
  }
  throw new Error(`It is no CSV file with the columns “${first}” and “${second}”.`);
}
