// The sources that the key reaches, kept up to date while any is being ingested or erased.

import { get, post, workspace } from "../lib/api.js";
import { fill, h, name } from "../lib/dom.js";
import { title } from "../lib/format.js";
import { keepValues, kept } from "../lib/kept.js";
import { boundPeer, canWrite } from "../lib/session.js";
import { button, field, input, searchForm, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { pagedList } from "../ui/loading.js";
import { badge, card, emptyState, heading } from "../ui/parts.js";
import { watcher } from "../ui/watcher.js";
import { reviewEvent } from "../v1/event-review.js";
import { isUnderWay, STATUS_TONES } from "../v1/labels.js";
import { addFiles, addUrls } from "./add.js";
import { anyUnderWay, noteListed, progress, readProgress } from "./progress.js";
import { description, eraseSource, mayChange } from "./source-parts.js";

const PAGE_SIZE = 50;

function actions(source, changed) {
  const act = (label, action, style) => button(label, async () => (await action()) && changed(), style);
  const retry = () => post(workspace`/events/${source.id}/retry`);
  const release = () => reviewEvent({ event_id: source.id, kind: "ingest" });
  return h(
    "div.actions",
    null,
    canWrite() && source.status === "failed" && source.failure?.retryable && act("Retry", retry, "accent"),
    canWrite() && source.status === "quarantined" && act("Review and release", release, "accent"),
    act("Erase", () => eraseSource(source), "quiet.danger"),
  );
}

function sourceCard(source, changed) {
  const label = name(source.source.title);
  const element = card(
    source.id,
    h(
      "div.spread",
      null,
      h("h2.name", null, source.status === "succeeded" ? h("a", { href: `#/sources/${source.id}` }, label) : label),
      badge(title(source.status), STATUS_TONES[source.status]),
    ),
    [source.failure?.message, ...source.warnings].map((text) => text && h("p.cause", null, text)),
    h("div.card-foot", null, h("div.stack", null, description(source)), mayChange(source) && actions(source, changed)),
  );
  element.classList.add("source");
  return element;
}

/** The server may send a page with nothing on it that this key reaches. */
async function readPage(filter, cursor) {
  for (;;) {
    const { sources, pagination } = await get("v1/sources", { ...filter, limit: PAGE_SIZE, cursor });
    cursor = pagination.nextCursor;
    if (sources.length || !cursor) {
      return { items: sources.toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt)), next: cursor };
    }
  }
}

function filterForm(state, apply) {
  const whose = select([
    ["", "All sources"],
    ["shared", "Shared"],
    ["private", "Private to a peer"],
  ]);
  const peer = input({ type: "search", required: true, value: boundPeer() });
  keepValues("source filter", [whose, peer]);
  const peerFields = [field("Peer", peer), h("button", { type: "submit" }, "Show")];
  const row = h("div.row.filter", null, field("Whose", whose));
  const needsPeer = () => whose.value === "private" && !boundPeer();
  const arrange = () => (needsPeer() ? row.append(...peerFields) : peerFields.forEach((each) => each.remove()));
  function submit() {
    state.filter = { shared: { shared: true }, private: { peerId: peer.value.trim() } }[whose.value];
    apply();
  }
  whose.addEventListener("change", () => (arrange(), submit()));
  arrange();
  return searchForm(submit, row);
}

function nothing(filter) {
  if (!filter) return emptyState("sources", "No sources yet", "Upload a file or add a URL, and answers can cite it.");
  if (filter.peerId === "") return emptyState("sources", "Name a peer", "Give its whole label to see its sources.");
  return emptyState("sources", "No such sources", "Choose All sources to see the rest.");
}

/** @returns {HTMLElement} */
export function sourcesView() {
  const state = kept("sources");
  const changes = h("div");
  const refresh = () => list.refresh();
  const statuses = (page) => page.items.map(({ id, status }) => [id, status]).join();
  // For each page on show that has a source under way: whether it is now different.
  let checks = [];

  async function hasMoved() {
    if (await readProgress()) return true;
    for (const check of checks) if (await check()) return true;
    return false;
  }
  function showChanges() {
    const hadFocus = changes.contains(document.activeElement);
    fill(changes, progress(showChanges));
    if (hadFocus) (changes.querySelector("button") ?? list).focus({ preventScroll: true });
  }
  const list = pagedList({
    async page(cursor) {
      const { filter } = state;
      // Jobs come first: were the list the older of the two, it could miss the end of one for good.
      if (!cursor) {
        await readProgress();
        checks = [];
      }
      const page = filter?.peerId === "" ? { items: [] } : await readPage(filter, cursor);
      noteListed(page.items);
      showChanges();
      if (page.items.some(isUnderWay)) {
        checks.push(async () => statuses(await readPage(filter, cursor)) !== statuses(page));
      }
      watch(checks.length || anyUnderWay() ? hasMoved : null);
      return page;
    },
    item: (source) => sourceCard(source, refresh),
    empty: () => nothing(state.filter),
  });
  const watch = watcher(list);
  const add = (open) => async () => (await open(state.filter?.peerId)) && refresh();
  return h(
    "div.view",
    null,
    heading(
      "Sources",
      "Documents that answers can cite: shared by the account, or private to one peer.",
      button("Refresh", refresh),
      button("Add URLs", add(addUrls)),
      button([icon("plus"), "Upload files"], add(addFiles), "primary"),
    ),
    changes,
    filterForm(state, list.load),
    list,
  );
}
