// A peer's disputes, with their sides next to each other.

import { get, post, workspace } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, day } from "../lib/format.js";
import { numbered, pagedList } from "../ui/loading.js";
import { emptyState } from "../ui/parts.js";
import { citer } from "./citations.js";
import { claimCard } from "./claim-card.js";
import { peerView } from "./peers.js";

const PAGE_SIZE = 20;

/** A claim does not name its rivals, but a question in its own words returns its dispute, or a part of it. */
async function disputesAmong(peer, claims) {
  const known = new Map(claims.map((claim) => [claim.id, claim]));
  let disputes = [];
  for (const claim of claims) {
    if (disputes.some(({ ids }) => ids.includes(claim.id))) continue;
    const question = { query: clip(claim.content, 2000), preset: "efficient", top_k: 50, max_tokens: 100_000 };
    const { conflicts } = await post(workspace`/peers/${peer}/ask`, question);
    // If no dispute names it, it is among the sides left out of the one that matches its words best.
    const own = conflicts.find((each) => each.claim_ids.includes(claim.id)) ?? conflicts.find((each) => each.more);
    const named = [claim.id, ...(own?.claim_ids ?? [])];
    const same = disputes.filter(({ ids }) => ids.some((id) => named.includes(id)));
    const ids = [...new Set([named, ...same.map((each) => each.ids)].flat())].sort();
    const total = Math.max(ids.length, own ? own.claim_ids.length + (own.more ?? 0) : 0);
    disputes = [...disputes.filter((each) => !same.includes(each)), { ids, total }];
  }
  const read = (id) => known.get(id) ?? get(workspace`/claims/${id}`);
  return Promise.all(disputes.map(async ({ ids, total }) => ({ sides: await Promise.all(ids.map(read)), total })));
}

function disputeList(peer) {
  let cite;
  const list = pagedList({
    style: "disputes",
    async page(page = 1) {
      if (page === 1) cite = citer(peer);
      const reply = await post(workspace`/claims/list`, {
        peer_id: peer,
        state: "disputed",
        page,
        page_size: PAGE_SIZE,
      });
      return { ...numbered(reply, PAGE_SIZE), items: await disputesAmong(peer, reply.items) };
    },
    item: ({ sides, total }) =>
      h(
        "li.stack",
        { "data-key": sides.map((side) => side.id).join(), tabindex: -1 },
        h(
          "h2",
          null,
          sides.length > 1
            ? `${total} claims of ${day(sides[0].valid_at, sides[0].utc_offset)} disagree`
            : "The other side of this claim is on the timeline",
        ),
        h(
          "div.sides",
          null,
          sides.map((side) => claimCard(side, cite, list.refresh)),
        ),
        total > sides.length && h("p.muted", null, `This dispute has ${count(total - sides.length, "more side")}.`),
      ),
    empty: () => emptyState("check", "Nothing to settle", "None of this peer's claims contradict each other."),
  });
  return list;
}

/** @returns {HTMLElement} */
export function disputesView() {
  return peerView(
    "Disputes",
    "When dates cannot decide between claims, none is served until you keep one.",
    disputeList,
  );
}
