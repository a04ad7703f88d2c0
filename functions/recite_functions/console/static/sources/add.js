// The dialogs that add files and URLs. Each resolves to whether what is on screen is now out of date.

import { fill, h, name } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { boundPeer } from "../lib/session.js";
import { dialog } from "../ui/dialog.js";
import { explain, InputError } from "../ui/feedback.js";
import { checkbox, field, input, textarea } from "../ui/forms.js";
import { metadataInput, parseMetadata } from "../ui/metadata.js";
import { badge } from "../ui/parts.js";
import { follow } from "./progress.js";
import { fileParcel, urlParcel } from "./sending.js";

// After one of these, the next would fare no better.
const HALTING = [0, 401, 429];

function optionFields(noun, ownId, peer) {
  const [documentId, peerId, metadata] = [input(), input({ value: peer }), metadataInput()];
  const byLabel = h("input", { type: "checkbox", onchange: () => (documentId.disabled = byLabel.checked) });
  return {
    body: [
      field("Document id", documentId, "Optional. A source replaces the earlier one with the same id."),
      checkbox(ownId, byLabel),
      boundPeer()
        ? h("p.muted", null, "What you add is private to ", name(boundPeer()), ".")
        : field("Private to peer", peerId, "Optional. Left empty, the source is shared by the whole account."),
      field("Metadata", metadata, 'Optional JSON that queries can filter on, such as {"topic": "billing"}.'),
    ],
    /** Checks what was typed, and makes the function that gives each parcel its options. */
    read(parcels) {
      const typedId = byLabel.checked ? "" : documentId.value.trim();
      if (typedId && parcels.length > 1) {
        throw new InputError(`With one document id, each ${noun} would replace the one before. Send them one by one.`);
      }
      const common = {
        peerId: boundPeer() ?? (peerId.value.trim() || undefined),
        metadata: metadata.value.trim() ? parseMetadata(metadata.value) : undefined,
      };
      const useLabel = byLabel.checked;
      return ({ label }) => ({ ...common, documentId: useLabel ? label : typedId || undefined });
    },
  };
}

/** Sends one parcel after another, past any that is refused. Sending again leaves out those that were accepted. */
async function addSources({ title, submit, noun, picker, chosen, ownId, peer }) {
  const options = optionFields(noun, ownId, peer);
  const progress = h("p.hint", { role: "status" });
  const report = h("ul.report", { "aria-label": "Results" });
  const accepted = new Map();
  // A try whose reply was lost may have been stored.
  let tried = false;
  async function action() {
    const parcels = chosen();
    if (!parcels.length) throw new InputError(`Give at least one ${noun}.`);
    const optionsOf = options.read(parcels);
    const note = (parcel, ...outcome) => report.append(h("li", null, name(parcel.label), " ", outcome));
    tried = true;
    fill(report);
    for (const [place, parcel] of parcels.entries()) {
      fill(progress, `Sending ${place + 1} of ${parcels.length}: `, name(parcel.label));
      try {
        if (!accepted.has(parcel)) {
          accepted.set(parcel, await parcel.send(optionsOf(parcel)));
          follow(parcel.label, accepted.get(parcel).job);
        }
        note(parcel, badge("Accepted", "good"));
      } catch (error) {
        note(parcel, badge("Not added", "bad"), h("p.hint", null, explain(error)));
        if (HALTING.includes(error.status)) break;
      }
    }
    fill(progress);
    const left = parcels.filter((parcel) => !accepted.has(parcel)).length;
    if (left) throw new InputError(`${count(left, noun)} could not be added. Sending again tries only what is left.`);
    const known = parcels.filter((parcel) => !accepted.get(parcel).created).length;
    const added = parcels.length - known;
    return [added && `${count(added, noun)} accepted.`, known && `${count(known, noun)} already stored.`]
      .filter(Boolean)
      .join(" ");
  }
  await dialog({ title, body: [picker, options.body, report, progress], submit, action });
  return tried;
}

/** The same thing chosen again is the same parcel, which knows what has been tried. */
function packer(pack, identify) {
  const packed = new Map();
  return (thing) => {
    if (!packed.has(identify(thing))) packed.set(identify(thing), pack(thing));
    return packed.get(identify(thing));
  };
}

/** @type {(peer?: string) => Promise<boolean>} */
export function addFiles(peer) {
  const files = h("input", { type: "file", multiple: true, required: true });
  const pack = packer(fileParcel, (file) => JSON.stringify([file.name, file.size, file.lastModified]));
  return addSources({
    title: "Upload files",
    submit: "Upload",
    noun: "file",
    picker: field("Files", files, "Text, Markdown, HTML, PDF, DOCX, CSV or JSON, of up to 50 MB each."),
    chosen: () => [...files.files].map(pack),
    ownId: "Use each file's name as its document id",
    peer,
  });
}

/** @type {(peer?: string) => Promise<boolean>} */
export function addUrls(peer) {
  const urls = textarea("", { required: true, dir: "ltr", rows: 3, spellcheck: "false" });
  const pack = packer(urlParcel, String);
  const lines = () => urls.value.split("\n").map((line) => line.trim());
  return addSources({
    title: "Add URLs",
    submit: "Add",
    noun: "URL",
    picker: field("URLs", urls, "One on each line. The server fetches each once."),
    chosen: () => [...new Set(lines().filter(Boolean))].map(pack),
    ownId: "Use each URL as its document id",
    peer,
  });
}
