// Draws notes and links as an SVG that can be moved, zoomed and walked with the arrow keys.

import { h, svg } from "../lib/dom.js";
import { clip } from "../lib/format.js";
import { button } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { drawEdge, makeEdges } from "./graph-edges.js";
import { placeLabels } from "./graph-labels.js";
import { layOut } from "./graph-layout.js";

const MARGIN = { x: 48, y: 56 };
const LONGEST_LINK = 170;
const ZOOM = { step: 1.5, least: 0.5, most: 16 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function set(element, attributes) {
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
}

/** The node that an arrow key leads to: a near one, as straight ahead as can be. */
function towards(nodes, from, [dx, dy]) {
  const costs = nodes.map((node) => {
    const [x, y] = [node.x - from.x, node.y - from.y];
    const ahead = x * dx + y * dy;
    return ahead > 0 ? ahead + 2 * Math.abs(x * dy - y * dx) : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? nodes[costs.indexOf(least)] : from;
}

function makeNode(note, place, crowded) {
  const radius = (crowded ? 3 : 7) + note.importance * (crowded ? 0.35 : 0.7);
  const label = svg("text", null, clip(note.content, 26));
  const element = svg(
    "g",
    {
      class: `node type-${note.note_type}`,
      role: "button",
      "aria-label": `Note ${note.id}: ${clip(note.content, 80)}`,
    },
    svg("title", null, clip(note.content, 200)),
    svg("circle", { class: "halo", r: radius + 5 }),
    svg("circle", { class: "dot", r: radius }),
  );
  return { id: note.id, place, radius, label, element, x: 0, y: 0 };
}

/**
 * @param {object} options
 * @param {object[]} options.notes At least one.
 * @param {object[]} options.links Between those notes.
 * @param {(id: number) => void} options.selected
 * @param {(id: number) => void} options.followed
 * @returns {{element: HTMLElement, select: (id: number, focus?: boolean) => void}}
 */
export function graphPicture({ notes, links, selected, followed }) {
  const crowded = notes.length > 60;
  const places = layOut(
    notes.map((note) => note.id),
    links,
  );
  const nodes = notes.map((note) => makeNode(note, places.get(note.id), crowded));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const edges = makeEdges(links, byId);
  const [xs, ys] = ["x", "y"].map((axis) => {
    const values = nodes.map((node) => node.place[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, span: high - low + 1e-6 };
  });
  const tip = crowded ? 4 : 8;
  const arrow = {
    id: "arrow",
    viewBox: "0 0 8 8",
    refX: 7,
    refY: 4,
    markerWidth: tip,
    markerHeight: tip,
    markerUnits: "userSpaceOnUse",
    orient: "auto",
  };
  const canvas = svg(
    "svg",
    { role: "group", "aria-label": "Graph of notes", "aria-describedby": "graph-help" },
    svg("defs", null, svg("marker", arrow, svg("path", { d: "M0 0L8 4L0 8z" }))),
    edges.map((edge) => edge.line),
    nodes.map((node) => node.element),
    svg(
      "g",
      { class: "labels", "aria-hidden": "true" },
      [...edges, ...nodes].map((each) => each.label),
    ),
  );
  let camera = { zoom: 1, x: 0, y: 0 };
  let current = nodes[0];

  function draw() {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return;
    const scaleX = camera.zoom * Math.min(LONGEST_LINK, (width - 2 * MARGIN.x) / xs.span);
    const scaleY = camera.zoom * Math.min(LONGEST_LINK, (height - 2 * MARGIN.y) / ys.span);
    for (const node of nodes) {
      node.x = width / 2 + camera.x + (node.place.x - xs.middle) * scaleX;
      node.y = height / 2 + camera.y + (node.place.y - ys.middle) * scaleY;
      set(node.element, { transform: `translate(${node.x} ${node.y})` });
    }
    edges.forEach(drawEdge);
    const near = new Set(edges.filter(({ from, to }) => from === current || to === current));
    for (const edge of edges) edge.line.classList.toggle("near", near.has(edge));
    placeLabels({ nodes, edges, current, near: [...near], width, height });
  }

  function select(id, focus) {
    current = byId.get(id);
    for (const node of nodes)
      set(node.element, { tabindex: node === current ? 0 : -1, "aria-pressed": node === current });
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width && !(current.x > 0 && current.x < width && current.y > 0 && current.y < height)) {
      camera.x += width / 2 - current.x;
      camera.y += height / 2 - current.y;
    }
    draw();
    if (focus) current.element.focus({ preventScroll: true });
    selected(id);
  }

  function zoom(factor) {
    const next = Math.min(ZOOM.most, Math.max(ZOOM.least, camera.zoom * factor));
    camera = { zoom: next, x: (camera.x * next) / camera.zoom, y: (camera.y * next) / camera.zoom };
    draw();
  }

  for (const { id, element } of nodes) {
    element.addEventListener("click", () => select(id, true));
    element.addEventListener("dblclick", () => followed(id));
  }
  canvas.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) select(towards(nodes, current, ARROWS[event.key]).id, true);
    else if (event.key === "Enter" || event.key === " ") followed(current.id);
    else return;
    event.preventDefault();
  });
  let grip = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.target.closest(".node")) return;
    grip = { x: event.clientX - camera.x, y: event.clientY - camera.y };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!grip) return;
    Object.assign(camera, { x: event.clientX - grip.x, y: event.clientY - grip.y });
    draw();
  });
  canvas.addEventListener("lostpointercapture", () => (grip = null));

  const tool = (picture, label, action) =>
    Object.assign(button(icon(picture), action), { ariaLabel: label, title: label });
  const tools = h(
    "div.tools",
    null,
    tool("plus", "Zoom in", () => zoom(ZOOM.step)),
    tool("minus", "Zoom out", () => zoom(1 / ZOOM.step)),
    tool("fit", "Fit the picture", () => ((camera = { zoom: 1, x: 0, y: 0 }), draw())),
  );
  const element = h("div.picture", null, canvas, tools);
  new ResizeObserver(draw).observe(element);
  return { element, select };
}
