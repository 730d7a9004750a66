// Runs the extension against stand-ins for VS Code and its client: `node --test` in this folder.
"use strict";
const assert = require("node:assert/strict");
const { existsSync } = require("node:fs");
const Module = require("node:module");
const { homedir } = require("node:os");
const { join } = require("node:path");
const { test } = require("node:test");
const { setTimeout: pause } = require("node:timers/promises");
const manifest = require("./package.json");

const FINE = { files: 2, failures: 0, warnings: 0, problem: null, caveats: [] };

const fileUri = (fsPath) => ({ fsPath, toString: () => `file://${fsPath}` });
const editorOf = (name, text = "") => ({
  document: { uri: fileUri(`/${name}`), lineCount: 1, getText: () => text },
  viewColumn: 1,
});

function clientLibrary(seen) {
  class LanguageClient {
    constructor(_id, server, options) {
      Object.assign(this, { server, options });
      seen.clients.push(this);
    }
    onNotification(_method, listener) {
      this.tell = listener;
    }
    error(message, _data, isShown) {
      if (isShown) seen.complaints.push(message);
    }
    async start() {
      this.running = !/missing|quits/.test(this.server.command);
      if (!this.running) this.error("The library's own words.", undefined, "force");
      if (/missing/.test(this.server.command)) throw new Error("ENOENT");
    }
    async stop() {
      this.running = false;
    }
    crash() {
      this.running = false;
      this.options.errorHandler.closed();
    }
    isRunning = () => Boolean(this.running);
    async sendRequest(_method, { textDocument: { uri }, finding }) {
      if (uri.includes("fails")) throw new Error("no ink");
      return { isWorkflow: !uri.includes("compose"), pictures: `picture ${seen.requests.push(uri)}`, chosen: finding };
    }
  }
  return { LanguageClient, CloseAction: {}, ErrorAction: {} };
}

function newPanel() {
  const disposals = [];
  const panel = {
    drawn: [],
    visible: true,
    viewColumn: 2,
    reveal() {},
    dispose: () => disposals.forEach((listener) => listener()),
    onDidDispose: (listener) => disposals.push(listener),
    onDidChangeViewState: (listener) => (panel.viewChanged = listener),
    webview: {
      asWebviewUri: (uri) => uri.fsPath,
      postMessage: (message) => ("name" in message ? panel.drawn.push(message) : (panel.wasPending = true)),
      onDidReceiveMessage: (listener) => (panel.say = listener),
    },
    /** Waits until the last thing drawn has all these. */
    shows: (wanted) =>
      until(() => Object.entries(wanted).every(([key, value]) => String(panel.drawn.at(-1)?.[key]).match(value))),
  };
  return panel;
}

/** Activates a fresh copy, and gives all that it has done to the editor. */
async function activated(path = "awml", workspace = {}) {
  const seen = { path, clients: [], requests: [], panels: [], complaints: [], done: [], on: {} };
  const listen = (name) => (listener) => (seen.on[name] = listener);
  seen.item = { show() {} };
  seen.vscode = {
    Range: Array,
    ThemeColor: String,
    StatusBarAlignment: {},
    ViewColumn: { Beside: -2, One: 1, Two: 2 },
    Uri: { parse: String, joinPath: (uri, name) => fileUri(join(uri.fsPath, name)) },
    commands: {
      registerCommand: (name, command) => listen(name)(command),
      executeCommand: (...call) => seen.done.push(call),
    },
    languages: { match: (_, { uri }) => uri.fsPath.endsWith(".yaml") },
    window: {
      activeTextEditor: editorOf("a.yaml"),
      createOutputChannel: () => ({}),
      createStatusBarItem: () => seen.item,
      createWebviewPanel: () => seen.panels[seen.panels.push(newPanel()) - 1],
      onDidChangeActiveTextEditor: listen("editor"),
      registerWebviewPanelSerializer: (type, serializer) => listen(type)(serializer.deserializeWebviewPanel),
      showErrorMessage: async (message) => void seen.complaints.push(message),
    },
    workspace: {
      isTrusted: true,
      workspaceFolders: [{ uri: fileUri("/shop") }],
      applyEdit: async (edit) => seen.done.push([edit]),
      asRelativePath: (uri) => uri.replace("file:///", ""),
      getConfiguration: (section) => ({ get: (key) => ({ "awml.path": seen.path })[`${section}.${key}`] }),
      onDidChangeConfiguration: listen("settings"),
      onDidChangeTextDocument: listen("edit"),
      onDidGrantWorkspaceTrust: listen("trust"),
      onDidRenameFiles: listen("rename"),
      ...workspace,
    },
  };
  const standIns = { vscode: seen.vscode, "vscode-languageclient/node": clientLibrary(seen) };
  const load = Module._load;
  Module._load = (name, ...rest) => standIns[name] ?? load(name, ...rest);
  for (const file of Object.keys(require.cache)) delete require.cache[file];
  const extension = require(`./${manifest.main}`);
  Module._load = load;
  extension.activate({ extensionUri: fileUri(__dirname), subscriptions: [] });
  await pause(0);
  return seen;
}

