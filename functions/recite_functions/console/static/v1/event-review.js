// An event's text, and the dialogs that release it from quarantine and discard it.

import { call, get, orNull, post, workspace } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { can } from "../lib/session.js";
import { dialog } from "../ui/dialog.js";
import { checkbox } from "../ui/forms.js";
import { numbered } from "../ui/loading.js";
import { facts, notice } from "../ui/parts.js";
import { follow } from "./event-outcomes.js";

// Messages can be 100 KB each, and a reply is limited.
const PAGE_SIZE = 20;
// What a model reads and a screen does not show. The two joiners are part of ordinary writing and of emoji.
const INVISIBLE = /((?![\u200c\u200d\t\n\r])[\p{Cf}\p{Cc}])/u;

function revealed(text) {
  const code = (character) =>
    h("code.invisible", null, `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`);
  return text.split(INVISIBLE).map((piece, place) => (place % 2 ? code(piece) : piece));
}

/**
 * Every message of an event, unfolded: an attack may be in the last line of the last one.
 * @param {object} event
 * @returns {Promise<HTMLElement>}
 */
export async function eventText(event) {
  const messages = [];
  for (let page = 1; page;) {
    const reply = await post(workspace`/events/${event.event_id}/messages/list`, { page, page_size: PAGE_SIZE });
    messages.push(...reply.items);
    page = numbered(reply, PAGE_SIZE).next;
  }
  if (!messages.length) return h("p.muted", null, "This event's messages have been erased.");
  const items = messages.map((message) =>
    h(
      "li.stored",
      null,
      facts(h("strong", null, message.role), message.name && name(message.name), moment(message.created_at)),
      h("p.prose", { dir: "auto" }, revealed(message.content)),
    ),
  );
  return h("ol.stack", { "aria-label": "Messages" }, items);
}

async function documentName(event) {
  const job = event.kind === "ingest" && can("ingest") ? (await get(`v1/ingest/jobs/${event.event_id}`)).job : null;
  const source = job?.request?.source;
  return source && h("p.stored", null, name(source.url ?? source.title));
}

/** The API serves no text of a document in quarantine, so the user has to vouch for the original. */
async function documentWarning(event) {
  return [
    await documentName(event),
    notice("warn", "A document's text cannot be shown while it is in quarantine. Read the original first."),
    checkbox("I have read the original document", h("input", { type: "checkbox", required: true })),
  ];
}

async function dialogOnceRead(reading, { lead, ...options }) {
  const view = document.querySelector(".view");
  const text = await reading;
  // The user may have moved on, or signed out, while the text was on its way.
  return view.isConnected && dialog({ ...options, body: [h("p", null, lead), text], danger: true });
}

/**
 * @param {object} event
 * @returns {Promise<boolean>} Whether it was released.
 */
export function reviewEvent(event) {
  return dialogOnceRead(event.kind === "messages" ? eventText(event) : documentWarning(event), {
    title: "Release this text?",
    lead: "It was held because it reads like an attempt to instruct a model. Once released, it can be put in an agent's prompt.",
    submit: "Release",
    action: () => post(workspace`/events/${event.event_id}/release`).then(() => "Event released."),
  });
}

/**
 * @param {object} event One that has failed or is in quarantine.
 * @returns {Promise<boolean>} Whether it was discarded.
 */
export function discardEvent(event) {
  return dialogOnceRead(event.kind === "messages" ? eventText(event) : documentName(event), {
    title: "Discard this event?",
    lead: "Any text that it holds is erased, and never becomes memory. This cannot be undone.",
    submit: "Discard event",
    async action() {
      const erasure = await orNull(call("DELETE", workspace`/events/${event.event_id}`));
      if (!erasure) return "This event is already gone.";
      follow(event, "Discarded", erasure.event_id);
      return "Event discarded.";
    },
  });
}
