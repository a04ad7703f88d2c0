// The agent's notes, latest first.

import { mem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { canWrite } from "../lib/session.js";
import { button } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { emptyState, heading } from "../ui/parts.js";
import { noteBrowser } from "./note-card.js";
import { addNote } from "./note-edit.js";

/** @returns {HTMLElement} */
export function notesView() {
  const add = async () => (await addNote()) && notes.refresh();
  const notes = noteBrowser(mem`/notes`, {
    empty: () =>
      emptyState("notes", "No notes yet", "Notes that this agent saves, and any that you add, will be listed here."),
  });
  const lead = "Everything this agent has written down, latest first.";
  return h(
    "div.view",
    null,
    heading("Notes", lead, canWrite() && button([icon("plus"), "Add note"], add, "primary")),
    notes.element,
  );
}