async function withDiagram(path) {
  const seen = await activated(path);
  seen.on["awml.showDiagram"]();
  await seen.panels[0].shows({ name: "a.yaml" });
  return [seen, seen.panels[0]];
}

async function until(condition) {
  for (let tries = 0; tries < 1000 && !condition(); tries++) await pause(10);
  assert.ok(condition());
}

test("it starts when a folder opens, and has each command that it lists", async () => {
  const seen = await activated();
  assert.ok(manifest.activationEvents.includes("onStartupFinished"));
  assert.deepEqual([seen.clients[0].server.command, seen.clients[0].server.args], ["awml", ["server"]]);
  for (const { command } of manifest.contributes.commands) assert.ok(seen.on[command], command);
});

test("a new path or the restart command leaves one server running", async () => {
  const seen = await activated();
  seen.path = "/opt/awml";
  seen.on.settings({ affectsConfiguration: (name) => name === "awml.path" });
  await Promise.all([seen.on["awml.restartServer"](), seen.on["awml.restartServer"]()]);
  assert.deepEqual(seen.clients.map((client) => client.isRunning()), [false, false, false, true]);
  assert.deepEqual([seen.clients[3].server.command, seen.complaints], ["/opt/awml", []]);
});

test("the path is expanded, and one message names what was tried", async () => {
  for (const [path, tried] of [
    ["missing", `"missing" wasn't found on the PATH`],
    ["~/bin/missing", `"${homedir()}/bin/missing" wasn't found`],
    ["${workspaceFolder}/.venv/missing", `"/shop/.venv/missing" wasn't found`],
    ["tools/missing", `"/shop/tools/missing" wasn't found`],
    ["/bin/quits", `"/bin/quits" ended`],
  ]) {
    const { complaints, item } = await activated(path);
    assert.equal(complaints.length, 1);
    assert.ok(complaints[0].includes(tried) && item.tooltip.includes(tried), complaints[0]);
    assert.deepEqual([item.text, item.command], ["$(error) awml: not checking", "awml.restartServer"]);
  }
});

test("of several folders, the one that has the program counts", async () => {
  const workspaceFolders = ["/shop", __dirname].map((folder) => ({ uri: fileUri(folder) }));
  const seen = await activated("${workspaceFolder}/package.json", { workspaceFolders });
  assert.equal(seen.clients[0].server.command, join(__dirname, "package.json"));
});

