// What became of the ingests and erasures started here. In the list, they may be on any page or none.

import { get, orNull } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { title } from "../lib/format.js";
import { kept } from "../lib/kept.js";
import { button } from "../ui/forms.js";
import { badge } from "../ui/parts.js";
import { isUnderWay, STATUS_TONES } from "../v1/labels.js";

const state = () => kept("sources");
const followed = () => state().followed ?? [];
const isErasure = (job) => job.kind === "erase_source";

/**
 * @param {string} label
 * @param {object} job
 */
export function follow(label, job) {
  // What was said of a source before no longer holds once it is being erased.
  state().followed = [...followed().filter((each) => each.job.sourceId !== job.sourceId), { label, job }];
}

/** @param {object[]} sources A failed or quarantined one may since have been run again, here or elsewhere. */
export function noteListed(sources) {
  for (const { job } of followed().filter(({ job }) => job.failure && !isUnderWay(job))) {
    const listed = sources.find(({ id }) => id === job.id);
    if (listed) Object.assign(job, { status: listed.status, failure: listed.failure });
  }
}

/** @type {() => boolean} */
export const anyUnderWay = () => followed().some(({ job }) => isUnderWay(job));

/**
 * An account's jobs take turns, so none is read past the first that is still under way.
 * @returns {Promise<boolean>} Whether any has moved.
 */
export async function readProgress() {
  let moved = false;
  for (const entry of followed().filter(({ job }) => isUnderWay(job))) {
    const job = (await orNull(get(`v1/ingest/jobs/${entry.job.id}`)))?.job;
    moved ||= job?.status !== entry.job.status;
    if (!job) state().followed = followed().filter((each) => each !== entry);
    else if (isUnderWay((entry.job = job))) break;
  }
  return moved;
}

function outcome(job) {
  if (isUnderWay(job)) return isErasure(job) ? "Erasing" : title(job.status);
  if (job.status !== "succeeded") return isErasure(job) ? "Not erased" : title(job.status);
  return isErasure(job) ? "Erased" : job.sourceId === job.id ? "Added" : "Already stored";
}

function line({ label, job }) {
  const isReadable = job.status === "succeeded" && !isErasure(job);
  return h(
    "li",
    null,
    isReadable ? h("a", { href: `#/sources/${job.sourceId}` }, name(label)) : name(label),
    " ",
    badge(outcome(job), STATUS_TONES[job.status]),
    [job.failure?.message, ...(job.result?.warnings ?? [])].map((text) => text && h("p.hint", null, text)),
  );
}

/**
 * @param {() => unknown} cleared
 * @returns {import("../lib/dom.js").Child}
 */
export function progress(cleared) {
  function clear() {
    state().followed = followed().filter(({ job }) => isUnderWay(job));
    return cleared();
  }
  return (
    followed().length > 0 &&
    h(
      "section.card",
      { "aria-label": "Your changes" },
      h("div.spread", null, h("h2.eyebrow", null, "Your changes"), button("Clear finished", clear, "quiet")),
      h("ol.report", null, followed().toReversed().map(line)),
    )
  );
}
