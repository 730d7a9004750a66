// Starts `awml server`, shows what it is checking, and shows the diagram that it makes.
"use strict";
const vscode = require("vscode");
const { Diagram, VIEW_TYPE } = require("./diagram.js");
const { Server, documentSelector } = require("./server.js");
const { showStatus } = require("./status.js");

let server;

exports.activate = (context) => {
  const { commands, window, workspace } = vscode;
  const media = vscode.Uri.joinPath(context.extensionUri, "media");
  const output = window.createOutputChannel("awml");
  const item = window.createStatusBarItem("awml.status", vscode.StatusBarAlignment.Left);
  let diagram;

  server = new Server(output, () => {
    showStatus(item, server);
    diagram?.redraw();
  });

  function adopt(panel, state) {
    diagram?.panel.dispose();
    diagram = new Diagram(panel, state, server, media);
    panel.onDidDispose(() => (diagram = undefined));
  }

  function showDiagram() {
    const editor = window.activeTextEditor;
    if (diagram) diagram.panel.reveal(undefined, true);
    else if (!editor) return window.showInformationMessage("Open a workflow first.");
    else {
      const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      adopt(window.createWebviewPanel(VIEW_TYPE, "Diagram", beside), {});
    }
    if (editor) diagram.show(editor);
  }

  function edited({ document, contentChanges }) {
    if (!vscode.languages.match(documentSelector, document)) return;
    diagram?.redraw(); // The server tells of each check when it ends, but a slow one must show as pending.
    // VS Code takes a first word for a string, and suggests nothing by itself in those.
    const beginsOurs = contentChanges.length > 0 && document.lineCount < 3 && document.getText().trim() === "aw";
    if (beginsOurs && document === window.activeTextEditor?.document) {
      commands.executeCommand("editor.action.triggerSuggest");
    }
  }

  context.subscriptions.push(
    output,
    item,
    commands.registerCommand("awml.showDiagram", showDiagram),
    commands.registerCommand("awml.restartServer", () => server.restart()),
    commands.registerCommand("awml.accept", async (edit, next) => {
      if (await workspace.applyEdit(edit)) await commands.executeCommand(next.command, ...next.arguments);
    }),
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel, state) => adopt(panel, state ?? {}),
    }),
    window.onDidChangeActiveTextEditor((editor) => diagram?.follow(editor)),
    workspace.onDidRenameFiles(({ files }) => diagram?.renamed(files)),
    workspace.onDidChangeTextDocument(edited),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("awml.path")) server.restart();
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  server.restart();
};

exports.deactivate = () => server?.stop();
