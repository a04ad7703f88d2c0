// One claim: its words, its evidence, what can be done to it, and its history.

import { get, workspace } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { day, moment } from "../lib/format.js";
import { canWrite } from "../lib/session.js";
import { button } from "../ui/forms.js";
import { region } from "../ui/loading.js";
import { change, disclosure, facts, madeBy, prose } from "../ui/parts.js";
import { approveClaim, correctClaim, withdrawClaim } from "./claim-changes.js";
import { authority, stateBadges } from "./labels.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const EVENTS = { ADD: "Added", UPDATE: "Changed", DELETE: "Withdrawn" };

function entry({ event, prior_claim: before, successor_claim: after, created_at, actor, reason }) {
  return h(
    "li",
    null,
    facts(h("strong", null, EVENTS[event]), moment(created_at), madeBy(actor), reason && name(reason)),
    before === after || event === "ADD" ? prose(after ?? before ?? "") : change(before, after),
  );
}

function history(claim) {
  return region(async () =>
    h("ol.history", null, (await get(workspace`/claims/${claim.id}/history`)).toReversed().map(entry)),
  );
}

function actions(claim, changed) {
  if (!canWrite() || claim.state === "withdrawn") return null;
  const act = (label, open, style = "quiet") => button(label, async () => (await open(claim)) && changed(), style);
  return h(
    "div.actions",
    null,
    claim.eligibility === "pending_review" &&
      act(claim.state === "disputed" ? "Keep this side" : "Approve", approveClaim, "accent"),
    act("Correct", correctClaim),
    act("Withdraw", withdrawClaim, "quiet.danger"),
  );
}

/**
 * @param {object} claim
 * @param {(claim: object) => Child} cite
 * @param {() => unknown} changed
 * @returns {HTMLElement}
 */
export function claimCard(claim, cite, changed) {
  return h(
    `article.card.claim.${claim.state}`,
    null,
    h("div.spread", null, prose(claim.content), h("div.badges", null, stateBadges(claim))),
    cite(claim),
    h(
      "div.claim-foot",
      null,
      disclosure("History", () => history(claim)),
      facts(
        authority(claim),
        claim.speaker && ["Said by ", name(claim.speaker)],
        claim.invalid_at && `Held until ${day(claim.invalid_at, claim.utc_offset)}`,
      ),
      actions(claim, changed),
    ),
  );
}
