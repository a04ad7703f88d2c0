// Small pieces that every view is made of.

import { fill, h, name } from "../lib/dom.js";
import { icon } from "./icons.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {"plain" | "good" | "warn" | "bad" | "info"} Tone */

const FOLD_POINTS = 600;
const FOLD_LINES = 10;

/** @returns {HTMLElement} */
export function brand() {
  const logo = document.querySelector("link[rel=icon]").href;
  return h("span.brand", null, h("img", { src: logo, alt: "" }), "Recite");
}

/** @type {(text: Child, tone?: Tone) => HTMLElement} */
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, null, text);

/**
 * A line of small facts. Those that are missing are left out.
 * @type {(...items: Child[]) => HTMLElement}
 */
export const facts = (...items) =>
  h(
    "p.facts",
    null,
    items.filter(Boolean).map((item) => h("span", null, item)),
  );

/**
 * Who made a change. Derivation and old entries have no actor.
 * @type {(actor?: string | null) => Child}
 */
export const madeBy = (actor) => actor && ["By key ", h("code", null, name(actor))];

/** @type {(tone: Tone, ...content: Child[]) => HTMLElement} */
export const notice = (tone, ...content) =>
  h(`div.notice.${tone}`, { role: tone === "bad" ? "alert" : null }, h("div", null, content));

/** @type {(title: Child, lead: Child, ...actions: Child[]) => HTMLElement} */
export const heading = (title, lead, ...actions) =>
  h(
    "header.heading",
    null,
    h("div", null, h("h1", { tabindex: -1 }, title), h("p.muted", null, lead)),
    h("div.actions", null, actions),
  );

/** @type {(picture: string, title: string, text: Child, ...actions: Child[]) => HTMLElement} */
export const emptyState = (picture, title, text, ...actions) =>
  h("div.state", null, icon(picture), h("h2", null, title), h("p.muted", null, text), h("div.actions", null, actions));

/**
 * A list item that can take the focus back after its list is drawn again.
 * @type {(key: string | number, ...content: Child[]) => HTMLElement}
 */
export const card = (key, ...content) => h("li.card", { "data-key": key, tabindex: -1 }, content);

/**
 * Stored text in its own direction, with its line breaks. A long one is folded.
 * @param {string} text
 * @returns {HTMLElement}
 */
export function prose(text) {
  const start = [...text].slice(0, FOLD_POINTS).join("").split("\n", FOLD_LINES).join("\n");
  if (start === text) return h("p.prose", { dir: "auto" }, text);
  const shown = h("p.prose", { dir: "auto" });
  const toggle = toggler("Show all", "Show less", (open) => fill(shown, open ? text : `${start}…`));
  return h("div", null, shown, toggle);
}

/**
 * A button with two states. `show` is called at once for the closed one, and on each press.
 * @param {string} more
 * @param {string} less
 * @param {(open: boolean) => void} show
 * @returns {HTMLElement}
 */
export function toggler(more, less, show) {
  let open = false;
  const element = h("button.link", { type: "button", onclick: () => set(!open) });
  function set(next) {
    open = next;
    element.setAttribute("aria-expanded", open);
    fill(element, open ? less : more);
    show(open);
  }
  set(false);
  return element;
}

/**
 * A section that is built each time it is opened.
 * @param {string} label
 * @param {() => Child} build
 * @returns {HTMLElement}
 */
export function disclosure(label, build) {
  const body = h("div.disclosed");
  const ontoggle = (event) => fill(body, event.target.open && build());
  return h("details", { ontoggle }, h("summary", null, label), body);
}

/**
 * A text as it was and as it became. Either may be missing.
 * @type {(before: string | null, after: string | null) => Child}
 */
export const change = (before, after) => [
  before != null && h("div.change.was", null, h("span.eyebrow", null, "Was"), prose(before)),
  after != null && h("div.change", null, h("span.eyebrow", null, "Became"), prose(after)),
];
