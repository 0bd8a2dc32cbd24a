// The two heaps side by side, each in a pane that scrolls, and toAbs on a sheet behind them.
"use strict";

const GUTTER = 150; // to the right of the concrete heap, for its variables
const MARGIN = 24;
const FEW_MAPPINGS = 8;

/** @type {(value: number, least: number, most: number) => number} */
const within = (value, least, most) => Math.max(least, Math.min(value, most));

/**
 * A trace's registers are called r1 and r2 too.
 * @param {string[]} regions
 */
function regionsText(regions) {
  return regions[0] === "toAbs" ? "toAbs" : `region${regions[1] ? "s" : ""} ${regions.join(", ")}`;
}

/**
 * The part of a line of toAbs that is inside the concrete pane.
 * @type {(scene: Scene, anchor: Point & {block: Block}, right: number) => SVGElement}
 */
const drawMapping = ({frame, selected}, {block, x, y}, right) => {
  const isSelected = selected === block.node;
  const faint = frame.concrete.objects.length > FEW_MAPPINGS && !isSelected && !block.suspect;
  return svg("g", {class: classes({mapping: true, selected: isSelected, faint})},
    svg("path", {"d": `M${x} ${y}H${right}`, "data-stands-for": block.node}),
    label("region", right - GUTTER + 8, y - 5, regionsText(block.regions)));
};

/** The rest of each line whose row is in view. */
function showMappings() {
  const sheet = byId("mappings").getBoundingClientRect();
  const turn = byId("abstract").getBoundingClientRect().left - sheet.left;
  refill("mappings", ...[...document.querySelectorAll("[data-stands-for]")].map(stub => {
    const node = stub.getAttribute("data-stands-for");
    const body = /** @type {Element} */ (document.querySelector(`#abstract [data-node="${node}"] .body`));
    const [from, to] = [stub, body].map(element => element.getBoundingClientRect());
    const start = {x: from.right - sheet.left, y: (from.top + from.bottom) / 2 - sheet.top};
    const end = {x: Math.max(to.left - sheet.left, turn), y: (to.top + to.bottom) / 2 - sheet.top};
    const bend = (start.x + turn) / 2;
    return start.y > 0 && start.y < sheet.height && svg("path", {
      class: /** @type {Element} */ (stub.parentNode).classList.value,
      d: `M${start.x} ${start.y}C${bend} ${start.y} ${bend} ${end.y} ${turn} ${end.y}H${end.x}`,
    });
  }));
}

/** @type {(id: string, box: number[], scale: number, ...content: Content[]) => void} */
const fillPane = (id, box, scale, ...content) =>
  refill(id, svg("svg", {viewBox: box.join(" "), width: box[2] * scale}, ...content));

/**
 * Each heap grows or shrinks to fit, but scrolls rather than become hard to read.
 * @param {Scene} scene
 */
function showHeaps(scene) {
  const {width, height, anchors, ground, figures} = drawConcrete(scene);
  const left = width + GUTTER;
  const graph = [-MARGIN, -MARGIN, graphWidth + 2.5 * MARGIN, graphHeight + 2 * MARGIN];
  const room = {x: byId("canvas").clientWidth - 3 * MARGIN, y: byId("canvas").clientHeight - 56};
  const scale = within(Math.min(room.x / (left + graph[2]), room.y / height), 0.8, 1.25);
  const fit = Math.min((room.x - left * scale) / graph[2], room.y / graph[3]);
  const {omitted} = scene.frame.concrete;
  refill("concrete-note",
    omitted > 0 ? `and ${counted(omitted, "more object")}, not shown` : "what the collector has");
  refill("abstract-note",
    dossier.layout ? "what the mutator built" : "in a column, for want of Graphviz");
  fillPane("concrete", [0, 0, left, height], scale,
    ...ground, ...anchors.map(anchor => drawMapping(scene, anchor, left)), ...figures);
  fillPane("abstract", graph, within(fit, 0.7, scale), ...drawAbstract(scene));
  showMappings();
}

/** In each pane, the failure comes into view, or else what has changed. */
function revealWhatMatters() {
  for (const pane of [byId("concrete"), byId("abstract")]) {
    const part = [".arrow.fails .head", ".fails", ".object.changed", ".changed"]
      .map(selector => pane.querySelector(selector)).find(Boolean);
    if (!part)
      continue;
    const [inner, outer] = [part, pane].map(element => element.getBoundingClientRect());
    if (inner.top < outer.top + MARGIN || inner.bottom > outer.bottom - 2 * MARGIN)
      pane.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
    if (inner.left < outer.left || inner.right > outer.right - 2 * MARGIN)
      pane.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
  showMappings();
}

for (const id of ["concrete", "abstract"])
  byId(id).addEventListener("scroll", showMappings);
