// The frame of a view that is about one peer, with the means to choose which.

import { post, workspace } from "../lib/api.js";
import { fill, h, name } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { boundPeer, choosePeer, session } from "../lib/session.js";
import { button, field, select } from "../ui/forms.js";
import { region } from "../ui/loading.js";
import { emptyState, heading } from "../ui/parts.js";
import { findPeer } from "./peer-search.js";

const LISTED = 200;

/**
 * @param {string} title
 * @param {string} lead
 * @param {(peer: string) => import("../lib/dom.js").Child} build
 * @returns {HTMLElement}
 */
export function peerView(title, lead, build) {
  if (boundPeer()) {
    const only = h("p.muted", null, "Peer ", h("strong", null, name(boundPeer())));
    return h("div.view", null, heading(title, lead, only), h("div.region", null, build(boundPeer())));
  }
  const picker = h("div.picker");
  const finder = button("Find another", async () => {
    const peer = await findPeer();
    if (!peer) return;
    choosePeer(peer);
    await page.load();
    finder.focus();
  });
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
    fill(picker, field("Peer", choice), total > 1 && finder);
    const cut = `The menu lists the first ${items.length} of ${count(total, "peer")}. Find another opens any of them.`;
    return [partial && h("p.hint", null, cut), body];
  });
  return h("div.view", null, heading(title, lead, picker), page);
}
