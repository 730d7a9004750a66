// Keeps `awml server` running, or knows why it isn't.
"use strict";
const { existsSync } = require("node:fs");
const { homedir } = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { CloseAction, ErrorAction, LanguageClient } = require("vscode-languageclient/node");

// By name, since other extensions give some YAML files a language of their own.
const documentSelector = [
  { scheme: "file", pattern: "**/*.{yaml,yml,json}" },
  { scheme: "untitled", language: "yaml" },
];
const SECONDS_TO_START = 60;
const MOST_ENDS = 3;
const MINUTES_REMEMBERED = 3;

/** The program that `awml.path` names, and the folder to start it in. Throws if there is none. */
function program() {
  const { isTrusted, workspaceFolders } = vscode.workspace;
  const written = vscode.workspace.getConfiguration("awml").get("path")?.trim() || "awml";
  const folders = (workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const command = written.replace(/^(~|\$\{userHome\})(?=$|[\\/])/, homedir);
  const isRelative = !path.isAbsolute(command) && path.basename(command) !== command;
  if (!isRelative && !command.includes("${workspaceFolder}")) {
    return { command, cwd: (isTrusted && folders.find(existsSync)) || homedir() };
  }
  if (!folders.length) throw new Error(`awml.path is ${written}, and no folder is open.`);
  if (!isTrusted) throw new Error(`awml.path is ${written}, and this folder isn't trusted.`);
  const tries = folders.map((cwd) => {
    return { command: path.resolve(cwd, command.replaceAll("${workspaceFolder}", () => cwd)), cwd };
  });
  return tries.find((each) => existsSync(each.command)) ?? tries[0];
}

/** The library would add up to four messages of its own to ours. They go to the output alone. */
class QuietClient extends LanguageClient {
  error(message, data) {
    super.error(message, data, false);
  }
}

/** VS Code would save a new settings file that an action itself fills, with no reason written yet. */
async function provideCodeActions(document, range, context, token, next) {
  const actions = await next(document, range, context, token);
  for (const action of actions ?? []) {
    if (!action.edit || action.command?.command !== "awml.goToReason") continue;
    action.command = { title: action.title, command: "awml.accept", arguments: [action.edit, action.command] };
    action.edit = undefined;
  }
  return actions;
}

class Server {
  /** The client, while the server runs. */
  client;
  /** Why it doesn't run, unless it is starting. */
  trouble;
  /** What it said of its last check. */
  status;
  #current;
  #ends = [];

  constructor(output, onChange) {
    this.output = output;
    this.onChange = onChange;
  }

  restart() {
    this.#ends = [];
    return this.#start();
  }

  async stop() {
    const client = this.#current;
    this.#current = this.client = this.status = this.trouble = undefined;
    await client?.stop().catch(() => {}); // One that doesn't answer is killed.
  }

  async #start() {
    this.stop();
    this.onChange();
    let command, cwd;
    try {
      ({ command, cwd } = program());
    } catch (error) {
      return this.#giveUp(error.message);
    }
    const client = (this.#current = this.#newClient(command, cwd));
    const why = await this.#whyNotStarted(client, command);
    if (client !== this.#current) return client.stop().catch(() => {});
    if (why) return this.#giveUp(`"${command}" ${why}. Install awml, or set awml.path.`);
    this.client = client;
    this.onChange();
  }

  #newClient(command, cwd) {
    const closed = () => {
      if (client === this.client) setTimeout(() => this.#ended(client, command));
      return { action: CloseAction.DoNotRestart, handled: true };
    };
    const client = new QuietClient(
      "awml",
      { command, args: ["server"], options: { cwd } },
      {
        documentSelector,
        outputChannel: this.output,
        middleware: { provideCodeActions },
        initializationOptions: { status: true },
        initializationFailedHandler: () => false,
        errorHandler: { error: () => ({ action: ErrorAction.Continue, handled: true }), closed },
      },
    );
    client.onNotification("awml/status", (status) => {
      if (client !== this.#current) return;
      this.status = status;
      this.onChange();
    });
    return client;
  }

  async #whyNotStarted(client, command) {
    let timer;
    const late = new Promise((resolve) => {
      timer = setTimeout(resolve, SECONDS_TO_START * 1000, "didn't answer");
    });
    const ended = "ended before it could start a server";
    const started = client.start().then(
      () => (client.isRunning() ? undefined : ended),
      (error) => {
        if (/EACCES/.test(error)) return "can't be run";
        if (!/ENOENT/.test(error)) return ended;
        return path.isAbsolute(command) ? "wasn't found" : "wasn't found on the PATH";
      },
    );
    return Promise.race([started, late]).finally(() => clearTimeout(timer));
  }

  // A new client is made each time, since the library's own restart keeps the old findings.
  #ended(client, command) {
    if (client !== this.client) return;
    const since = Date.now() - MINUTES_REMEMBERED * 60_000;
    this.#ends = [...this.#ends.filter((time) => time > since), Date.now()];
    if (this.#ends.length < MOST_ENDS) this.#start();
    else this.#giveUp(`"${command}" has stopped ${MOST_ENDS} times.`);
  }

  #giveUp(why) {
    this.stop();
    this.trouble = `awml isn't checking anything: ${why}`;
    this.onChange();
    const choices = {
      "Set awml.path": () => vscode.commands.executeCommand("workbench.action.openSettings", "awml.path"),
      Restart: () => this.restart(),
      "Show output": () => this.output.show(true),
    };
    vscode.window.showErrorMessage(this.trouble, ...Object.keys(choices)).then((choice) => choices[choice]?.());
  }
}

module.exports = { Server, documentSelector };
