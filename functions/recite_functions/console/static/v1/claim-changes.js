// The dialogs that correct, withdraw and approve a claim. Each resolves to whether what is on screen is now out of date.

import { call, get, workspace } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment, zone } from "../lib/format.js";
import { withLineEnds } from "../lib/line-ends.js";
import { comparison, dialog } from "../ui/dialog.js";
import { InputError } from "../ui/feedback.js";
import { field, input, textarea } from "../ui/forms.js";
import { facts } from "../ui/parts.js";
import { stateBadges } from "./labels.js";

/** Sends a change under the revision that is on show. If that is stale, it shows the latest, for the user to judge. */
async function changeClaim(claim, { editor, rest, method, suffix = "", fields, done, again, ...options }) {
  const path = workspace`/claims/${claim.id}`;
  const { element, showStored } = comparison(editor);
  const show = (label) =>
    showStored(
      label,
      shown.content,
      h("div.badges", null, stateBadges(shown)),
      facts(`Changed ${moment(shown.updated_at)}`),
    );
  let shown = claim;
  show("The claim");
  async function action() {
    try {
      const body = { ...fields?.(shown), head_revision: shown.head_revision };
      return done(await call(method, path + suffix, { body }));
    } catch (error) {
      if (error.status !== 409) throw error;
      const latest = await get(path);
      if (latest.head_revision === shown.head_revision) throw error;
      shown = latest;
      show("The claim as it is now");
      const next = latest.state === "withdrawn" ? "It was withdrawn, and can no longer be changed." : again;
      throw new InputError(`This claim has changed since you read it, so nothing was saved. ${next}`);
    }
  }
  return (await dialog({ ...options, body: [element, rest], action })) || shown !== claim;
}

function reasonField() {
  const control = input({ maxlength: 2000 });
  return {
    element: field("Reason", control, "Optional. It is kept in the claim's history."),
    read: () => control.value.trim() || undefined,
  };
}

/** @type {(claim: object) => Promise<boolean>} */
export function correctClaim(claim) {
  const [content, reason] = [textarea(claim.content, { required: true, rows: 5 }), reasonField()];
  const changedOn = input({ type: "date", min: "1800-01-02", max: "8999-12-31" });
  const hint =
    "Optional. Leave it empty if these words were true all along: the claim then keeps its date, and stays superseded or disputed if it is.";
  function fields(shown) {
    const words = withLineEnds(claim.content, content.value);
    if (words === shown.content && !changedOn.value) {
      throw new InputError("The claim already says this. Change its words, or give the day on which it changed.");
    }
    const valid_at = changedOn.value ? `${changedOn.value}T00:00:00${zone(shown.utc_offset ?? 0)}` : undefined;
    return { content: words, valid_at, reason: reason.read() };
  }
  return changeClaim(claim, {
    title: "Correct this claim",
    editor: field("Your correction", content),
    rest: [field("Changed on", changedOn, hint), reason.element],
    submit: "Save correction",
    method: "PUT",
    fields,
    again: "Your words are kept: compare them with the claim, and save again to replace it.",
    // Only the server knows what state the claim is left in, and whether anything was masked.
    done: ({ message }) => message.replaceAll("valid_at", "“Changed on”"),
  });
}

/** @type {(claim: object) => Promise<boolean>} */
export function withdrawClaim(claim) {
  const reason = reasonField();
  return changeClaim(claim, {
    title: "Withdraw this claim?",
    rest: [
      h(
        "p",
        null,
        "It will never be served again, and this cannot be undone. Its words stay in its history and its message.",
      ),
      reason.element,
    ],
    submit: "Withdraw claim",
    danger: true,
    method: "DELETE",
    fields: () => ({ reason: reason.read() }),
    again: "Read it again, and withdraw it if you still mean to.",
    done: () => "Claim withdrawn.",
  });
}

/** @type {(claim: object) => Promise<boolean>} */
export function approveClaim(claim) {
  const disputed = claim.state === "disputed";
  return changeClaim(claim, {
    title: disputed ? "Keep this side?" : "Approve this claim?",
    rest: h(
      "p",
      null,
      disputed
        ? "It becomes current, and every claim that contradicts it is superseded."
        : "It will be served without a warning.",
    ),
    submit: "Approve claim",
    method: "POST",
    suffix: "/approve",
    again: "Read it again, and approve it if it is still right.",
    done: () => (disputed ? "Dispute settled." : "Claim approved."),
  });
}
