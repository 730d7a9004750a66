// The item in the status bar, so that no findings is never mistaken for no check.
"use strict";
const vscode = require("vscode");

const PROBLEMS = "workbench.actions.view.problems";
const RESTART = "awml.restartServer";

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function looks({ trouble, status }) {
  if (trouble) {
    const tooltip = `${trouble}\nClick to restart it.`;
    return { text: "$(error) awml: not checking", tooltip, command: RESTART, tone: "error" };
  }
  if (!status) return { text: "$(sync~spin) awml: starting", tooltip: "Nothing is checked yet.", command: RESTART };
  const { files, failures, warnings, problem, caveats } = status;
  if (problem) return { text: "$(warning) awml: no verdict", tooltip: problem, tone: "warning" };
  if (!files) {
    const tooltip = "There is no AWML file, ww.yaml, GitHub Actions workflow or n8n export here.";
    return { text: "$(circle-slash) awml: nothing to check", tooltip: [tooltip, ...caveats].join("\n") };
  }
  const verdict = `${count(files, "file")} checked: ${count(failures, "failure")}, ${count(warnings, "warning")}.`;
  const text = failures ? `$(error) awml: ${count(failures, "failure")}` : `$(check) awml: ${count(files, "file")}`;
  return { text, tooltip: [verdict, ...caveats].join("\n") };
}

exports.showStatus = (item, server) => {
  const { text, tooltip, command = PROBLEMS, tone } = looks(server);
  const backgroundColor = tone && new vscode.ThemeColor(`statusBarItem.${tone}Background`);
  Object.assign(item, { name: "awml", text, tooltip, command, backgroundColor });
  item.show();
};
