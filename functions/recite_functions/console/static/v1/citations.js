// Citations, each highlighted inside the message that it quotes.

import { get, limiter, post, workspace } from "../lib/api.js";
import { fill, h, name } from "../lib/dom.js";
import { count, moment } from "../lib/format.js";
import { can } from "../lib/session.js";
import { explain } from "../ui/feedback.js";
import { button } from "../ui/forms.js";
import { numbered } from "../ui/loading.js";
import { metadataChips } from "../ui/metadata.js";
import { facts, toggler } from "../ui/parts.js";
import { markedText } from "./marked-text.js";

/** @typedef {import("../lib/dom.js").Child} Child */

// Code points shown on each side of a quote, until the whole message is asked for.
const AROUND = 200;
const PAGE_SIZE = 40;
const inTurn = limiter(3);
const NOT_SERVED =
  "This card serves only the highlighted words. The rest may since have been withdrawn, corrected or superseded.";

const spanOf = (citation) => [citation.char_offset_start, citation.char_offset_end];

function origin(citation, message) {
  const said = moment(citation.said_at, citation.utc_offset);
  if (citation.source_id) {
    const file = name(citation.filename ?? citation.source_label);
    const source = can("ingest") ? h("a", { href: `#/sources/${citation.source_id}` }, file) : file;
    return [
      facts(["Source ", source], citation.page && `Page ${citation.page}`, said),
      metadataChips(citation.metadata),
    ];
  }
  if (!citation.message_id) return facts("A correction, which cites its own words", said);
  return facts(
    message && h("strong", null, name(message.name ?? message.role)),
    ["Session ", name(citation.session_id)],
    said,
  );
}

/** Fills `quote`, and returns a button if there is more of the message to show. */
function highlight(quote, citations, { content, withdrawn }) {
  // Offsets count code points. A JavaScript string's own indexes would count an emoji as two.
  const points = [...content];
  const cited = citations.map(spanOf);
  const near = [Math.max(0, cited[0][0] - AROUND), Math.min(points.length, cited.at(-1)[1] + AROUND)];
  function show(whole) {
    const [from, to] = whole ? [0, points.length] : near;
    fill(quote, from > 0 && "…", markedText(points, [from, to], cited, withdrawn), to < points.length && "…");
  }
  if (near[0] > 0 || near[1] < points.length) return toggler("Show the whole message", "Show less", show);
  show(true);
  return null;
}

/** `citations` are spans of one text, in order. */
function figure(citations, readMessage, served) {
  const [first] = citations;
  const pieces = citations.map(({ excerpt }, place) => [place > 0 && " … ", h("mark", null, excerpt)]);
  const quote = h("blockquote", { dir: "auto" }, pieces);
  const caption = h("figcaption", null, origin(first));
  const element = h("figure.citation", { tabindex: -1 }, quote, caption);
  async function load() {
    element.setAttribute("aria-busy", "true");
    const parts = await readMessage(first.message_id).then(
      (message) => [
        origin(first, message),
        highlight(quote, citations, message),
        served && h("p.hint", null, NOT_SERVED),
      ],
      (error) => [
        origin(first),
        h(
          "p.hint",
          null,
          `Only the quoted words are shown. ${explain(error)} `,
          button("Load the message", load, "link"),
        ),
      ],
    );
    if (caption.contains(document.activeElement)) element.focus({ preventScroll: true });
    fill(caption, parts);
    element.removeAttribute("aria-busy");
  }
  if (first.message_id && served) caption.append(button("Show in its message", load, "link"));
  else if (first.message_id) load();
  return element;
}

async function withdrawnCitations(peer) {
  const citations = [];
  for (let page = 1; page;) {
    const body = { peer_id: peer, state: "withdrawn", page, page_size: PAGE_SIZE };
    const reply = await post(workspace`/claims/list`, body);
    citations.push(...reply.items.flatMap((claim) => claim.citations));
    page = numbered(reply, PAGE_SIZE).next;
  }
  return citations;
}

/** Reads each thing once, unless that fails. */
function once(read) {
  const readings = new Map();
  return (id) => {
    if (!readings.has(id)) {
      readings.set(id, read(id));
      readings.get(id).catch(() => readings.delete(id));
    }
    return readings.get(id);
  };
}

/**
 * Makes the function that draws a peer's citations: the latest, and the others on request.
 * It remembers what was withdrawn, so make another after a change.
 * @param {string} peer
 * @param {{served?: boolean}} [options] For what an agent is served, the rest of a message waits to be asked for.
 * @returns {(cited: {citations: object[], citation_count?: number, claim_id?: string | null}) => Child}
 */
export function citer(peer, { served = false } = {}) {
  const readWithdrawn = once(withdrawnCitations);
  const readMessage = once(async (id) => {
    const reading = inTurn(() => get(workspace`/peers/${peer}/messages/${id}`));
    const [message, withdrawn] = await Promise.all([reading, readWithdrawn(peer)]);
    return { ...message, withdrawn: withdrawn.filter((each) => each.message_id === id).map(spanOf) };
  });
  const draw = (...citations) => figure(citations, readMessage, served);
  return ({ citations, citation_count: total = citations.length, claim_id }) => {
    // An excerpt's citations are what is left of one passage.
    if (claim_id === null) return draw(...citations);
    const [latest, ...earlier] = citations.toReversed();
    if (!earlier.length) return latest && draw(latest);
    const rest = h("div.stack");
    const cut = total > citations.length && h("p.hint", null, `These are the latest ${citations.length} of ${total}.`);
    const show = (open) => fill(rest, open && [earlier.map((each) => draw(each)), cut]);
    return [
      draw(latest),
      toggler(`Show ${count(earlier.length, "earlier citation")}`, "Hide earlier citations", show),
      rest,
    ];
  };
}
