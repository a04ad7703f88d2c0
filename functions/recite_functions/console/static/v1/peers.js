// The frame of a view that is about one peer, with the means to choose which.

import { get, post, workspace } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { choosePeer, session } from "../lib/session.js";
import { dialog } from "../ui/dialog.js";
import { InputError } from "../ui/feedback.js";
import { button, field, input, select } from "../ui/forms.js";
import { region } from "../ui/loading.js";
import { emptyState, heading } from "../ui/parts.js";

const LISTED = 200;

function findPeer() {
  const label = input({ required: true });
  return dialog({
    title: "Find a peer",
    body: field("Label", label, "The whole label, as it was sent in peer_id."),
    submit: "Show peer",
    async action() {
      // The gateway would read these as part of the route, even when escaped.
      if (/[/?#%]/.test(label.value)) throw new InputError("No peer has this label: a label cannot hold / ? # or %.");
      choosePeer((await get(workspace`/peers/${label.value.trim()}`)).id);
    },
  });
}

/**
 * @param {string} title
 * @param {string} lead
 * @param {(peer: string) => import("../lib/dom.js").Child} build
 * @returns {HTMLElement}
 */
export function peerView(title, lead, build) {
  const picker = h("div.picker");
  const page = region(async () => {
    const { items, total } = await post(workspace`/peers/list`, { page_size: LISTED });
    if (!items.length) {
      const text = [
        "A peer is someone whose words you record. Send messages to the API, or run ",
        h("code", null, "recite demo"),
        " for an example.",
      ];
      return emptyState("ask", "No peers yet", text);
    }
    const labels = items.map((peer) => peer.id).sort(new Intl.Collator().compare);
    const [last, partial] = [session()?.peer, total > items.length];
    if (last && partial && !labels.includes(last)) labels.unshift(last);
    const choice = select(
      labels.map((label) => [label, label]),
      last,
    );
    const body = h("div.region", null, build(choice.value));
    choice.addEventListener("change", () => {
      choosePeer(choice.value);
      fill(body, build(choice.value));
    });
    fill(
      picker,
      field("Peer", choice),
      partial && button("Find another", async () => (await findPeer()) && page.load()),
    );
    const cut = `The menu lists the first ${items.length} of ${count(total, "peer")}. Find another opens any of them.`;
    return [partial && h("p.hint", null, cut), body];
  });
  return h("div.view", null, heading(title, lead, picker), page);
}
