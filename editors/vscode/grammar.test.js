// Runs the grammar in the library that VS Code itself colours with.

const assert = require("node:assert");
const fs = require("node:fs");
const test = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async () => require("./groundrules.tmLanguage.json"),
}).loadGrammar("source.groundrules");

const EXAMPLES = [
  ["use std.grounded.", { use: "keyword.control", "std.grounded": "entity.name.namespace" }],
  ["pub test big(x: int).", { pub: "storage.modifier", test: "storage.type", x: "variable.parameter", int: "support.type" }],
  ['call read(text: text) tool "t".', { read: "entity.name.function", tool: "keyword.other" }],
  ["p(X) :- not q(X) or X > 1.5. // why", { ":-": "keyword.operator", not: "keyword", or: "keyword", 1.5: "constant", "// why": "comment" }],
  ['N = join("-") { C : count{id: C} }', { join: "support.function", count: "entity.name.function", id: "variable.parameter" }],
  ['matches(T, r"\\d//")', { 'r"\\d//"': "string", T: "variable.other" }],
];

for (const [line, expected] of EXAMPLES) {
  test(line, async () => {
    const { tokens } = (await grammar).tokenizeLine(line, textmate.INITIAL);
    for (const [word, scope] of Object.entries(expected)) {
      const token = tokens.find((token) => line.slice(token.startIndex, token.endIndex) === word);
      assert.ok(token?.scopes.at(-1).startsWith(scope), `${word} is ${token?.scopes}`);
    }
  });
}
