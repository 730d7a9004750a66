// Zooming, panning and highlighting. The page reads well without any of it.
"use strict";
document.body.classList.add("scripted");

const STEP = 1.3;
let dragged = false;

function setUp(viewport) {
  const svg = viewport.querySelector("svg");
  const natural = svg.width.baseVal.value;

  function zoom(factor, x = viewport.clientWidth / 2, y = viewport.clientHeight / 2) {
    const before = svg.getBoundingClientRect().width;
    const width = Math.min(Math.max(before * factor, 60), natural * 4);
    const [left, top] = [viewport.scrollLeft + x, viewport.scrollTop + y];
    // A fixed height keeps the buttons under the pointer.
    viewport.style.height = `${viewport.offsetHeight}px`;
    Object.assign(svg.style, { maxWidth: "none", width: `${width}px` });
    viewport.scrollTo((left * width) / before - x, (top * width) / before - y);
  }
  function fit() {
    const box = svg.getBoundingClientRect();
    zoom(Math.min(viewport.clientWidth / box.width, viewport.clientHeight / box.height));
  }
  const actions = [
    ["+", "Zoom in", () => zoom(STEP), "+="],
    ["−", "Zoom out", () => zoom(1 / STEP), "-"],
    ["Fit", "Show the whole diagram", fit, "0"],
  ];

  const bar = Object.assign(document.createElement("div"), { className: "zoom" });
  for (const [textContent, title, onclick] of actions) {
    const looks = { textContent, title, ariaLabel: title, onclick };
    bar.append(Object.assign(document.createElement("button"), looks));
  }
  viewport.after(bar);

  viewport.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) actions.find((each) => each[3].includes(event.key))?.[2]();
  });
  viewport.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = viewport.getBoundingClientRect();
    zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1, event.clientX - box.left, event.clientY - box.top);
  }, { passive: false });
  viewport.addEventListener("mousedown", () => (dragged = false));
  viewport.addEventListener("mousemove", (event) => {
    if (event.buttons !== 1 || !svg.contains(event.target)) return;
    dragged ||= Math.abs(event.movementX) + Math.abs(event.movementY) > 1;
    viewport.scrollBy(-event.movementX, -event.movementY);
  });
}

function choose(number) {
  for (const name of ["lit", "dimmed", "chosen"]) {
    for (const each of document.querySelectorAll(`.${name}`)) each.classList.remove(name);
  }
  const finding = document.getElementById(`finding-${number}`);
  if (!finding) return;
  finding.classList.add("chosen");
  for (const element of document.querySelectorAll(`[data-findings~="${number}"]`)) {
    element.classList.add("lit");
    const viewport = element.closest(".viewport");
    if (viewport.classList.contains("dimmed")) continue;
    viewport.classList.add("dimmed");
    const [box, frame] = [element.getBoundingClientRect(), viewport.getBoundingClientRect()];
    viewport.scrollBy(box.left - frame.left - frame.width / 2, box.top - frame.top - frame.height / 3);
  }
  return finding;
}

const chooseFromAddress = () => choose(location.hash.match(/^#finding-(\d+)$/)?.[1]);

document.querySelectorAll(".viewport").forEach(setUp);
document.addEventListener("click", ({ target }) => {
  const [drawn, finding] = [target.closest("[data-findings]"), target.closest(".finding")];
  if (finding) choose(finding.dataset.number);
  else if (dragged || !target.closest(".viewport")) return;
  else choose(drawn?.dataset.findings.split(" ")[0])?.scrollIntoView({ block: "nearest" });
});
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".badge")) choose(target.closest(".finding").dataset.number);
});
document.addEventListener("keydown", (event) => event.key === "Escape" && choose());
addEventListener("hashchange", chooseFromAddress);
chooseFromAddress();
