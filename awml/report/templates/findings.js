// Choosing a finding brings its picture onto a stage beside it; or, when asked or if it has none,
// the diagrams that it lights, from any file. In a narrow window the picture stays in its card.
const MOST_TILES = 12;
// Labels of 12 units come out at 11 pixels or more.
const PICTURE_SCALES = { least: 0.95, most: 1.2 };
const LEAST_SCALE_OF_CARDS = 0.6;
const hasRoomBeside = matchMedia("(min-width: 64rem)");

// The finding, whether its whole diagrams are wanted, its stage, and for each figure on the stage
// the copy that keeps its place.
let chosen = null;

const litBy = (finding, within) => all(`[data-findings~="${finding.dataset.number}"]`, within);
const targetOf = (link) => document.getElementById(link.getAttribute("href").slice(1));
const pictureOf = (finding) => finding.querySelector(".picture svg");
const figureOf = (element) => element?.closest("figure");

function unmark() {
  for (const name of ["lit", "dimmed", "here"]) all(`.${name}`).forEach((each) => each.classList.remove(name));
  all("[aria-current]").forEach((each) => each.removeAttribute("aria-current"));
}

function putFiguresBack() {
  unmark();
  for (const [figure, { copy, caption, width }] of chosen.borrowed) {
    const viewport = figure.querySelector(".viewport");
    const { scrollLeft, scrollTop, style } = copy.querySelector(".viewport");
    viewport.style.height = style.height;
    drawingIn(viewport).style.width = width;
    figure.querySelector("bdi").textContent = caption;
    copy.replaceWith(figure);
    viewport.scrollTo(scrollLeft, scrollTop);
  }
  chosen.borrowed.clear();
  chosen.stage?.lastChild.replaceChildren();
}

function borrow(figure) {
  const [copy, viewport] = [copyOf(figure), figure.querySelector(".viewport")];
  const [{ scrollLeft, scrollTop }, caption] = [viewport, figure.querySelector("bdi")];
  const section = figure.closest("section");
  chosen.borrowed.set(figure, { copy, caption: caption.textContent, width: drawingIn(viewport).style.width });
  if (!section.contains(chosen.finding)) caption.append(` (${section.dataset.file})`);
  figure.replaceWith(copy);
  copy.querySelector(".viewport").scrollTo(scrollLeft, scrollTop);
  chosen.stage.lastChild.append(figure);
  viewport.style.height = "";
  viewport.classList.add("dimmed");
  litBy(chosen.finding, figure).forEach((each) => each.classList.add("lit"));
}

// In the order of its hops. A platform view would only show the same way again.
function figuresOf(finding) {
  const hops = all(".way a[href]", finding).map(targetOf);
  const figures = [...new Set([...hops, ...litBy(finding)].map(figureOf))].filter(Boolean);
  return figures.filter((figure) => !hops.length || !figure.matches(".platform"));
}

// The number of columns that leaves the smallest of these boxes largest.
function bestColumns(boxes, { clientWidth, clientHeight }) {
  const scale = (columns) => {
    const [width, height] = [clientWidth / columns, clientHeight / Math.ceil(boxes.length / columns) - 24];
    return Math.min(...boxes.map((box) => Math.min(width / box.width, height / box.height)));
  };
  return boxes.map((_, index) => index + 1).reduce((best, each) => (scale(each) > scale(best) ? each : best));
}

function arrange() {
  const tiles = chosen.stage.lastChild;
  const viewports = all(".viewport", tiles);
  const shown = (viewport) => all(viewport.querySelector(".here") ? ".here" : ".lit", viewport);
  viewports.forEach((viewport) => setScale(viewport, 1));
  const columns = bestColumns(viewports.map(shown).map(boxAround), tiles);
  tiles.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  for (const viewport of viewports) {
    frame(viewport, shown(viewport));
    // A way across a large canvas can't be both whole and readable, so it opens at its mark.
    if (figureOf(viewport).matches(".cards") && scaleOf(drawingIn(viewport)) < LEAST_SCALE_OF_CARDS) {
      setScale(viewport, LEAST_SCALE_OF_CARDS);
      const marked = viewport.querySelector(`[data-marks~="${chosen.finding.dataset.number}"]`);
      centre(viewport, [marked ?? shown(viewport)[0]]);
    }
  }
}

