// The panel with the diagram: which file it shows, and keeping it true to that file.
"use strict";
const { randomUUID } = require("node:crypto");
const { readFileSync } = require("node:fs");
const vscode = require("vscode");
const { documentSelector } = require("./server.js");

const VIEW_TYPE = "awml.diagram";
const MILLISECONDS_BETWEEN = 100;

class Diagram {
  /** `state` is what the page kept before a reload. */
  constructor(panel, state, server, media) {
    Object.assign(this, { panel, server, uri: state.uri, isPinned: Boolean(state.isPinned) });
    const { webview } = panel;
    const blanks = { media: webview.asWebviewUri(media), source: webview.cspSource, nonce: randomUUID() };
    const page = readFileSync(vscode.Uri.joinPath(media, "diagram.html").fsPath, "utf8");
    webview.options = { enableScripts: true, localResourceRoots: [media] };
    webview.html = page.replace(/\{\{(\w+)\}\}/g, (_, name) => blanks[name]);
    webview.onDidReceiveMessage((message) => this.#hear(message));
    panel.onDidChangeViewState(() => this.redraw());
    panel.onDidDispose(() => (this.isGone = true));
    this.follow(vscode.window.activeTextEditor);
  }

  /** Shows an editor's file, even if it is no workflow or another is pinned. */
  show(editor) {
    this.uri = editor.document.uri.toString();
    this.follow(editor);
  }

  /** The editor's file is shown as soon as it is a workflow. Until then the last one stays. */
  follow(editor) {
    if (!editor) return;
    const isOurs = vscode.languages.match(documentSelector, editor.document);
    this.active = isOurs ? editor.document.uri.toString() : undefined;
    this.column = editor.viewColumn ?? this.column;
    this.redraw();
  }

  renamed(files) {
    for (const { oldUri, newUri } of files) {
      const old = oldUri.toString();
      if (`${this.uri}/`.startsWith(`${old}/`)) this.uri = newUri + this.uri.slice(old.length);
    }
    this.redraw();
  }

  // One request at a time, so that a slow drawing isn't asked for once for each keystroke.
  async redraw() {
    this.isOutdated = true;
    if (this.#isShown()) this.panel.webview.postMessage({ isPending: true });
    if (this.isDrawing) return;
    this.isDrawing = true;
    while (this.isOutdated && this.#isShown()) {
      await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN));
      this.isOutdated = false;
      const drawn = await this.#drawn().catch((error) => {
        return { notice: `The diagram couldn't be drawn: ${error.message}` };
      });
      if (this.#isShown()) this.#post(drawn);
    }
    this.isDrawing = false;
  }

  async #drawn() {
    const { client, trouble } = this.server;
    if (!client) return { uri: this.uri, notice: trouble ?? "awml is starting." };
    const ask = async (uri) => {
      const finding = this.chosen?.uri === uri ? this.chosen.finding : undefined;
      const drawn = await client.sendRequest("awml/diagram", { textDocument: { uri }, finding });
      if (!drawn) throw new Error("the check went wrong. awml's output says how.");
      return { ...drawn, uri };
    };
    const { active, uri } = this;
    if (active && active !== uri && !this.isPinned) {
      const drawn = await ask(active);
      if (drawn.isWorkflow && this.uri === uri) Object.assign(this, { uri: active, chosen: undefined });
      if (drawn.isWorkflow) return drawn;
    }
    return uri ? ask(uri) : { notice: "Open a workflow to see its diagram." };
  }

  #post(drawn) {
    const { uri = this.uri } = drawn;
    const name = uri ? vscode.workspace.asRelativePath(vscode.Uri.parse(uri)) : "";
    this.panel.title = name ? `Diagram of ${name.split(/[\\/]/).pop()}` : "Diagram";
    this.panel.webview.postMessage({ ...drawn, uri, name, isPinned: this.isPinned, isPending: this.isOutdated });
  }

  #isShown() {
    return !this.isGone && this.panel.visible;
  }

  /** A `finding` of null asks for the whole diagram. */
  #hear({ place, finding, isPinned = this.isPinned }) {
    this.isPinned = isPinned;
    if (finding !== undefined) this.chosen = { uri: this.uri, finding };
    if (place) this.#goTo(...place);
    if (!place || finding) this.redraw();
  }

  #goTo(uri, line, character) {
    const other = this.panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
    const viewColumn = this.column && this.column !== this.panel.viewColumn ? this.column : other;
    const selection = new vscode.Range(line, character, line, character);
    // showTextDocument would keep the text open for minutes after its tab is closed.
    vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri), { selection, viewColumn });
  }
}

module.exports = { Diagram, VIEW_TYPE };
