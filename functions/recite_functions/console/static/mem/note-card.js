// How a note looks in a list, and the list itself.

import { get } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { count, day, title } from "../lib/format.js";
import { keepValues, kept } from "../lib/kept.js";
import { canWrite, session } from "../lib/session.js";
import { InputError } from "../ui/feedback.js";
import { button, field, input, searchForm, select } from "../ui/forms.js";
import { pagedList } from "../ui/loading.js";
import { metadataChips } from "../ui/metadata.js";
import { badge, card, emptyState, facts, prose } from "../ui/parts.js";
import { deleteNote, editNote, TYPES } from "./note-edit.js";
import { poolGone } from "./pool-guard.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const PAGE_SIZE = 25;
const DAY_MS = 86_400_000;

/** @type {(type: string) => HTMLElement} */
export const typeBadge = (type) => h(`span.badge.type.type-${type}`, null, title(type));

/**
 * @param {object} note
 * @returns {Child}
 */
export function noteBody(note) {
  return [
    h(
      "div.badges",
      null,
      typeBadge(note.note_type),
      note.pool_id && badge("In a pool", "info"),
      note.verification_status === "superseded" && badge("Superseded", "warn"),
      h("a.number", { href: `#/notes/${note.id}` }, `Note ${note.id}`),
    ),
    prose(note.content),
    metadataChips(note.metadata),
  ];
}

/** @type {(note: object) => HTMLElement} */
export const noteFacts = (note) =>
  facts(
    day(note.created_at),
    `Importance ${Number(note.importance.toFixed(1))}`,
    note.recall_count > 0 && `Recalled ${count(note.recall_count, "time")}`,
    note.pool_id && ["By ", name(note.entity_name)],
  );

/**
 * @param {object} note
 * @param {object | undefined} pool The one that it is in.
 * @param {() => unknown} changed
 * @param {() => unknown} [deleted]
 * @returns {HTMLElement}
 */
export function noteFoot(note, pool, changed, deleted = changed) {
  const mayChange = canWrite() && (!note.pool_id || [note.entity_name, pool?.created_by].includes(session().agent));
  async function remove() {
    const outcome = await deleteNote(note);
    if (outcome) await (outcome === "deleted" ? deleted() : changed());
  }
  return h(
    "div.card-foot",
    null,
    noteFacts(note),
    h(
      "div.actions",
      null,
      h("a.button.quiet", { href: `#/graph/${note.id}` }, "Graph"),
      mayChange && [
        button("Edit", async () => (await editNote(note)) && changed(), "quiet"),
        button("Delete", remove, "quiet.danger"),
      ],
    ),
  );
}

function metadataFilter(typed) {
  if (!typed.trim()) return {};
  const [, key, value] = typed.match(/^\s*([^=]+?)\s*=\s*(.+?)\s*$/) ?? [];
  if (!key) throw new InputError("Write the metadata filter as key=value, such as tags=billing.");
  return { [`meta.${key.replace(/^meta\./, "")}`]: value };
}

/**
 * The notes at a path, with filters and paging.
 * @param {string} path
 * @param {object} options
 * @param {() => Child} options.empty For when there are none at all.
 * @param {object} [options.pool] The pool that the path leads to.
 * @returns {{element: Child, refresh: () => Promise<unknown>}}
 */
export function noteBrowser(path, { empty, pool }) {
  const dates = { type: "date", min: "1970-01-01", max: "9999-12-31" };
  const [type, since, until] = [select([["", "Any type"], ...TYPES]), input(dates), input(dates)];
  const [meta, author] = [input({ placeholder: "key=value" }), input()];
  const shelf = pool?.id ?? "notes";
  keepValues(shelf, [type, since, until, meta, author]);
  // Typing alone must not change what a later page is a page of.
  const applied = kept(`${shelf} filters`);
  function apply() {
    const times = { since: since.value && since.valueAsNumber, until: until.value && until.valueAsNumber + DAY_MS - 1 };
    Object.assign(applied, { type: type.value, author: author.value.trim(), meta: meta.value, ...times });
    list.load();
  }
  const clear = () => (filters.reset(), apply());
  const refresh = () => list.refresh();
  const list = pagedList({
    async page(cursor) {
      const { meta: typed = "", ...plain } = applied;
      const reply = await get(path, { ...plain, ...metadataFilter(typed), limit: PAGE_SIZE, cursor });
      if (pool && reply.notes.some((note) => note.pool_id !== pool.id)) throw poolGone();
      return { items: reply.notes, next: reply.next_cursor };
    },
    item: (note) => card(note.id, noteBody(note), noteFoot(note, pool, refresh)),
    empty: () =>
      Object.values(applied).some((value) => value !== "")
        ? emptyState("recall", "No notes match", "No note passes all of these filters.", button("Clear filters", clear))
        : empty(),
  });
  const fields = [field("Type", type), field("From", since), field("To", until), field("Metadata", meta)];
  const filters = searchForm(
    apply,
    h("div.row", null, fields, pool && field("Author", author), h("button", { type: "submit" }, "Filter")),
  );
  return { element: [filters, list], refresh };
}
