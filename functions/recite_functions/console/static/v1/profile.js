// What an assistant should always know of a peer.

import { get, workspace } from "../lib/api.js";
import { region } from "../ui/loading.js";
import { answer } from "./answer.js";
import { citer } from "./citations.js";
import { peerView } from "./peers.js";

const MEANINGS = {
  ready: "Every constraint and instruction is here.",
  partial: "Something that matters may be missing.",
  insufficient_evidence: "No lasting fact about this peer is remembered yet.",
};

function profile(peer) {
  return region(async () =>
    answer(await get(workspace`/peers/${peer}/profile`), citer(peer, { served: true }), MEANINGS),
  );
}

/** @returns {HTMLElement} */
export function profileView() {
  return peerView("Profile", "What an assistant should always know, with constraints and instructions first.", profile);
}
