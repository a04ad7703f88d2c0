// A textarea turns every line end into a line feed. This puts back the ones that the text had.

const LINE_END = /\r\n|\r|\n/g;

/**
 * An untouched text comes back the same. A new line ends as its neighbour does.
 * @param {string} original
 * @param {string} typed
 * @returns {string}
 */
export function withLineEnds(original, typed) {
  const [before, ends, lines] = [original.split(LINE_END), original.match(LINE_END) ?? [], typed.split("\n")];
  const changed = lines.findIndex((line, place) => line !== before[place]);
  const added = lines.length - before.length;
  const source = (place) => (changed < 0 || place < changed ? place : Math.max(changed, place - added));
  const end = (place) => (place < lines.length - 1 ? (ends[source(place)] ?? ends.at(-1) ?? "\n") : "");
  return lines.map((line, place) => line + end(place)).join("");
}
