// What became of the events that were retried, released or discarded here.
// One that succeeds leaves every list of the API.

import { get, orNull, workspace } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { count, title } from "../lib/format.js";
import { kept } from "../lib/kept.js";
import { facts, notice } from "../ui/parts.js";

const MOST = 10;
const TONES = { succeeded: "good", failed: "warn", quarantined: "warn" };

/** @type {(event: object) => import("../lib/dom.js").Child} */
export const subject = (event) => [title(event.kind), event.peer_id && [" of ", name(event.peer_id)]];

/**
 * @param {object} event As it was listed.
 * @param {string} verb What was done to it.
 * @param {string} [erasure] The event that erases it, which is then the one to read.
 */
export function follow(event, verb, erasure) {
  const state = kept("events");
  const others = (state.followed ?? []).filter((each) => each.event.event_id !== event.event_id);
  state.followed = [{ event, verb, erasure }, ...others].slice(0, MOST);
}

function result(now) {
  if (!now) return "It has since been discarded or erased.";
  if (now.status === "failed") return `It failed again. ${now.error.message}`;
  if (now.status === "quarantined") return `It is in quarantine. ${now.error.message}`;
  if (now.status !== "succeeded") return `It is ${now.status}.`;
  return now.kind === "messages" ? `It succeeded, and gave ${count(now.claim_ids.length, "claim")}.` : "It succeeded.";
}

function erasureResult(now) {
  if (now?.status === "failed") return `Its text is not erased yet. ${now.error.message}`;
  return now && now.status !== "succeeded" ? "Its text is being erased." : "Its text has been erased.";
}

async function outcome({ event, verb, erasure }) {
  const now = await orNull(get(workspace`/events/${erasure ?? event.event_id}`));
  return h(
    "li",
    null,
    notice(
      TONES[now?.status] ?? "info",
      facts(h("strong", null, verb), subject(event), h("code", null, event.event_id)),
      h("p", null, erasure ? erasureResult(now) : result(now)),
      now?.warnings.map((text) => h("p", null, text)),
    ),
  );
}

/** @returns {Promise<import("../lib/dom.js").Child>} */
export async function outcomes() {
  const items = await Promise.all((kept("events").followed ?? []).map(outcome));
  return items.length > 0 && h("ol.stack", { "aria-label": "Outcomes" }, items);
}
