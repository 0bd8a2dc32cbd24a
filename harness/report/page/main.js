// Steps through the film. The address ends in #step=4.2&object=3.
"use strict";

const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const view = {index: dossier.wanted, selected: /** @type {?number} */ (null)};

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

/** @param {Partial<typeof view>} change */
function go(change) {
  Object.assign(view, change);
  view.index = Math.max(0, Math.min(view.index, film.length - 1));
  const object = view.selected === null ? "" : `&object=${view.selected}`;
  show();
  if (change.index !== undefined)
    revealWhatMatters();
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
