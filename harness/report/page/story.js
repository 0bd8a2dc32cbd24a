// What changed from each frame to the next. The marks in the picture, the list beside it and an
// object's history all come from here.
"use strict";

/**
 * `marks` name parts of the picture: a node "n3", a root "r0", a block by its address, a variable
 * "$scan", or a field of one of the first three, such as "n3:1".
 * @typedef {{text: string, nodes: (?number)[], marks: string[]}} Change
 */

/** @param {Link | undefined} link */
function valueText(link) {
  if (!link)
    return "nil";
  if (link.node !== null)
    return link.data === "0" ? `#${link.node}` : `#${link.node} + ${link.data}`;
  return link.data === "0" && link.role !== "data" ? "nil" : link.data;
}

/** @param {Word} cell */
function wordText(cell) {
  if (!cell.target)
    return cell.word === "0" ? "nil" : cell.word || "?";
  const where = placeName(cell.target);
  return cell.target.node === null ? where : `#${cell.target.node} at ${where}`;
}

/**
 * Pairs up the items that have the same key; either of a pair may be missing.
 * @template T
 * @param {T[]} before
 * @param {T[]} after
 * @param {(item: T) => string | number} keyOf
 * @returns {[T | undefined, T | undefined][]}
 */
function pairUp(before, after, keyOf) {
  const old = new Map(before.map(item => [keyOf(item), item]));
  const now = new Map(after.map(item => [keyOf(item), item]));
  return [...new Set([...now.keys(), ...old.keys()])].map(key => [old.get(key), now.get(key)]);
}

