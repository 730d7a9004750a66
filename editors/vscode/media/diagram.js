// Shows what the server sends, at a size that can be read, and passes each click on.
"use strict";
const vscode = acquireVsCodeApi();
const byId = (id) => document.getElementById(id);
const [pictures, findings, pin, fit] = ["pictures", "findings", "pin", "fit"].map(byId);
const SMALLEST_LABEL_PX = 11;
const LARGEST_SCALE = 1.25;
const ZOOM_STEP = 1.25;

// The editor keeps this while the tab is hidden, and across a reload.
let state = vscode.getState() ?? {};
const shown = {};

function keep(changes) {
  vscode.setState((state = { ...state, ...changes }));
}

/** As wide as the panel, unless its labels would then be too small to read. */
function resize() {
  const room = { width: pictures.clientWidth - 16, height: pictures.clientHeight - 16 };
  for (const svg of pictures.querySelectorAll("svg")) {
    const { width, height } = svg.viewBox.baseVal;
    const sizes = [...svg.querySelectorAll("text")].map((text) => Number(text.getAttribute("font-size")) || Infinity);
    const readable = SMALLEST_LABEL_PX / sizes.reduce((a, b) => Math.min(a, b), SMALLEST_LABEL_PX);
    const whole = Math.min(room.width / width, room.height / height, LARGEST_SCALE);
    const scale = (state.fits ? whole : Math.max(whole, readable)) * (state.zoom ?? 1);
    Object.assign(svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }
  fit.setAttribute("aria-pressed", Boolean(state.fits));
}

/** Keeps the middle of the view where it is. */
function zoom(changes) {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = pictures;
  keep(changes);
  resize();
  pictures.scrollLeft = ((scrollLeft + clientWidth / 2) * pictures.scrollWidth) / scrollWidth - clientWidth / 2;
  pictures.scrollTop = ((scrollTop + clientHeight / 2) * pictures.scrollHeight) / scrollHeight - clientHeight / 2;
}

function zoomBy(factor) {
  zoom({ zoom: Math.min(8, Math.max(0.1, (state.zoom ?? 1) * factor)) });
}

/** An element is left alone if it would be the same, so that it keeps its focus. */
function fill(element, html) {
  if (shown[element.id] !== html) element.innerHTML = shown[element.id] = html;
}

/** scrollIntoView would move the editor's own frames too. */
function bringIntoView(element) {
  const box = element?.getBoundingClientRect();
  const view = pictures.getBoundingClientRect();
  if (box) pictures.scrollBy(box.x - view.x + (box.width - view.width) / 2, box.y - view.y + (box.height - view.height) / 2);
}

function show({ uri, name, isPinned, notice, chosen = null, ...drawn }) {
  const isSameFile = uri === state.uri;
  const isSamePicture = isSameFile && chosen === state.chosen;
  keep({ uri, isPinned, chosen, ...(isSamePicture ? {} : { zoom: 1, scroll: undefined }) });
  byId("whole").hidden = !chosen;
  byId("name").textContent = name;
  pin.setAttribute("aria-pressed", isPinned);
  const keepsTheLast = drawn.pictures === null && isSameFile;
  pictures.classList.toggle("outdated", keepsTheLast);
  if (!keepsTheLast) fill(pictures, drawn.pictures ?? "");
  fill(findings, notice ? Object.assign(document.createElement("p"), { textContent: notice }).outerHTML : drawn.findings);
  resize();
  if (state.scroll) pictures.scrollTo(...state.scroll);
  else if (chosen) pictures.scrollTo(0, 0);
  else bringIntoView(pictures.querySelector('[data-marks~="1"]') ?? pictures.querySelector(".node"));
}

addEventListener("message", ({ data }) => {
  document.body.classList.toggle("pending", data.isPending);
  if ("name" in data) show(data);
});
addEventListener("click", ({ target }) => {
  const row = target.closest("[data-place]");
  if (!row) return;
  const { place, finding } = row.dataset;
  vscode.postMessage({ place: JSON.parse(place), ...(finding && { finding: Number(finding) }) });
  const alike = [...pictures.querySelectorAll("[data-place]")].find((each) => each.dataset.place === place);
  if (!finding && findings.contains(row)) bringIntoView(alike);
});
addEventListener("resize", resize);
pictures.addEventListener("scroll", () => {
  if (pictures.clientHeight) keep({ scroll: [pictures.scrollLeft, pictures.scrollTop] });
});
byId("smaller").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
byId("larger").addEventListener("click", () => zoomBy(ZOOM_STEP));
fit.addEventListener("click", () => zoom({ fits: !state.fits, zoom: 1 }));
byId("whole").addEventListener("click", () => vscode.postMessage({ finding: null }));
pin.addEventListener("click", () => vscode.postMessage({ isPinned: !state.isPinned }));
vscode.postMessage({});
