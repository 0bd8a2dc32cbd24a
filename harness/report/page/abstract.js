// The abstract graph, in the places that Graphviz gave it for the whole film.
"use strict";

const VERTEX = {width: 108, height: 54, root: 24};

/** @typedef {Point & {width: number, height: number}} Box Its point is its centre. */

/**
 * Without Graphviz: the roots in one column and the objects in another.
 * @returns {Layout}
 */
function columnLayout() {
  const columns = [
    film.flatMap(frame => frame.abstract.roots.map(root => `r${root.index}`)),
    film.flatMap(frame => frame.abstract.objects.map(vertex => `n${vertex.node}`)),
  ].map(names => [...new Set(names)]);
  const height = 90 * Math.max(...columns.map(names => names.length));
  const nodes = columns.flatMap((names, column) => names.map((name, row) =>
    [name, {pos: `${54 + 170 * column},${height - 45 - 90 * row}`, width: "1.5"}]));
  return {bb: `0,0,380,${height}`, nodes: Object.fromEntries(nodes), edges: {}};
}

const layout = dossier.layout || columnLayout();
const [, , graphWidth, graphHeight] = layout.bb.split(",").map(Number);

/**
 * Graphviz's y runs upwards.
 * @param {string} text
 */
function pointAt(text) {
  const [x, y] = text.split(",").slice(-2).map(Number);
  return {x, y: graphHeight - y};
}

/** @type {(name: string) => Box} */
const boxOf = name => ({
  ...pointAt(layout.nodes[name].pos),
  width: 72 * Number(layout.nodes[name].width),
  height: name[0] === "r" ? VERTEX.root : VERTEX.height,
});

/** @typedef {{points: Point[], tip: Point, label: Point}} Curve Cubic pieces, end to end. */

/**
 * For an edge that Graphviz was not asked about: an arc from one right side to another.
 * @type {(from: Box, to: Box, index: number) => Curve}
 */
const plainCurve = (from, to, index) => {
  const start = {x: from.x + from.width / 2, y: from.y + 4 + 4 * (index % 4)};
  const side = start.x + 20 < to.x - to.width / 2 ? -1 : 1;
  const tip = {x: to.x + side * to.width / 2, y: to.y - 12};
  const reach = 36 + 10 * (index % 4);
  return {
    points: [start, {x: start.x + reach, y: start.y}, {x: tip.x + side * reach, y: tip.y},
      {x: tip.x + side * 8, y: tip.y}],
    tip,
    label: {x: start.x + reach, y: start.y + 4},
  };
};

/** @type {(holder: string, index: number, target: string) => Curve} */
const curveOf = (holder, index, target) => {
  const edge = layout.edges[`${holder}:${index}:${target}`];
  if (!edge)
    return plainCurve(boxOf(holder), boxOf(target), index);
  const [tip, ...points] = edge.pos.split(" ").map(pointAt);
  return {points, tip, label: edge.lp ? pointAt(edge.lp) : tip};
};

/** @type {(scene: Scene, holder: ?Vertex, link: Link) => Content} */
const drawLink = ({frame, marks}, holder, link) => {
  if (!vertexOf(frame, link.node) || (holder && holder.freed && holder.live !== "must"))
    return null;
  const name = holder ? `n${holder.node}` : `r${link.index}`;
  const {points, tip, label: at} = curveOf(name, link.index, `n${link.node}`);
  const [start, ...rest] = points.map(({x, y}) => `${x} ${y}`);
  const changed = marks.has(`${name}:${holder ? link.index : 0}`);
  const manner = {fails: link.fails, changed, weak: link.role === "weak"};
  const text = clip(link.name, 14);
  return arrow(`M${start}C${rest.join(" ")}`, points[points.length - 1], tip, manner,
    tooltip(`${link.name} = ${valueText(link)}`),
    holder && label("name", at.x + 2, at.y + 4, text),
    holder && badge(manner, {x: at.x + 3.6 * text.length + 14, y: at.y}));
};

/** @type {(scene: Scene, root: Link) => SVGElement} */
const drawRootName = ({frame, marks}, root) => {
  const {x, y, width, height} = boxOf(`r${root.index}`);
  const manner = {fails: root.fails, changed: marks.has(`r${root.index}:0`)};
  return svg("g", {class: classes({root: true, ...manner})},
    tooltip(`${root.name} = ${valueText(root)}`),
    svg("rect", {x: x - width / 2, y: y - height / 2, width, height, rx: height / 2}),
    label("name", x, y + 4, clip(root.name, 14)),
    !vertexOf(frame, root.node) && label("elsewhere", x, y + height, `→ #${root.node}`),
    badge(manner, {x: x + width / 2, y: y - height / 2 + 2}));
};

/** @param {Vertex} vertex */
function standingOf(vertex) {
  const standing = {garbage: "garbage", may: "no strong path"}[vertex.live || ""];
  return [vertex.freed ? "freed" : standing || "", ...vertex.traits].filter(Boolean);
}

/** @type {(scene: Scene, vertex: Vertex) => SVGElement} */
const drawVertex = (scene, vertex) => {
  const {x, y, width, height} = boxOf(`n${vertex.node}`);
  const [left, top] = [x - width / 2, y - height / 2];
  const manner = {fails: vertex.suspect, changed: scene.marks.has(`n${vertex.node}`)};
  const strangers = vertex.fields.filter(link => link.node && !vertexOf(scene.frame, link.node));
  const remarks = standingOf(vertex);
  if (strangers.length > 0)
    remarks.push(`→ ${strangers.map(link => `#${link.node}`).join(" ")}`);
  const lines = remarks.length > 2 ? [remarks[0], remarks.slice(1).join(", ")] : remarks;
  const first = y + 5 - 7 * lines.length;
  const name = `#${vertex.node}`;
  const flags = {vertex: true, freed: vertex.freed, garbage: vertex.live === "garbage", ...manner};
  return svg("g", selectable(scene, vertex.node, flags),
    tooltip([`${name} ${vertex.kind}`, ...remarks].join("\n")),
    halo(left, top, width, height),
    svg("rect", {class: "body", x: left, y: top, width, height, rx: 7}),
    svg("text", {class: "caption", x, y: first}, svg("tspan", {class: "number"}, name),
      svg("tspan", {class: "kind"}, ` ${clip(vertex.kind, 13 - name.length)}`)),
    ...lines.map((line, i) => label("standing", x, first + 14 * (i + 1), clip(line, 18))),
    objectBadge(scene.frame, manner, {x: left + 1, y: top + 1}));
};

/** @param {Scene} scene */
function drawAbstract(scene) {
  const {objects} = scene.frame.abstract;
  const roots = scene.frame.abstract.roots.filter(root => root.node !== null);
  return [
    ...roots.map(root => drawLink(scene, null, root)),
    ...objects.flatMap(vertex => vertex.fields.map(link => drawLink(scene, vertex, link))),
    ...roots.map(root => drawRootName(scene, root)),
    ...objects.map(vertex => drawVertex(scene, vertex)),
  ];
}
