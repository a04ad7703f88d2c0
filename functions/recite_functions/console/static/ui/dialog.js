// A modal form. The browser holds the focus inside it, and gives it back.

import { fill, h } from "../lib/dom.js";
import { toast } from "./feedback.js";
import { button, form } from "./forms.js";
import { notice, prose } from "./parts.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const TYPED = "textarea, select, input:not([type=checkbox], [type=radio], [type=search])";
const typedIn = (element) => JSON.stringify([...element.querySelectorAll(TYPED)].map((control) => control.value));
// What each open dialog held when it opened.
const untouched = new Map();
const hasDraft = (element) => untouched.has(element) && untouched.get(element) !== typedIn(element);

addEventListener("beforeunload", (event) => [...untouched.keys()].some(hasDraft) && event.preventDefault());

/**
 * @param {object} options
 * @param {string} options.title
 * @param {Child} options.body
 * @param {string} options.submit
 * @param {() => Promise<string | void>} options.action May return words that say what was done.
 * @param {boolean} [options.danger]
 * @returns {Promise<boolean>} Once it has closed: whether the action succeeded.
 */
export function dialog({ title, body, submit, action, danger }) {
  let sending = false;
  async function send() {
    sending = true;
    fill(reminder);
    try {
      const outcome = await action();
      element.close("done");
      if (outcome) toast(outcome);
    } finally {
      sending = false;
    }
  }
  const cancel = button("Cancel", () => sending || element.close());
  const reminder = h("div.problem", { role: "status" });
  function oncancel(event) {
    if (!sending && !hasDraft(element)) return;
    event.preventDefault();
    if (sending) return;
    fill(reminder, notice("warn", "What you typed is not saved. To discard it, press Cancel."));
    reminder.scrollIntoView({ block: "nearest" });
  }
  // A browser lets a page refuse only the first of two cancel events, but it can refuse every key.
  const onkeydown = (event) => event.key === "Escape" && oncancel(event);
  const element = h(
    "dialog",
    { "aria-labelledby": "dialog-title", oncancel, onkeydown },
    h("h2", { id: "dialog-title" }, title),
    form({ body: [body, reminder], submit, danger, action: send, beside: cancel }),
  );
  document.body.append(element);
  untouched.set(element, typedIn(element));
  element.showModal();
  // With nothing to type, a stray Enter must do no harm.
  (element.querySelector("textarea, input:not([type=checkbox]), select") ?? cancel).focus({ preventScroll: true });
  return new Promise((resolve) => {
    element.addEventListener("close", () => {
      untouched.delete(element);
      element.remove();
      resolve(element.returnValue === "done");
    });
  });
}

/**
 * For when the view under a dialog goes away.
 * @param {{keepDrafts?: boolean}} [options] Whether a dialog with unsaved words stays open over the next view.
 */
export function closeDialogs({ keepDrafts = false } = {}) {
  for (const each of untouched.keys()) if (!keepDrafts || !hasDraft(each)) each.close();
}

/**
 * An editor with room beside it for what someone else stored meanwhile.
 * @param {HTMLElement} editor
 * @returns {{element: HTMLElement, showStored: (label: string, text: string, ...more: Child[]) => void}}
 */
export function comparison(editor) {
  const stored = h("section.stored");
  return {
    element: h("div.comparison", null, stored, editor),
    showStored: (label, text, ...more) => fill(stored, h("h3.eyebrow", null, label), prose(text), more),
  };
}
