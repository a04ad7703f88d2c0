// The account's events that have not succeeded: retry the failed, review the quarantined, or discard either.

import { get, post, workspace } from "../lib/api.js";
import { fill, h, name } from "../lib/dom.js";
import { moment, title } from "../lib/format.js";
import { keepValues } from "../lib/kept.js";
import { boundPeer, can, canWrite } from "../lib/session.js";
import { toast } from "../ui/feedback.js";
import { button, field, select } from "../ui/forms.js";
import { numbered, pagedList, region } from "../ui/loading.js";
import { badge, card, disclosure, emptyState, facts, heading } from "../ui/parts.js";
import { watcher } from "../ui/watcher.js";
import { follow, outcomes, subject } from "./event-outcomes.js";
import { discardEvent, eventText, reviewEvent } from "./event-review.js";
import { isUnderWay, STATUS_TONES } from "./labels.js";

const PAGE_SIZE = 25;
const UNFINISHED = Object.keys(STATUS_TONES).filter((status) => status !== "succeeded");

function tally(counts) {
  const tiles = Object.keys(STATUS_TONES).map((status) =>
    h(
      `div.card.${counts[status] ? STATUS_TONES[status] : "plain"}`,
      null,
      h("dt", null, title(status)),
      h("dd", null, counts[status].toLocaleString("en")),
    ),
  );
  return h("dl.tally", null, tiles);
}

// An erasure that has failed must be finished, not forgotten.
const mayDiscard = ({ kind }) => (kind === "ingest" ? can("ingest") : ["messages", "reindex"].includes(kind));

function eventCard(event, changed) {
  async function retry() {
    // A refusal means that someone else got there first, so the list is out of date either way.
    await post(workspace`/events/${event.event_id}/retry`)
      .then(() => follow(event, "Retried"))
      .finally(changed);
    toast("Event queued again.");
  }
  async function release() {
    if (!(await reviewEvent(event))) return;
    follow(event, "Released");
    await changed();
  }
  async function discard() {
    if (await discardEvent(event)) await changed();
  }
  const action = {
    failed: button("Retry", retry, "accent"),
    quarantined: button("Review and release", release, "accent"),
  }[event.status];
  return card(
    event.event_id,
    h("div.spread", null, h("h2.name", null, subject(event)), badge(title(event.status), STATUS_TONES[event.status])),
    event.error && h("p", null, event.error.message),
    event.warnings.map((text) => h("p", null, text)),
    h(
      "div.card-foot",
      null,
      facts(
        moment(event.created_at),
        event.session_id && ["Session ", name(event.session_id)],
        event.status === "failed" && event.error && h("code", null, event.error.code),
        h("code", null, event.event_id),
      ),
      canWrite() &&
        !isUnderWay(event) &&
        h("div.actions", null, action, mayDiscard(event) && button("Discard", discard, "quiet.danger")),
    ),
    canWrite() && event.kind === "messages" && disclosure("Messages", () => region(() => eventText(event))),
  );
}

/** @returns {HTMLElement} */
export function eventsView() {
  const status = select([["", "All unfinished"], ...UNFINISHED]);
  keepValues("events", [status]);
  const readCounts = () => get(workspace`/queue/status`);
  const counts = h("div.stack");
  const refresh = () => list.refresh();
  const list = pagedList({
    async page(page = 1) {
      // Counts come first: were the list the older of the two, an event could stay "queued" in it unwatched.
      if (page === 1) {
        const seen = await readCounts();
        fill(counts, tally(seen), await outcomes());
        const hasMoved = async () => JSON.stringify(await readCounts()) !== JSON.stringify(seen);
        watch(seen.queued || seen.running ? hasMoved : null);
      }
      return numbered(
        await post(workspace`/events/list`, { status: status.value || undefined, page, page_size: PAGE_SIZE }),
        PAGE_SIZE,
      );
    },
    item: (event) => eventCard(event, refresh),
    empty: () =>
      status.value
        ? emptyState("check", `No ${status.value} events`, "Choose another status to see the rest.")
        : emptyState(
            "check",
            "Nothing needs attention",
            "A write that is waiting, has failed or is in quarantine will be listed here.",
          ),
  });
  const watch = watcher(list);
  status.addEventListener("change", () => list.load());
  const lead = `Writes that have not become memory yet, for ${boundPeer() ? "this peer" : "every peer of the account"}.`;
  return h(
    "div.view",
    null,
    heading("Events", lead, h("div.picker", null, field("Status", status), button("Refresh", refresh))),
    counts,
    list,
  );
}