test("no program in a folder is run until the folder is trusted", async () => {
  for (const path of ["${workspaceFolder}/awml", "./awml"]) {
    const seen = await activated(path, { isTrusted: false });
    assert.deepEqual([seen.clients.length, /isn't trusted/.test(seen.complaints)], [0, true]);
    seen.vscode.workspace.isTrusted = true;
    await seen.on.trust();
    assert.equal(seen.clients[0].server.command, "/shop/awml");
  }
});

test("the status item tells a clean check from none", async () => {
  const { item, clients } = await activated();
  assert.match(item.text, /starting/);
  for (const [status, text] of [
    [FINE, "$(check) awml: 2 files"],
    [{ ...FINE, failures: 1 }, "$(error) awml: 1 failure"],
    [{ ...FINE, files: 0 }, "$(circle-slash) awml: nothing to check"],
    [{ ...FINE, problem: "The settings are broken." }, "$(warning) awml: no verdict"],
  ]) {
    clients[0].tell(status);
    assert.equal(item.text, text);
  }
});

test("a server that ends is started again twice, and then the diagram says that it is gone", async () => {
  const [seen, panel] = await withDiagram();
  for (const number of [0, 1, 2]) {
    await until(() => seen.clients[number]?.isRunning());
    await pause(0);
    seen.clients[number].crash();
  }
  await panel.shows({ notice: "has stopped 3 times", pictures: "undefined" });
  assert.deepEqual([seen.complaints.length, seen.item.text], [1, "$(error) awml: not checking"]);
  seen.on["awml.restartServer"]();
  await panel.shows({ pictures: "picture" });
});

test("there is one panel, whose style and script exist", async () => {
  const [seen, panel] = await withDiagram();
  seen.on["awml.showDiagram"]();
  assert.equal(seen.panels.length, 1);
  const files = [...panel.webview.html.matchAll(/(?:href|src)="([^"]*)"/g)];
  assert.deepEqual(files.map(([, file]) => existsSync(file)), [true, true]);
  panel.dispose();
  seen.on["awml.showDiagram"]();
  assert.equal(seen.panels.length, 2);
});

test("a burst of typing is drawn once, and each check of the server draws again", async () => {
  const [seen, panel] = await withDiagram();
  for (let key = 0; key < 50; key++) seen.on.edit({ ...editorOf("b.yaml"), contentChanges: [{}] });
  await panel.shows({ pictures: "picture 2" });
  seen.on.edit({ ...editorOf("notes.md"), contentChanges: [{}] });
  await pause(250);
  assert.deepEqual([seen.requests.length, panel.wasPending], [2, true]);
  seen.clients[0].tell(FINE);
  await panel.shows({ pictures: "picture 3", name: "a.yaml" });
});

test("it follows the active editor among workflows, unless it is pinned", async () => {
  const [seen, panel] = await withDiagram();
  const afterGoingTo = async (name) => {
    panel.drawn.length = 0;
    seen.on.editor(editorOf(name));
    await until(() => panel.drawn.length);
    return panel.title;
  };
  for (const name of ["b.yaml", "compose.yaml", "notes.md"]) assert.equal(await afterGoingTo(name), "Diagram of b.yaml");
  panel.say({ isPinned: true });
  assert.equal(await afterGoingTo("c.yaml"), "Diagram of b.yaml");
  panel.say({ isPinned: false });
  await panel.shows({ name: "c.yaml" });
  seen.on.editor(editorOf("fails.yaml"));
  await panel.shows({ notice: "couldn't be drawn: no ink", pictures: "undefined" });
});

test("it comes back after a reload, follows a rename, and draws only while it is seen", async () => {
  const [seen, panel] = [await activated(), newPanel()];
  assert.ok(manifest.activationEvents.includes("onWebviewPanel:awml.diagram"));
  await seen.on["awml.diagram"](panel, { uri: "file:///old/b.yaml", isPinned: true });
  await panel.shows({ name: "^old/b.yaml" });
  panel.visible = false;
  const files = [["/ol", "/no"], ["/old", "/new"]].map(([a, b]) => ({ oldUri: fileUri(a), newUri: fileUri(b) }));
  seen.on.rename({ files });
  await pause(250);
  assert.equal(seen.requests.length, 1);
  panel.visible = true;
  panel.viewChanged();
  await panel.shows({ name: "^new/b.yaml" });
});

test("a click goes to the row, in the column of the file", async () => {
  const [seen, panel] = await withDiagram();
  panel.say({ place: ["file:///b.yaml", 7, 4] });
  assert.deepEqual(seen.done, [["vscode.open", "file:///b.yaml", { selection: [7, 4, 7, 4], viewColumn: 1 }]]);
});

test("a finding stays chosen until the whole diagram or another file is", async () => {
  const [seen, panel] = await withDiagram();
  for (const leave of [() => panel.say({ finding: null }), () => seen.on.editor(editorOf("b.yaml"))]) {
    panel.say({ place: ["file:///a.yaml", 7, 4], finding: 2 });
    await panel.shows({ chosen: "2" });
    leave();
    await panel.shows({ chosen: "null|undefined" });
  }
});

test("accepting makes its edit so that nothing is saved, and then goes to the reason", async () => {
  const seen = await activated();
  const offered = [{ edit: "repair" }, { edit: "entry", command: { command: "awml.goToReason", arguments: ["place"] } }];
  const [repair, accept] = await seen.clients[0].options.middleware.provideCodeActions(0, 0, 0, 0, () => offered);
  assert.deepEqual([repair.edit, accept.edit], ["repair", undefined]);
  await seen.on[accept.command.command](...accept.command.arguments);
  assert.deepEqual(seen.done, [["entry"], ["awml.goToReason", "place"]]);
});

test("the first letters of awml open the suggestions, and other words don't", async () => {
  const seen = await activated();
  for (const text of ["a", "ap", "aw", "a: aw"]) {
    seen.vscode.window.activeTextEditor = editorOf("a.yaml", text);
    seen.on.edit({ ...seen.vscode.window.activeTextEditor, contentChanges: [{}] });
  }
  assert.deepEqual(seen.done, [["editor.action.triggerSuggest"]]);
});
