// The dialogs that add, edit and delete a note. Each resolves to whether what is on screen is now out of date.

import { call, get, mem, orNull, post, randomKey } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { withLineEnds } from "../lib/line-ends.js";
import { comparison, dialog } from "../ui/dialog.js";
import { InputError } from "../ui/feedback.js";
import { field, input, select, textarea } from "../ui/forms.js";
import { metadataInput, parseMetadata } from "../ui/metadata.js";
import { facts } from "../ui/parts.js";
import { writeToPool } from "./pool-guard.js";

/** @type {string[]} */
export const TYPES = ["observation", "fact", "decision", "inference", "skill", "episode", "principle"];

function editor({ content = "", note_type = "observation", base_importance = 5, metadata = {} }) {
  const controls = {
    content: textarea(content, { required: true, rows: 5 }),
    type: select(TYPES, note_type),
    importance: input({ type: "number", min: 1, max: 10, step: "any", required: true, value: base_importance }),
    metadata: metadataInput(metadata),
  };
  const parsers = {
    content: (typed) => withLineEnds(content, typed),
    type: String,
    importance: Number,
    metadata: parseMetadata,
  };
  const initial = Object.fromEntries(Object.entries(controls).map(([key, control]) => [key, control.value]));
  const read = (keys) => Object.fromEntries(keys.map((key) => [key, parsers[key](controls[key].value)]));
  return {
    content: field("Content", controls.content),
    rest: [
      h("div.row", null, field("Type", controls.type), field("Importance (1 to 10)", controls.importance)),
      field("Metadata", controls.metadata, 'Optional JSON, such as {"tags": ["billing"]}.'),
    ],
    all: () => read(Object.keys(controls)),
    // What was not touched is not sent, so it cannot undo someone else's edit.
    touched: () => read(Object.keys(controls).filter((key) => controls[key].value !== initial[key])),
  };
}

function showNow(showStored, note) {
  const rest = facts(note.note_type, `Importance ${note.base_importance}`, JSON.stringify(note.metadata));
  showStored(`Stored now, version ${note.version}`, note.content, rest);
}

/** A pool keeps repeats, so every try at one note carries the same key. */
function poolWriter(pool) {
  let idempotencyKey = randomKey();
  return async (body) => {
    try {
      return await writeToPool(pool, "POST", mem`/pools/${pool.name}/notes`, { body, idempotencyKey });
    } catch (error) {
      if (error.status !== 409) throw error;
      idempotencyKey = randomKey();
      throw new InputError("Your earlier try was stored after all. Save again to add this as a second note.");
    }
  };
}

/**
 * @param {object} [pool] Without one, the note is the agent's own.
 * @returns {Promise<boolean>}
 */
export async function addNote(pool) {
  const fields = editor({});
  const send = pool ? poolWriter(pool) : (body) => post(mem`/notes`, body);
  // A try whose reply was lost may have been stored.
  let tried = false;
  await dialog({
    title: "Add a note",
    body: [fields.content, fields.rest],
    submit: "Save note",
    async action() {
      const body = fields.all();
      tried = true;
      const { id, duplicate } = await send(body);
      return duplicate ? `Note ${id} already says this, so nothing was added.` : `Note ${id} added.`;
    },
  });
  return tried;
}

/** After a 412, shows the note as it now stands and gives its version. Any other error is thrown again. */
async function newerVersion(error, path, showStored) {
  if (error.status !== 412) throw error;
  const { note } = await get(path);
  showNow(showStored, note);
  return note.version;
}

/**
 * @param {object} note
 * @returns {Promise<boolean>}
 */
export async function editNote(note) {
  const fields = editor(note);
  const { element, showStored } = comparison(fields.content);
  const path = mem`/notes/${note.id}`;
  let { version } = note;
  async function action() {
    const body = fields.touched();
    if (!Object.keys(body).length) return "Nothing was changed.";
    try {
      await call("PATCH", path, { body, ifMatch: version });
    } catch (error) {
      version = await newerVersion(error, path, showStored);
      throw new InputError(
        "This note changed while you were editing, so nothing was saved. Save again to apply your changes over it.",
      );
    }
    return `Note ${note.id} saved.`;
  }
  const saved = await dialog({
    title: `Edit note ${note.id}`,
    body: [element, fields.rest],
    submit: "Save note",
    action,
  });
  return saved || version !== note.version;
}

/**
 * @param {object} note
 * @returns {Promise<"deleted" | "changed" | false>}
 */
export async function deleteNote(note) {
  const { element, showStored } = comparison(null);
  const path = mem`/notes/${note.id}`;
  let { version } = note;
  showStored(`Version ${version}`, note.content);
  async function action() {
    try {
      const done = await orNull(call("DELETE", path, { ifMatch: version }));
      return done ? `Note ${note.id} deleted.` : `Note ${note.id} is already gone, or out of your reach.`;
    } catch (error) {
      version = await newerVersion(error, path, showStored);
      throw new InputError(
        "This note has changed since you read it, so nothing was done. Read it again, and delete it if you still mean to.",
      );
    }
  }
  const deleted = await dialog({
    title: `Delete note ${note.id}?`,
    body: [element, h("p", null, "Its links go with it. This cannot be undone.")],
    submit: "Delete note",
    danger: true,
    action,
  });
  return deleted ? "deleted" : version !== note.version && "changed";
}
