// The user's own JSON on a note or a source: as it is typed, and as it is shown.

import { h, name } from "../lib/dom.js";
import { isObject, parseExact } from "../lib/json.js";
import { InputError } from "./feedback.js";
import { textarea } from "./forms.js";

/**
 * @param {object} [metadata]
 * @returns {HTMLTextAreaElement}
 */
export function metadataInput(metadata = {}) {
  const json = Object.keys(metadata).length ? JSON.stringify(metadata, null, 2) : "";
  const rows = Math.min(8, json.split("\n").length + 1);
  return textarea(json, { class: "code", dir: "ltr", rows, spellcheck: "false" });
}

/**
 * @param {string} typed
 * @returns {object}
 */
export function parseMetadata(typed) {
  let value;
  try {
    value = parseExact(typed.trim() || "{}");
  } catch (error) {
    throw new InputError(`Metadata is not valid JSON: ${error.message}`);
  }
  if (!isObject(value)) throw new InputError('Metadata must be a JSON object, such as {"topic": "billing"}.');
  return value;
}

/**
 * @param {object | null} [metadata]
 * @returns {import("../lib/dom.js").Child}
 */
export function metadataChips(metadata) {
  const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const chips = Object.entries(metadata ?? {}).map(([key, value]) =>
    h("li", null, h("bdi.muted", null, key), " ", name([value].flat().map(plain).join(", "))),
  );
  return chips.length > 0 && h("ul.chips", { "aria-label": "Metadata" }, chips);
}
