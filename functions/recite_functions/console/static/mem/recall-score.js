// What a recalled note's score is made of.

import { h, svg } from "../lib/dom.js";

/** @type {{key: string, label: string, weight: string, parameter: string}[]} */
export const FACTORS = [
  { key: "importance", label: "Importance", weight: "weightImportance", parameter: "wi" },
  { key: "recency", label: "Recency", weight: "weightRecency", parameter: "wr" },
  { key: "relevance", label: "Relevance", weight: "weightRelevance", parameter: "wrel" },
];
// Less than this would be shown as zero.
const VISIBLE = 0.0005;

/** A note that only a link brought has an importance and a recency, but they are no part of its score. */
const isOnlyLinked = ({ explain }) => explain.via != null && explain.relevance === 0;

function partsOf(note, weights) {
  const { explain } = note;
  const parts = FACTORS.map(({ key, label, weight }) => {
    const factor = explain[key].toFixed(2);
    if (isOnlyLinked(note) && key !== "relevance") return { key, label, working: `${factor}, unused`, value: 0 };
    return { key, label, working: `${factor} × ${weights[weight].toFixed(2)}`, value: explain[key] * weights[weight] };
  });
  if (explain.via != null) {
    const working = h("a", { href: `#/notes/${explain.via}` }, `Note ${explain.via}`);
    parts.push({ key: "spread", label: "Linked note", working, value: explain.spread });
  }
  if (explain.demotion > VISIBLE) parts.push({ key: "demotion", label: "Superseded", value: -explain.demotion });
  return parts;
}

function bar(parts, scale) {
  const percent = (value) => `${(100 * value) / scale}%`;
  let end = 0;
  const pieces = parts.map(({ key, value }) => {
    const x = Math.min(end, (end += value));
    return svg("rect", { class: `part-${key}`, x: percent(x), width: percent(Math.abs(value)), height: "100%" });
  });
  return svg("svg", { class: "bar", "aria-hidden": "true" }, pieces);
}

/**
 * @param {object} note
 * @param {Record<string, number>} weights
 * @param {number} scale The score that fills the bar.
 * @returns {HTMLElement}
 */
export function score(note, weights, scale) {
  const parts = partsOf(note, weights);
  const rows = parts.map(({ key, label, working, value }) =>
    h(
      "tr",
      null,
      h(`th.part-${key}`, { scope: "row" }, label),
      h("td.muted", null, working),
      h("td", null, value.toFixed(3)),
    ),
  );
  return h(
    "div.score",
    null,
    h("p.spread", null, h("span.eyebrow", null, "Score"), h("strong", null, note.score.toFixed(3))),
    bar(parts, scale),
    h("table", { "aria-label": "Parts of the score: each factor times its weight" }, h("tbody", null, rows)),
    isOnlyLinked(note) && h("p.hint", null, "It does not match the query. Its whole score comes from the link."),
  );
}
