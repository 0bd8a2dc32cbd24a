// The text around the picture. An element with `data-frame` goes to that frame when it is clicked.
"use strict";

/** @type {(kind: string, index: number, ...content: Content[]) => HTMLElement} */
const jump = (kind, index, ...content) =>
  html("button", {"class": kind, "data-frame": index}, ...content);

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function showSubject() {
  document.title = `${dossier.finding ? dossier.finding.invariant : dossier.verdict} · ${
    dossier.collector} · ghostheap`;
  refill("subject",
    html("h2", {title: dossier.description || ""}, dossier.collector),
    html("p", {class: "file", title: dossier.trace}, dossier.trace.split("/").pop() || ""),
    html("pre", {}, dossier.choices),
    dossier.fault && html("p", {}, `Planted fault: ${dossier.fault}.`));
}

/**
 * The last line of a witness is the one that failed.
 * @type {(line: string, isLast: boolean) => HTMLElement}
 */
const witnessLine = (line, isLast) => {
  const parts = isLast && /^(.*?): found (.*), expected (.*)$/.exec(line);
  if (!parts)
    return html("li", {class: classes({last: isLast, call: line.startsWith("in ")})}, line);
  return html("li", {class: "last"}, parts[1],
    html("dl", {}, html("dt", {}, "found"), html("dd", {}, parts[2]),
      html("dt", {}, "expected"), html("dd", {}, parts[3])));
};

/** @param {Finding} finding */
function witnessPanel(finding) {
  const lines = finding.witness.trimEnd().split("\n");
  return html("div", {class: "witness"}, html("h3", {}, "Witness"),
    html("ol", {}, ...lines.map((line, i) =>
      witnessLine(line, i === (finding.file ? lines.length - 1 : 0)))),
    finding.path && html("p", {class: "path"}, `Path from a root: ${finding.path}`));
}

/** @param {Finding} finding */
function failurePanel(finding) {
  const last = film[film.length - 1];
  const where = last.witness
    ? jump("where", film.length - 1, `at step ${last.step}${last.caption && `, ${last.caption}`}`)
    : html("span", {class: "where"}, `in operation ${dossier.ops}, beyond this page`);
  return html("div", {class: "claim"},
    html("h1", {}, html("span", {class: "sign"}, "✕"), `${finding.invariant} is violated`, where),
    html("p", {}, finding.description),
    finding.summary && html("p", {class: "summary"}, finding.summary),
    finding.clause && html("pre", {class: "clause"}, finding.clause),
    finding.file && html("p", {class: "file"}, `${finding.file}:${finding.line}`));
}

function showVerdict() {
  const {finding, doubt} = dossier;
  const title = doubt ? "Inconclusive" : `The spec holds for ${counted(dossier.ops, "operation")}`;
  const skipped = dossier.ops_given - dossier.ops;
  byId("verdict").className = dossier.verdict;
  refill("verdict",
    finding ? failurePanel(finding) : html("div", {class: "claim"},
      html("h1", {}, html("span", {class: "sign"}, doubt ? "?" : "✓"), title),
      skipped > 0 && html("p", {}, `${counted(skipped, "operation")} did not apply.`)),
    finding && witnessPanel(finding),
    doubt && html("p", {class: "doubt"}, doubt));
  for (const list of byId("verdict").querySelectorAll("ol"))
    list.scrollTop = finding && finding.file ? list.scrollHeight : 0;
}

/** @type {Map<number, number[]>} The frames of each operation. */
const framesByOperation = new Map();
film.forEach(({operation}, index) =>
  framesByOperation.set(operation, [...framesByOperation.get(operation) || [], index]));

/** @type {(indices: number[], now: number) => HTMLElement} */
const momentList = (indices, now) => html("ol", {}, ...indices.map(index => {
  const {step, caption, witness} = film[index];
  return html("li", {}, jump(classes({moment: true, now: index === now, fails: witness}), index,
    html("span", {class: "step"}, step), caption || (witness ? "fails" : "done")));
}));

/** @type {(indices: number[], now: number) => HTMLElement} */
const operationItem = (indices, now) => {
  const last = indices[indices.length - 1];
  const frame = film[last];
  const isOpen = indices.includes(now);
  const flags = {operation: true, open: isOpen, now: isOpen && indices.length === 1};
  return html("li", {},
    jump(classes({...flags, fails: frame.witness}), last,
      html("span", {class: "step"}, String(frame.operation)), operationText(frame),
      indices.length > 1 && html("span", {class: "count", title: "moments"}, `${indices.length}`)),
    isOpen && indices.length > 1 && momentList(indices, now));
};

