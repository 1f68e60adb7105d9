const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("truescore").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "truescore" }));
  client = new LanguageClient("truescore", "Truescore", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
