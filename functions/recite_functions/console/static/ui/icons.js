// Line icons, on a grid of 20.

import { svg } from "../lib/dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  recall: `${ring(9, 9, 5.5)}M13 13l4 4`,
  notes: "M4.5 3h8l3 3v11h-11zM7.5 9h5M7.5 12.5h5",
  graph: `${ring(5, 6, 2)}${ring(15, 5, 2)}${ring(11, 15, 2)}M7 5.8l6-.6M6.1 7.7l3.8 5.6M14.3 6.9l-2.6 6.2`,
  core: `M10 2.5l6.5 3.75v7.5L10 17.5l-6.5-3.75v-7.5z${ring(10, 10, 2)}`,
  pools: `${ring(7.5, 10, 5)}${ring(12.5, 10, 5)}`,
  claims: `${ring(5, 5.5, 1.75)}${ring(5, 14.5, 1.75)}M5 7.5v5M10 5.5h7M10 14.5h5`,
  disputes: "M10 17v-6L4.5 4M10 11l5.5-7M4 8V3.5h4M16 8V3.5h-4",
  profile: `${ring(10, 6.5, 3)}M4 17a6 5 0 0 1 12 0`,
  ask: "M3 4h14v9.5H9.5L6 17v-3.5H3zM7 8.75h6",
  events: "M2.5 10H6l2.5-6 3 12 2.5-6h3.5",
  sources: "M7 2.5h6L16.5 6v8.5H7zM12.5 2.5v4h4M3.5 6v11.5H13",
  key: `${ring(6.5, 13.5, 3.5)}M9 11l7.5-7.5M14 6l2.5 2.5`,
  alert: "M10 3l7.5 13.5h-15zM10 8.5V12M10 14.2v.1",
  check: "M4 10.5l4 4 8-9",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  menu: "M3 5h14M3 10h14M3 15h14",
};

/**
 * @param {keyof typeof PATHS} name
 * @returns {SVGElement}
 */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
