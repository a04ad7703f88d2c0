// Pools: the list, and one pool with its members and notes.

import { get, mem, post } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { count, day } from "../lib/format.js";
import { canWrite, session } from "../lib/session.js";
import { dialog } from "../ui/dialog.js";
import { InputError } from "../ui/feedback.js";
import { button, checkbox, field, input, textarea } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { pagedList, region } from "../ui/loading.js";
import { badge, card, emptyState, facts, heading } from "../ui/parts.js";
import { noteBrowser } from "./note-card.js";
import { addNote } from "./note-edit.js";
import { findPool, poolGone, readPool, writeToPool } from "./pool-guard.js";

const reach = (pool) =>
  pool.members ? badge(count(pool.members.length, "member"), "info") : badge("Open to the account");
const origin = (pool) => facts(["Created by ", name(pool.created_by)], day(pool.created_at));
const isMine = (pool) => canWrite() && pool.created_by === session().agent;

function createPool() {
  const label = input({ required: true });
  const members = textarea("", { rows: 3 });
  const open = h("input", { type: "checkbox", onchange: () => (members.disabled = open.checked) });
  return dialog({
    title: "Create a pool",
    body: [
      field("Name", label),
      field("Members", members, "Other agents' names, one a line or with commas between them."),
      checkbox("Open it to every agent of the account. This cannot be changed later.", open),
    ],
    submit: "Save pool",
    async action() {
      const listed = members.value
        .split(/[\n,]/)
        .map((each) => each.trim())
        .filter(Boolean);
      await post(mem`/pools`, { name: label.value.trim(), members: open.checked ? undefined : listed });
      return "Pool created.";
    },
  });
}

function deletePool(pool, notes) {
  return dialog({
    title: "Delete this pool?",
    body: h(
      "p",
      null,
      h("strong", null, name(pool.name)),
      ` and its ${count(notes, "note")} will be gone for every member. This cannot be undone.`,
    ),
    submit: "Delete pool",
    danger: true,
    action: () => writeToPool(pool, "DELETE", mem`/pools/${pool.name}`).then(() => "Pool deleted."),
  });
}

async function changeMember(pool, method, agent) {
  if (!agent) throw new InputError("A name cannot be blank.");
  await writeToPool(pool, method, mem`/pools/${pool.name}/members`, { query: { agent } });
}

function addMember(pool) {
  const agent = input({ required: true });
  return dialog({
    title: "Add a member",
    body: field("Agent name", agent, "It will be able to read every note in this pool, and add its own."),
    submit: "Save member",
    action: () => changeMember(pool, "PUT", agent.value.trim()).then(() => "Member added."),
  });
}

function removeMember(pool, agent) {
  return dialog({
    title: "Remove this member?",
    body: h("p", null, h("strong", null, name(agent)), " will no longer see this pool. The notes that it wrote stay."),
    submit: "Remove member",
    danger: true,
    action: () => changeMember(pool, "DELETE", agent).then(() => "Member removed."),
  });
}

function about(listed) {
  const then = (action) => async () => (await action()) && panel.refresh();
  const panel = region(async () => {
    const pool = await readPool(listed);
    const members = pool.members?.map((agent) => {
      const remove =
        isMine(pool) &&
        agent !== pool.created_by &&
        button(
          "×",
          then(() => removeMember(pool, agent)),
          "link",
        );
      if (remove) remove.ariaLabel = `Remove ${agent}`;
      return h("li", null, name(agent), remove);
    });
    const destroy = async () =>
      (await deletePool(pool, (await readPool(pool)).note_count)) && location.replace("#/pools");
    const actions = [
      members &&
        button(
          "Add member",
          then(() => addMember(pool)),
          "quiet",
        ),
      button("Delete pool", destroy, "quiet.danger"),
    ];
    return h(
      "section.card",
      null,
      h("div.spread", null, h("h2.name", null, name(pool.name)), reach(pool)),
      members && h("ul.chips", { "aria-label": "Members" }, members),
      h("div.card-foot", null, origin(pool), isMine(pool) && h("div.actions", null, actions)),
    );
  });
  return panel;
}

/**
 * @param {string} id A pool's id, because its name stays out of the address.
 * @returns {HTMLElement}
 */
export function poolPage(id) {
  const page = region(async () => {
    const pool = await findPool(id);
    if (!pool) throw poolGone();
    const notes = noteBrowser(mem`/pools/${pool.name}/notes`, {
      pool,
      empty: () => emptyState("notes", "No notes in this pool", "A note added here can be recalled by every member."),
    });
    const add = async () => (await addNote(pool)) && notes.refresh();
    return [
      about(pool),
      h("div.spread", null, h("h2", null, "Notes"), canWrite() && button([icon("plus"), "Add note"], add)),
      notes.element,
    ];
  });
  return h("div.view", null, heading("Pool", h("a", { href: "#/pools" }, "All pools")), page);
}

/** @returns {HTMLElement} */
export function poolsView() {
  const list = pagedList({
    async page(cursor) {
      const reply = await get(mem`/pools`, { limit: 50, cursor });
      return { items: reply.pools, next: reply.next_cursor };
    },
    item: (pool) =>
      card(
        pool.id,
        h("div.spread", null, h("h2.name", null, h("a", { href: `#/pools/${pool.id}` }, name(pool.name))), reach(pool)),
        origin(pool),
      ),
    empty: () => emptyState("pools", "No pools yet", "Create one to let several agents read and write the same notes."),
  });
  const create =
    canWrite() && button([icon("plus"), "Create pool"], async () => (await createPool()) && list.refresh(), "primary");
  return h("div.view", null, heading("Pools", "Notes that this agent shares with others.", create), list);
}
