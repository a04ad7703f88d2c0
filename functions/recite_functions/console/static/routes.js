// The views, and which of them an address names. An address holds a view and at most an id: never stored text.

import { h } from "./lib/dom.js";
import { can, session, signOut } from "./lib/session.js";
import { coreView } from "./mem/core.js";
import { graphView } from "./mem/graph.js";
import { notePage } from "./mem/note-page.js";
import { notesView } from "./mem/notes.js";
import { poolPage, poolsView } from "./mem/pools.js";
import { recallView } from "./mem/recall.js";
import { button } from "./ui/forms.js";
import { emptyState, heading } from "./ui/parts.js";
import { askView } from "./v1/ask.js";
import { claimsView } from "./v1/claims.js";
import { disputesView } from "./v1/disputes.js";
import { eventsView } from "./v1/events.js";
import { profileView } from "./v1/profile.js";

/** @type {{label: string, needsKey?: boolean, views: Record<string, {title: string, build: (id?: string) => HTMLElement}>}[]} */
export const SECTIONS = [
  {
    label: "Agent memory",
    views: {
      recall: { title: "Recall", build: recallView },
      notes: { title: "Notes", build: (id) => (id ? notePage(id) : notesView()) },
      graph: { title: "Graph", build: graphView },
      core: { title: "Core memory", build: coreView },
      pools: { title: "Pools", build: (id) => (id ? poolPage(id) : poolsView()) },
    },
  },
  {
    label: "Conversations",
    needsKey: true,
    views: {
      claims: { title: "Claims", build: claimsView },
      ask: { title: "Ask", build: askView },
      profile: { title: "Profile", build: profileView },
      disputes: { title: "Disputes", build: disputesView },
      events: { title: "Events", build: eventsView },
    },
  },
];

function obstacle(section) {
  const { key, scopes } = session();
  const another = button("Use another key", () => signOut(), "primary");
  if (section.needsKey && !key) {
    return emptyState(
      "key",
      "This view needs a key",
      "Open mode covers notes, core memory and pools. Conversations always take a key.",
      another,
    );
  }
  if (can("memory.read")) return null;
  const text = `The console needs the scope memory.read, and this key has only ${scopes.join(", ")}. Issue one that has it with POST /admin/keys.`;
  return emptyState("key", "This key cannot read memory", text, another);
}

/**
 * @param {string} hash
 * @returns {{id: string, title: string, view: HTMLElement}}
 */
export function resolve(hash) {
  const [, id, item] = (/^#?\/?$/.test(hash) ? "#/recall" : hash).match(/^#\/(\w+)(?:\/([\w-]*))?$/) ?? [];
  const section = SECTIONS.find(({ views }) => Object.hasOwn(views, id));
  if (!section) {
    const state = emptyState(
      "alert",
      "The console has no such page",
      "The address may be mistyped.",
      h("a.button", { href: "#/recall" }, "Go to Recall"),
    );
    return { id: "", title: "Not found", view: h("div.view", null, heading("Not found"), state) };
  }
  const { title, build } = section.views[id];
  const blocked = obstacle(section);
  return { id, title, view: blocked ? h("div.view", null, heading(title), blocked) : build(item) };
}
