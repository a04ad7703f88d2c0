// The graph view: the latest notes with their surroundings, or the surroundings of one note.

import { get, limiter, mem, orNull } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { clip, count } from "../lib/format.js";
import { button, field, select } from "../ui/forms.js";
import { region } from "../ui/loading.js";
import { emptyState, heading, notice } from "../ui/parts.js";
import { graphPicture } from "./graph-picture.js";
import { noteBody, noteFacts, typeBadge } from "./note-card.js";
import { TYPES } from "./note-edit.js";
import { describeLink } from "./note-page.js";

const LATEST = 25;
const MOST_NODES = 300;
// Kept while the user follows one note after another.
let depth = "2";

/** Links can only be read from a note outwards, so this traces each root until the picture is full. */
async function explore(roots, read) {
  const steps = new Map();
  const inTurn = limiter(3);
  let truncated = false;
  async function trace(id) {
    if (steps.size > MOST_NODES) return;
    const reply = await read(id);
    if (!reply) return;
    for (const step of reply.graph) {
      if (step.depth < (steps.get(step.note.id)?.depth ?? Infinity)) steps.set(step.note.id, step);
    }
    truncated ||= reply.truncated;
  }
  await Promise.all(roots.map((id) => inTurn(() => trace(id))));
  const nearest = [...steps.values()].sort((a, b) => a.depth - b.depth || b.note.id - a.note.id).slice(0, MOST_NODES);
  return {
    steps: new Map(nearest.map((step) => [step.note.id, step])),
    truncated: truncated || steps.size > MOST_NODES,
  };
}

function follow(id) {
  location.hash = `#/graph/${id}`;
}

function details({ note, links }, steps, picture) {
  const neighbours = links.map((link) => {
    const { other, sentence } = describeLink(link, note.id);
    const drawn = steps.get(other);
    const go = () => (drawn ? picture.select(other, true) : follow(other));
    return h(
      "li",
      null,
      button(sentence, go, "link"),
      h("p.muted", { dir: "auto" }, drawn ? clip(drawn.note.content, 70) : "Beyond this picture"),
    );
  });
  return [
    noteBody(note),
    noteFacts(note),
    h(
      "div.actions",
      null,
      h("a.button", { href: `#/graph/${note.id}` }, "Centre on this"),
      h("a.button", { href: `#/notes/${note.id}` }, "Open note"),
    ),
    h("h2.eyebrow", null, count(links.length, "link")),
    h("ul.neighbours", null, neighbours),
  ];
}

function explorer({ steps, truncated }, first) {
  const notes = [...steps.values()].map((step) => step.note);
  const everyLink = new Map([...steps.values()].flatMap((step) => step.links).map((link) => [link.id, link]));
  const links = [...everyLink.values()].filter((link) => steps.has(link.source_id) && steps.has(link.target_id));
  const panel = h("aside.card", { "aria-label": "Selected note" });
  const picture = graphPicture({
    notes,
    links,
    followed: follow,
    selected: (id) => fill(panel, details(steps.get(id), steps, picture)),
  });
  picture.select(first);
  const types = TYPES.filter((type) => notes.some((note) => note.note_type === type));
  return [
    truncated &&
      notice(
        "warn",
        `Only the nearest ${count(notes.length, "note")} are drawn. Centre on one to see what lies beyond it.`,
      ),
    h(
      "div.spread",
      null,
      h("div.badges", null, types.map(typeBadge)),
      h("p.muted", null, `${count(notes.length, "note")}, ${count(links.length, "link")}`),
    ),
    h("div.explorer", null, picture.element, panel),
    h(
      "p.hint",
      { id: "graph-help" },
      "Click a note, or use the arrow keys, to select it. Double-click or press Enter to centre on it. Drag to move the picture.",
    ),
  ];
}

/**
 * @param {string} [id] The note at the centre.
 * @returns {HTMLElement}
 */
export function graphView(id) {
  const graph = region(async () => {
    const roots = id ? [id] : (await get(mem`/notes`, { limit: LATEST })).notes.map((note) => note.id);
    const trace = (root) => get(mem`/notes/${root}/trace`, { depth });
    // One of the latest may have been deleted since it was listed.
    const found = await explore(roots, id ? trace : (root) => orNull(trace(root)));
    if (!found.steps.size) {
      return emptyState(
        "graph",
        "Nothing to draw yet",
        "Notes appear here as dots, and their links as arrows.",
        h("a.button", { href: "#/notes" }, "Go to Notes"),
      );
    }
    const steps = [...found.steps.values()];
    const busiest = steps.reduce((best, step) => (step.links.length > best.links.length ? step : best));
    return explorer(found, (id ? steps[0] : busiest).note.id);
  });
  const reach = select(
    [1, 2, 3, 4, 5].map((links) => [String(links), count(links, "link")]),
    depth,
  );
  reach.addEventListener("change", () => ((depth = reach.value), graph.load()));
  const lead = id
    ? [`Note ${id} and what it is linked to. `, h("a", { href: "#/graph" }, "Back to the latest notes")]
    : `The latest ${LATEST} notes, and what they are linked to.`;
  return h("div.view.wide", null, heading("Graph", lead, field("Reach", reach)), graph);
}
