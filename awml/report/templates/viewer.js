// Zooming and panning. The page reads well without any script.
"use strict";
document.body.classList.add("scripted");

const ZOOM_STEP = 1.3;
const LARGEST_SCALE = 4;
const FRAMED_SCALE = 0.95;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (text, title, name) => make("button", { title, ariaLabel: title, name }, text);

function copyOf(element) {
  const copy = element.cloneNode(true);
  for (const each of [copy, ...all("[id]", copy)]) each.removeAttribute("id");
  return copy;
}

// The box around some elements, in the window's coordinates.
function boxAround(elements) {
  const boxes = elements.map((each) => each.getBoundingClientRect());
  const edge = (side, outermost) => outermost(...boxes.map((box) => box[side]));
  const [left, top] = [edge("left", Math.min), edge("top", Math.min)];
  return new DOMRect(left, top, edge("right", Math.max) - left, edge("bottom", Math.max) - top);
}

const drawingIn = (viewport) => viewport.firstElementChild;
const scaleOf = (svg) => svg.getBoundingClientRect().width / svg.width.baseVal.value;

function setScale(viewport, scale) {
  // A fixed height keeps the rest of the page still.
  if (!viewport.closest(".stage")) viewport.style.height = `${viewport.offsetHeight}px`;
  const svg = drawingIn(viewport);
  svg.style.width = `${svg.width.baseVal.value * Math.min(scale, LARGEST_SCALE)}px`;
}

function centre(viewport, elements) {
  const [box, outer] = [boxAround(elements), viewport.getBoundingClientRect()];
  viewport.scrollBy(
    box.left - outer.left - (viewport.clientWidth - box.width) / 2,
    box.top - outer.top - (viewport.clientHeight - box.height) / 2,
  );
}

// Show all of these elements, as large as they fit.
function frame(viewport, elements) {
  const box = boxAround(elements);
  const room = 0.94 * Math.min(viewport.clientWidth / box.width, viewport.clientHeight / box.height);
  setScale(viewport, Math.min(scaleOf(drawingIn(viewport)) * room, FRAMED_SCALE));
  centre(viewport, elements);
}

// The point at x and y in the window stays where it is.
function zoom(viewport, factor, x, y) {
  const [svg, outer] = [drawingIn(viewport), viewport.getBoundingClientRect()];
  x ??= outer.left + outer.width / 2;
  y ??= outer.top + outer.height / 2;
  const before = svg.getBoundingClientRect();
  if (factor < 1 && before.width < outer.width / 2 && before.height < outer.height / 2) return;
  setScale(viewport, scaleOf(svg) * factor);
  const after = svg.getBoundingClientRect();
  const grown = after.width / before.width;
  viewport.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
}

// A diagram that is larger than its frame opens at its first finding, or else where it begins:
// a workflow at its top part, and a map at its top left.
function showStart(viewport) {
  const distance = viewport.closest(".map, .cards") ? ({ top, left }) => top + left : ({ top }) => top;
  const nodes = all(".node", viewport).map((node) => [distance(node.getBoundingClientRect()), node]);
  const first = nodes.sort(([a], [b]) => a - b)[0]?.[1];
  const start = viewport.querySelector(viewport.closest(".cards") ? "[data-marks]" : ".node[data-findings]") ?? first;
  if (start) centre(viewport, [start]);
}

const ZOOMS = {
  in: { text: "+", title: "Zoom in", keys: "+=", run: (viewport) => zoom(viewport, ZOOM_STEP) },
  out: { text: "−", title: "Zoom out", keys: "-", run: (viewport) => zoom(viewport, 1 / ZOOM_STEP) },
  fit: { text: "Fit", title: "Show the whole diagram", keys: "0", run: (viewport) => frame(viewport, [drawingIn(viewport)]) },
};

function zoomButtons() {
  const buttons = Object.entries(ZOOMS).map(([name, { text, title }]) => button(text, title, name));
  return make("div", { className: "tools" }, ...buttons);
}

all("figcaption").forEach((caption) => caption.after(zoomButtons()));
all("figure .viewport").forEach(showStart);

// Listeners are on the document, so that a copy of a figure works as the figure does.
let drag = null;

document.addEventListener("mousedown", ({ target }) => {
  const viewport = target.closest(".viewport svg")?.parentElement;
  drag = viewport && { viewport, distance: 0 };
});
document.addEventListener("mousemove", ({ buttons, movementX, movementY }) => {
  if (!drag || buttons !== 1) return;
  drag.distance += Math.abs(movementX) + Math.abs(movementY);
  drag.viewport.scrollBy(-movementX, -movementY);
});
document.addEventListener("dragstart", (event) => drag && event.preventDefault());
document.addEventListener("click", (event) => {
  // The end of a drag is no click.
  if (drag?.distance > 4 && event.detail) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  const pressed = event.target.closest("figure button");
  if (pressed) ZOOMS[pressed.name].run(pressed.closest("figure").querySelector(".viewport"));
});
document.addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
  const viewport = target.closest(".viewport");
  if (!viewport || ctrlKey || metaKey) return;
  Object.values(ZOOMS).find(({ keys }) => keys.includes(key))?.run(viewport);
});
document.addEventListener("wheel", (event) => {
  const viewport = event.target.closest(".viewport");
  if (!viewport || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  zoom(viewport, event.deltaY < 0 ? 1.1 : 1 / 1.1, event.clientX, event.clientY);
}, { passive: false });
