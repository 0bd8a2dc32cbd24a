// Uses the page that page_test.c makes as a reader would, and replaces it with the result.
"use strict";

function tour() {
  /** @type {(selector: string) => Element[]} */
  const all = selector => [...document.querySelectorAll(selector)];
  /** @type {(selector: string) => string} */
  const words = selector => all(selector).map(element => element.textContent).join("|");
  /** @type {(key: string) => boolean} */
  const press = key =>
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  /** @type {(found: unknown, wanted: unknown) => void} */
  const expect = (found, wanted) => {
    if (found !== wanted)
      throw new Error(`found ${found}, expected ${wanted}`);
  };
  const places = () => ["#concrete", "#abstract"]
    .map(pane => all(`${pane} [data-node="2"] .halo`)[0].getBoundingClientRect())
    .map(({x, y}) => `${x},${y}`).join(" ");

  expect(all("img").length, 0);
  expect(words(".claim > p").split("|")[0], "\x3c/script><img src=x>");
  expect(words("#moment .step"), "Step 5.3");
  expect(words(".witness .last dd:last-child"), "nil");
  expect(words("#concrete .cell.fails text"), ".1|#2");
  expect(all("#concrete .arrow.fails, #abstract .arrow.fails").length, 2);
  expect(words("#concrete .role"), " · from-space| · to-space");
  expect(words("#concrete .variable .name"), "space|scan|free");
  expect(all("#concrete .arrow.forward").length, 2);
  expect(all("#mappings path").length, 4);
  const atFailure = places();

  press("ArrowLeft");
  expect(words("#moment .caption"), "checkpoint forward");
  expect(all("#canvas .fails").length, 0);
  expect(words("#changes li").includes("#2 is copied to cells+792"), true);
  expect(all("#concrete .object.changed").length, 1);
  press("ArrowUp");
  expect(words("#trace .now"), "4r1 = nil");
  expect(places(), atFailure);

  all('#abstract [data-node="2"]')[0].dispatchEvent(new MouseEvent("click", {bubbles: true}));
  expect(words("#history h3"), "History of #2");
  expect(words("#history .event").includes("3#1.1 is now #2"), true);
  all("#history .event")[0].dispatchEvent(new MouseEvent("click", {bubbles: true}));
  expect(location.hash, "#step=2&object=2");

  press("Home");
  expect(all("#canvas .object").length, 0);
  press("End");
  expect(words("#moment .fails"), "✕ fails here");
  return "The tour is over.";
}

{
  const result = document.createElement("body");
  try {
    result.textContent = tour();
  } catch (error) {
    result.textContent = String(error instanceof Error ? error.stack : error);
  }
  document.documentElement.replaceChildren(result);
}
