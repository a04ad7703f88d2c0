// The words and colours for a claim's state and authority, and for an event's status.

import { title } from "../lib/format.js";
import { badge } from "../ui/parts.js";

const TONES = { current: "good", disputed: "warn", superseded: "plain", withdrawn: "bad" };
const AUTHORITIES = {
  derived_memory: "Derived from a message",
  stated_memory: "Stored word for word",
  correction_memory: "Corrected",
  message_evidence: "Excerpt of a message",
  source_evidence: "Excerpt of a source",
};

/** For an event's status, and so for a source's. */
export const STATUS_TONES = { failed: "bad", quarantined: "warn", queued: "info", running: "info", succeeded: "good" };

/** @type {(work: {status: string}) => boolean} */
export const isUnderWay = ({ status }) => status === "queued" || status === "running";

/** @type {string[]} */
export const STATES = Object.keys(TONES);

/** @type {(item: {authority: string}) => string} */
export const authority = (item) => AUTHORITIES[item.authority];

/** @type {(claim: object) => import("../lib/dom.js").Child} */
export const stateBadges = (claim) => [
  badge(title(claim.state), TONES[claim.state]),
  claim.state === "current" && claim.eligibility === "pending_review" && badge("Needs approval", "info"),
];
