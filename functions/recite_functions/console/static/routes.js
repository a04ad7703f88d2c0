// The views, and which of them an address names. An address holds a view and at most an id: never stored text.

import { h } from "./lib/dom.js";
import { boundPeer, can, session, signOut } from "./lib/session.js";
import { coreView } from "./mem/core.js";
import { graphView } from "./mem/graph.js";
import { notePage } from "./mem/note-page.js";
import { notesView } from "./mem/notes.js";
import { poolPage, poolsView } from "./mem/pools.js";
import { recallView } from "./mem/recall.js";
import { sourcePage } from "./sources/source-page.js";
import { sourcesView } from "./sources/sources.js";
import { button } from "./ui/forms.js";
import { emptyState, heading } from "./ui/parts.js";
import { askView } from "./v1/ask.js";
import { claimsView } from "./v1/claims.js";
import { disputesView } from "./v1/disputes.js";
import { eventsView } from "./v1/events.js";
import { profileView } from "./v1/profile.js";

/**
 * @typedef {object} Section
 * @property {string} label
 * @property {string} scope What its views need of a key.
 * @property {boolean} [underMem] Open mode reaches it, and a key that is bound to a peer does not.
 * @property {Record<string, {title: string, build: (id?: string) => HTMLElement}>} views
 */

/** @type {Section[]} */
const SECTIONS = [
  {
    label: "Agent memory",
    scope: "memory.read",
    underMem: true,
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
    scope: "memory.read",
    views: {
      claims: { title: "Claims", build: claimsView },
      ask: { title: "Ask", build: askView },
      profile: { title: "Profile", build: profileView },
      disputes: { title: "Disputes", build: disputesView },
      events: { title: "Events", build: eventsView },
    },
  },
  {
    label: "Documents",
    scope: "ingest",
    views: { sources: { title: "Sources", build: (id) => (id ? sourcePage(id) : sourcesView()) } },
  },
];

/**
 * A bound key's holder is an end user, who has no other key to turn to, and so is shown only what works.
 * @type {() => Section[]}
 */
export const offeredSections = () =>
  SECTIONS.filter(({ scope, underMem }) => !boundPeer() || (!underMem && can(scope)));

const home = () => Object.entries((offeredSections()[0] ?? SECTIONS[1]).views)[0];

function parse(hash) {
  const [, id, item] = (/^#?\/?$/.test(hash) ? `#/${home()[0]}` : hash).match(/^#\/(\w+)(?:\/([\w-]*))?$/) ?? [];
  return { id, item, section: SECTIONS.find(({ views }) => Object.hasOwn(views, id)) };
}

/**
 * Where a session starts. The address may be left from one whose key reached more.
 * @param {string} hash
 * @returns {string}
 */
export function openingAddress(hash) {
  const { section } = parse(hash);
  return section && !offeredSections().includes(section) ? `#/${home()[0]}` : hash;
}

function obstacle(section) {
  const { key, scopes } = session();
  const another = button("Use another key", () => signOut(), "primary");
  if (!section.underMem && !key) {
    return emptyState(
      "key",
      "This view needs a key",
      "Open mode covers notes, core memory and pools. Conversations and documents always take a key.",
      another,
    );
  }
  if (section.underMem && boundPeer()) {
    const text = "Notes, core memory and pools belong to agents, and take a key for the whole account.";
    return emptyState("key", "This key is bound to one peer", text, another);
  }
  if (can(section.scope)) return null;
  const text = `This view needs the scope ${section.scope}, and this key has only ${scopes.join(", ")}. Issue one that has it with POST /admin/keys.`;
  return emptyState("key", `This key cannot read ${section.scope === "ingest" ? "sources" : "memory"}`, text, another);
}

/**
 * @param {string} hash
 * @returns {{id: string, title: string, view: HTMLElement}}
 */
export function resolve(hash) {
  const { id, item, section } = parse(hash);
  if (!section) {
    const state = emptyState(
      "alert",
      "The console has no such page",
      "The address may be mistyped.",
      h("a.button", { href: "#/" }, `Go to ${home()[1].title}`),
    );
    return { id: "", title: "Not found", view: h("div.view", null, heading("Not found"), state) };
  }
  const { title, build } = section.views[id];
  const blocked = obstacle(section);
  return { id, title, view: blocked ? h("div.view", null, heading(title), blocked) : build(item) };
}
