// Finds room for as many of the graph's labels as fit without touching a node or each other.

// In pixels, for the picture's 12px type.
const LINE = 15;
const GAP = 6;
// The corner that the zoom buttons cover.
const TOOLS = { width: 116, height: 44 };

/** @typedef {{x: number, y: number, radius: number, label: SVGElement}} GraphNode */
/** @typedef {{from: GraphNode, to: GraphNode, bow: number, line: SVGElement, label: SVGElement, spots: number[][]}} GraphEdge */

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

// A canvas measures text without laying out the page, which would be too slow while dragging.
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "600 12px system-ui";
const lengthOf = (label) => ruler.measureText(label.textContent).width + GAP;

/** Below, above, right and left of a node, kept inside the picture's sides. */
function spotsAround({ x, y, radius, label }, width) {
  const half = lengthOf(label) / 2;
  const [across, down] = [radius + GAP + half, radius + GAP + LINE / 2];
  const inside = Math.min(Math.max(x, half), width - half);
  return [
    [inside, y + down],
    [inside, y - down],
    [x + across, y],
    [x - across, y],
  ];
}

/** Those that face away from the node's labelled links come first, which leaves the links room for their words. */
function clearOfLinks(spots, node, near) {
  const others = near.flatMap(({ from, to }) => (from === node ? [to] : to === node ? [from] : []));
  const facing = ([x, y]) => others.some((to) => (x - node.x) * (to.x - node.x) + (y - node.y) * (to.y - node.y) > 0);
  return spots.toSorted((a, b) => facing(a) - facing(b));
}

/**
 * The selected note always gets its label. Its neighbours choose next.
 * @param {{nodes: GraphNode[], edges: GraphEdge[], current: GraphNode, near: GraphEdge[], width: number, height: number}} picture
 */
export function placeLabels({ nodes, edges, current, near, width, height }) {
  const visible = ({ x, y }) => x > 0 && x < width && y > 0 && y < height;
  const taken = nodes.filter(visible).map(({ x, y, radius }) => ({ x, y, width: 2 * radius, height: 2 * radius }));
  taken.push({ x: width - TOOLS.width / 2, y: TOOLS.height / 2, ...TOOLS });
  const free = (box) =>
    box.x >= box.width / 2 && box.x <= width - box.width / 2 && !taken.some((other) => overlap(box, other));

  function place(label, spots, always) {
    const boxes = spots.map(([x, y]) => ({ x, y, width: lengthOf(label), height: LINE }));
    const box = boxes.find(free) ?? (always && boxes[0]);
    if (!box) return;
    taken.push(box);
    label.setAttribute("transform", `translate(${box.x} ${box.y})`);
    label.classList.add("shown");
  }

  for (const { label } of [...nodes, ...edges]) label.classList.remove("shown");
  for (const node of new Set([current, ...near.flatMap(({ from, to }) => [from, to]), ...nodes])) {
    node.label.classList.toggle("current", node === current);
    if (visible(node)) place(node.label, clearOfLinks(spotsAround(node, width), node, near), node === current);
  }
  for (const { label, spots } of near) place(label, spots);
}
