// What a source's card and its page have in common: its description, and its erasure.

import { call, orNull } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { count, moment } from "../lib/format.js";
import { boundPeer } from "../lib/session.js";
import { dialog } from "../ui/dialog.js";
import { metadataChips } from "../ui/metadata.js";
import { facts } from "../ui/parts.js";
import { follow } from "./progress.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * A bound key reads the shared sources, and changes only its peer's.
 * @type {(source: object) => boolean}
 */
export const mayChange = ({ peerId }) => !boundPeer() || peerId === boundPeer();

/** @type {(source: object) => Child} */
export const description = ({ peerId, documentId, metadata, fileType, characters, source }) => [
  facts(
    h("strong", null, peerId ? ["Private to ", name(peerId)] : "Shared"),
    documentId && ["Document ", name(documentId)],
    fileType?.toUpperCase(),
    characters != null && count(characters, "character"),
    `Dated ${moment(source.datedAt)}`,
  ),
  metadataChips(metadata),
];

/**
 * @param {object} source
 * @returns {Promise<boolean>} Whether it is going, or gone.
 */
export function eraseSource(source) {
  return dialog({
    title: "Erase this source?",
    body: [
      h("div.stored", null, h("p.prose", null, name(source.source.title)), description(source)),
      h("p", null, "Its text is removed from storage and from every answer. This cannot be undone."),
    ],
    submit: "Erase source",
    danger: true,
    async action() {
      const reply = await orNull(call("DELETE", `v1/sources/${source.id}`));
      if (!reply) return "This source has already been erased or replaced.";
      follow(source.source.title, reply.job);
      return "Erasure started.";
    },
  });
}