/** @type {(count: number, word: string) => Content} */
const ellipsis = (count, word) => count > 0 && html("li", {class: "beyond"},
  `${counted(count, `${word} operation`)}: use `, html("code", {}, "--step"));

/** @param {number} now */
function showTrace(now) {
  refill("trace", ellipsis(film[0].operation - 1, "earlier"),
    ...[...framesByOperation.values()].map(indices => operationItem(indices, now)),
    ellipsis(dossier.ops - film[film.length - 1].operation, "later"));
  for (const current of byId("trace").querySelectorAll(".now"))
    current.scrollIntoView({block: "nearest"});
}

/** @param {Frame} frame */
function showMoment(frame) {
  const phase = frame.marking ? "marking" : frame.tracing && "tracing";
  refill("moment", html("span", {class: "step"}, `Step ${frame.step}`),
    html("code", {}, operationText(frame)),
    frame.caption && html("span", {class: "caption"}, frame.caption),
    phase && html("span", {class: "pill"}, phase),
    frame.stale && html("span", {class: "pill"}, "heap as last seen"),
    frame.witness && html("span", {class: "pill fails"}, "✕ fails here"));
}

/** @param {number} index */
function showChanges(index) {
  const told = changesAt(index).filter(change => change.text);
  const since = index > 0 ? ` since step ${film[index - 1].step}` : "";
  refill("changes", html("h3", {}, `Changed${since}`),
    html("ul", {}, ...told.map(change => html("li", {}, change.text))),
    told.length === 0 && html("p", {class: "none"}, "Nothing in these objects."));
}

/** @type {(scene: Scene) => void} */
const showHistory = ({index: now, frame, selected}) => {
  if (selected === null) {
    refill("history", html("h3", {}, "History"),
      html("p", {class: "none"}, "Click an object to see all that happened to it."));
    return;
  }
  const vertex = vertexOf(frame, selected);
  const events = historyOf(selected);
  if (film.some(each => each.witness && (vertexOf(each, selected) || {suspect: false}).suspect))
    events.push({index: film.length - 1, text: `✕ #${selected} is in the witness`});
  refill("history", html("h3", {}, `History of #${selected}`),
    html("p", {class: "none"}, vertex ? [vertex.kind, ...standingOf(vertex)].join(", ")
      : "It does not exist at this step."),
    html("ol", {}, ...events.map(({index, text}) => html("li", {},
      jump(classes({event: true, now: index === now, later: index > now}), index,
        html("span", {class: "step"}, film[index].step), text)))));
};

/** @type {(scene: Scene) => void} */
const showVariables = ({frame, marks}) => {
  const {variables} = frame.concrete;
  refill("variables", variables.length > 0 && html("h3", {}, "Collector's variables"),
    html("table", {}, ...variables.map(({name, value, target}) =>
      html("tr", {class: classes({changed: marks.has(`$${name}`)}), title: value},
        html("th", {}, name), html("td", {}, target ? placeName(target) : value)))));
};

function showLegend() {
  /** @type {(manner: Manner) => SVGElement} */
  const sample = manner => arrow("M1 10H20", {x: 20, y: 10}, {x: 28, y: 10}, manner);
  const blocks = film.flatMap(frame => frame.concrete.objects);
  const isWeak = film.some(frame => frame.abstract.objects
    .some(vertex => vertex.fields.some(link => link.role === "weak" && link.node)));
  /** @type {[Content, string][]} */
  const entries = [
    [dossier.finding && badge({fails: true}, {x: 18, y: 10}), "fails"],
    [dossier.finding && svg("g", {class: "object fails"}, halo(8, 7, 16, 6)), "in the witness"],
    [badge({changed: true}, {x: 20, y: 10}), "changed"],
    [sample({}), "pointer"],
    [isWeak && sample({weak: true}), "weak"],
    [blocks.some(block => block.forward) && sample({forward: true}), "forwarding"],
    [svg("path", {class: "mapping", d: "M1 10H28"}), film.some(frame => frame.tracing)
      ? "toAbs, or while tracing its regions: r1 as it was, r2 as far as it is reached"
      : "toAbs: the object that an address stands for"],
  ];
  refill("legend", ...entries.map(([shape, text]) =>
    shape && html("li", {}, svg("svg", {width: 30, height: 20}, shape), text)));
}
