// A search's folded options. Those in effect are named outside the fold, so that none applies unseen.

import { fill, h } from "../lib/dom.js";
import { button } from "./forms.js";
import { disclosure, facts } from "./parts.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * @param {object} options
 * @param {string} options.label
 * @param {() => Child} options.body
 * @param {() => Child[]} options.inEffect Words for each option that is not at its default.
 * @param {() => void} options.clear
 * @returns {HTMLElement & {update: () => void}} Call `update` after changing an option from code.
 */
export function foldedOptions({ label, body, inEffect, clear }) {
  const summary = h("div.in-effect", { role: "group", "aria-label": "Options in effect" });
  const fold = disclosure(label, body);
  const reset = button("Clear options", () => (clear(), update(), fold.querySelector("summary").focus()), "link");
  const words = h("div");
  function update() {
    const set = inEffect().filter(Boolean);
    fill(words, facts(...set));
    summary.hidden = !set.length;
  }
  summary.append(words, reset);
  update();
  return Object.assign(h("div", { oninput: update, onchange: update }, fold, summary), { update });
}
