// A MemoryContext: its status, warnings, evidence and conflicts.

import { h, name } from "../lib/dom.js";
import { count, day } from "../lib/format.js";
import { badge, disclosure, facts, notice, prose } from "../ui/parts.js";
import { authority } from "./labels.js";

export const STATUSES = {
  ready: { tone: "good", label: "Ready", meaning: "The evidence answers the question." },
  partial: { tone: "warn", label: "Partial", meaning: "There is evidence, but it may not be the whole answer." },
  insufficient_evidence: {
    tone: "plain",
    label: "Insufficient evidence",
    meaning: "Nothing relevant is remembered, so nothing is served.",
  },
  conflicted: {
    tone: "warn",
    label: "Conflicted",
    meaning: "The best evidence is disputed, so neither side is served.",
  },
  withheld: { tone: "bad", label: "Withheld", meaning: "All that is relevant is in quarantine." },
};

/** The API's warnings put field names between backticks. */
const withCode = (text) => text.split("`").map((piece, place) => (place % 2 ? h("code", null, piece) : piece));

function evidence(block, cite, number) {
  return h(
    "li.card.claim",
    null,
    // An excerpt is its own citation.
    block.claim_id && prose(block.text),
    cite(block),
    h(
      "div.badges",
      null,
      number && badge(`Evidence ${number}`, "info"),
      block.invalid_at && badge(`No longer true since ${day(block.invalid_at, block.utc_offset)}`, "warn"),
      facts(
        authority(block),
        block.speaker && ["Said by ", name(block.speaker)],
        block.role && `Role: ${block.role}`,
        day(block.valid_at, block.utc_offset),
        block.score != null && `Score ${block.score.toFixed(2)}`,
      ),
    ),
  );
}

/**
 * @param {Record<string, string>} [meanings] What a status means here, where that is not what it means for a question.
 */
export function answer({ status, warnings, blocks, conflicts, context }, cite, meanings = {}) {
  const { tone, label } = STATUSES[status];
  const meaning = meanings[status] ?? STATUSES[status].meaning;
  const review = status === "withheld" && h("a", { href: "#/events" }, "Review it under Events");
  return [
    h(
      `section.verdict.${tone}`,
      { "aria-label": "Status" },
      h("div.spread", null, h("h2", null, label), h("code", null, status)),
      h("p", null, meaning, " ", review),
    ),
    warnings.length > 0 &&
      notice(
        "warn",
        h(
          "ul",
          { "aria-label": "Warnings" },
          warnings.map((text) => h("li", null, withCode(text))),
        ),
      ),
    blocks.length > 0 && [
      h("h2", null, "Evidence"),
      h(
        "ol.cards",
        { "aria-label": "Evidence" },
        blocks.map((block, place) => evidence(block, cite, place + 1)),
      ),
      disclosure("The context as the agent gets it", () => h("pre", null, context)),
    ],
    conflicts.length > 0 && [
      h("div.spread", null, h("h2", null, "Conflicts"), h("a.button", { href: "#/disputes" }, "Settle disputes")),
      conflicts.map(({ sides, more }) => [
        h(
          "ul.sides",
          { "aria-label": "Sides of a dispute" },
          sides.map((side) => evidence(side, cite)),
        ),
        more > 0 && h("p.muted", null, `This dispute has ${count(more, "more side")}, left out of the reply.`),
      ]),
    ],
  ];
}