function fitPicture() {
  const viewport = chosen.stage.querySelector(".viewport");
  const { width, height } = drawingIn(viewport);
  const fitting = Math.min((viewport.clientHeight - 2) / height.baseVal.value, (viewport.offsetWidth - 10) / width.baseVal.value);
  setScale(viewport, Math.max(PICTURE_SCALES.least, Math.min(PICTURE_SCALES.most, fitting)));
}

function showPicture(hop) {
  let svg = pictureOf(chosen.finding);
  if (chosen.stage) {
    const wide = svg.nextElementSibling;
    svg = copyOf(wide && PICTURE_SCALES.least * wide.width.baseVal.value <= chosen.stage.clientWidth ? wide : svg);
    const viewport = make("div", { className: "viewport", tabIndex: 0 }, svg);
    const caption = make("figcaption", {}, "From who writes the text to what it can do");
    chosen.stage.lastChild.append(make("figure", { className: "alone" }, caption, zoomButtons(), viewport));
    chosen.stage.lastChild.style.gridTemplateColumns = "";
    fitPicture();
  }
  const card = hop && svg.querySelector(`[data-hops~="${hop.dataset.hop}"]`);
  card?.classList.add("here");
  if (card && chosen.stage) centre(svg.parentElement, [card]);
}

// The diagrams of the chosen finding's whole way, or else of one hop. Returns any caveat.
function showDiagrams(hop) {
  const every = hop ? [figureOf(targetOf(hop))] : figuresOf(chosen.finding);
  const figures = every.filter((_, index) => index < MOST_TILES / 2 || index >= every.length - MOST_TILES / 2);
  figures.forEach(borrow);
  if (hop) targetOf(hop).classList.add("here");
  arrange();
  return figures.length < every.length ? `: ${figures.length} of ${every.length} diagrams. Choose a hop to see its own.` : "";
}

function show(hop) {
  const { finding, isWhole, stage } = chosen;
  if (hop) hop.ariaCurrent = "step";
  const caveat = isWhole ? stage && showDiagrams(drawnHop(hop)) : showPicture(hop);
  if (!stage) return;
  const [heading, way, toggle] = stage.firstChild.children;
  heading.textContent = finding.querySelector(".badge").textContent + (caveat ?? "");
  way.hidden = !(isWhole && hop);
  toggle.hidden = !pictureOf(finding) || !figuresOf(finding).length;
  toggle.textContent = toggle.title = toggle.ariaLabel = isWhole ? "This finding" : "Whole diagram";
}

function setStage(isWanted) {
  if (isWanted && !chosen.stage) {
    const buttons = [button("Whole way", "Show the whole way", "way"), button("", "", "toggle"), button("Close", "Close", "close")];
    const tools = make("div", { className: "tools" }, make("span"), ...buttons);
    chosen.stage = make("div", { className: "stage" }, tools, make("div", { className: "tiles" }));
    chosen.finding.parentElement.after(chosen.stage);
  } else if (!isWanted) {
    chosen.stage?.remove();
    chosen.stage = null;
  }
}

// Whatever `change` does to the page above it, the element stays where it is in the window.
function keepingStill(element, change) {
  const before = element.getBoundingClientRect().top;
  change();
  scrollBy(0, element.getBoundingClientRect().top - before);
}

function release() {
  if (!chosen) return;
  putFiguresBack();
  chosen.stage?.remove();
  chosen.finding.classList.remove("chosen");
  chosen = null;
}

