// Draws the graph's links. Several between the same two notes bow apart, so that none hides another.

import { svg } from "../lib/dom.js";
import { words } from "../lib/format.js";

// Pixels between the middles of two such links.
const APART = 26;
// How far along its link a label may sit, best first.
const LABEL_SPOTS = [0.5, 0.35, 0.65, 0.25, 0.75];

const pairOf = ({ source_id, target_id }) => `${Math.min(source_id, target_id)} ${Math.max(source_id, target_id)}`;

/**
 * @param {object[]} links
 * @param {Map<number, object>} nodes By note id.
 * @returns {import("./graph-labels.js").GraphEdge[]}
 */
export function makeEdges(links, nodes) {
  return [...Map.groupBy(links, pairOf).values()].flatMap((bundle) =>
    bundle.map((link, place) => ({
      from: nodes.get(link.source_id),
      to: nodes.get(link.target_id),
      // A link's left is its opposite's right.
      bow: APART * (place - (bundle.length - 1) / 2) * Math.sign(link.target_id - link.source_id),
      line: svg("path", { class: `edge ${link.relationship}`, "marker-end": "url(#arrow)" }),
      label: svg("text", { class: "relationship" }, words(link.relationship)),
      spots: [],
    })),
  );
}

/** @param {import("./graph-labels.js").GraphEdge} edge Its nodes have been placed. */
export function drawEdge(edge) {
  const { from, to, bow, line } = edge;
  // A quadratic curve passes halfway to its control point.
  const pull = (2 * bow) / Math.hypot(to.x - from.x, to.y - from.y, 1e-9);
  const [x, y] = [(from.x + to.x) / 2 - (to.y - from.y) * pull, (from.y + to.y) / 2 + (to.x - from.x) * pull];
  const share = (to.radius + 3) / Math.hypot(to.x - x, to.y - y, 1e-9);
  line.setAttribute("d", `M${from.x} ${from.y}Q${x} ${y} ${to.x - (to.x - x) * share} ${to.y - (to.y - y) * share}`);
  const along = (t, start, control, end) => (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t ** 2 * end;
  edge.spots = LABEL_SPOTS.map((t) => [along(t, from.x, x, to.x), along(t, from.y, y, to.y)]);
}
