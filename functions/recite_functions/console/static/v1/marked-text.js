// A stretch of a message, with its cited words highlighted and its withdrawn words struck out.

import { h } from "../lib/dom.js";

/** @typedef {[number, number]} Span In code points. */

/**
 * Where the two overlap, the citation wins: those words are what the card is about.
 * @param {string[]} points
 * @param {Span} shown
 * @param {Span[]} cited
 * @param {Span[]} withdrawn
 * @returns {import("../lib/dom.js").Child}
 */
export function markedText(points, [from, to], cited, withdrawn) {
  const within = (spans, place) => spans.some(([start, end]) => start <= place && place < end);
  const kind = (place) => (within(cited, place) ? "mark" : within(withdrawn, place) ? "del" : null);
  const changes = [...new Set([...cited, ...withdrawn].flat())]
    .filter((place) => from < place && place < to && kind(place) !== kind(place - 1))
    .sort((a, b) => a - b);
  return [from, ...changes].map((start, place) => {
    const [tag, text] = [kind(start), points.slice(start, changes[place] ?? to).join("")];
    return tag ? h(tag, null, text) : text;
  });
}
