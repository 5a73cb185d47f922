// Starts `groundrules lsp` for rule files.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("groundrules").get("path"), args: ["lsp"] };
  client = new LanguageClient("groundrules", server, { documentSelector: [{ language: "groundrules" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