function choose(finding, hop, isWhole) {
  keepingStill(finding, () => {
    if (chosen?.finding !== finding) {
      release();
      chosen = { finding, isWhole: !pictureOf(finding), borrowed: new Map() };
      finding.classList.add("chosen");
    }
    chosen.isWhole = isWhole ?? chosen.isWhole;
    putFiguresBack();
    setStage(chosen.isWhole ? figuresOf(finding).length : hasRoomBeside.matches);
    show(hop);
  });
  if (!chosen.stage) return;
  // The stage comes last, as it matters most. It is sticky, so it seldom takes the finding away.
  for (const each of hop ? [hop] : [finding, finding.firstElementChild]) each.scrollIntoView({ block: "nearest" });
  const { top, bottom } = chosen.stage.getBoundingClientRect();
  const highest = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  if (top < highest || bottom > innerHeight + 1) scrollBy(0, top - highest);
}

function goTo(finding) {
  if (!finding?.matches(".finding")) return;
  finding.scrollIntoView();
  choose(finding);
  finding.querySelector(".badge").focus({ preventScroll: true });
}

function closeStage() {
  if (!chosen) return;
  const { finding, stage } = chosen;
  if (stage?.contains(document.activeElement)) {
    finding.querySelector(".badge").focus({ preventScroll: true });
  }
  keepingStill(finding, release);
}

const drawnHop = (link) => (link?.matches(".way a[href]") && figureOf(targetOf(link)) ? link : undefined);
// A hop that is in no picture and no diagram stays a plain link, to its file.
const shownHop = (link) => (link?.matches(".way a") && pictureOf(link.closest(".finding")) ? link : drawnHop(link));

for (const picture of all(".picture")) {
  if (figuresOf(picture.closest(".finding")).length) {
    picture.after(make("div", { className: "tools" }, button("Whole diagram", "Whole diagram", "whole")));
  }
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const [link, finding, drawn] = ["a[href]", ".finding", "[data-findings]"].map((each) => target.closest(each));
  if (target.name === "close") closeStage();
  else if (target.name === "way") choose(chosen.finding);
  else if (target.name === "toggle") choose(chosen.finding, undefined, !chosen.isWhole);
  else if (target.name === "whole") choose(finding, undefined, true);
  else if (target.closest(".finding summary")) return;
  else if (finding && (!link || shownHop(link) || link.matches(".badge"))) {
    event.preventDefault();
    // Selecting a finding's words, to copy them, shouldn't move the page.
    if (link || getSelection().isCollapsed) choose(finding, shownHop(link));
  } else if (link) {
    keepingStill(link, release);
    // The address won't change, so nothing else would choose it.
    if (link.getAttribute("href") === location.hash) setTimeout(goTo, 0, targetOf(link));
  } else if (drawn) {
    // Each click on a part with several findings goes on to the next.
    const numbers = drawn.dataset.findings.split(" ");
    const next = numbers[(numbers.indexOf(chosen?.finding.dataset.number) + 1) % numbers.length];
    goTo(document.getElementById(`finding-${next}`));
  }
});

// A mouse chooses on the click, since moving the page while its button is down would lose that.
document.addEventListener("focusin", ({ target }) => {
  const finding = target.closest(".finding");
  if (finding && !target.matches(":active") && target.matches(".badge, .way a")) choose(finding, shownHop(target));
});

// The stage comes after all of a file's findings. Tab treats it as straight after the chosen one,
// so that no other is chosen on the way to its buttons.
const stopsIn = (element) => all("a[href], button, summary, [tabindex='0']", element).filter((each) => each.checkVisibility());

document.addEventListener("keydown", (event) => {
  if (event.key !== "Tab" || !chosen?.stage) return;
  const [own, staged, next] = [chosen.finding, chosen.stage, chosen.finding.nextElementSibling].map((each) => (each ? stopsIn(each) : []));
  const leaps = event.shiftKey ? [[staged[0], own.at(-1)]] : [[own.at(-1), staged[0]], [staged.at(-1), next[0]]];
  const [, to] = leaps.find(([from]) => from === event.target) ?? [];
  if (!to) return;
  event.preventDefault();
  to.focus();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeStage());
addEventListener("resize", () => chosen?.stage && (chosen.isWhole ? arrange() : fitPicture()));
hasRoomBeside.addEventListener("change", closeStage);

const followAddress = () => goTo(document.getElementById(location.hash.slice(1)));
addEventListener("hashchange", followAddress);
addEventListener("load", followAddress);