/** @type {(holder: ?number, before: Link[], after: Link[]) => Generator<Change>} */
const linkChanges = function* (holder, before, after) {
  for (const [old, now] of pairUp(before, after, link => link.index)) {
    const link = /** @type {Link} */ (now || old);
    const isUnset = (!old || !now) && valueText(link) === "nil";
    if (isUnset || valueText(old) === valueText(now))
      continue;
    const name = holder === null ? link.name : `#${holder}${link.name}`;
    yield {
      text: `${name} is now ${valueText(now)}${old && old.node ? ` (was #${old.node})` : ""}`,
      nodes: [holder, old ? old.node : null, now ? now.node : null],
      marks: [holder === null ? `r${link.index}:0` : `n${holder}:${link.index}`],
    };
  }
};

const TRAIT_NEWS = [
  ["has finalizer", "has a finalizer", ""],
  ["finalizer due", "is due to be finalized", ""],
  ["finalized", "is finalized", ""],
  ["pinned", "is pinned", "is unpinned"],
  ["weak keys", "has weak keys", "has strong keys"],
  ["weak values", "has weak values", "has strong values"],
];

/** @type {(old: Vertex | undefined, now: Vertex) => Generator<string>} */
const vertexNews = function* (old, now) {
  if (!old || (old.freed && !now.freed)) {
    yield "is allocated";
    return;
  }
  if (old.live && now.live && old.live !== now.live && !now.freed)
    yield {must: "can be reached again", may: "has no strong path from a root"}[now.live] ||
      "becomes garbage";
  for (const [trait, gain, loss] of TRAIT_NEWS) {
    const has = now.traits.includes(trait);
    if (has !== old.traits.includes(trait) && (has || loss))
      yield has ? gain : loss;
  }
  if (now.freed && !old.freed)
    yield now.live === "must" ? "is freed, though it can be reached" : "is freed";
};

/** @type {(before: Frame, after: Frame) => Generator<Change>} */
const abstractChanges = function* (before, after) {
  for (const now of after.abstract.objects) {
    const old = vertexOf(before, now.node);
    for (const news of vertexNews(old, now))
      yield {text: `#${now.node} ${news}`, nodes: [now.node], marks: [`n${now.node}`]};
    if (old)
      yield* linkChanges(now.node, old.fields, now.fields);
  }
  yield* linkChanges(null, before.abstract.roots, after.abstract.roots);
};

/** @type {(before: Frame, old: Block | undefined, now: Block) => Generator<string>} */
const blockNews = function* (before, old, now) {
  if (!old) {
    const verb = copiesOf(before, now.node).length > 0 ? "is copied to" : "is at";
    yield `${verb} ${placeName(now)}${now.color ? `, and ${now.color}` : ""}`;
    return;
  }
  if (now.color && now.color !== old.color)
    yield `turns ${now.color}`;
  else if (now.regions.includes("r2") && !old.regions.includes("r2"))
    yield "joins r2";
  if (now.remembered !== old.remembered)
    yield now.remembered ? "is remembered for another scan" : "is no longer remembered";
  if (now.regions.length === 0 && old.regions.length > 0)
    yield "is out of the peeks' sight";
};

/**
 * What the mutator stored has been told already, so that gets a mark and no words.
 * @type {(holder: ?Block, before: Cell[], after: Cell[], told: Set<string>) => Generator<Change>}
 */
const cellChanges = function* (holder, before, after, told) {
  for (const [old, now] of pairUp(before, after, cell => cell.index)) {
    const cell = /** @type {Cell} */ (now || old);
    if (old && now && (old.word === now.word || now.word === null))
      continue;
    const isTold = told.has(holder ? `n${holder.node}:${cell.index}` : `r${cell.index}:0`);
    const name = holder ? `#${holder.node}${cell.name} at ${placeName(holder)}` : cell.name;
    yield {
      text: isTold || !old || !now ? "" : `${name} is rewritten to ${wordText(now)}`,
      nodes: [holder && holder.node, cell.target && cell.target.node],
      marks: [`${holder ? holder.address : "roots"}:${cell.index}`],
    };
  }
};

/** @type {(before: Frame, after: Frame, told: Set<string>) => Generator<Change>} */
const concreteChanges = function* (before, after, told) {
  const pairs = pairUp(before.concrete.objects, after.concrete.objects,
    block => `${block.address} ${block.node}`);
  for (const [old, now] of pairs) {
    if (old && !now && copiesOf(after, old.node).length > 0)
      yield {text: `#${old.node} leaves ${placeName(old)}`, nodes: [old.node], marks: []};
    if (!now)
      continue;
    for (const news of blockNews(before, old, now))
      yield {text: `#${now.node} ${news}`, nodes: [now.node], marks: [now.address]};
    if (now.forward && now.forward.target && !(old && old.forward && old.forward.target))
      yield {
        text: `#${now.node} gets a forwarding pointer to ${placeName(now.forward.target)}`,
        nodes: [now.node],
        marks: [`${now.address}:forward`],
      };
    if (old)
      yield* cellChanges(now, old.fields, now.fields, told);
  }
  yield* cellChanges(null, before.concrete.roots, after.concrete.roots, told);
};

/** @type {(before: Frame, after: Frame) => Generator<Change>} */
const collectorChanges = function* (before, after) {
  if (before.marking !== after.marking)
    yield {text: `Marking ${after.marking ? "begins" : "ends"}`, nodes: [], marks: []};
  else if (before.tracing !== after.tracing)
    yield {text: `Tracing ${after.tracing ? "begins" : "ends"}`, nodes: [], marks: []};
  const pairs = pairUp(before.concrete.variables, after.concrete.variables, each => each.name);
  for (const [old, now] of pairs)
    if (old && now && old.value !== now.value)
      yield {text: "", nodes: [], marks: [`$${now.name}`]};
};

/** @type {(changes: Change[]) => Set<string>} */
const marksOf = changes => new Set(changes.flatMap(change => change.marks));

/** @type {Change[][]} By frame. */
const story = [];

/** @param {number} index */
function changesAt(index) {
  if (!story[index]) {
    const [before, after] = [film[Math.max(index - 1, 0)], film[index]];
    const deeds = [...abstractChanges(before, after)];
    story[index] = [
      ...collectorChanges(before, after), ...deeds,
      ...concreteChanges(before, after, marksOf(deeds)),
    ];
  }
  return story[index];
}

/** @param {number} node */
function historyOf(node) {
  return film.flatMap((_, index) => changesAt(index)
    .filter(change => change.text && change.nodes.includes(node))
    .map(change => ({index, text: change.text})));
}
