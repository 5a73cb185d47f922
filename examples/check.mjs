// Asks a running `groundrules serve` about a record: node check.mjs ADDRESS RECORD.json DOCUMENT
import { readFile } from "node:fs/promises";

const [address, recordFile, documentFile] = process.argv.slice(2);
const response = await fetch(new URL("/v1/check", address), {
  method: "POST",
  headers: { Authorization: `Bearer ${new URL(address).searchParams.get("token")}` },
  body: JSON.stringify({
    record: JSON.parse(await readFile(recordFile, "utf8")),
    base64: await readFile(documentFile, "base64"),
  }),
});
const checked = await response.json();
if (!response.ok) throw new Error(checked.error);

for (const { path, status, match } of checked.verdicts) {
  console.log(path, status, match.utf16 ? checked.text.slice(...match.utf16) : "");
}
console.log(JSON.stringify(checked.record));
