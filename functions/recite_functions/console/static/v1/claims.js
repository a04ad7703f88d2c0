// A peer's claims on a timeline.

import { post, workspace } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, day, moment, title } from "../lib/format.js";
import { keepValues } from "../lib/kept.js";
import { checkbox } from "../ui/forms.js";
import { numbered, pagedList } from "../ui/loading.js";
import { emptyState } from "../ui/parts.js";
import { citer } from "./citations.js";
import { claimCard } from "./claim-card.js";
import { STATES } from "./labels.js";
import { peerView } from "./peers.js";

const PAGE_SIZE = 20;

const dated = ({ valid_at, utc_offset }) =>
  h("time", { datetime: valid_at, title: moment(valid_at, utc_offset) }, day(valid_at, utc_offset));

function timeline(peer) {
  let cite;
  const boxes = STATES.map((value) =>
    h("input", { type: "checkbox", value, checked: true, onchange: () => list.load() }),
  );
  keepValues("claims", boxes);
  const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const total = h("p.muted", { role: "status" });
  const list = pagedList({
    style: "timeline",
    async page(page = 1) {
      if (page === 1) cite = citer(peer);
      const state = chosen();
      const body = { peer_id: peer, state, page, page_size: PAGE_SIZE };
      const reply = state.length ? await post(workspace`/claims/list`, body) : { items: [], total: 0, page };
      if (String(state) === String(chosen())) fill(total, count(reply.total, "claim"));
      return numbered(reply, PAGE_SIZE);
    },
    item: (claim) =>
      h(
        `li.${claim.state}`,
        { "data-key": claim.id, tabindex: -1 },
        dated(claim),
        claimCard(claim, cite, list.refresh),
      ),
    empty: () =>
      chosen().length === STATES.length
        ? emptyState("claims", "No claims yet", [
            "Nothing that this peer said has become a claim. A write that is held up is under ",
            h("a", { href: "#/events" }, "Events"),
            ".",
          ])
        : emptyState("claims", "No claims in these states", "Tick more states to see the rest."),
  });
  const filter = h(
    "div.actions",
    { role: "group", "aria-label": "States to show" },
    boxes.map((box) => checkbox(title(box.value), box)),
  );
  return [h("div.spread", null, filter, total), list];
}

/** @returns {HTMLElement} */
export function claimsView() {
  return peerView("Claims", "What is remembered about a peer, and the words that it rests on.", timeline);
}
