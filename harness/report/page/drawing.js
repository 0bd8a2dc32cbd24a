// The parts that both halves of the picture are made of.
"use strict";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{index: number, frame: Frame, marks: Set<string>, selected: ?number}} Scene
 * @typedef {{fails?: unknown, changed?: unknown, weak?: unknown, forward?: unknown}} Manner
 */

/** @type {(kind: string, x: number, y: number, text: string) => SVGElement} */
const label = (kind, x, y, text) => svg("text", {class: kind, x, y}, text);

/** @param {string} text */
const tooltip = text => svg("title", {}, text);

/**
 * A disc with a sign in it, so that neither a failure nor a change shows by its hue alone.
 * @type {(manner: Manner, at: Point) => Content}
 */
const badge = (manner, {x, y}) => {
  if (!manner.fails && !manner.changed)
    return null;
  const sign = manner.fails ? "M-3.5-3.5l7 7m0-7l-7 7" : "M0-3.6l3.4 6h-6.8z";
  const kind = manner.fails ? "badge fails" : "badge changed";
  return svg("g", {class: kind, transform: `translate(${x} ${y})`},
    svg("circle", {r: manner.fails ? 9 : 7.5}), svg("path", {d: sign}));
};

/**
 * An object in the witness has an outline. It has the cross too unless an edge of the frame does.
 * @type {(frame: Frame, manner: Manner, at: Point) => Content}
 */
const objectBadge = ({witness}, manner, at) =>
  badge({...manner, fails: manner.fails && witness && !witness.edge}, at);

/**
 * `path` ends a little short of `tip`, and the head fills the rest.
 * @type {(path: string, end: Point, tip: Point, manner: Manner, ...more: Content[]) => SVGElement}
 */
const arrow = (path, end, tip, manner, ...more) => {
  const angle = Math.atan2(tip.y - end.y, tip.x - end.x) * 180 / Math.PI;
  const size = manner.fails ? 1.35 : 1;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${angle}) scale(${size})`;
  return svg("g", {class: classes({arrow: true, ...manner})},
    svg("path", {class: "shaft", d: path}),
    svg("path", {class: "head", d: "M0 0l-10-4.2v8.4z", transform}), ...more);
};

/**
 * A line through these points, with its corners rounded.
 * @param {Point[]} points
 */
function roundedPath(points) {
  /** @type {(from: Point, to: Point) => string} */
  const towards = (from, to) => {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const share = Math.min(6, length / 2) / length;
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  return points.map((point, i) => {
    if (i === 0 || i === points.length - 1)
      return `${i === 0 ? "M" : "L"}${point.x} ${point.y}`;
    const [before, after] = [towards(point, points[i - 1]), towards(point, points[i + 1])];
    return `L${before}Q${point.x} ${point.y} ${after}`;
  }).join("");
}

/**
 * What makes a shape open an object's history.
 * @type {(scene: Scene, node: number, flags: Object<string, unknown>) => Object<string, string | number>}
 */
const selectable = (scene, node, flags) => ({
  "class": classes({object: true, selected: scene.selected === node, long: node > 9999, ...flags}),
  "data-node": node,
  "tabindex": 0,
  "role": "button",
  "aria-label": `History of object ${node}`,
});

/** @type {(x: number, y: number, width: number, height: number) => SVGElement} */
const halo = (x, y, width, height) =>
  svg("rect", {class: "halo", x: x - 3, y: y - 3, width: width + 6, height: height + 6, rx: 9});
