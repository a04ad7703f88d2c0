// Core memory: values by key, and how each has changed.

import { call, get, mem, orNull } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { withLineEnds } from "../lib/line-ends.js";
import { canWrite } from "../lib/session.js";
import { comparison, dialog } from "../ui/dialog.js";
import { InputError } from "../ui/feedback.js";
import { button, checkbox, field, input, textarea } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { pagedList } from "../ui/loading.js";
import { badge, card, change, disclosure, emptyState, facts, heading, madeBy, prose } from "../ui/parts.js";

/** Sends a write that holds only for the value last seen. If that is stale, it shows the present one. */
function guardedWriter(entry, showStored) {
  // Etags by key, since versions restart after a deletion. 0 means that the key is absent.
  const seen = new Map(entry && [[entry.key, entry.etag]]);
  const writer = { metConflict: false };
  writer.send = async (method, key, { body, purge }) => {
    if (!key) throw new InputError("A key cannot be blank.");
    const path = mem`/core-entry`;
    try {
      await call(method, path, { query: { key, purge }, body, ifMatch: seen.get(key) ?? 0 });
    } catch (error) {
      if (error.status !== 412) throw error;
      const now = await orNull(get(path, { key }));
      seen.set(key, now?.etag ?? 0);
      writer.metConflict = true;
      showStored(
        now ? `Stored now, version ${now.version}` : "Stored now",
        now?.value ?? "Nothing: the key was deleted.",
      );
      const cause = entry ? "This key has changed since you read it" : "This key already has a value";
      throw new InputError(`${cause}, so nothing was done. Check what is stored now, and send again to go ahead.`);
    }
  };
  return writer;
}

async function write(entry) {
  const key = input({ required: true, value: entry?.key });
  const value = textarea(entry?.value ?? "", { rows: 6 });
  const { element, showStored } = comparison(field("Value", value));
  const writer = guardedWriter(entry, showStored);
  const saved = await dialog({
    title: entry ? "Edit a core value" : "Add a core value",
    body: [entry ? h("p.key", null, name(entry.key)) : field("Key", key), element],
    submit: "Save value",
    async action() {
      const body = { value: withLineEnds(entry?.value ?? "", value.value) };
      if (body.value === entry?.value && !writer.metConflict) return "Nothing was changed.";
      await writer.send("PUT", entry?.key ?? key.value.trim(), { body });
      return "Value saved.";
    },
  });
  return saved || writer.metConflict;
}

async function remove(entry) {
  const purge = h("input", { type: "checkbox" });
  const { element, showStored } = comparison(null);
  showStored(`Version ${entry.version}`, entry.value);
  const writer = guardedWriter(entry, showStored);
  const deleted = await dialog({
    title: "Delete this key?",
    body: [h("p.key", null, name(entry.key)), element, checkbox("Erase its history too", purge)],
    submit: "Delete key",
    danger: true,
    action: () => writer.send("DELETE", entry.key, { purge: purge.checked }).then(() => "Key deleted."),
  });
  return deleted || writer.metConflict;
}

function history(key) {
  return pagedList({
    style: "history",
    async page(cursor) {
      const reply = await get(mem`/core-entry/history`, { key, cursor });
      return { items: reply.history, next: reply.next_cursor };
    },
    item: (entry) =>
      h(
        "li",
        { "data-key": entry.id, tabindex: -1 },
        facts(
          h("strong", null, entry.deleted ? "Deleted" : `Version ${entry.version}`),
          moment(entry.changed_at),
          madeBy(entry.actor),
        ),
        change(entry.old_value, entry.deleted ? null : entry.new_value),
      ),
    empty: () => h("p.muted", null, "This value has never been overwritten."),
  });
}

/** @returns {HTMLElement} */
export function coreView() {
  const then = (action) => async () => (await action()) && list.refresh();
  const list = pagedList({
    async page(cursor) {
      const reply = await get(mem`/core`, { limit: 50, cursor });
      return { items: reply.entries, next: reply.next_cursor };
    },
    item: (entry) =>
      card(
        entry.key,
        h("div.spread", null, h("h2.key", null, name(entry.key)), badge(`Version ${entry.version}`)),
        entry.value ? prose(entry.value) : h("p.muted", null, "The value is empty."),
        h(
          "div.card-foot",
          null,
          facts(`Updated ${moment(entry.updated_at)}`),
          canWrite() &&
            h(
              "div.actions",
              null,
              button(
                "Edit",
                then(() => write(entry)),
                "quiet",
              ),
              button(
                "Delete",
                then(() => remove(entry)),
                "quiet.danger",
              ),
            ),
        ),
        disclosure("History", () => history(entry.key)),
      ),
    empty: () =>
      emptyState(
        "core",
        "No core memory yet",
        "Keep here what the agent must always have at hand, such as its goal or its persona.",
      ),
  });
  const add = canWrite() && button([icon("plus"), "Add value"], then(write), "primary");
  return h(
    "div.view",
    null,
    heading("Core memory", "Values that the agent reads by key. Each overwrite is kept in the key's history.", add),
    list,
  );
}
