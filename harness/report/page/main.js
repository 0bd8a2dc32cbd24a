// Puts the two heaps side by side, and steps. The address ends in #step=4.2&object=3.
"use strict";

const GUTTER = 170; // between the heaps
const TOP = 34; // for their titles
const MARGIN = 18;
const GRAPH_TOP = 30;
const FEW_MAPPINGS = 8;

const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const view = {index: dossier.wanted, selected: /** @type {?number} */ (null)};

/**
 * A trace's registers are called r1 and r2 too.
 * @param {string[]} regions
 */
function regionsText(regions) {
  return regions[0] === "toAbs" ? "toAbs" : `region${regions[1] ? "s" : ""} ${regions.join(", ")}`;
}

/**
 * A picture grows or shrinks to fit the canvas, but scrolls rather than become hard to read.
 * @type {(width: number, height: number) => number}
 */
const scaleFor = (width, height) => {
  const {offsetWidth, offsetHeight} = byId("canvas");
  const upright = Math.max((offsetHeight - 2 * MARGIN) / height, 0.85);
  return Math.max(Math.min((offsetWidth - 2 * MARGIN) / width, upright, 1.3), 0.7);
};

/** @type {(scene: Scene, anchor: Point & {block: Block}, left: number, isCrowded: boolean) => SVGElement} */
const drawMapping = (scene, {block, x, y}, left, isCrowded) => {
  const box = boxOf(`n${block.node}`);
  const end = {x: left + box.x - box.width / 2, y: GRAPH_TOP + box.y};
  const turn = left - GUTTER + 80;
  const bend = (turn + left) / 2;
  const isSelected = scene.selected === block.node;
  const flags = {mapping: true, selected: isSelected, faint: isCrowded && !isSelected && !block.suspect};
  return svg("g", {class: classes(flags)},
    svg("path", {d: `M${x} ${y}H${turn}C${bend} ${y} ${bend} ${end.y} ${left} ${end.y}H${end.x}`}),
    label("region", left - GUTTER + 8, y - 5, regionsText(block.regions)));
};

/** @param {Scene} scene */
function showHeaps(scene) {
  const concrete = drawConcrete(scene);
  const left = concrete.width + GUTTER;
  const width = left + Math.max(graphWidth + (dossier.layout ? 40 : 0), 220);
  const height = TOP + Math.max(concrete.height, GRAPH_TOP + graphHeight) + 10;
  const {omitted} = scene.frame.concrete;
  const isCrowded = concrete.anchors.length > FEW_MAPPINGS;
  /** @type {(x: number, title: string, subtitle: string) => SVGElement} */
  const heading = (x, title, subtitle) =>
    svg("g", {}, label("side", x, 14, title), label("aside", x, 29, subtitle));
  refill("canvas", svg("svg", {viewBox: `0 0 ${width} ${height}`, width: width * scaleFor(width, height)},
    heading(chapterAt(scene.index).left, "Concrete heap",
      omitted > 0 ? `and ${counted(omitted, "more object")}, not shown` : "what the collector has"),
    heading(left, "Abstract graph",
      dossier.layout ? "what the mutator built" : "in a column, for want of Graphviz"),
    svg("g", {transform: `translate(0 ${TOP})`},
      ...concrete.ground,
      ...concrete.anchors.map(anchor => drawMapping(scene, anchor, left, isCrowded)),
      svg("g", {id: "concrete"}, ...concrete.figures),
      svg("g", {id: "abstract", transform: `translate(${left} ${GRAPH_TOP})`},
        ...drawAbstract(scene)))));
}

function show() {
  const scene = {...view, frame: film[view.index], marks: marksOf(changesAt(view.index))};
  document.body.classList.toggle("at-failure", scene.frame.witness !== null);
  slider.value = String(view.index);
  byId("back").toggleAttribute("disabled", view.index === 0);
  byId("forth").toggleAttribute("disabled", view.index === film.length - 1);
  showTrace(view.index);
  showMoment(scene.frame);
  showHeaps(scene);
  showChanges(view.index);
  showHistory(scene);
  showVariables(scene);
}

/** Of a picture that is larger than its frame, the part that matters comes into view. */
function revealWitness() {
  const failing = document.querySelector("#concrete .cell.fails") ||
    document.querySelector("#concrete .object.fails");
  if (failing && failing.getBoundingClientRect().bottom > byId("canvas").getBoundingClientRect().bottom)
    failing.scrollIntoView({block: "center"});
}

/** @param {Partial<typeof view>} change */
function go(change) {
  Object.assign(view, change);
  view.index = Math.max(0, Math.min(view.index, film.length - 1));
  const object = view.selected === null ? "" : `&object=${view.selected}`;
  show();
  if (change.index !== undefined)
    revealWitness();
  history.replaceState(null, "", `#step=${film[view.index].step}${object}`);
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const index = film.findIndex(frame => frame.step === wanted.get("step"));
  go({index: index < 0 ? view.index : index, selected: Number(wanted.get("object")) || null});
}

/**
 * The next frame in that direction that ends an operation.
 * @param {number} direction
 */
function nextOperation(direction) {
  let index = view.index + direction;
  while (film[index] && film[index].step.includes("."))
    index += direction;
  return index;
}

/** @param {EventTarget | null} target */
function activate(target) {
  const element = /** @type {Element} */ (target).closest("[data-frame], [data-node]");
  const node = element && Number(element.getAttribute("data-node"));
  if (node)
    go({selected: node === view.selected ? null : node});
  else if (element)
    go({index: Number(element.getAttribute("data-frame"))});
}

/** @type {Map<string, (event: KeyboardEvent) => void>} */
const keys = new Map(Object.entries({
  ArrowLeft: () => go({index: view.index - 1}),
  ArrowRight: () => go({index: view.index + 1}),
  ArrowUp: () => go({index: nextOperation(-1)}),
  ArrowDown: () => go({index: nextOperation(1)}),
  Home: () => go({index: 0}),
  End: () => go({index: film.length - 1}),
  Escape: () => go({selected: null}),
}));

addEventListener("keydown", event => {
  const action = keys.get(event.key);
  if (event.key === "Enter" && event.target instanceof SVGElement)
    activate(event.target);
  if (!action || event.altKey || event.ctrlKey || event.metaKey)
    return;
  event.preventDefault();
  action(event);
});
document.body.addEventListener("click", event => activate(event.target));
addEventListener("resize", show);
addEventListener("hashchange", followAddress);
byId("back").addEventListener("click", () => go({index: view.index - 1}));
byId("forth").addEventListener("click", () => go({index: view.index + 1}));
slider.addEventListener("input", () => go({index: Number(slider.value)}));

slider.max = String(film.length - 1);
showSubject();
showVerdict();
showLegend();
followAddress();
